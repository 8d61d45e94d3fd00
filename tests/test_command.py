"""`python -m orangecontrib.density`, with a window and without."""

import base64
import json
import pickle
import re
import shutil
from argparse import Namespace
from pathlib import Path

import pytest
from orangecanvas.scheme import readwrite

from orangecontrib.density.__main__ import _has_display
from orangecontrib.density.headless import UnusableWorkflow, opened
from orangecontrib.density.tutorials import EXAMPLES
from tests.process import python

CANVAS_CHECKS_PICKLES = hasattr(readwrite, "PickleFallback")
PACKAGE = EXAMPLES[0].parents[1]
ROOT = Path(__file__).parents[1]


def workflow_file(folder, title="Shapes", settings=None, widget="owsampleshapes.OWSampleShapes"):
    """Write Sample Shapes -> Auto Cluster, with the settings of the former pickled."""
    pickled = base64.b64encode(pickle.dumps(settings)).decode()
    properties = f'<properties node_id="0" format="pickle">{pickled}</properties>'
    node = '<node id="{}" qualified_name="orangecontrib.density.widgets.{}" title="{}" {}/>'
    path = folder / "mine.ows"
    path.write_text(
        f"""<scheme version="2.0"><nodes>
        {node.format(0, widget, "Data", 'position="(0, 0)"')}
        {node.format(1, "owautocluster.OWAutoCluster", title, 'position="(150, 0)"')}
        </nodes><links>
        <link source_node_id="0" sink_node_id="1" source_channel="Data" sink_channel="Data"
              enabled="true"/>
        </links><node_properties>{properties if settings else ""}</node_properties></scheme>""",
        encoding="utf-8",
    )
    return path


def test_without_a_display_the_command_prints_clusters_and_scores():
    done = python("-m", "orangecontrib.density", QT_QPA_PLATFORM="offscreen")
    assert done.returncode == 0, done.stderr
    assert "Auto Cluster: 4 clusters of 39, 23, 21 and 18 rows" in done.stdout
    assert re.search(r"ARI .*0\.819", done.stdout)


def test_the_command_says_what_each_cluster_is():
    path = next(path for path in EXAMPLES if "named-segments" in path.name)
    done = python("-m", "orangecontrib.density", "--no-window", path)
    assert done.returncode == 0, done.stderr
    assert "Cluster Profiles: 4 clusters in 900 rows" in done.stdout
    assert len(re.findall(r"\n  C\d: .*(Age|Income|Orders|Basket|Discount)", done.stdout)) == 4


def test_a_console_that_lacks_a_letter_gets_its_code(tmp_path):
    path = workflow_file(tmp_path, title="Gruče é 聚")
    done = python("-m", "orangecontrib.density", "--no-window", path, PYTHONIOENCODING="cp1252")
    assert done.returncode == 0, done.stderr
    assert re.search(r"Gru\\u010de . \\u805a: \d+ clusters", done.stdout)


def test_the_command_refuses_a_file_that_is_no_workflow(tmp_path):
    (tmp_path / "notes.ows").write_text("shopping list")
    done = python("-m", "orangecontrib.density", "--no-window", tmp_path / "notes.ows")
    assert done.returncode == 1
    assert "Cannot run notes.ows" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "content",
    [
        "",
        "<html/>",
        '<scheme version="9"/>',
        '<scheme version="2.0"><nodes><node/></nodes></scheme>',
    ],
)
def test_a_damaged_workflow_is_refused(qapp, tmp_path, content):
    (tmp_path / "mine.ows").write_text(content)
    with pytest.raises(UnusableWorkflow, match="not a workflow"), opened(tmp_path / "mine.ows"):
        pass


def test_an_absent_widget_is_named(qapp, tmp_path):
    path = workflow_file(tmp_path, widget="owabsent.OWAbsent")
    with pytest.raises(UnusableWorkflow, match=r"not installed.*OWAbsent"), opened(path):
        pass


class MakesFolder:
    def __init__(self, folder):
        self.folder = folder

    def __reduce__(self):
        return Path.mkdir, (self.folder,)


def test_pickled_settings_that_would_run_code_are_refused_unrun(qapp, tmp_path):
    path = workflow_file(tmp_path, settings={"note": MakesFolder(tmp_path / "made")})
    with pytest.raises(UnusableWorkflow, match="could run code"), opened(path):
        pass
    assert not (tmp_path / "made").exists()


def test_a_copy_of_an_example_opens(qapp, tmp_path):
    with opened(Path(shutil.copy(EXAMPLES[0], tmp_path))) as workflow:
        assert workflow.nodes[0].properties["recent_paths"][0].relpath == "zoo.tab"


@pytest.mark.skipif(CANVAS_CHECKS_PICKLES, reason="this canvas checks pickles")
def test_a_canvas_that_cannot_check_pickles_gets_none_even_in_a_changed_example(qapp, tmp_path):
    path = tmp_path / EXAMPLES[0].name
    path.write_bytes(EXAMPLES[0].read_bytes() + b"\n")
    with pytest.raises(UnusableWorkflow, match="cannot check"), opened(path):
        pass


@pytest.mark.skipif(not CANVAS_CHECKS_PICKLES, reason="this canvas cannot check pickles")
def test_pickled_settings_load_once_the_canvas_trusts_the_file(qapp, tmp_path):
    from orangecanvas.application.utils.trustedworkflows import TrustedWorkflowsManager

    path = workflow_file(tmp_path, settings={"note": Namespace(size=3)})
    with pytest.raises(UnusableWorkflow, match="approve it"), opened(path):
        pass
    trust = TrustedWorkflowsManager()
    with path.open("rb") as file:
        trust.add_trusted_hash(trust.workflow_file_hash(file))
    with opened(path) as workflow:
        assert workflow.nodes[0].properties["note"] == Namespace(size=3)


@pytest.mark.parametrize(
    ("platform", "environment", "expected"),
    [
        ("linux", {}, False),
        ("linux", {"DISPLAY": ":0"}, True),
        ("linux", {"WAYLAND_DISPLAY": "wayland-0"}, True),
        ("linux", {"DISPLAY": ":0", "QT_QPA_PLATFORM": "offscreen"}, False),
        ("win32", {}, True),
        ("darwin", {}, True),
    ],
)
def test_a_window_opens_wherever_there_is_a_display(monkeypatch, platform, environment, expected):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        patch.setattr("os.environ", environment)
        assert _has_display() == expected


@pytest.mark.parametrize("place", ["here", "fresh checkout"])
def test_the_window_runs_a_workflow_with_icons_and_help(tmp_path, place):
    folder, arguments = ROOT, []
    if place == "fresh checkout":  # which shadows the installed package, and has nothing built
        folder, arguments = tmp_path / "checkout", [workflow_file(tmp_path)]
        built = shutil.ignore_patterns("help", "icons")
        shutil.copytree(PACKAGE, folder / "orangecontrib" / "density", ignore=built)
        for name in ("doc", "icons", "tests"):
            shutil.copytree(ROOT / name, folder / name)
    done = python("-m", "tests.canvas_visit", *arguments, cwd=folder, DENSITY_PROFILE=str(tmp_path))
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout.splitlines()[-1])

    assert Path(seen["restart"][1]).parts[-3:] == ("Orange", "canvas", "__main__.py")
    path = Path(seen["path"])
    assert path.is_relative_to(tmp_path)  # never the installed example itself
    assert path.read_bytes() == (arguments or EXAMPLES)[0].read_bytes()
    summaries = {widget["name"]: widget["summary"] for widget in seen["widgets"]}
    assert re.match(r"\d+ clusters", summaries["Auto Cluster"])
    for widget in seen["widgets"]:
        page = Path(widget["help"])
        assert widget["has_icon"]
        assert page.is_relative_to(folder if arguments else PACKAGE)
        assert f">{widget['name']}</h1>" in page.read_text(encoding="utf-8")

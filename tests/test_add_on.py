"""The add-on as Orange finds it: widgets, icons, help, examples and the command."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from AnyQt.QtGui import QImage
from orangecanvas.application.examples import workflows
from orangecanvas.help import HelpManager
from orangecanvas.scheme.readwrite import dumps

from orangecontrib.density.headless import opened, settle, widget_registry
from orangecontrib.density.tutorials import EXAMPLES
from orangecontrib.density.widgets import WIDGET_HELP_PATH


@pytest.fixture
def widgets(qapp):
    return widget_registry().widgets("Density Clustering")


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_every_widget_is_listed_with_its_own_icon_and_auto_cluster_is_first(widgets):
    assert len({widget.icon for widget in widgets}) == 13
    assert widgets[0].name == "Auto Cluster"
    category = widget_registry().category("Density Clustering")
    assert not [item.name for item in [category, *widgets] if QImage(item.icon).isNull()]


def test_every_widget_has_an_offline_help_page(widgets):
    manager = HelpManager()
    manager.set_registry(widget_registry())
    for widget in widgets:
        page = Path(manager.search({"id": widget.qualified_name}).toLocalFile())
        text = page.read_text(encoding="utf-8")
        assert f">{widget.name}</h1>" in text
        assert all(channel.name in text for channel in [*widget.inputs, *widget.outputs])
        assert "<img" in text


def test_the_manual_has_no_dead_links():
    pages = list(Path(WIDGET_HELP_PATH[0][0]).parent.rglob("*.html"))
    assert len(pages) > 13
    for page in pages:
        targets = re.findall(r'(?:href|src)="(?!https?:)([^"#]+)', page.read_text(encoding="utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == [], page


def test_the_examples_are_in_oranges_dialog(widgets):
    listed = {Path(example.abspath()).name for example in workflows()}
    assert len(listed & {path.name for path in EXAMPLES}) == 6


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_runs_and_our_settings_are_saved_without_pickles(qapp, path):
    with opened(path) as workflow:
        settle(workflow)
        assert workflow.annotations
        for node in workflow.nodes:
            assert not [m.contents for m in node.state_messages() if m.contents and m.severity > 1]
            for link in workflow.find_links(source_node=node):
                sent = workflow.signal_manager.link_contents(link).values()
                assert any(value is not None for value in sent), node.title
        workflow.sync_node_properties()
        for node in workflow.nodes:
            if node.description.category == "Density Clustering":
                assert ast.literal_eval(dumps(node.properties)) == node.properties


@pytest.mark.parametrize(
    ("lesson", "title", "answer"),
    [
        (1, "Auto Cluster", "2 clusters of 100 and 50 rows"),
        (2, "Auto Cluster", "3 clusters of 300, 300 and 300 rows"),
        (3, "Decision Graph", "5 clusters"),
        (4, "Auto Cluster", "3 clusters of 300, 150 and 150 rows"),
        (5, "Auto Cluster", "2 clusters of 112 and 101 rows"),
        (6, "SANBP", "3 clusters"),
    ],
)
def test_each_lesson_starts_as_its_answers_say(qapp, lesson, title, answer):
    with opened(EXAMPLES[lesson - 1]) as workflow:
        settle(workflow)
        node = next(node for node in workflow.nodes if node.title == title)
        assert workflow.widget_for_node(node).clustering.summary.startswith(answer)


def test_without_a_display_the_command_prints_clusters_and_scores():
    done = python("-m", "orangecontrib.density", QT_QPA_PLATFORM="offscreen")
    assert done.returncode == 0, done.stderr
    assert "Decision Graph: 3 clusters of 54, 50 and 46 rows" in done.stdout
    assert re.search(r"ARI .*0\.922", done.stdout)


def test_the_command_refuses_a_file_that_is_no_workflow(tmp_path):
    (tmp_path / "notes.ows").write_text("shopping list")
    done = python("-m", "orangecontrib.density", "--no-window", str(tmp_path / "notes.ows"))
    assert done.returncode == 1
    assert "Cannot run notes.ows" in done.stderr
    assert "Traceback" not in done.stderr


def test_core_and_algorithms_import_neither_qt_nor_orange():
    script = """
import importlib, pkgutil, sys
for layer in ("core", "algorithms"):
    package = importlib.import_module(f"orangecontrib.density.{layer}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
print(*{name.split(".")[0] for name in sys.modules})
"""
    loaded = set(python("-c", script).stdout.split())
    assert "scipy" in loaded
    assert not loaded & {"Orange", "orangewidget", "AnyQt", "PyQt5", "PyQt6", "pyqtgraph"}

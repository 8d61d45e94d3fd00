"""The add-on as Orange finds it: widgets, icons, help and examples."""

import re
from pathlib import Path

import pytest
from AnyQt.QtCore import QT_VERSION
from AnyQt.QtGui import QImage
from orangecanvas.application.examples import workflows
from orangecanvas.help import HelpManager

from orangecontrib.density.headless import opened, settle, widget_registry
from orangecontrib.density.tutorials import EXAMPLES
from orangecontrib.density.tutorials.orders import KINDS, orders
from orangecontrib.density.widgets import WIDGET_HELP_PATH, icon_path
from tests.examples import check_example
from tests.process import python


@pytest.fixture
def widgets(qapp):
    return widget_registry().widgets("Density Clustering")


def test_every_widget_is_listed_with_its_own_icon_and_auto_cluster_is_first(widgets):
    drawn = {path.name for path in Path(icon_path("Category")).parent.glob("*.svg")}
    used = ["Category.svg", *(Path(widget.icon).name for widget in widgets)]
    assert sorted(used) == sorted(drawn)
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


@pytest.fixture
def pages():
    found = Path(WIDGET_HELP_PATH[0][0]).parent.resolve().rglob("*.html")
    return {page: page.read_text(encoding="utf-8") for page in found}


def test_the_help_has_every_page_and_table_of_the_manual(pages):
    manual, folder = Path(__file__).parents[1] / "doc", Path(WIDGET_HELP_PATH[0][0]).parent
    sources = list(manual.rglob("*.md"))
    assert len(sources) == len(pages)
    for source in sources:
        html = pages[folder.resolve() / source.relative_to(manual).with_suffix(".html")]
        rows = re.findall(r"^ *\|(?![-:| ]+$)", source.read_text(encoding="utf-8"), re.MULTILINE)
        assert html.count("<tr>") == len(rows), source


def test_the_manual_has_no_dead_links(pages):
    for page, html in pages.items():
        for file, anchor in re.findall(r'(?:href|src)="(?!https?:)([^"#]*)#?([^"]*)', html):
            target = (page.parent / (file or page.name)).resolve()
            assert target.exists(), page
            assert not anchor or f'id="{anchor}"' in pages[target], page


def test_the_examples_are_in_oranges_dialog(widgets):
    listed = {Path(example.abspath()).name for example in workflows()}
    assert EXAMPLES
    assert listed >= {path.name for path in EXAMPLES}


@pytest.mark.parametrize(
    "path", [path for path in EXAMPLES if "lesson" not in path.name], ids=lambda path: path.stem
)
def test_an_example_runs(qapp, path):
    """test_lessons.py runs the others."""
    with opened(path) as workflow:
        settle(workflow)
        check_example(workflow, "mistyped" if "segments" in path.name else None)  # planted typos


def test_core_and_algorithms_import_neither_qt_nor_orange():
    script = """
import importlib, pkgutil, sys
for layer in ("core", "algorithms", "profiles"):
    package = importlib.import_module(f"orangecontrib.density.{layer}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
print(*{name.split(".")[0] for name in sys.modules})
"""
    loaded = set(python("-c", script).stdout.split())
    assert "scipy" in loaded
    assert not loaded & {"Orange", "orangewidget", "AnyQt", "PyQt5", "PyQt6", "pyqtgraph"}


@pytest.mark.xfail(QT_VERSION < 0x60000, reason="Orange itself loads Qt 5 widgets", strict=True)
def test_a_clustering_can_be_imported_without_any_widget():
    script = "import sys, orangecontrib.density.tables.clustering; print(*sys.modules)"
    loaded = python("-c", script).stdout.split()
    assert "Orange.data" in loaded
    assert not [name for name in loaded if "QtWidgets" in name or "density.widgets" in name]


def test_the_log_of_orders_ends_in_named_segments(qapp):
    path = next(path for path in EXAMPLES if "log" in path.name)
    assert (
        path.with_name("orders.csv").read_text().splitlines()
        == orders().to_csv(index=False).splitlines()
    )
    with opened(path) as workflow:
        settle(workflow)
        _, _, auto, profiles, _ = map(workflow.widget_for_node, workflow.nodes)
        assert list(profiles.current.segments.names) == list(KINDS)
        assert auto.clustering.centroids.get_column("Rows").tolist() == [
            k[0] for k in KINDS.values()
        ]
        assert not auto.Information.repeated_key.is_shown()
        workflow.remove_node(workflow.nodes[1])
        file, sink = workflow.nodes[:2]
        workflow.new_link(file, file.output_channel("Data"), sink, sink.input_channel("Data"))
        settle(workflow)
        assert "not customers" in str(auto.Information.repeated_key)

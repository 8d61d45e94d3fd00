"""Run a saved workflow without the canvas."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from AnyQt.QtCore import QCoreApplication, QEvent, Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.canvas.config import Config
from orangecanvas import config
from orangecanvas.application.utils.trustedworkflows import TrustedWorkflowsManager
from orangecanvas.registry import WidgetRegistry
from orangecanvas.scheme.readwrite import PickleFallback, UnsupportedPickleFormatError
from orangewidget.workflow.widgetsscheme import WidgetsScheme

from .widgets.owclusterscores import OWClusterScores
from .widgets.result import ResultWidget

_SETTLED_AFTER = 0.2  # seconds without work; some widgets start theirs from a timer


@cache
def widget_registry() -> WidgetRegistry:
    """Set up Orange as the canvas does, and find its widgets."""
    config.set_default(Config())
    config.init()
    registry = WidgetRegistry()
    config.default.widget_discovery(registry).run(config.default.widgets_entry_points())
    return registry


def settle(workflow: WidgetsScheme) -> None:
    """Process events until every widget has finished."""
    widgets = [workflow.widget_for_node(node) for node in workflow.nodes]
    quiet_since = time.monotonic()
    while time.monotonic() < quiet_since + _SETTLED_AFTER:
        QTest.qWait(10)
        working = (w.isInvalidated() or w.isBlocking() or w.processingState for w in widgets)
        if workflow.signal_manager.has_pending() or any(working):
            quiet_since = time.monotonic()


@contextmanager
def opened(path: Path) -> Iterator[WidgetsScheme]:
    """Load a workflow. Its pickled settings are trusted only if the canvas trusts them."""
    registry = widget_registry()
    workflow = config.workflow_constructor()
    workflow.set_runtime_env("basedir", str(path.resolve().parent))
    trust = TrustedWorkflowsManager()
    try:
        with path.open("rb") as file:
            trusted = trust.workflow_file_hash(file) in trust.trusted_hashes()
            pickles = PickleFallback.UNRESTRICTED if trusted else PickleFallback.RESTRICTED
            workflow.load_from(file, registry=registry, pickle_fallback=pickles)
        yield workflow
    finally:
        for node in workflow.nodes:  # or this workflow's settings would become the user's defaults
            workflow.widget_for_node(node).saveSettings = lambda: None
        QCoreApplication.sendEvent(workflow, QEvent(QEvent.Close))


def print_workflow(path: Path) -> int:
    """Print each widget's clusters, scores and messages. Return 1 if anything failed."""
    QCoreApplication.setAttribute(Qt.AA_ShareOpenGLContexts)  # for widgets with web views
    application = QApplication(["orange-density"])
    try:
        with opened(path) as workflow:
            settle(workflow)
            return _print_results(workflow)
    except UnsupportedPickleFormatError:
        problem = "it holds settings that could run code. Open it once in Orange and approve it"
    except (SyntaxError, ValueError, KeyError) as error:
        problem = f"it is not a workflow that this Orange can read ({error})"
    finally:
        application.processEvents()
    print(f"Cannot run {path.name}: {problem}.", file=sys.stderr)
    return 1


def _print_results(workflow: WidgetsScheme) -> int:
    failed = False
    for node in workflow.nodes:
        widget = workflow.widget_for_node(node)
        if isinstance(widget, ResultWidget) and widget.clustering:
            print(f"{node.title}: {widget.clustering.summary}")
        elif isinstance(widget, OWClusterScores) and widget.current:
            print(f"{node.title}:\n{_aligned(widget.view.texts())}")
        for message in node.state_messages():
            if message.contents:
                print(f"{node.title}: {message.contents}")
                failed |= message.severity == message.Error
    return int(failed)


def _aligned(rows: list[list[str]]) -> str:
    """Print a line per score, which fits a terminal better than a line per clustering."""
    widths = [max(map(len, row)) for row in rows]
    lines = (map(str.ljust, cells, widths) for cells in zip(*rows, strict=True))
    return "\n".join(f"  {'  '.join(line).rstrip()}" for line in lines)

"""Run a saved workflow without the canvas."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from pathlib import Path
from pickle import UnpicklingError

from AnyQt.QtCore import QCoreApplication, QEvent, Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.canvas.config import Config
from orangecanvas import config
from orangecanvas.registry import WidgetRegistry
from orangecanvas.scheme import readwrite
from orangewidget.workflow.widgetsscheme import WidgetsScheme

from .tutorials import EXAMPLES
from .widgets.owclusterprofiles import OWClusterProfiles
from .widgets.owclusterscores import OWClusterScores
from .widgets.result import ResultWidget

_SETTLED_AFTER = 0.2  # seconds without work; some widgets start theirs from a timer
_CANVAS_CHECKS_PICKLES = hasattr(readwrite, "PickleFallback")  # the installer's does not


class UnusableWorkflow(Exception):
    """Says why a workflow cannot be run."""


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


def _pickle_options(content: bytes) -> dict[str, object]:
    """Return the arguments with which the canvas loads this workflow safely, or refuse it."""
    if _CANVAS_CHECKS_PICKLES:
        from orangecanvas.application.utils.trustedworkflows import TrustedWorkflowsManager

        manager, policy = TrustedWorkflowsManager(), readwrite.PickleFallback
        trusted = manager.workflow_file_hash(BytesIO(content)) in manager.trusted_hashes()
        return {"pickle_fallback": policy.UNRESTRICTED if trusted else policy.RESTRICTED}
    nodes = readwrite.parse_ows_stream(BytesIO(content)).nodes
    pickled = any(node.data and node.data.format == "pickle" for node in nodes)
    if pickled and content not in map(Path.read_bytes, EXAMPLES):
        raise UnusableWorkflow(
            "it holds settings that could run code, and this Orange cannot check them. "
            "If you trust it, open it in a window"
        )
    return {}


def _load(workflow: WidgetsScheme, path: Path, registry: WidgetRegistry) -> None:
    try:
        content = path.read_bytes()
        workflow.load_from(BytesIO(content), registry=registry, **_pickle_options(content))
    except UnpicklingError as error:
        raise UnusableWorkflow(
            "it holds settings that could run code. Open it once in Orange and approve it"
        ) from error
    except readwrite.UnknownWidgetDefinition as error:
        raise UnusableWorkflow(f"it needs a widget that is not installed ({error})") from error
    except (OSError, SyntaxError, ValueError, LookupError, TypeError) as error:
        problem = f"it is not a workflow that this Orange can read ({error})"
        raise UnusableWorkflow(problem) from error


@contextmanager
def opened(path: Path) -> Iterator[WidgetsScheme]:
    """Load a workflow, or raise UnusableWorkflow."""
    registry = widget_registry()
    workflow = config.workflow_constructor()
    workflow.set_runtime_env("basedir", str(path.resolve().parent))
    try:
        _load(workflow, path, registry)
        yield workflow
    finally:
        for node in workflow.nodes:  # or this workflow's settings would become the user's defaults
            workflow.widget_for_node(node).saveSettings = lambda: None
        QCoreApplication.sendEvent(workflow, QEvent(QEvent.Close))


def print_workflow(path: Path) -> int:
    """Print each widget's clusters, profiles, scores and messages. Return 1 if anything failed."""
    QCoreApplication.setAttribute(Qt.AA_ShareOpenGLContexts)  # for widgets with web views
    application = QApplication(["orange-density"])
    try:
        with opened(path) as workflow:
            settle(workflow)
            return _print_results(workflow)
    except UnusableWorkflow as problem:
        print(f"Cannot run {path.name}: {problem}.", file=sys.stderr)
        return 1
    finally:
        application.processEvents()


def _print_results(workflow: WidgetsScheme) -> int:
    failed = False
    for node in workflow.nodes:
        widget = workflow.widget_for_node(node)
        if isinstance(widget, ResultWidget) and widget.clustering:
            print(f"{node.title}: {widget.clustering.summary}")
        elif isinstance(widget, OWClusterProfiles) and (result := widget.current):
            print(f"{node.title}: {result.headline}")
            for name, profile in zip(result.segments.names, result.profiles.clusters, strict=True):
                print(f"  {name}: {profile.sentence}")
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

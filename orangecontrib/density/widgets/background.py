"""The base of every widget that works off the GUI thread."""

import gc
import logging
import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import cache
from typing import IO, Any

from AnyQt.QtCore import pyqtSignal as Signal
from Orange.widgets.settings import SettingsHandler
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Msg, OWWidget

from ..core.limits import InputError
from ..core.parallel import serial_blas
from ..core.progress import reporting

log = logging.getLogger(__name__)


@cache
def _spare_loaded_objects() -> None:
    """Once, exempt what Orange has loaded from Python's search for cycles of garbage.

    Long work sets that search off, and visiting so many objects stops every thread for over 0.1 s.
    """
    gc.freeze()


def work_with_progress(work: Callable[[], Any], state: TaskState) -> Any:
    def report(done: float) -> None:
        if state.is_interruption_requested():
            raise CancelledError
        state.set_progress_value(int(100 * done))

    with reporting(report), serial_blas():  # once for all stages, as setting it takes a while
        return work()


class _CurrentDefaults(SettingsHandler):
    """Orange starts a new widget with the settings last used. An upgrade starts afresh."""

    def read_defaults_file(self, settings_file: IO[bytes]) -> None:
        if pickle.load(settings_file).get("__version__") == self.widget_class.settings_version:
            settings_file.seek(0)
            super().read_defaults_file(settings_file)


class BackgroundWidget(OWWidget, ConcurrentWidgetMixin, openclass=True):
    """`run(work)` ends in `on_done(result)`, or in a message and `clear()`."""

    closing = Signal()  # for other work that must end with the widget
    settingsHandler = _CurrentDefaults()

    class Error(OWWidget.Error):
        failed = Msg("{}")

    def __init__(self) -> None:
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        _spare_loaded_objects()

    def run(self, work: Callable[[], Any]) -> None:
        """Cancel the work in progress and start this. `work` must not touch the widget."""
        self.Error.failed.clear()
        self.show_status("Working…")
        self.start(work_with_progress, work)
        # As the widget's child, every task would keep its result alive until the widget goes.
        self.task.setParent(None)

    def clear(self) -> None:
        """Empty the view and the outputs."""
        raise NotImplementedError

    def show_status(self, text: str) -> None:
        """Say why the view is empty, where it has room; the status bar cuts long messages off."""

    def on_exception(self, error: Exception) -> None:
        if isinstance(error, InputError):
            message = str(error)
        elif isinstance(error, MemoryError):
            message = "There is not enough memory. Use fewer rows, columns or neighbors."
        else:
            log.error("%s failed", self.name, exc_info=error)
            message = f"{self.name} failed on this input ({type(error).__name__}: {error})."
        self.clear()
        self.Error.failed(message)
        self.show_status(message)

    def onDeleteWidget(self) -> None:
        self.closing.emit()
        self.shutdown()
        super().onDeleteWidget()

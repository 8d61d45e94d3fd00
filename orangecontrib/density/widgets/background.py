"""The base of every widget that works off the GUI thread."""

import gc
import logging
import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from threading import Lock, Timer
from typing import IO, Any

from AnyQt.QtCore import pyqtSignal as Signal
from Orange.widgets.settings import SettingsHandler
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Msg, OWWidget

from ..core.limits import InputError
from ..core.parallel import serial_blas
from ..core.progress import checkpoint, reporting
from .plots.plot import Figure

log = logging.getLogger(__name__)

_DRAWING_SECONDS = 1
_SPARED_COLLECTIONS = 100  # of young objects; then garbage goes even if runs never pause


class _LaterCollection:
    """Puts off Python's search for garbage among long-lived objects until results are drawn.

    Long work sets that search off, and visiting all of Orange stops every thread for over 0.1 s.
    """

    def __init__(self) -> None:
        self._lock, self._n_runs, self._usual = Lock(), 0, gc.get_threshold()

    def __enter__(self) -> None:
        with self._lock:
            if not self._n_runs:
                self._usual = gc.get_threshold()
                gc.set_threshold(*self._usual[:2], gc.get_count()[2] + _SPARED_COLLECTIONS)
            self._n_runs += 1

    def __exit__(self, *_: object) -> None:
        timer = Timer(_DRAWING_SECONDS, self._release)
        timer.daemon = True  # or Python would wait for it at exit
        timer.start()

    def _release(self) -> None:
        with self._lock:
            self._n_runs -= 1
            if not self._n_runs:
                gc.set_threshold(*self._usual)


_older_objects_spared = _LaterCollection()


def work_with_progress(work: Callable[[], Any], state: TaskState) -> list[Any]:
    """Return the result in a list to take it from, since Orange's finished tasks linger.

    So that a cancelled run frees its arrays at once too, it gives an empty list and no traceback.
    """

    def report(done: float) -> None:
        if state.is_interruption_requested():
            raise CancelledError
        state.set_progress_value(int(100 * done))

    # BLAS is limited once for all stages, as that takes a while.
    with suppress(CancelledError), reporting(report), serial_blas(), _older_objects_spared:
        result = work()
        checkpoint()
        return [result]
    return []


def _work_in_two_parts(
    work: Callable[[], Any], afterwards: Callable[[], Any], state: TaskState
) -> list[Any]:
    def both() -> Any:
        result = [work()]
        checkpoint()
        state.set_partial_result(result)
        return afterwards()

    return work_with_progress(both, state)


class _CurrentDefaults(SettingsHandler):
    """Orange starts a new widget with the settings last used. An upgrade starts afresh."""

    def read_defaults_file(self, settings_file: IO[bytes]) -> None:
        if pickle.load(settings_file).get("__version__") == self.widget_class.settings_version:
            settings_file.seek(0)
            super().read_defaults_file(settings_file)


class BackgroundWidget(OWWidget, ConcurrentWidgetMixin, openclass=True):
    """`run(work)` ends in `show_result(result)`, or in a message and `clear()`."""

    closing = Signal()  # for other work that must end with the widget
    settingsHandler = _CurrentDefaults()

    class Error(OWWidget.Error):
        failed = Msg("{}")

    def __init__(self) -> None:
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)

    def run(self, work: Callable[[], Any], afterwards: Callable[[], Any] | None = None) -> None:
        """Cancel the work in progress and start this. Neither part may touch the widget.

        The outputs do not wait for `afterwards`, which ends in `show_afterwards`.
        """
        self.Error.failed.clear()
        self.show_status("Working…")
        self._has_two_parts = afterwards is not None
        if afterwards:
            self.start(_work_in_two_parts, work, afterwards)
        else:
            self.start(work_with_progress, work)
        # As the widget's child, every task would keep its result alive until the widget goes.
        self.task.setParent(None)

    def on_partial_result(self, results: list[Any]) -> None:
        self.show_result(results.pop())
        self.setInvalidated(False)

    def on_done(self, results: list[Any]) -> None:
        (self.show_afterwards if self._has_two_parts else self.show_result)(results.pop())

    def show_result(self, result: Any) -> None:
        raise NotImplementedError

    def show_afterwards(self, result: Any) -> None:
        raise NotImplementedError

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
        for figure in self.findChildren(Figure):  # see close_figures
            figure.close()
        super().onDeleteWidget()

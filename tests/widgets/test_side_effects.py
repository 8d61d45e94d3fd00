"""Our widgets share a process with the rest of Orange, and must leave it as they found it."""

import gc
import weakref
from pathlib import Path
from unittest.mock import Mock

from AnyQt.QtCore import QEvent
from AnyQt.QtGui import QColor, QHelpEvent, QPalette
from AnyQt.QtWidgets import QApplication, QToolTip

from orangecontrib.density.widgets.background import work_with_progress
from orangecontrib.density.widgets.owneighborsweep import OWNeighborSweep
from orangecontrib.density.widgets.plots.plot import Plot
from tests.process import python


def run(work):
    return work_with_progress(work, Mock(is_interruption_requested=lambda: False))[0]


class Cycle:
    def __init__(self):
        self.itself = self


def test_the_garbage_of_other_widgets_goes_while_runs_follow_each_other():
    garbage = []
    for _ in range(20):
        garbage.append(weakref.ref(Cycle()))
        run(lambda: [[] for _ in range(5 * gc.get_threshold()[0])])
    assert not [cycle for cycle in garbage if cycle()]


def test_a_full_search_for_garbage_waits_only_until_the_result_is_drawn(qtbot):
    def is_put_off():
        return gc.get_threshold()[2] >= 100

    assert run(is_put_off)
    qtbot.waitUntil(lambda: not is_put_off(), timeout=30_000)


def test_a_script_may_leave_any_widget_open():
    """Qt takes the windows apart at exit, and an error in any code of ours would abort Python."""
    done = python("-m", "tests.widgets.left_open", cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr
    assert done.stdout.split() == ["exit"]
    assert "Traceback" not in done.stderr


def test_the_titles_of_plots_follow_a_change_of_theme(drive):
    figure = drive(OWNeighborSweep).show().widget.figure
    palette = figure.palette()
    palette.setColor(QPalette.Text, QColor("#abcdef"))
    figure.setPalette(palette)
    plots = [item for item in figure.items() if isinstance(item, Plot)]
    assert {plot.titleLabel.opts["color"].name() for plot in plots} == {"#abcdef"}


def test_a_resting_mouse_gets_the_plots_tooltip(drive, monkeypatch):
    figure = drive(OWNeighborSweep).show().widget.figure
    plot = next(iter(figure.grid.items))
    monkeypatch.setattr(plot, "tooltip", lambda position: ["Here"])
    where = figure.mapFromScene(plot.vb.sceneBoundingRect().center())
    event = QHelpEvent(QEvent.ToolTip, where, figure.viewport().mapToGlobal(where))
    QApplication.sendEvent(figure.viewport(), event)
    assert "Here" in QToolTip.text()
    QToolTip.hideText()

"""The Cluster Steps widget."""

from collections.abc import Callable
from functools import cache, partial
from html import escape
from typing import Any

import numpy as np
from AnyQt.QtCore import QSignalBlocker, Qt, QTimer
from AnyQt.QtWidgets import QListWidget, QShortcut
from Orange.widgets import gui
from Orange.widgets.settings import Setting, SettingProvider
from Orange.widgets.widget import Input

from ..algorithms.steps import Frame, Step, Working
from ..tables.clustering import Clustering
from . import icon_path
from .background import BackgroundWidget
from .controls import form_box, plain_label, spin
from .outputs import RowOutputs
from .plots.frame_plot import CloseUp, FramePlot
from .plots.panel import PlotPanel
from .plots.plot import Figure
from .plots.points_plot import add_drag_hint
from .plots.step_charts import StepCharts
from .working_view import WorkingView

_WINDOW_SIZE = (1200, 640)  # within 1366 x 768, and 1920 x 1080 at 150%
_WORKING_HEIGHT = 185


def _work_out(
    retell: Callable[[], list[Step]], position: int, point: int | None
) -> tuple[list[Step], int, Frame, Working | None]:
    steps = retell()
    step = steps[position := min(position, len(steps) - 1)]
    working = step.working and step.working(int(step.example()) if point is None else point)
    return steps, position, step.frame(), working


class OWClusterSteps(BackgroundWidget):
    name = "Cluster Steps"
    description = "Watch how a method found its clusters, and check any point by hand."
    icon = icon_path("ClusterSteps")
    priority = 230
    keywords = "teaching, animation, explain, play"

    class Inputs:
        clustering = Input("Clustering", Clustering)

    Outputs = RowOutputs

    method: str = Setting("", schema_only=True)  # the one that `position` belongs to
    position: int = Setting(0, schema_only=True)
    seconds: float = Setting(8.0)
    panel = SettingProvider(PlotPanel)

    graph_name = "figure"
    settings_version = 2

    def __init__(self) -> None:
        super().__init__()
        self.clustering: Clustering | None = None
        self._retell: Callable[[], list[Step]] = list
        self.steps: list[Step] = []
        self.timer = QTimer(self, timeout=lambda: self.go(1))

        box = gui.vBox(self.controlArea, "Steps")
        self.step_list = QListWidget(horizontalScrollBarPolicy=Qt.ScrollBarAlwaysOff)
        self.step_list.currentRowChanged.connect(self._show_step)
        box.layout().addWidget(self.step_list)
        row = gui.hBox(box)
        self.back = gui.button(row, self, "Back", lambda: self.go(-1), autoDefault=False)
        self.play = gui.button(row, self, "Play", self._play_or_pause, autoDefault=False)
        self.next = gui.button(row, self, "Next", lambda: self.go(1), autoDefault=False)
        tip = "How long each step stays while playing."
        seconds = spin(self, "seconds", (0.1, 60), self._set_pace, tip, decimals=1)
        seconds.setSingleStep(1)
        form_box(self.controlArea, "Playing").addRow("Seconds per step:", seconds)
        self._set_pace()

        self.caption = plain_label(gui.vBox(self.mainArea, margin=4), bold=True)
        # Room for two lines keeps the plot still while the captions change.
        self.caption.setMinimumHeight(2 * self.caption.fontMetrics().lineSpacing())
        self.panel = PlotPanel(self, self.mainArea, self._redraw, self._selected, own_color="")
        self.figure, self.plot = self.panel.figure, FramePlot()
        self.panel.graph.shows_lone_selection = False  # it has a ring, and nothing must fade
        self.figure.setViewportUpdateMode(Figure.FullViewportUpdate)  # old charts leave traces
        self.charts = StepCharts(self.panel, self.plot)
        self.below = gui.hBox(self.mainArea, spacing=4)
        self.below.setFixedHeight(_WORKING_HEIGHT)
        self.lens, self.close_up, self.working = Figure(self.below), CloseUp(), WorkingView()
        self.lens.setFixedWidth(_WORKING_HEIGHT + 110)
        self.lens.add(self.close_up)
        self.close_up.join(self.panel.graph)
        add_drag_hint(self.lens.scene())
        self.below.layout().addWidget(self.working)
        # The list keeps the focus, so that the arrow keys work whatever was clicked last.
        for part in (
            self.back,
            self.play,
            self.next,
            self.figure,
            self.lens,
            self.working,
            self.panel.size,
        ):
            part.setFocusPolicy(Qt.NoFocus)
        self.step_list.setFocus()
        QShortcut(Qt.Key_Left, self, lambda: self.go(-1))
        QShortcut(Qt.Key_Right, self, lambda: self.go(1))
        self.resize(*_WINDOW_SIZE)
        self.clear()

    @Inputs.clustering
    def set_clustering(self, clustering: Clustering | None) -> None:
        self.cancel()
        self.clear()
        self.Error.failed.clear()
        if clustering:
            if clustering.method != self.method:
                self.method, self.position = clustering.method, 0
            self.clustering, self._retell = clustering, cache(clustering.estimator.steps)
            # Pointing draws no lines here, which would mix with those of the working.
            self.panel.show_rows(clustering.dataset, clustering.table, None, clustering.describe)
            self._send_rows()

    def clear(self) -> None:
        self.clustering, self.steps = None, []
        self.step_list.clear()
        self.panel.show_clustering(None)
        self._send_rows()
        self.caption.setText("Connect an algorithm, such as Auto Cluster, SNN-DPC or SANBP.")
        self._update_buttons()

    def show_status(self, text: str) -> None:
        if not self.steps:
            self.caption.setText(text)

    def show_result(self, result: Any) -> None:
        self.steps, self.position, frame, working = result
        with QSignalBlocker(self.step_list):
            if not self.step_list.count():
                self.step_list.addItems(
                    f"{i}. {step.title}" for i, step in enumerate(self.steps, 1)
                )
            self.step_list.setCurrentRow(self.position)
        self.caption.setText(self.steps[self.position].caption)
        self._update_buttons()
        self._draw(frame, working)

    def go(self, change: int) -> None:
        self.step_list.setCurrentRow(np.clip(self.position + change, 0, len(self.steps) - 1))

    def _redraw(self) -> None:
        if self.clustering:
            self.run(partial(_work_out, self._retell, self.position, self.point))
        else:
            self._draw(Frame(), None)

    def _selected(self) -> None:
        self._send_rows()
        self._redraw()

    def _send_rows(self) -> None:
        self.Outputs.send_rows(*self.panel.tables())

    @property
    def point(self) -> int | None:
        """The point to explain: the selected one, if there is just one."""
        selected = np.flatnonzero(self.panel.graph.groups)
        return int(selected[0]) if len(selected) == 1 else None

    def _show_step(self, position: int) -> None:
        if position >= 0:
            self.position = position
            self._redraw()

    def _draw(self, frame: Frame, working: Working | None) -> None:
        clustering = self.clustering
        step = self.steps[self.position] if clustering else None
        self.plot.frame, self.plot.focus = frame, working.focus if working else None
        self.plot.show_clustering(clustering)
        self.plot.set_title(f"{self.method}: {step.title}" if step else " ")
        self.charts.show_step(clustering, step)
        self.below.setVisible(working is not None)
        if clustering and working:
            named = self.working.show_working(working, clustering.dataset, self.point is None)
            self.close_up.show_working(clustering, working, frame, named)
        else:
            self.close_up.show_clustering(None)

    def _play_or_pause(self) -> None:
        if self.timer.isActive():
            self.timer.stop()
        else:
            if not self.next.isEnabled():
                self.step_list.setCurrentRow(0)
            self.timer.start()
        self._update_buttons()

    def _set_pace(self) -> None:
        self.timer.setInterval(round(1000 * self.seconds))

    def _update_buttons(self) -> None:
        has_next = self.position + 1 < len(self.steps)
        if not has_next:
            self.timer.stop()
        self.back.setEnabled(bool(self.steps and self.position))
        self.next.setEnabled(has_next)
        self.play.setEnabled(bool(self.steps))
        self.play.setText("Pause" if self.timer.isActive() else "Play")

    def send_report(self) -> None:
        if self.clustering and self.steps:
            step = f"{self.position + 1} of {len(self.steps)}"
            self.report_items([("Method", escape(self.clustering.title)), ("Step", step)])
            self.report_raw(self.figure.html())
            self.report_caption(escape(self.caption.text()))
            if not self.below.isHidden():
                self.report_raw(self.lens.html() + self.working.html)

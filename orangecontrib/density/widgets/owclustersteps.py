"""The Cluster Steps widget."""

from html import escape

import numpy as np
from AnyQt.QtCore import Qt, QTimer
from AnyQt.QtWidgets import QListWidget, QShortcut
from Orange.widgets import gui
from Orange.widgets.settings import Setting, SettingProvider
from Orange.widgets.widget import Input

from ..algorithms.steps import Step
from ..tables.clustering import Clustering
from . import icon_path
from .background import BackgroundWidget
from .controls import form_box, plain_label, spin
from .outputs import RowOutputs
from .plots.frame_plot import FramePlot
from .plots.panel import PlotPanel
from .plots.plot import WINDOW_SIZE


class OWClusterSteps(BackgroundWidget):
    name = "Cluster Steps"
    description = "Watch, step by step, how a method found its clusters."
    icon = icon_path("ClusterSteps")
    priority = 230
    keywords = "teaching, animation, explain, play"

    class Inputs:
        clustering = Input("Clustering", Clustering)

    Outputs = RowOutputs

    method: str = Setting("", schema_only=True)  # the one that `position` belongs to
    position: int = Setting(0, schema_only=True)
    seconds: float = Setting(1.0)
    panel = SettingProvider(PlotPanel)

    graph_name = "figure"
    settings_version = 1

    def __init__(self) -> None:
        super().__init__()
        self.clustering: Clustering | None = None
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
        seconds = spin(self, "seconds", (0.1, 10), self._set_pace, tip, decimals=1)
        form_box(self.controlArea, "Playing").addRow("Seconds per step:", seconds)
        self._set_pace()

        self.caption = plain_label(gui.vBox(self.mainArea, margin=4))
        self.caption.setStyleSheet("font-weight: bold")
        # Room for two lines keeps the plot still while the captions change.
        self.caption.setMinimumHeight(2 * self.caption.fontMetrics().lineSpacing())
        self.panel = PlotPanel(self, self.mainArea, self._redraw, self._send_rows, own_color="")
        self.figure, self.plot = self.panel.figure, FramePlot()
        self.panel.add(self.plot)
        # The list keeps the focus, so that the arrow keys work whatever was clicked last.
        for part in (self.back, self.play, self.next, self.figure):
            part.setFocusPolicy(Qt.NoFocus)
        self.step_list.setFocus()
        QShortcut(Qt.Key_Left, self, lambda: self.go(-1))
        QShortcut(Qt.Key_Right, self, lambda: self.go(1))
        self.resize(*WINDOW_SIZE)
        self.clear()

    @Inputs.clustering
    def set_clustering(self, clustering: Clustering | None) -> None:
        self.cancel()
        self.clear()
        self.Error.failed.clear()
        self.clustering = clustering
        if clustering:
            if clustering.method != self.method:
                self.method, self.position = clustering.method, 0
            self.run(clustering.estimator.steps)

    def clear(self) -> None:
        self.steps = []
        self.step_list.clear()
        self.panel.show_clustering(None)
        self._send_rows()
        self.caption.setText("Connect an algorithm, such as Auto Cluster, SNN-DPC or SANBP.")
        self._update_buttons()

    def show_status(self, text: str) -> None:
        self.caption.setText(text)

    def show_result(self, steps: list[Step]) -> None:
        self.panel.show_clustering(self.clustering)
        self._send_rows()
        self.steps = steps
        self.step_list.addItems(f"{number}. {step.title}" for number, step in enumerate(steps, 1))
        self.step_list.setCurrentRow(min(self.position, len(steps) - 1))

    def go(self, change: int) -> None:
        self.step_list.setCurrentRow(np.clip(self.position + change, 0, len(self.steps) - 1))

    def _redraw(self) -> None:
        if self.steps:
            self._show_step(self.position)
        else:
            self.plot.show_clustering(None)

    def _send_rows(self) -> None:
        self.Outputs.send_rows(*self.panel.tables())

    def _show_step(self, position: int) -> None:
        if self.clustering and 0 <= position < len(self.steps):
            self.position, step = position, self.steps[position]
            self.caption.setText(step.caption)
            self.plot.show_frame(self.clustering, step.frame(), step.title)
            self._update_buttons()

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

"""Drive a widget as the canvas and a user would."""

import numpy as np
from AnyQt.QtCore import QEvent, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtWidgets import QApplication
from Orange.data import ContinuousVariable, Domain, Table
from orangewidget.tests.base import DummySignalManager
from orangewidget.utils.signals import notify_input_helper

HANG = 300_000  # milliseconds; pytest prints every thread's stack well before that


def table_of(rows):
    rows = np.asarray(rows, dtype=float)
    domain = Domain([ContinuousVariable(f"x{i + 1}") for i in range(rows.shape[1])])
    return Table.from_numpy(domain, rows)


def clusters_of(table, name="Cluster"):
    return np.nan_to_num(table.get_column(name), nan=-1).astype(int)


class Driver:
    def __init__(self, qtbot, kind, settings):
        self.qtbot, self.signals = qtbot, DummySignalManager()
        self.widget = kind.__new__(kind, signal_manager=self.signals, stored_settings=settings)
        self.widget.__init__()

    def send(self, value, channel=None, wait=True, key=None):
        inputs = self.widget.get_signals("inputs")
        signal = next(
            s
            for s in inputs
            if channel in (None, s.name) and (channel or s.default or len(inputs) == 1)
        )
        notify_input_helper(signal, self.widget, value, key=key)
        self.widget.handleNewSignals()
        return self.wait() if wait else self

    def wait(self):
        def is_done():  # advice comes after the outputs
            return not self.widget.isInvalidated() and getattr(self.widget, "task", None) is None

        self.qtbot.waitUntil(is_done, timeout=HANG)
        return self

    def output(self, channel="Data"):
        return self.wait().signals.outputs.get((self.widget, channel))

    @property
    def labels(self):
        return clusters_of(self.output())

    @property
    def messages(self):
        return " ".join(str(text) for group in self.widget.message_groups for text in group.active)

    @property
    def settings(self):
        return self.widget.settingsHandler.pack_data(self.widget)

    def show(self):
        with self.qtbot.waitExposed(self.widget):
            self.widget.show()
        return self

    def type_into(self, spin, text):
        spin.selectAll()
        self.qtbot.keyClicks(spin, str(text))
        self.qtbot.keyClick(spin, Qt.Key_Enter)

    def choose(self, setting, text):
        getattr(self.widget.controls, setting).setCurrentText(text)

    def scene_position(self, plot, x, y):
        for _ in range(3):  # painting sets the ranges, then the axes' widths, then the layout
            self.widget.figure.grab()
            QApplication.processEvents()
        return plot.vb.mapViewToScene(QPointF(x, y))

    def point_at(self, plot, x, y):
        figure = self.widget.figure
        where = QPointF(figure.mapFromScene(self.scene_position(plot, x, y)))
        on_screen = QPointF(figure.viewport().mapToGlobal(where.toPoint()))
        self.qtbot.wait(15)
        move = QMouseEvent(QEvent.MouseMove, where, on_screen, *[Qt.NoButton] * 2, Qt.NoModifier)
        QApplication.sendEvent(figure.viewport(), move)

    def pick(self, setting, text):
        """Choose the axes or the color of the plots."""
        combo = self.widget.panel.combos[setting]
        combo.activated.emit(combo.findText(text))

    def click(self, plot, x, y, keys=Qt.NoModifier):
        self.drag(plot, (x, y), keys=keys)

    def drag(self, plot, start, *stops, keys=Qt.NoModifier):
        """Press at `start`, move through `stops` and release, in the plot's own coordinates."""
        figure = self.widget.figure
        path = [figure.mapFromScene(self.scene_position(plot, *xy)) for xy in (start, *stops)]

        def mouse(kind, where, button, held):
            on_screen = QPointF(figure.viewport().mapToGlobal(where))
            event = QMouseEvent(kind, QPointF(where), on_screen, button, held, keys)
            QApplication.sendEvent(figure.viewport(), event)
            self.qtbot.wait(15)  # pyqtgraph drops moves that come too fast

        self.qtbot.wait(15)
        mouse(QEvent.MouseMove, path[0], Qt.NoButton, Qt.NoButton)
        mouse(QEvent.MouseButtonPress, path[0], Qt.LeftButton, Qt.LeftButton)
        for where in path[1:]:
            mouse(QEvent.MouseMove, where, Qt.NoButton, Qt.LeftButton)
        mouse(QEvent.MouseButtonRelease, path[-1], Qt.LeftButton, Qt.NoButton)
        self.wait()

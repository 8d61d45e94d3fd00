"""Counts of rows by class and cluster, as cells that the user can select."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QFontMetrics, QImage, QPainter, QPalette

from ...core.arrays import Bools, Ints
from ...wording import counted
from .plot import BLUE, ORANGE, Plot

_LONGEST_NAME = 20
_ADDING = Qt.ControlModifier | Qt.ShiftModifier


class Cells(pg.GraphicsObject):
    """Cell (row, column) is the unit square with that corner. Counts show where they fit."""

    def __init__(self) -> None:
        super().__init__()
        self.set_counts(np.empty((0, 0), dtype=int))

    def set_counts(self, counts: Ints) -> None:
        self.prepareGeometryChange()
        self.counts = counts
        self.select(np.zeros(counts.shape, dtype=bool))

    def select(self, selected: Bools) -> None:
        self.selected = selected
        # The root and the floor keep a few stray rows visible beside thousands.
        strength = np.sqrt(self.counts / self.counts.max(initial=1))
        colors = np.where(selected[..., None], ORANGE.getRgb(), BLUE.getRgb())
        colors[..., 3] = np.where(self.counts > 0, 35 + 185 * strength, 0).clip(70 * selected)
        self._colors = colors.astype(np.uint8)
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, *self.counts.shape[::-1])

    def paint(self, painter: QPainter, *_: Any) -> None:
        if not self.counts.size:
            return
        transform, (n_rows, n_columns) = painter.transform(), self.counts.shape
        palette = self.scene().palette()
        painter.resetTransform()
        whole = transform.mapRect(self.boundingRect())
        width, height = whole.width() / n_columns, whole.height() / n_rows
        seen = self.viewRect() & self.boundingRect()
        rows = range(int(seen.top()), min(n_rows, int(seen.bottom()) + 1))
        columns = range(int(seen.left()), min(n_columns, int(seen.right()) + 1))
        metrics = painter.fontMetrics()
        widest = metrics.horizontalAdvance(f"{self.counts.max():,}")
        if width < widest + 4 or height < metrics.ascent():
            image = pg.functions.ndarray_to_qimage(self._colors, QImage.Format_RGBA8888)
            painter.drawImage(whole, image.copy())
            return
        for row in rows:
            for column in columns:
                cell = transform.mapRect(QRectF(column, row, 1, 1)).adjusted(0.5, 0.5, -0.5, -0.5)
                painter.fillRect(cell, QColor(128, 128, 128, 16))
                painter.fillRect(cell, QColor(*self._colors[row, column].tolist()))
                if count := self.counts[row, column]:
                    painter.setPen(palette.color(QPalette.Text))
                    painter.drawText(cell, Qt.AlignCenter, f"{count:,}")


class HeatMap(Plot):
    """Click or drag to select cells, with Ctrl or Shift to add; the wheel zooms."""

    def __init__(self, selection_changed: Callable[[], None]) -> None:
        super().__init__()
        self._selection_changed = selection_changed
        self.cells = Cells()
        self.addItem(self.cells)
        self.invertY()
        self.setMouseEnabled(True, True)
        self.showButtons()  # the one in the corner shows everything again
        self.vb.setDefaultPadding(0)
        self.vb.mouseClickEvent = self._click
        self.vb.mouseDragEvent = self._drag
        self._before_drag = self.cells.selected
        self.row_names: Sequence[str] = ()
        self.column_names: Sequence[str] = ()
        for side in ("left", "bottom"):
            self.getAxis(side).setStyle(tickLength=0, tickTextOffset=4, hideOverlappingLabels=False)
        self.layout.setContentsMargins(1, 1, 14, 1)  # room for the last column's name
        self.vb.sigResized.connect(self._name_lines)
        self.vb.sigRangeChanged.connect(self._name_lines)

    def show_counts(self, counts: Ints, rows: Sequence[str], columns: Sequence[str]) -> None:
        self.row_names, self.column_names = rows, columns
        self.cells.set_counts(counts)
        self.setOpacity(bool(counts.size))  # hiding it would collapse the figure's layout
        self.setLimits(xMin=0, xMax=len(columns) or 1, yMin=0, yMax=len(rows) or 1)
        self.setLimits(minXRange=1, minYRange=1)
        self.enableAutoRange()
        widths = [self._metrics().horizontalAdvance(_short(name)) for name in rows]
        self.getAxis("left").setWidth(max(widths, default=0) + 36)
        self._name_lines()

    @property
    def selection(self) -> list[tuple[str, str]]:
        """The selected cells by their names, which outlast changes of the data."""
        return [
            (self.row_names[i], self.column_names[j])
            for i, j in np.argwhere(self.cells.selected).tolist()
        ]

    @selection.setter
    def selection(self, names: list[tuple[str, str]]) -> None:
        wanted = set(names)
        marks = [(row, column) in wanted for row in self.row_names for column in self.column_names]
        self.cells.select(np.array(marks, dtype=bool).reshape(self.cells.counts.shape))

    def tooltip(self, position: QPointF) -> Sequence[str]:
        counts = self.cells.counts
        if not counts.size:
            return ()
        row, column = self._cell_at(position)
        count = counts[row, column]
        return [
            counted(count, "row"),
            f"{count / counts[row].sum():.1%} of {self.row_names[row]}",
            f"{count / counts[:, column].sum():.1%} of {self.column_names[column]}",
        ]

    def _cell_at(self, position: QPointF) -> Ints:
        point = self.vb.mapSceneToView(position)
        return np.clip([int(point.y()), int(point.x())], 0, np.subtract(self.cells.counts.shape, 1))

    def _block(self, start: QPointF, end: QPointF) -> Bools:
        low, high = np.sort([self._cell_at(start), self._cell_at(end)], axis=0)
        block = np.zeros_like(self.cells.selected)
        block[low[0] : high[0] + 1, low[1] : high[1] + 1] = True
        return block

    def _click(self, event: Any) -> None:
        if event.button() != Qt.LeftButton or not self.cells.counts.size:
            return
        event.accept()
        cell, selected = self._block(event.scenePos(), event.scenePos()), self.cells.selected
        toggles = event.modifiers() & _ADDING or np.array_equal(cell, selected)
        self.cells.select(selected ^ cell if toggles else cell)
        self._selection_changed()

    def _drag(self, event: Any, axis: int | None = None) -> None:
        if event.button() != Qt.LeftButton or axis is not None or not self.cells.counts.size:
            pg.ViewBox.mouseDragEvent(self.vb, event, axis)  # dragging an axis pans
            return
        event.accept()
        if event.isStart():
            self._before_drag = self.cells.selected & bool(event.modifiers() & _ADDING)
        block = self._block(event.buttonDownScenePos(), event.scenePos())
        self.cells.select(self._before_drag | block)
        if event.isFinish():
            self._selection_changed()

    def _metrics(self) -> QFontMetrics:
        return QFontMetrics(self.font())

    def _name_lines(self) -> None:
        """Name every line, or every few when they are too close."""
        metrics, (x_range, y_range) = self._metrics(), self.viewRange()
        widest = max((metrics.horizontalAdvance(_short(n)) for n in self.column_names), default=0)
        for side, names, room, pixels, (low, high) in [
            ("left", self.row_names, metrics.height(), self.vb.height(), y_range),
            ("bottom", self.column_names, widest + 10, self.vb.width(), x_range),
        ]:
            step = int(room * (high - low) / max(1, pixels)) + 1
            # Counted from the end, so that the noise is always named.
            lines = range(len(names) - 1, -1, -step)
            self.getAxis(side).setTicks([[(line + 0.5, _short(names[line])) for line in lines]])


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"

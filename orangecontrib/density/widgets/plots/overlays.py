"""What is drawn over the dots: one point's surroundings, and the names of many clusters."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QPainter, QPalette, QPen, QPolygonF, QTransform

from ...core.arrays import Floats
from .dots import ViewItem, in_pixels
from .plot import ORANGE

_NOWHERE = np.empty((0, 2))
_FAR = 1e5  # pixels; Qt draws badly beyond


def _polygon(transform: QTransform, positions: Floats) -> QPolygonF:
    known = positions[~np.isnan(positions).any(axis=1)]
    return pg.functions.arrayToQPolygonF(*np.clip(in_pixels(transform, *known.T), -_FAR, _FAR))


class Spotlight(ViewItem):
    """A ring on a point, spokes to its neighbors, an arrow to its parent, and its reach."""

    def __init__(self) -> None:
        super().__init__()
        self.setZValue(15)
        self.shine()

    def shine(
        self,
        point: Floats = _NOWHERE,
        neighbors: Floats = _NOWHERE,
        parent: Floats = _NOWHERE,
        outline: Floats = _NOWHERE,
    ) -> None:
        """Each argument has a row per position, and may have none."""
        self.point, self.neighbors, self.parent, self.outline = point, neighbors, parent, outline
        self.update()

    def draw(self, painter: QPainter, transform: QTransform, palette: QPalette) -> None:
        text = palette.color(QPalette.Text)
        for point in _polygon(transform, self.point):
            painter.setPen(QPen(text, 1))
            painter.setOpacity(0.45 if len(self.neighbors) <= 15 else 0.2)
            for neighbor in _polygon(transform, self.neighbors):
                painter.drawLine(point, neighbor)
            painter.setOpacity(1)
            painter.setPen(QPen(text, 1.5, Qt.DashLine))
            painter.drawPolygon(_polygon(transform, self.outline))
            painter.setPen(QPen(text, 2))
            painter.drawEllipse(point, 7, 7)
            painter.setPen(QPen(ORANGE, 2.5, cap=Qt.RoundCap))
            for parent in _polygon(transform, self.parent):
                shaft = QLineF(parent, point)
                barbs = [QLineF.fromPolar(9, shaft.angle() + turn) for turn in (-25, 25)]
                for line in (shaft, *(barb.translated(parent) for barb in barbs)):
                    painter.drawLine(line)


class Tags(ViewItem):
    """Names at positions. Of two that would overlap, the first is drawn."""

    def __init__(self) -> None:
        super().__init__()
        self.setZValue(12)
        self.set_names((), _NOWHERE)

    def set_names(self, names: Sequence[str], positions: Floats) -> None:
        self.names, self.positions = names, positions
        self.update()

    def draw(self, painter: QPainter, transform: QTransform, palette: QPalette) -> None:
        taken: list[QRectF] = []
        paper, metrics = palette.color(QPalette.Base), painter.fontMetrics()
        paper.setAlpha(190)
        painter.setPen(palette.color(QPalette.Text))
        for name, point in zip(self.names, _polygon(transform, self.positions), strict=True):
            box = QRectF(0, 0, metrics.horizontalAdvance(name) + 4, metrics.ascent() + 1)
            box.moveCenter(point - QPointF(0, box.height()))
            if not any(map(box.intersects, taken)):
                taken.append(box)
                painter.fillRect(box, paper)
                painter.drawText(box, Qt.AlignCenter, name)

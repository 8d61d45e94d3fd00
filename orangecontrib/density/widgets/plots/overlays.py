"""What is drawn over the dots: one point's surroundings, and the names of many clusters."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from AnyQt.QtCore import QLineF, QPointF, QRectF, Qt
from AnyQt.QtGui import QPainter, QPalette, QPen, QPolygonF, QTransform

from ...core.arrays import Floats
from .dots import ViewItem, in_pixels
from .plot import ORANGE

_NOWHERE = np.empty((0, 2))
_RING = 7
_FAR = 1e5  # pixels; Qt draws badly beyond


def _pixels(transform: QTransform, positions: Floats) -> list[QPointF]:
    known = positions[~np.isnan(positions).any(axis=1)]
    return [QPointF(x, y) for x, y in np.clip(in_pixels(transform, *known.T), -_FAR, _FAR).T]


class Spotlight(ViewItem):
    """A ring on a point, spokes to its neighbors, its circle, and arrows."""

    def __init__(self) -> None:
        super().__init__()
        self.setZValue(15)
        self.shine()

    def shine(
        self,
        point: Floats = _NOWHERE,
        neighbors: Floats = _NOWHERE,
        arrows: Floats = _NOWHERE,
        outline: Floats = _NOWHERE,
    ) -> None:
        """Each argument has a row per position, and may have none. Each arrow has two."""
        self.point, self.neighbors, self.arrows, self.outline = point, neighbors, arrows, outline
        self.update()

    def draw(self, painter: QPainter, transform: QTransform, palette: QPalette) -> None:
        text, outline = palette.color(QPalette.Text), QPolygonF(_pixels(transform, self.outline))
        for point in _pixels(transform, self.point):
            painter.setPen(QPen(text, 1))
            painter.setOpacity(0.45 if len(self.neighbors) <= 15 else 0.2)
            for neighbor in _pixels(transform, self.neighbors):
                painter.drawLine(point, neighbor)
            painter.setOpacity(1)
            painter.setPen(QPen(text, 1.5))
            painter.drawPolygon(outline)
            if not 0 < outline.boundingRect().width() < 6 * _RING:  # it would hide a small circle
                painter.setPen(QPen(text, 2))
                painter.drawEllipse(point, _RING, _RING)
        ends = _pixels(transform, self.arrows)
        painter.setPen(
            QPen(ORANGE, 2.5 if len(ends) == 2 else 1.5 if len(ends) < 20 else 1, cap=Qt.RoundCap)
        )
        for tail, head in zip(ends[::2], ends[1::2], strict=True):
            shaft = QLineF(head, tail)
            size = min(9, shaft.length() / 3)
            shaft.setP1(head + QLineF.fromPolar(size / 2, shaft.angle()).p2())  # clear of the dot
            barbs = [QLineF.fromPolar(size, shaft.angle() + turn) for turn in (-25, 25)]
            for line in (shaft, *(barb.translated(shaft.p1()) for barb in barbs)):
                painter.drawLine(line)


class Tags(ViewItem):
    """Names at positions. Each takes a free side of its dot, and is left out if there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.setZValue(16)
        self.set_names((), _NOWHERE)

    def set_names(self, names: Sequence[str], positions: Floats) -> None:
        is_drawn = np.isfinite(positions.sum(axis=1))
        self.names, self.positions = list(compress(names, is_drawn)), positions[is_drawn]
        self.update()

    def draw(self, painter: QPainter, transform: QTransform, palette: QPalette) -> None:
        points, view = (
            _pixels(transform, self.positions),
            transform.mapRect(self.boundingRect()),
        )
        taken = [QRectF(point.x() - 3, point.y() - 3, 6, 6) for point in points]
        paper, metrics = palette.color(QPalette.Base), painter.fontMetrics()
        paper.setAlpha(150)
        painter.setPen(palette.color(QPalette.Text))
        for name, point in zip(self.names, points, strict=True):
            box = QRectF(0, 0, metrics.horizontalAdvance(name) + 2, metrics.ascent())
            across, up = box.width() / 2 + _RING, box.height() / 2 + _RING
            for offset in ((0, -up), (across, 0), (-across, 0), (0, up)):
                box.moveCenter(point + QPointF(*offset))
                if view.contains(box) and not any(map(box.intersects, taken)):
                    taken.append(box)
                    painter.fillRect(box, paper)
                    painter.drawText(box, Qt.AlignCenter | Qt.TextDontClip, name)
                    break

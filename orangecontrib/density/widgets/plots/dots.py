"""A scatter of colored dots that stays quick at a million points."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QImage, QPainter, QPalette, QPen, QTransform

from ...core.arrays import Floats, Ints
from ...tables.clustering import usual_colors

_NO_COLORS = np.empty((0, 3))
_NOISE_COLOR = (160, 160, 160)
_SHADES = ((245, 205, 40), (70, 180, 130), (45, 95, 205))
_DISTINCT_COLORS = 17  # the most that Orange's default palette has
_MOST_SHAPES = 4_000  # more dots than this are drawn as pixels
_PICK_RADIUS = 9


def dot_colors(clusters: np.ndarray = _NO_COLORS, n_labels: int = 0) -> np.ndarray:
    """Return the clusters' RGB rows, then varied ones for more labels, and last that of noise."""
    varied = usual_colors(_DISTINCT_COLORS)
    others = varied[np.arange(len(clusters), n_labels) % len(varied)]
    return np.vstack([clusters, others, _NOISE_COLOR]).astype(np.uint8)


def shade_colors(n_shades: int) -> np.ndarray:
    """Return RGB rows from yellow to blue, all of which show on light and on dark."""
    along = np.linspace(0, len(_SHADES) - 1, n_shades)
    channels = [np.interp(along, range(len(_SHADES)), stops) for stops in np.transpose(_SHADES)]
    return np.column_stack(channels).astype(np.uint8)


class Dots(pg.GraphicsObject):
    """Dots colored by label. Marked ones are larger and outlined."""

    def __init__(self) -> None:
        super().__init__()
        self.setZValue(10)
        self.set_positions(np.empty((0, 2)))

    def set_positions(self, positions: Floats) -> None:
        self.prepareGeometryChange()
        self.x_values, self.y_values = np.ascontiguousarray(positions.T)
        self._extent = [
            (v.min(), v.max()) if len(v) else None for v in (self.x_values, self.y_values)
        ]
        self.set_labels(np.full(len(positions), -1), dot_colors())
        self.informViewBoundsChanged()

    def set_labels(self, labels: Ints, colors: np.ndarray, marked: Ints | None = None) -> None:
        self.labels, self.colors = labels, colors
        self.marked = np.empty(0, dtype=int) if marked is None else marked
        self.update()

    def at(self, position: QPointF) -> int | None:
        """Return the dot under a position in the scene. Marked dots lie on top."""
        if not len(self.x_values):
            return None
        x, y = self._mapped(self.sceneTransform(), slice(None))
        gaps = (x - position.x()) ** 2 + (y - position.y()) ** 2
        gaps[self.marked] /= 2
        nearest = int(gaps.argmin())
        return nearest if gaps[nearest] <= _PICK_RADIUS**2 else None

    def dataBounds(self, axis: int, frac: float = 1, orthoRange: Any = None) -> Any:
        return self._extent[axis]

    def pixelPadding(self) -> int:
        return _PICK_RADIUS

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        transform = painter.transform()
        area = transform.mapRect(self.boundingRect())
        painter.resetTransform()
        painter.setRenderHint(QPainter.Antialiasing)
        n_dots = len(self.x_values)
        if n_dots <= _MOST_SHAPES:
            size = 6 if n_dots <= 500 else 5 if n_dots <= 1500 else 3
            self._draw_shapes(painter, transform, np.arange(n_dots), size)
        else:
            self._draw_pixels(painter, transform, area)
        marked = self.marked[:_MOST_SHAPES]
        size = 11 if len(marked) <= 30 else 6
        self._draw_shapes(painter, transform, marked, size, outlined=True)

    def _mapped(self, transform: QTransform, dots: Ints | slice) -> tuple[Floats, Floats]:
        return (
            self.x_values[dots] * transform.m11() + transform.dx(),
            self.y_values[dots] * transform.m22() + transform.dy(),
        )

    def _draw_shapes(
        self,
        painter: QPainter,
        transform: QTransform,
        dots: Ints,
        size: int,
        outlined: bool = False,
    ) -> None:
        x, y = np.clip(self._mapped(transform, dots), -1e5, 1e5)
        labels, text = self.labels[dots], self.scene().palette().color(QPalette.Text)
        codes = self.colors[labels] @ [1 << 16, 1 << 8, 1]
        first = np.unique(codes, return_index=True)[1]
        for code in codes[first[labels[first].argsort()]]:  # noise comes first, so lies beneath
            fill, chosen = QColor(int(code)), codes == code
            centers = pg.functions.arrayToQPolygonF(x[chosen], y[chosen])
            # A rim keeps pale colors visible on white, and deep ones on black.
            blend = (2 * np.array(fill.getRgb()) + text.getRgb()) // 3
            rim = (text, size + 3) if outlined else (QColor(*blend.tolist()), size + 1)
            for color, width in (rim, (fill, size - 1)):
                painter.setPen(QPen(color, width, cap=Qt.RoundCap))
                painter.drawPoints(centers)

    def _draw_pixels(self, painter: QPainter, transform: QTransform, area: QRectF) -> None:
        x, y = self._mapped(transform, slice(None))
        x -= area.left() + 1
        y -= area.top() + 1
        width, height = int(area.width()) + 1, int(area.height()) + 1
        shown = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
        if len(shown) <= _MOST_SHAPES:
            self._draw_shapes(painter, transform, shown, 4)
            return
        top_dot = np.full(height * width, -1, dtype=np.int32)
        top_dot[y[shown].astype(np.int32) * width + x[shown].astype(np.int32)] = shown
        taken = np.flatnonzero(top_dot >= 0)
        opaque = np.column_stack([self.colors, np.full(len(self.colors), 255, dtype=np.uint8)])
        pixels = np.zeros(height * width, dtype=np.uint32)
        pixels[taken] = opaque.view(np.uint32)[self.labels[top_dot[taken]], 0]
        image = QImage(pixels.data, width, height, QImage.Format_RGBA8888_Premultiplied).copy()
        for right, down in np.ndindex(3, 3):
            painter.drawImage(int(area.left()) + right, int(area.top()) + down, image)

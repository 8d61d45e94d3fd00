"""A scatter of colored dots that stays quick at a million points."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QImage, QPainter, QPalette, QPen, QTransform

from ...core.arrays import Bools, Floats, Ints
from ...tables.clustering import usual_colors
from .coloring import dot_colors

_MOST_SHAPES = 4_000  # more dots than this are drawn as pixels
_PICK_RADIUS = 9
_HOLLOW = -1  # in place of the width of a rim
_SELECTED = np.array([(255, 190, 0)], dtype=np.uint8)  # as in Orange's plots


class ViewItem(pg.GraphicsObject):
    """Covers the whole view, and draws in pixels."""

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        transform = painter.transform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.Antialiasing)
        self.draw(painter, transform, self.scene().palette())

    def draw(self, painter: QPainter, transform: QTransform, palette: QPalette) -> None:
        raise NotImplementedError


def in_pixels(transform: QTransform, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    return x * transform.m11() + transform.dx(), y * transform.m22() + transform.dy()


class Dots(ViewItem):
    """Dots colored by label. Marked ones are larger and outlined; selected ones have a halo.

    As in Orange, the dots outside a subset are hollow.
    """

    faded = 0.35  # the opacity of dots that are neither selected nor stressed
    shrink = 0  # pixels, for a small picture
    growth = 0  # pixels, as the user wishes

    def __init__(self) -> None:
        super().__init__()
        self.setZValue(10)
        self.set_positions(np.empty((0, 2)))

    def set_positions(self, positions: Floats) -> None:
        self.prepareGeometryChange()
        self.x_values, self.y_values = np.ascontiguousarray(positions.T)
        self._extent = [
            None if np.isnan(v).all() else (np.nanmin(v), np.nanmax(v))
            for v in (self.x_values, self.y_values)
        ]
        self.subset: Bools | None = None
        self.set_labels(np.full(len(positions), -1), dot_colors())
        self.set_groups(np.zeros(len(positions), dtype=int))
        self.informViewBoundsChanged()

    def set_labels(
        self,
        labels: Ints,
        colors: np.ndarray,
        marked: Ints | None = None,
        stressed: Bools | None = None,
    ) -> None:
        """If some dots are `stressed`, the others fade."""
        self.labels, self.colors, self.stressed = labels, colors, stressed
        self.marked = np.empty(0, dtype=int) if marked is None else marked
        self._repaint()

    def set_groups(self, groups: Ints) -> None:
        self.groups = groups
        self._repaint()

    def set_growth(self, growth: int) -> None:
        self.growth = growth
        self._repaint()

    def _repaint(self) -> None:
        # Pointing at a dot paints the view again, which then need not visit every dot.
        self._drawn_for: tuple[QTransform, QRectF] | None = None
        self.update()

    def at(self, position: QPointF) -> int | None:
        """Return the dot under a position in the scene. Marked dots lie on top."""
        x, y = in_pixels(self.sceneTransform(), self.x_values, self.y_values)
        gaps = (x - position.x()) ** 2 + (y - position.y()) ** 2
        gaps[self.marked] /= 2
        near = np.flatnonzero(gaps <= _PICK_RADIUS**2)
        return int(near[gaps[near].argmin()]) if len(near) else None

    def within(self, area: QRectF) -> Ints:
        x, y, area = self.x_values, self.y_values, area.normalized()
        across = (area.left() <= x) & (x <= area.right())
        return np.flatnonzero(across & (area.top() <= y) & (y <= area.bottom()))

    def dataBounds(self, axis: int, frac: float = 1, orthoRange: Any = None) -> Any:
        return self._extent[axis]

    def pixelPadding(self) -> int:
        return _PICK_RADIUS

    def draw(self, painter: QPainter, transform: QTransform, palette: QPalette) -> None:
        area, text = transform.mapRect(self.boundingRect()), palette.color(QPalette.Text)
        if self._drawn_for != (transform, area):
            self._drawn_for, self._shown = (transform, area), self.within(self.boundingRect())
            self._images: dict[str, list[QImage]] = {}
        n_dots = len(self.x_values)
        size = 7 if n_dots <= 200 else 6 if n_dots <= 700 else 5 if n_dots <= 1500 else 4
        size = max(2, max(3, size - self.shrink - (len(self._shown) > 1500)) + self.growth)

        def shapes(dots: Ints, labels: Ints, colors: np.ndarray, size: int, rim: Any) -> None:
            x, y = in_pixels(transform, self.x_values[dots], self.y_values[dots])
            _draw_shapes(painter, x, y, labels[dots], colors, size, rim, text)

        def layer(name: str, wanted: Bools | None, labels: Ints, colors: np.ndarray) -> None:
            grown, square = 2 * (name == "halo"), max(1, 3 + self.growth // 2)
            if name not in self._images:
                dots = self._shown if wanted is None else self._shown[wanted[self._shown]]
                if len(dots) <= _MOST_SHAPES:
                    rim = _HOLLOW if name == "hollow" else int(name == "dots")
                    shapes(dots, labels, colors, size + 2 * grown, rim)
                    return
                x, y = in_pixels(transform, self.x_values[dots], self.y_values[dots])
                own = labels[dots]
                self._images[name] = [
                    _image(x[part], y[part], own[part], colors, area, square + grown)
                    for part in (own < 0, own >= 0)  # noise lies beneath
                    if part.any()
                ]
            for image in self._images[name]:
                painter.drawImage(area.topLeft().toPoint(), image)

        n_groups = int(self.groups.max(initial=0))
        stressed = self.groups > 0 if n_groups else self.stressed
        filled = stressed if self.subset is None else self.subset
        if filled is not None:
            # Too many to be hollow are only pale.
            is_hollow = self.subset is not None and len(self._shown) <= _MOST_SHAPES
            painter.setOpacity(0.6 if is_hollow else self.faded if self.subset is None else 0.2)
            layer("hollow" if is_hollow else "faded", ~filled, self.labels, self.colors)
            painter.setOpacity(1)
        if n_groups:
            halos = _SELECTED if n_groups == 1 else usual_colors(n_groups + 1).astype(np.uint8)
            layer("halo", stressed, self.groups - 1, halos)
            if self.subset is not None:  # a halo would hide their color
                layer("selected", stressed, self.labels, self.colors)
        layer("dots", filled, self.labels, self.colors)
        marked = self.marked[np.isin(self.marked, self._shown, kind="table")][:_MOST_SHAPES]
        large = 11 if len(self.marked) <= 30 else 6
        shapes(marked, self.labels, self.colors, large + self.growth, 3)


def _draw_shapes(
    painter: QPainter,
    x: Floats,
    y: Floats,
    labels: Ints,
    colors: np.ndarray,
    size: int,
    rim: int,
    text: QColor,
) -> None:
    """A thin rim keeps pale colors visible on white, and deep ones on black; a thick one marks."""
    codes = colors[labels] @ [1 << 16, 1 << 8, 1]
    first = np.unique(codes, return_index=True)[1]
    for code in codes[first[labels[first].argsort()]]:  # noise comes first, so lies beneath
        fill, chosen = QColor(int(code)), codes == code
        centers = pg.functions.arrayToQPolygonF(x[chosen], y[chosen])
        if rim == _HOLLOW:
            painter.setPen(QPen(fill, 1))
            for left, top in zip(x[chosen] - size / 2, y[chosen] - size / 2, strict=True):
                painter.drawEllipse(QRectF(left, top, size, size))
            continue
        blend = QColor(*((2 * np.array(fill.getRgb()) + text.getRgb()) // 3).tolist())
        edge = blend if rim == 1 else text
        for color, width in [(edge, size + rim), (fill, size - 1)] if rim else [(fill, size)]:
            painter.setPen(QPen(color, width, cap=Qt.RoundCap))
            painter.drawPoints(centers)


def _image(
    x: Floats, y: Floats, labels: Ints, colors: np.ndarray, area: QRectF, size: int
) -> QImage:
    """Draw each dot as a square of `size` pixels."""
    width, height = int(area.width()) + 1, int(area.height()) + 1
    columns = (x - area.left()).astype(np.int32).clip(0, width - 1)
    places = (y - area.top()).astype(np.int32).clip(0, height - 1) * width + columns
    opaque = np.column_stack([colors, np.full(len(colors), 255, dtype=np.uint8)])
    pixels = np.zeros(height * width, dtype=np.uint32)
    pixels[places] = opaque.view(np.uint32)[labels, 0]
    centers = QImage(pixels.data, width, height, QImage.Format_RGBA8888_Premultiplied)
    image = centers.copy()
    with QPainter(image) as painter:
        for right, down in np.ndindex(size, size):
            painter.drawImage(right - size // 2, down - size // 2, centers)
    return image

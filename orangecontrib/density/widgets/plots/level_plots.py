"""The density landscape from above, and its tree of clusters from the side."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, QRectF
from AnyQt.QtGui import QColor, QImage, QPainter, QPalette, QTransform

from ...algorithms.density_levels import DensityLevels
from ...core.arrays import Floats, Ints
from ...core.labels import NOISE
from ...core.levels.level_tree import LevelTree
from ...tables.clustering import Clustering
from ..levels import Terrain
from ..projection import projection_of
from .cluster_plots import ClusterPlot
from .coloring import by_cluster
from .cut_line import CutLine
from .dots import ViewItem

_WATER, _ROCK = QColor(60, 130, 210, 60), np.array([140, 140, 140, 110], dtype=np.uint8)
_SAND, _DARK_SAND = (238, 220, 170), (112, 100, 70)


def _draw_pixels(painter: QPainter, area: QRectF, rgba: np.ndarray) -> None:
    image = pg.functions.ndarray_to_qimage(rgba.astype(np.uint8), QImage.Format_RGBA8888)
    painter.drawImage(area, image.copy())


class _Sea(ViewItem):
    """Water, with the land that rises above it and the shallows around that."""

    terrain: Terrain | None = None
    level = 0.0

    def draw(self, painter: QPainter, transform: QTransform, palette: QPalette) -> None:
        if (terrain := self.terrain) is None:
            return
        painter.fillRect(transform.mapRect(self.boundingRect()), _WATER)
        levels = terrain.levels[::-1]
        is_land = levels <= self.level
        rgba = np.empty((*levels.shape, 4), dtype=np.uint8)
        rgba[..., :3] = _SAND if palette.color(QPalette.Base).lightness() > 127 else _DARK_SAND
        shallows = np.divide(self.level, levels, out=np.zeros(levels.shape), where=~is_land)
        rgba[..., 3] = np.where(is_land, 255, 130 * shallows**4)
        painter.setRenderHint(QPainter.SmoothPixmapTransform)
        area = QRectF(QPointF(*terrain.low), QPointF(*terrain.high))
        _draw_pixels(painter, transform.mapRect(area), rgba)


class LandscapePlot(ClusterPlot):
    """Islands in their colors; the points under water fade."""

    def __init__(self, terrain_of: Callable[[Any, LevelTree], Terrain | None]) -> None:
        super().__init__("The landscape from above")
        self._terrain_of, self.sea = terrain_of, _Sea()
        self.dots.faded = 0.7
        self.addItem(self.sea, ignoreBounds=True)

    def _draw_at(self, positions: Floats, clustering: Clustering) -> None:
        coloring = self.link.coloring or by_cluster(clustering)
        self.show_points(positions, coloring, stressed=clustering.labels != NOISE)

    def show_clustering(self, clustering: Clustering[DensityLevels] | None) -> None:
        super().show_clustering(clustering)
        self.sea.terrain = None
        if clustering and self.projection is projection_of(clustering.dataset):
            self.sea.terrain = self._terrain_of(clustering.dataset, clustering.estimator.tree_)
            self.sea.level = clustering.estimator.level_
        self.sea.update()


class _Mountains(ViewItem):
    """Fills the plot below the points' depths, a column of pixels at a time."""

    def __init__(self) -> None:
        super().__init__()
        self.set_line(*np.empty((3, 0)))

    def set_line(self, ends: Floats, depths: Floats, valleys: Floats) -> None:
        """Along the line: where each point ends, its depth, and that of its gap to the next."""
        self.ends, self.depths, self.valleys = ends, depths, valleys

    def set_water(self, depth: float, labels: Ints, colors: np.ndarray) -> None:
        self.water, self.labels, self.colors = depth, labels, colors
        self.update()

    def draw(self, painter: QPainter, transform: QTransform, palette: QPalette) -> None:
        view = self.boundingRect()
        area = transform.mapRect(view)
        if not len(self.ends) or area.width() < 1:
            return
        x = np.linspace(view.left(), view.right(), int(area.width()) + 1)
        y = np.linspace(view.top(), view.bottom(), int(area.height()))[:, None]
        at = self.ends.searchsorted(x).clip(max=len(self.ends) - 1)
        # A valley shows however narrow it is, so that islands never seem joined.
        valleys = np.where(np.diff(at) > 0, np.maximum.reduceat(self.valleys, at)[:-1], 0)
        is_solid = (y >= np.maximum(self.depths[at[:-1]], valleys)) & (y <= 100)
        is_solid &= (x[:-1] >= 0) & (x[:-1] <= self.ends[-1])
        colors = np.column_stack([self.colors[self.labels[at[:-1]]], np.full(len(x) - 1, 150)])
        rgba = np.where(y[..., None] <= self.water, colors.astype(np.uint8), _ROCK)
        rgba[..., 3] *= is_solid
        _draw_pixels(painter, area, rgba)
        surface = transform.map(QPointF(0, self.water)).y()
        painter.fillRect(area.adjusted(0, surface - area.top(), 0, 0), _WATER)


class TreePlot(ClusterPlot):
    """Each cluster is a mountain as wide as its rows. Calls back with the percentage to keep."""

    def __init__(self, dragged: Callable[[float], None]) -> None:
        super().__init__(
            "Its tree from the side", "Rows, side by side", "Depth: % of rows kept (drag the line)"
        )
        self.invertY()
        self.getAxis("bottom").whole = True
        self.mountains, self.water = _Mountains(), CutLine(dragged, vertical=False)
        self.addItem(self.mountains, ignoreBounds=True)
        self.addItem(self.water, ignoreBounds=True)
        self._tree: LevelTree | None = None

    def reset_zoom(self) -> None:
        width = self.mountains.ends[-1] if len(self.mountains.ends) else 1
        self.setRange(xRange=(0, width), yRange=(-2, 102), padding=0.01)

    def show_clustering(self, clustering: Clustering | None) -> None:
        if clustering is None:
            self._tree = None
            self.mountains.set_line(*np.empty((3, 0)))
            self.water.hide()
        super().show_clustering(clustering)

    def _draw(self, clustering: Clustering[DensityLevels]) -> None:
        tree, positions = clustering.estimator.tree_, self.positions
        if tree is not self._tree:
            self._tree, widths = tree, tree.weights[tree.order]
            depths = 100 * tree.share_at(tree.entries)
            self.mountains.set_line(
                widths.cumsum(), depths[tree.order], 100 * tree.share_at(tree.gaps)
            )
            positions = np.column_stack([depths, depths])
            positions[tree.order, 0] = self.mountains.ends - widths / 2
        self._draw_at(positions, clustering)
        own, water = by_cluster(clustering), 100 * clustering.estimator.share_
        self.mountains.set_water(water, own.labels[tree.order], own.colors)
        self.water.place(water, 0.1, 100)

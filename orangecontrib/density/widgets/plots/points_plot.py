"""A plot of dots, which the user selects, pans and zooms as in Orange's own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, QRectF, Qt
from Orange.widgets.utils.plot import PANNING
from Orange.widgets.visualize.utils.plotutils import InteractiveViewBox

from ...algorithms.steps import Focus
from ...core.arrays import Bools, Floats, Ints
from ..keyboard import ALT, CTRL
from ..projection import Projection
from .coloring import Coloring
from .dots import Dots
from .legend import MOST_ENTRIES, Legend
from .link import Link
from .overlays import Spotlight, Tags
from .plot import Plot

_MOST_TAGS = 60
MOST_LABELS = 200
_TAG_SAMPLE = 20_000
_MOST_SPOKES = 200
_MOST_ARROWS = 2_000


class _ViewBox(InteractiveViewBox):
    keys = Qt.NoModifier  # of the latest drag

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        self.keys = event.modifiers()
        self.setMouseMode(self.PanMode if self.graph.state == PANNING else self.RectMode)
        super().mouseDragEvent(event, axis)

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.LeftButton:
            event.accept()
            self.graph.click(event.scenePos(), event.modifiers())
        else:
            super().mouseClickEvent(event)

    def suggestPadding(self, _: int) -> float:
        return 0.02 * any(self.autoRangeEnabled())


class PointsPlot(Plot):
    """Dot i is point i, unless `points` lists the points that have a dot."""

    has_labels = True

    def __init__(self, title: str = "", x_title: str = "", y_title: str = "") -> None:
        super().__init__(title, x_title, y_title, _ViewBox(self))
        self.dots, self.tags, self.pointer = Dots(), Tags(), Spotlight()
        self.addItem(self.dots)
        self.addItem(self.tags, ignoreBounds=True)
        self.labels = Tags()
        self.addItem(self.labels, ignoreBounds=True)
        self.addItem(self.pointer, ignoreBounds=True)
        self.setMouseEnabled(True, True)
        self.key = Legend(lambda points, keys: self.link.select(points, keys))
        self.layout.addItem(self.key, 4, 0, 1, 2)
        self.positions: Floats = np.empty((0, 2))
        self.points: Ints | None = None
        self.projection: Projection | None = None
        self.link = Link()
        self.vb.sigRangeChanged.connect(self._label)

    def join(self, link: Link) -> None:
        self.link = link
        link.groups_changed.connect(self._show_groups)
        link.pointed.connect(self._show_pointed)
        link.zoom_reset.connect(self.reset_zoom)
        link.restyled.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        self.dots.set_growth(self.link.dot_size)
        self._label()

    def _label(self) -> None:
        """Label the selected dots in view, or else all in view, unless they are too many."""
        dots, label_of = np.empty(0, dtype=int), self.link.label_of
        if label_of and self.projection and self.has_labels:
            dots = self.dots.within(self.vb.viewRect())
            dots = dots[self.dots.groups[dots] > 0] if self.dots.groups.any() else dots
            dots = dots if len(dots) <= MOST_LABELS else dots[:0]
        names = [label_of(dot)[:20] for dot in dots.tolist()] if label_of else []
        self.labels.set_names(names, self.positions[dots])

    def show_projection(self, projection: Projection) -> None:
        """Set up the axes for `projection.positions`."""
        if projection is not self.projection:
            self.projection = projection
            self.set_titles(*projection.titles)
            for side, variable in zip(("bottom", "left"), projection.variables, strict=True):
                self.getAxis(side).is_map = projection.is_map
                self.getAxis(side).show_values_of(variable)
            self.setAspectLocked(projection.aspect is not None, projection.aspect or 1)

    def show_points(
        self,
        positions: Floats,
        coloring: Coloring,
        marked: Ints | None = None,
        stressed: Bools | None = None,
    ) -> None:
        """Draw an n x 2 array. The same array again keeps the zoom."""
        if positions is not self.positions:
            self.positions = positions
            self.dots.set_positions(positions)
            self.vb.init_history()
            self.reset_zoom()
        self.dots.set_labels(coloring.labels, coloring.colors, marked, stressed)
        self._show_subset()
        self._show_groups()
        # The window has one legend for the colors that its plots share.
        self.key.show_coloring(None if coloring is self.link.coloring else coloring)
        self._tag(coloring)

    def clear_points(self) -> None:
        self.show_points(np.empty((0, 2)), Coloring(np.empty(0, dtype=int)))
        self.projection = None
        self.setAspectLocked(False)
        self.setRange(xRange=(0, 1), yRange=(0, 1))

    def reset_zoom(self) -> None:
        self.enableAutoRange()

    def _tag(self, coloring: Coloring) -> None:
        """If the legend has no room, name the largest groups at the member nearest their middle."""
        names, places = [], []
        if self.projection and len(coloring.names) > MOST_ENTRIES:
            step = 1 + len(self.positions) // _TAG_SAMPLE
            positions = self.positions[::step]
            labels = np.where(np.isnan(positions[:, 0]), -1, coloring.labels[::step])
            sizes = np.bincount(labels + 1)[1:]
            for label in np.argsort(-sizes, kind="stable")[: min(_MOST_TAGS, np.sum(sizes > 0))]:
                members = positions[labels == label]
                offsets = np.abs(members - np.median(members, axis=0))
                names.append(coloring.names[int(label)][:20])
                places.append(members[(offsets / (offsets.max(axis=0) + 1e-300)).sum(1).argmin()])
        self.tags.set_names(names, np.reshape(places, (-1, 2)))

    # Orange's view box reads `state`, and calls the two methods that follow.
    @property
    def state(self) -> int:
        return int(self.link.state)

    def select_by_rectangle(self, area: QRectF) -> None:
        self._select(self.dots.within(area), self.vb.keys)

    def unselect_all(self) -> None:
        self._select(np.empty(0, dtype=int), Qt.NoModifier)

    def click(self, position: QPointF, keys: Any) -> None:
        dot = self.dots.at(position)
        self._select(np.array([] if dot is None else [dot], dtype=int), keys)

    def _select(self, dots: Ints, keys: Any) -> None:
        if len(self.link.groups):
            self.link.select(dots if self.points is None else self.points[dots], keys)

    def _show_subset(self) -> None:
        subset = self.link.subset
        if subset is not None and self.points is not None:
            subset = subset.take(self.points, mode="clip")
        self.dots.subset = subset if subset is None or len(subset) == len(self.positions) else None

    def _show_groups(self) -> None:
        groups = self.link.groups
        if len(groups) and self.points is not None:
            groups = groups.take(self.points, mode="clip")  # the plot may be about to be redrawn
        fits = len(groups) == len(self.positions)
        fits &= self.link.shows_lone_selection or int(np.count_nonzero(groups)) > 1
        self.dots.set_groups(groups if fits else np.zeros(len(self.positions), dtype=int))
        self._label()

    def point_under(self, position: QPointF) -> int | None:
        dot = self.dots.at(position)
        return dot if dot is None or self.points is None else int(self.points[dot])

    def tooltip(self, position: QPointF) -> Sequence[str]:
        point = self.point_under(position)
        return () if point is None else self.link.describe(point)

    def hoverEvent(self, event: Any) -> None:
        is_inside = not event.isExit() and self.vb.sceneBoundingRect().contains(event.scenePos())
        pointing = is_inside and event.buttons() == Qt.NoButton
        self.link.point_at(self.point_under(event.scenePos()) if pointing else None)

    def _show_pointed(self, focus: Focus | None) -> None:
        self.shine(self.pointer, focus)

    def shine(self, spotlight: Spotlight, focus: Focus | None) -> None:
        if focus is None or not len(self.positions):
            spotlight.shine()
            return

        def placed(points: Any) -> Floats:
            dots = points if self.points is None else np.isin(self.points, points)
            return self.positions[dots]

        point, outline = placed([focus.point]), np.empty((0, 2))
        if self.projection and self.projection.units is not None:
            outline = point + focus.outline * self.projection.units
        neighbors = focus.neighbors[:: 1 + len(focus.neighbors) // _MOST_SPOKES]
        links = focus.links[:_MOST_ARROWS]
        if focus.parent not in (None, focus.point):
            links = np.array([[focus.point, focus.parent]])
        arrows = self.positions[links if self.points is None else links[:0]]
        arrows = arrows[~np.isnan(arrows).any(axis=(1, 2))].reshape(-1, 2)
        spotlight.shine(point, placed(neighbors), arrows, outline)

    def tooltip_place(self, position: QPointF) -> QPointF:
        """Stay to the right of the lines that pointing draws."""
        lit = np.vstack([self.pointer.point, self.pointer.neighbors, self.pointer.outline])
        edge = self.vb.mapViewToScene(QPointF(np.fmax.reduce(lit[:, 0], initial=-np.inf), 0)).x()
        right = min(edge, self.vb.sceneBoundingRect().right()) if len(lit) else 0
        return QPointF(max(position.x(), right) + 12, position.y())


def add_drag_hint(scene: Any) -> None:
    """Orange's view box shows the scene's `drag_tooltip` during a drag."""
    keys = f"{CTRL}: append to group. Shift: add group. {ALT}: remove."
    scene.drag_tooltip = hint = pg.TextItem(keys, "k", fill=(240, 240, 240, 230))
    scene.addItem(hint)
    hint.setZValue(1)
    hint.hide()

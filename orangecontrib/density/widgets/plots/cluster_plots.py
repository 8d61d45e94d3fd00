"""Plots of a Clustering. Each has `show_clustering`, which takes None to clear it."""

from collections.abc import Callable

import numpy as np
from AnyQt.QtCore import QPointF

from ...algorithms.auto_cluster import AutoCluster
from ...algorithms.density_peaks import DensityPeakClusterer
from ...algorithms.merge_clusterer import MergeClusterer
from ...core.arrays import Floats
from ...tables.clustering import Clustering
from ..projection import projection_of
from .coloring import Coloring, by_cluster, by_shade, dot_colors
from .cut_line import CutLine
from .points_plot import PointsPlot

_LEAST_RANKS = 20


def on_log_scale(values: Floats) -> Floats:
    """Return log10, with zeros a little below the least positive value."""
    positive = values[values > 0]
    return np.log10(np.maximum(values, positive.min() / 2 if len(positive) else 1))


class ClusterPlot(PointsPlot):
    """The points in the window's picture and colors, with the centers marked."""

    def __init__(self, title: str = "Clusters", x_title: str = "", y_title: str = "") -> None:
        super().__init__(title, x_title, y_title)

    def on_point_click(self, callback: Callable[[int], None]) -> None:
        """Let a click on a point do this instead of selecting it."""

        def click(position: QPointF) -> None:
            if (point := self.point_under(position)) is None:
                self.unselect_all()
            else:
                callback(point)

        self.on_click(click)

    def show_clustering(self, clustering: Clustering | None) -> None:
        if clustering is None:
            self.clear_points()
        else:
            self._draw(clustering)

    def _draw(self, clustering: Clustering) -> None:
        projection = self.link.projection or projection_of(clustering.dataset)
        self.show_projection(projection)
        self._draw_at(projection.positions, clustering)

    def _draw_at(self, positions: Floats, clustering: Clustering) -> None:
        coloring = self.link.coloring or by_cluster(clustering)
        self.show_points(positions, coloring, clustering.estimator.center_points_)


class DecisionPlot(ClusterPlot):
    """Density against separation: centers stand out at the upper right."""

    def __init__(self) -> None:
        super().__init__(
            "Decision graph",
            "Density (how crowded around the point)",
            "Separation (from denser points)",
        )
        self.log_axes = (False, False)
        self._drawn: tuple[object, ...] = ()

    def _draw(self, clustering: Clustering[DensityPeakClusterer]) -> None:
        peaks, positions = clustering.estimator.peaks_, self.positions
        if self._drawn != (peaks, self.log_axes) or not len(positions):
            self._drawn = (peaks, self.log_axes)
            columns = zip((peaks.density, peaks.separation), self.log_axes, strict=True)
            positions = np.array([on_log_scale(v) if log else v for v, log in columns]).T
            for side, log in zip(("bottom", "left"), self.log_axes, strict=True):
                self.getAxis(side).setLogMode(log)
        self._draw_at(positions, clustering)


class RankingPlot(ClusterPlot):
    """The largest decision values, with a cut that sets the number of clusters."""

    def __init__(self, choose_count: Callable[[int], None]) -> None:
        super().__init__("Sorted decision values", "Rank (drag the cut)", "Density × separation")
        self.log_axis = False
        self.getAxis("bottom").whole = True
        self.cut = CutLine(lambda position: choose_count(int(position)))
        self.addItem(self.cut, ignoreBounds=True)
        self.setMouseEnabled(False, False)

    def reset_zoom(self) -> None:
        self.setXRange(0, len(self.positions) + 1, padding=0)
        self.enableAutoRange(y=True)

    def show_clustering(self, clustering: Clustering | None) -> None:
        self.cut.setVisible(clustering is not None)
        super().show_clustering(clustering)

    def _draw(self, clustering: Clustering[DensityPeakClusterer]) -> None:
        estimator = clustering.estimator
        peaks, count = estimator.peaks_, estimator.n_clusters_
        # The axis must hold still under a cut that is being dragged.
        n_shown = len(self.positions) if self.cut.moving else max(_LEAST_RANKS, 2 * count)
        self.points = ranked = peaks.ranking[:n_shown]
        values = peaks.decision[ranked]
        self.getAxis("left").setLogMode(self.log_axis)
        heights = on_log_scale(values) if self.log_axis else values
        is_center = np.isin(ranked, estimator.center_points_)
        coloring = self.link.coloring or by_cluster(clustering)
        self.show_points(
            np.column_stack([np.arange(1, len(values) + 1), heights]),
            Coloring(np.where(is_center, coloring.labels[ranked], -1), coloring.colors),
            np.flatnonzero(is_center),
        )
        self.cut.place(count + 0.5, 1, len(values) + 0.5)
        self.cut.set_faded(not is_center[:count].all())


class SubClusterPlot(ClusterPlot):
    """The groups before any merge. Points that were attached later are gray."""

    def __init__(self) -> None:
        super().__init__("Sub-clusters")

    def _draw_at(self, positions: Floats, clustering: Clustering[MergeClusterer]) -> None:
        estimator = clustering.estimator
        attached = estimator.attached_[estimator.points_.first_row]
        colors = dot_colors(n_labels=estimator.tree_.n_leaves)
        leaves = np.where(attached, -1, estimator.point_leaves_)
        counts = estimator.points_.counts
        self.show_points(positions, Coloring(leaves, colors, gray="Attached later", counts=counts))


class ConfidencePlot(ClusterPlot):
    def __init__(self) -> None:
        super().__init__("Confidence")

    def _draw_at(self, positions: Floats, clustering: Clustering[AutoCluster]) -> None:
        shades = clustering.row_results["Confidence"][clustering.dataset.points.first_row]
        self.show_points(positions, by_shade(shades, "Confidence", ("0", "1")))

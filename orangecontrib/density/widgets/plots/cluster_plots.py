"""Plots of a Clustering. Each has `show_clustering`, which takes None to clear it."""

from collections.abc import Callable

import numpy as np
from AnyQt.QtCore import QPointF

from ...algorithms.auto_cluster import AutoCluster
from ...algorithms.density_peaks import DensityPeakClusterer
from ...algorithms.merge_clusterer import MergeClusterer
from ...algorithms.steps import Frame
from ...core.arrays import Floats
from ...tables.clustering import Clustering
from .cut_line import CutLine
from .dots import dot_colors
from .plot import GRAY
from .points_plot import PointsPlot

_LEAST_RANKS = 20


def on_log_scale(values: Floats) -> Floats:
    """Return log10, with zeros a little below the least positive value."""
    positive = values[values > 0]
    return np.log10(np.maximum(values, positive.min() / 2 if len(positive) else 1))


class ClusterPlot(PointsPlot):
    """The points in their clusters' colors, with the centers marked."""

    def __init__(self, title: str = "Clusters", x_title: str = "", y_title: str = "") -> None:
        super().__init__(title, x_title, y_title)
        self.clustering: Clustering | None = None
        self.describe = self._describe

    def point_of(self, dot: int) -> int:
        return dot

    def on_point_click(self, callback: Callable[[int], None]) -> None:
        def click(position: QPointF) -> None:
            if (dot := self.dots.at(position)) is not None:
                callback(self.point_of(dot))

        self.on_click(click)

    def _describe(self, dot: int) -> list[str]:
        return self.clustering.describe(self.point_of(dot)) if self.clustering else []

    def show_clustering(self, clustering: Clustering | None) -> None:
        self.clustering = clustering
        if clustering is None:
            self.clear_points()
            self.setRange(xRange=(0, 1), yRange=(0, 1))
        else:
            self._draw(clustering)

    def _draw(self, clustering: Clustering) -> None:
        picture = clustering.dataset.picture
        self.set_titles(*picture.titles)
        for side, variable in zip(("bottom", "left"), picture.variables, strict=True):
            self.getAxis(side).show_values_of(variable)
        self.getAxis("bottom").is_longitude = is_map = picture.map_aspect is not None
        self.setAspectLocked(is_map, picture.map_aspect or 1)
        self._draw_at(picture.positions, clustering)

    def _draw_at(self, positions: Floats, clustering: Clustering) -> None:
        centers = clustering.estimator.center_points_
        self.show_points(positions, clustering.labels, centers, dot_colors(clustering.colors))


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
        self.positions: Floats = np.empty((0, 2))

    def _draw(self, clustering: Clustering[DensityPeakClusterer]) -> None:
        peaks = clustering.estimator.peaks_
        if self._drawn != (peaks, self.log_axes):
            self._drawn = (peaks, self.log_axes)
            columns = zip((peaks.density, peaks.separation), self.log_axes, strict=True)
            self.positions = np.array([on_log_scale(v) if log else v for v, log in columns]).T
            for side, log in zip(("bottom", "left"), self.log_axes, strict=True):
                self.getAxis(side).setLogMode(log)
        self._draw_at(self.positions, clustering)


class RankingPlot(ClusterPlot):
    """The largest decision values, with a cut that sets the number of clusters."""

    def __init__(self, choose_count: Callable[[int], None]) -> None:
        super().__init__("Sorted decision values", "Rank (drag the cut)", "Density × separation")
        self.log_axis = False
        self.getAxis("bottom").whole = True
        self.cut = CutLine(lambda position: choose_count(int(position)))
        self.addItem(self.cut, ignoreBounds=True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self._ranked = np.empty(0, dtype=int)

    def point_of(self, dot: int) -> int:
        return int(self._ranked[dot])

    def show_clustering(self, clustering: Clustering | None) -> None:
        self.cut.setVisible(clustering is not None)
        super().show_clustering(clustering)

    def _draw(self, clustering: Clustering[DensityPeakClusterer]) -> None:
        estimator = clustering.estimator
        peaks, count = estimator.peaks_, estimator.n_clusters_
        # The axis must hold still under a cut that is being dragged.
        n_shown = len(self._ranked) if self.cut.moving else max(_LEAST_RANKS, 2 * count)
        self._ranked = peaks.ranking[:n_shown]
        values = peaks.decision[self._ranked]
        self.getAxis("left").setLogMode(self.log_axis)
        heights = on_log_scale(values) if self.log_axis else values
        is_center = np.isin(self._ranked, estimator.center_points_)
        self.show_points(
            np.column_stack([np.arange(1, len(values) + 1), heights]),
            np.where(is_center, clustering.labels[self._ranked], -1),
            np.flatnonzero(is_center),
            dot_colors(clustering.colors),
        )
        self.setXRange(0, len(values) + 1, padding=0)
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
        self.show_points(positions, np.where(attached, -1, estimator.point_leaves_), None, colors)


class ConfidencePlot(ClusterPlot):
    def __init__(self) -> None:
        super().__init__("Confidence: low (yellow) to high (blue)")

    def _draw_at(self, positions: Floats, clustering: Clustering[AutoCluster]) -> None:
        self._shades = clustering.row_results["Confidence"][clustering.dataset.points.first_row]
        self.show_shades(positions, self._shades)

    def _describe(self, dot: int) -> list[str]:
        return [*super()._describe(dot), f"Confidence: {self._shades[dot]:.2f}"]


class FramePlot(ClusterPlot):
    """One step of a method."""

    def __init__(self) -> None:
        super().__init__("")
        self._frame = Frame()
        self.links = self.curve(np.empty(0), np.empty(0), GRAY, width=1, connect="pairs")

    def show_frame(self, clustering: Clustering, frame: Frame, title: str) -> None:
        self._frame = frame
        self.show_clustering(clustering)
        self.set_titles(*clustering.dataset.picture.titles, f"{clustering.method}: {title}")

    def show_clustering(self, clustering: Clustering | None) -> None:
        self.links.setVisible(clustering is not None)
        super().show_clustering(clustering)

    def _draw_at(self, positions: Floats, clustering: Clustering) -> None:
        frame = self._frame
        self.links.setData(*positions[frame.links.ravel()].T, connect="pairs", antialias=True)
        if frame.shades is not None:
            self.show_shades(positions, frame.shades)
        elif frame.roles is not None:
            self.show_points(positions, frame.roles, frame.marked, dot_colors(n_labels=2))
        elif frame.labels is not None:
            colors = dot_colors(clustering.colors, frame.labels.max() + 1)
            self.show_points(positions, frame.labels, frame.marked, colors)

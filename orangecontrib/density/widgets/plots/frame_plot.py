"""One step of a method."""

import numpy as np

from ...algorithms.steps import Frame
from ...core.arrays import Floats
from ...tables.clustering import Clustering
from .cluster_plots import ClusterPlot
from .coloring import Coloring, by_cluster, by_shade, dot_colors
from .overlays import Spotlight
from .plot import GRAY, ORANGE


class FramePlot(ClusterPlot):
    def __init__(self) -> None:
        super().__init__("")
        self._frame, self._is_close = Frame(), False
        self.links = self.curve(np.empty(0), np.empty(0), GRAY, width=1, connect="pairs")
        self.cuts = self.curve(np.empty(0), np.empty(0), ORANGE, width=1, connect="pairs")
        self.spotlight = Spotlight()
        self.addItem(self.spotlight, ignoreBounds=True)

    def show_frame(self, clustering: Clustering, frame: Frame, title: str) -> None:
        self._frame = frame
        self.show_clustering(clustering)
        self.set_titles(*self._titles[:2], f"{clustering.method}: {title}")

    def show_clustering(self, clustering: Clustering | None) -> None:
        for item in (self.links, self.cuts, self.spotlight):
            item.setVisible(clustering is not None)
        if clustering is None:
            self.set_titles("", "", " ")
        super().show_clustering(clustering)

    def _draw_at(self, positions: Floats, clustering: Clustering) -> None:
        frame = self._frame
        self.show_points(positions, _coloring(frame, clustering), frame.marked, frame.stressed)
        ends = positions[frame.links]
        ends = ends[~np.isnan(ends).any(axis=(1, 2))]
        self.links.setData(*ends.reshape(-1, 2).T, connect="pairs", antialias=True)
        self.cuts.setData(*self._cut_ends(clustering).T, connect="pairs")
        self.shine(self.spotlight, frame.focus)
        self._zoom_in(positions)

    def _zoom_in(self, positions: Floats) -> None:
        frame, near = self._frame, positions[:0]
        if frame.close_up is not None:
            near = positions[frame.close_up]
        elif frame.focus:  # at one scale for all points, so that they can be compared
            point = self.spotlight.point
            reach = (np.fmax.reduce(positions) - np.fmin.reduce(positions)) / 12
            near = np.vstack([point - reach, point + reach, self.spotlight.outline])
        was_close, self._is_close = self._is_close, len(near) > 0 and not np.isnan(near).any()
        if self._is_close:
            x_range, y_range = np.column_stack([near.min(axis=0), near.max(axis=0)])
            self.setRange(xRange=x_range, yRange=y_range, padding=0.5)
        elif was_close:
            self.reset_zoom()

    def _cut_ends(self, clustering: Clustering) -> Floats:
        """Draw the cuts of the features that are axes of the picture."""
        preparation, ends = clustering.dataset.preparation, [np.empty((0, 2))]
        for axis, cuts in enumerate(self._frame.cuts):
            assert preparation is not None and self.picture is not None
            feature = preparation.number_axes.get(axis)
            for side, variable in enumerate(self.picture.variables):
                if feature and variable is not None and feature.name == variable.name:
                    across = np.tile(self.dots.dataBounds(1 - side) or (0, 1), len(cuts))
                    lines = np.column_stack([feature.restore(cuts).repeat(2), across])
                    ends.append(lines[:, ::-1] if side else lines)
        return np.vstack(ends)


def _coloring(frame: Frame, clustering: Clustering) -> Coloring:
    counts = clustering.dataset.points.counts
    if frame.shades is not None:
        return by_shade(frame.shades, "", frame.ends)
    if frame.labels is clustering.estimator.point_labels_:
        return by_cluster(clustering)
    if frame.labels is not None:
        labels, colors = frame.labels, dot_colors(clustering.colors, frame.labels.max() + 1)
    else:
        assert frame.roles is not None
        labels, colors = frame.roles, dot_colors(n_labels=frame.roles.max() + 1)
    return Coloring(labels, colors, names=frame.names, gray=frame.gray, counts=counts)

"""One step of a method."""

from dataclasses import replace

import numpy as np

from ...algorithms.steps import Focus, Frame, Working, with_rows
from ...core.arrays import Floats
from ...tables.clustering import Clustering
from .cluster_plots import ClusterPlot
from .coloring import Coloring, by_cluster, by_shade, dot_colors
from .overlays import Spotlight
from .plot import GRAY


class ShowsFrames(ClusterPlot):
    """Colors its dots as a frame says, and lights up the point whose working is shown."""

    has_legend = True

    def __init__(self, *titles: str) -> None:
        super().__init__(*titles)
        self.frame = Frame()
        self.focus: Focus | None = None
        self.spotlight = Spotlight()
        self.addItem(self.spotlight, ignoreBounds=True)

    def show_clustering(self, clustering: Clustering | None) -> None:
        super().show_clustering(clustering)
        self.shine(self.spotlight, self.focus)

    def _draw_at(self, positions: Floats, clustering: Clustering) -> None:
        frame = self.frame
        self.show_points(positions, _coloring(frame, clustering), frame.marked, frame.stressed)
        if not self.has_legend:
            self.key.show_coloring(None)


class FramePlot(ShowsFrames):
    def __init__(self) -> None:
        super().__init__("")
        self.links = self.curve(np.empty(0), np.empty(0), GRAY, width=1, connect="pairs")
        self.cuts = self.curve(np.empty(0), np.empty(0), GRAY, width=1, connect="pairs")

    def show_clustering(self, clustering: Clustering | None) -> None:
        for item in (self.links, self.cuts):
            item.setVisible(clustering is not None)
        super().show_clustering(clustering)

    def _draw_at(self, positions: Floats, clustering: Clustering) -> None:
        super()._draw_at(positions, clustering)
        ends = positions[self.frame.links]
        ends = ends[~np.isnan(ends).any(axis=(1, 2))]
        self.links.setData(*ends.reshape(-1, 2).T, connect="pairs", antialias=True)
        self.cuts.setData(*self._cut_ends(clustering).T, connect="pairs")

    def _cut_ends(self, clustering: Clustering) -> Floats:
        """Draw the cuts of the features that are axes of the picture."""
        preparation, ends = clustering.dataset.preparation, [np.empty((0, 2))]
        for axis, cuts in enumerate(self.frame.cuts):
            assert preparation is not None and self.projection is not None
            feature = preparation.number_axes.get(axis)
            for side, variable in enumerate(self.projection.variables):
                if feature and variable is not None and feature.name == variable.name:
                    across = np.tile(self.dots.dataBounds(1 - side) or (0, 1), len(cuts))
                    lines = np.column_stack([feature.restore(cuts).repeat(2), across])
                    ends.append(lines[:, ::-1] if side else lines)
        return np.vstack(ends)


class CloseUp(FramePlot):
    has_labels = False  # it numbers the rows itself

    def __init__(self) -> None:
        super().__init__()
        self.showAxes(False)
        self.dots.shrink = -2

    def show_working(
        self, clustering: Clustering, working: Working, frame: Frame, named: list[int]
    ) -> None:
        """Zoom in on what the working speaks of, and number the `named` points by their rows."""
        self.focus = focus = working.focus
        self.frame = working.frame or replace(frame, links=frame.links[:0])
        self.has_legend = working.frame is not None
        self.show_clustering(clustering)
        self.set_titles("", "")
        self.showAxes(False)
        positions, point = self.positions, self.spotlight.point
        self.tags.set_names(
            [f"{row + 1}" for row in clustering.dataset.point_rows[named]], positions[named]
        )
        near = np.hstack(
            [[focus.point, *named, *working.around], focus.neighbors, focus.links.ravel()]
        )
        margin = (np.fmax.reduce(positions) - np.fmin.reduce(positions)) / len(positions) ** 0.7
        area = np.vstack([positions[near], self.spotlight.outline, point - margin, point + margin])
        if not np.isnan(point).any():
            x_range, y_range = np.column_stack([np.fmin.reduce(area), np.fmax.reduce(area)])
            self.setRange(xRange=x_range, yRange=y_range, padding=0.15)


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
    names = [with_rows(name, clustering.dataset.point_rows) for name in frame.names]
    return Coloring(labels, colors, names=names, gray=frame.gray, counts=counts)

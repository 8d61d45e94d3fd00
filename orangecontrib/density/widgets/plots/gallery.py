"""Clusterings of the same rows as small pictures side by side."""

import math
from collections.abc import Sequence

import numpy as np
from Orange.data import DiscreteVariable

from ...core.labels import NOISE, successors
from ...tables.clustering import inherited_colors
from ...tables.scoring import ScoredClustering
from .coloring import Coloring, by_column, dot_colors
from .panel import PlotPanel
from .points_plot import PointsPlot

MOST_PICTURES = 16


class Gallery:
    """Fills the panel's figure, in as many columns as make the pictures largest."""

    def __init__(self, panel: PlotPanel) -> None:
        self._panel = panel
        self._spare: list[PointsPlot] = []
        self.plots: list[PointsPlot] = []
        self._n_columns = 0
        panel.figure.sigDeviceRangeChanged.connect(self._arrange)

    def show_entries(self, entries: Sequence[ScoredClustering]) -> None:
        entries = entries[:MOST_PICTURES]
        while len(self.plots) > len(entries):
            self._spare.append(plot := self.plots.pop())
            plot.clear_points()
            self._panel.figure.grid.removeItem(plot)
        while len(self.plots) < len(entries):
            self.plots.append(self._spare.pop() if self._spare else self._new_plot())
        self._n_columns = 0
        self._arrange()
        projection, dataset = self._panel.graph.projection, self._panel.dataset
        if not (entries and projection and dataset):
            return

        def coloring(entry: ScoredClustering, column: DiscreteVariable) -> Coloring:
            values = entry.table.get_column(column)[dataset.point_rows]
            return by_column(column, values, dataset.points.counts)

        best = max(entries, key=lambda entry: entry.values.get("support", 0))
        model = coloring(best, best.reference or best.column)
        for plot, entry in zip(self.plots, entries, strict=True):
            plot.show_projection(projection)
            plot.set_titles("", "", entry.name)
            plot.show_points(projection.positions, _matched(coloring(entry, entry.column), model))

    def _new_plot(self) -> PointsPlot:
        plot = PointsPlot()
        plot.showAxes(False)
        plot.title_points, plot.dots.shrink = 9, 2
        plot.join(self._panel.graph)
        return plot

    def _arrange(self) -> None:
        figure, count = self._panel.figure, len(self.plots)
        n_columns = max(
            range(1, count + 1),
            key=lambda n: min(
                figure.width() / n / 1.3, figure.height() / math.ceil(count / n) - 25
            ),
            default=0,
        )
        if n_columns != self._n_columns:
            self._n_columns = n_columns
            figure.grid.clear()
            for number, plot in enumerate(self.plots):
                figure.add(plot, *divmod(number, n_columns))


def _matched(own: Coloring, model: Coloring) -> Coloring:
    """Give each cluster the color of the model's group with which it shares most rows."""
    colors = own.colors[:-1]
    if min(own.labels.max(), model.labels.max()) != NOISE:
        heirs = successors(model.labels, own.labels, np.asarray(own.counts, dtype=float))
        colors = inherited_colors(model.colors[:-1], heirs, len(colors))
    return Coloring(own.labels, dot_colors(colors))

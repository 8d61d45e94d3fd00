"""The charts that stand beside the picture of a step."""

from typing import Any

import numpy as np
from AnyQt.QtCore import Qt

from ...algorithms.density_peaks import DensityPeakClusterer
from ...algorithms.steps import Chart, Focus, Step
from ...core.peaks.cluster_count import knee_bends
from ...tables.clustering import Clustering
from .cluster_plots import DecisionPlot
from .cut_line import CutLine
from .frame_plot import FramePlot, ShowsFrames
from .merge_plots import DifficultyPlot, FeatureDensityPlot, SimilarityPlot
from .panel import PlotPanel
from .peeling_plots import LayerPlot, SearchPlot
from .plot import BLUE, GRAY, GREEN, Plot


class KneePlot(Plot):
    def __init__(self) -> None:
        super().__init__("The knee", "Points, from the largest decision value down")
        self.getAxis("bottom").whole = True
        self.cut = CutLine(None)
        self.add_legend()

    def show_clustering(self, clustering: Clustering[DensityPeakClusterer] | None) -> None:
        self.clear()
        if clustering:
            peaks = clustering.estimator.peaks_
            values, bends = knee_bends(peaks.decision[peaks.ranking], len(peaks.order))
            ranks = np.arange(1, len(values) + 1)
            self.curve(ranks, values, BLUE, dotted=True, name="decision value")
            if len(bends):
                self.curve(ranks[:-2], bends, GREEN, width=1, dotted=True, name="bend")
                mean = np.full(len(ranks), bends.mean())
                self.curve(ranks, mean, GRAY, style=Qt.DashLine, name="mean bend")
            self.addItem(self.cut, ignoreBounds=True)
            self.cut.place(clustering.estimator.suggested_n_clusters_ + 0.5, 0, len(peaks.order))


class _DecisionFrames(DecisionPlot, ShowsFrames):
    has_legend = False


class StepCharts:
    """Keeps the current step's charts in a column on the right of the picture."""

    def __init__(self, panel: PlotPanel, picture: FramePlot) -> None:
        self._panel, self._picture = panel, picture
        self.decision = _DecisionFrames()
        self.curves = [FeatureDensityPlot(), FeatureDensityPlot()]
        self._plots: dict[Chart | None, list[Any]] = {
            None: [],
            Chart.DECISION: [self.decision],
            Chart.KNEE: [KneePlot()],
            Chart.CURVES: self.curves,
            Chart.SIMILARITY: [SimilarityPlot(None)],
            Chart.DIFFICULTY: [DifficultyPlot(None)],
            Chart.SEARCH: [SearchPlot()],
            Chart.LAYERS: [LayerPlot()],
        }
        self.shown: list[Any] = []
        for plot in (picture, self.decision, *self._plots[Chart.LAYERS]):
            plot.join(panel.graph)
        self._arrange([])

    def show_step(self, clustering: Clustering | None, step: Step | None) -> None:
        """Follow the frame and the point that the picture shows."""
        point = self._picture.focus.point if self._picture.focus else 0
        self.decision.frame, self.decision.focus = self._picture.frame, Focus(point)
        plots = self._plots[step.chart if step else None]
        if clustering and plots is self.curves:
            columns = self._pictured_first(clustering)[: len(plots)]
            plots = plots[: len(columns)]
            for column, plot in zip(columns, plots, strict=True):
                plot.column, plot.point = column, point
        if plots != self.shown:
            self._arrange(plots)
        for plot in plots:
            plot.mark = step.mark if step else 0
            plot.show_clustering(clustering)

    def _pictured_first(self, clustering: Clustering) -> list[int]:
        """Return the coordinates, starting with those that are axes of the picture."""
        preparation, projection = clustering.dataset.preparation, self._picture.projection
        assert preparation is not None and projection is not None
        titles, names = list(projection.titles), preparation.axis_names
        return sorted(range(len(names)), key=lambda axis: [*titles, names[axis]].index(names[axis]))

    def _arrange(self, plots: list[Any]) -> None:
        for plot in self.shown:
            plot.show_clustering(None)
        self.shown, figure = plots, self._panel.figure
        figure.grid.clear()
        figure.add(self._picture, rows=max(1, len(plots)))
        self._picture.setPreferredWidth(460)
        for row, plot in enumerate(plots):
            figure.add(plot, row, 1)

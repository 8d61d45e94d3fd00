"""The last merges of a merge tree, with a cut that sets the number of clusters."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF

from ...algorithms.cpdd_id import CPDDID
from ...algorithms.mc_mnn import MCMNN
from ...algorithms.merge_clusterer import MergeClusterer
from ...core.arrays import Ints
from ...tables.clustering import Clustering
from .cluster_plots import on_log_scale
from .cut_line import CutLine
from .plot import BLUE, GRAY, GREEN, ORANGE, Plot

_LEAST_MERGES = 20
_MOST_MARKED = 500
ChooseCount = Callable[[int], None] | None


class MergePlot(Plot):
    """Merges run from right to left, and those left of the cut are not made."""

    mark = 0  # the groups at a step on the way, for the cut to show in place of the result

    def __init__(self, title: str, y_title: str, choose_count: ChooseCount) -> None:
        hint = " (drag the cut)" * bool(choose_count)
        super().__init__(title, f"Clusters left after the merge{hint}", y_title)
        self.getAxis("bottom").whole = True
        self.cut = CutLine(choose_count and (lambda position: choose_count(int(position) + 1)))
        if choose_count:
            self.on_click(lambda where: choose_count(self._count_at(where)))
        self._n_shown = 0

    def show_clustering(self, clustering: Clustering[MergeClusterer] | None) -> None:
        if not (clustering and self.cut.moving):  # the axis must hold still under the mouse
            self.clear()
            if clustering:
                self._show_merges(clustering.estimator)
        if clustering:
            count = self.mark or clustering.estimator.n_clusters_
            self.cut.place(count - 0.5, 0.5, self._n_shown + 0.5)
            self.cut.setVisible(count <= self._n_shown + 1)

    def _show_merges(self, estimator: MergeClusterer) -> None:
        counts = estimator.tree_.clusters_after
        most = max(estimator.n_clusters_, estimator.suggested_n_clusters_)
        most = max(most, min(self.mark, _MOST_MARKED))
        self._n_shown = min(len(counts), max(_LEAST_MERGES, 2 * most))
        if not len(counts):
            self.explain("There is one sub-cluster, so nothing merges.")
            return
        shown = slice(-self._n_shown, None)
        self._draw(estimator, counts[shown], shown)
        self.addItem(self.cut, ignoreBounds=True)
        self.setXRange(0, self._n_shown + 1, padding=0)

    def _count_at(self, position: QPointF) -> int:
        return round(np.clip(self.vb.mapSceneToView(position).x(), 1, self._n_shown + 1))

    def _draw(self, estimator: Any, counts: Ints, shown: slice) -> None:
        raise NotImplementedError


class DifficultyPlot(MergePlot):
    def __init__(self, choose_count: ChooseCount) -> None:
        super().__init__("Merge difficulty", "Difficulty", choose_count)
        self.add_legend()

    def _draw(self, estimator: MCMNN, counts: Ints, shown: slice) -> None:
        self.curve(counts, estimator.merge_difficulty_[shown], BLUE, dotted=True, name="sum")
        self.curve(counts, estimator.overlap_part_[shown], GREEN, width=1, name="lack of overlap")
        self.curve(counts, estimator.distance_part_[shown], GRAY, width=1, name="distance")
        self.setYRange(0, 2)


class SimilarityPlot(MergePlot):
    def __init__(self, choose_count: ChooseCount) -> None:
        super().__init__("Merge curve", "Least similarity so far", choose_count)
        self.getAxis("left").setLogMode(True)
        self.add_legend()

    def _draw(self, estimator: CPDDID, counts: Ints, shown: slice) -> None:
        heights = on_log_scale(estimator.least_similarity_[shown])
        linked = estimator.merge_stage_[shown] == 1
        self.curve(counts[linked], heights[linked], BLUE, dotted=True, name="linked groups")
        if not linked.all():
            self.curve(counts[~linked], heights[~linked], GRAY, dotted=True, name="no link")
        self.enableAutoRange(y=True)


class FeatureDensityPlot(Plot):
    """One column's density curve, with its peaks and the cuts between them."""

    def __init__(self) -> None:
        super().__init__("Peaks and cuts of a feature", "", "Density")
        self.column = 0
        self.point: int | None = None  # whose value to mark

    def show_clustering(self, clustering: Clustering[CPDDID] | None) -> None:
        self.clear()
        if clustering is None or (preparation := clustering.dataset.preparation) is None:
            return
        curve = clustering.estimator.curves_[self.column]
        axis, domain = preparation.number_axes.get(self.column), clustering.table.domain
        grid, peaks, cuts = (
            axis.restore(x) if axis else x for x in (curve.grid, curve.peaks, curve.cuts)
        )
        self.set_titles(preparation.axis_names[self.column], "Density")
        self.getAxis("bottom").show_values_of(domain[axis.name] if axis else None)
        self.curve(cuts.repeat(2), np.tile([0, 1], len(cuts)), GRAY, width=1, connect="pairs")
        self.curve(grid, curve.density, BLUE, width=1)
        self.addItem(pg.ScatterPlotItem(peaks, curve.peak_heights, pen=None, brush=BLUE, size=6))
        if self.point is not None:
            points = clustering.dataset.points
            value = points.as_rows(points.values[[self.point]])[:, self.column]
            self.curve((axis.restore(value) if axis else value).repeat(2), np.arange(2), ORANGE)

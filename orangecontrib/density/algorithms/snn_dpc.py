"""SNN-DPC: density peaks from shared nearest neighbors (Liu et al., 2018).

Equation numbers are those of the DPC-SNNACC paper, which restates the method.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.graph.mutual import mutual_arcs
from ..core.graph.shared_neighbors import NarrowingTables
from ..core.graph.spreading import spread_labels, spread_parents, spread_uncontested
from ..core.labels import NOISE, depths
from ..core.neighbors import Neighbors, arc_matrix
from ..core.peaks.decision import Peaks, center_labels
from ..core.peaks.separation import Cost, find_peaks
from ..core.peaks.voting import assign_by_votes
from ..core.points import Points
from .base import at_least
from .density_peaks import DensityPeakClusterer
from .docstrings import with_shared_entries
from .stories.shared_neighbors import SNNStory


@with_shared_entries
class SNNDPC(DensityPeakClusterer):
    """Density peaks in which two points are as similar as the neighbors they share.

    Time is about n log n in a few dimensions; memory is n times n_neighbors.

    Parameters
    ----------
    {count_or_centers}
    n_neighbors : int or None, default=12
        Points per neighborhood, with the point itself. Try 5 to 40. None picks by support.
    {metric}

    Attributes
    ----------
    {results}
    {n_neighbors_}
    {peak_results}

    References
    ----------
    Liu et al. (2018), as restated in the paper of `DPCSNNACC`.
    """

    title = "SNN-DPC"
    _story = SNNStory
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **DensityPeakClusterer._parameter_constraints,
        "n_neighbors": [at_least(2), None],
    }

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        centers: Sequence[int] | None = None,
        n_neighbors: int | None = 12,
        metric: str = "euclidean",
    ) -> None:
        self.n_clusters = n_clusters
        self.centers = centers
        self.n_neighbors = n_neighbors
        self.metric = metric

    def copies_with(self, values: Sequence[Any]) -> list[Self]:
        copies, tables = super().copies_with(values), NarrowingTables(values)
        for copy in copies:
            copy.__dict__["_tables"] = tables
        return copies

    def _find_peaks(self, points: Points) -> Peaks:
        k = self.n_neighbors_ = self._neighbor_count(self.n_neighbors, len(points))
        graph = points.neighbors(k, include_self=True)
        # A fitted copy must not keep what it shared with the others.
        shared = self.__dict__.pop("_tables", NarrowingTables()).shared_neighbors(graph)

        # Eq. 5-6: only mutual neighbors are similar, and no point is similar to itself.
        similar = mutual_arcs(graph)
        similar[:, 0] = False
        similarity = np.zeros(similar.shape)
        np.divide(shared.counts**2, shared.distance_sums, out=similarity, where=similar)

        # A neighbor that shares half of the neighborhood inevitably joins the same cluster.
        self.inevitable_ = arc_matrix(graph.indices[:, 1:], 2 * shared.counts[:, 1:] >= k)

        # Eq. 8: a distance counts for more where the surroundings are sparse.
        cost = Cost(np.multiply, graph.distances.sum(axis=1))
        peaks = find_peaks(points, graph, self._density(similarity), cost)

        # Eq. 9: the densest point takes the largest separation of the others.
        separation = peaks.separation.copy()
        separation[peaks.order[0]] = separation[peaks.order[1:]].max(initial=0)
        return replace(peaks, separation=separation)

    def _density(self, similarity: Floats) -> Floats:
        return similarity.sum(axis=1)  # Eq. 7

    def order_centers(self, centers: Ints) -> Ints:
        return np.sort(centers)

    def _assign(self, points: Points, centers: Ints) -> Ints:
        labels, lists = self._spread(centers), self.neighbor_table().indices
        can_vote = arc_matrix(lists, np.broadcast_to(labels[:, None] == NOISE, lists.shape)).T
        labels = spread_uncontested(can_vote.tocsr(), labels)
        return assign_by_votes(points, labels, self.n_neighbors_)[0]

    def _spread(self, centers: Ints) -> Ints:
        return spread_labels(self.inevitable_, center_labels(len(self.points_), centers), centers)

    def neighbor_table(self) -> Neighbors:
        return self.points_.neighbors(self.n_neighbors_ - 1)

    def assignment_waves(self) -> Ints:
        steps = depths(spread_parents(self.inevitable_, self.center_points_))
        spread = self._spread(self.center_points_)
        rounds = assign_by_votes(self.points_, spread, self.n_neighbors_)[1]
        return np.where(rounds > 0, steps.max() + rounds, steps)

"""DPC-SFSKNN: density peaks with a similarity-first search (Diao et al., 2020)."""

from typing import Any, ClassVar

import numpy as np

from ..core.arrays import Ints
from ..core.graph.shared_neighbors import shared_neighbors
from ..core.graph.spreading import directed_graph, spread_uncontested
from ..core.labels import NOISE, depths, roots
from ..core.peaks.decision import Peaks, center_labels, parents_toward
from ..core.peaks.ranked_arcs import rank_arcs
from ..core.peaks.separation import Cost, find_peaks
from ..core.peaks.widest_paths import follow_best_arcs
from ..core.points import Points
from ..wording import rows_where
from .base import at_least
from .docstrings import with_shared_entries
from .dpc_knn import NeighborPeakClusterer
from .stories.shared_neighbors import SearchStory


@with_shared_entries
class DPCSFSKNN(NeighborPeakClusterer):
    """Density peaks in which each point searches for a center along its most similar neighbors.

    Time is about n log n in a few dimensions; memory is n times n_neighbors.

    Parameters
    ----------
    {count_or_centers}
    {n_neighbors}
    {metric}

    Attributes
    ----------
    {results}
    {n_neighbors_}
    {peak_results}
    unreached_ : ndarray of shape (n_samples,)
        Whether a row's search met no center. If many did not, add neighbors or a center.

    References
    ----------
    Diao et al. (2020), https://doi.org/10.1155/2020/1731075
    """

    title = "DPC-SFSKNN"
    _story = SearchStory
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **NeighborPeakClusterer._parameter_constraints,
        "n_neighbors": [at_least(2), None],  # with one, nothing is shared
    }

    def _find_peaks(self, points: Points) -> Peaks:
        graph = self._neighbors(points)
        shared = shared_neighbors(graph)
        means = self._mean(graph.distances)

        # Dense points share many neighbors with their neighbors, and all are close together.
        density = (shared.counts / (means[:, None] + means.take(graph.indices))).sum(axis=1)
        # Adding the mean distances at both ends lifts the peaks of sparse clusters.
        peaks = find_peaks(points, graph, density, Cost(np.add, means))

        # An arc is better if its ends share more neighbors, then if those are closer to them.
        shared_distance = shared.distance_sums / np.maximum(shared.counts, 1)
        self.arcs_ = rank_arcs(graph, shared.counts, shared_distance)
        self._densest_met = self.arcs_.first_reachable(peaks.order)
        return peaks

    def _label(self, points: Points) -> Ints:
        self.unreached_ = np.ones(points.n_rows, dtype=bool)  # stands if there is no center
        return super()._label(points)

    def _assign(self, points: Points, centers: Ints) -> Ints:
        backward = directed_graph(self.arcs_.heads, self.arcs_.tails, len(points))
        labels = spread_uncontested(backward, center_labels(len(points), centers))
        labels = follow_best_arcs(self.arcs_, labels)[0]
        self.unreached_ = (labels == NOISE)[points.of_row]
        return labels[roots(self._fallback_links())]

    def _fallback_links(self) -> Ints:
        """A search that finds no center ends at the densest point it met, which then inherits."""
        each = np.arange(len(self.points_))
        parents = parents_toward(self.points_, self.peaks_, self.center_points_)
        links = np.where(self._densest_met == each, parents, self._densest_met)
        return np.where(self.unreached_[self.points_.first_row], links, each)

    def assignment_waves(self) -> Ints:
        """Number the points in the order of the growth from the centers; unreached ones last."""
        seeds = center_labels(len(self.points_), self.center_points_)
        steps = follow_best_arcs(self.arcs_, seeds)[1]
        late = depths(self._fallback_links())
        return np.where(late > 0, steps.max() + late, steps)

    def facts(self) -> dict[str, str]:
        return super().facts() | {"Search found no center": rows_where(self.unreached_)}

    def row_results(self) -> dict[str, np.ndarray]:
        return super().row_results() | {"Reached No Center": self.unreached_}

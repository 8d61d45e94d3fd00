"""DPC-SFSKNN: density peaks with a similarity-first search (Diao et al., 2020)."""

from typing import Any, ClassVar

import numpy as np

from ..core.arrays import Ints
from ..core.graph.shared_neighbors import shared_neighbors
from ..core.labels import NOISE, depths, roots
from ..core.peaks.decision import Peaks, center_labels, parents_toward
from ..core.peaks.ranked_arcs import rank_arcs
from ..core.peaks.separation import Cost, find_peaks
from ..core.peaks.widest_paths import follow_best_arcs, growth_steps
from ..core.points import Points
from ..wording import rows_where
from .base import at_least
from .dpc_knn import NeighborPeakClusterer


class DPCSFSKNN(NeighborPeakClusterer):
    """Density peaks in which each point searches for a center along its most similar neighbors.

    Time is about n log n in a few dimensions; memory is n times n_neighbors.

    Parameters
    ----------
    n_clusters : number of centers; None takes the suggested count.
    centers : rows to use as centers, instead of a count.
    n_neighbors : neighbors of each point, itself not included. Try 4 to 40; None sweeps.
    metric : "euclidean", "manhattan", "cosine" or "precomputed".

    Attributes
    ----------
    unreached_ : for each row, whether its search reached no center. Many such rows mean too
        few neighbors or a missing center.
    """

    title = "DPC-SFSKNN"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **NeighborPeakClusterer._parameter_constraints,
        "n_neighbors": [at_least(2), None],  # with one, nothing is shared
    }

    def _find_peaks(self, points: Points) -> Peaks:
        graph = self._neighbors(points)
        shared = shared_neighbors(graph)
        spread = self._mean(graph.distances)

        # Dense points share many neighbors with their neighbors, and all are close together.
        density = (shared.counts / (spread[:, None] + spread.take(graph.indices))).sum(axis=1)
        # Adding the spread at both ends lifts the peaks of sparse clusters.
        peaks = find_peaks(points, graph, density, Cost(np.add, spread))

        # An arc is better if its ends share more neighbors, then if those are closer to them.
        shared_distance = shared.distance_sums / np.maximum(shared.counts, 1)
        self._arcs = rank_arcs(graph, shared.counts, shared_distance)
        self._summits = self._arcs.first_reachable(peaks.order)
        return peaks

    def _label(self, points: Points) -> Ints:
        self.unreached_ = np.ones(points.n_rows, dtype=bool)  # stands if there is no center
        return super()._label(points)

    def _assign(self, points: Points, centers: Ints) -> Ints:
        labels = follow_best_arcs(self._arcs, center_labels(len(points), centers))
        self.unreached_ = (labels == NOISE)[points.of_row]
        return labels[roots(self._fallback_links())]

    def _fallback_links(self) -> Ints:
        """A search that finds no center ends at the densest point it met, which then inherits."""
        each = np.arange(len(self.points_))
        parents = parents_toward(self.points_, self.peaks_, self.center_points_)
        links = np.where(self._summits == each, parents, self._summits)
        return np.where(self.unreached_[self.points_.first_row], links, each)

    def assignment_waves(self) -> Ints:
        """Number the points in the order of the growth from the centers; unreached ones last."""
        steps = growth_steps(self._arcs, center_labels(len(self.points_), self.center_points_))
        late = depths(self._fallback_links())
        return np.where(late > 0, steps.max() + late, steps)

    def facts(self) -> dict[str, str]:
        return super().facts() | {"Reached no center": rows_where(self.unreached_)}

    def row_results(self) -> dict[str, np.ndarray]:
        return super().row_results() | {"Reached No Center": self.unreached_}

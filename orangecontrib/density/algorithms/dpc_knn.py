"""DPC-KNN: density peaks with a density from the nearest neighbors (Du, Ding and Jia, 2016)."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ..core.arrays import Floats
from ..core.neighbors import Neighbors
from ..core.peaks.decision import Peaks
from ..core.peaks.separation import find_peaks
from ..core.points import Points
from .base import at_least
from .density_peaks import DensityPeakClusterer
from .docstrings import with_shared_entries


class NeighborPeakClusterer(DensityPeakClusterer):
    """The parameters of the methods that look at each point's nearest other points."""

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **DensityPeakClusterer._parameter_constraints,
        "n_neighbors": [at_least(1), None],
    }

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        centers: Sequence[int] | None = None,
        n_neighbors: int | None = 8,
        metric: str = "euclidean",
    ) -> None:
        self.n_clusters = n_clusters
        self.centers = centers
        self.n_neighbors = n_neighbors
        self.metric = metric

    def _neighbors(self, points: Points) -> Neighbors:
        self.n_neighbors_ = self._neighbor_count(self.n_neighbors, len(points) - 1)
        return points.neighbors(self.n_neighbors_)

    def _mean(self, per_neighbor: Floats) -> Floats:
        """Average over each point's neighbors; 0 for a lone point."""
        return per_neighbor.sum(axis=1) / max(self.n_neighbors_, 1)


@with_shared_entries
class DPCKNN(NeighborPeakClusterer):
    """Classic density peaks, with a number of neighbors in place of the cutoff distance.

    The density depends on the unit of distance, so scale the columns first.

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

    References
    ----------
    Du, Ding and Jia (2016), "Study on density peaks clustering based on k-nearest neighbors and
    principal component analysis", Knowledge-Based Systems 99, 135-145.
    """

    title = "DPC-KNN"

    def _find_peaks(self, points: Points) -> Peaks:
        graph = self._neighbors(points)
        log_density = -self._mean(graph.distances**2)
        return find_peaks(points, graph, np.exp(log_density), log_density=log_density)

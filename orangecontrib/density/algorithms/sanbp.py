"""SANBP: border peeling with self-adaptive neighborhoods (Feng et al., 2021)."""

import math
from itertools import islice

import numpy as np

from ..core.arrays import Ints
from ..core.graph.mutual import lonely_counts, mutual_counts
from ..core.graph.neighbor_lists import NeighborLists
from ..core.peeling.layers import search_width
from ..core.points import Points
from .border_peeling import PeelingClusterer
from .docstrings import with_shared_entries

MAX_NEIGHBORS = 100


@with_shared_entries
class SANBP(PeelingClusterer):
    """Border peeling in which the natural-neighbor search sets the neighborhoods.

    Time is about n log n in a few dimensions; memory is n times the neighbors found.

    Parameters
    ----------
    {peeling_parameters}
    {metric}

    Attributes
    ----------
    {results}
    {n_neighbors_}
    {peeling_results}
    lonely_counts_ : ndarray of int
        The points without a mutual neighbor in each round of the search for `n_neighbors_`.

    References
    ----------
    Feng et al. (2021), Computational Intelligence and Neuroscience, article 6785580.
    """

    title = "SANBP"

    def __init__(
        self,
        *,
        n_peels: int | None = None,
        min_cluster_size: int | None = None,
        assign_noise: bool = False,
        metric: str = "euclidean",
    ) -> None:
        self.n_peels = n_peels
        self.min_cluster_size = min_cluster_size
        self.assign_noise = assign_noise
        self.metric = metric

    def _neighborhoods(self, points: Points) -> tuple[int, Ints]:
        self.lonely_counts_ = np.array(self._search_until_stable(points), dtype=np.intp)
        k = len(self.lonely_counts_)
        # One search serves the peeling too.
        lists = NeighborLists.of_all(points, search_width(points, k))
        # Definitions 7 and 10: a point has as many votes as natural neighbors.
        return k, np.maximum(1, mutual_counts(lists, k))

    def _search_until_stable(self, points: Points) -> list[int]:
        """Definitions 5 and 6: stop once the lonely points stay the same for ln n rounds."""
        patience = math.ceil(math.log(len(points)))
        counts: list[int] = []
        for lonely in islice(lonely_counts(points), MAX_NEIGHBORS):
            counts.append(lonely)
            if len(counts) > patience and lonely == counts[-1 - patience]:
                return counts
        if len(counts) == MAX_NEIGHBORS:
            self.notes_.append(
                f"The search for natural neighbors did not settle; using {MAX_NEIGHBORS} neighbors."
            )
        return counts

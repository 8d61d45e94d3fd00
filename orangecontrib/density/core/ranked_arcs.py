"""The arcs of a neighbor table from best to worst, without most of those that never matter."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from .arrays import Floats, Ints
from .neighbors import Neighbors
from .reach import link_matrix, spread_in_turn


@dataclass(frozen=True, eq=False)
class RankedArcs:
    """Arcs from the best down. One may be missing if better ones lead from its tail to its head."""

    tails: Ints
    heads: Ints
    groups: Ints  # per point; the points of a group can all reach each other

    def first_reachable(self, order: Ints) -> Ints:
        """Return for each point the earliest in `order` that it can reach, itself included."""
        earliest = np.full(self.groups.max() + 1, len(order))
        np.minimum.at(earliest, self.groups[order], np.arange(len(order)))
        tails, heads = self.groups.take(self.tails), self.groups.take(self.heads)
        between = tails != heads
        backward = link_matrix(heads[between], tails[between], len(earliest))
        return order[spread_in_turn(backward, earliest)[0]][self.groups]


def rank_arcs(graph: Neighbors, grades: Ints, costs: Floats) -> RankedArcs:
    """Order the arcs by falling grade, then by rising cost, distance, tail and head."""
    n_points, k = graph.indices.shape
    order = np.lexsort((graph.distances.ravel(), costs.ravel(), -grades.ravel()))
    tails, heads = order // max(k, 1), graph.indices.ravel()[order]
    groups = connected_components(link_matrix(tails, heads, n_points), connection="strong")[1]
    return RankedArcs(tails, heads, groups)

"""The arcs of a neighbor table from best to worst, without most of those that never matter."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..arrays import Floats, Ints
from ..graph.spreading import directed_graph, spread_in_turn
from ..neighbors import Neighbors
from ..progress import tracked


@dataclass(frozen=True, eq=False)
class RankedArcs:
    """Arcs from the best down. One may be missing if better ones lead from its tail to its head."""

    tails: Ints
    heads: Ints
    groups: Ints  # per point, its strongly connected component

    def first_reachable(self, order: Ints) -> Ints:
        """Return for each point the earliest in `order` that it can reach, itself included."""
        earliest = np.full(self.groups.max() + 1, len(order))
        np.minimum.at(earliest, self.groups[order], np.arange(len(order)))
        tails, heads = self.groups.take(self.tails), self.groups.take(self.heads)
        between = tails != heads
        backward = directed_graph(heads[between], tails[between], len(earliest))
        return order[spread_in_turn(backward, earliest)[0]][self.groups]


def rank_arcs(graph: Neighbors, grades: Ints, costs: Floats) -> RankedArcs:
    """Order the arcs by falling grade, then by rising cost, distance, tail and head.

    Grade by grade, points that reach each other merge into groups. A later arc is dropped if it
    stays inside a group, or if a better one joins the same two groups.
    """
    groups, n_groups = np.arange(len(graph), dtype=np.int32), len(graph)
    kept = [np.empty((2, 0), dtype=np.int32)]
    crossing = kept[0]  # the arcs so far that still join two groups
    for grade in tracked(range(graph.k, -1, -1), graph.k + 1):
        arcs = np.flatnonzero(grades == grade)
        ends = np.stack([arcs // graph.k, graph.indices.take(arcs)], dtype=np.int32)
        tails, heads = groups.take(ends)
        useful = np.flatnonzero(tails != heads)
        if not len(useful):
            continue
        arcs = arcs[useful]
        useful = useful[np.lexsort((graph.distances.take(arcs), costs.take(arcs)))]
        pairs = tails[useful].astype(np.int64) * n_groups + heads[useful]
        best_of_pair = np.sort(np.unique(pairs, return_index=True)[1])
        kept.append(ends.take(useful[best_of_pair], axis=1))

        crossing = np.hstack([crossing, groups.take(kept[-1])])
        between = directed_graph(crossing[0], crossing[1], n_groups)
        n_groups, merged = connected_components(between, connection="strong")
        groups, crossing = merged.take(groups), merged.take(crossing)
        crossing = crossing.compress(crossing[0] != crossing[1], axis=1)
    tails, heads = np.hstack(kept)
    return RankedArcs(tails, heads, groups)

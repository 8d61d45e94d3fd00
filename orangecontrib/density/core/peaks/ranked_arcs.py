"""The arcs of a neighbor table from best to worst, without most of those that never matter."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..arrays import Floats, Ints
from ..graph.reach import link_matrix, spread_in_turn
from ..neighbors import Neighbors
from ..progress import tracked
from .decision import falling_order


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
    """Order the arcs by falling grade, then by rising cost, distance, tail and head.

    Grade by grade, points that reach each other merge into groups. A later arc is dropped if it
    stays inside a group, or if a better one joins the same two groups.
    """
    groups, n_groups = np.arange(len(graph), dtype=np.int32), len(graph)
    kept = [np.empty((2, 0), dtype=np.int32)]
    bridges = kept[0]  # the arcs so far that still join two groups
    for grade in tracked(range(graph.k, -1, -1), graph.k + 1):
        arcs = np.flatnonzero(grades == grade)
        ends = np.stack([arcs // graph.k, graph.indices.take(arcs)], dtype=np.int32)
        tails, heads = groups.take(ends)
        useful = np.flatnonzero(tails != heads)
        if not len(useful):
            continue
        arcs = arcs[useful]
        useful = useful[_rising(costs.take(arcs), graph.distances.take(arcs))]
        pairs = tails[useful].astype(np.int64) * n_groups + heads[useful]
        kept.append(ends.take(useful[_first_occurrences(pairs)], axis=1))

        bridges = np.hstack([bridges, groups.take(kept[-1])])
        between = link_matrix(bridges[0], bridges[1], n_groups)
        n_groups, merged = connected_components(between, connection="strong")
        groups, bridges = merged.take(groups), merged.take(bridges)
        bridges = bridges.compress(bridges[0] != bridges[1], axis=1)
    tails, heads = np.hstack(kept)
    return RankedArcs(tails, heads, groups)


def _rising(first: Floats, second: Floats) -> Ints:
    """Sort by `first`, then `second`, then position. This is lexsort, several times faster."""
    order = falling_order(-first)
    first, second = first[order], second[order]
    if ((first[1:] == first[:-1]) & (second[1:] < second[:-1])).any():
        return order[np.lexsort((second, first))]
    return order


def _first_occurrences(values: Ints) -> Ints:
    order = np.argsort(values)
    starts = np.flatnonzero(np.diff(values[order], prepend=-1))
    return np.sort(np.minimum.reduceat(order, starts))

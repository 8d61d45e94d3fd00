"""Each point's radius, and the spanning tree that says at which level any two points join.

Two points join directly at the largest of their distance and their two radii.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from ..arrays import Floats, Ints
from ..graph.subgraph import join_groups
from ..limits import check_arcs
from ..neighbors import Neighbors
from ..points import Points, make_search
from ..progress import checkpoint

Arcs = tuple[Ints, Ints, Floats]  # tails, heads and levels


def radii_holding(points: Points, n_rows: float) -> Floats:
    """Return how far each point must reach to hold so many rows, its own included."""
    radii, short = np.empty(len(points)), np.arange(len(points))
    table = _graph(points, n_rows)
    while True:
        enough = points.weights[table.indices].cumsum(axis=1) >= n_rows
        enough[:, -1] |= table.k == len(points)
        radii[short] = table.distances[np.arange(len(short)), enough.argmax(axis=1)]
        if not len(short := short[~enough[:, -1]]):  # only light rows need more neighbors
            return radii
        check_arcs(len(short), 2 * table.k)
        table = points.nearest(short, 2 * table.k)


def _graph(points: Points, n_rows: float) -> Neighbors:
    """Half as many again as a radius needs: then the lists settle most joins."""
    return points.neighbors(int(1.5 * n_rows) + 2, include_self=True)


def spanning_tree(points: Points, radii: Floats, n_rows: float) -> Arcs:
    """Boruvka's rounds: each group takes its lowest arc out. Return the arcs by rising level."""
    graph, groups = _graph(points, n_rows), np.arange(len(points))
    owners, heads = groups, graph.indices
    levels = np.maximum(np.maximum(graph.distances, radii[:, None]), radii[heads])
    unlisted = np.maximum(graph.distances[:, -1], radii)  # no arc beyond a list is lower
    found: list[Arcs] = [(groups[:0], groups[:0], radii[:0])]
    while n_others := int(groups.max()):
        checkpoint()
        outward = np.where(groups[heads] != groups[owners, None], levels, np.inf)
        each, slots = np.arange(len(owners)), outward.argmin(axis=1)
        lowest = _Lowest(groups, n_others + 1)
        lowest.offer(owners, heads[each, slots], outward[each, slots])
        on_rim = outward[each, slots] < np.inf
        owners, heads, levels = owners[on_rim], heads[on_rim], levels[on_rim]
        doubtful = np.flatnonzero(unlisted < lowest.levels[groups])
        settled = np.bincount(groups[doubtful], minlength=n_others + 1) == 0
        if not settled.any():
            # The others will reach the largest group, which saves most of the search.
            largest = np.bincount(groups).argmax()
            _search_beyond(points, radii, doubtful[groups[doubtful] != largest], lowest)
            settled = np.arange(n_others + 1) != largest
        found.append((lowest.tails[settled], lowest.heads[settled], lowest.levels[settled]))
        groups = join_groups(groups, groups[found[-1][0]], groups[found[-1][1]])
    return _without_cycles(len(points), *map(np.concatenate, zip(*found, strict=True)))


class _Lowest:
    """The lowest arc out of each group that has been seen so far."""

    def __init__(self, groups: Ints, n_groups: int) -> None:
        self.groups, self.levels = groups, np.full(n_groups, np.inf)
        self.tails, self.heads = np.zeros((2, n_groups), dtype=np.intp)

    def offer(self, tails: Ints, heads: Ints, levels: Floats) -> None:
        own = self.groups[tails]
        np.minimum.at(self.levels, own, levels)
        best = np.flatnonzero(levels == self.levels[own])
        self.tails[own[best]], self.heads[own[best]] = tails[best], heads[best]


def _search_beyond(points: Points, radii: Floats, doubtful: Ints, lowest: _Lowest) -> None:
    """Any two groups differ in some bit of their number, so let each half search the other."""
    groups = lowest.groups
    for bit in range(int(groups.max()).bit_length()):
        has_bit = groups >> bit & 1 == 1
        for half in (has_bit, ~has_bit):
            queries, width = doubtful[half[doubtful]], 1
            targets = np.flatnonzero(
                ~half & (radii < lowest.levels[groups[queries]].max(initial=0))
            )
            if not len(targets):
                continue
            search = make_search(points.metric, points.values[targets])
            while len(queries):
                check_arcs(len(queries), width)
                near = search.nearest(points.values[queries], width)
                heads, each = targets[near.indices], np.arange(len(queries))
                levels = np.maximum(np.maximum(near.distances, radii[queries, None]), radii[heads])
                slots = levels.argmin(axis=1)
                lowest.offer(queries, heads[each, slots], levels[each, slots])
                # A near point with a large radius may hide a farther one with a lower arc.
                hiding = np.maximum(near.distances[:, -1], radii[queries])
                unsure = (hiding < lowest.levels[groups[queries]]) & (near.k < len(targets))
                queries, width = queries[unsure], 4 * width


def _without_cycles(n_points: int, tails: Ints, heads: Ints, levels: Floats) -> Arcs:
    """Groups that tie may have taken arcs in a circle, or the same arc."""
    low, high = np.minimum(tails, heads), np.maximum(tails, heads)
    distinct = np.unique(low * n_points + high, return_index=True)[1]
    order = distinct[levels[distinct].argsort(kind="stable")]
    ends = low[order].astype(np.int32), high[order].astype(np.int32)
    ranks = csr_array((np.arange(1.0, len(order) + 1), ends), shape=(n_points, n_points))
    kept = order[np.sort(minimum_spanning_tree(ranks).data).astype(np.intp) - 1]
    return low[kept], high[kept], levels[kept]

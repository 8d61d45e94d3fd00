"""The minimum spanning tree of groups of points, by the levels of lowest_arc.py."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from ..arrays import Bools, Floats, Ints
from ..graph.subgraph import join_groups, pair_codes
from ..labels import NOISE
from ..neighbors import Neighbors
from ..parallel import CACHED_VALUES, blocks, parallel_map
from ..points import Points
from ..progress import checkpoint, tracked
from .facing import distance_bounds
from .lowest_arc import Arc, arc_levels, lowest_arc

Arcs = tuple[Ints, Ints, Floats]  # lower ends, higher ends and levels

_PAIRS_PER_POINT = 16  # of groups; with more, a table of all pairs is too large
_NO_ENDS = np.iinfo(np.int64).max


def spanning_tree(points: Points, groups: Ints, radii: Floats, graph: Neighbors) -> Arcs:
    """Return the arcs that join the groups 0, 1, ..., in rising order. NOISE is no group.

    Boruvka's rounds come first: a group takes its lowest arc out, if the lists in `graph` prove it.
    """
    leaves, members = groups, np.flatnonzero(groups != NOISE)
    found: list[Arcs] = [(members[:0], members[:0], radii[:0])]
    rim, unlisted = members, _least_unlisted(radii, members, graph.distances[members, -1])
    while groups.max() > 0:
        checkpoint()
        exits = _Exits(groups, radii)
        rim = rim[exits.offer(rim, graph, rim)]
        doubtful = members[unlisted < exits.levels[groups[members]]]
        settled = np.bincount(groups[doubtful], minlength=len(exits.levels)) == 0
        if not settled.any():
            if len(settled) ** 2 <= _PAIRS_PER_POINT * len(points):
                found.append(_between_few(points, groups, radii))
                break
            # Among so many groups most are small, and longer lists soon lead out of those.
            sizes = np.bincount(groups[members])
            settled = sizes <= 2 * sizes.mean()
            points.widen(doubtful[settled[groups[doubtful]]], 4 * graph.k, exits.settle)
        found.append((*np.divmod(exits.ends[settled], 1 << 32), exits.levels[settled]))
        groups = join_groups(groups, groups[found[-1][0]], groups[found[-1][1]])
    return without_cycles(leaves, *map(np.concatenate, zip(*found, strict=True)))


def _least_unlisted(radii: Floats, owners: Ints, farthest: Floats) -> Floats:
    """Return a level that no arc beyond a list is below.

    Without radii it is a hair lower, since an equally long arc may win by its ends.
    """
    own = radii[owners]
    return np.maximum(np.where(own > 0, farthest, np.nextafter(farthest, -1)), own)


class _Exits:
    """The lowest arc out of each group that has been seen so far."""

    def __init__(self, groups: Ints, radii: Floats) -> None:
        self.groups, self.radii = groups, radii
        self.levels = np.full(groups.max() + 1, np.inf)
        self.ends = np.full(len(self.levels), _NO_ENDS)  # as `pair_codes`

    def offer(self, tails: Ints, table: Neighbors, rows: Ints) -> Bools:
        """Take note of the tails' lists, in these rows. Return which lead out of their group."""
        own = self.groups[tails]
        levels, heads = np.empty(len(tails)), np.empty(len(tails), dtype=np.int32)

        def lowest(block: slice) -> None:
            near = table[rows[block]]
            seen = self.groups.take(near.indices)
            listed = arc_levels(self.radii, tails[block], near)
            listed[(seen == own[block, None]) | (seen == NOISE)] = np.inf
            best = np.arange(len(near)), listed.argmin(axis=1)
            levels[block], heads[block] = listed[best], near.indices[best]

        parallel_map(lowest, blocks(len(tails), CACHED_VALUES // table.k), 0.01)
        self.ends[own[levels < self.levels[own]]] = _NO_ENDS
        np.minimum.at(self.levels, own, levels)
        ends = pair_codes(tails, heads)
        np.minimum.at(self.ends, own, np.where(levels == self.levels[own], ends, _NO_ENDS))
        return levels < np.inf

    def settle(self, tails: Ints, near: Neighbors) -> Bools:
        """Take note of these lists. Return which can hide no lower arc."""
        self.offer(tails, near, np.arange(len(near)))
        unlisted = _least_unlisted(self.radii, tails, near.distances[:, -1])
        return unlisted >= self.levels[self.groups[tails]]


def _between_few(points: Points, groups: Ints, radii: Floats) -> Arcs:
    """Prim's growth on lower bounds. A pair of groups is searched once its bound is the least.

    Return all the arcs that were found, which include those of the tree.
    """
    order, stops = np.argsort(groups, kind="stable"), np.bincount(groups - NOISE).cumsum()
    members = np.split(order, stops[:-1])[1:]
    levels = distance_bounds(points, members)
    arcs: dict[tuple[int, int], Arc] = {}
    inside, to_inside, joining = np.zeros(len(members), dtype=bool), levels[0].copy(), 0
    for _ in tracked(members[1:], len(members), 0.1):
        inside[joining] = True
        to_inside = np.where(inside, np.inf, np.minimum(to_inside, levels[joining]))
        while True:
            joining = int(to_inside.argmin())
            partner = int(np.where(inside, levels[joining], np.inf).argmin())
            if (joining, partner) in arcs:
                break
            checkpoint()
            arcs[joining, partner] = lowest_arc(points, radii, members[joining], members[partner])
            levels[joining, partner] = arcs[joining, partner].level
            to_inside[joining] = levels[joining, inside].min()
    found, lows, highs = map(np.array, zip(*arcs.values(), strict=True))
    return lows, highs, found


def without_cycles(groups: Ints, lows: Ints, highs: Ints, levels: Floats) -> Arcs:
    """Kruskal's choice among the arcs. Two groups may have taken the same one."""
    order, n_groups = np.lexsort((highs, lows, levels)), groups.max() + 1
    ends = np.sort([groups[lows[order]], groups[highs[order]]], axis=0).astype(np.int32)
    ranks = np.unique(pair_codes(*ends), return_index=True)[1]
    graph = csr_array((ranks + 1.0, tuple(ends[:, ranks])), shape=(n_groups, n_groups))
    kept = order[np.sort(minimum_spanning_tree(graph).data).astype(np.intp) - 1]
    return lows[kept], highs[kept], levels[kept]

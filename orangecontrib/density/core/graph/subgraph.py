"""Neighbor lists and arcs within some of the points."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..arrays import Bools, Floats, Ints
from ..labels import NOISE
from ..neighbors import Neighbors
from ..parallel import CACHED_VALUES, blocks, parallel_map
from ..points import Points
from ..progress import checkpoint, tracked
from .mutual import mutual_arcs
from .neighbor_lists import NeighborLists
from .spreading import directed_graph

_PAIRS_AT_ONCE = 1_000_000


def neighbors_among(points: Points, eligible: Bools, k: int, width: int) -> Neighbors:
    """Return the k nearest eligible points of each eligible point, in a table of all points.

    The lists of the other points hold nothing but the point itself. Most lists are read off the
    `width` nearest of all points, so that several calls share one search.
    """
    members = np.flatnonzero(eligible)
    k = min(k, len(members) - 1)
    table = points.neighbors(width)
    if len(members) == len(points) or not k:
        return table[:, :k]
    itself = np.arange(len(points), dtype=np.int32)[:, None]
    graph = Neighbors(itself.repeat(k, axis=1), np.zeros((len(points), k)))
    short = eligible.copy()
    for part in NeighborLists.of(points, table, np.arange(len(points)))[members].split():
        checkpoint()
        owners, lists = part.nearest_live(eligible, k)
        graph[owners], short[owners] = lists, False
    if short.any():
        graph[short] = points.neighbors_of(np.flatnonzero(short), k, members)
    return graph


@dataclass(frozen=True, eq=False)
class Crossings:
    """Arcs from points to their neighbors in other groups."""

    tails: Ints
    heads: Ints
    lengths: Floats
    mutual: Bools

    def __getitem__(self, key: Bools) -> Self:
        return type(self)(self.tails[key], self.heads[key], self.lengths[key], self.mutual[key])


def crossings(groups: Ints, graph: Neighbors) -> Crossings:
    """Return the arcs whose ends differ in group."""

    def find(block: slice) -> Ints:
        differs = groups.take(graph.indices[block]) != groups[block, None]
        return np.flatnonzero(differs) + block.start * graph.k

    found = parallel_map(find, blocks(len(graph), CACHED_VALUES // max(1, graph.k)), 0.01)
    tails, slots = np.divmod(np.concatenate(found), max(1, graph.k))
    is_owner = np.bincount(tails, minlength=len(graph)) > 0
    mutual = mutual_arcs(graph, np.flatnonzero(is_owner))[(is_owner.cumsum() - 1)[tails], slots]
    return Crossings(tails, graph.indices[tails, slots], graph.distances[tails, slots], mutual)


def components(groups: Ints, first: Ints, second: Ints) -> Ints:
    """Join the groups of the points first[i] and second[i]; number unions by their lowest group."""
    n_batches = 1 + len(first) // _PAIRS_AT_ONCE
    # Most pairs of the later batches join what is joined already, and drop out.
    for start in tracked(range(n_batches), n_batches, 0.02):
        ends = np.stack([groups[first[start::n_batches]], groups[second[start::n_batches]]])
        groups = join_groups(groups, *ends[:, ends[0] != ends[1]])
    return groups


def join_groups(groups: Ints, tails: Ints, heads: Ints) -> Ints:
    """Join the groups tails[i] and heads[i], and return each point's union. NOISE stays."""
    arcs = directed_graph(tails, heads, int(groups.max()) + 1)
    return np.append(connected_components(arcs, directed=False)[1].astype(np.intp), NOISE)[groups]


def pair_codes(first: Ints, second: Ints) -> Ints:
    """Return one number per unordered pair: the lower end << 32 | the higher."""
    return np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)


def renumber(groups: Ints, kept: Bools) -> Ints:
    """Number the groups of the kept points from 0, in their order. Other points get NOISE."""
    numbers = (np.bincount(groups[kept]) > 0).cumsum() - 1
    renumbered = np.full(len(groups), NOISE)
    renumbered[kept] = numbers[groups[kept]]
    return renumbered

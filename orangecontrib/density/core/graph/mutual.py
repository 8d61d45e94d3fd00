"""Mutual neighbors, pairs of points that list each other, and the natural-neighbor search."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..neighbors import Neighbors
from ..parallel import CACHED_VALUES, blocks, parallel_map
from ..points import Points
from .neighbor_lists import NeighborLists


def mutual_arcs(graph: Neighbors, tails: Ints | None = None) -> Bools:
    """Return, for each arc i -> j from the points in `tails` (or all), whether j lists i too."""
    return _listed_back(graph, np.arange(len(graph)) if tails is None else tails, None)


def _listed_back(graph: Neighbors, tails: Ints, row_of: Ints | None) -> Bools:
    """`row_of` gives each point's row in a graph that has lists for only some points."""
    mutual = np.empty((len(tails), graph.k), dtype=bool)
    if not graph.k:
        return mutual
    last = Neighbors(graph.indices[:, -1], graph.distances[:, -1].copy())

    def compare(block: slice) -> None:
        own = tails[block]
        arcs = graph[own if row_of is None else row_of[own]]
        heads = arcs.indices if row_of is None else row_of.take(arcs.indices)
        mutual[block] = _reach_back(last, own, heads, arcs.distances)

    parallel_map(compare, blocks(len(tails), CACHED_VALUES // graph.k), 0.001)
    return mutual


def mutual_counts(lists: NeighborLists, k: int) -> Ints:
    """Return how many of its first k neighbors list each point among theirs."""
    if not k:
        return np.zeros(len(lists.owners), dtype=np.intp)
    last = lists.columns(slice(k - 1, k))[:, 0]

    def count(part: NeighborLists) -> Ints:
        arcs = part.columns(slice(k))
        return np.count_nonzero(
            _reach_back(last, part.owners, arcs.indices, arcs.distances), axis=1
        )

    return np.concatenate(parallel_map(count, lists.split(), 0.001))


def _reach_back(last: Neighbors, tails: Ints, heads: Ints, lengths: Floats) -> Bools:
    """j lists i exactly when (distance, i) does not come after j's `last` entry."""
    their_radius = last.distances.take(heads)
    mutual, tied = lengths < their_radius, np.flatnonzero(lengths == their_radius)
    mutual.put(tied, tails[tied // heads.shape[1]] <= last.indices[heads.take(tied)])
    return mutual


def lonely_counts(points: Points) -> Iterator[int]:
    """Yield how many points have no mutual neighbor among their nearest 1, 2, ..., n - 1."""
    lonely = np.arange(len(points))
    graph, row_of = _lists_around(points, lonely, _first_width(points))
    for k in range(1, len(points)):
        if len(lonely):
            if k > graph.k:
                graph, row_of = _lists_around(points, lonely, 2 * graph.k)
            lonely = lonely[~_listed_back(graph[:, :k], lonely, row_of).any(axis=1)]
        yield len(lonely)


def _first_width(points: Points) -> int:
    """Return how many neighbors to search for at first.

    In few columns, few points stay lonely for long, and a narrow search is cheap. In more, many
    do, and a wide search costs little more than a narrow one.
    """
    if points.has_few_columns:
        return 3 * 2 ** max(1, points.values.shape[1] - 1)
    return min(140, points.roomy_width)


def _lists_around(points: Points, lonely: Ints, width: int) -> tuple[Neighbors, Ints | None]:
    """Return lists for the lonely points and their neighbors, and each point's row among them."""
    known = points.known_neighbors
    if known is not None and known.k > width:
        width = known.k - 1
    elif 2 * len(lonely) < len(points):
        needed = np.zeros(len(points), dtype=bool)
        needed[lonely] = needed[points.neighbors_of(lonely, width).indices] = True
        if 2 * np.count_nonzero(needed) < len(points):
            return points.neighbors_of(np.flatnonzero(needed), width), needed.cumsum() - 1
    return points.neighbors(width), None

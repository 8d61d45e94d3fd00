"""Mutual neighbors, pairs of points that list each other, and the natural-neighbor search."""

from collections.abc import Iterator

import numpy as np

from .arrays import Bools, Ints
from .neighbors import CACHED_VALUES, Neighbors
from .parallel import blocks, parallel_map
from .points import Points


def mutual_arcs(graph: Neighbors, tails: Ints | None = None) -> Bools:
    """Return, for each arc i -> j from the points in `tails` (or all), whether j lists i too."""
    tails = np.arange(len(graph)) if tails is None else tails
    mutual = np.empty((len(tails), graph.k), dtype=bool)
    if not graph.k:
        return mutual
    last, radius = graph.indices[:, -1].copy(), graph.distances[:, -1].copy()

    def compare(block: slice) -> None:
        # j lists i exactly when (distance, i) does not come after j's last entry.
        arcs = graph[tails[block]]
        reach = radius.take(arcs.indices)
        wins_tie = tails[block, None] <= last.take(arcs.indices)
        mutual[block] = (arcs.distances < reach) | ((arcs.distances == reach) & wins_tie)

    parallel_map(compare, blocks(len(tails), CACHED_VALUES // graph.k), 0.005)
    return mutual


def lonely_counts(points: Points) -> Iterator[int]:
    """Yield how many points have no mutual neighbor among their nearest 1, 2, ..., n - 1."""
    lonely = np.arange(len(points))
    width = 32
    for k in range(1, len(points)):
        if k > width:
            width *= 2
        lonely = lonely[~mutual_arcs(points.neighbors(width)[:, :k], lonely).any(axis=1)]
        yield len(lonely)

"""Bounds on the distance to the k-th neighbor for many k, far cheaper than the lists."""

import numpy as np

from ..arrays import Floats, Ints
from ..parallel import blocks, parallel_map
from .screen import PRODUCT_SIZE, Screen, upper_bound
from .screen_search import ScreenSearch


class RadiusBounds:
    """A point's ranks[r]-th neighbor is between `low(point, r)` and `high(point, r)` away."""

    def __init__(self, search: ScreenSearch, ranks: Ints) -> None:
        self.metric, self.ranks = search.metric, ranks
        n_points = len(search.targets)
        self._squares = np.empty((n_points, len(ranks)), dtype=np.float32)
        self._unit, self._norms = np.empty((2, n_points))
        parallel_map(
            lambda rows: self._measure(search, rows), search.group_queries(search.cell_of), 0.5
        )

    def _measure(self, search: ScreenSearch, rows: Ints) -> None:
        origins, last = search.targets.take(rows, axis=0), int(self.ranks[-1])
        chosen, radius = _within_reach(search, origins, last + 1)
        screen = Screen(origins, search.targets, chosen, radius)
        self._error = screen.error
        self._unit[rows] = screen.unit**2
        self._norms[rows] = screen.norms
        for block in blocks(len(rows), max(32, PRODUCT_SIZE // len(chosen))):
            lower = screen.lower_bounds(block)
            lower.partition(last, axis=1)
            self._squares[rows[block]] = np.sort(lower[:, : last + 1])[:, self.ranks]

    def low(self, points: Ints, rung: int | Ints) -> Floats:
        return self.metric.from_sum(self._squares[points, rung].clip(0) * self._unit[points])

    def high(self, points: Ints, rung: int | Ints) -> Floats:
        squares = upper_bound(self._squares[points, rung], self._norms[points], self._error)
        return self.metric.from_sum(squares * self._unit[points])


def _within_reach(search: ScreenSearch, origins: Floats, k: int) -> tuple[Ints, float]:
    """Return the targets that may be among the k nearest, and a limit on their distance.

    This goes by whole cells: for so large a k, the search's own test costs more than it saves.
    """
    squared, error = search.to_pivots(origins)
    farthest = np.sqrt(squared + error[:, None]) + search.radii
    order = np.argsort(farthest.mean(axis=0))
    reach = farthest[:, order[: 1 + search.sizes[order].cumsum().searchsorted(k)]].max(axis=1)
    return search.cells_within(reach, squared, error)

"""Bounds on each point's radius, the distance to its k-th neighbor, for many k at once."""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..parallel import blocks, parallel_map
from ..progress import checkpoint
from .distance_bounds import PRODUCT_SIZE, upper_bound
from .screen_search import ScreenSearch

_MANY_CANDIDATES = 16  # per neighbor


class RadiusBounds:
    """For k = ranks[level], a radius is between `low(point, level)` and `high(point, level)`."""

    def __init__(self, search: ScreenSearch, ranks: Ints) -> None:
        self.metric, self.ranks = search.metric, ranks
        n_points = len(search.targets)
        self._squares = np.empty((n_points, len(ranks)), dtype=np.float32)
        self._unit, self._norms = np.empty((2, n_points))
        parallel_map(
            lambda rows: self._measure(search, rows), search.balls.tasks(search.balls.of_point), 0.5
        )

    def _measure(self, search: ScreenSearch, rows: Ints) -> None:
        origins, last = search.targets.take(rows, axis=0), int(self.ranks[-1])
        chosen, farthest = _possible_neighbors(search, origins, last + 1)
        bounds = search.bounds(origins, chosen, farthest)
        self._error = bounds.error
        self._unit[rows] = bounds.unit**2
        self._norms[rows] = bounds.norms
        for block in blocks(len(rows), max(32, PRODUCT_SIZE // len(chosen))):
            bits = bounds.lower_bounds(block).view(np.int32)  # as in `least`, for speed
            bits.partition(last, axis=1)
            ranked = np.sort(bits[:, : last + 1]).take(self.ranks, axis=1)
            self._squares[rows[block]] = ranked.view(np.float32).clip(0)

    def low(self, points: Ints, level: int | Ints) -> Floats:
        return self.metric.from_sum(self._squares[points, level] * self._unit[points])

    def high(self, points: Ints, level: int | Ints) -> Floats:
        squares = upper_bound(self._squares[points, level], self._norms[points], self._error)
        return self.metric.from_sum(squares * self._unit[points])

    def rank_range(self, points: Ints, lengths: Floats) -> tuple[Ints, Ints]:
        """Return the first and last place in each point's list that the length may have."""
        n_passed = self._n_levels(lambda level: self.high(points, level) < lengths)
        n_reached = self._n_levels(lambda level: self.low(points, level) <= lengths)
        ranks = np.concatenate([[0], self.ranks, [len(self._unit)]])
        return ranks[n_passed] + 1, ranks[n_reached + 1]

    def _n_levels(self, holds: Callable[[Ints], Bools]) -> Ints:
        """Count by bisection the levels at which something holds that stops holding higher up."""
        counts, n_levels = np.zeros(1, dtype=np.intp), len(self.ranks)
        for bit in reversed(range(n_levels.bit_length())):
            checkpoint()
            tried = np.minimum(counts + (1 << bit), n_levels)
            counts = np.where(holds(tried - 1), tried, counts)
        return counts


def _possible_neighbors(search: ScreenSearch, origins: Floats, k: int) -> tuple[Ints, float]:
    """Return the targets that may be among the k nearest, and how far they may be.

    For so large a k, the search's own test pays only where going by whole balls leaves many.
    """
    balls = search.balls
    squared, error = balls.to_pivots(origins)
    farthest = np.sqrt(squared + error[:, None]) + balls.radii
    order = np.argsort(farthest.mean(axis=0))
    limits = farthest[:, order[: 1 + balls.sizes[order].cumsum().searchsorted(k)]].max(axis=1)
    chosen, distance = balls.within(limits, squared, error)
    return search.near(origins, k) if len(chosen) > _MANY_CANDIDATES * k else (chosen, distance)

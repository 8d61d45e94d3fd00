"""Suggest a number of clusters from the sorted decision values."""

import numpy as np

from ..arrays import Floats
from .decision import Peaks

_LEAST_CANDIDATES = 12
_SMALL_CLUSTER = 20  # points


def largest_drop(peaks: Peaks) -> int:
    """Return the count, from 2 up, after which the values fall by the largest ratio.

    The mean of all values is added to each, so that drops among the small ones do not count.
    """
    n_points = len(peaks.order)
    n_candidates = max(_LEAST_CANDIDATES, int(np.sqrt(n_points)) + 2, n_points // _SMALL_CLUSTER)
    values = peaks.decision[peaks.ranking[: n_candidates + 1]] + peaks.decision.mean()
    if len(values) < 3 or not values[-1] > 0:
        return min(2, len(values))
    return 2 + int(np.argmax(values[1:-1] / values[2:]))


def knee_bends(decision: Floats, n_points: int) -> tuple[Floats, Floats]:
    """Return the first sqrt(n) of the falling decision values, and the bend after each."""
    values = decision[: round(n_points**0.5)]
    return values, np.abs(np.diff(values, 2))

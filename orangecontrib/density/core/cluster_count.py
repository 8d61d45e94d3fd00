"""Suggest a number of clusters from the sorted decision values."""

import numpy as np

from .peaks import Peaks


def largest_drop(peaks: Peaks) -> int:
    """Return the count, at least 2, after which the decision values fall by the largest ratio."""
    values = peaks.decision[peaks.ranking[: 2 + int(np.sqrt(len(peaks.order)))]]
    if len(values) < 3 or not values[1] > 0:
        return min(2, len(values))
    return 2 + int(np.argmax(values[1:-1] / np.maximum(values[2:], 1e-9 * values[1])))

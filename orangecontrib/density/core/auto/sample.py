"""A weighted sample that stands in for a large table, chosen by content alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..points import Points


def priority_sample(weights: Floats | Ints, size: int) -> tuple[Ints, Floats]:
    """Return at most `size` rising positions, and weights whose sums estimate the given ones.

    An item is drawn in proportion to its weight, so a much repeated row is never missed.
    """
    if len(weights) <= size:
        return np.arange(len(weights)), weights.astype(float)
    priority = weights / (1 - np.random.default_rng(0).random(len(weights)))
    threshold = np.partition(priority, -size - 1)[-size - 1]
    chosen = np.flatnonzero(priority > threshold)
    return chosen, np.maximum(weights[chosen], threshold)


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of the points, and for every point the nearest of them."""

    points: Points
    mass: Floats  # the rows that each sampled point stands for, as a multiple of the fewest
    chosen: Ints  # where the sampled points are among all
    nearest: Ints  # per point of the whole table, a position in the sample
    distance: Floats  # to that sampled point

    @classmethod
    def of(cls, points: Points, size: int) -> Self:
        # Dividing out the common factor makes repeating every row change no bit of the result.
        chosen, mass = priority_sample(points.counts // np.gcd.reduce(points.counts), size)
        mass /= mass.min()
        own = np.arange(len(chosen))
        if len(chosen) == len(points):
            return cls(points, mass, chosen, own, np.zeros(len(points)))
        sampled = Points(points.values[chosen], np.ones_like(own), own, own, points.metric)
        found = sampled.search.nearest(points.values, 1)
        found.indices[chosen, 0] = own
        return cls(sampled, mass, chosen, found.indices[:, 0], found.distances[:, 0])

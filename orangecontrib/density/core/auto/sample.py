"""A weighted sample that stands in for a large table, chosen by content alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..neighbors import Neighbors
from ..points import Points
from .axes import coordinates, principal_axes
from .landscape import Landscape

_DENSITY_NEIGHBORS = 16  # a density with a standard error of a quarter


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


def subset(points: Points, chosen: Ints) -> Points:
    """Return the points at the given rising positions, each as one row."""
    own = np.arange(len(chosen))
    return Points(points.values[chosen], np.ones_like(own), own, own, points.metric)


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
        # Dividing by the least weight makes repeating every row change no bit of the result.
        chosen, mass = priority_sample(points.weights / points.weights.min(), size)
        mass /= mass.min()
        own = np.arange(len(chosen))
        if len(chosen) == len(points):
            return cls(points, mass, chosen, own, np.zeros(len(points)))
        sampled = subset(points, chosen)
        found = sampled.search.nearest(points.values, 1)
        found.indices[chosen, 0] = own
        return cls(sampled, mass, chosen, found.indices[:, 0], found.distances[:, 0])

    def __len__(self) -> int:
        return len(self.mass)

    @cached_property
    def shares(self) -> Floats:
        return self.mass / self.mass.sum()

    def neighbors(self, k: int) -> Neighbors:
        """Return at most k. They must fit inside a cluster, and a small table may hold several."""
        return self.points.neighbors(min(max(len(self) // 4, 3), k))

    @cached_property
    def landscape(self) -> Landscape:
        return Landscape.of(self.neighbors(_DENSITY_NEIGHBORS), self.mass)

    @cached_property
    def columns(self) -> Floats:
        return coordinates(self.points)

    @cached_property
    def axes(self) -> Floats:
        return principal_axes(self.columns, self.shares)

"""A weighted sample that stands in for a large table, chosen by content alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.neighbors import Neighbors
from ..core.points import Points
from .axes import coordinates, principal_axes
from .landscape import Landscape

FEW_POINTS = 40  # if that few rows are much repeated, each may be a cluster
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

    whole: Points
    points: Points
    mass: Floats  # the rows that each sampled point stands for, as a multiple of the fewest
    chosen: Ints  # where the sampled points are among all

    @classmethod
    def of(cls, points: Points, size: int) -> Self:
        # Dividing by the least weight makes repeating every row change no bit of the result.
        chosen, mass = priority_sample(points.weights / points.weights.min(), size)
        sampled = points if len(chosen) == len(points) else subset(points, chosen)
        return cls(points, sampled, mass / mass.min(), chosen)

    @cached_property
    def _links(self) -> tuple[Ints, Floats]:
        """Searched on demand, as judging another method's labels does not need them."""
        own = np.arange(len(self))
        if self.points is self.whole:
            return own, np.zeros(len(self))
        found = self.points.search.nearest(self.whole.values, 1)
        found.indices[self.chosen, 0] = own
        return found.indices[:, 0], found.distances[:, 0]

    @property
    def nearest(self) -> Ints:
        """Per point of the whole table, the position of the nearest sampled one."""
        return self._links[0]

    @property
    def distance(self) -> Floats:
        """Per point of the whole table, how far that sampled point is."""
        return self._links[1]

    def __len__(self) -> int:
        return len(self.mass)

    @cached_property
    def shares(self) -> Floats:
        return self.mass / self.mass.sum()

    @cached_property
    def rows(self) -> Floats:
        """How many rows each point counts as. Only among few points does repeating all matter."""
        return self.points.weights if len(self.whole) <= FEW_POINTS else self.mass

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

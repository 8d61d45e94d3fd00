"""The density of a weighted sample, at its points and along its arcs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..core.arrays import Floats
from ..core.neighbors import Neighbors

_MAX_DIMENSION = 100  # equidistant points would otherwise have infinitely many


@dataclass(frozen=True, eq=False)
class Landscape:
    """Log densities, from the smallest ball around each point that holds a mass above k."""

    graph: Neighbors
    dimension: float  # of the data, not of the table: a curve in the plane has 1
    radius: Floats
    log_density: Floats

    @classmethod
    def of(cls, graph: Neighbors, mass: Floats) -> Self:
        k = graph.k
        growth = np.log(graph.distances[:, -1:] / graph.distances).sum(axis=1).mean()
        dimension = 1 / float(np.clip(growth / max(k - 1, 1), 1 / _MAX_DIMENSION, 1))
        within = mass[:, None] + mass[graph.indices].cumsum(axis=1)
        last = np.arange(len(graph)), (within > k).argmax(axis=1)
        radius = graph.distances[last]
        return cls(graph, dimension, radius, np.log(within[last]) - dimension * np.log(radius))

    @property
    def spacing(self) -> Floats:
        """The typical distance between rows around each point, up to a common factor."""
        return np.exp(-self.log_density / self.dimension)

    @cached_property
    def arc_heights(self) -> Floats:
        """The log density along each arc. One longer than a neighborhood crosses emptier space."""
        heads, lengths = self.graph.indices, self.graph.distances
        at_tail, at_head = (
            self.log_density[end] - self.dimension * np.log((lengths / self.radius[end]).clip(1))
            for end in (np.arange(len(heads))[:, None], heads)
        )
        return np.minimum(at_tail, at_head)

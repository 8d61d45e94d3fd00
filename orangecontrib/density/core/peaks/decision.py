"""The decision graph of the density-peak family: its order, centers and links."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..labels import NOISE, roots
from ..points import Points


@dataclass(frozen=True, eq=False)
class Peaks:
    """Per point: density, the least cost of reaching a denser point, and that point."""

    density: Floats
    separation: Floats
    parents: Ints  # the densest point is its own parent
    order: Ints  # points from the densest down; "denser" means earlier here
    log_density: Floats | None = None  # for densities that may underflow

    @cached_property
    def decision(self) -> Floats:
        """Density times separation: large only for the peak of a cluster."""
        return self.density * self.separation

    @cached_property
    def ranking(self) -> Ints:
        """Points by falling decision value; among equals, the denser first."""
        merit = self.decision
        if self.log_density is not None:
            with np.errstate(divide="ignore"):
                merit = self.log_density + np.log(self.separation)
        return self.order[falling_order(merit[self.order])]

    def above(self, density: float, separation: float) -> Ints:
        """Return the points that meet both thresholds, by falling decision value."""
        passes = (self.density >= density) & (self.separation >= separation)
        return self.ranking[passes[self.ranking]]


def falling_order(values: Floats) -> Ints:
    """Sort by falling value, then by rising index."""
    return np.argsort(-values, kind="stable")


def parents_toward(points: Points, peaks: Peaks, centers: Ints) -> Ints:
    """Return parents that all lead to a center. If the densest point is none, it takes the
    nearest center as its parent (among equals, the first).
    """
    parents, top = peaks.parents.copy(), peaks.order[:1]
    parents[top] = centers[points.distances(top, centers[None]).argmin()]
    parents[centers] = centers
    return parents


def center_labels(n_points: int, centers: Ints) -> Ints:
    """Return labels in which only the centers have one: 0, 1, ... in the order given."""
    labels = np.full(n_points, NOISE)
    labels[centers] = np.arange(len(centers))
    return labels


def inherit_labels(points: Points, peaks: Peaks, centers: Ints) -> Ints:
    """Give each point the label of its parent, starting from the centers."""
    return center_labels(len(points), centers)[roots(parents_toward(points, peaks, centers))]

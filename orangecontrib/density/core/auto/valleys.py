"""The density of a weighted sample, and how far it falls between clusters."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

from ..arrays import Floats, Ints
from ..neighbors import Neighbors

DENSITY_NEIGHBORS = 16  # a density with a standard error of a quarter
_CHANCE_ERRORS = 2  # standard errors
DEEPEST = 3.0  # a fall to 5% is a gap; an emptier one proves nothing more
_MAX_DIMENSION = 100  # equidistant points would otherwise have infinitely many


@dataclass(frozen=True, eq=False)
class Landscape:
    """Log densities, from the smallest ball around each point that holds a mass above k."""

    graph: Neighbors
    dimension: float  # of the data, not of the table: a curve in the plane has 1
    radius: Floats
    log_density: Floats

    @classmethod
    def of(cls, graph: Neighbors, mass: Floats, k: int) -> Self:
        near = graph[:, : max(k, 3)]
        growth = np.log(near.distances[:, -1:] / near.distances).sum(axis=1).mean()
        dimension = 1 / float(np.clip(growth / max(near.k - 1, 1), 1 / _MAX_DIMENSION, 1))
        within = mass[:, None] + mass[graph.indices[:, :k]].cumsum(axis=1)
        last = np.arange(len(graph)), (within > k).argmax(axis=1)
        radius = graph.distances[last]
        return cls(graph, dimension, radius, np.log(within[last]) - dimension * np.log(radius))

    @property
    def spacing(self) -> Floats:
        """The typical distance between rows around each point, up to a common factor."""
        return np.exp(-self.log_density / self.dimension)

    def valley_depth(self, labels: Ints) -> float:
        """Return the log ratio of a cluster's peak to its highest pass, averaged over clusters."""
        tails, columns = np.nonzero(labels.take(self.graph.indices) != labels[:, None])
        ends = np.stack([tails, self.graph.indices[tails, columns]])
        # An arc longer than a neighborhood crosses space that is emptier than its ends.
        stretch = np.maximum(self.graph.distances[tails, columns] / self.radius[ends], 1)
        heights = (self.log_density[ends] - self.dimension * np.log(stretch)).min(axis=0)
        peaks, passes = np.full((2, labels.max() + 1), -np.inf)
        np.maximum.at(peaks, labels, self.log_density)
        for end in ends:
            np.maximum.at(passes, labels[end], heights)
        return float((peaks - passes).clip(0, DEEPEST).mean())

    def depth_beyond_chance(self, labels: Ints) -> float:
        """Along a line no path leads around a chance gap, so valleys count for less there."""
        depth = self.valley_depth(labels) - _CHANCE_ERRORS / DENSITY_NEIGHBORS**0.5
        return float(depth * min(self.dimension / 2, 1) ** 2)


def dip_between_centers(values: Floats, mass: Floats, labels: Ints) -> float:
    """Return the mean depth, beyond chance, of the valleys on lines between adjacent centers.

    Counting whole clusters along one line finds valleys that neighborhoods are too small to show.
    """
    members = csr_array((mass, (labels, np.arange(len(labels)))))
    centers = members @ values / members.sum(axis=1)[:, None]
    adjacent = minimum_spanning_tree(csr_array(cdist(centers, centers))).tocoo()
    if not adjacent.nnz:
        return 0.0
    points_of = np.split(members.indices, members.indptr[1:-1])
    counts = np.empty((3, adjacent.nnz))
    for line, (start, end) in enumerate(zip(adjacent.row, adjacent.col, strict=True)):
        both, step = np.append(points_of[start], points_of[end]), centers[end] - centers[start]
        along = (values[both] - centers[start]) @ step / (step @ step)
        # Three windows of equal width: around each center, and between them.
        counts[:, line] = (np.abs(2 * along - [[0], [1], [2]]) < 0.5) @ mass[both]
    peaks, passes = np.minimum(counts[0], counts[2]) + 1, counts[1] + 1
    error = np.sqrt((1 / peaks + 1 / passes).sum()) / adjacent.nnz
    return float(np.minimum(np.log(peaks / passes), DEEPEST).mean() - _CHANCE_ERRORS * error)

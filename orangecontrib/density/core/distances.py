"""The distance formulas. Every distance that is compared with another comes from here."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import reduce
from operator import iadd

import numpy as np
from scipy.spatial.distance import cdist

from .arrays import Floats, Ints
from .parallel import CACHED_VALUES, blocks

_FEW_COLUMNS = 4  # up to here, a pass per column beats a sum along the short axis


class Metric(ABC):
    """Distances between points, each given as a row of values."""

    @abstractmethod
    def to_chosen(self, origins: Floats, targets: Floats, chosen: Ints) -> Floats:
        """Return the distance from origins[i] to targets[chosen[i, j]], shaped as `chosen`."""

    @abstractmethod
    def pairwise(self, origins: Floats, targets: Floats) -> Floats:
        """Return all distances, quickly. The last bit may differ from `to_chosen`."""


@dataclass(frozen=True)
class Minkowski(Metric):
    """Manhattan (power 1) or Euclidean (power 2) distance."""

    power: int

    def to_chosen(self, origins: Floats, targets: Floats, chosen: Ints) -> Floats:
        return self.from_sum(self.sums_to_chosen(origins, targets, chosen))

    def sums_to_chosen(self, origins: Floats, targets: Floats, chosen: Ints) -> Floats:
        """The same before `from_sum`."""
        gaps = targets.take(chosen, axis=0)
        n_columns = targets.shape[1]
        if n_columns <= _FEW_COLUMNS:
            raised = np.square if self.power == 2 else np.abs
            columns = (gaps[..., c] - origins[:, c, None] for c in range(n_columns))
            return reduce(iadd, (raised(gap, out=gap) for gap in columns))
        gaps -= origins[:, None]
        if self.power == 2:
            return np.einsum("ijk,ijk->ij", gaps, gaps)
        return np.abs(gaps, out=gaps).sum(axis=2)

    def pairwise(self, origins: Floats, targets: Floats) -> Floats:
        formula = "sqeuclidean" if self.power == 2 else "cityblock"
        return self.from_sum(cdist(origins, targets, formula))

    def from_sum(self, total: Floats) -> Floats:
        """Turn sums of powers into distances, in place."""
        return np.sqrt(total, out=total) if self.power == 2 else total

    def to_sum(self, distances: Floats) -> Floats:
        return distances**self.power


@dataclass(frozen=True)
class Cosine(Minkowski):
    """1 - cos, as half the squared gap between unit vectors, so Euclidean searches apply."""

    power: int = 2

    def from_sum(self, total: Floats) -> Floats:
        return np.multiply(total, 0.5, out=total)

    def to_sum(self, distances: Floats) -> Floats:
        return 2 * distances


@dataclass(frozen=True, eq=False)
class Precomputed(Metric):
    """Distances from the user's matrix. A point's only value is its row number there."""

    matrix: Floats

    def to_chosen(self, origins: Floats, targets: Floats, chosen: Ints) -> Floats:
        return self._look_up(origins, targets[chosen, 0])

    def pairwise(self, origins: Floats, targets: Floats) -> Floats:
        return self._look_up(origins, targets.T)

    def _look_up(self, rows: Floats, columns: Floats) -> Floats:
        # Reading one triangle only makes d(i, j) and d(j, i) equal to the last bit.
        # Rounding may have left some a little below 0.
        first, second = rows.astype(np.intp), columns.astype(np.intp)
        return self.matrix[np.minimum(first, second), np.maximum(first, second)].clip(0)


COORDINATE_METRICS = {"euclidean": Minkowski(2), "manhattan": Minkowski(1), "cosine": Cosine()}


def pair_distances(metric: Metric, values: Floats, first: Ints, second: Ints) -> Floats:
    """Return the distance between values[first[i]] and values[second[i]], for any number of i."""
    distances = np.empty(len(first))
    for part in blocks(len(first), CACHED_VALUES // values.shape[1]):
        origins = values.take(first[part], axis=0)
        distances[part] = metric.to_chosen(origins, values, second[part, None])[:, 0]
    return distances


def unit_vectors(rows: Floats) -> Floats:
    """Scale rows to length 1. An extra column puts zero rows at right angles to all others."""
    largest = np.abs(rows).max(axis=1, keepdims=True)
    # Dividing by the largest value first gives proportional rows the very same vector.
    scaled = np.hstack([rows / np.where(largest > 0, largest, 1), largest == 0])
    return scaled / np.linalg.norm(scaled, axis=1, keepdims=True)

"""Gaussian mixtures on weighted points, many at a time. scikit-learn's take no weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.parallel import parallel_map
from .mixtures import ROUNDS, SETTLED, fitted_points, n_fitted

_MOST_AXES = 20  # more would leave a cluster of a small table with too few rows per axis
_BATCH = 48  # clusters, whose memberships fit the cache together
_WORTH_THREADS = 10_000  # products


class Start(NamedTuple):
    labels: Ints
    common: float  # how far all clusters share one covariance, from 0 to 1

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1


@cache
def _pairs(n_axes: int) -> tuple[Ints, ...]:
    return np.triu_indices(n_axes + 1)


@dataclass(frozen=True, eq=False)
class Gaussians:
    """Gaussians on the leading axes.

    Their moments and log densities are linear in the products of pairs of (1, x1, x2, ...),
    so a round of expectation-maximization is two matrix products.
    """

    products: Floats
    weights: Floats  # sum to 1
    n_axes: int

    @classmethod
    def of(cls, axes: Floats, weights: Floats, n_axes: int = _MOST_AXES) -> Self:
        padded = np.column_stack([np.ones(len(axes)), axes[:, :n_axes]])
        first, second = _pairs(padded.shape[1] - 1)
        products = padded.take(first, axis=1) * padded.take(second, axis=1)
        return cls(products, weights, padded.shape[1] - 1)

    def moments(self, sums: Floats) -> tuple[Floats, Floats, Floats]:
        """From each cluster's sums of the products, return its share, mean and scatter."""
        first, second = _pairs(self.n_axes)
        table = np.empty((len(sums), self.n_axes + 1, self.n_axes + 1))
        table[:, first, second] = table[:, second, first] = sums
        sizes = table[:, :1, :1] + 1e-30
        means = table[:, 1:, :1] / sizes
        return sizes, means, table[:, 1:, 1:] - means * table[:, :1, 1:]

    def refine(self, starts: Sequence[Start]) -> list[Ints]:
        """Move the boundaries of each start. Side by side, they share every matrix product."""
        batches = list(_batches(starts))
        if self.products.size < _WORTH_THREADS:
            return [labels for batch in batches for labels in self._refine(batch)]
        return [labels for found in parallel_map(self._refine, batches, 0.2) for labels in found]

    def _refine(self, starts: list[Start]) -> list[Ints]:
        counts = np.array([start.n_clusters for start in starts])
        fitted, weights = fitted_points(self.weights, n_fitted(int(counts.max())))
        products = self.products[fitted] if len(fitted) < len(self.weights) else self.products
        members = weights * np.vstack(
            [start.labels[fitted] == np.arange(start.n_clusters)[:, None] for start in starts]
        )
        common = np.array([start.common for start in starts])
        factors = np.empty((len(members), products.shape[1]))
        moving, widths = np.arange(len(members)), counts  # of the mixtures that have not settled
        for _ in range(ROUNDS):
            found = self.log_density_factors(members @ products, common, widths)
            factors[moving], before, members = found, members, found @ products.T
            mixtures = np.split(members, widths.cumsum()[:-1])
            for mixture in mixtures:
                mixture -= mixture.max(axis=0)
            np.exp(members.clip(-30, out=members), out=members)
            for mixture in mixtures:
                mixture *= weights / mixture.sum(axis=0)
            before -= members
            moved = np.add.reduceat(
                np.abs(before, out=before).sum(axis=1), widths.cumsum() - widths
            )
            if not (moves := moved >= 2 * SETTLED).any():
                break
            if not moves.all():
                kept = moves.repeat(widths)
                members, moving, widths = members[kept], moving[kept], widths[moves]
                common = common[moves]
        scores = np.split(self.products @ factors.T, counts.cumsum()[:-1], axis=1)
        return [each.argmax(axis=1) for each in scores]

    def log_density_factors(self, sums: Floats, common: Floats, counts: Ints) -> Floats:
        """`counts` and `common` have an entry for each mixture, and `sums` for each cluster."""
        sizes, means, scatter = self.moments(sums)
        shared = np.add.reduceat(scatter, counts.cumsum() - counts).repeat(counts, axis=0)
        common = common.repeat(counts)[:, None, None]
        variance = np.trace(shared, axis1=1, axis2=2)[:, None, None]
        # A little of a sphere keeps constant columns from collapsing a cluster.
        shared += (0.2 * common * variance / self.n_axes + 1e-10) * np.eye(self.n_axes)
        prior = self.n_axes / len(self.weights)  # a small cluster leans on the shared covariance
        own = (scatter + prior * shared) / (sizes + prior)
        covariance = (1 - common) * own + common * shared
        precision = np.linalg.inv(covariance)
        pulled = precision @ means
        offsets = np.log(sizes) - means.transpose(0, 2, 1) @ pulled / 2
        first, second = _pairs(self.n_axes - 1)
        return np.column_stack(
            [
                offsets.ravel() - np.linalg.slogdet(covariance)[1] / 2,
                pulled[:, :, 0],
                precision[:, first, second] * np.where(first == second, -0.5, -1),
            ]
        )


def _batches(starts: Sequence[Start]) -> Iterator[list[Start]]:
    """Keep their order. Those of a batch are fitted on the same points."""
    batch: list[Start] = []
    for start in starts:
        counts = [each.n_clusters for each in (*batch, start)]
        if batch and (sum(counts) > _BATCH or n_fitted(min(counts)) < n_fitted(max(counts))):
            yield batch
            batch = []
        batch.append(start)
    if batch:
        yield batch

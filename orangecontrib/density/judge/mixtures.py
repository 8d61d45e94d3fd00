"""Clusters around centers: Ward's tree, k-means and Gaussian mixtures, on weighted points.

A pool needs about a hundred short fits from given starts, which scikit-learn's would spend on
checking their input. Its mixtures also take no weights.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy.sparse import csc_array
from scipy.spatial.distance import pdist, squareform

from ..core.arrays import Floats, Ints
from ..core.merging.merge_tree import MergeTree
from ..core.parallel import CACHED_VALUES, blocks
from .sample import priority_sample

MAX_CENTERS = 200  # clusters; bounds the memory and the time of whatever needs their centers
_WARD_CELLS = 800  # its time grows with their square
_FITTED_POINTS = 1_500  # enough to place thirty centers
_POINTS_PER_CLUSTER = 50
_GAUSSIAN_AXES = 20  # more would leave a cluster of a small table with too few rows per axis
_ROUNDS = 12
_DENSE_WORK = 150_000  # products; up to here, making a sparse matrix takes longer
_SETTLED = 0.002  # the share of the mass that still moves in a round


def cluster_sizes(labels: Ints, weights: Floats) -> Floats:
    return np.bincount(labels, weights).astype(float, copy=False)


def cluster_sums(labels: Ints, weights: Floats, values: Floats) -> Floats:
    """Return the weighted sum of each cluster's values."""
    if (count := labels.max() + 1) * values.size < _DENSE_WORK:
        return (weights * (labels == np.arange(count)[:, None])) @ values
    return csc_array((weights, labels, np.arange(len(labels) + 1))) @ values


def cluster_means(labels: Ints, weights: Floats, values: Floats) -> Floats:
    return cluster_sums(labels, weights, values) / np.bincount(labels, weights)[:, None]


def nearest_center(values: Floats, centers: Floats) -> Ints:
    halves, found = (centers**2).sum(axis=1) / 2, np.empty(len(values), dtype=np.intp)
    for block in blocks(len(values), CACHED_VALUES // len(centers)):
        closeness = values[block] @ centers.T
        closeness -= halves
        found[block] = closeness.argmax(axis=1)
    return found


def k_means(values: Floats, weights: Floats, centers: Floats) -> Ints:
    """Run Lloyd's rounds from the given centers. One that loses all its points stays in place."""
    fitted, weights = _fitted(weights, len(centers))
    some, centers, labels = values[fitted], centers.copy(), np.full(len(fitted), -1)
    for _ in range(_ROUNDS):
        before, labels = labels, nearest_center(some, centers)
        if weights @ (labels != before) < _SETTLED:
            break
        sizes = np.bincount(labels, weights)
        held = np.flatnonzero(sizes)
        centers[held] = cluster_sums(labels, weights, some)[held] / sizes[held, None]
    return nearest_center(values, centers)


def _fitted(weights: Floats, n_clusters: int) -> tuple[Ints, Floats]:
    chosen, mass = priority_sample(weights, max(_FITTED_POINTS, _POINTS_PER_CLUSTER * n_clusters))
    return chosen, mass / mass.sum()


@dataclass(frozen=True, eq=False)
class Ward:
    """Ward's tree of small cells of points. Its cuts start k-means with a center in every group."""

    values: Floats
    weights: Floats
    cells: Ints
    tree: MergeTree
    jumps: Floats  # for 2, 3, ... clusters: the log ratio of the last merge undone to the next

    @classmethod
    def of(cls, values: Floats, weights: Floats, n_cells: int = _WARD_CELLS) -> Self:
        seeds = values[priority_sample(weights, n_cells)[0]]
        cells = np.unique(nearest_center(values, seeds), return_inverse=True)[1]
        tree, costs = _ward(cluster_means(cells, weights, values), cluster_sizes(cells, weights))
        # Among the first merges, costs jump by chance.
        jumps = -np.diff(np.log(costs[::-1][:MAX_CENTERS] + 1e-9))
        return cls(values, weights, cells, tree, jumps)

    def cut(self, n_clusters: int) -> Ints:
        centers = cluster_means(self.tree.cut(n_clusters)[self.cells], self.weights, self.values)
        return k_means(self.values, self.weights, centers)


def _ward(centers: Floats, sizes: Floats) -> tuple[MergeTree, Floats]:
    """Return the tree and its rising costs. Each round merges all mutually cheapest pairs."""
    n_leaves = n_nodes = len(sizes)
    nodes, floors = np.arange(n_leaves), np.zeros(n_leaves)
    merges, costs = np.empty((n_leaves - 1, 2), dtype=np.intp), np.empty(n_leaves - 1)
    while len(nodes) > 1:
        table = squareform(pdist(centers, "sqeuclidean"))
        table /= 1 / sizes + 1 / sizes[:, None]
        np.fill_diagonal(table, np.inf)
        partners, each = table.argmin(axis=1), np.arange(len(nodes))
        kept = np.flatnonzero((partners[partners] == each) & (each < partners))
        gone, made = partners[kept], n_nodes + np.arange(len(kept))
        # Rounding must not put a merge before those of its parts.
        floors[kept] = np.max([table[kept, gone], floors[kept], floors[gone]], axis=0)
        costs[made - n_leaves], merges[made - n_leaves] = floors[kept], nodes[np.c_[kept, gone]]
        sizes[kept] += sizes[gone]
        centers[kept] += (centers[gone] - centers[kept]) * (sizes[gone] / sizes[kept])[:, None]
        nodes[kept], n_nodes = made, n_nodes + len(kept)
        left = np.delete(each, gone)
        centers, sizes, nodes, floors = centers[left], sizes[left], nodes[left], floors[left]
    order = np.argsort(costs, kind="stable")
    renumbered = np.append(np.arange(n_leaves), n_leaves + np.argsort(order))
    return MergeTree(n_leaves, np.sort(renumbered[merges[order]])), costs[order]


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
    def of(cls, axes: Floats, weights: Floats, n_axes: int = _GAUSSIAN_AXES) -> Self:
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

    def refine(self, labels: Ints, common: float) -> Ints:
        """Move the boundaries. `common` is how far all clusters share one covariance, 0 to 1."""
        fitted, weights = _fitted(self.weights, labels.max() + 1)
        products = self.products[fitted] if len(fitted) < len(labels) else self.products
        members = (labels[fitted] == np.arange(labels.max() + 1)[:, None]) * weights
        for _ in range(_ROUNDS):
            factors = self.log_density_factors(members @ products, common)
            before, members = members, factors @ products.T
            members -= members.max(axis=0)
            np.exp(members.clip(-30, out=members), out=members)
            members *= weights / members.sum(axis=0)
            if np.abs(members - before).sum() < 2 * _SETTLED:
                break
        return (self.products @ factors.T).argmax(axis=1)

    def log_density_factors(self, sums: Floats, common: float) -> Floats:
        sizes, means, scatter = self.moments(sums)
        shared, identity = scatter.sum(axis=0), np.eye(self.n_axes)
        # A little of a sphere keeps constant columns from collapsing a cluster.
        shared += (0.2 * common * np.trace(shared) / self.n_axes + 1e-10) * identity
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

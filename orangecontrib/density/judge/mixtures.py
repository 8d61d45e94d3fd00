"""Clusters around centers: Ward's tree and k-means, on weighted points.

A pool needs about a hundred short fits from given starts, which scikit-learn's would spend on
checking their input.
"""

from dataclasses import dataclass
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
ROUNDS = 12
_DENSE_WORK = 150_000  # products; up to here, making a sparse matrix takes longer
SETTLED = 0.002  # the share of the mass that still moves in a round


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
    fitted, weights = fitted_points(weights, n_fitted(len(centers)))
    some, centers, labels = values[fitted], centers.copy(), np.full(len(fitted), -1)
    for _ in range(ROUNDS):
        before, labels = labels, nearest_center(some, centers)
        if weights @ (labels != before) < SETTLED:
            break
        sizes = np.bincount(labels, weights)
        held = np.flatnonzero(sizes)
        centers[held] = cluster_sums(labels, weights, some)[held] / sizes[held, None]
    return nearest_center(values, centers)


def n_fitted(n_clusters: int) -> int:
    return max(_FITTED_POINTS, _POINTS_PER_CLUSTER * n_clusters)


def fitted_points(weights: Floats, size: int) -> tuple[Ints, Floats]:
    chosen, mass = priority_sample(weights, size)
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

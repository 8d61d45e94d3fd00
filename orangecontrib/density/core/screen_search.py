"""Euclidean neighbor search by matrix products, the fastest way in many dimensions.

Targets are grouped into cells, and cells out of a query's reach are skipped. A float32 product
bounds the remaining distances from below; the few survivors are measured exactly.
"""

import numpy as np

from .arrays import Floats, Ints
from .distances import Metric
from .neighbors import CACHED_VALUES, Neighbors, Search
from .parallel import blocks, parallel_map

_CELL_SIZE = 700
_PRODUCT_SIZE = 1_000_000  # entries screened at once
_WORK_PER_TASK = 10_000_000_000  # multiplications; keeps cancelling quick
_TINY = 1e-30  # covers float32 underflow


class _Screen:
    """Lower bounds on the squared distances from nearby queries to some of the targets."""

    def __init__(self, queries: Floats, targets: Floats, chosen: Ints, radius: float) -> None:
        """`radius` is a rough upper limit of the distances; it keeps float32 in range."""
        n_columns = queries.shape[1]
        self.error = (n_columns + 8) * 2.0**-23
        self.unit = 2.0 ** np.ceil(np.log2(max(radius, 1e-150)))
        # Rounding grows with the distance from the origin, so put that among the queries.
        origin = np.median(queries[:: 1 + len(queries) // 16], axis=0)

        def place(rows: Floats, into: Floats) -> Floats:
            rows -= origin
            placed = np.multiply(rows, 1 / self.unit, out=into[:, :-2], casting="same_kind")
            return np.einsum("ij,ij->i", placed, placed)

        # Two more columns add both squared norms within the product itself.
        self.left = np.ones((len(queries), n_columns + 2), dtype=np.float32)
        self.norms = place(queries.copy(), self.left)
        self.left[:, :-2] *= -2
        self.left[:, -2] = (1 - self.error) * self.norms
        self.right = np.ones((len(chosen), n_columns + 2), dtype=np.float32)
        for block in blocks(len(chosen), CACHED_VALUES // n_columns):
            norms = place(targets.take(chosen[block], axis=0), self.right[block])
            self.right[block, -1] = (1 - self.error) * norms

    def bounds(self, rows: slice, k: int) -> tuple[Floats, Floats]:
        """Return the lower bounds, and for each query an upper bound on its k-th distance."""
        lower = self.left[rows] @ self.right.T
        # The k-th of the minima of many groups is barely above the k-th value, and far cheaper.
        n_groups = min(lower.shape[1], max(512, 8 * k))
        depth = lower.shape[1] // n_groups
        minima = lower[:, : depth * n_groups].reshape(len(lower), depth, n_groups).min(axis=1)
        minima.partition(k - 1, axis=1)
        slack = 6 * self.error * self.norms[rows] + _TINY
        return lower, (minima[:, k - 1] + slack) / (1 - 5 * self.error)


class ScreenSearch(Search):
    def __init__(self, metric: Metric, targets: Floats) -> None:
        super().__init__(metric, targets)
        n_cells = max(1, len(targets) // _CELL_SIZE)
        self.origin = targets.mean(axis=0)
        self.pivots = self._spread_pivots(n_cells)
        self.cell_of, gaps = self._nearest_pivot(targets)
        self.sizes = np.bincount(self.cell_of, minlength=n_cells)
        self.radii = np.zeros(n_cells)
        np.maximum.at(self.radii, self.cell_of, gaps)

    def _spread_pivots(self, n_cells: int) -> Floats:
        """Take one k-means step on a sample, since central pivots give small cells."""
        sample = self.targets[np.random.default_rng(0).choice(len(self.targets), 16 * n_cells)]
        self.pivots = sample[:n_cells] - self.origin
        cell_of, _ = self._nearest_pivot(sample)
        sums = self.pivots.copy()
        np.add.at(sums, cell_of, sample - self.origin)
        return sums / (1 + np.bincount(cell_of, minlength=n_cells))[:, None]

    def _to_pivots(self, rows: Floats) -> tuple[Floats, Floats]:
        """Return squared distances to the pivots, and for each row the most they can be off."""
        centered = rows - self.origin
        norms = np.einsum("ij,ij->i", centered, centered)
        pivot_norms = np.einsum("ij,ij->i", self.pivots, self.pivots)
        squared = centered @ (-2 * self.pivots.T)
        squared += pivot_norms
        squared += norms[:, None]
        return squared, (rows.shape[1] + 8) * 2.0**-50 * (norms + pivot_norms.max())

    def _nearest_pivot(self, rows: Floats) -> tuple[Ints, Floats]:
        """Return each row's cell, and an upper bound on its distance to that cell's pivot."""

        def locate(block: slice) -> tuple[Ints, Floats]:
            squared, error = self._to_pivots(rows[block])
            cells = squared.argmin(axis=1)
            return cells, np.sqrt(squared[np.arange(len(cells)), cells] + error)

        size = 2 * CACHED_VALUES // max(self.pivots.shape)
        cells, gaps = zip(*parallel_map(locate, blocks(len(rows), size), 0.01), strict=True)
        return np.concatenate(cells), np.concatenate(gaps)

    def _fill(self, queries: Floats, found: Neighbors) -> None:
        cell_of = self.cell_of if queries is self.targets else self._nearest_pivot(queries)[0]
        order = np.argsort(cell_of, kind="stable")
        size = min(2 * _CELL_SIZE, max(64, _WORK_PER_TASK // self.targets.size))
        tasks = [
            rows[block]
            for rows in np.split(order, np.flatnonzero(np.diff(cell_of[order])) + 1)
            for block in blocks(len(rows), size)
        ]
        parallel_map(lambda rows: self._query(queries, rows, found), tasks, self._share(queries))

    def _within_reach(self, origins: Floats, k: int) -> tuple[Ints, float]:
        """Return the targets that may be among the k nearest, and a limit on their distance."""
        squared, error = self._to_pivots(origins)
        farthest = np.sqrt(squared.max(axis=0) + error.max()) + self.radii
        by_distance = np.argsort(squared.mean(axis=0))
        first = by_distance[: 1 + np.searchsorted(self.sizes[by_distance].cumsum(), 2 * k)]
        wanted = np.zeros(len(self.pivots), dtype=bool)
        wanted[first] = True
        if not wanted.all():
            closest = np.flatnonzero(wanted[self.cell_of])
            closest = closest[:: 1 + len(closest) // max(_CELL_SIZE, 4 * k)]
            screen = _Screen(origins, self.targets, closest, farthest[first].max())
            reach = np.sqrt(screen.bounds(slice(None), k)[1], dtype=float) * screen.unit
            wanted |= (squared - error[:, None] <= (reach[:, None] + self.radii) ** 2).any(axis=0)
        return np.flatnonzero(wanted[self.cell_of]), farthest[wanted].max()

    def _query(self, queries: Floats, rows: Ints, found: Neighbors) -> None:
        origins = queries.take(rows, axis=0)
        chosen, radius = self._within_reach(origins, found.k)
        screen = _Screen(origins, self.targets, chosen, radius)
        for block in blocks(len(rows), max(32, _PRODUCT_SIZE // len(chosen))):
            lower, upper = screen.bounds(block, found.k)
            row, column = np.divmod(np.flatnonzero(lower <= upper[:, None]), len(chosen))
            best = self._rank_pairs(origins[block], row, chosen[column], found.k)
            found.indices[rows[block]] = best.indices
            found.distances[rows[block]] = best.distances

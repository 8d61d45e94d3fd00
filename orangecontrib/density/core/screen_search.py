"""Euclidean neighbor search by matrix products, the fastest way in many dimensions.

Targets are grouped into cells, and cells out of a query's reach are skipped. A float32 product
bounds the remaining distances from below; the few survivors are measured exactly.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np

from .arrays import Bools, Floats, Ints
from .distances import Minkowski
from .neighbors import CACHED_VALUES, Neighbors, Search
from .parallel import blocks, parallel_map
from .tree_search import TreeSearch

R = TypeVar("R")
#: Rows of the queries, some targets, and a mark for each pair of the two.
Tile = tuple[Ints, Ints, Bools]

_CELL_SIZE = 700
_PRODUCT_SIZE = 1_000_000  # entries screened at once
_WORK_PER_TASK = 10_000_000_000  # multiplications; keeps cancelling quick
_QUERIES_PER_TASK = 100  # fewer would not repay setting up a screen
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

    def lower_bounds(self, rows: slice) -> Floats:
        return self.left[rows] @ self.right.T

    def _kth_bound(self, rows: slice, lower: Floats, k: int) -> Floats:
        # The k-th of the minima of many groups is barely above the k-th value, and far cheaper.
        depth = max(1, lower.shape[1] // max(256, 8 * k))
        n_groups = lower.shape[1] // depth
        minima = lower[:, : depth * n_groups].reshape(len(lower), depth, n_groups).min(axis=1)
        minima.partition(k - 1, axis=1)
        slack = 6 * self.error * self.norms[rows] + _TINY
        return (minima[:, k - 1] + slack) / (1 - 5 * self.error)

    def reach(self, k: int) -> Floats:
        """Return an upper bound on each query's k-th distance."""
        upper = self._kth_bound(slice(None), self.lower_bounds(slice(None)), k)
        return np.sqrt(upper, dtype=float) * self.unit

    def survivors(self, rows: slice, k: int) -> tuple[Ints, Ints]:
        """Return the (row, column) of every target that may be among the k nearest."""
        lower = self.lower_bounds(rows)
        upper = self._kth_bound(rows, lower, k)
        # Few pass, so it pays to skip the marks eight at a time.
        words = np.zeros(lower.size // 8 + 1, dtype=np.uint64)
        np.less_equal(
            lower, upper[:, None], out=words.view(bool)[: lower.size].reshape(lower.shape)
        )
        marked = np.flatnonzero(words != 0)
        hits = np.flatnonzero(words.take(marked).view(bool))
        passed = marked.take(hits >> 3) << 3 | hits & 7
        row = passed // lower.shape[1]
        return row, passed - row * lower.shape[1]


class ScreenSearch(Search):
    metric: Minkowski

    def __init__(self, metric: Minkowski, targets: Floats) -> None:
        super().__init__(metric, targets)
        n_cells = max(1, len(targets) // _CELL_SIZE)
        self.origin = targets.mean(axis=0)
        self.pivots = self._spread_pivots(n_cells)
        self.cell_of, gaps = self._nearest_pivot(targets)
        self.sizes = np.bincount(self.cell_of, minlength=n_cells)
        self.members = np.split(np.argsort(self.cell_of, kind="stable"), self.sizes.cumsum()[:-1])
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

    def _tasks(self, cell_of: Ints) -> list[Ints]:
        """Group queries by their cells. Sparse queries gather around a few far-apart cells."""
        occupied = np.flatnonzero(np.bincount(cell_of))
        leader_of = np.arange(len(self.pivots))
        if (n_leaders := 1 + len(cell_of) // _QUERIES_PER_TASK) < len(occupied) // 2:
            pivots, gaps = self.pivots[occupied], np.full(len(occupied), np.inf)
            for leader in range(n_leaders):
                to_leader = np.square(pivots - pivots[gaps.argmax()]).sum(axis=1)
                leader_of[occupied[to_leader < gaps]] = leader
                gaps = np.minimum(gaps, to_leader)
        leaders = leader_of[cell_of]
        order = np.argsort(leaders, kind="stable")
        size = min(2 * _CELL_SIZE, max(64, _WORK_PER_TASK // self.targets.size))
        return [
            rows[block]
            for rows in np.split(order, np.flatnonzero(np.diff(leaders[order])) + 1)
            for block in blocks(len(rows), size)
        ]

    def _fill(self, queries: Floats, found: Neighbors) -> None:
        cell_of = self.cell_of if queries is self.targets else self._nearest_pivot(queries)[0]
        tasks = self._tasks(cell_of)
        if self._tree_is_faster(queries, tasks, found.k):
            self._tree._fill(queries, found)
        else:
            parallel_map(
                lambda rows: self._query(queries, rows, found), tasks, self._share(queries)
            )

    @cached_property
    def _tree(self) -> TreeSearch:
        return TreeSearch(self.metric, self.targets)

    def _tree_is_faster(self, queries: Floats, tasks: list[Ints], k: int) -> bool:
        """In one large cloud, few cells are out of reach. Try a few tasks to find out."""
        # A walk through a tree takes about as long as screening this many targets.
        walk = 1100 * k**0.6 * 1.6 ** (min(queries.shape[1], 40) - 4)
        if len(self.targets) < walk or len(queries) < len(self.targets) // 16:
            return False
        probes = tasks[:: 1 + len(tasks) // 4]
        return bool(np.mean([len(self._near(queries[rows], k)[0]) for rows in probes]) > walk)

    def _near(self, origins: Floats, k: int) -> tuple[Ints, float]:
        """Return the targets that may be among the k nearest, and a limit on their distance."""
        squared, error = self._to_pivots(origins)
        by_distance = np.argsort(squared.mean(axis=0))
        first = by_distance[: 1 + np.searchsorted(self.sizes[by_distance].cumsum(), 2 * k)]
        reach = np.full(len(origins), np.inf)
        if len(first) < len(self.pivots):
            closest, radius = self._members(first, squared, error)
            closest = closest[:: 1 + len(closest) // max(_CELL_SIZE, 4 * k)]
            reach = _Screen(origins, self.targets, closest, radius).reach(k)
        return self._within(reach, squared, error)

    def _within(self, reach: Floats, squared: Floats, error: Floats) -> tuple[Ints, float]:
        """Return the same for the targets that may lie within the reach of a query."""
        wanted = (squared - error[:, None] <= (reach[:, None] + self.radii) ** 2).any(axis=0)
        return self._members(np.flatnonzero(wanted), squared, error)

    def _members(self, cells: Ints, squared: Floats, error: Floats) -> tuple[Ints, float]:
        farthest = np.sqrt(squared[:, cells].max(axis=0) + error.max()) + self.radii[cells]
        return np.concatenate([self.members[cell] for cell in cells]), farthest.max()

    def _query(self, queries: Floats, rows: Ints, found: Neighbors) -> None:
        origins = queries.take(rows, axis=0)
        chosen, radius = self._near(origins, found.k)
        screen = _Screen(origins, self.targets, chosen, radius)
        for block in blocks(len(rows), max(32, _PRODUCT_SIZE // len(chosen))):
            row, column = screen.survivors(block, found.k)
            best = self._rank_pairs(origins[block], row, chosen[column], found.k)
            found.indices[rows[block]] = best.indices
            found.distances[rows[block]] = best.distances

    def map_within(self, origins: Ints, radii: Floats, visit: Callable[[Tile], R]) -> list[R]:
        """Visit tiles that mark at least the targets within radii[i] of the target origins[i]."""

        def screen_task(rows: Ints) -> list[R]:
            queries = self.targets.take(origins[rows], axis=0)
            # No Manhattan distance is below the Euclidean. The margin covers float32 rounding.
            reach = self.metric.to_sum(radii[rows]) ** (1 / self.metric.power) * (1 + 1e-6)
            chosen, radius = self._within(reach, *self._to_pivots(queries))
            screen = _Screen(queries, self.targets, chosen, radius)
            upper = np.square(np.minimum(reach / screen.unit, 2)).astype(np.float32) + _TINY
            return [
                visit((rows[block], chosen, screen.lower_bounds(block) <= upper[block, None]))
                for block in blocks(len(rows), _PRODUCT_SIZE // len(chosen))
            ]

        return list(chain(*parallel_map(screen_task, self._tasks(self.cell_of[origins]))))

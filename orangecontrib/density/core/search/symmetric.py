"""Screen all pairs of a group of points, computing each pair once.

The points are dealt into slots. One pass over half of the pairs finds each point's least bound in
every slot. The k-th least of those limits its radius, and only about k slots come within the limit.
A second pass looks into just those.
"""

from threading import Lock

import numpy as np

from ..arrays import Ints, Singles
from ..parallel import blocks, parallel_map
from .distance_bounds import PRODUCT_SIZE, DistanceBounds, least, slots_for

_TILE = 1024  # points along a side
_DEPTH = 8  # points of a tile in each slot
_MOST_NEIGHBORS = 64
_ROWS_AT_ONCE = 6_000
_TASKS_PER_TILE = 16
_FAR = 1e30


def pays_off(n_points: int, k: int) -> bool:
    """With more neighbors, the second pass would repeat much of the first."""
    return k <= _MOST_NEIGHBORS and n_points >= max(2 * _TILE, 100 * k)


class SymmetricScreen:
    """`bounds` must have the same points as queries and as targets, in random order."""

    def __init__(self, bounds: DistanceBounds, k: int) -> None:
        self.bounds, n_points = bounds, len(bounds.left)
        n_tiles = -(-n_points // _TILE)
        width = -(-n_points // (n_tiles * _DEPTH))
        left, right = (
            _padded(side, n_tiles * _DEPTH * width, column).reshape(n_tiles, _DEPTH * width, -1)
            for side, column in ((bounds.left, -2), (bounds.right, -1))
        )
        # A tile has `width` slots, and shares them with every `n_folds`-th other tile.
        n_folds = min(n_tiles, -(-slots_for(k) // width))
        minima = np.full((n_tiles, _DEPTH * width, n_folds, width), _FAR, dtype=np.float32)
        lock = Lock()

        def fold(task: tuple[int, range]) -> None:
            a, others = task
            for b in others:
                lower = left[a] @ right[b].T
                from_a = least(lower.reshape(-1, _DEPTH, width), axis=1)
                from_b = least(lower.reshape(_DEPTH, width, -1), axis=0).T
                with lock:
                    for own, other, found in ((a, b, from_a), (b, a, from_b)):
                        known = minima[own, :, other % n_folds]
                        np.minimum(known, found, out=known)

        step = 1 + n_tiles // _TASKS_PER_TILE
        tasks = [
            (a, range(b, n_tiles)[:step]) for a in range(n_tiles) for b in range(a, n_tiles, step)
        ]
        parallel_map(fold, tasks, 0.7)
        self.k, self.minima = k, minima.reshape(-1, n_folds * width)[:n_points]
        # Spare places, which no point holds, make all slots equally large.
        places = np.arange(-(-n_tiles // n_folds) * n_folds * _DEPTH * width)
        slots = places.reshape(-1, n_folds, _DEPTH, width).transpose(1, 3, 0, 2)
        self.slots = slots.reshape(n_folds * width, -1).clip(max=n_points)
        self.rights = _padded(bounds.right, n_points + 1, -1)[self.slots].transpose(0, 2, 1)

    def tasks(self) -> list[slice]:
        """Return an even number of equal parts of the rows, for `candidates`."""
        n_points = len(self.minima)
        return blocks(n_points, 1 + n_points // (2 + n_points // _ROWS_AT_ONCE // 2 * 2))

    def candidates(self, rows: slice) -> tuple[Ints, Ints]:
        """Return the (row, column) of every point that may be among the k nearest."""
        minima, left = self.minima[rows], self.bounds.left[rows]
        upper = self.bounds.limit(rows, minima, self.k)[:, None]
        slots, askers = np.divmod(np.flatnonzero((minima <= upper).T), len(minima))
        starts, found = slots.searchsorted(np.arange(len(self.slots) + 1)).tolist(), []
        # Threads hinder each other in short calls, so only the product is made slot by slot.
        n_values = len(slots) * max(self.rights.shape[1:])
        for batch in blocks(len(self.slots), len(self.slots) * PRODUCT_SIZE // (2 * n_values)):
            first, last = starts[batch.start], starts[batch.stop]
            asking = askers[first:last]
            lefts = left.take(asking, axis=0)
            lower = np.empty((len(asking), self.slots.shape[1]), dtype=np.float32)
            for slot in range(batch.start, batch.stop):
                own = slice(starts[slot] - first, starts[slot + 1] - first)
                np.matmul(lefts[own], self.rights[slot], out=lower[own])
            pair, place = np.divmod(
                np.flatnonzero(lower <= upper.take(asking, axis=0)), lower.shape[1]
            )
            found.append((asking.take(pair), self.slots[slots.take(first + pair), place]))
        row, column = map(np.concatenate, zip(*found, strict=True))
        order = row.astype(np.uint16).argsort(kind="stable")
        return row.take(order), column.take(order)


def _padded(side: Singles, n_rows: int, norm_column: int) -> Singles:
    """Add rows that are far from all others."""
    extra = np.zeros((n_rows - len(side), side.shape[1]), dtype=np.float32)
    extra[:, norm_column] = _FAR
    return np.vstack([side, extra])

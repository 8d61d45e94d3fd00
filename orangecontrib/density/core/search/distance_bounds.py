"""Bounds on many squared distances at once, from one float32 matrix product."""

import numpy as np

from ..arrays import Floats, Ints
from ..parallel import CACHED_VALUES, blocks

PRODUCT_SIZE = 1_000_000  # distances bounded at once
TINY = 1e-30  # covers float32 underflow


def upper_bound(lower: Floats, norms: Floats, error: float) -> Floats:
    """Return the most that a squared distance can be, from its lower bound and its query's norm."""
    return (lower + (6 * error * norms + TINY)) / (1 - 5 * error)


class DistanceBounds:
    """Lower bounds on the squared distances from nearby queries to some of the targets."""

    def __init__(self, queries: Floats, targets: Floats, chosen: Ints, farthest: float) -> None:
        """`farthest` is a rough limit of the distances; it keeps float32 in range."""
        n_columns = queries.shape[1]
        self.error = (n_columns + 8) * 2.0**-23
        self.unit = 2.0 ** np.ceil(np.log2(max(farthest, 1e-150)))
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
        # Split a row into many groups. The k-th least of their minima is at least the row's
        # k-th least value, seldom more, and far quicker to find.
        depth = max(1, lower.shape[1] // max(256, 8 * k))
        n_groups = lower.shape[1] // depth
        minima = lower[:, : depth * n_groups].reshape(len(lower), depth, n_groups).min(axis=1)
        minima.partition(k - 1, axis=1)
        return upper_bound(minima[:, k - 1], self.norms[rows], self.error)

    def radius_limits(self, k: int) -> Floats:
        """Return an upper bound on each query's distance to its k-th nearest target."""
        upper = self._kth_bound(slice(None), self.lower_bounds(slice(None)), k)
        return np.sqrt(upper, dtype=float) * self.unit

    def candidates(self, rows: slice, k: int) -> tuple[Ints, Ints]:
        """Return the (row, column) of every target that may be among the k nearest."""
        lower = self.lower_bounds(rows)
        upper = self._kth_bound(rows, lower, k)
        # Few targets pass, so read eight booleans as one word, and skip the words that are 0.
        words = np.zeros(lower.size // 8 + 1, dtype=np.uint64)
        np.less_equal(
            lower, upper[:, None], out=words.view(bool)[: lower.size].reshape(lower.shape)
        )
        marked = np.flatnonzero(words != 0)
        hits = np.flatnonzero(words.take(marked).view(bool))
        passed = marked.take(hits >> 3) << 3 | hits & 7
        row = passed // lower.shape[1]
        return row, passed - row * lower.shape[1]

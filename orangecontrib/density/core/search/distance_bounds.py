"""Bounds on many squared distances at once, from one float32 matrix product."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, Singles
from ..parallel import CACHED_VALUES, blocks
from ..progress import checkpoint

PRODUCT_SIZE = 1_000_000  # distances bounded at once
TINY = 1e-30  # covers float32 underflow


def upper_bound(lower: np.ndarray, norms: np.ndarray, error: float) -> Floats:
    """Return the most that a squared distance can be, from its lower bound and its query's norm."""
    return (lower + (6 * error * norms + TINY)) / (1 - 5 * error)


def slots_for(k: int) -> int:
    """Deal values into this many slots, and the k-th least of their minima is seldom far above
    the k-th least value. It is never below, and far quicker to find.
    """
    return max(256, 8 * k)


def least(bounds: Singles, axis: int) -> Singles:
    """Return the minimum, or any negative value. From 0 up, floats sort as their bits do."""
    return bounds.view(np.int32).min(axis=axis).view(np.float32)  # twice as fast


class DistanceBounds:
    """Lower bounds on the squared distances from nearby queries to some of the targets."""

    def __init__(self, queries: Floats, targets: Floats, chosen: Ints, farthest: float) -> None:
        """`farthest` is a rough limit of the distances; it keeps float32 in range."""
        self.error = (queries.shape[1] + 8) * 2.0**-23
        self.unit = 2.0 ** np.ceil(np.log2(max(farthest, 1e-150)))
        self._place(queries, targets, chosen)

    def _place(self, queries: Floats, targets: Floats, chosen: Ints) -> None:
        n_columns = queries.shape[1]
        # Rounding grows with the distance from the origin, so put that among the queries.
        origin = np.median(queries[:: 1 + len(queries) // 16], axis=0)

        def placed(values: Floats, rows: Ints, norm_column: int) -> tuple[Singles, Singles]:
            """Two more columns add both squared norms within the product itself."""
            side = np.empty((len(rows), n_columns + 2), np.float32)
            norms = np.empty(len(rows), np.float32)
            for block in blocks(len(rows), CACHED_VALUES // n_columns):
                checkpoint()
                part = values.take(rows[block], axis=0)
                part -= origin
                part = np.multiply(part, 1 / self.unit, out=side[block, :-2], casting="same_kind")
                norms[block] = np.einsum("ij,ij->i", part, part)
            side[:, -2:] = 1
            side[:, norm_column] = (1 - self.error) * norms
            return side, norms

        self.left, self.norms = placed(queries, np.arange(len(queries)), -2)
        self.right, self.target_norms = placed(targets, chosen, -1)
        self.left[:, :-2] *= -2
        self._terms = self.left[:, -2], self.right[:, -1]

    def break_ties(self, query_places: Floats, target_places: Floats) -> None:
        """Call this only if all values are whole. Then nothing is rounded, unless they are large.

        Squared distances are whole too, so adding a fraction for each end's place, from 0 to 1,
        only ranks the ties. It leaves few candidates among the many ties of 0/1 rows.
        """
        largest = float(max(self.norms.max(), self.target_norms.max())) * self.unit**2
        steps = 2.0 ** (22 - np.frexp(4 * largest + 1)[1])  # the bits that the sums leave free
        if steps >= 4 and self.unit < 2**20:
            self.error = 0
            ends = (self.norms, query_places), (self.target_norms, target_places)
            for column, (norms, places) in zip(self._terms, ends, strict=True):
                column[:] = norms + np.floor(places * steps) / (2 * steps * self.unit**2)

    def lower_bounds(self, rows: slice) -> np.ndarray:
        return self.left[rows] @ self.right.T

    def _kth_bound(self, rows: slice, lower: Singles, k: int) -> Floats:
        depth = max(1, lower.shape[1] // slots_for(k))
        n_slots = lower.shape[1] // depth
        dealt = lower[:, : depth * n_slots].reshape(len(lower), depth, n_slots)
        return self.limit(rows, least(dealt, axis=1), k)

    def limit(self, rows: slice, minima: Singles, k: int) -> Floats:
        """Return a limit of each row's k-th squared distance, from the minima of its slots."""
        kth = np.partition(minima.view(np.int32), k - 1, axis=1)[:, k - 1].view(np.float32)
        return upper_bound(kth.clip(0), self.norms[rows], self.error)

    def radius_limits(self, k: int) -> Floats:
        """Return an upper bound on each query's distance to its k-th nearest target."""
        upper = self._kth_bound(slice(None), self.lower_bounds(slice(None)), k)
        return np.sqrt(upper, dtype=float) * self.unit

    def candidates(self, rows: slice, k: int) -> tuple[Ints, Ints, Floats]:
        """Return the (row, column) of every target that may be among the k nearest.

        Also return the most that each squared distance can be. With no `error`, it is exact.
        """
        lower = self.lower_bounds(rows)
        upper = self._kth_bound(rows, lower, k)
        passed = np.flatnonzero(lower <= upper[:, None])
        row, column = np.divmod(passed, lower.shape[1])
        squares = lower.take(passed).astype(float)
        if not self.error:
            return row, column, np.floor(squares * self.unit**2)
        return row, column, upper_bound(squares, self.norms[rows][row], self.error) * self.unit**2


class SparseBounds(DistanceBounds):
    """The same for targets that are mostly zeros, and queries around the origin."""

    def _place(self, queries: Floats, targets: csr_array, chosen: Ints) -> None:
        left, right = (
            (side * (1 / self.unit)).astype(np.float32)
            for side in (sparse_rows(queries), targets[chosen])
        )
        self.norms, self.target_norms = left.power(2).sum(axis=1), right.power(2).sum(axis=1)
        self._sides = -2 * left, right.T.tocsr()
        self._terms = (1 - self.error) * self.norms, (1 - self.error) * self.target_norms

    def lower_bounds(self, rows: slice) -> np.ndarray:
        lower = (self._sides[0][rows] @ self._sides[1]).toarray()
        lower += self._terms[1]
        lower += self._terms[0][rows, None]
        return lower


def sparse_rows(values: Floats) -> csr_array:
    filled = np.flatnonzero(values != 0)  # several times as fast as scipy's own way
    starts = filled.searchsorted(np.arange(len(values) + 1) * values.shape[1])
    return csr_array((values.take(filled), filled % values.shape[1], starts), shape=values.shape)

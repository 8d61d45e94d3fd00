"""Reduce many columns to their principal axes, as is usual for words, genes and embeddings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from sklearn.preprocessing import normalize

from ..core.arrays import Floats
from ..core.parallel import serial_blas
from ..core.projection import principal_directions
from .sheet import Header
from .transformers import DECIMALS

_LEAST_AXES, _MOST_AXES = 5, 40
_ROWS_PER_AXIS = 4  # on as many axes as there are rows, all rows would be about equally far apart
_FEW_AXES = 3  # with no more that matter, rows of length 1 would pile up at the poles


@dataclass(frozen=True, eq=False)
class Counts:
    """Weighs counts by tf-idf: damps repeats, favors rare columns, and gives each row length 1."""

    headers: tuple[Header, ...]
    idf: Floats
    unit: float  # a typical count

    def transform(self, counts: csr_array) -> csr_array:
        weighted = counts.copy()
        weighted.data = np.log1p(np.abs(counts.data) / self.unit) * self.idf[counts.indices]
        return csr_array(normalize(weighted, copy=False)) if counts.nnz else weighted


@dataclass(frozen=True, eq=False)
class Reduction:
    axes: Floats  # columns x axes
    offset: Floats  # the mean row on those axes
    longest: float  # of the training rows on those axes; 0 if rows keep their length

    @classmethod
    @serial_blas()
    def of(cls, rows: Floats | csr_array) -> Self:
        """Keep the strongest axes, each only as far as it stands out from the first one dropped.

        The first axes of measurements often show size or lighting rather than groups, so they are
        damped. Those of counts, which come as sparse rows of length 1, are the main topics.
        """
        n_rows, mean = rows.shape[0], rows.mean(axis=0)
        count = min(max(n_rows // _ROWS_PER_AXIS, _LEAST_AXES), _MOST_AXES)
        centered = _centered(rows, mean)
        spreads, axes = principal_directions(centered, count)
        noise = spreads[count] if len(spreads) > count else 0
        if not len(kept := np.flatnonzero(spreads - noise > 1e-4 * spreads[0] + 1e-10)):
            return cls(np.zeros((len(mean), 1)), np.zeros(1), 0)
        spreads = spreads[kept]
        signal = spreads**2 - noise**2
        variances = spreads - noise if isinstance(rows, np.ndarray) else signal
        weights = np.sqrt(n_rows * variances / variances.sum()) / spreads
        axes = (axes[:, kept] * weights).astype(np.float32)
        if signal.sum() ** 2 <= _FEW_AXES * signal @ signal:
            return cls(axes, mean @ axes, 0)
        return cls(axes, mean @ axes, float(np.linalg.norm(centered @ axes, axis=1).max()))

    @serial_blas()
    def apply(self, rows: Floats | csr_array) -> Floats:
        placed = rows @ self.axes.astype(float) - self.offset
        if self.longest:  # a new row that is far longer than any must not be pulled back
            lengths = np.linalg.norm(placed, axis=1, keepdims=True)
            placed /= np.where(lengths > 2 * self.longest, self.longest / 2, lengths.clip(1e-300))
        return placed.round(DECIMALS)


def _centered(rows: Floats | csr_array, mean: Floats) -> LinearOperator:
    """In single precision, which halves the time. Sparse rows stay sparse."""
    if isinstance(rows, np.ndarray):
        return aslinearoperator(np.subtract(rows, mean, out=np.empty(rows.shape, np.float32)))
    parts = rows, np.ones((rows.shape[0], 1)), mean[None]
    whole, ones, means = (aslinearoperator(part.astype(np.float32)) for part in parts)
    return whole - ones @ means

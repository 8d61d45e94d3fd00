"""Reduce many columns to their principal axes, as is usual for words, genes and embeddings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from sklearn.preprocessing import normalize

from ...core.arrays import Floats
from ...core.parallel import serial_blas
from ...core.progress import tracked

MAX_AXES = 40
_SPARE_AXES = 10
_POWER_STEPS = 4
_FEW_AXES = 3  # with no more that matter, rows of length 1 would pile up at the poles
_DECIMALS = 7  # of coordinates near 1; hides what the order of the sums changes


def tf_idf(counts: csr_array, unit: float, idf: Floats) -> csr_array:
    """Damp repeats, weigh rare columns more, and give each row length 1."""
    weighted = counts.copy()
    weighted.data = np.log1p(np.abs(counts.data) / unit) * idf[counts.indices]
    return csr_array(normalize(weighted, copy=False)) if counts.nnz else weighted


@dataclass(frozen=True, eq=False)
class Reduction:
    axes: Floats  # columns x axes
    offset: Floats  # the mean row on those axes
    longest: float  # of the training rows on those axes; 0 if rows keep their length

    @classmethod
    @serial_blas()
    def of(cls, rows: Floats | csr_array) -> Self:
        """Keep the strongest axes, each only as far as it stands out from the first one dropped."""
        mean = rows.mean(axis=0)
        ones = aslinearoperator(np.ones((rows.shape[0], 1)))
        spreads, axes = _principal_axes(
            aslinearoperator(rows) - ones @ aslinearoperator(mean[None])
        )
        noise = spreads[MAX_AXES] if len(spreads) > MAX_AXES else 0
        signal = np.maximum(spreads[:MAX_AXES] ** 2 - noise**2, 0)
        if not len(kept := np.flatnonzero(signal > 1e-12 * spreads[0] ** 2 + 1e-20)):
            return cls(np.zeros((len(mean), 1)), np.zeros(1), 0)
        shares = signal[kept] / signal.sum()
        axes = axes[:, kept] * np.sqrt(shares * rows.shape[0]) / spreads[kept]
        longest = np.linalg.norm(rows @ axes - mean @ axes, axis=1).max()
        return cls(
            axes.astype(np.float32), mean @ axes, float(longest * (shares @ shares < 1 / _FEW_AXES))
        )

    @serial_blas()
    def apply(self, rows: Floats | csr_array) -> Floats:
        placed = rows @ self.axes.astype(float) - self.offset
        if self.longest:  # a new row that is far longer than any must not be pulled back
            lengths = np.linalg.norm(placed, axis=1, keepdims=True)
            placed /= np.where(lengths > 2 * self.longest, self.longest / 2, lengths.clip(1e-300))
        return placed.round(_DECIMALS)


def _principal_axes(centered: LinearOperator) -> tuple[Floats, Floats]:
    """Subspace iteration. scikit-learn's cannot center a sparse matrix, nor be cancelled."""
    width = min(MAX_AXES + _SPARE_AXES, *centered.shape)
    axes = np.random.default_rng(0).standard_normal((centered.shape[1], width))
    for _ in tracked(range(_POWER_STEPS), _POWER_STEPS, 0.2):
        axes = centered.T @ np.linalg.qr(centered @ axes)[0]
    axes, spreads, _ = np.linalg.svd(axes, full_matrices=False)
    return spreads, axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(width)])

"""Whether a cluster is found again in another clustering of some of the rows."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.labels import NOISE

LEAST_OVERLAP = 0.75  # rows in both, over rows in either
N_RESAMPLES, SHARE_DRAWN, MOST_DRAWN = 10, 0.8, 20_000
_VERDICTS = (("Solid", 0.8), ("Fair", 0.5), ("Shaky", 0))


class Stability(NamedTuple):
    n_returns: int

    @property
    def verdict(self) -> str:
        return next(word for word, least in _VERDICTS if self.n_returns >= least * N_RESAMPLES)


def comes_back(inside: Bools, labels: Ints, in_pieces: bool) -> bool:
    """`inside` marks the cluster's rows. One that was merged may come back `in_pieces`."""
    if not inside.all() and not labels.any():  # a single cluster of all rows recovers nothing
        return False
    found = labels != NOISE
    sizes, shared = np.bincount(labels[found]), np.bincount(labels[found], inside[found])
    if in_pieces:
        is_piece = 2 * shared > sizes
        sizes, shared = sizes[is_piece].sum(keepdims=True), shared[is_piece].sum(keepdims=True)
    either = sizes + np.count_nonzero(inside) - shared
    return bool(((shared > 0) & (shared >= LEAST_OVERLAP * either)).any())

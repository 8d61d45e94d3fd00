"""Whether a cluster is found again in another clustering of some of the rows."""

import numpy as np

from ..arrays import Bools, Ints
from ..labels import NOISE

LEAST_OVERLAP = 0.75  # rows in both, over rows in either


def comes_back(inside: Bools, labels: Ints, in_pieces: bool) -> bool:
    """`inside` marks the cluster's rows. One that was merged may come back `in_pieces`."""
    if not inside.all() and not labels.any():  # one cluster of everything finds no part again
        return False
    found = labels != NOISE
    sizes, shared = np.bincount(labels[found]), np.bincount(labels[found], inside[found])
    if in_pieces:
        is_piece = 2 * shared > sizes
        sizes, shared = sizes[is_piece].sum(keepdims=True), shared[is_piece].sum(keepdims=True)
    either = sizes + np.count_nonzero(inside) - shared
    return bool(((shared > 0) & (shared >= LEAST_OVERLAP * either)).any())

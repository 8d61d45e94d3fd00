"""Read a table's features a block at a time, whether they are dense or sparse."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from Orange.data import Table
from scipy.sparse import issparse

from ..core.arrays import Floats, Ints
from ..core.parallel import CACHED_VALUES, blocks, parallel_map

R = TypeVar("R")


def map_features(table: Table, columns: Ints, work: Callable[[slice, Floats], R]) -> list[R]:
    """Return work(rows, values) for blocks of rows. Infinite values are given as missing."""
    matrix = table.X.tocsr() if issparse(table.X) else table.X

    def read(rows: slice) -> R:
        part = matrix[rows][:, columns]
        part = np.asfortranarray(part.toarray() if issparse(part) else part, dtype=float)
        part[np.isinf(part)] = np.nan
        return work(rows, part)

    size = min(32_768, 4 * CACHED_VALUES // max(1, len(columns)))
    return parallel_map(read, blocks(len(table), size), 0.02)

"""Find the distinct rows of a table or a distance matrix, in an order set by content alone."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .arrays import Floats, Ints
from .limits import InputError
from .parallel import CACHED_VALUES, blocks, parallel_map
from .progress import checkpoint

_FLAGS_PER_KEY = 32
_ASYMMETRY = 1e-6  # relative; what single precision or a text file may leave


def rank_rows(rows: Floats | Ints) -> Ints:
    """Return each row's position among the distinct rows, sorted by value."""
    # A row's place is where its run of equal rows starts. Each column sorts only the runs left.
    place = np.zeros(len(rows), dtype=np.int64)
    tied, done = np.arange(len(rows)), 0
    while len(tied) and done < rows.shape[1]:
        checkpoint()
        keys, n_columns = _leading_keys(rows[:, done : done + _FLAGS_PER_KEY], tied)
        done += n_columns
        if place[tied[0]] != place[tied[-1]]:
            keys = place[tied] * len(rows) + np.unique(keys, return_inverse=True)[1]
        order = keys.argsort()
        tied, keys = tied[order], keys[order]
        run_start = _run_starts(keys)
        place[tied] += run_start - _run_starts(place[tied])
        tied = tied[np.bincount(run_start)[run_start] > 1]
    return (np.bincount(place) > 0).cumsum()[place] - 1


def _leading_keys(columns: Floats | Ints, rows: Ints) -> tuple[np.ndarray, int]:
    """Return keys that sort the rows as the first columns do, and how many columns that is.

    Columns of two values part few rows each, so several of them make the bits of one key.
    """
    if not _is_flag(first := columns[rows, 0]):
        return first, 1
    n_flags = int(np.append(_is_flag(part := columns[rows]), False).argmin())
    bits = part[:, :n_flags] > part[:, :n_flags].min(axis=0)
    return bits @ (1 << np.arange(n_flags))[::-1], n_flags


def _is_flag(values: Floats | Ints) -> np.ndarray:
    return np.asarray(((values == values.min(axis=0)) | (values == values.max(axis=0))).all(axis=0))


def distinct(values: Ints) -> Ints:
    """As np.unique, whose hash table takes many times as long from numpy 2.3 on."""
    values = np.sort(values)
    return values[np.diff(values, prepend=values[:1] - 1) != 0]


def _run_starts(keys: np.ndarray) -> Ints:
    starts = np.arange(len(keys))
    starts[1:][keys[1:] == keys[:-1]] = 0
    return np.maximum.accumulate(starts)


def rank_matrix_rows(matrix: Floats) -> Ints:
    """Do the same for a distance matrix, where distance 0 means identical.

    Rows are ordered by their sorted distances, which do not depend on the order of the rows.
    """
    n_rows = len(matrix)
    if matrix.shape != (n_rows, n_rows):
        raise InputError("A distance matrix must be square.")

    def summarize(block: slice) -> tuple[Ints, Floats]:
        part = _checked_rows(matrix, block)
        twin = (part == 0).argmax(axis=1)
        part.sort(axis=1)
        return twin, np.column_stack([part.sum(axis=1), part[:, -1], part[:, :8]])

    parts = parallel_map(summarize, blocks(n_rows, 8 * CACHED_VALUES // n_rows))
    twins, profiles = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    links = coo_array((np.ones(n_rows), (np.arange(n_rows), twins)), shape=matrix.shape)
    group = connected_components(links, directed=False)[1]
    leader = np.unique(group, return_index=True)[1][group]
    return rank_rows(np.column_stack([profiles[leader], leader]))


def _checked_rows(matrix: Floats, block: slice) -> Floats:
    part, mirrored = matrix[block].copy(), matrix[:, block].T
    if not (np.isfinite(part).all() and np.isfinite(mirrored).all()):
        raise InputError(
            "The distance matrix has missing or infinite entries. "
            "Impute the data before computing distances, or remove those rows."
        )
    rounding = _ASYMMETRY * part.max()
    if part.min() < -rounding:
        raise InputError("Negative values in data: distances cannot be below zero.")
    if np.abs(part - mirrored).max() > rounding:
        raise InputError(
            "The distance matrix is not symmetric: the distance from A to B must equal "
            "that from B to A. Average the two directions first."
        )
    if part[:, block].diagonal().max() > rounding:
        raise InputError(
            "The distance from a row to itself must be 0. Does the matrix hold similarities?"
        )
    np.fill_diagonal(part[:, block], 0)
    return np.maximum(part, 0, out=part)

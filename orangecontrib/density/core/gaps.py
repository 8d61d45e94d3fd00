"""Fill missing values from the most similar row. A column's mean would make stripes."""

import numpy as np

from .arrays import Floats, Ints
from .distances import Minkowski
from .distinct import rank_rows
from .parallel import CACHED_VALUES, blocks, parallel_map
from .points import make_search
from .progress import tracked

_DONORS = 1_500
_CHOICES = 5  # of donors for each gap
_TIE = 1e-12  # puts equally near donors in order, which the CPU's rounding would otherwise do
_FEW_COLUMNS = 4  # up to here, rows that share a donor would show as a clump


def fill_gaps(rows: Floats) -> Floats:
    """Return the rows without NaN, whatever their order. Each must have a known value."""
    return fill_from(donors_among(rows), rows) if np.isnan(rows).any() else rows


def donors_among(rows: Floats) -> Floats:
    """Return complete rows to fill gaps from, chosen by content alone."""
    ranks = rank_rows(np.where(np.isnan(rows), np.inf, rows))
    distinct = np.empty((ranks.max() + 1, rows.shape[1]))
    distinct[ranks] = rows
    # Ties go to the first donor, which should not be the one with the least values.
    shuffled = np.random.default_rng(0).permutation(len(distinct))
    donors = _completed(distinct[shuffled[:_DONORS]], distinct)
    if rows.shape[1] > _FEW_COLUMNS:
        return donors
    others = distinct[shuffled[_DONORS:]]
    return np.vstack([donors, others[~np.isnan(others).any(axis=1)]])


def fill_from(donors: Floats, rows: Floats) -> Floats:
    """Fill each gap from the complete row that is nearest in the known columns."""
    gaps = np.isnan(rows)
    if not len(open_rows := np.flatnonzero(gaps.any(axis=1))):
        return rows
    search = _nearest_by_pattern if rows.shape[1] <= _FEW_COLUMNS else _nearest_by_product
    filled, incomplete = rows.copy(), rows[open_rows]
    nearest = search(*_near_one(donors, incomplete))
    filled[open_rows] = np.where(gaps[open_rows], donors[nearest], incomplete)
    return filled


def _near_one(donors: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """Center and shrink both alike, so that squares neither overflow nor lose their digits."""
    size = np.nanmax(np.abs(donors)) or 1
    middle = np.nanmean(donors / size, axis=0)
    with np.errstate(over="ignore"):
        return donors / size - middle, (rows / size - middle).clip(-1e100, 1e100)


def _nearest_by_pattern(donors: Floats, rows: Floats) -> Ints:
    patterns = np.isnan(rows) @ 2 ** np.arange(rows.shape[1])
    nearest, kinds = np.zeros(len(rows), dtype=np.intp), np.unique(patterns)
    for pattern in tracked(kinds, len(kinds), 0.1):
        members = np.flatnonzero(patterns == pattern)
        if (known := ~np.isnan(rows[members[0]])).any():
            # Many donors may be alike in the known columns, and ties slow a search down.
            first = np.unique(rank_rows(donors[:, known]), return_index=True)[1]
            search = make_search(Minkowski(2), np.ascontiguousarray(donors[first][:, known]))
            nearest[members] = first[search.nearest(rows[members][:, known], 1).indices[:, 0]]
    return nearest


def _nearest_by_product(donors: Floats, rows: Floats) -> Ints:
    terms = np.hstack([donors**2, -2 * donors]).T
    order = _TIE * np.arange(len(donors))

    def nearest(block: slice) -> Ints:
        part = rows[block]
        return (np.hstack([~np.isnan(part), np.nan_to_num(part)]) @ terms + order).argmin(axis=1)

    return np.concatenate(parallel_map(nearest, blocks(len(rows), CACHED_VALUES // len(donors))))


def _completed(sample: Floats, rows: Floats) -> Floats:
    """Fill a sample's gaps from each other, since complete rows may be few or all of a kind."""
    gaps = np.isnan(sample)
    if (unseen := gaps.all(axis=0)).any():  # any known value will do for so empty a column
        sample = np.where(unseen, np.fmin.reduce(rows), sample)
        gaps = np.isnan(sample)
    centered = _near_one(sample, sample)[0]
    known = np.nan_to_num(centered)
    # Where the donor has a gap too, expect the column's typical squared difference.
    squares = known**2 + gaps * np.nanvar(centered, axis=0)
    distances = ~gaps @ squares.T - 2 * known @ known.T + _TIE * np.arange(len(sample))
    # A block of blanks that is copied from one row would make a clump of its copies.
    n_choices, rng = 1 if sample.shape[1] <= _FEW_COLUMNS else _CHOICES, np.random.default_rng(0)
    completed, columns = sample.copy(), np.flatnonzero(gaps.any(axis=0))
    for column in tracked(columns, len(columns), 0.02):
        takers, givers = np.flatnonzero(gaps[:, column]), np.flatnonzero(~gaps[:, column])
        among, count = distances[np.ix_(takers, givers)], min(n_choices, len(givers))
        near = np.sort(np.argpartition(among, count - 1, axis=1)[:, :count], axis=1)
        nearest = near[np.arange(len(takers)), rng.integers(count, size=len(takers))]
        completed[takers, column] = sample[givers[nearest], column]
    return completed

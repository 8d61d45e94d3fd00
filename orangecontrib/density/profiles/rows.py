"""The rows that are most like their cluster, and those that are least."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.progress import tracked
from .columns import UNKNOWN
from .contrasts import Contrast, Membership

_UNIMPORTANT = 0.25  # the weight of a column that sets no cluster apart
# A value's surprise is its distance from the median, with the 5% or 95% quantile at 1.
_UNUSUAL = 2.0
_USUAL_DEVIATIONS = 1.645  # that unit in a normal distribution
_LEAST_UNIT = 0.5  # of the column's deviation, or all would be unusual around a tight cluster
_LEAST_ROWS = 20  # a smaller cluster has no usual range of its own
_MOST_TYPOS = 0.02  # of the rows; more outliers than that are a code for "unknown"


class UnusualRow(NamedTuple):
    row: int
    column: int  # in which it stands out most
    among_all: bool  # and not among its cluster's rows


def typical_rows(contrasts: Sequence[Contrast], members: Membership) -> list[Ints]:
    """Return each cluster's rows, first those that differ least from its others in rank.

    Columns that set no cluster apart count too, though less: without them, many rows would tie.
    """
    distances = np.zeros(len(members.labels))
    for contrast in contrasts:
        if contrast.column.is_numeric:
            ranks = contrast.overall.cumsum() - contrast.overall / 2
            apart = contrast.shares @ np.abs(ranks - ranks[:, None])
        else:
            apart = (1 - contrast.shares) / 2
        known = contrast.known[:, None]
        apart = np.column_stack([apart * known + 1 - known, known])  # the last is for UNKNOWN
        apart *= 1 if contrast.strength[:-1].any() else _UNIMPORTANT
        distances += apart[members.places, contrast.column.levels]
    return [rows[np.argsort(distances[rows], kind="stable")] for rows in members.rows[:-1]]


def unusual_rows(
    contrasts: Sequence[Contrast], members: Membership, count: int
) -> list[UnusualRow]:
    """Rank rows by their most surprising value. Those that look mistyped come first."""
    among_all = members.sizes < _LEAST_ROWS
    among_all[-1] = True
    worst, where = np.zeros(len(members.labels)), np.zeros(len(members.labels), dtype=np.intp)
    is_typo = np.zeros(len(worst), dtype=bool)
    for index, contrast in tracked(enumerate(contrasts), len(contrasts)):
        column = contrast.column
        measure = _distance_out if column.is_numeric else _rarity
        surprise = np.where(is_typo, 0, measure(contrast, members, among_all))
        if len(column.outliers) > max(2, _MOST_TYPOS * len(worst)):
            surprise[column.outliers] = 0
        else:
            is_typo[column.outliers], worst[column.outliers] = True, -1
        is_worse = surprise > worst
        worst[is_worse], where[is_worse] = surprise[is_worse], index
    rows = np.flatnonzero((worst > _UNUSUAL) | is_typo)
    rows = rows[np.lexsort((-worst[rows], ~is_typo[rows]))[:count]]
    return [UnusualRow(int(r), int(where[r]), bool(among_all[members.labels[r]])) for r in rows]


def _distance_out(contrast: Contrast, members: Membership, among_all: np.ndarray) -> Floats:
    column = contrast.column
    low, median, high, _ = np.where(among_all[:, None], column.spread, contrast.spreads).T
    least = _LEAST_UNIT * column.deviation or np.inf
    below, above = (np.maximum(np.abs(column.offsets(end, median)), least) for end in (low, high))
    offsets = column.offsets(column.values, median[members.places])
    return np.fmax(
        offsets / np.append(above, -below)[members.places + len(above) * (offsets < 0)], 0
    )


def _rarity(contrast: Contrast, members: Membership, among_all: np.ndarray) -> Floats:
    """Put a category on the same scale: as far out as a normal value that is equally rare."""
    counts = np.where(among_all[:, None], contrast.row_counts.sum(axis=0), contrast.row_counts)
    odds = np.maximum(counts.max(axis=1, keepdims=True), 1) / np.maximum(counts, 1)
    rarity = np.sqrt(2 * np.log(odds)) / _USUAL_DEVIATIONS
    levels = contrast.column.levels
    return np.where(levels == UNKNOWN, 0, rarity[members.places, levels])

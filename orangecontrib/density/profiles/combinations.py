"""Rows with two values that are ordinary alone, and odd together."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from ..core.arrays import Floats
from ..core.progress import tracked
from ..preprocess.kinds import Kind
from .columns import Column
from .describer import Describer

_MOST_NUMBERS, _MOST_CATEGORIES, _MOST_LEVELS = 30, 12, 12
_ROWS_SCREENED, _LEAST_ROWS, _PARTNERS = 5_000, 50, 3
_RELATED, _TIED = 0.5, 0.8  # rank correlations
_RARE = 0.01  # of the rows
_CLIFF = 20  # times as many rows lie just within a true limit as beyond it
_CLOSE = 0.1  # the difference of two values over their sum
_USUAL_GAP, _ODD_GAP, _LEAST_GAP = 0.98, 1.75, 0.3  # a quantile, a factor, and a share of the ranks
_EXPECTED = 50  # times as many rows would have both categories if these were unrelated
_EACH = 10  # rows for one pair of columns

Finding = tuple[int, str]


def odd_combinations(describers: Sequence[Describer]) -> Iterator[Finding]:
    """Yield rows with their reasons. The first columns are looked at."""
    numbers = [d for d in describers if d.kind is Kind.NUMBER and not d.curve][:_MOST_NUMBERS]
    for first, second, correlation in _related(numbers):
        if correlation > 0 and first.header.is_time == second.header.is_time:
            yield from _beyond_limit(first, second)
            yield from _beyond_limit(second, first)
        if abs(correlation) >= _TIED:
            yield from _off_trend(first, second, correlation > 0)
    few = [d for d in describers if d.kind is Kind.CATEGORY and d.column.n_levels <= _MOST_LEVELS]
    pairs = list(combinations(few[:_MOST_CATEGORIES], 2))
    for first, second in tracked(pairs, len(pairs)):
        yield from _rarely_together(first, second)


def _ranks(column: Column, rows: slice = slice(None)) -> Floats:
    """From -0.5 to 0.5, and NaN for no value."""
    middles = (column.counts.cumsum() - column.counts / 2) / column.counts.sum() - 0.5
    return np.append(middles, np.nan)[column.levels[rows]]


def _related(numbers: Sequence[Describer]) -> Iterator[tuple[Describer, Describer, float]]:
    """Pair each column with the few that correlate most with it."""
    if len(numbers) < 2 or (n_rows := len(numbers[0].column.levels)) < _LEAST_ROWS:
        return
    some = slice(None, None, 1 + n_rows // _ROWS_SCREENED)
    with np.errstate(all="ignore"):
        ranks = np.nan_to_num([_ranks(each.column, some) for each in numbers])
        correlations = np.nan_to_num(np.corrcoef(ranks) - np.eye(len(numbers)))
    partners = np.argsort(-np.abs(correlations).round(9), kind="stable")[:, :_PARTNERS]
    pairs = sorted({(min(i, j), max(i, j)) for i, own in enumerate(partners) for j in own})
    for i, j in tracked(pairs, len(pairs)):
        if abs(correlations[i, j]) >= _RELATED:
            yield numbers[i], numbers[j], correlations[i, j]


def _fact(describer: Describer, row: int) -> str:
    return f"{describer.name} is {describer.quoted(describer.column.values[row])}"


def _beyond_limit(part: Describer, whole: Describer) -> Iterator[Finding]:
    """Such as more accepted than applied: many rows come close to the limit, and few pass it."""
    values, limits = part.column.values, whole.column.values
    if not 0 < np.count_nonzero(values > limits) <= max(1, _RARE * len(values)):
        return
    with np.errstate(all="ignore"):
        excess = values - limits
        if not part.header.is_time:
            excess /= np.abs(values) + np.abs(limits)
    rows = np.flatnonzero(excess > 0)
    reach = min(
        np.median(excess[rows]) if len(rows) else 0, np.inf if part.header.is_time else _CLOSE
    )
    if np.count_nonzero((excess <= 0) & (excess >= -reach)) >= _CLIFF * len(rows):
        more = "later" if part.header.is_time else "more"
        rarity = f"as in only {len(rows):,} of {len(values):,} rows"
        for row in rows[np.argsort(-excess[rows], kind="stable")[:_EACH]].tolist():
            limit = f"{whole.name} ({whole.exact(limits[row])})"
            yield row, f"{_fact(part, row)}, {more} than {limit}, {rarity}."


def _off_trend(first: Describer, second: Describer, is_rising: bool) -> Iterator[Finding]:
    excess = _ranks(second.column) - _ranks(first.column) * (1 if is_rising else -1)
    gaps = np.abs(excess)
    if (known := gaps[~np.isnan(gaps)]).max(initial=0) <= _LEAST_GAP:
        return
    rows = np.flatnonzero(gaps > max(_LEAST_GAP, _ODD_GAP * np.quantile(known, _USUAL_GAP)))
    trend = "the two rise together" if is_rising else "one rises as the other falls"
    for row in rows[np.argsort(-gaps[rows], kind="stable")[:_EACH]].tolist():
        odd = f"{_fact(second, row)}, which is {'high' if excess[row] > 0 else 'low'}"
        yield row, f"{odd} where {_fact(first, row)}: usually {trend}."


def _rarely_together(first: Describer, second: Describer) -> Iterator[Finding]:
    shape = first.column.n_levels + 1, second.column.n_levels + 1  # the first is for no value
    cells = (first.column.levels + 1) * shape[1] + second.column.levels + 1
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    counts[0] = counts[:, 0] = 0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / (counts.sum() or 1)
    for cell in np.flatnonzero((counts > 0) & (counts <= _EACH) & (expected >= _EXPECTED * counts)):
        rarity = f"as in only {counts.flat[cell]} of {len(cells):,} rows"
        for row in np.flatnonzero(cells == cell).tolist():
            yield row, f"{_fact(first, row)} and {_fact(second, row)}, {rarity}."

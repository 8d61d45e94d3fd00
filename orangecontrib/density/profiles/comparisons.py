"""Compare two groups of rows in one column: two clusters in the outcome, or then and now."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.progress import tracked
from ..preprocess.sheet import Sheet
from .columns import Column
from .contrasts import Contrast, Membership, share_shifts
from .describer import Describer
from .describers import column_in
from .phrases import percent

_STANDARD_ERRORS = 2  # held against a cluster's share, so that a few rows do not make the headline
_RATIOS = 1.5, 20  # that are worth stating
_LEAST_SHIFT = 0.1  # Cohen's h; in large tables, far less is beyond chance


class Figure(NamedTuple):
    value: float
    text: str
    measure: str
    is_share: bool


class Change(NamedTuple):
    cluster: int | None  # None for all rows
    describer: Describer
    before: Figure
    after: Figure
    size: float

    @property
    def amount(self) -> str:
        before, step = self.before.value, self.after.value - self.before.value
        if self.before.is_share:
            # Between the shares as they are written, or the line would seem not to add up.
            text = f"{round(100 * self.after.value) - round(100 * before):+} points"
        elif before > 0 and self.after.value >= 0 and not self.describer.compass:
            text = f"{step / before:+.0%}" if abs(step) >= before / 100 else f"{step / before:+.1%}"
        else:
            text = "+" * (step > 0) + self.describer.rounded(step)
        return text.replace("-", "−")


def _hits(describer: Describer, counts: Floats) -> Floats:
    """Count rows in each way to divide the column in two: by a category, or from an edge up."""
    if describer.marked is not None:
        return (counts @ describer.marked)[..., None]
    return counts[..., ::-1].cumsum(axis=-1) if describer.column.is_numeric else counts


def _figure(
    describer: Describer, way: int, counts: Floats, column: Column, rows: Ints | slice
) -> Figure:
    if describer.marked is None and column.is_numeric:
        value = describer.column.typical(column.spread_of(rows))
        return Figure(value, describer.rounded(value), describer.measure, False)
    share = float(_hits(describer, counts)[way] / counts.sum())
    of_level = f" of {describer.quoted(way)}" if describer.marked is None else ""
    return Figure(share, percent(share), describer.measure + of_level, True)


def outcome_sentence(describer: Describer, contrast: Contrast, names: Sequence[str]) -> str:
    """Compare the two clusters that differ most surely. Say nothing if chance would explain it."""
    clusters = np.flatnonzero(contrast.counts[:-1].any(axis=1))
    if len(clusters) < 2 or describer.column.period:
        return ""
    counts = contrast.counts[clusters]
    hits, totals = _hits(describer, counts), counts.sum(axis=1)
    angles = 2 * np.arcsin(np.sqrt((hits / totals[:, None]).clip(0, 1)))
    doubt, ways = _STANDARD_ERRORS / np.sqrt(totals)[:, None], np.arange(hits.shape[1])
    high, low = (angles - doubt).argmax(axis=0), (angles + doubt).argmin(axis=0)
    n_tests = len(ways) * len(clusters) * (len(clusters) - 1) // 2
    shifts = share_shifts(hits[low, ways], totals[low], hits[high, ways], totals[high], n_tests)
    way = int(shifts.argmax())
    pair = clusters[[high[way], low[way]]]
    first, second = (
        _figure(describer, way, contrast.counts[i], describer.column, contrast.members.rows[i])
        for i in pair
    )
    if shifts[way] <= 0 or first.value <= second.value or first.text == second.text:
        return ""
    name = describer.name
    one, other = (f'"{names[i]}"' if "," in names[i] else names[i] for i in pair)
    figures = f"{first.text} against {second.text}"
    figures += ", where known" * bool((contrast.known[pair] < 1).any())
    if not first.is_share:
        higher = "later" if describer.header.is_time else "higher"
        return f"{name} is {higher} in {one} than in {other} ({first.measure} {figures})."
    value = describer.quoted(way) if describer.marked is None else describer.marked_text
    if _RATIOS[0] * second.value <= first.value < _RATIOS[1] * second.value:
        ratio = f"{first.value / second.value:.2g}"
        times = "twice" if ratio == "2" else f"{ratio} times"
        return f"{name} is {value} {times} as often in {one} as in {other} ({figures})."
    return f"{name} is {value} more often in {one} than in {other} ({figures})."


def changes(
    pairs: Sequence[tuple[Describer, Contrast]], sheets: Sequence[Sheet], members: Membership
) -> list[Change]:
    """Return what differs in new rows beyond chance, the largest change first.

    Dates are left out, as they are bound to move.
    """
    found = list[Change]()
    for describer, before in tracked(pairs, len(pairs)):
        if describer.header.is_time or describer.column.period:
            continue
        if column := column_in(sheets, describer):
            after = Contrast(replace(column, weights=members.weights), members, before.n_columns)
            found += _changes_in(describer, before, after)
    return sorted(found, key=lambda change: -change.size)


def _changes_in(describer: Describer, before: Contrast, after: Contrast) -> Iterator[Change]:
    # The last row, which was the noise, is now of all rows.
    old, new = (np.vstack([c.counts[:-1], c.counts.sum(axis=0)]) for c in (before, after))
    hits = [_hits(describer, counts) for counts in (old, new)]
    totals = [counts.sum(axis=1, keepdims=True) for counts in (old, new)]
    shifts = share_shifts(hits[0], totals[0], hits[1], totals[1], hits[0].size * before.n_columns)
    for place in np.flatnonzero(np.abs(shifts).max(axis=1) >= _LEAST_SHIFT).tolist():
        way, is_all = int(np.abs(shifts[place]).argmax()), place == len(old) - 1
        then, now = (
            _figure(
                describer,
                way,
                counts[place],
                c.column,
                slice(None) if is_all else c.members.rows[place],
            )
            for counts, c in ((old, before), (new, after))
        )
        if then.text != now.text and (now.value - then.value) * shifts[place, way] > 0:
            yield Change(None if is_all else place, describer, then, now, abs(shifts[place, way]))

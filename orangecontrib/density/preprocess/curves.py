"""Find the columns that are points of one curve: months, hours, wavelengths."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .description import Description
from .kinds import Kind, TypedColumn
from .sheet import ROWS_SAMPLED

_CALENDARS = (
    "january february march april may june july august september october november december",
    "monday tuesday wednesday thursday friday saturday sunday",
)
_PLACES = {
    name[:length]: (len(names), place)
    for names in map(str.split, _CALENDARS)
    for place, name in enumerate(names)
    for length in (3, 4, 9)
}
_PART = re.compile(r"(\d+(?:\.\d+)?|[^\W\d_]+)")
_CLOCK = re.compile(r"\d:\d\d")
_LEAST_POINTS = 6
_SAME_UNIT = 4  # the ratio of two neighbors' deviations is typically below this
_SMOOTH = 0.6  # neighbors differ this much at most, beside how much far points do


class Run(NamedTuple):
    """Columns of numbers whose names count up or down, in that order."""

    columns: list[TypedColumn]
    is_timed: bool  # the names are months, weekdays or times of day
    is_cyclic: bool  # and the last one is followed by the first

    @property
    def name(self) -> str:
        return f"{self.columns[0].name} to {self.columns[-1].name}"


def curves(description: Description) -> list[Run]:
    """Return the runs in one unit. Merely numbered columns must also form a smooth line."""
    return list(filter(_is_curve, runs(description)))


def runs(description: Description) -> list[Run]:
    groups = defaultdict[tuple[object, ...], dict[tuple[float, ...], TypedColumn]](dict)
    for column in description.of_kind(Kind.NUMBER):
        pattern, position = _parsed(column.name)
        if position and column.header.is_number:
            groups[pattern][position] = column
    return [_run(*group) for group in groups.items() if len(group[1]) >= _LEAST_POINTS]


def _parsed(name: str) -> tuple[tuple[object, ...], tuple[float, ...]]:
    """Split a name into what a run shares, with the length of a calendar, and what it counts."""
    pattern, numbers, places = list[object](), list[float](), list[float]()
    for part in _PART.split(name.lower()):
        if part in _PLACES:
            pattern.append(_PLACES[part][0])
            places.append(_PLACES[part][1])
        elif part[:1].isdecimal():
            pattern.append(None)
            numbers.append(float(part))
        else:
            pattern.append(part)
    return tuple(pattern), (*numbers, *places)


def _run(pattern: tuple[object, ...], columns: dict[tuple[float, ...], TypedColumn]) -> Run:
    period = next((part for part in pattern if isinstance(part, int)), 0)
    positions, is_clock = list(columns), all(_CLOCK.search(c.name) for c in columns.values())
    n_falls = sum(later < earlier for earlier, later in pairwise(positions))
    # The table's order holds if it counts down, or wraps once as a fiscal year does.
    if n_falls < len(positions) - 1 and (n_falls > 1 or positions[-1] > positions[0]):
        positions.sort()
    is_day = is_clock and len({position[0] for position in positions}) == 24
    ordered = [columns[position] for position in positions]
    return Run(ordered, is_clock or period > 0, is_day or period == len(ordered))


def _is_curve(run: Run) -> bool:
    step = 1 + len(run.columns[0].values) // ROWS_SAMPLED
    values = np.ma.masked_invalid([column.values[::step] for column in run.columns])
    with np.errstate(all="ignore"):
        deviations = values.std(axis=1)
        if not np.ma.median(np.abs(np.diff(np.ma.log(deviations)))) < np.log(_SAME_UNIT):
            return False
        scores = (values - values.mean(axis=1)[:, None]) / deviations[:, None]
    near, far = (((scores[n:] - scores[:-n]) ** 2).mean() for n in (1, (len(scores) + 2) // 3))
    return run.is_timed or bool(near < _SMOOTH * far)

"""A column as levels: its categories, or ranges of numbers between round edges."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..core.arrays import Bools, Floats, Ints

UNKNOWN = -1
_RANGES = 64  # with the gaps, the levels must fit in a byte
_WIDEST_GAPS = 8  # get an edge too, since a small cluster may lie beyond one
_FEW_VALUES = 6
_CROWDED = 0.4  # if one value fills this share of the rows, most medians would be that value
_TAIL = 0.05
_ROWS_COMPARED, _SAME_ORDER = 2_000, 0.995


class Spread(NamedTuple):
    """Nine in ten values lie from `low` to `high`."""

    low: float
    median: float
    high: float
    mean: float

    @classmethod
    def of(cls, values: Floats, weights: Floats | None = None) -> Self:
        ordered = np.sort(values)  # the missing come last
        if not len(ordered := ordered[: ordered.searchsorted(np.nan)]):
            return cls(np.nan, np.nan, np.nan, np.nan)
        if weights is None:
            weights, up_to = np.ones(1), np.arange(1.0, len(ordered) + 1)
        else:
            weights = weights[values.argsort()[: len(ordered)]]
            up_to = weights.cumsum()
        total = up_to[-1]
        low, above = ordered[up_to.searchsorted([_TAIL * total, total / 2], "right")]
        below, high = ordered[up_to.searchsorted([total / 2, total - _TAIL * total])]
        return cls(low, below / 2 + above / 2, high, (ordered * (weights / total)).sum())


@dataclass(frozen=True, eq=False)
class Column:
    values: Floats  # as in the table, outliers too
    levels: Ints  # UNKNOWN for missing values and outliers
    n_levels: int
    edges: Floats | None = None  # level i + 1 starts at edges[i]; None for categories
    few_values: Floats | None = None  # the number at each level, if there are only a few
    period: float = 0  # after which the numbers wrap around, as longitudes do; 0 if they do not
    weights: Floats | None = None  # of the rows

    @classmethod
    def of_categories(cls, values: Floats, count: int) -> Self:
        return cls(values, np.nan_to_num(values, nan=UNKNOWN).astype(np.int32), count)

    @classmethod
    def of_scale(cls, values: Floats, count: int, first: int = 0) -> Self:
        """Ordered answers, coded as whole numbers from `first`."""
        steps = np.arange(first, first + count, dtype=float)
        return cls(values, cls.of_categories(values - first, count).levels, count, steps[1:], steps)

    @classmethod
    def of_presence(cls, counts: Floats) -> Self:
        return cls.of_categories((np.nan_to_num(counts) != 0).astype(np.float32), 2)

    @classmethod
    def of_numbers(cls, values: Floats, outliers: Ints | None = None, unit: float = 1) -> Self:
        """Edges are round numbers of `unit`."""
        known = ~np.isnan(values)
        if outliers is not None:
            known[outliers] = False
        ordered = np.sort(values[known])
        distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]
        marks = distinct
        if len(distinct) > _RANGES:
            gaps = np.argpartition(-np.diff(distinct / 2), _WIDEST_GAPS)[:_WIDEST_GAPS]
            evenly = ordered[np.linspace(0, len(ordered) - 1, _RANGES).astype(int)]
            marks = np.unique([*evenly, *distinct[gaps], *distinct[gaps + 1]])
        edges = roundest(marks[:-1] / unit, marks[1:] / unit) * unit
        levels = levels_of(values, edges, known)
        few_values = distinct if len(distinct) <= _FEW_VALUES else None
        return cls(values, levels, len(edges) + 1, edges, few_values)

    @property
    def is_numeric(self) -> bool:
        return self.edges is not None

    @property
    def usable(self) -> Floats:
        """The values, with outliers as missing. Not a copy, unless there are any."""
        if not len(self.outliers):
            return self.values
        return np.where(self.levels == UNKNOWN, np.nan, self.values)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.levels + 1, minlength=self.n_levels + 1)[1:]

    @cached_property
    def outliers(self) -> Ints:
        return np.flatnonzero((self.levels == UNKNOWN) & ~np.isnan(self.values))

    @cached_property
    def spread(self) -> Spread:
        return self.spread_of(slice(None))

    def spread_of(self, rows: Ints | slice) -> Spread:
        """On a circle, `low` is above `high` if the values lie across the place where it wraps."""
        values = self.values[rows]
        if len(self.outliers):
            values = np.where(self.levels[rows] == UNKNOWN, np.nan, values)
        weights = None if self.weights is None else self.weights[rows]
        if not self.period or np.isnan(values).all():
            return Spread.of(values, weights)
        turns = np.exp(2j * np.pi * values[~np.isnan(values)] / self.period)
        middle = float(np.angle(turns.sum())) * self.period / (2 * np.pi)
        start = -self.period / 2 if (self.values < 0).any() else 0
        around = np.array(Spread.of(middle + self.offsets(values, middle), weights))
        return Spread(*((around - start).round(9) % self.period + start))

    def offsets(self, values: Floats, origins: Floats | float) -> Floats:
        """Subtract, the short way around if the numbers wrap."""
        if not self.period:
            return values - origins
        return (values - origins + self.period / 2) % self.period - self.period / 2

    @cached_property
    def deviation(self) -> float:
        offsets = self.offsets(self.usable, self.spread.mean)
        scale = np.fmax.reduce(np.abs(offsets))  # against overflow
        return float(scale * np.std(offsets[~np.isnan(offsets)] / scale)) if scale > 0 else 0.0

    @cached_property
    def prefers_mean(self) -> bool:
        """Whether medians would hide how the clusters differ."""
        known = self.values[self.levels != UNKNOWN]
        commonest = self.spread.low, self.spread.median, self.spread.high
        is_crowded = any((known == value).sum() >= _CROWDED * len(known) for value in commonest)
        return is_crowded or self.few_values is not None

    @cached_property
    def is_whole(self) -> bool:
        return not (np.floor(self.values) < self.values).any()

    @cached_property
    def edge_digits(self) -> Floats:
        """How many digits it takes to write each edge; a final 5 counts half."""
        assert self.edges is not None
        digits = [f"{abs(edge):.9e}"[:11].replace(".", "").rstrip("0") for edge in self.edges]
        return np.array([len(text) - text.endswith("5") / 2 for text in digits])

    def repeats(self, other: Self) -> bool:
        """Whether both put the rows in the same order, as minutes and their charge do."""
        some = slice(None, None, 1 + len(self.levels) // _ROWS_COMPARED)
        levels = np.array([self.levels[some], other.levels[some]])
        levels = levels[:, (levels != UNKNOWN).all(axis=0)]
        if not all(c.is_numeric and c.few_values is None for c in (self, other)) or not levels.size:
            return False
        return bool(np.ptp(levels, axis=1).all() and np.corrcoef(levels)[0, 1] > _SAME_ORDER)

    def typical(self, spread: Spread) -> float:
        return spread.mean if self.prefers_mean else spread.median


def levels_of(values: Floats, edges: Floats, known: Bools) -> Ints:
    """Count the edges up to each value. With so few, comparing is faster than searching."""
    levels = np.zeros(len(values), dtype=np.int8)
    for edge in edges.tolist():
        levels += (values >= edge).view(np.int8)
    return np.where(known, levels, UNKNOWN).astype(np.int16)


def roundest(above: Floats, up_to: Floats) -> Floats:
    """Return for each interval the number in it that has the fewest digits."""
    found = up_to.copy()
    with np.errstate(all="ignore"):
        finest = np.floor(np.log10(up_to / 2 - above / 2))
        for power in finest + np.arange(4)[:, None]:
            # Dividing by a whole number gives the very float that the decimal is read as.
            times, over = 10 ** np.maximum(power, 0), 10 ** np.maximum(-power, 0)
            for step in (1, 5):
                count = np.floor(up_to * over / times / step + 1e-9)
                candidate = count * step * times / over
                found = np.where((above < candidate) & (candidate <= up_to), candidate, found)
    return found + 0.0  # never -0

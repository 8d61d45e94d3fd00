"""One column that describes clusters, and how its values are written."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Bools
from ..preprocess.curves import Run
from ..preprocess.kinds import Kind, TypedColumn
from ..preprocess.sheet import Header
from .columns import Column

BLANK = "(blank)"
SEASONS = ("Dec–Feb", "Mar–May", "Jun–Aug", "Sep–Nov")  # their names depend on the hemisphere
_YES = {"yes", "true", "1", "1.0", "y"}
_AGREE = re.compile(r"(?i)(?<![a-z])agree")
_COMPASS = {Kind.LATITUDE: "NS", Kind.LONGITUDE: "EW"}
_YEARS = 1500, 2200
_YEAR_NAME = re.compile(r"(?i:(?<![a-z])(year|yr))(?![a-z])|Year(?![a-z])")


@dataclass(frozen=True, eq=False)
class Describer:
    header: Header
    column: Column
    kind: Kind
    typed: TypedColumn | None = None  # None for a word, and for what was derived from columns
    is_used: bool = True  # to find the clusters
    is_outcome: bool = False
    curve: Run | None = None  # of which it is a point
    date: str = ""  # the column of which it is the day of the week or the season

    @property
    def name(self) -> str:
        return self.header.name

    @property
    def topic(self) -> str:
        if self.date:
            return f"the {'season' if self._is_season else 'day of the week'}"
        return f"the curve from {self.curve.name}" if self.curve else self.name

    @property
    def _is_season(self) -> bool:
        return self.header.categories == SEASONS

    def predicate(self, value: float) -> str:
        """What follows "is", after the name of its column."""
        if self.date:
            return f"{'in' if self._is_season else 'on a'} {self.exact(value)}"
        return self.quoted(value)

    @property
    def is_word(self) -> bool:
        """Whether it holds counts, of which only presence matters."""
        return self.kind is Kind.COUNT

    @property
    def compass(self) -> str:
        """For a latitude or a longitude, the letters of its two directions."""
        return _COMPASS.get(self.kind, "")

    @cached_property
    def marked(self) -> Bools | None:
        """The levels whose share is shown: one of two categories, or a scale's upper half."""
        levels = np.arange(count := self.column.n_levels)
        if self.kind is Kind.SCALE:
            return levels >= count / 2
        if self.column.is_numeric or count != 2:
            return None
        is_yes = [self.exact(level).lower() in _YES for level in range(count)]
        if self.is_outcome and not any(is_yes):  # the rare outcome is the one of interest
            return levels == self.column.counts.argmin()
        return levels == int(not is_yes[0] and self.exact(1) != BLANK)

    @cached_property
    def marked_text(self) -> str:
        assert self.marked is not None
        few_values, first = self.column.few_values, int(self.marked.argmax())
        text = self.quoted(first if few_values is None else few_values[first])
        return text + " or higher" * int(self.marked.sum() > 1)

    @property
    def _agrees(self) -> bool:
        return self.kind is Kind.SCALE and bool(_AGREE.search(self.marked_text))

    @property
    def claim(self) -> str:
        """What the rows with a marked level do."""
        return "have it" if self.is_word else "agree" if self._agrees else f"are {self.marked_text}"

    @property
    def measure(self) -> str:
        """Say what the figures of this column are."""
        if self.marked is not None:
            plain = "that agrees" if self._agrees else f"of {self.marked_text}"
            return f"share {'with it' if self.is_word else plain}"
        if self.column.is_numeric:
            return "average" if self.column.prefers_mean else "median"
        return "share"

    def exact(self, value: float) -> str:
        if np.isnan(value):
            return "?"
        if self.is_word:
            return "present" if value else "absent"
        if self.header.categories:
            return self.header.categories[round(value)]
        if self.header.is_time:
            return time_text(self.header, value)
        return f"{value + 0.0:{self._comma}.12g}"

    @cached_property
    def _comma(self) -> str:
        """Years are written without one."""
        low, _, high, _ = self.column.spread
        is_named = bool(_YEAR_NAME.search(self.name)) and high < _YEARS[1]
        return "" if is_named or _YEARS[0] < low <= high < _YEARS[1] else ","

    def rounded(self, value: float) -> str:
        """Keep as many decimals as tell the column's values apart."""
        low, median, high, _ = self.column.spread
        # Under a long tail, most values lie much closer together than the ends do.
        width = min(abs(high - low), 10 * abs(median - low) or np.inf) or self.column.deviation
        if not self.header.is_number or not 0 < width < np.inf:
            return self.exact(value)
        decimals = max(0, math.ceil(1.7 - math.log10(width)))
        value = round(float(value), decimals) + 0.0
        is_plain = self.column.is_whole and not self.column.prefers_mean
        if is_plain or not 0 < decimals < 7:
            return self.exact(value)
        return f"{value:{self._comma}.{decimals}f}"

    def quoted(self, value: float) -> str:
        """Write a value within a sentence."""
        if self.header.is_number and abs(value) < 1:  # computed values have endless digits
            value = float(f"{value:.4g}")
        elif self.header.is_number:
            value = round(float(value), 6)
        return f'"{self.exact(value)}"' if self.header.is_category else self.exact(value)


def time_text(header: Header, seconds: float) -> str:
    day, _, clock = str(np.datetime64(round(np.clip(seconds, -1e15, 1e15)), "s")).partition("T")
    return " ".join([day] * header.has_date + [clock] * header.has_clock)

"""The columns of a table that can describe its clusters, and how their values are written."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, Variable

from ...core.arrays import Floats, Ints
from ...core.profiles.columns import Column
from ...core.profiles.contrasts import Membership, top_words
from ...core.progress import tracked
from ...preprocess.categories import first_spellings
from ...preprocess.description import Description
from ...preprocess.kinds import FEATURE_KINDS, Kind, TypedColumn
from ...preprocess.options import LEAVE_OUT, FeatureOptions
from ..cluster_columns import by_products, labeler_of
from ..sheets import sheet_of

_YES = {"yes", "true", "1", "1.0", "y"}
_COMPASS = {Kind.LATITUDE: "NS", Kind.LONGITUDE: "EW"}
_DAY = 86_400  # seconds
_YEARS = 1500, 2200
_YEAR_NAME = re.compile(r"(?i:(?<![a-z])(year|yr))(?![a-z])|Year(?![a-z])")


@dataclass(frozen=True, eq=False)
class Describer:
    variable: Variable
    column: Column
    is_word: bool = False  # a column of counts, of which only presence matters
    compass: str = ""  # for a latitude or a longitude, the letters of its two directions

    @property
    def name(self) -> str:
        return str(self.variable.name)

    @cached_property
    def marked(self) -> int | None:
        """Of two categories, the one whose share is shown."""
        if self.is_word:
            return 1
        if self.column.is_numeric or self.column.n_levels != 2:
            return None
        return int(self.variable.values[0].lower() not in _YES)

    @property
    def measure(self) -> str:
        """Say what the figures of this column are."""
        if self.column.is_numeric:
            return "average" if self.column.prefers_mean else "median"
        if self.marked is None:
            return "share"
        return "share with it" if self.is_word else f"share of {self.quoted(self.marked)}"

    def exact(self, value: float) -> str:
        if np.isnan(value):
            return "?"
        if self.is_word:
            return "present" if value else "absent"
        if self.variable.is_discrete or self.variable.is_time:
            return str(self.variable.str_val(value))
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
        if not self.column.is_numeric or not 0 < width < np.inf:
            return self.exact(value)
        decimals = max(0, math.ceil(1.7 - math.log10(width)))
        value = round(float(value), decimals) + 0.0
        is_plain = self.column.is_whole and not self.column.prefers_mean
        if is_plain or self.variable.is_time or not 0 < decimals < 7:
            return self.exact(value)
        return f"{value:{self._comma}.{decimals}f}"

    def quoted(self, value: float) -> str:
        """Write a value within a sentence."""
        return self.exact(value) if self.column.is_numeric else f'"{self.exact(value)}"'


class Describers:
    """Features, the class and metas; but no keys, weights, free text or by-products."""

    def __init__(
        self,
        table: Table,
        grouping: DiscreteVariable,
        options: FeatureOptions,
        weights: Floats | None,
    ) -> None:
        """Of the clustering's `options`, only what the user said a column holds matters here."""
        roles = tuple(each for each in options.overrides if each.role != LEAVE_OUT)
        self._options, self._weights = FeatureOptions(overrides=roles), weights
        labeler = labeler_of(grouping)
        self._clustered = {v.name for v in labeler.domain.attributes} if labeler else set()
        domain, unwanted = table.domain, {grouping, *by_products(table.domain)}
        others = [v for v in (*domain.class_vars, *domain.metas) if v.is_primitive()]
        self.table, self.plain, self._words = table, list[Describer](), list[TypedColumn]()
        for part in (table, table.transform(Domain([v for v in others if v not in unwanted]))):
            if part.domain.attributes:
                self._add(part, {variable.name for variable in unwanted})

    def _add(self, part: Table, unwanted: set[str]) -> None:
        found = Description(replace(sheet_of(part), texts={}), self._options)
        for typed in tracked(found.columns, len(found.columns), 0.3):
            is_used_key = typed.kind is Kind.KEY and typed.name in self._clustered
            if typed.name in unwanted or not (typed.kind in FEATURE_KINDS or is_used_key):
                continue
            variable = part.domain[typed.name]
            if typed.kind is not Kind.COUNT:
                if variable.is_discrete and not typed.header.is_category:
                    variable = ContinuousVariable(typed.name)
                column = replace(column_of(typed, found), weights=self._weights)
                self.plain.append(Describer(variable, column, compass=_COMPASS.get(typed.kind, "")))
            elif part is self.table:
                self._words.append(typed)
            else:
                self.plain.append(_word(variable, found.sheet.column(typed.name)))
        if self._words and part is self.table:
            self._counts = found.sheet.sparse([typed.index for typed in self._words])

    def __len__(self) -> int:
        return len(self.plain) + len(self._words)

    def __contains__(self, variable: Variable) -> bool:
        return any(
            each.name == variable.name for part in (self.plain, self._words) for each in part
        )

    def for_clusters(self, members: Membership) -> list[Describer]:
        """Of very many words, only the few that mark some cluster are looked at closely."""
        if not self._words:
            return self.plain
        chosen = top_words(self._counts, members)
        counts = self._counts[:, chosen].tocsc()
        words = (
            _word(self.table.domain[self._words[word].name], counts[:, [i]].toarray()[:, 0])
            for i, word in enumerate(chosen)
        )
        return [*self.plain, *words]


def column_of(typed: TypedColumn, found: Description, rows: Ints | slice = slice(None)) -> Column:
    header, values = typed.header, typed.values.copy()
    if header.categories is not None:
        known = ~np.isnan(values)
        values[known] = first_spellings(header.categories)[values[known].astype(np.intp)]
        return Column.of_categories(values[rows], len(header.categories))
    is_outlier = np.zeros(len(values), dtype=bool)
    is_outlier[typed.outliers] = True
    if len(typed.outliers):
        values[is_outlier] = found.sheet[typed.outliers].dense([typed.index])[:, 0]
    unit = _DAY if header.has_date and not header.has_clock else 1
    column = Column.of_numbers(values[rows], np.flatnonzero(is_outlier[rows]), unit)
    return replace(
        column, period={Kind.LONGITUDE: 360, Kind.ANGLE: typed.period}.get(typed.kind, 0)
    )


def _word(variable: Variable, counts: Floats) -> Describer:
    return Describer(variable, Column.of_presence(counts), is_word=True)

"""The columns of a table that can describe its clusters, and how their values are written."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table, Variable

from ...core.arrays import Floats
from ...core.profiles.columns import Column
from ...core.profiles.contrasts import Membership, top_words
from ...core.progress import tracked
from ..cluster_columns import by_products
from ..preparation.categories import first_spellings
from ..preparation.examine import UNRELATED, Examination
from ..preparation.features import dense_columns, sparse_columns
from ..preparation.keys import why_key
from ..preparation.options import AUTOMATIC, LEAVE_OUT, FeatureOptions
from ..preparation.plan import ColumnPlan, Use

_YES = {"yes", "true", "1", "1.0", "y"}
_COMPASS = {Use.LATITUDE: "NS", Use.LONGITUDE: "EW"}
_DAY = 86_400  # seconds
_YEARS = 1800, 2200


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
        low, _, high, _ = self.column.spread
        return format(value + 0.0, ".12g" if _YEARS[0] < low <= high < _YEARS[1] else ",.12g")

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
        return f"{value:,.{decimals}f}"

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
        domain, unwanted = table.domain, {grouping, *by_products(table.domain)}
        others = [v for v in (*domain.class_vars, *domain.metas) if v.is_primitive()]
        self.table, self.plain, self._words = table, list[Describer](), list[ColumnPlan]()
        for part in (table, table.transform(Domain([v for v in others if v not in unwanted]))):
            if part.domain.attributes:
                self._add(part, unwanted)
        if self._words:
            self._counts = sparse_columns(table, [plan.index for plan in self._words])

    def _add(self, part: Table, unwanted: set[Variable]) -> None:
        found = Examination(part, self._options)
        for plan in tracked(found.plans, len(found.plans), 0.3):
            if plan.variable in unwanted or not _describes(plan):
                continue
            if plan.use is not Use.COUNT:
                values = plan.values
                if plan.suspects is not None:
                    values[plan.suspects] = dense_columns(part[plan.suspects], [plan.index])[:, 0]
                column = replace(_column(plan, values), weights=self._weights)
                self.plain.append(
                    Describer(plan.variable, column, compass=_COMPASS.get(plan.use, ""))
                )
            elif part is self.table:
                self._words.append(plan)
            else:
                self.plain.append(_word(plan, dense_columns(part, [plan.index])[:, 0]))

    def __len__(self) -> int:
        return len(self.plain) + len(self._words)

    def __contains__(self, variable: Variable) -> bool:
        return any(each.variable == variable for part in (self.plain, self._words) for each in part)

    def for_clusters(self, members: Membership) -> list[Describer]:
        """Of very many words, only the few that mark some cluster are looked at closely."""
        if not self._words:
            return self.plain
        chosen = top_words(self._counts, members)
        counts = self._counts[:, chosen].tocsc()
        words = (
            _word(self._words[word], counts[:, [i]].toarray()[:, 0])
            for i, word in enumerate(chosen)
        )
        return [*self.plain, *words]


def _describes(plan: ColumnPlan) -> bool:
    if plan.use is Use.NUMBER and plan.role == AUTOMATIC and not plan.variable.is_time:
        # The preparation keeps a lone column even if it is a key; here a meta is often alone.
        return not why_key(plan.name, plan.values, False)
    return plan.use not in (Use.NONE, Use.WEIGHT) or plan.reasons == [UNRELATED]


def _column(plan: ColumnPlan, values: Floats) -> Column:
    variable = plan.variable
    if variable.is_discrete:
        known = ~np.isnan(values)
        values[known] = first_spellings(variable.values)[values[known].astype(np.intp)]
        return Column.of_categories(values, len(variable.values))
    is_date = variable.is_time and not variable.have_time
    column = Column.of_numbers(values, plan.suspects, _DAY if is_date else 1)
    return replace(column, period={Use.LONGITUDE: 360, Use.CIRCLE: plan.period}.get(plan.use, 0))


def _word(plan: ColumnPlan, counts: Floats) -> Describer:
    return Describer(plan.variable, Column.of_presence(counts), is_word=True)

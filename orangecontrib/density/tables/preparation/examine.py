"""Decide what each column of a table is good for."""

from collections.abc import Callable, Sequence
from itertools import chain, compress
from typing import TypeVar

import numpy as np
from Orange.data import Table, Variable
from scipy.sparse import issparse

from ...core.arrays import Bools, Floats, Ints
from ...core.limits import InputError, check_table
from ...core.parallel import CACHED_VALUES, blocks, parallel_map
from . import categories, keys
from .association import N_BINS, associations, has_valley
from .features import dense_columns, row_weights, sparse_columns
from .options import (
    AS_IS,
    AUTOMATIC,
    CATEGORY_ROLES,
    COORDINATE,
    LEAVE_OUT,
    WEIGHT,
    WRAPS,
    FeatureOptions,
    Override,
)
from .plan import ColumnPlan, Use
from .suspects import fences, totals_rows

T = TypeVar("T")
R = TypeVar("R")

CONSTANT = "it is constant or empty"
UNRELATED = "no relation to the other columns was found"
MANY_COLUMNS = 100
_NO_OVERRIDE = Override("", AUTOMATIC)
_USE_OF_ROLE = {LEAVE_OUT: Use.NONE, WEIGHT: Use.WEIGHT, WRAPS: Use.CIRCLE}
_LEAST_COUNT_COLUMNS = 20
_ZEROS = 0.7  # the share of zeros from which a table holds counts or baskets
_SAME_UNIT = 8  # many columns share a unit if none spreads this much more than is typical
_FEW_LEVELS = 10  # so few different numbers leave gaps, as categories do
_FULL_ASSOCIATION = 0.8
_LEAST_ASSOCIATION = 0.05


class Examination:
    """A plan for each column, and what holds for the table as a whole."""

    def __init__(self, table: Table, options: FeatureOptions) -> None:
        check_table(len(table), 1)
        if not len(table):
            raise InputError("The data has no rows.")
        self.table, self.automatic = table, options.scaling == "auto"
        overrides = {override.column: override for override in options.overrides}
        self.plans = [
            _first_plan(variable, index, overrides.get(variable.name))
            for index, variable in enumerate(table.domain.attributes)
        ]
        self.totals: Bools = np.zeros(len(table), dtype=bool)
        self.shares_unit = False
        self._find_counts()
        self.weights = row_weights(table, options)
        self._read_values()
        self._drop_constants()
        for plan in self.using(Use.CATEGORY):
            categories.examine(plan)
        self._find_position()
        if self.automatic:
            self._examine_numbers()
            self._weigh_by_association()

    def using(self, *uses: Use) -> list[ColumnPlan]:
        return [plan for use in uses for plan in self.plans if plan.use is use]

    @property
    def is_unused(self) -> Bools:
        """Marks the rows of totals, and those without weight."""
        return self.totals if self.weights is None else self.totals | (self.weights == 0)

    @property
    def features(self) -> list[ColumnPlan]:
        """The columns that become coordinates, in the order of a Preparation."""
        return self.using(
            Use.NUMBER, Use.CATEGORY, Use.CIRCLE, Use.LATITUDE, Use.LONGITUDE, Use.COUNT
        )

    def map(self, work: Callable[[T], R], columns: Sequence[T]) -> list[R]:
        """Work on columns in parallel. Short ones go in batches, or threads would cost more."""
        batches = [columns[part] for part in blocks(len(columns), CACHED_VALUES // len(self.table))]
        return list(chain(*parallel_map(lambda batch: list(map(work, batch)), batches, 0.05)))

    def _find_counts(self) -> None:
        """Word counts and baskets are mostly zeros, and must never be made dense."""
        free = [plan for plan in self.using(Use.NUMBER, Use.CATEGORY) if plan.role == AUTOMATIC]
        plans, matrix = [plan for plan in free if categories.may_count(plan.variable)], self.table.X
        may_be_counts = self.automatic and len(plans) >= _LEAST_COUNT_COLUMNS
        if not issparse(matrix):
            is_half_empty = may_be_counts and 2 * np.count_nonzero(matrix > 0) < matrix.size
            if not is_half_empty or (matrix < 0).any():
                return
        values = sparse_columns(self.table, [plan.index for plan in plans])
        n_present = np.bincount(values.indices, minlength=len(plans))
        is_flag = np.bincount(values.indices[values.data != 1], minlength=len(plans)) == 0
        is_count = (n_present > 0) & (is_flag | (2 * n_present <= len(self.table)))
        n_counts = np.count_nonzero(is_count)
        n_others = int(len(free) - n_counts - np.count_nonzero(n_present == 0))
        if (
            may_be_counts
            and n_counts >= _LEAST_COUNT_COLUMNS * max(1, n_others)
            and n_present[is_count].mean() <= (1 - _ZEROS) * len(self.table)
            # A few dozen columns with many zeros may as well be amounts.
            and (n_counts >= MANY_COLUMNS or not (values.data[is_count[values.indices]] % 1).any())
        ):
            if n_counts >= MANY_COLUMNS:  # then frequent words are counts too
                is_count |= (n_present > 0) & (n_present < len(self.table))
            for plan in compress(plans, is_count):
                plan.use = Use.COUNT
        for plan in compress(plans, (n_present == 0) & n_present.any()):
            plan.leave_out(CONSTANT)

    def _read_values(self) -> None:
        plans = self.using(Use.NUMBER, Use.CATEGORY, Use.CIRCLE)
        values = dense_columns(self.table, [plan.index for plan in plans])
        if self.automatic:
            self.totals = totals_rows(values[:, : len(self.using(Use.NUMBER))])
        values[self.is_unused] = np.nan
        for plan, column in zip(plans, values.T, strict=True):
            plan.values = column

    def _drop_constants(self) -> None:
        plans = self.using(Use.NUMBER, Use.CATEGORY, Use.CIRCLE)
        spans = [np.fmax.reduce(p.values) / 2 - np.fmin.reduce(p.values) / 2 for p in plans]
        # If nothing varies, the rows are identical, which is one cluster and no error.
        varies = any(span > 0 for span in spans) or self.using(Use.COUNT)
        for plan, span in zip(plans, spans, strict=True):
            if not (span > 0 if varies else span == 0):
                plan.leave_out(CONSTANT)

    def _find_position(self) -> None:
        numbers = self.using(Use.NUMBER)
        pair = [plan for plan in numbers if plan.role == COORDINATE]
        if not pair and self.automatic:
            free = [plan for plan in numbers if plan.role == AUTOMATIC]
            pair = [plan for plan in free if keys.is_latitude(plan.name)][:1]
            pair += [plan for plan in free if keys.is_longitude(plan.name)][:1]
        pair.sort(key=lambda plan: keys.is_longitude(plan.name) - keys.is_latitude(plan.name))
        for latitude, longitude in (pair, pair[::-1]) if len(set(pair)) == 2 else ():
            if keys.are_degrees(latitude.values, longitude.values):
                latitude.use, longitude.use = Use.LATITUDE, Use.LONGITUDE
                known = ~np.isnan(latitude.values + longitude.values)
                off = known & ~keys.on_globe(latitude.values, longitude.values)
                latitude.suspects = np.flatnonzero(off) if off.any() else None
                latitude.values[off] = longitude.values[off] = np.nan
                return
            if latitude.role != COORDINATE:
                return
        for plan in pair:
            plan.is_planar = plan.role == COORDINATE

    def _examine_numbers(self) -> None:
        plans = [plan for plan in self.using(Use.NUMBER) if plan.role != AS_IS]
        lone = len(self.features) == 1
        repeated = self.weights is not None and self.weights[~self.totals].max() > 1

        def leave_out_key(plan: ColumnPlan) -> None:
            may_be_key = plan.role == AUTOMATIC and not (lone or plan.variable.is_time)
            if may_be_key and (reason := keys.why_key(plan.name, plan.values, repeated)):
                plan.leave_out(reason)

        def set_suspects_aside(plan: ColumnPlan) -> None:
            low, high = plan.fences = fences(np.sort(plan.known), len(plans))
            if len(beyond := np.flatnonzero((plan.values < low) | (plan.values > high))):
                plan.suspects, plan.values[beyond] = beyond, np.nan

        self.map(leave_out_key, plans)
        if len(numbers := self.using(Use.NUMBER)) >= MANY_COLUMNS:
            with np.errstate(over="ignore", invalid="ignore"):
                spreads = [plan.known.std() for plan in numbers]
            self.shares_unit = bool(0 < np.max(spreads) <= _SAME_UNIT * np.median(spreads) < np.inf)
        if not self.shares_unit:  # in a common unit, no value is out of scale
            self.map(set_suspects_aside, [plan for plan in plans if plan.use is Use.NUMBER])

    def _weigh_by_association(self) -> None:
        """Gaps between a few levels would decide the clusters, so they count only as far as they
        go with another column. Beside a position on the globe, so does a column without groups.
        """
        plans = self.using(Use.NUMBER, Use.CATEGORY, Use.CIRCLE, Use.LATITUDE, Use.LONGITUDE)
        if len(plans) >= MANY_COLUMNS or self.using(Use.COUNT):
            return
        has_position = bool(self.using(Use.LATITUDE))
        has_levels = np.array([p.use is Use.CATEGORY or _has_few_levels(p.values) for p in plans])
        if has_levels.all() or not (has_levels.any() or has_position):
            return
        has_groups = ~has_levels
        has_groups[has_groups] = self.map(
            has_valley, [p.values for p in compress(plans, has_groups)]
        )
        strengths = associations(np.column_stack(self.map(_levels, plans)))
        if has_groups.any():  # then a city and its region must not outvote the numbers
            strengths[np.ix_(has_levels, has_levels)] = 0
        weighed = has_levels | (has_position & ~has_groups)
        for plan, row in zip(compress(plans, weighed), strengths[weighed], strict=True):
            if plan.role != AUTOMATIC or plan.use not in (Use.NUMBER, Use.CATEGORY):
                continue
            if row.max() < _LEAST_ASSOCIATION:
                plan.leave_out(UNRELATED)
            else:
                plan.influence = min(1.0, row.max() / _FULL_ASSOCIATION)
                degree = "" if plan.influence == 1 else "only partly "
                plan.reasons.append(f"it goes {degree}with {plans[row.argmax()].name}")


def _first_plan(variable: Variable, index: int, override: Override | None) -> ColumnPlan:
    _, role, period = override or _NO_OVERRIDE
    usual = Use.CATEGORY if variable.is_discrete else Use.NUMBER
    if usual is Use.CATEGORY and role not in CATEGORY_ROLES:
        role = AUTOMATIC  # saved for a numeric column of the same name
    return ColumnPlan(variable, index, role, period, _USE_OF_ROLE.get(role, usual))


def _has_few_levels(values: Floats) -> bool:
    # A long column usually shows at its start that it has many.
    return all(
        len(np.unique(part[~np.isnan(part)])) <= _FEW_LEVELS for part in (values[:99], values)
    )


def _levels(plan: ColumnPlan) -> Ints:
    """Return each row's category, level or bin; -1 where it has none."""
    known = plan.known
    if plan.use is Use.CATEGORY or _has_few_levels(known):
        edges = np.unique(known)
    else:
        edges = np.quantile(np.sort(known), np.arange(1, N_BINS) / N_BINS, method="lower")
    return np.where(np.isnan(plan.values), -1, edges.searchsorted(plan.values)).astype(np.int16)

"""Decide once what each column of a table is. Preparation and profiles both read the result."""

from collections.abc import Callable, Sequence
from itertools import chain, compress
from typing import TypeVar

import numpy as np
from scipy.sparse import issparse

from ..core.arrays import Bools
from ..core.limits import InputError, check_table
from ..core.parallel import CACHED_VALUES, blocks, parallel_map
from . import categories, keys
from .kinds import FEATURE_KINDS, Kind, TypedColumn
from .misread import holds_misread_numbers
from .options import (
    AS_IS,
    AUTOMATIC,
    CATEGORY_ROLES,
    COORDINATE,
    DEFAULTS,
    LEAVE_OUT,
    WEIGHT,
    WRAPS,
    FeatureOptions,
    Override,
)
from .outliers import fences, totals_rows
from .reading import with_gaps_read
from .sheet import Header, Sheet

T = TypeVar("T")
R = TypeVar("R")

MANY_COLUMNS = 100
_NO_OVERRIDE = Override("", AUTOMATIC)
_KIND_OF_ROLE = {LEAVE_OUT: Kind.IGNORED, WEIGHT: Kind.WEIGHT, WRAPS: Kind.ANGLE}
_LEAST_COUNT_COLUMNS = 20
_ZEROS = 0.7  # the share of zeros from which a table holds counts or baskets
_SAME_UNIT = 8  # many columns share a unit if none spreads this much more than is typical


class Description:
    """A kind for each column, and what holds for the table as a whole."""

    def __init__(self, sheet: Sheet, options: FeatureOptions = DEFAULTS) -> None:
        check_table(len(sheet), 1)
        if not len(sheet):
            raise InputError("The data has no rows.")
        self.automatic = options.scaling == "auto"
        #: The sheet as it was read, and the columns in which text for no value was found.
        self.sheet, self.read_as_numbers = with_gaps_read(sheet) if self.automatic else (sheet, [])
        overrides = {override.column: override for override in options.overrides}
        self.columns = [
            _as_stored(header, index, overrides.get(header.name))
            for index, header in enumerate(self.sheet.headers)
        ]
        self.totals: Bools = np.zeros(len(sheet), dtype=bool)
        self.shares_unit = False
        self._find_counts()
        self.weights = self.sheet.row_weights(options)
        self._read_values()
        self._find_constants()
        self._examine_categories()
        self._find_position()
        if self.automatic:
            self._examine_numbers()

    def of_kind(self, *kinds: Kind) -> list[TypedColumn]:
        return [column for kind in kinds for column in self.columns if column.kind is kind]

    @property
    def features(self) -> list[TypedColumn]:
        return self.of_kind(*FEATURE_KINDS)

    @property
    def is_unused(self) -> Bools:
        """Marks the rows of totals, and those without weight."""
        return self.totals if self.weights is None else self.totals | (self.weights == 0)

    def map(self, work: Callable[[T], R], columns: Sequence[T]) -> list[R]:
        """Work on columns in parallel. Short ones go in batches, or threads would cost more."""
        batches = [columns[part] for part in blocks(len(columns), CACHED_VALUES // len(self.sheet))]
        return list(chain(*parallel_map(lambda batch: list(map(work, batch)), batches, 0.05)))

    def _find_counts(self) -> None:
        """Word counts and baskets are mostly zeros, and must never be made dense."""
        free = [c for c in self.of_kind(Kind.NUMBER, Kind.CATEGORY) if c.role == AUTOMATIC]
        columns, matrix = [c for c in free if categories.may_count(c.header)], self.sheet.values
        may_be_counts = self.automatic and len(columns) >= _LEAST_COUNT_COLUMNS
        if not issparse(matrix):
            is_half_empty = may_be_counts and 2 * np.count_nonzero(matrix > 0) < matrix.size
            if not is_half_empty or (matrix < 0).any():
                return
        values, n_rows = self.sheet.sparse([column.index for column in columns]), len(self.sheet)
        n_present = np.bincount(values.indices, minlength=len(columns))
        is_flag = np.bincount(values.indices[values.data != 1], minlength=len(columns)) == 0
        is_count = (n_present > 0) & (is_flag | (2 * n_present <= n_rows))
        n_counts = np.count_nonzero(is_count)
        n_others = int(len(free) - n_counts - np.count_nonzero(n_present == 0))
        if (
            may_be_counts
            and n_counts >= _LEAST_COUNT_COLUMNS * max(1, n_others)
            and n_present[is_count].mean() <= (1 - _ZEROS) * n_rows
            # A few dozen columns with many zeros may as well be amounts.
            and (n_counts >= MANY_COLUMNS or not (values.data[is_count[values.indices]] % 1).any())
        ):
            if n_counts >= MANY_COLUMNS:  # then frequent words are counts too
                is_count |= (n_present > 0) & (n_present < n_rows)
            for column in compress(columns, is_count):
                column.kind = Kind.COUNT
        for column in compress(columns, (n_present == 0) & n_present.any()):
            column.kind = Kind.CONSTANT

    def _read_values(self) -> None:
        columns = self.of_kind(Kind.NUMBER, Kind.CATEGORY, Kind.ANGLE)
        values = self.sheet.dense([column.index for column in columns])
        if self.automatic:
            self.totals = totals_rows(values[:, : len(self.of_kind(Kind.NUMBER))])
        values[self.is_unused] = np.nan
        for column, own in zip(columns, values.T, strict=True):
            column.values = own

    def _find_constants(self) -> None:
        columns = self.of_kind(Kind.NUMBER, Kind.CATEGORY, Kind.ANGLE)
        spans = [np.fmax.reduce(c.values) / 2 - np.fmin.reduce(c.values) / 2 for c in columns]
        # If nothing varies, the rows are identical, which is one cluster and no error.
        varies = any(span > 0 for span in spans) or self.of_kind(Kind.COUNT)
        for column, span in zip(columns, spans, strict=True):
            if not (span > 0 if varies else span == 0):
                column.kind = Kind.CONSTANT

    def _examine_categories(self) -> None:
        for column in self.of_kind(Kind.CATEGORY):
            if column.role != AS_IS and holds_misread_numbers(column.header):
                column.kind = Kind.MISREAD
            elif column.role != AS_IS and categories.name_rows(column.known):
                column.kind = Kind.NAME

    def _find_position(self) -> None:
        numbers = self.of_kind(Kind.NUMBER)
        pair = [column for column in numbers if column.role == COORDINATE]
        if not pair and self.automatic:
            free = [column for column in numbers if column.role == AUTOMATIC]
            pair = [column for column in free if keys.is_latitude(column.name)][:1]
            pair += [column for column in free if keys.is_longitude(column.name)][:1]
        pair.sort(key=lambda column: keys.is_longitude(column.name) - keys.is_latitude(column.name))
        for latitude, longitude in (pair, pair[::-1]) if len(set(pair)) == 2 else ():
            if keys.are_degrees(latitude.values, longitude.values):
                latitude.kind, longitude.kind = Kind.LATITUDE, Kind.LONGITUDE
                known = ~np.isnan(latitude.values + longitude.values)
                off = known & ~keys.on_globe(latitude.values, longitude.values)
                latitude.outliers = np.flatnonzero(off)
                latitude.values[off] = longitude.values[off] = np.nan
                return
            if latitude.role != COORDINATE:
                return
        for column in pair:
            column.is_planar = column.role == COORDINATE

    def _examine_numbers(self) -> None:
        columns = [column for column in self.of_kind(Kind.NUMBER) if column.role != AS_IS]
        repeated = self.weights is not None and self.weights[~self.totals].max() > 1

        def mark_key(column: TypedColumn) -> None:
            may_be_key = column.role == AUTOMATIC and not column.header.is_time
            if may_be_key and keys.why_key(column.name, column.values, repeated):
                column.kind = Kind.KEY

        def set_outliers_aside(column: TypedColumn) -> None:
            low, high = column.fences = fences(np.sort(column.known), len(columns))
            column.outliers = np.flatnonzero((column.values < low) | (column.values > high))
            column.values[column.outliers] = np.nan

        self.map(mark_key, columns)
        if len(numbers := self.of_kind(Kind.NUMBER)) >= MANY_COLUMNS:
            with np.errstate(over="ignore", invalid="ignore"):
                spreads = [column.known.std() for column in numbers]
            self.shares_unit = bool(0 < np.max(spreads) <= _SAME_UNIT * np.median(spreads) < np.inf)
        if not self.shares_unit:  # in a common unit, no value is out of scale
            self.map(set_outliers_aside, [c for c in columns if c.kind is Kind.NUMBER])


def _as_stored(header: Header, index: int, override: Override | None) -> TypedColumn:
    _, role, period = override or _NO_OVERRIDE
    usual = Kind.CATEGORY if header.is_category else Kind.NUMBER
    if header.is_category and role not in CATEGORY_ROLES:
        role = AUTOMATIC  # saved for a numeric column of the same name
    return TypedColumn(header, index, role, period, _KIND_OF_ROLE.get(role, usual))

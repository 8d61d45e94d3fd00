"""Decide once what each column of a table is. Preparation and profiles both read the result."""

from collections.abc import Callable, Sequence
from itertools import chain, compress
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..core.arrays import Bools, Floats
from ..core.limits import InputError, check_table
from ..core.parallel import CACHED_VALUES, blocks, parallel_map
from . import categories, keys
from .association import FULL_ASSOCIATION, associations, levels_of
from .dummies import dummy_blocks
from .kinds import FEATURE_KINDS, PLAIN_KINDS, Kind, TypedColumn
from .misread import holds_misread_numbers
from .options import (
    AS_IS,
    AUTOMATIC,
    CATEGORY_ROLES,
    COORDINATE,
    DEFAULTS,
    LEAVE_OUT,
    ORDERED,
    WEIGHT,
    WRAPS,
    FeatureOptions,
    Override,
)
from .outliers import are_extreme, fences, totals_rows
from .reading import with_answers_read, with_gaps_read
from .sheet import Header, Sheet

MANY_COLUMNS = 100
_NO_OVERRIDE = Override("", AUTOMATIC)
_KIND_OF_ROLE = {LEAVE_OUT: Kind.IGNORED, WEIGHT: Kind.WEIGHT, WRAPS: Kind.ANGLE}
_LEAST_COUNT_COLUMNS = 20
_ZEROS = 0.7  # the share of zeros from which a table holds counts or baskets
_LEAST_BLANKS = 0.1  # of the rows; fewer are taken for accidents
_SAME_UNIT = 8  # many columns share a unit if none spreads this much more than is typical


class Description:
    """A kind for each column, and what holds for the table as a whole."""

    def __init__(self, sheet: Sheet, options: FeatureOptions = DEFAULTS) -> None:
        check_table(len(sheet), 1)
        if not len(sheet):
            raise InputError("The data has no rows.")
        self.automatic = options.scaling == "auto"
        #: The sheet in which columns of numbers with text such as "n/a" are read as numbers.
        self.mended, self.read_as_numbers = with_gaps_read(sheet) if self.automatic else (sheet, [])
        overrides = {override.column: override for override in options.overrides}
        roles = {name: override.role for name, override in overrides.items()}
        self.sheet = with_answers_read(self.mended, roles, self.automatic)
        self.columns = [
            _as_stored(header, index, overrides.get(header.name))
            for index, header in enumerate(self.sheet.headers)
        ]
        for source in {h.source for h in self.sheet.headers if h.choice} & set(self.sheet.position):
            self.columns[self.sheet.position[source]].kind = Kind.CHOICES
        self.totals: Bools = np.zeros(len(sheet), dtype=bool)
        self.shares_unit = False
        self.weights = self.sheet.row_weights(options)
        self._find_dummies()
        self._find_counts()
        self._read_values()
        self._find_constants()
        self._examine_categories()
        self._find_position()
        if self.automatic:
            self._examine_numbers()
            self._find_meaningful_blanks()

    def of_kind(self, *kinds: Kind) -> list[TypedColumn]:
        return [column for kind in kinds for column in self.columns if column.kind is kind]

    @property
    def features(self) -> list[TypedColumn]:
        return self.of_kind(*FEATURE_KINDS)

    @property
    def is_unused(self) -> Bools:
        """Marks the rows of totals, and those without weight."""
        return self.totals if self.weights is None else self.totals | (self.weights == 0)

    def map[T, R](self, work: Callable[[T], R], columns: Sequence[T]) -> list[R]:
        """Work on columns in parallel. Short ones go in batches, or threads would cost more."""
        batches = [columns[part] for part in blocks(len(columns), CACHED_VALUES // len(self.sheet))]
        return list(chain(*parallel_map(lambda batch: list(map(work, batch)), batches, 0.05)))

    def _free(self, *kinds: Kind) -> list[TypedColumn]:
        """Return the columns that the user left to Automatic."""
        return [column for column in self.of_kind(*kinds) if column.role == AUTOMATIC]

    def _find_dummies(self) -> None:
        if not self.automatic or issparse(self.sheet.values):
            return
        may_be = _are_flags(self.sheet.values[:MANY_COLUMNS])
        free = self._free(Kind.NUMBER, Kind.CATEGORY)
        columns = [c for c in free if may_be[c.index] and categories.may_be_dummy(c.header)]
        if len(columns) > categories.MAX_CATEGORIES:
            return
        flags = self.sheet.dense([column.index for column in columns])
        is_flag = _are_flags(flags)
        columns = list(compress(columns, is_flag))
        for places in dummy_blocks([column.name for column in columns], flags[:, is_flag]):
            for column in (block := tuple(columns[place] for place in places)):
                column.kind, column.block = Kind.DUMMY, block

    def _find_counts(self) -> None:
        """Word counts and baskets are mostly zeros, and must never be made dense."""
        free = self._free(Kind.NUMBER, Kind.SCALE, Kind.CATEGORY)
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
        columns = self.of_kind(*PLAIN_KINDS)
        values = self.sheet.dense([column.index for column in columns])
        if self.automatic:
            self.totals = totals_rows(values[:, : len(self.of_kind(Kind.NUMBER))])
        values[self.is_unused] = np.nan
        for column, own in zip(columns, values.T, strict=True):
            column.values = own
            is_free_number = (
                self.automatic and column.kind is Kind.NUMBER and column.role == AUTOMATIC
            )
            if is_free_number and _are_flags(own[:MANY_COLUMNS]) and _are_flags(own):
                column.kind = Kind.DUMMY

    def _find_constants(self) -> None:
        columns = [column for column in self.of_kind(*PLAIN_KINDS) if not column.block]
        spans = [np.fmax.reduce(c.values) / 2 - np.fmin.reduce(c.values) / 2 for c in columns]
        for place, column in enumerate(columns if self.automatic else ()):
            if (
                spans[place] == 0
                and column.kind in (Kind.CATEGORY, Kind.DUMMY)
                and self._is_blank_often(column)
            ):
                spans[place] = 1  # "yes" or blank
                column.blank = _for_blank(column)
        # If nothing varies, the rows are identical, which is one cluster and no error.
        varies = any(span > 0 for span in spans) or len(columns) < len(self.features)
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
            free = sorted(self._free(Kind.NUMBER), key=lambda column: column.name)
            places = (
                [north, east]
                for north in free
                if keys.is_latitude(north.name)
                for east in free
                if keys.is_longitude(east.name)
                and keys.are_a_place((north.name, east.name), north.values, east.values)
            )
            pair = next(places, [])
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
        repeated = self.weights is not None and bool(self.weights[~self.totals].max() > 1)

        def mark_key(column: TypedColumn) -> None:
            may_be_key = column.role == AUTOMATIC and not column.header.is_time
            if may_be_key and keys.is_key(column.name, column.values, repeated):
                column.kind = Kind.KEY

        self.map(mark_key, columns)
        if len(numbers := self.of_kind(Kind.NUMBER)) >= MANY_COLUMNS:
            with np.errstate(over="ignore", invalid="ignore"):
                spreads = [column.known.std() for column in numbers]
            self.shares_unit = bool(0 < np.max(spreads) <= _SAME_UNIT * np.median(spreads) < np.inf)
        if not self.shares_unit:  # in a common unit, no value is out of scale
            self._find_outliers([column for column in columns if column.kind is Kind.NUMBER])

    def _find_outliers(self, columns: list[TypedColumn]) -> None:
        """Far values that another column confirms are capped. The others count as missing."""

        def examine(column: TypedColumn) -> Bools | None:
            low, high = fences(np.sort(column.known), len(columns))
            beyond = (column.values < low) | (column.values > high)
            if not beyond.any():
                return None
            others = (other for other in columns[:MANY_COLUMNS] if other is not column)
            if are_extreme(column.values, beyond) and any(
                are_extreme(o.values, beyond) for o in others
            ):
                usual = column.values[~beyond]
                column.caps = float(np.nanmin(usual)), float(np.nanmax(usual))
                return None
            column.fences, column.outliers = (low, high), np.flatnonzero(beyond)
            return beyond

        for column, beyond in zip(columns, self.map(examine, columns), strict=True):
            if beyond is not None:
                column.values[beyond] = np.nan

    def _is_blank_often(self, column: TypedColumn) -> bool:
        n_blank = np.count_nonzero(np.isnan(column.values) & ~self.is_unused) - len(column.outliers)
        return bool(n_blank >= max(2, _LEAST_BLANKS * len(self.sheet)))

    def _find_meaningful_blanks(self) -> None:
        """A blank that another column predicts, such as a question that did not apply."""
        columns = sorted(self.of_kind(*PLAIN_KINDS), key=lambda column: column.name)
        if len(columns) >= MANY_COLUMNS:
            return
        free = self._free(Kind.NUMBER, Kind.SCALE, Kind.CATEGORY)
        gappy = [c for c in columns if c in free and np.isnan(c.blank) and self._is_blank_often(c)]
        if not gappy:
            return
        levels = self.map(lambda c: levels_of(c.values, c.header.is_category), columns)
        blanks = [np.where(self.is_unused, -1, np.isnan(c.values)).astype(np.int16) for c in gappy]
        strengths = associations(np.column_stack([*levels, *blanks]))[len(levels) :, : len(levels)]
        for column in compress(gappy, strengths.max(axis=1) >= FULL_ASSOCIATION):
            column.blank = _for_blank(column)


def _are_flags(values: Floats) -> Any:
    return (np.isnan(values) | (values == 0) | (values == 1)).all(axis=0)


def _for_blank(column: TypedColumn) -> float:
    """Return one more category, or a number well below all others."""
    if column.kind is Kind.DUMMY:
        return 1 - column.known[0]
    if column.kind is Kind.CATEGORY:
        return len(column.header.categories or ())
    low, high = np.clip([column.known.min(), column.known.max()], *column.caps)
    return float(low - (high / 2 - low / 2))


def _as_stored(header: Header, index: int, override: Override | None) -> TypedColumn:
    _, role, period = override or _NO_OVERRIDE
    usual = (
        Kind.SCALE if header.is_ordered else Kind.CATEGORY if header.is_category else Kind.NUMBER
    )
    if role not in CATEGORY_ROLES if header.is_category else role == ORDERED:
        role = AUTOMATIC  # saved for a column of the same name and another type
    return TypedColumn(header, index, role, period, _KIND_OF_ROLE.get(role, usual))

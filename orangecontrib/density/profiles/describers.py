"""The columns of a table that can describe its clusters."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from ..core.arrays import Floats, Ints
from ..preprocess.categories import first_spellings
from ..preprocess.curves import curves, runs
from ..preprocess.description import Description
from ..preprocess.kinds import FEATURE_KINDS, Kind, TypedColumn
from ..preprocess.options import LEAVE_OUT, FeatureOptions
from ..preprocess.reading import selected
from ..preprocess.sheet import DAY, Header, Sheet
from .columns import Column, levels_of
from .contrasts import Contrast, Membership, top_words
from .derived import calendar, questionnaire, straight_lining, with_scales, word_counts
from .describer import BLANK, Describer
from .identity import Identity

_LEAST_AXES, _AXES_COMPARED = 10, 64  # of an embedding
_FINER = 1.5  # times the weekend's importance, for single weekdays to be named


class Roles(NamedTuple):
    """What is known of the columns, by name, beyond their values."""

    used: Collection[str] | None = None  # to find the clusters; None if these are given categories
    outcomes: Collection[str] = ()
    unwanted: Collection[str] = ()
    keeps_keys: bool = False  # whether a used column describes even if it looks like a key


class Describers:
    """Features and other columns, and what can be derived from them; but no keys or weights."""

    def __init__(self, sheets: Sequence[Sheet], options: FeatureOptions, roles: Roles) -> None:
        """Each sheet is described on its own, so that the features are read as in clustering."""
        # A column that was left out of the clustering still describes.
        overrides = tuple(each for each in options.overrides if each.role != LEAVE_OUT)
        options = FeatureOptions(overrides=overrides)
        descriptions = [Description(sheet, options) for sheet in sheets]
        self.roles, self.weights = roles, sheets[0].row_copies(options)
        self.identity = Identity(descriptions, roles.unwanted)
        self.plain, self.embedding = list[Describer](), list[Describer]()
        self._words, self._counts = list[Header](), csr_array((len(sheets[0]), 0))
        for found in descriptions:
            self._add(found)
        self._reads_text = not self._words
        if self._reads_text and self.identity.document:
            self._words, self._counts = word_counts(self.identity.document.whole())
        self.questions = questionnaire(self.plain)
        self.straight_lining = straight_lining(self.questions) if self.questions else None
        self._calendars = {each: calendar(each) for each in self.plain if each.header.has_date}

    def _add(self, found: Description) -> None:
        columns = list(filter(self._describes, found.columns))
        if words := [typed for typed in columns if typed.kind is Kind.COUNT]:
            self._words += [typed.header for typed in words]
            counts = found.sheet.sparse([typed.index for typed in words])
            self._counts = hstack([self._counts, counts], format="csr")
        curve_of = {typed: curve for curve in curves(found) for typed in curve.columns}
        axes = _embedding(found, curve_of) if self.identity.document else []
        some_axes = axes[:: 1 + len(axes) // _AXES_COMPARED]
        self.embedding += [describer_of(typed, found) for typed in some_axes]
        hidden = {*words, *axes}
        plain = found.map(
            lambda typed: replace(describer_of(typed, found), curve=curve_of.get(typed)),
            [typed for typed in columns if typed not in hidden],
        )
        self.plain += [self._with_role(each) for each in with_scales(plain)]

    def _describes(self, typed: TypedColumn) -> bool:
        used, _, unwanted, keeps_keys = self.roles
        is_kept_key = typed.kind is Kind.KEY and keeps_keys and typed.name in (used or ())
        return typed.header.source not in unwanted and (typed.kind in FEATURE_KINDS or is_kept_key)

    def _with_role(self, describer: Describer) -> Describer:
        name, (used, outcomes, *_) = describer.header.source, self.roles
        is_used = used is None or name in used
        return replace(self._weighted(describer), is_used=is_used, is_outcome=name in outcomes)

    def _weighted(self, describer: Describer) -> Describer:
        if self.weights is None:
            return describer
        return replace(describer, column=replace(describer.column, weights=self.weights))

    def contrasted(self, members: Membership) -> list[tuple[Describer, Contrast]]:
        """Return every column, and of the derived ones those that set some cluster apart."""

        def contrast(describer: Describer) -> Contrast:
            n_tried = len(self._words if describer.is_word else self.plain)
            return Contrast(describer.column, members, 1 if describer.is_outcome else n_tried)

        words = word_describers(self._words, self._counts, members) if self._words else []
        own = self.plain if self._reads_text else [*self.plain, *map(self._with_role, words)]
        # The words of a text stand for its embedding.
        derived = [replace(w, is_used=bool(self.embedding)) for w in words if self._reads_text]
        derived += filter(None, [self.straight_lining])
        for date, (weekday, weekend, season) in self._calendars.items():
            says_more = contrast(weekday).importance > _FINER * contrast(weekend).importance
            derived.append(weekday if says_more else weekend)
            # A cluster of early rows lies in some season too.
            derived += [season] * bool((contrast(season).salience > contrast(date).salience).any())
        tried = [(each, contrast(each)) for each in map(self._weighted, derived)]
        kept = [pair for pair in tried if pair[1].strength[:-1].any()]
        return [*((each, contrast(each)) for each in own), *kept]


def _embedding(found: Description, curve_points: Collection[TypedColumn]) -> list[TypedColumn]:
    """Return the many numbered columns of fractions, such as Dim1 to Dim384."""
    long = [run.columns for run in runs(found) if len(run.columns) >= _LEAST_AXES]
    return [
        typed
        for columns in long
        if columns[0] not in curve_points and (columns[0].known % 1).any()
        for typed in columns
    ]


def word_describers(
    words: Sequence[Header], counts: csr_array, members: Membership
) -> list[Describer]:
    """Of very many words, only the few that mark some cluster are looked at closely."""
    chosen = top_words(counts, members)
    columns = counts[:, chosen].tocsc()
    return [
        Describer(words[word], Column.of_presence(columns[:, [i]].toarray()[:, 0]), Kind.COUNT)
        for i, word in enumerate(chosen)
    ]


def describer_of(
    typed: TypedColumn, found: Description, rows: Ints | slice = slice(None)
) -> Describer:
    header, values = typed.header, typed.values[rows]
    if typed.kind is Kind.SCALE:
        column = Column.of_scale(values, len(header.categories or ()))
        return Describer(header, column, typed.kind, typed)
    if header.is_category or typed.kind is Kind.DUMMY:
        categories = header.categories or ("0", "1")
        categories += (BLANK,) * bool(typed.blank == len(categories))
        column = Column.of_categories(category_codes(typed, values), len(categories))
        return Describer(header._replace(categories=categories), column, Kind.CATEGORY, typed)
    outliers = np.empty(0, dtype=np.intp)
    if len(typed.outliers):  # the description has them as missing
        places = np.arange(len(found.sheet))[rows]
        outliers = np.flatnonzero(np.isin(places, typed.outliers))
        values = values.copy()
        values[outliers] = found.sheet[places[outliers]].column(typed.name)
    column = Column.of_numbers(values, outliers, DAY if header.has_date > header.has_clock else 1)
    period = {Kind.LONGITUDE: 360, Kind.ANGLE: typed.period}.get(typed.kind, 0)
    return Describer(header, replace(column, period=period), typed.kind, typed)


def column_in(sheets: Sequence[Sheet], describer: Describer) -> Column | None:
    """Read a column from other rows, with the same levels. Return None if they lack it."""
    if (typed := describer.typed) is None:
        return None
    readings = (selected(sheet, [typed.header]) for sheet in sheets)
    if (found := next((sheet for sheet, absent in readings if not absent), None)) is None:
        return None
    values, column, (low, high) = found.dense([0])[:, 0], describer.column, typed.fences
    if column.edges is None:
        values[~np.isin(values, range(column.n_levels))] = np.nan
        return Column.of_categories(category_codes(typed, values), column.n_levels)
    is_usable = (values >= low) & (values <= high)
    return replace(column, values=values, levels=levels_of(values, column.edges, is_usable))


def category_codes(typed: TypedColumn, values: Floats) -> Floats:
    """Join the spellings of one category, and read a blank that means something."""
    codes = np.append(first_spellings(typed.header.categories or "01"), typed.blank)
    return codes[np.nan_to_num(values, nan=-1).astype(np.intp)]

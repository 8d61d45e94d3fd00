"""The columns of a table that can describe its clusters."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from ..core.arrays import Floats, Ints
from ..core.progress import tracked
from ..preprocess.categories import first_spellings
from ..preprocess.description import Description
from ..preprocess.kinds import FEATURE_KINDS, Kind, TypedColumn
from ..preprocess.options import LEAVE_OUT, FeatureOptions
from ..preprocess.sheet import Header, Sheet
from .columns import Column
from .contrasts import Membership, top_words
from .describer import BLANK, DAY, Describer


class Roles(NamedTuple):
    """What is known of the columns, by name, beyond their values."""

    used: Collection[str] | None = None  # to find the clusters; None if these are given categories
    outcomes: Collection[str] = ()
    unwanted: Collection[str] = ()
    keeps_keys: bool = False  # whether a used column describes even if it looks like a key


class Describers:
    """Features and other columns; but no keys, weights or unwanted ones."""

    def __init__(self, sheets: Sequence[Sheet], options: FeatureOptions, roles: Roles) -> None:
        """Each sheet is described on its own, so that the features are read as in clustering."""
        # A column that was left out of the clustering still describes.
        options = FeatureOptions(
            overrides=tuple(o for o in options.overrides if o.role != LEAVE_OUT)
        )
        self.roles, self.weights = roles, sheets[0].row_copies(options)
        self.plain, self._words, counts = list[Describer](), list[Header](), []
        for found in (Description(sheet, options) for sheet in sheets):
            columns = list(filter(self._describes, found.columns))
            plain = [typed for typed in columns if typed.kind is not Kind.COUNT]
            self.plain += [self._marked(describer_of(t, found)) for t in tracked(plain, len(plain))]
            if words := [typed for typed in columns if typed.kind is Kind.COUNT]:
                self._words += [typed.header for typed in words]
                counts.append(found.sheet.sparse([typed.index for typed in words]))
        self._counts = csr_array(hstack(counts)) if counts else None

    def _describes(self, typed: TypedColumn) -> bool:
        used, _, unwanted, keeps_keys = self.roles
        is_kept_key = typed.kind is Kind.KEY and keeps_keys and typed.name in (used or ())
        return typed.header.source not in unwanted and (typed.kind in FEATURE_KINDS or is_kept_key)

    def _marked(self, describer: Describer) -> Describer:
        name, (used, outcomes, *_) = describer.header.source, self.roles
        column = replace(describer.column, weights=self.weights)
        is_used = used is None or name in used
        return replace(describer, column=column, is_used=is_used, is_outcome=name in outcomes)

    def __len__(self) -> int:
        return len(self.plain) + len(self._words)

    def __contains__(self, name: str) -> bool:
        return any(each.name == name for part in (self.plain, self._words) for each in part)

    def for_clusters(self, members: Membership) -> list[Describer]:
        if self._counts is None:
            return self.plain
        words = word_describers(self._words, self._counts, members)
        return [*self.plain, *map(self._marked, words)]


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
        return Describer(header, Column.of_scale(values, len(header.categories or ())), typed.kind)
    if header.is_category or typed.kind is Kind.DUMMY:
        categories = header.categories or ("0", "1")
        categories += (BLANK,) * bool(typed.blank == len(categories))
        column = Column.of_categories(category_codes(typed, values), len(categories))
        return Describer(header._replace(categories=categories), column, Kind.CATEGORY)
    outliers = np.empty(0, dtype=np.intp)
    if len(typed.outliers):  # the description has them as missing
        places = np.arange(len(found.sheet))[rows]
        outliers = np.flatnonzero(np.isin(places, typed.outliers))
        values = values.copy()
        values[outliers] = found.sheet[places[outliers]].column(typed.name)
    column = Column.of_numbers(values, outliers, DAY if header.has_date > header.has_clock else 1)
    period = {Kind.LONGITUDE: 360, Kind.ANGLE: typed.period}.get(typed.kind, 0)
    return Describer(header, replace(column, period=period), typed.kind)


def category_codes(typed: TypedColumn, values: Floats) -> Floats:
    """Join the spellings of one category, and read a blank that means something."""
    codes = np.append(first_spellings(typed.header.categories or "01"), typed.blank)
    return codes[np.nan_to_num(values, nan=-1).astype(np.intp)]

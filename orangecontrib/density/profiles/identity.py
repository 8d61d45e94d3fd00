"""What identifies a table's rows: a name, a make and model, a key, a date or a text."""

import re
from collections.abc import Collection, Sequence
from itertools import permutations
from typing import Self

import numpy as np
import pandas as pd

from ..core.arrays import Ints
from ..preprocess.description import Description
from ..preprocess.keys import is_key_name
from ..preprocess.kinds import FEATURE_KINDS, Kind
from ..preprocess.sheet import Header, Sheet
from .describer import time_text

_SAMPLED = 1_000
_DISTINCT, _VARIED = 0.9, 0.2  # different values per row: in a name, and in a part of one
_DOCUMENT_WORDS = 7  # in a typical cell; with fewer, it is a name
_LONGEST = 60  # characters
_MAKER = re.compile(r"(?i)make|manufacturer|brand")
_LEAST_SHARED = 0.1  # of the smaller table's rows


class Labels:
    """The cells of a column or two as text, written only for the rows that are asked for."""

    def __init__(self, columns: Sequence[tuple[Header, np.ndarray]]) -> None:
        self._columns, self.names = columns, [header.name for header, _ in columns]
        self.title = " and ".join(self.names)
        first, values = columns[0]
        self.is_key = is_key_name(first.name) or (first.is_number and values.dtype != object)

    @classmethod
    def read(cls, sheets: Sequence[Sheet], *names: str) -> Self | None:
        columns = []
        for name in names:
            sheet = next((s for s in sheets if name in s.position or name in s.texts), None)
            if sheet is None:
                return None
            is_text = name in sheet.texts
            header = Header(name) if is_text else sheet.headers[sheet.position[name]]
            columns.append((header, sheet.texts[name] if is_text else sheet.column(name)))
        return cls(columns)

    def whole(self, rows: Ints | Sequence[int] | slice = slice(None)) -> list[str]:
        parts = [_written(header, values[rows]) for header, values in self._columns]
        return (
            parts[0] if len(parts) == 1 else [" ".join(p).strip() for p in zip(*parts, strict=True)]
        )

    def short(self, rows: Ints | Sequence[int]) -> list[str]:
        lines = (" ".join(text[: 2 * _LONGEST].split()) for text in self.whole(rows))
        return [line if len(line) <= _LONGEST else f"{line[:_LONGEST]}…" for line in lines]

    @property
    def are_numbers(self) -> bool:
        (header, values), *others = self._columns
        return header.is_number and values.dtype != object and not others

    def unique_rows(self, as_text: bool) -> pd.Series:
        """Return the rows whose label no other has, by that label. Numbers need no writing."""
        index = pd.Index(self.whole(), dtype=object) if as_text else pd.Index(self._columns[0][1])
        is_known = index != "" if as_text else index.notna()
        return pd.Series(np.arange(len(index)), index)[~index.duplicated(False) & is_known]

    @property
    def sample(self) -> list[str]:
        return self.whole(slice(None, None, 1 + len(self._columns[0][1]) // _SAMPLED))


def _written(header: Header, values: np.ndarray) -> list[str]:
    if values.dtype == object:
        return [cell if isinstance(cell, str) else "" for cell in values]
    if header.categories is not None:
        texts = np.array([*header.categories, ""], dtype=object)
        return list(texts[np.nan_to_num(values, nan=-1).astype(np.intp)])
    if header.is_time:
        return [time_text(header, value) if value == value else "" for value in values.tolist()]
    return [f"{value:.16g}" if value == value else "" for value in values.tolist()]


class Identity:
    def __init__(self, descriptions: Sequence[Description], unwanted: Collection[str]) -> None:
        sheets = [found.sheet for found in descriptions]
        typed = [c for found in descriptions for c in found.columns if c.name not in unwanted]

        def read(*groups: Sequence[str]) -> list[Labels]:
            return [found for names in groups if names and (found := Labels.read(sheets, *names))]

        worded = [*sheets[0].texts, *(c.name for c in typed if c.kind is Kind.NAME)]
        samples = {each.title: each.sample for each in read(*zip(worded))}
        lengths = {name: _n_words(sample) for name, sample in samples.items()}
        long = sorted((n for n in worded if lengths[n] >= _DOCUMENT_WORDS), key=lengths.__getitem__)
        short = [name for name in worded if name not in long and not is_key_name(name)]
        short = [
            name for name in short if _distinct(samples[name]) >= _VARIED or _MAKER.fullmatch(name)
        ]
        for part, whole in permutations(short[:8], 2):  # such as a model, beside its full name
            if {part, whole} <= set(short) and all(
                map(str.__contains__, samples[whole], samples[part])
            ):
                short.remove(part)
        makers = [c.name for c in typed if c.kind is Kind.CATEGORY and _MAKER.fullmatch(c.name)]
        keys = [name for name in worded if is_key_name(name)]
        keys += [c.name for c in typed if c.kind is Kind.KEY]
        dates = [c.name for c in typed if c.header.is_time and c.kind in FEATURE_KINDS]
        candidates = read(short and [*makers[:1], *short][:2], *zip(keys), *zip(dates))
        #: The columns that tell the rows apart, the most readable first.
        self.keys = [labels for labels in candidates if _distinct(labels.sample) >= _DISTINCT]
        self.document = next(iter(read(long[-1:])), None)
        self.labels = next(iter([*self.keys, *read(long[-1:], keys[:1])]), None)
        self._prefix = f"{self.labels.title} " if self.labels and self.labels.is_key else ""

    def names(self, rows: Ints | Sequence[int]) -> list[str]:
        """Name rows within a sentence."""
        texts = self.labels.short(rows) if self.labels else [""] * len(rows)
        return [self._prefix + t if t else f"Row {i + 1}" for i, t in zip(rows, texts, strict=True)]

    def listed(self, rows: Ints | Sequence[int]) -> str:
        """Name several rows, and their key only once."""
        first, *others = self.names(rows)
        return "; ".join([first, *(name.removeprefix(self._prefix) for name in others)])

    def pair_with(self, others: Sequence[Sheet]) -> tuple[str, Ints, Ints] | None:
        """Return the first key that another table shares, and the matching rows here and there."""
        for own in self.keys:
            if other := Labels.read(others, *own.names):
                as_text = not (own.are_numbers and other.are_numbers)
                here, there = own.unique_rows(as_text), other.unique_rows(as_text)
                places = here.index.get_indexer(there.index)
                if (is_shared := places >= 0).sum() > _LEAST_SHARED * min(len(here), len(there)):
                    return (
                        own.title,
                        here.to_numpy()[places[is_shared]],
                        there.to_numpy()[is_shared],
                    )
        return None


def _distinct(texts: list[str]) -> float:
    return len(set(texts)) / len(texts)


def _n_words(texts: list[str]) -> float:
    return float(np.median([len(text.split()) for text in texts if text] or [0]))

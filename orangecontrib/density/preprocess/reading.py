"""Read what columns mean where that is not how they are stored, in training and in new rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..core.arrays import Floats
from .answers import choices_in, listed_choices, scale_order
from .categories import MAX_CATEGORIES
from .keys import is_key_name
from .options import AUTOMATIC, ORDERED
from .sheet import ROWS_SAMPLED, Header, Sheet

#: The texts that Orange reads as an empty cell.
BLANKS = frozenset({"", "?", ".", "~", "nan", "NA"})
# What people and spreadsheets write for no value. "None" may as well mean 0.
_NO_VALUE = re.compile(r"(?i)#?n\.?/?a\.?|null|missing|unknown|#[a-z/0]+[!?]|[-–—]+")
_LEAST_NUMBERS = 3  # different ones; Orange would read fewer as categories anyway


def with_gaps_read(sheet: Sheet) -> tuple[Sheet, list[str]]:
    """Make numbers of the columns that only an "n/a" kept from being numeric, and name them."""

    def has_gaps(name: str) -> bool:
        numbers = _numbers(sheet, name, needs_gap=True)
        return numbers is not None and len(np.unique(numbers[~np.isnan(numbers)])) >= _LEAST_NUMBERS

    names = [header.name for header in sheet.headers if header.is_category]
    names += [name for name in sheet.texts if not is_key_name(name)]
    return with_numbers_read(sheet, filter(has_gaps, names))


def with_numbers_read(sheet: Sheet, names: Iterable[str]) -> tuple[Sheet, list[str]]:
    """Make numbers of the named columns that can be read so, and name those.

    A column of categories keeps its place, and one of free text becomes the last.
    """
    found = [] if issparse(sheet.values) else [n for n in names if _numbers(sheet, n) is not None]
    if not found:
        return sheet, found
    headers = {header.name: header for header in sheet.headers} | {n: Header(n) for n in found}
    texts = {name: cells for name, cells in sheet.texts.items() if name not in found}
    return replace(selected(sheet, tuple(headers.values()))[0], texts=texts), found


def with_answers_read(sheet: Sheet, roles: Mapping[str, str], automatic: bool) -> Sheet:
    """Put scales in their order, and add a column for each choice that some column lists."""
    if issparse(sheet.values):
        return sheet
    headers = [_as_scale(h, roles.get(h.name, AUTOMATIC), automatic) for h in sheet.headers]
    names = [h.name for h in headers if h.is_category and not h.is_ordered] + list(sheet.texts)
    for name in names if automatic else ():
        cells = _cells(sheet, name)[0]
        distinct = sorted(set(_stripped(cells[:ROWS_SAMPLED])) - BLANKS)
        if roles.get(name, AUTOMATIC) == AUTOMATIC and listed_choices(distinct):
            separator, choices = listed_choices(sorted(set(_stripped(cells)) - BLANKS)) or ("", [])
            added = [
                Header(f"{name}: {c}", ("no", "yes"), choice=(name, separator, c)) for c in choices
            ]
            headers += [header for header in added if header.name not in sheet.position]
    sources = {header.source for header in headers}
    texts = {name: cells for name, cells in sheet.texts.items() if name not in sources}
    return replace(selected(sheet, headers)[0], texts=texts)


def _as_scale(header: Header, role: str, automatic: bool) -> Header:
    if header.categories is None or not (role == ORDERED or (automatic and role == AUTOMATIC)):
        return header._replace(is_ordered=False) if header.is_ordered else header
    if not header.is_ordered and (order := scale_order(header.categories[:MAX_CATEGORIES])):
        return header._replace(categories=order, is_ordered=True)
    return header._replace(is_ordered=header.is_ordered or role == ORDERED)


def selected(sheet: Sheet, headers: Sequence[Header]) -> tuple[Sheet, list[str]]:
    """Return the columns as `headers` has them, and the names of those that cannot be read so."""
    if sheet.headers == tuple(headers):
        return sheet, []
    places = np.array([sheet.position.get(header.name, -1) for header in headers], dtype=np.intp)
    others = [i for i, at in enumerate(places) if at < 0 or sheet.headers[at] != headers[i]]
    if not others:
        values = sheet.values.tocsr() if issparse(sheet.values) else sheet.values
        return replace(sheet, headers=tuple(headers), values=values[:, places]), []
    read = {i: _read(sheet, headers[i]) for i in others}
    if absent := [headers[i].source for i, column in read.items() if column is None]:
        return sheet, list(dict.fromkeys(absent))
    values = np.empty((len(sheet), len(headers)))
    same = np.setdiff1d(np.arange(len(headers)), others)
    values[:, same] = sheet.dense(places[same])
    for i, column in read.items():
        values[:, i] = column
    return replace(sheet, headers=tuple(headers), values=values), []


def _read(sheet: Sheet, wanted: Header) -> Floats | None:
    """A small batch may hold only 0 and 1 in a column of numbers, or a new category in each row."""
    name = wanted.source
    if name not in sheet.position and name not in sheet.texts:
        return None
    own = sheet.headers[sheet.position[name]] if name in sheet.position else None
    if own and not own.is_category:
        values = sheet.column(name)
        if not wanted.is_category:
            return values if own.is_time == wanted.is_time or np.isnan(values).all() else None
        return values if np.isnan(values).all() else _coded(values, wanted)
    if wanted.categories is None:
        return None if wanted.is_time else _numbers(sheet, name)
    texts, codes = _cells(sheet, name)
    if wanted.choice:
        _, separator, choice = wanted.choice
        codes_of, distinct = pd.factorize(np.array([*_stripped(texts), ""], dtype=object))
        found = [
            np.nan if cell in BLANKS else choice in choices_in(cell, separator) for cell in distinct
        ]
        return np.array(found, dtype=float)[codes_of[codes]]
    place = {text: i for i, text in enumerate(wanted.categories)}
    places = np.array([*(place.get(text, np.nan) for text in texts), np.nan])[codes]
    if np.isnan(places).all() and (numbers := _numbers(sheet, name)) is not None:
        return coded if (coded := _coded(numbers, wanted)) is not None else places  # "1.0" for "1"
    return places


def _coded(values: Floats, wanted: Header) -> Floats | None:
    """Return None unless the wanted categories are numbers."""
    try:
        levels = np.array([float(text) for text in wanted.categories or ()])
    except ValueError:
        return None
    codes = np.full(len(values), np.nan)
    for code, level in enumerate(levels):
        codes[values == level] = code
    return codes


def _cells(sheet: Sheet, name: str) -> tuple[Sequence[str], np.ndarray]:
    """Return a column's texts, and each row's position among them; -1 for none."""
    if name in sheet.texts:
        return sheet.texts[name], np.arange(len(sheet))  # type: ignore[return-value]
    codes = np.nan_to_num(sheet.column(name), nan=-1).astype(np.intp)
    return sheet.headers[sheet.position[name]].categories or (), codes


def _numbers(sheet: Sheet, name: str, needs_gap: bool = False) -> Floats | None:
    """Return None if the column holds any other text."""
    texts = sheet.texts.get(name)
    if texts is None:
        texts = np.array(sheet.headers[sheet.position[name]].categories)
    try:
        numbers = np.array([*map(_number, _stripped(texts)), np.nan])
    except ValueError:
        return None
    if needs_gap and not any(map(_NO_VALUE.fullmatch, _stripped(texts))):
        return None
    return numbers[_cells(sheet, name)[1]]


def _stripped(texts: Iterable[object]) -> Iterable[str]:
    return (str(text).strip() for text in texts)


def _number(text: str) -> float:
    return np.nan if text in BLANKS or _NO_VALUE.fullmatch(text) else float(text)

"""Tell categories from names of rows, and spellings of one category from different ones."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats, Ints
from .sheet import FEW_LEVELS, TICKS, Header

MAX_CATEGORIES = 200
_FLAGS = (*TICKS, ("0",), ("0", "1"), ("0.0", "1.0"), ("False", "True"))


def may_count(header: Header) -> bool:
    """Whether a column's stored numbers are its values. Orange reads 0 and 1 as categories."""
    return header.categories in _FLAGS if header.is_category else not header.is_time


def may_be_dummy(header: Header) -> bool:
    return may_count(header) and len(header.categories or "01") == 2


def name_rows(codes: Floats) -> bool:
    """Whether the known categories name rows instead of grouping them."""
    n_used = np.count_nonzero(np.bincount(codes.astype(np.intp)))
    return bool(n_used > MAX_CATEGORIES or n_used == len(codes) > FEW_LEVELS)


def first_spellings(values: Sequence[str]) -> Ints:
    """Return for each category the first one that differs only in spaces or Unicode form."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(_spelling(text), i) for i, text in enumerate(values)])


def look_alikes(values: Sequence[str]) -> tuple[str, str] | None:
    """Return two categories that differ only in case or a final period. They may be typos."""
    seen: dict[str, str] = {}
    for text in map(_spelling, values):
        if (other := seen.setdefault(text.casefold().rstrip("."), text)) != text:
            return other, text
    return None


def _spelling(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())

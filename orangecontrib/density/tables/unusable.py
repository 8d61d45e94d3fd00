"""Spot columns that would mislead a clustering: numbers as text, identifiers and typos."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from Orange.data import DiscreteVariable, Table

MAX_CATEGORIES = 200
_FEW_VALUES = 10  # a real set of categories may well look like this many numbers or names
_ROWS_SAMPLED = 200

# Digits with any separators, sign, currency or short unit: 1.234,5  (12)  $3  40 %  12 kg
_NUMBER = re.compile(r"\W{0,3}\d[\d\s.,'’]*(?:[eE][-+]?\d+)?(?:\W{0,3}|\s[^\W\d]{1,3})")
_DATE = re.compile(
    r"(\d{1,4}([-/.])\w{1,9}\2\d{1,4}"  # 31/01/2024
    r"|\d\d? \w{3,9},? \d{4}|\w{3,9}\.? \d\d?,? \d{4})"  # 31 Jan 2024, January 31, 2024
    r"([ T][\d:]+.*)?"
)
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"\W?[\d\s.]*\d,\d+\W{0,2}")


def _mostly_numbers(values: Sequence[str]) -> bool:
    n_numbers = sum(bool(_NUMBER.fullmatch(text) or _DATE.fullmatch(text)) for text in values)
    return 2 * n_numbers > len(values)


def holds_misread_numbers(variable: DiscreteVariable) -> bool:
    """Whether the categories are numbers or dates that Orange could not read as such."""
    values = variable.values[:_ROWS_SAMPLED]
    if not _mostly_numbers(values) or all(map(_PLAIN_NUMBER.fullmatch, values)):
        return False
    return len(values) > _FEW_VALUES or any(map(_DECIMAL_COMMA.fullmatch, values))


def is_identifier(frequencies: np.ndarray) -> bool:
    """Whether the categories name rows instead of grouping them."""
    n_used = np.count_nonzero(frequencies)
    return bool(n_used > MAX_CATEGORIES or n_used == frequencies.sum() > _FEW_VALUES)


def first_spellings(values: Sequence[str]) -> np.ndarray:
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


def numbers_in_text_metas(table: Table) -> list[str]:
    """Return the names of the text columns that hold mostly numbers."""
    sample = table[:: 1 + len(table) // _ROWS_SAMPLED]
    return [
        variable.name
        for variable in table.domain.metas
        if variable.is_string
        and _mostly_numbers([str(text).strip() for text in sample.get_column(variable) if text])
    ]

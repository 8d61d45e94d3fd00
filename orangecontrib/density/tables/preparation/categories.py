"""Spot text that would mislead a clustering: misread numbers, names of rows, and typos."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from Orange.data import DiscreteVariable, Table, Variable

from .features import TICKS
from .keys import is_key_name
from .options import AS_IS
from .plan import ColumnPlan

MISREAD = "it holds numbers or dates that arrived as text"
TOO_MANY = "it has too many categories to form groups"

MAX_CATEGORIES = 200
_FEW_VALUES = 10  # a real set of categories may well look like this many numbers or names
_MOST_SIZES = 30
_ROWS_SAMPLED = 200

# Digits with any separators, sign, currency or short unit: 1.234,5  (12)  $3  40 %  12 kg
_NUMBER = re.compile(r"\W{0,3}\d[\d\s.,'’]*(?:[eE][-+]?\d+)?(?:\W{0,3}|\s[^\W\d]{1,3})")
_DATE = re.compile(
    r"(\d{1,4}([-/.])([0-3]?\d|[^\W\d]{3,9})\2\d{1,4}"  # 31/01/2024
    r"|\d\d? \w{3,9},? \d{4}|\w{3,9}\.? \d\d?,? \d{4})"  # 31 Jan 2024, January 31, 2024
    r"([ T][\d:]+.*)?"
)
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_SIZE = re.compile(r"\d+(?:\.\d+)?\s?[^\W\d]{1,3}")
_KEY = re.compile(r"#?\d+")
_UNNAMED = re.compile(r"(Feature \d+|Unnamed.*|X\.\d+)?\s*(\(\d+\))?")
_DECIMAL_COMMA = re.compile(r"\W?[\d\s.]*\d,\d+\W{0,2}")


def _mostly_numbers(values: Sequence[str]) -> bool:
    n_numbers = sum(bool(_NUMBER.fullmatch(text) or _DATE.fullmatch(text)) for text in values)
    return 2 * n_numbers > len(values)


def examine(plan: ColumnPlan) -> None:
    """Leave out a categorical column whose values form no groups."""
    if plan.role == AS_IS:
        return
    if _holds_misread_numbers(plan.variable):
        plan.leave_out(MISREAD)
    elif _is_identifier(np.bincount(plan.known.astype(np.intp))):
        plan.leave_out(TOO_MANY)


def may_count(variable: Variable) -> bool:
    """Whether a column's stored numbers are its values. Orange reads 0 and 1 as categories."""
    if variable.is_discrete:
        return variable.values in (*TICKS, ("0",), ("0", "1"), ("0.0", "1.0"), ("False", "True"))
    return not variable.is_time


def has_units(variable: DiscreteVariable) -> bool:
    """Whether the categories are sizes such as "1 GB", and too few to be measurements."""
    values = variable.values
    return len(values) <= _MOST_SIZES and sum(not _SIZE.fullmatch(text) for text in values) <= 1


def _holds_misread_numbers(variable: DiscreteVariable) -> bool:
    """Whether the categories are numbers or dates that Orange could not read as such."""
    values = variable.values[:_ROWS_SAMPLED]
    if (
        not _mostly_numbers(values)
        or all(map(_PLAIN_NUMBER.fullmatch, values))
        or has_units(variable)
    ):
        return False
    return len(values) > _FEW_VALUES or any(map(_DECIMAL_COMMA.fullmatch, values))


def _is_identifier(frequencies: np.ndarray) -> bool:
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
    """Return the names of the text columns that hold amounts or dates, not keys."""
    sample = table[:: 1 + len(table) // _ROWS_SAMPLED]

    def holds_amounts(variable: Variable) -> bool:
        texts = [str(text).strip() for text in sample.get_column(variable) if text]
        # Orange would have read pure digits as numbers, unless they were meant as text.
        digits = (_KEY.fullmatch(str(text)) for text in table.get_column(variable) if text)
        return _mostly_numbers(texts) and not is_key_name(variable.name) and not all(digits)

    return [var.name for var in table.domain.metas if var.is_string and holds_amounts(var)]


def layout_problem(table: Table) -> str | None:
    """Name the likely cause if a table without numbers looks like a misread file."""
    features = table.domain.attributes
    if any(variable.is_continuous for variable in features):
        return None
    texts = [variable for variable in table.domain.metas if variable.is_string]
    names = [variable.name for variable in (*features, *texts)]
    if any(name.lower().startswith("sep=") for name in names):
        return 'The file starts with a "sep=" line. Delete it, or skip it in CSV File Import.'
    has_misread = numbers_in_text_metas(table) or any(map(_holds_misread_numbers, features))
    if has_misread and 2 * sum(bool(_UNNAMED.fullmatch(name)) for name in names) >= len(names):
        return (
            "Most columns have no name, so the file probably has a title above its header. "
            "Delete those lines, or skip them in CSV File Import."
        )
    varies = any(len(variable.values) > 1 for variable in features)
    if texts and not varies and not has_misread:
        return (
            "The table holds only text. If the file is a workbook, choose another sheet in the "
            "File widget; if it has lines above its header, delete them."
        )
    return None

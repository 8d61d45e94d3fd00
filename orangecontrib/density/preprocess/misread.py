"""Spot numbers and dates that arrived as text, and files whose header was not found."""

import re
from collections.abc import Sequence

from .keys import is_key_name
from .sheet import FEW_LEVELS, Header, Sheet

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
_SIZE = re.compile(r"\d+(?:\.\d+)?\s?[^\W\d]{1,3}|[$€£¥]\s?\d+(?:\.\d+)?")
_KEY = re.compile(r"#?\d+")
_UNNAMED = re.compile(r"(Feature \d+|Unnamed.*|X\.\d+)?\s*(\(\d+\))?")
_DECIMAL_COMMA = re.compile(r"\W?[\d\s.]*\d,\d+\W{0,2}")


def _mostly_numbers(values: Sequence[str]) -> bool:
    n_numbers = sum(bool(_NUMBER.fullmatch(text) or _DATE.fullmatch(text)) for text in values)
    return 2 * n_numbers > len(values)


def has_units(categories: Sequence[str]) -> bool:
    """Whether they are sizes or prices such as "1 GB", and too few to be measurements."""
    return len(categories) <= _MOST_SIZES and sum(not _SIZE.fullmatch(c) for c in categories) <= 1


def holds_misread_numbers(header: Header) -> bool:
    """Whether the categories are numbers or dates that could not be read as such."""
    values = (header.categories or ())[:_ROWS_SAMPLED]
    if (
        not _mostly_numbers(values)
        or all(map(_PLAIN_NUMBER.fullmatch, values))
        or has_units(values)
    ):
        return False
    return len(values) > FEW_LEVELS or any(map(_DECIMAL_COMMA.fullmatch, values))


def numbers_in_texts(sheet: Sheet) -> list[str]:
    """Return the names of the columns of free text that hold amounts or dates, not keys."""

    def holds_amounts(name: str) -> bool:
        cells = sheet.texts[name]
        texts = [str(text).strip() for text in cells[:: 1 + len(cells) // _ROWS_SAMPLED] if text]
        # Pure digits would have been read as numbers, unless they were meant as text.
        digits = (_KEY.fullmatch(str(text)) for text in cells if text)
        return _mostly_numbers(texts) and not is_key_name(name) and not all(digits)

    return list(filter(holds_amounts, sheet.texts))


def layout_problem(sheet: Sheet) -> str | None:
    """Name the likely cause if a table without numbers looks like a misread file."""
    if not all(header.is_category for header in sheet.headers):
        return None
    names = sheet.names
    if any(name.lower().startswith("sep=") for name in names):
        return 'The file starts with a "sep=" line. Delete it, or skip it in CSV File Import.'
    has_misread = numbers_in_texts(sheet) or any(map(holds_misread_numbers, sheet.headers))
    varies = any(len(header.categories or ()) > 1 for header in sheet.headers)
    if any(name.startswith("#") for name in names) and (has_misread or not varies):
        return (
            'The file has lines starting with "#" above its header. '
            "Delete them, or skip them in CSV File Import."
        )
    if has_misread and 2 * sum(bool(_UNNAMED.fullmatch(name)) for name in names) >= len(names):
        return (
            "Most columns have no name, so the file probably has a title above its header. "
            "Delete those lines, or skip them in CSV File Import."
        )
    if sheet.texts and not varies and not has_misread:
        return (
            "The table holds only text. If the file is a workbook, choose another sheet in the "
            "File widget; if it has lines above its header, delete them."
        )
    return None

"""What differs between keyboards: the names of keys, and the decimal mark."""

import re
import sys
from typing import Any

from AnyQt.QtWidgets import QDoubleSpinBox, QSpinBox

CTRL, ALT = ("⌘", "Option") if sys.platform == "darwin" else ("Ctrl", "Alt")


def _without_thousands(text: str, marks: str) -> str:
    """Drop the marks from a number that is grouped in threes, such as 1,000 but not 0,125."""
    grouped = rf"(?<![\d.,])[1-9]\d{{0,2}}([{marks}]\d{{3}})+(?!\d)"
    return re.sub(grouped, lambda number: re.sub(r"\D", "", number[0]), text)


class _EitherMark:
    """Qt skips the decimal mark of other languages, and so reads 1.5 or 1,5 as 15."""

    def _as_local(self, text: str) -> str:
        raise NotImplementedError

    def validate(self: Any, text: str, position: int) -> tuple[Any, str, int]:
        return super().validate(self._as_local(text), position)[0], text, position  # type: ignore[misc]

    def valueFromText(self: Any, text: str) -> Any:
        return super().valueFromText(self._as_local(text))  # type: ignore[misc]


class WholeSpin(_EitherMark, QSpinBox):
    def _as_local(self, text: str) -> str:
        return re.sub(r"[.,]\d*$", "", _without_thousands(text, ".,"))


class DecimalSpin(_EitherMark, QDoubleSpinBox):
    def _as_local(self, text: str) -> str:
        # A point is always the decimal mark, as it is in our plots and the manual.
        mark = self.locale().decimalPoint()
        return re.sub("[.,]", mark, _without_thousands(text, ",") if mark == "." else text)

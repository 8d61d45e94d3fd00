"""What the grid and the page share. The colors read on light and dark backgrounds."""

import re

from AnyQt.QtGui import QColor

from ...profiles.cells import Cell
from ..plots.plot import BLUE, GREEN, ORANGE

ABOVE, BELOW, COMMONER, MUTED = ORANGE, BLUE, GREEN, QColor("#858585")
_STRONGEST = 0.7  # opacity; text must stay readable on it


def shade_color(cell: Cell) -> QColor:
    color = QColor(COMMONER if cell.names_category else ABOVE if cell.shade > 0 else BELOW)
    color.setAlphaF(_STRONGEST * min(1, abs(cell.shade)))
    return color


def wrapping_parts(name: str) -> list[str]:
    """Cut a name where a line may end, also within "Annual_Income" and "AnnualIncome"."""
    return re.split(r"(?<=[_ ])|(?<=[a-z])(?=[A-Z])", name)

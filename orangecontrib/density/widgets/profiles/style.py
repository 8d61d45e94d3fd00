"""Colors that read on light and dark backgrounds, for the grid and for the page alike."""

from html import escape

from AnyQt.QtGui import QColor

ABOVE, BELOW, MUTED = QColor("#E8801A"), QColor("#3A8FD0"), QColor("#858585")
_STRONGEST = 0.7  # opacity; text must stay readable on it


def shade_color(shade: float) -> QColor:
    color = QColor(ABOVE if shade > 0 else BELOW)
    color.setAlphaF(_STRONGEST * min(1, abs(shade)))
    return color


def tooltip(*lines: str) -> str:
    """Qt would read plain text that looks like HTML as HTML."""
    return f"<qt>{'<br>'.join(map(escape, filter(None, lines)))}</qt>"

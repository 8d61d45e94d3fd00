"""Bars of one column in a cluster, beside those of the other rows."""

from math import ceil

from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QColor, QPainter, QPaintEvent
from AnyQt.QtWidgets import QWidget

from ...profiles.phrases import percent
from .bars import Bars
from .style import MUTED

_GAP = 8
_REST = QColor(MUTED.red(), MUTED.green(), MUTED.blue(), 110)


class Distribution(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(200, 7 * self.fontMetrics().lineSpacing())
        self.show_bars(None)

    def show_bars(self, bars: Bars | None, name: str = "", color: QColor = MUTED) -> None:
        self.bars, self._name, self._color = bars, name, color
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        if not (bars := self.bars) or not len(bars.own):
            return
        painter, line = QPainter(self), self.fontMetrics().lineSpacing()
        series = [(bars.own, self._color, self._name), (bars.rest, _REST, "Other rows")]
        series = series[: 1 + bool(bars.rest.any())]
        left = 0
        for _, color, name in series:
            painter.fillRect(QRectF(left, line / 4, line * 0.6, line * 0.6), color)
            area = QRectF(left + line, 0, self.width() / 2, line)
            left += line + self._write(painter, area, name, Qt.AlignLeft) + 2 * _GAP

        is_ranges, tallest = len(bars.labels) < len(bars.own), max(*bars.own, *bars.rest) or 1
        step, measure = self.width() / len(bars.own), self.fontMetrics().horizontalAdvance
        labels = [[text] if is_ranges else self.lines_of(text, step - 2) for text in bars.labels]
        floor = self.height() - max(map(len, labels), default=1) * line - 3
        room = floor - 2 * line - _GAP + 3
        width = min(0.42 * step, 4 * line)
        for side, (shares, color, _) in enumerate(series):
            for place, share in enumerate(shares):
                left = (place + 0.5) * step + (side - len(series) / 2) * width
                top = floor - room * share / tallest
                painter.fillRect(QRectF(left, top, width, floor - top), color)
                if not is_ranges or (share and place == shares.argmax() and not side):
                    area = QRectF(left + width / 2 - 2 * line, top - line, 4 * line, line)
                    self._write(painter, area, percent(share), Qt.AlignHCenter)
        painter.fillRect(QRectF(0, floor, self.width(), 1), MUTED)

        widest = max(map(measure, bars.labels), default=0) + 2 * _GAP
        stride = ceil(widest / step) if is_ranges else 1
        for place in range(stride // 2, len(bars.labels), stride or 1):
            middle = (place + (1 if is_ranges else 0.5)) * step
            area = QRectF(middle - stride * step / 2, floor + 3, stride * step - 2, line)
            for number, text in enumerate(labels[place]):
                self._write(painter, area.translated(0, number * line), text, Qt.AlignHCenter)
            if is_ranges:
                painter.fillRect(QRectF(middle, floor, 1, 4), MUTED)

    def lines_of(self, label: str, width: float) -> list[str]:
        """Cut short, "Strongly agree" and "Strongly disagree" would look alike."""
        fits = self.fontMetrics().horizontalAdvance(label) <= width
        return [label] if fits else label.rsplit(" ", 1)

    def _write(self, painter: QPainter, area: QRectF, text: str, at: Qt.AlignmentFlag) -> int:
        """Return the width that the text took."""
        text = self.fontMetrics().elidedText(text, Qt.ElideRight, int(area.width()))
        painter.drawText(area, int(at), text)
        return int(self.fontMetrics().horizontalAdvance(text))

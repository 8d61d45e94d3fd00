"""A legend below the plots, where it covers nothing and is part of every saved image."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QFontMetrics, QLinearGradient, QPainter, QPalette
from AnyQt.QtWidgets import QSizePolicy

from ...core.arrays import Ints
from .coloring import Coloring

MOST_ENTRIES = 12  # with more, the names stand on the plot
_SWATCH, _BAR, _SPACE, _LONGEST = 15, 90, 12, 170  # pixels
_WRAPPED = Qt.AlignHCenter | Qt.TextWordWrap


class Legend(pg.GraphicsWidget):
    """Names with their colors and sizes, or a color bar; then a note. A click selects an entry."""

    def __init__(self, select: Callable[[Ints, Any], None]) -> None:
        super().__init__()
        self._select = select
        self.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)
        self.show_coloring(None)
        self.widthChanged.connect(self._lay_out)

    def show_coloring(self, coloring: Coloring | None, note: str = "") -> None:
        self.coloring, self.note = coloring, note
        # Each has a text, and the label of its swatch if it has one. No text stands for the bar.
        self.entries: list[tuple[str, int | None]] = self._entries(coloring) if coloring else []
        self._lay_out()

    def _entries(self, coloring: Coloring) -> list[tuple[str, int | None]]:
        texts = [f"{self._short(coloring.title)}:"] if coloring.title else []
        if coloring.ends:
            return [(text, None) for text in (*texts, coloring.ends[0], "", coloring.ends[1])]
        sizes = np.bincount(coloring.labels + 1, coloring.counts, 1).astype(int)
        named = np.flatnonzero(sizes[1 : len(coloring.names) + 1]).tolist()
        if len(named) > MOST_ENTRIES:
            texts, named = [*texts, f"{len(named):,} groups, named on the plot"], []
        names = {label: coloring.names[label] for label in named}
        names |= {-1: coloring.gray} if sizes[0] and coloring.gray else {}
        swatches = [(f"{self._short(name)} ({sizes[i + 1]:,})", i) for i, name in names.items()]
        return [*((text, None) for text in texts), *swatches]

    def _short(self, text: str) -> str:
        return str(QFontMetrics(self.font()).elidedText(text, Qt.ElideRight, _LONGEST))

    def _lay_out(self) -> None:
        """Flow the entries into centered lines."""
        metrics, room = QFontMetrics(self.font()), max(self.size().width(), _LONGEST)
        lines: list[list[QRectF]] = []
        height, left = metrics.height() + 2, room
        for text, label in self.entries:
            width = metrics.horizontalAdvance(text) if text else _BAR
            width += _SWATCH * (label is not None)
            if left + width > room:
                lines.append([])
                left = 0
            lines[-1].append(QRectF(left, height * (len(lines) - 1), width, height))
            left += width + (_SPACE // 2 if label is None else _SPACE)
        self.boxes = [
            box.translated((room - line[-1].right()) / 2, 0) for line in lines for box in line
        ]
        needed = metrics.boundingRect(0, 0, int(room), 0, _WRAPPED, self.note).height()
        self._note_box = QRectF(0, height * len(lines), room, needed if self.note else 0)
        is_dragging = self.scene() and self.scene().dragButtons  # then the plots should hold still
        self.setFixedHeight(
            max(self._note_box.bottom(), self.size().height() if is_dragging else 0)
        )
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        text_color = self.palette().color(QPalette.Text)
        painter.setRenderHint(QPainter.Antialiasing)
        for (text, label), box in zip(self.entries, self.boxes, strict=True):
            assert self.coloring is not None
            if label is not None:
                painter.setBrush(QColor(*self.coloring.colors[label].tolist()))
                painter.setPen(painter.brush().color().darker(130))
                painter.drawEllipse(QPointF(box.left() + 6, box.center().y()), 5, 5)
            elif not text:
                bar, shades = QLinearGradient(box.topLeft(), box.topRight()), self.coloring.colors
                for number, shade in enumerate(shades[:-1].tolist()):
                    bar.setColorAt(number / (len(shades) - 2), QColor(*shade))
                painter.fillRect(box.adjusted(0, 3, 0, -3), bar)
            painter.setPen(text_color)
            painter.drawText(box, Qt.AlignRight | Qt.AlignVCenter | Qt.TextDontClip, text)
        painter.setOpacity(0.65)
        painter.setPen(text_color)
        painter.drawText(self._note_box, _WRAPPED, self.note)

    def mouseClickEvent(self, event: Any) -> None:
        for (_, label), box in zip(self.entries, self.boxes, strict=True):
            if self.coloring and label is not None and box.contains(event.pos()):
                event.accept()
                self._select(np.flatnonzero(self.coloring.labels == label), event.modifiers())

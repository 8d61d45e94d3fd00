"""Auto Cluster's list: for each answer its name, support, sizes, and what sets it apart."""

from collections.abc import Callable, Sequence
from typing import Any

from AnyQt.QtCore import QModelIndex, QRectF, QSignalBlocker, QSize, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetrics, QPainter
from AnyQt.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QStyle, QStyledItemDelegate

from ..algorithms.answers import Answer
from ..tables.clustering import usual_colors
from .controls import plain_tooltip

_PAD, _BAR = 4, 5
_WIDTH = 42  # characters


class _Painter(QStyledItemDelegate):
    def sizeHint(self, option: Any, index: QModelIndex) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + _BAR + 2 * _PAD)

    def paint(self, painter: QPainter, option: Any, index: QModelIndex) -> None:
        answer, line = self.parent().answers[index.row()], option.fontMetrics.height()
        area, ink = (
            option.rect.adjusted(_PAD, _PAD - 2, -_PAD, -_PAD),
            option.palette.text().color(),
        )
        painter.save()
        if is_chosen := bool(option.state & QStyle.State_Selected):
            tint = QColor(option.palette.highlight().color())
            tint.setAlphaF(0.25)  # the full color would hide the bar
            painter.fillRect(option.rect, tint)

        def write(text: str, top: int, font: QFont, at: Any, less: int = 0) -> None:
            painter.setFont(font)
            text = QFontMetrics(font).elidedText(text, Qt.ElideRight, area.width() - less)
            painter.drawText(area.adjusted(0, top, 0, 0), int(at | Qt.AlignTop), text)

        heading, small = QFont(option.font), QFont(option.font)
        heading.setBold(is_chosen)
        small.setPointSizeF(0.9 * small.pointSizeF())
        painter.setPen(ink)
        write(f"{answer.alternative.support:.0%}", 0, option.font, Qt.AlignRight)
        write(answer.title, 0, heading, Qt.AlignLeft, option.fontMetrics.horizontalAdvance("100% "))
        ink.setAlphaF(0.65)
        painter.setPen(ink)
        write(answer.difference, line, small, Qt.AlignLeft)
        left, shares = float(area.left()), answer.shares[: area.width()]
        colors = self.parent().colors if is_chosen else usual_colors(len(shares))
        for share, color in zip(shares, colors, strict=False):
            width = share * area.width()
            bar = QRectF(left, area.bottom() - _BAR + 2, max(width - 1, width / 2), _BAR)
            painter.fillRect(bar, QColor(*color))
            left += width
        painter.restore()


class AnswerList(QListWidget):
    def __init__(self, picked: Callable[[int], None]) -> None:
        super().__init__(horizontalScrollBarPolicy=Qt.ScrollBarAlwaysOff)
        self.answers: Sequence[Answer] = ()
        self.colors: Any = ()
        self.setItemDelegate(_Painter(self))
        self.setVerticalScrollMode(QListWidget.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Ignored)
        metrics = self.fontMetrics()
        self.setMinimumSize(_WIDTH * metrics.averageCharWidth(), 9 * metrics.height())
        self.currentRowChanged.connect(picked)

    def show_answers(self, answers: Sequence[Answer], shown: int, colors: Any) -> None:
        """`colors` are those of the clusters on screen."""
        with QSignalBlocker(self):
            scrolled = self.verticalScrollBar().value()
            self.clear()
            self.answers, self.colors = answers, colors
            for answer in answers:
                item = QListWidgetItem(
                    ": ".join(filter(None, [answer.title, answer.difference])), self
                )
                sizes = ", ".join(f"{share:.0%}" for share in answer.shares[:12])
                support = f"Support: {answer.alternative.support:.0%}, the agreement to expect."
                item.setToolTip(plain_tooltip(item.text(), f"Sizes: {sizes}", support))
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
            self.setCurrentRow(shown if answers else -1)

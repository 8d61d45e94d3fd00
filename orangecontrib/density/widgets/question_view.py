"""The row in question, and a button for each answer to it."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from html import escape
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QColor, QIcon, QKeySequence, QPixmap
from AnyQt.QtWidgets import (
    QGridLayout,
    QLabel,
    QPushButton,
    QShortcut,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..tables.row_card import Card
from .controls import plain_tooltip

_PICTURE, _SWATCH = (260, 130), 12
_LINES, _LETTERS = 8, 24
_KEYS = "123456789"


def add_key(owner: QWidget, key: Any, action: Callable[[], None]) -> None:
    """A button's own shortcut would wait a tenth of a second, and repeat while it is held."""
    QShortcut(QKeySequence(key), owner, action, autoRepeat=False)


class CardView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = QLabel(wordWrap=True, textFormat=Qt.RichText, alignment=Qt.AlignTop)
        self.picture = QLabel(visible=False)
        # So that the buttons below stay under the mouse from one row to the next.
        self.setMinimumHeight(_LINES * self.fontMetrics().lineSpacing())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.picture)
        layout.addWidget(self.text)

    def show_card(self, card: Card | None) -> None:
        picture = QPixmap(str(card.picture)) if card and card.picture else QPixmap()
        self.picture.setVisible(not picture.isNull())
        if not picture.isNull():
            fitted = picture.scaled(*_PICTURE, Qt.KeepAspectRatio, Qt.SmoothTransformation)
            self.picture.setPixmap(fitted)
        self.text.setText(_html(card) if card else "")


def _html(card: Card) -> str:
    lines = "<br>".join([f"<b>{escape(card.title)}</b>", *map(escape, card.texts)])
    cells = (
        f"<tr><td>{escape(name[:_LETTERS])}:&nbsp;</td><td>{escape(value[:_LETTERS])}</td></tr>"
        for name, value in card.values
    )
    return f"{lines}<table cellspacing=0>{''.join(cells)}</table>"


class GroupButtons(QWidget):
    def __init__(self, answer: Callable[[str], None], rename: Callable[[str], None]) -> None:
        super().__init__()
        self._answer, self._rename = answer, rename
        self.buttons: dict[str, QPushButton] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(2)
        for place, key in enumerate(_KEYS):
            add_key(self, key, partial(self._press, place))

    def _press(self, place: int) -> None:
        if place < len(self.buttons):
            self._answer(list(self.buttons)[place])

    def show_groups(
        self,
        names: Sequence[str] = (),
        colors: Sequence[list[int]] = (),
        fixed: Collection[str] = (),
    ) -> None:
        """The `fixed` names are a column's, and so cannot be changed here."""
        while item := self._grid.takeAt(0):
            item.widget().hide()
            item.widget().deleteLater()
        self.buttons = {}
        for row, (name, color) in enumerate(zip(names, colors, strict=False)):
            swatch, key = QPixmap(_SWATCH, _SWATCH), _KEYS[row : row + 1]
            swatch.fill(QColor(*color))
            label = f" {key:2} {name[:_LETTERS].replace('&', '&&')}"
            button = self.buttons[name] = QPushButton(QIcon(swatch), label, autoDefault=False)
            button.setStyleSheet("text-align: left; padding: 4px 8px")
            button.setToolTip(plain_tooltip(f"Put this row into {name}.", key and f"Key: {key}"))
            button.clicked.connect(lambda _, name=name: self._answer(name))
            renamer = QToolButton(text="Rename", autoRaise=True, enabled=name not in fixed)
            renamer.clicked.connect(lambda _, name=name: self._rename(name))
            self._grid.addWidget(button, row, 0)
            self._grid.addWidget(renamer, row, 1)

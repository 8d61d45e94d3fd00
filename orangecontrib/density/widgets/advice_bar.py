"""A method's advice, with a button that follows it."""

from collections.abc import Callable

from AnyQt.QtWidgets import QFrame, QHBoxLayout, QPushButton, QWidget

from ..algorithms.advice import Advice, Remedy
from .controls import plain_label


class AdviceBar(QFrame):
    def __init__(self, parent: QWidget, follow: Callable[[Remedy], None]) -> None:
        super().__init__(objectName="advice", visible=False)
        self.setStyleSheet("#advice {background: rgba(255, 190, 0, 45); border-radius: 4px}")
        self.setLayout(QHBoxLayout())
        self.layout().setContentsMargins(8, 4, 8, 4)
        self.label, self.button = plain_label(self), QPushButton(autoDefault=False)
        self.layout().setStretch(0, 1)
        self.layout().addWidget(self.button)
        parent.layout().addWidget(self)
        self._remedy: Remedy | None = None
        self.button.clicked.connect(lambda: self._remedy and follow(self._remedy))

    def show_advice(self, advice: Advice | None) -> None:
        self._remedy = remedy = advice.remedy if advice else None
        self.setVisible(advice is not None)
        self.setEnabled(True)
        self.label.setText(advice.text if advice else "")
        self.button.setVisible(remedy is not None)
        if remedy:
            self.button.setText(remedy.action)
            self.button.setToolTip(f"This was tried, and gives {remedy.support:.0%} support.")

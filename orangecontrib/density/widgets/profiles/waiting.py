"""Lists the edits that found no cluster, for the analyst to attach or discard."""

from collections.abc import Callable

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QSizePolicy, QWidget
from Orange.widgets import gui

from ...tables.profiles.edits import Waiting
from ..controls import plain_tooltip

_LINES = 6


class WaitingBox:
    """Hidden while there are none."""

    def __init__(
        self, area: QWidget, attach: Callable[[Waiting], None], discard: Callable[[Waiting], None]
    ) -> None:
        self._edits: list[Waiting] = []
        self._fits: dict[str, bool] = {}
        self.box = gui.vBox(area, "Without a Cluster")
        self.list = QListWidget(
            horizontalScrollBarPolicy=Qt.ScrollBarAlwaysOff,
            wordWrap=True,
            alternatingRowColors=True,
        )
        self.list.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)
        self.list.setFixedHeight(_LINES * (self.list.fontMetrics().height() + 2))
        self.list.currentRowChanged.connect(lambda _: self.allow(self._fits))
        self.box.layout().addWidget(self.list)
        tip = "Apply this edit to what is selected in the grid."
        self.attach = QPushButton("Attach", toolTip=tip, autoDefault=False)
        self.discard = QPushButton("Discard", toolTip="Forget this edit.", autoDefault=False)
        for button, action in ((self.attach, attach), (self.discard, discard)):
            button.clicked.connect(lambda _, act=action: act(self._edits[self.list.currentRow()]))
            self.box.layout().addWidget(button)

    def show_edits(self, edits: list[Waiting]) -> None:
        self.list.clear()
        self._edits = edits
        for each in edits:
            QListWidgetItem(each.title, self.list).setToolTip(plain_tooltip(each.title))
        self.list.setCurrentRow(0)
        self.box.setVisible(bool(edits))

    def allow(self, fits: dict[str, bool]) -> None:
        """`fits` says which kinds of edit the selected clusters allow; it is empty while busy."""
        self._fits, row = fits, self.list.currentRow()
        self.attach.setEnabled(row >= 0 and fits.get(self._edits[row].edit[0], False))
        self.discard.setEnabled(row >= 0 and bool(fits))

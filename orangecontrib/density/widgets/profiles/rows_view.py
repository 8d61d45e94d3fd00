"""A list of single rows of the data, with their most important values."""

from collections.abc import Callable, Sequence

from AnyQt.QtCore import QSignalBlocker, Qt
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QTableWidget, QTableWidgetItem

from ...core.labels import NOISE
from ...tables.profiles.result import ProfileResult
from ..controls import plain_tooltip
from .style import MUTED

_COLUMNS = 6
_WIDEST, _WIDEST_NAME = 95, 52  # characters


class RowsView(QTableWidget):
    def __init__(self, picked: Callable[[list[int]], None]) -> None:
        super().__init__(showGrid=False, alternatingRowColors=True, wordWrap=False)
        self.rows: Sequence[int] = ()
        self.setEditTriggers(QTableWidget.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectRows)
        self.setHorizontalScrollMode(QTableWidget.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + 8)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignLeft | Qt.AlignVCenter)
        header.setMaximumSectionSize(_WIDEST * self.fontMetrics().averageCharWidth())
        header.setResizeContentsPrecision(100)
        self.itemSelectionChanged.connect(
            lambda: picked(sorted({self.rows[index.row()] for index in self.selectedIndexes()}))
        )

    def show_rows(
        self, result: ProfileResult | None, rows: Sequence[int] = (), reasons: Sequence[str] = ()
    ) -> None:
        with QSignalBlocker(self):
            self.setRowCount(0)
        self.rows, columns = rows, _texts(result, rows, reasons) if result else []
        self.setColumnCount(len(columns))
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels([title for title, _ in columns])
        for column, (_, texts) in enumerate(columns):
            for place, text in enumerate(texts):
                self.setItem(place, column, item := QTableWidgetItem(text))
                item.setToolTip(plain_tooltip(text))
        if result:
            for place, label in enumerate(result.segments.labels[list(rows)]):
                color = MUTED if label == NOISE else QColor(*result.segments.segments[label].color)
                self.item(place, 0).setData(Qt.DecorationRole, color)
        self.resizeColumnsToContents()
        most = _WIDEST_NAME * self.fontMetrics().averageCharWidth()
        self.setColumnWidth(0, min(self.columnWidth(0), most))


def _texts(
    result: ProfileResult, rows: Sequence[int], why: Sequence[str]
) -> list[tuple[str, list[str]]]:
    names, labels = [*result.segments.names, "None"], result.segments.labels
    columns = [
        ("Cluster", [names[labels[row]] for row in rows]),
        ("Row", [str(row + 1) for row in rows]),
    ]
    if key_column := result.source.key_column:
        columns.append((key_column.name, result.keys_of(rows)))
    if why:
        columns.append(("Why", list(why)))
    for describer in result.profiles.describers[:_COLUMNS]:
        values = describer.column.values[list(rows)]
        columns.append((describer.name, list(map(describer.exact, values))))
    return columns

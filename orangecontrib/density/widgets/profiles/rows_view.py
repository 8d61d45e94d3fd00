"""Lists of single rows of the data, with their most important values."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QModelIndex, Qt, QTimer
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from ...core.arrays import Ints
from ...core.labels import NOISE
from ...core.parallel import blocks
from ...tables.profiles.result import ProfileResult
from ...wording import counted
from ..controls import narrow_combo, plain_label, plain_tooltip
from .listings import ALL_ROWS, own_columns, who
from .style import MUTED

_COLUMNS = 6
_WIDEST, _WIDEST_NAME = 95, 52  # characters
_SEARCHED_AT_ONCE = 10_000  # rows, between which the window responds


class _Rows(QAbstractTableModel):
    """Writes only the rows that come into view."""

    def __init__(self) -> None:
        super().__init__()
        self.line = lru_cache(512)(self._line)
        self.reset(None, [], [])

    def reset(
        self, result: ProfileResult | None, rows: Sequence[int] | Ints, reasons: Sequence[str]
    ) -> None:
        self.beginResetModel()
        self.result, self.rows, self._reasons = result, np.array(rows, dtype=np.intp), reasons
        self.titles = list[str]()
        if result:
            self._describers = own_columns(result, result.profiles.shown)[:_COLUMNS]
            first, *others = who(result, self.rows[:0])
            self.titles = [first, "Row", *others, *["Why"] * bool(reasons)]
            self.titles += [describer.name for describer in self._describers]
        self.line.cache_clear()
        self.endResetModel()

    def extend(self, rows: Ints) -> None:
        if len(rows):
            self.beginInsertRows(QModelIndex(), len(self.rows), len(self.rows) + len(rows) - 1)
            self.rows = np.append(self.rows, rows)
            self.endInsertRows()

    def _line(self, place: int) -> list[str]:
        assert self.result
        row = self.rows[place]
        cluster, *names = (texts[0] for texts in who(self.result, self.rows[[place]]).values())
        values = (describer.exact(describer.column.values[row]) for describer in self._describers)
        return [cluster, str(row + 1), *names, *self._reasons[place : place + 1], *values]

    def rowCount(self, _: Any = None) -> int:
        return len(self.rows)

    def columnCount(self, _: Any = None) -> int:
        return len(self.titles)

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if role in (Qt.DisplayRole, Qt.ToolTipRole):
            text = self.line(index.row())[index.column()]
            return text if role == Qt.DisplayRole else plain_tooltip(text)
        if role == Qt.DecorationRole and self.result and not index.column():
            segments = self.result.segments
            label = segments.labels[self.rows[index.row()]]
            return MUTED if label == NOISE else QColor(*segments.segments[label].color)
        return None

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        is_title = role == Qt.DisplayRole and orientation == Qt.Horizontal
        return self.titles[section] if is_title else None


class RowsView(QWidget):
    """A note, the list, and below it the whole text of the current row if rows have one."""

    def __init__(self, picked: Callable[[Ints], None]) -> None:
        super().__init__()
        QVBoxLayout(self).setContentsMargins(4, 4, 4, 4)
        self.note, self.model, self.reader = (
            plain_label(self),
            _Rows(),
            QPlainTextEdit(readOnly=True),
        )
        table = self.table = QTableView(showGrid=False, alternatingRowColors=True, wordWrap=False)
        table.setModel(self.model)
        table.setSelectionBehavior(QTableView.SelectRows)
        table.setHorizontalScrollMode(QTableView.ScrollPerPixel)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + 8)
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignLeft | Qt.AlignVCenter)
        header.setMaximumSectionSize(_WIDEST * self.fontMetrics().averageCharWidth())
        header.setResizeContentsPrecision(100)
        table.selectionModel().selectionChanged.connect(
            lambda: picked(np.sort(self.model.rows[self._selected]))
        )
        table.selectionModel().currentRowChanged.connect(lambda index: self._read(index.row()))
        self.layout().addWidget(table, 3)
        self.layout().addWidget(self.reader, 2)

    def show_rows(
        self, result: ProfileResult | None, rows: Sequence[int] | Ints, reasons: Sequence[str] = ()
    ) -> None:
        self.model.reset(result, rows, reasons)
        self._fit()

    def _fit(self) -> None:
        self.table.resizeColumnsToContents()
        most = _WIDEST_NAME * self.fontMetrics().averageCharWidth()
        self.table.setColumnWidth(0, min(self.table.columnWidth(0), most))
        self._read(0)

    def _read(self, place: int) -> None:
        document = self.model.result and self.model.result.profiles.identity.document
        self.reader.setVisible(bool(document))
        self.reader.setPlainText(
            "".join(document.whole(self.model.rows[place:][:1])) if document else ""
        )

    @property
    def _selected(self) -> Ints:
        ranges = (
            np.arange(r.top(), r.bottom() + 1) for r in self.table.selectionModel().selection()
        )
        return np.unique(np.concatenate([self.model.rows[:0], *ranges]))

    @property
    def selected_lines(self) -> list[list[str]]:
        lines = list(map(self.model.line, self._selected.tolist()))
        return lines and [self.model.titles, *lines]


class MembersView(RowsView):
    """All rows or one cluster's, to be searched by their names."""

    def __init__(self, picked: Callable[[Ints], None]) -> None:
        super().__init__(picked)
        self.cluster = narrow_combo("Whose members to list.", lambda _: self._list())
        self.search = QLineEdit(clearButtonEnabled=True, textChanged=lambda _: self._list())
        self._searching, self._unsearched = QTimer(self, timeout=self._search_on), list[Ints]()
        bar = QHBoxLayout()
        for part in (self.cluster, self.search, self.note):
            bar.addWidget(part, 1)
        self.layout().insertLayout(0, bar)

    def show_result(self, result: ProfileResult | None, cluster: int | None) -> None:
        self.model.reset(result, [], [])
        self.cluster.clear()
        self.cluster.addItems([ALL_ROWS, *result.segments.names] if result else [])
        labels = result and result.profiles.identity.labels
        self.search.setPlaceholderText(f"Search {labels.title if labels else 'row numbers'}")
        self.show_cluster(cluster)

    def show_cluster(self, cluster: int | None) -> None:
        self.cluster.setCurrentIndex(0 if cluster is None else cluster + 1)
        self._list()

    def _list(self) -> None:
        result, rows = self.model.result, self.model.rows[:0]
        if result:
            groups = [*result.profiles.ranked_rows, result.segments.members.rows[-1]]
            place = self.cluster.currentIndex()
            rows = groups[place - 1] if place else np.concatenate(groups)
        has_query = bool(self.search.text().strip())
        self._unsearched = [rows[part] for part in blocks(len(rows) * has_query, _SEARCHED_AT_ONCE)]
        self.show_rows(result, [] if has_query else rows)
        self._search_on()

    def _search_on(self) -> None:
        if self._unsearched and (result := self.model.result):
            rows, query = self._unsearched.pop(0), self.search.text().strip().casefold()
            columns = list(who(result, rows, is_whole=True).values())[1:] or [
                list(map(str, rows + 1))
            ]
            hits = np.any(
                [[query in text.casefold() for text in texts] for texts in columns], axis=0
            )
            was_empty = not len(self.model.rows)
            self.model.extend(rows[hits])
            if was_empty:
                self._fit()
        (self._searching.start if self._unsearched else self._searching.stop)()
        count = counted(len(self.model.rows), "row")
        self.note.setText(count + (" so far…" if self._unsearched else ", the most typical first."))

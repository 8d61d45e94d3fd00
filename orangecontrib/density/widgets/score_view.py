"""A sortable table with one row for each clustering."""

import re
from collections.abc import Callable, Sequence
from itertools import compress
from math import inf

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QStandardItem, QStandardItemModel
from AnyQt.QtWidgets import QTableView

from ..tables.scoring import ScoredClustering
from .controls import plain_tooltip
from .score_names import EXTERNAL, ScoreName, scores_shown

_SORT_ROLE, _ENTRY_ROLE = Qt.UserRole + 1, Qt.UserRole + 2
_FIRST = {"clusters", "noise", "compared", "ari", "support", "silhouette"}
_WIDEST_COLUMN = 260


class ScoreView(QTableView):
    """Calls back when the user picks a row. The best value of each score is bold."""

    def __init__(self, picked: Callable[[ScoredClustering], None]) -> None:
        super().__init__(
            editTriggers=QTableView.NoEditTriggers,
            selectionBehavior=QTableView.SelectRows,
            selectionMode=QTableView.SingleSelection,
            horizontalScrollMode=QTableView.ScrollPerPixel,
            textElideMode=Qt.ElideMiddle,
            tabKeyNavigation=False,
            wordWrap=False,
            showGrid=False,
            alternatingRowColors=True,
        )
        self._picked = picked
        self._scored: Sequence[ScoredClustering] = ()
        self._titles: list[str] = []
        self._model = QStandardItemModel(self, sortRole=_SORT_ROLE)
        self.setModel(self._model)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setMaximumSectionSize(_WIDEST_COLUMN)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.DescendingOrder)
        self.setSortingEnabled(True)
        header.sortIndicatorChanged.connect(self._fit_columns)
        self.selectionModel().selectionChanged.connect(self._pick)

    def show_scores(
        self, scored: Sequence[ScoredClustering], current: ScoredClustering | None, shows_all: bool
    ) -> None:
        """Fill the table, sorted by the same score as before, without calling back."""
        header = self.horizontalHeader()
        sorted_by = dict(enumerate(self._titles)).get(header.sortIndicatorSection())
        order = header.sortIndicatorOrder()
        self._scored = ()
        self._model.clear()
        if current is None:
            return
        self._model.appendColumn([self._name_item(*pair) for pair in enumerate(scored)])
        self._model.setHorizontalHeaderLabels(["Clustering"])
        shown = [score for score in scores_shown(scored) if shows_all or score.key in _FIRST]
        for score in shown:
            self._add_column(score, scored)
        self.selectRow(scored.index(current))
        self._titles = ["Clustering", *(score.title for score in shown)]
        self.sortByColumn(self._titles.index(sorted_by) if sorted_by in self._titles else -1, order)
        self._fit_columns()
        self._scored = scored

    def texts(self) -> list[list[str]]:
        """Return the titles and the rows as they are shown."""
        model, columns = self._model, range(self._model.columnCount())
        rows = [[model.item(i, j).text() for j in columns] for i in range(model.rowCount())]
        return [self._titles, *rows] if rows else []

    @staticmethod
    def _name_item(number: int, entry: ScoredClustering) -> QStandardItem:
        item = QStandardItem(entry.name)
        item.setData(entry.name.casefold(), _SORT_ROLE)
        item.setData(number, _ENTRY_ROLE)
        item.setToolTip(plain_tooltip(entry.name, entry.origin))
        return item

    def _add_column(self, score: ScoreName, scored: Sequence[ScoredClustering]) -> None:
        values = [entry.values.get(score.key) for entry in scored]
        # The support of a lone cluster is the chance of there being no groups: another scale.
        rivals = [score.key != "support" or entry.values["clusters"] > 1 for entry in scored]
        if score in EXTERNAL:  # clusters that the agreement does not see flatter it
            rivals = [not entry.n_unseen for entry in scored]
        known = [value for value in compress(values, rivals) if value is not None]
        best = (max if score.better > 0 else min)(known) if score.better and known[1:] else None
        items = []
        for entry, value, is_rival in zip(scored, values, rivals, strict=True):
            item = QStandardItem("" if value is None else format(value, score.format))
            item.setTextAlignment(Qt.AlignRight | Qt.AlignVCenter)
            # A blank sorts as the worst value.
            item.setData(-inf * score.better if value is None else float(value), _SORT_ROLE)
            why_blank = (entry.external if score in EXTERNAL else entry.internal).notes
            item.setToolTip(plain_tooltip(" ".join(why_blank) if value is None else score.meaning))
            font = self.font()
            font.setBold(
                is_rival and best is not None and item.text() == format(best, score.format)
            )
            item.setFont(font)
            items.append(item)
        self._model.appendColumn(items)
        # Long titles take two lines, so that all scores fit a small screen.
        title = QStandardItem(re.sub(r"(?<=\w\w)([- ])", "\\1\n", score.title).replace(" ", ""))
        best_first = Qt.AscendingOrder if score.better < 0 else Qt.DescendingOrder
        title.setData(best_first, Qt.InitialSortOrderRole)
        title.setToolTip(plain_tooltip(score.meaning))
        self._model.setHorizontalHeaderItem(self._model.columnCount() - 1, title)

    def _fit_columns(self) -> None:
        """Leave room for the sorting arrow only in the column that has it."""
        header = self.horizontalHeader()
        header.setMinimumSectionSize(self.fontMetrics().horizontalAdvance("0.000") + 20)
        header.setSortIndicatorShown(False)
        self.resizeColumnsToContents()
        header.setSortIndicatorShown(True)
        if header.sortIndicatorSection() >= 0:
            self.resizeColumnToContents(header.sortIndicatorSection())

    def _pick(self) -> None:
        if self._scored and (rows := self.selectionModel().selectedRows()):
            self._picked(self._scored[rows[0].data(_ENTRY_ROLE)])

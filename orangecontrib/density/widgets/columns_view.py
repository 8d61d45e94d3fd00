"""The Columns window: what was done with each feature and why, and the user's own choice."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from AnyQt.QtCore import QAbstractTableModel, QModelIndex, QSignalBlocker, Qt
from AnyQt.QtGui import QFont, QPalette
from AnyQt.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QTreeView,
    QVBoxLayout,
)
from Orange.data import Variable
from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

from ..preprocess.options import AUTOMATIC, CATEGORY_ROLES, ORDERED, ROLES, WRAPS, Override
from ..preprocess.report import ColumnReport, Report
from ..preprocess.sheet import Header
from ..tables.sheets import header_of
from .controls import plain_label, plain_tooltip
from .keyboard import DecimalSpin

_HEADERS = ("Column", "Your choice", "What was done", "Why")
_ROWS_REPORTED = 60
_ROLE_TIPS = (
    "Use as it is: scale it, but trust every value. Categories get no order.\n"
    "Ordered scale: the categories run from low to high, in their words' or Edit Domain's order.\n"
    "Coordinate: for a latitude and a longitude, or an x and a y in one unit.\n"
    "Wraps at a period: for hours (24) or angles (360).\n"
    "Weight of the row: each row counts this many times."
)


def _icon_kind(header: Header) -> int:
    """Orange's numbers for categorical, time and numeric columns."""
    return 1 if header.is_category else 4 if header.is_time else 2


class _Model(QAbstractTableModel):
    def __init__(self, parent: QDialog) -> None:
        super().__init__(parent)
        self.columns: Sequence[ColumnReport] = ()
        self.overrides: dict[str, Override] = {}

    def rowCount(self, parent: QModelIndex = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.columns)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(_HEADERS)

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        return _HEADERS[section] if role == Qt.DisplayRole else None

    def texts(self, column: ColumnReport) -> tuple[str, ...]:
        override = self.overrides.get(column.header.name)
        choice = ROLES[override.role if override else AUTOMATIC]
        return column.header.name, choice, column.treatment, column.reason

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        column = self.columns[index.row()]
        if role == Qt.DisplayRole:
            return self.texts(column)[index.column()]
        if role == Qt.ToolTipRole:
            return plain_tooltip(self.texts(column)[index.column()])
        if role == Qt.DecorationRole and not index.column():
            return gui.attributeIconDict[_icon_kind(column.header)]
        if role == Qt.ForegroundRole and not column.is_used:
            return QApplication.palette().color(QPalette.PlaceholderText)
        if role == Qt.FontRole and column.header.name in self.overrides:
            font = QFont()
            font.setBold(True)
            return font
        return None


class ColumnsView(QDialog):
    """Keeps the choices in the widget's `column_roles`, by name, and calls back after a change."""

    def __init__(self, widget: OWWidget, changed: Callable[[], None]) -> None:
        super().__init__(widget, windowTitle="Columns")
        self._widget, self._changed = widget, changed
        self.button = QPushButton("Columns…", autoDefault=False, clicked=self._open)
        self.button.setToolTip("See what is done with each column and why, and overrule it.")
        self.model = _Model(self)
        self.model.overrides = {entry.column: entry for entry in self.overrides}
        self.list = QTreeView(
            rootIsDecorated=False,
            uniformRowHeights=True,
            alternatingRowColors=True,
            selectionMode=QTreeView.ExtendedSelection,
        )
        self.list.setModel(self.model)
        self.list.selectionModel().selectionChanged.connect(self._show_choice)
        self.role = QComboBox(toolTip=_ROLE_TIPS, activated=self._choose)
        self.role.addItems(ROLES.values())
        self.period = DecimalSpin(minimum=0.001, maximum=1e9, decimals=3, prefix="Period: ")
        self.period.setKeyboardTracking(False)
        self.period.valueChanged.connect(self._choose)
        buttons = QDialogButtonBox(QDialogButtonBox.Reset | QDialogButtonBox.Close)
        self.reset_button = buttons.button(QDialogButtonBox.Reset)
        self.reset_button.setText("All Automatic")
        self.reset_button.clicked.connect(lambda: self._store([]))
        buttons.rejected.connect(self.close)

        row, layout = QHBoxLayout(), QVBoxLayout(self)
        for part in (QLabel("For the selected columns:"), self.role, self.period):
            row.addWidget(part)
        row.addStretch()
        row.addWidget(buttons)
        self.summary = plain_label(self)
        layout.addWidget(self.list, 1)
        layout.addLayout(row)
        self.resize(900, 420)
        self._show_choice()

    @property
    def overrides(self) -> tuple[Override, ...]:
        return tuple(Override(*entry) for entry in self._widget.column_roles)

    def show_features(self, features: Sequence[Variable]) -> None:
        """List columns that are not prepared yet, or could not be."""
        self.summary.clear()
        self._show([ColumnReport(header_of(variable)) for variable in features])

    def show_report(self, report: Report) -> None:
        self._show(report.columns)
        self.summary.setText(report.summary)

    def report(self) -> None:
        """List the user's choices, and the columns that were treated in some special way."""
        chosen = self.model.overrides
        special = [column for column in self.model.columns if column.is_special]
        special.sort(key=lambda column: column.header.name not in chosen)
        rows = [
            list(map(escape, self.model.texts(c))) for c in special[: len(chosen) + _ROWS_REPORTED]
        ]
        if rows:
            self._widget.report_table("Columns", [list(_HEADERS), *rows], header_rows=1)
        if len(special) > len(rows):
            self._widget.report_caption(f"{len(special) - len(rows):,} more are not listed.")

    def keyPressEvent(self, event: Any) -> None:
        if event.key() not in (Qt.Key_Enter, Qt.Key_Return):  # Enter only ends a typed period
            super().keyPressEvent(event)

    def _open(self) -> None:
        self._fit_columns()
        self.show()
        self.raise_()

    def _show(self, columns: Sequence[ColumnReport]) -> None:
        before = self.model.columns
        if len(before) == len(columns) and all(
            old.header == new.header for old, new in zip(before, columns, strict=True)
        ):
            self.model.columns = columns  # and the selection stays
            self.list.viewport().update()
        else:
            self.model.beginResetModel()
            self.model.columns = columns
            self.model.endResetModel()
            self._show_choice()
        if self.isVisible():
            self._fit_columns()

    def _fit_columns(self) -> None:
        for position in range(len(_HEADERS) - 1):
            width = self.list.sizeHintForColumn(position) + 16
            self.list.setColumnWidth(position, min(max(width, 120), 300))

    def _selected(self) -> list[Header]:
        parts, columns = self.list.selectionModel().selection(), self.model.columns
        return [each.header for part in parts for each in columns[part.top() : part.bottom() + 1]]

    def _show_choice(self) -> None:
        selected = self._selected()
        self.role.setEnabled(bool(selected))
        shown = self.model.overrides.get(
            selected[0].name if selected else "", Override("", AUTOMATIC)
        )
        has_categories = any(header.is_category for header in selected)
        for position, role in enumerate(ROLES):
            is_possible = role in CATEGORY_ROLES if has_categories else role != ORDERED
            self.role.model().item(position).setEnabled(is_possible)
        self.role.setCurrentIndex(list(ROLES).index(shown.role))
        with QSignalBlocker(self.period):
            self.period.setValue(shown.period)
        self.period.setVisible(shown.role == WRAPS)
        self.reset_button.setEnabled(bool(self.overrides))

    def _choose(self) -> None:
        role = list(ROLES)[self.role.currentIndex()]
        names = dict.fromkeys(header.name for header in self._selected())
        kept = [tuple(entry) for entry in self.overrides if entry.column not in names]
        self._store(
            kept + [(name, role, self.period.value()) for name in names if role != AUTOMATIC]
        )

    def _store(self, roles: list[Any]) -> None:
        self._widget.column_roles = roles
        self.model.overrides = {entry.column: entry for entry in self.overrides}
        self._show_choice()
        self.list.viewport().update()
        self._changed()

"""The grid of columns by clusters. Its first column is all rows together."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from AnyQt.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QRect,
    QRectF,
    Qt,
)
from AnyQt.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen, QResizeEvent
from AnyQt.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QTableView

from ...preprocess.kinds import Kind
from ...profiles.phrases import percent
from ...tables.profiles.result import ProfileResult
from ..controls import plain_tooltip
from .listings import ALL_ROWS
from .style import ABOVE, BELOW, MUTED, shade_color, wrapping_parts

_PAD, _SCALE_HEIGHT = 6, 8
_NAME_LINES = 4
_NARROWEST, _PICTURED, _WIDEST, _WIDEST_NAMES = 11, 20, 36, 30  # in characters


class _Model(QAbstractTableModel):
    def __init__(self, result: ProfileResult | None) -> None:
        super().__init__()
        self.result = result

    @property
    def names(self) -> list[str]:
        return self.result.segments.names if self.result else []

    def rowCount(self, _: Any = None) -> int:
        return len(self.result.profiles.shown) if self.result else 0

    def columnCount(self, _: Any = None) -> int:
        return len(self.result.segments.names) + 1 if self.result else 0

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if not self.result or role not in (Qt.DisplayRole, Qt.BackgroundRole, Qt.ToolTipRole):
            return None
        profiles = self.result.profiles
        cell = profiles.cell(profiles.shown[index.row()], _cluster_at(index.column()))
        if role == Qt.DisplayRole:
            return cell.text
        return plain_tooltip(cell.comparison) if role == Qt.ToolTipRole else shade_color(cell)

    def scale_at(self, index: QModelIndex) -> list[float]:
        """Return the share of each answer, if the column is a scale."""
        assert self.result
        describer, contrast = self.result.profiles.pairs[self.result.profiles.shown[index.row()]]
        shares = contrast.shares[index.column() - 1] if index.column() else contrast.overall
        return shares.tolist() if describer.kind is Kind.SCALE else []

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        if not self.result or role not in (Qt.DisplayRole, Qt.ToolTipRole):
            return None
        profiles = self.result.profiles
        if orientation == Qt.Vertical:
            describer, contrast = profiles.pairs[profiles.shown[section]]
            removed = percent(contrast.importance)
            lines = [
                describer.name,
                f"Knowing it removes {removed} of the uncertainty about a row's cluster.",
                "" if describer.is_used else "It was not used to find the clusters.",
            ]
        elif section:
            lines = [
                self.result.segments.names[section - 1],
                profiles.clusters[section - 1].sentence,
            ]
        else:
            lines = [ALL_ROWS]
        return lines[0] if role == Qt.DisplayRole else plain_tooltip(*lines)


def _cluster_at(section: int) -> int | None:
    return section - 1 if section > 0 else None


def _write(painter: QPainter, area: QRect, text: str, font: QFont, color: QColor, at: Any) -> None:
    """Shorten each line to the area's width."""
    metrics = QFontMetrics(font)
    lines = (metrics.elidedText(line, Qt.ElideRight, area.width()) for line in text.split("\n"))
    painter.setFont(font)
    painter.setPen(color)
    painter.drawText(area, int(at), "\n".join(lines))


def _font(base: QFont, scale: float = 1, bold: bool = False, italic: bool = False) -> QFont:
    font = QFont(base)
    font.setPointSizeF(scale * base.pointSizeF())
    font.setBold(bold)
    font.setItalic(italic)
    return font


def _wrapped(name: str, font: QFont, width: int) -> list[str]:
    """Break a name into a few lines, after its commas if that is enough."""
    measure, lines, width = QFontMetrics(font).horizontalAdvance, [""], width - 2  # for rounding
    clauses = re.split(r"(?<=, )", name)
    fit = all(measure(clause) <= width for clause in clauses)
    for part in clauses if fit else wrapping_parts(name):
        if lines[-1] and len(lines) < _NAME_LINES and measure((lines[-1] + part).strip()) > width:
            lines.append("")
        lines[-1] += part
    return [line.strip() for line in lines]


class _ClusterHeader(QHeaderView):
    n_lines = 1  # of the longest name

    @property
    def name_font(self) -> QFont:
        return _font(self.font(), 0.88 if self.n_lines > 1 else 1, bold=True)

    def fit(self, names: list[str], width: int) -> None:
        """Make the sections this wide, and as tall as the names need."""
        self.setDefaultSectionSize(width)
        self.n_lines = 1
        for _ in range(2):  # names that wrap get a smaller font
            wrapped = (_wrapped(name, self.name_font, width - _PAD) for name in names)
            self.n_lines = max([self.n_lines, *map(len, wrapped)])
        names_height = self.n_lines * QFontMetrics(self.name_font).lineSpacing()
        self.setFixedHeight(names_height + self.fontMetrics().lineSpacing() + 2 * _PAD)

    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        result, palette, line = (
            self.model().result,
            self.palette(),
            self.fontMetrics().lineSpacing(),
        )
        painter.fillRect(area, palette.base())
        is_selected = self.selectionModel().isColumnSelected(section, QModelIndex())
        name, size, color = ALL_ROWS, f"{len(result.source.table):,}", MUTED
        if section:
            name, rgb, *_ = result.segments.segments[section - 1]
            count = result.segments.members.sizes[section - 1]
            size, color = f"{count:,} · {percent(result.profiles.share(section - 1))}", QColor(*rgb)
        if is_selected:
            painter.fillRect(area.adjusted(1, 0, -1, 0), palette.highlight())
        painter.fillRect(area.left() + 1, area.bottom() - 4, area.width() - 2, 4, color)
        ink = (palette.highlightedText() if is_selected else palette.text()).color()
        inner, bottom = area.adjusted(3, 0, -3, -_PAD), Qt.AlignHCenter | Qt.AlignBottom
        name = "\n".join(_wrapped(name, self.name_font, inner.width()))
        _write(painter, inner.adjusted(0, 0, 0, -line), name, self.name_font, ink, bottom)
        _write(painter, inner, size, _font(self.font(), 0.88), ink, bottom)


class _ColumnHeader(QHeaderView):
    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        profiles, palette = self.model().result.profiles, self.palette()
        describer, contrast = profiles.pairs[profiles.shown[section]]
        left = Qt.AlignLeft | Qt.AlignVCenter
        painter.fillRect(area, palette.base())
        inner, half = area.adjusted(_PAD, 1, -_PAD, -1), area.height() // 2 - 1
        font = _font(self.font(), bold=describer.is_outcome, italic=not describer.is_used)
        upper, bar_width = inner.adjusted(0, 0, 0, -half), inner.width() // 4
        _write(painter, upper, describer.name, font, palette.text().color(), left)
        bar = QRect(inner.right() - bar_width, inner.bottom() - half // 2 - 2, bar_width, 5)
        lower = inner.adjusted(0, half, -bar.width() - _PAD, 0)
        _write(painter, lower, describer.measure, _font(self.font(), 0.85), MUTED, left)
        track = QColor(MUTED)
        track.setAlphaF(0.2)
        painter.fillRect(bar, track)
        bar.setWidth(round(bar.width() * contrast.importance))
        painter.fillRect(bar, MUTED)


def _draw_scale(painter: QPainter, area: QRectF, shares: list[float]) -> None:
    """Stack the answers from the lowest, in blue, to the highest, in orange."""
    left = area.left()
    painter.fillRect(area.adjusted(-1, -1, 1, 1), Qt.white)
    for share, side in zip(shares, np.linspace(-1, 1, len(shares)), strict=True):
        color = QColor(ABOVE if side > 0.01 else BELOW if side < -0.01 else MUTED)
        color.setAlphaF(0.25 + 0.75 * abs(side))
        painter.fillRect(QRectF(left, area.top(), share * area.width(), area.height()), color)
        left += share * area.width()


class _CellPainter(QStyledItemDelegate):
    """The usual highlight would hide the shading."""

    def paint(self, painter: QPainter, option: Any, index: QModelIndex) -> None:
        area, ink = option.rect.adjusted(1, 1, -1, -1), option.palette.text().color()
        text, is_selected = index.data(), bool(option.state & QStyle.State_Selected)
        painter.save()
        painter.fillRect(option.rect, option.palette.base())
        painter.fillRect(area, index.data(Qt.BackgroundRole))
        font = _font(option.font, 0.88 if "\n" in text else 1, bold=is_selected)
        scale = index.model().scale_at(index)
        room = area.adjusted(2, 0, -2, -_SCALE_HEIGHT if scale else 0)
        _write(
            painter, room, text.replace("\n", ", ") if scale else text, font, ink, Qt.AlignCenter
        )
        if scale:
            _draw_scale(painter, QRectF(area).adjusted(_PAD, room.height() - 2, -_PAD, -3), scale)
        if index == self.parent().currentIndex():
            painter.setPen(QPen(ink, 1.5))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        painter.restore()


class Grid(QTableView):
    def __init__(self, picked: Callable[[], None], moved: Callable[[], None]) -> None:
        """`picked` is told of other clusters, and `moved` of another current cell."""
        super().__init__(showGrid=False, cornerButtonEnabled=False, tabKeyNavigation=False)
        self._picked, self._moved = picked, moved
        self.setHorizontalHeader(_ClusterHeader(Qt.Horizontal, self))
        self.setVerticalHeader(_ColumnHeader(Qt.Vertical, self))
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().setHighlightSections(True)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.Fixed)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().lineSpacing() + 3)
        self.setItemDelegate(_CellPainter(self))
        self.setSelectionBehavior(QTableView.SelectColumns)
        self.setHorizontalScrollMode(QTableView.ScrollPerPixel)
        self.setStyleSheet(
            "QHeaderView, QTableCornerButton::section { background: palette(base); border: none }"
        )
        self._model = _Model(None)
        self.setModel(self._model)
        self.selectionModel().selectionChanged.connect(lambda: self._picked())
        self.selectionModel().currentChanged.connect(lambda: self._moved())

    def show_result(self, result: ProfileResult | None, clusters: list[int]) -> None:
        """Select the clusters without telling of it."""
        self._model.beginResetModel()
        self._model.result = result
        self._model.endResetModel()
        if not result:
            return
        shown = [result.profiles.describers[index] for index in result.profiles.shown]
        metrics = QFontMetrics(_font(self.font(), bold=True))
        widths = [metrics.horizontalAdvance(describer.name) for describer in shown]
        least, most = (n * metrics.averageCharWidth() for n in (2 * _NARROWEST, _WIDEST_NAMES))
        self.verticalHeader().setFixedWidth(min(max([least, *widths]), most) + 3 * _PAD)
        self._fit_columns()
        selection, picker = QItemSelection(), self.selectionModel()
        for cluster in clusters:
            selection.select(*[self._model.index(0, cluster + 1)] * 2)
        picker.blockSignals(True)
        picker.setCurrentIndex(
            self._model.index(0, [*clusters, -1][0] + 1), QItemSelectionModel.NoUpdate
        )
        picker.select(selection, QItemSelectionModel.Select | QItemSelectionModel.Columns)
        picker.blockSignals(False)

    def fit_all(self) -> None:
        """Grow until nothing is left to scroll to."""
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarAlwaysOff)
        count, frame = self._model.columnCount(), 2 * self.frameWidth()
        width = _PICTURED * self.fontMetrics().averageCharWidth()
        self.horizontalHeader().fit(self._model.names, width)
        self.setFixedSize(
            self.verticalHeader().maximumWidth() + count * width + frame,
            self.horizontalHeader().maximumHeight() + self.verticalHeader().length() + frame,
        )

    @property
    def clusters(self) -> list[int]:
        sections = (index.column() for index in self.selectionModel().selectedColumns())
        return sorted(section - 1 for section in sections if section)

    @property
    def current(self) -> tuple[int, int | None]:
        """The current line of the grid, and the current cluster."""
        index = self.currentIndex()
        return max(index.row(), 0), _cluster_at(index.column())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        unit = self.fontMetrics().averageCharWidth()
        even = self.viewport().width() // max(1, self._model.columnCount())
        width = min(max(even, _NARROWEST * unit), _WIDEST * unit)
        self.horizontalHeader().fit(self._model.names, width)
        self.updateGeometries()

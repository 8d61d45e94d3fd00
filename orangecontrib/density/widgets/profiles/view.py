"""The main area of Cluster Profiles: a headline and five tabs."""

from collections.abc import Callable

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QSplitter,
    QTabWidget,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from ...tables.profiles.result import ProfileResult
from ..controls import plain_label
from . import page
from .bars import bars_of
from .distribution import Distribution
from .grid import Grid
from .rows_view import RowsView
from .style import ABOVE, BELOW, COMMONER, MUTED

_GRID_HEIGHT = 380
_LEGEND = (
    f'<span style="color: {ABOVE.name()}">■</span> Above all rows &nbsp; '
    f'<span style="color: {BELOW.name()}">■</span> Below &nbsp; '
    f'<span style="color: {COMMONER.name()}">■</span> A more common category &nbsp; '
    f'<span style="color: {MUTED.name()}">▬</span> Importance of the column '
    "&nbsp; <i>Italic:</i> not clustered on"
)


def _stack(*parts: QWidget, margin: int = 0) -> QWidget:
    box = QWidget()
    layout = QVBoxLayout(box)
    layout.setContentsMargins(*[margin] * 4)
    layout.setSpacing(4)
    for part in parts:
        layout.addWidget(part)
    return box


class ProfilesView(QWidget):
    def __init__(
        self, picked_clusters: Callable[[], None], picked_rows: Callable[[list[int]], None]
    ) -> None:
        super().__init__()
        self._result: ProfileResult | None = None
        self._is_resampling = False
        QVBoxLayout(self).setContentsMargins(0, 4, 0, 0)
        self.headline = plain_label(self)
        self.headline.setStyleSheet("font-weight: bold")
        self.grid = Grid(picked_clusters, self._show_cell)
        self.card, self.words, self.new_rows = (QTextBrowser(openLinks=False) for _ in range(3))
        self.typical, self.unusual = RowsView(picked_rows), RowsView(picked_rows)
        self.tabs = QTabWidget()
        self.tabs.addTab(self._overview(), "At a Glance")
        self.tabs.addTab(self.words, "In Words")
        self.tabs.addTab(self.typical, "Typical Rows")
        self.tabs.addTab(unusual := _stack(margin=4), "Unusual Rows")
        self._unusual_note = plain_label(unusual)
        unusual.layout().addWidget(self.unusual, 1)
        self.tabs.addTab(self.new_rows, "New Rows")
        self.layout().addWidget(self.tabs, 1)
        for text in (self.words, self.new_rows):
            text.document().setDocumentMargin(10)
            text.setHorizontalScrollBarPolicy(Qt.ScrollBarAlwaysOff)

    def _overview(self) -> QWidget:
        chart, self.distribution = _stack(margin=6), Distribution()
        self.caption = plain_label(chart)
        chart.layout().addWidget(self.distribution, 1)
        self.card.setFrameShape(QFrame.NoFrame)
        self.card.document().setDocumentMargin(6)
        details = QFrame(frameShape=QFrame.StyledPanel, autoFillBackground=True)
        details.setBackgroundRole(self.card.viewport().backgroundRole())
        halves = QHBoxLayout(details)
        halves.setContentsMargins(2, 2, 2, 2)
        halves.addWidget(self.card, 1)
        halves.addWidget(chart, 1)
        splitter = self._splitter = QSplitter(Qt.Vertical, childrenCollapsible=False)
        splitter.addWidget(_stack(self.grid, QLabel(_LEGEND, wordWrap=True)))
        splitter.addWidget(details)
        return _stack(splitter, margin=4)

    def show_result(
        self, result: ProfileResult | None, clusters: list[int], is_resampling: bool
    ) -> None:
        is_first, self._result = self._result is None, result
        self.tabs.setEnabled(result is not None)
        self.grid.show_result(result, clusters)
        if is_first:  # the details get the room that a short grid leaves
            upper = min(self.grid.verticalHeader().length() + 90, _GRID_HEIGHT)
            self._splitter.setSizes([max(upper, _GRID_HEIGHT - 100), _GRID_HEIGHT + 180 - upper])
        typical, unusual = (
            (result.profiles.typical, result.profiles.unusual) if result else ([], [])
        )
        self.typical.show_rows(result, [row for rows in typical for row in rows])
        self.unusual.show_rows(result, [row for row, _ in unusual], [why for _, why in unusual])
        note = "The most unusual first. Select rows to send them on as Selected Data."
        self._unusual_note.setText(note if unusual else "No row stands out from its cluster.")
        self.headline.setText(result.headline if result else "")
        self.new_rows.setHtml(page.new_rows(result) if result else "")
        self.show_texts(is_resampling)

    def show_texts(self, is_resampling: bool) -> None:
        """Write again all that mentions stability."""
        self._is_resampling, result = is_resampling, self._result
        scrolled = self.words.verticalScrollBar().value()
        self.words.setHtml(
            page.in_words(result, range(len(result.segments.names))) if result else ""
        )
        self.words.verticalScrollBar().setValue(scrolled)
        self._show_cell()

    def _show_cell(self) -> None:
        result, (index, cluster) = self._result, self.grid.current
        self.card.setHtml(page.card(result, cluster, self._is_resampling) if result else "")
        if not result or not result.profiles.describers:
            self.caption.setText("No other column can describe the clusters." if result else "")
            self.distribution.show_bars(None)
            return
        profiles, name, color = result.profiles, "All rows", MUTED
        if cluster is not None:
            name, rgb, *_ = result.segments.segments[cluster]
            color = QColor(*rgb)
        self.caption.setText(profiles.cell(index, cluster).comparison)
        self.distribution.show_bars(bars_of(profiles, index, cluster), name, color)

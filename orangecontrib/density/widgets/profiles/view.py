"""The main area of Cluster Profiles: a headline and its tabs."""

from collections.abc import Callable

from AnyQt.QtCore import QModelIndex, Qt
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

from ...core.arrays import Ints
from ...tables.profiles.result import ProfileResult
from ..controls import plain_label
from . import listings, page
from .bars import bars_of
from .curves_view import CurvesView
from .distribution import Distribution
from .grid import Grid
from .rows_view import MembersView, RowsView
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
        self, picked_clusters: Callable[[], None], picked_rows: Callable[[Ints], None]
    ) -> None:
        super().__init__()
        self._result: ProfileResult | None = None
        self._is_resampling = False
        QVBoxLayout(self).setContentsMargins(0, 4, 0, 0)
        self.headline = plain_label(self, bold=True)
        self.grid = Grid(self._pick_clusters, self._show_cell)
        self._picked_clusters = picked_clusters
        self.card, self.words, self.new_rows = (QTextBrowser(openLinks=False) for _ in range(3))
        self.typical, self.unusual = RowsView(picked_rows), RowsView(picked_rows)
        self.typical.note.hide()
        self.members, self.curves, self.tabs = MembersView(picked_rows), CurvesView(), QTabWidget()
        for title, tab in {
            "At a Glance": self._overview(),
            "Curves": self.curves,
            "In Words": self.words,
            "Typical Rows": self.typical,
            "Members": self.members,
            "Unusual Rows": self.unusual,
            "New Rows": self.new_rows,
        }.items():
            self.tabs.addTab(tab, title)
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
        self.unusual.note.setText(note if unusual else "No row stands out from its cluster.")
        self.members.show_result(result, self._only_cluster)
        self.curves.show_result(result, clusters)
        has_curves = bool(result and result.profiles.curves)
        self.tabs.setTabVisible(self.tabs.indexOf(self.curves), has_curves)
        has_new = bool(result and result.new is not None)
        self.tabs.setTabVisible(self.tabs.indexOf(self.new_rows), has_new)
        self.headline.setText(result.headline if result else "")
        self.new_rows.setHtml(page.new_rows(result) if result else "")
        self.show_texts(is_resampling)

    @property
    def _only_cluster(self) -> int | None:
        return clusters[0] if len(clusters := self.grid.clusters) == 1 else None

    def _pick_clusters(self) -> None:
        self.members.show_cluster(self._only_cluster)
        self.curves.show_result(self._result, self.grid.clusters)
        self._picked_clusters()

    @property
    def picture(self) -> QWidget | None:
        """What Save Image saves: the curves if they are in view, or else the whole grid."""
        if not self._result or self.tabs.currentWidget() is self.curves:
            return self._result and self.curves
        grid = Grid(lambda: None, lambda: None)
        grid.show_result(self._result, [])
        grid.setCurrentIndex(QModelIndex())
        grid.fit_all()
        self._picture = _stack(grid, QLabel(_LEGEND, wordWrap=True), margin=8)
        self._picture.setFixedWidth(grid.width() + 16)
        self._picture.resize(0, self._picture.heightForWidth(grid.width() + 16))
        return self._picture

    @property
    def cells(self) -> str:
        """What Copy gives: the selected rows of a list, or else the grid."""
        tab = self.tabs.currentWidget()
        lines = tab.selected_lines if isinstance(tab, RowsView) else []
        return listings.as_text(lines or listings.grid(self._result)) if self._result else ""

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
        result, (line, cluster) = self._result, self.grid.current
        self.card.setHtml(page.card(result, cluster, self._is_resampling) if result else "")
        if not result or not result.profiles.describers:
            self.caption.setText("No other column can describe the clusters." if result else "")
            self.distribution.show_bars(None)
            return
        profiles, name, color = result.profiles, listings.ALL_ROWS, MUTED
        index = profiles.shown[line]
        if cluster is not None:
            name, rgb, *_ = result.segments.segments[cluster]
            color = QColor(*rgb)
        self.caption.setText(profiles.cell(index, cluster).comparison)
        self.distribution.show_bars(bars_of(profiles, index, cluster), name, color)

"""The Cluster Scores widget."""

from functools import partial
from html import escape
from typing import Any

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QFormLayout, QSplitter
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting, SettingProvider
from Orange.widgets.utils.sql import check_sql_input_sequence
from Orange.widgets.widget import Msg, MultiInput, Output, OWWidget

from ..preprocess.options import FeatureOptions
from ..tables.cluster_columns import categorical_columns
from ..tables.dataset import Dataset
from ..tables.scoring import (
    AS_CLUSTERED,
    CLASS,
    COLUMN,
    NO_REFERENCE,
    ClusteredTable,
    Options,
    ScoredClustering,
    score_all,
)
from ..wording import listed
from . import icon_path
from .background import BackgroundWidget
from .columns_view import ColumnsView
from .controls import SCALING_LABELS, form_box, named_combo, narrow_combo, plain_label
from .plots.gallery import Gallery
from .plots.heat_map import HeatMap
from .plots.panel import PlotPanel
from .plots.plot import Figure
from .projection import projection_of
from .score_names import scores_table
from .score_view import ScoreView
from .selection import selected_tables

_NOISE_RULES = {"cluster": "As one cluster", "singletons": "Each row alone", "ignore": "Left out"}
_AVERAGES = {"arithmetic": "Mean", "geometric": "Geometric", "max": "Maximum", "min": "Minimum"}
_SPACES = {AS_CLUSTERED: "As clustered", **SCALING_LABELS}
_ROWS_SHOWN = 9
_INTERNAL = "Support, silhouette, Davies-Bouldin, Calinski-Harabasz"


class OWClusterScores(BackgroundWidget):
    name = "Cluster Scores"
    description = "Compare clusterings with each other and with known classes."
    icon = icon_path("ClusterScores")
    priority = 220
    keywords = "cluster scores, evaluate, ari, ami, nmi, rand, silhouette, purity, contingency"

    class Inputs:
        data = MultiInput("Data", Table)

    class Outputs:
        scores = Output("Scores", Table, default=True, dynamic=False)
        selected_data = Output("Selected Data", Table)

    class Warning(OWWidget.Warning):
        no_clusters = Msg("No clusters in {}. Connect the Data output of a clustering widget.")
        left_out = Msg("{}")
        used_reference = Msg(
            "{} was a feature or the aim of the clustering, so agreement with it proves nothing. "
            "Make it a meta or the class first, and choose a view that does not use it."
        )

    class Information(OWWidget.Information):
        other_rows = Msg("The inputs differ in their number of rows; compare the scores with care.")
        other_spaces = Msg(
            "The clusterings prepared their features differently, so scores without a reference "
            "do not compare. To measure all alike, check All scores and choose Features."
        )

    reference: str = Setting(CLASS)
    noise: str = Setting("cluster")
    nmi_average: str = Setting("arithmetic")
    ami_average: str = Setting("arithmetic")
    scaling: str = Setting(AS_CLUSTERED)
    column_roles: list[tuple[str, str, float]] = Setting([], schema_only=True)
    # The input and the column of the picked row, and the selected cells of its heat map.
    picked: tuple[int, str] | None = Setting(None, schema_only=True)
    selection: list[tuple[str, str]] = Setting([], schema_only=True)
    show_pictures: bool = Setting(True)
    all_scores: bool = Setting(False)
    panel = SettingProvider(PlotPanel)

    graph_name = "figure"
    settings_version = 3

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        if version in (1, 2):  # a saved workflow keeps its table, and its selection in the map
            settings["all_scores"] = True
            settings.setdefault("show_pictures", False)

    def __init__(self) -> None:
        super().__init__()
        self.sources: list[ClusteredTable | None] = []
        self.current: ScoredClustering | None = None
        self.scored: list[ScoredClustering] = []
        self._datasets: dict[int, Dataset] = {}  # by input; shared by those with the same rows
        self._n_fitted = 0
        self._add_controls()
        self._splitter = splitter = QSplitter(Qt.Vertical, childrenCollapsible=False)
        self.mainArea.layout().addWidget(splitter)
        upper, lower = gui.vBox(None), gui.vBox(None)
        self.view = ScoreView(self._pick)
        upper.layout().addWidget(self.view)
        self.details = plain_label(upper)
        self._counts, self.heat_map = Figure(lower), HeatMap(self._select)
        self._counts.add(self.heat_map)
        self._pictures = gui.vBox(lower)
        self.panel = PlotPanel(self, self._pictures, self._redraw, self._send_selection, "")
        self.gallery = Gallery(self.panel)
        splitter.addWidget(upper)
        splitter.addWidget(lower)
        splitter.setStretchFactor(1, 1)
        self._list_references()
        self._show(None)
        self.resize(1270, 630)  # within 1920 x 1080 at 150%

    def _add_controls(self) -> None:
        box = gui.vBox(self.controlArea, "View")
        tip = "Draw the clusterings side by side. Unchecked, count the rows by class and cluster."
        gui.checkBox(box, self, "show_pictures", "Pictures", callback=self._show_again, tooltip=tip)
        tip = "Show every score and its options. The Scores output always has them all."
        gui.checkBox(box, self, "all_scores", "All scores", callback=self._list_scores, tooltip=tip)
        form = form_box(self.controlArea, "Agreement")
        form.setRowWrapPolicy(QFormLayout.WrapAllRows)
        tip = "The known groups to compare with. Rows with no value there are left out."
        self.reference_combo = narrow_combo(tip, self._choose_reference)
        form.addRow("Reference:", self.reference_combo)
        tip = "How rows without a cluster count. Leaving them out flatters a method that has many."
        form.addRow("Count noise:", named_combo(self, "noise", _NOISE_RULES, self._score, tip))
        self._more = gui.vBox(self.controlArea, margin=0)
        form = form_box(self._more, "Normalization")
        form.setRowWrapPolicy(QFormLayout.WrapAllRows)
        tip = "Papers differ in how they combine the entropies of the classes and the clusters."
        for label, setting in [("NMI:", "nmi_average"), ("AMI:", "ami_average")]:
            form.addRow(label, named_combo(self, setting, _AVERAGES, self._score, tip))
        form = form_box(self._more, "Without a Reference")
        form.setRowWrapPolicy(QFormLayout.WrapAllRows)
        tip = f"{_INTERNAL}: the space in which they are measured."
        form.addRow("Features:", named_combo(self, "scaling", _SPACES, self._score, tip))
        self.columns = ColumnsView(self, self._score)
        form.addRow(self.columns.button)
        gui.rubber(self.controlArea)
        box.setMinimumWidth(self._more.sizeHint().width())  # the column does not widen later
        self._more.setVisible(self.all_scores)

    @Inputs.data
    @check_sql_input_sequence
    def set_data(self, index: int, data: Table | None) -> None:
        self.sources[index] = None if data is None else ClusteredTable(data)

    @Inputs.data.insert
    def insert_data(self, index: int, data: Table | None) -> None:
        self.sources.insert(index, None)
        self.set_data(index, data)

    @Inputs.data.remove
    def remove_data(self, index: int) -> None:
        del self.sources[index]
        if self.picked and index == self.picked[0]:
            self.picked, self.selection = None, []
        elif self.picked and index < self.picked[0]:
            self.picked = (self.picked[0] - 1, self.picked[1])

    def handleNewSignals(self) -> None:
        empty = [f"input {i + 1}" for i, s in enumerate(self.sources) if s and not s.columns]
        self.Warning.no_clusters(listed(empty), shown=bool(empty))
        sizes = {len(source.table) for source in self.sources if source and source.columns}
        self.Information.other_rows(shown=len(sizes) > 1)
        self._list_references()
        self.columns.show_features(())
        self.clear()
        self._score()

    def _list_references(self) -> None:
        choices = {CLASS: "Class variable", NO_REFERENCE: "None"}
        for source in filter(None, self.sources):
            choices |= {COLUMN + c.name: c.name for c in categorical_columns(source.table.domain)}
        choices.setdefault(self.reference, f"{self.reference.removeprefix(COLUMN)} (absent)")
        self._references = list(choices)
        self.reference_combo.clear()
        self.reference_combo.addItems(choices.values())
        self.reference_combo.setCurrentIndex(self._references.index(self.reference))

    def _choose_reference(self, index: int) -> None:
        if self._references[index] != self.reference:
            self.reference, self.selection = self._references[index], []
            self._score()

    def _score(self) -> None:
        options = Options(
            self.reference,
            self.noise,
            self.nmi_average,
            self.ami_average,
            FeatureOptions(self.scaling, overrides=self.columns.overrides),
        )
        self.run(partial(_score_and_draw, tuple(self.sources), options))

    def show_result(self, result: tuple[list[ScoredClustering], dict[int, Dataset]]) -> None:
        scored, self._datasets = result
        self.scored = scored
        current = next(filter(self._is_picked, scored), scored[0] if scored else None)
        used = {
            entry.reference.name for entry in scored if entry.reference and entry.used_reference
        }
        self.Warning.used_reference(listed(sorted(used)), shown=bool(used))
        flattered = [f"{entry.name}: {entry.left_out}" for entry in scored if entry.n_unseen]
        self.Warning.left_out("\n".join(flattered), shown=bool(flattered))
        self.Information.other_spaces(shown=len({entry.features for entry in scored}) > 1)
        self.view.show_scores(scored, current, self.all_scores)
        if scored and len(scored) != self._n_fitted:  # the figure gets what the table can spare
            self._n_fitted = len(scored)
            rows = self.view.rowHeight(0) * min(len(scored), _ROWS_SHOWN)
            height = rows + 6 * self.fontMetrics().lineSpacing()
            self._splitter.setSizes([height, max(height, self.height() - height)])
        self.Outputs.scores.send(scores_table(scored) if scored else None)
        self._show(current)

    def clear(self) -> None:
        self.show_result(([], {}))

    def show_status(self, text: str) -> None:
        if any(self.sources):
            self.details.setText(text)

    def _list_scores(self) -> None:
        self._more.setVisible(self.all_scores)
        self.view.show_scores(self.scored, self.current, self.all_scores)
        self._show_again()

    def _is_picked(self, entry: ScoredClustering) -> bool:
        return self.picked == (entry.position, entry.column.name)

    def _pick(self, entry: ScoredClustering) -> None:
        self.picked, self.selection = (entry.position, entry.column.name), []
        self._show(entry)

    def _show(self, entry: ScoredClustering | None) -> None:
        self.current = entry
        if entry is None:
            self.details.setText("Waiting for clustered tables. Connect some, or let them finish.")
            self.heat_map.show_counts(np.empty((0, 0), dtype=int), [], [])
        else:
            self.details.setText(_details(entry) if self.all_scores else _brief(entry))
            if entry.report:
                self.columns.show_report(entry.report)
            else:
                self.columns.show_features(entry.table.domain.attributes)
            reference = getattr(entry.reference, "name", "")
            self.heat_map.set_titles(
                "Cluster (click or drag to select rows)", reference, entry.name
            )
            self.heat_map.show_counts(
                entry.contingency.counts, entry.class_names, entry.cluster_names
            )
            self.heat_map.selection = self.selection if self._is_picked(entry) else []
        dataset = self._datasets.get(entry.position) if entry else None
        # Without a reference the heat map has one row, which serves only a selection saved in it.
        is_bare = bool(entry and entry.reference is None and not self.selection)
        self.controls.show_pictures.setEnabled(dataset is not None and not is_bare)
        dataset = dataset if self.show_pictures or is_bare else None
        self.figure = self.panel.figure if dataset else self._counts
        self._pictures.setVisible(dataset is not None)
        self._counts.setVisible(dataset is None)
        self.panel.show_rows(dataset, dataset.table if dataset else None, describe=self._describe)
        self._send_selection()

    def _show_again(self) -> None:
        self._show(self.current)

    def _pictured(self) -> list[ScoredClustering]:
        dataset = self.panel.dataset
        return [e for e in self.scored if dataset and self._datasets.get(e.position) is dataset]

    def _redraw(self) -> None:
        self.gallery.show_entries(self._pictured())

    def _describe(self, point: int) -> list[str]:
        assert self.panel.dataset is not None
        row = int(self.panel.dataset.point_rows[point])
        clusters = (f"{e.name}: {e.table[row][e.column]}" for e in self._pictured())
        return [*self.panel.dataset.describe(point), "", *clusters]

    def _select(self) -> None:
        if entry := self.current:
            self.picked = (entry.position, entry.column.name)
            self.selection = self.heat_map.selection
            self._send_selection()

    def _send_selection(self) -> None:
        selected = None
        if (entry := self.current) and self.panel.dataset:
            selected = selected_tables(self.panel.dataset, entry.table, self.panel.graph.groups)[1]
        elif entry and self.heat_map.cells.selected.any():
            rows = entry.contingency.rows_in(self.heat_map.cells.selected)
            selected = entry.table[rows] if len(rows) else None
        self.Outputs.selected_data.send(selected)

    def send_report(self) -> None:
        if self.current is None:
            return
        self.report_items(
            [
                ("Reference", escape(self.reference_combo.currentText())),
                ("Noise", _NOISE_RULES[self.noise]),
                ("NMI normalization", _AVERAGES[self.nmi_average]),
                ("AMI normalization", _AVERAGES[self.ami_average]),
            ]
        )
        rows = [[escape(text) for text in row] for row in self.view.texts()]
        self.report_table("Scores", rows, header_rows=1, header_columns=1)
        for entry in self.scored:
            if entry.left_out and entry is not self.current:
                self.report_caption(escape(f"{entry.name}: {entry.left_out}"))
        self.report_raw(self.figure.html())
        self.report_caption(escape(f"{self.current.origin}. {_details(self.current)}"))
        self.columns.report()


def _score_and_draw(
    sources: tuple[ClusteredTable | None, ...], options: Options
) -> tuple[list[ScoredClustering], dict[int, Dataset]]:
    """Inputs with the same rows are drawn as the first of them, so that they can be compared."""
    scored, datasets = score_all(sources, options), dict[int, Dataset]()
    for entry in scored:
        if entry.report and (source := sources[entry.position]):
            same = (d for d in datasets.values() if np.array_equal(d.table.ids, entry.table.ids))
            datasets[entry.position] = next(same, None) or source.dataset(entry.features)
            projection_of(datasets[entry.position])  # off the GUI thread
    return scored, datasets


def _details(entry: ScoredClustering) -> str:
    space = [f"{_INTERNAL}: {entry.space}"] if entry.internal.values else []
    return " ".join([*entry.notes, *space])


def _brief(entry: ScoredClustering) -> str:
    ari = "ARI is 1 if the clusters match the known groups, and 0 by chance. "
    support = "Support is the ARI to expect, judged without any known groups."
    return " ".join([*entry.notes, ari * (entry.reference is not None) + support])

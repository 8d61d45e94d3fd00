"""The Cluster Profiles widget."""

from collections.abc import Callable
from functools import partial

import numpy as np
from AnyQt.QtCore import QTimer
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QInputDialog, QLineEdit, QPushButton
from Orange.data import DiscreteVariable, Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..core.arrays import Ints
from ..tables.cluster_columns import categorical_columns, cluster_columns
from ..tables.profiles.export import profiles_table
from ..tables.profiles.segments import MERGE, RENAME, SET_ASIDE, SPLIT, Edit
from ..tables.profiles.source import Source
from ..tables.profiles.study import Study
from ..tables.profiles.trust import N_RESAMPLES, SHARE_DRAWN
from ..wording import counted
from . import icon_path
from .background import BackgroundWidget
from .controls import narrow_combo
from .profiles import page
from .profiles.view import ProfilesView

_WAITING = "Connect a clustered table to learn what its clusters are."


class OWClusterProfiles(BackgroundWidget):
    name = "Cluster Profiles"
    description = "Learn in words what each cluster is. Name, merge or split them."
    icon = icon_path("ClusterProfiles")
    priority = 15
    keywords = "cluster profiles, describe, explain, segments, personas, rules, outliers, rename"

    class Inputs:
        data = Input("Data", Table, default=True)
        new_data = Input("New Data", Table)

    class Outputs:
        data = Output("Data", Table, default=True)
        selected_data = Output("Selected Data", Table)
        profiles = Output("Profiles", Table, dynamic=False)
        new_data = Output("Labeled New Data", Table)

    class Warning(OWWidget.Warning):
        waiting_edits = Msg("Not applied, because the input no longer has those clusters: {}.")
        refused = Msg("{}")
        new_data = Msg("{}")
        no_trust = Msg("The clusters could not be tested on resampled rows: {}")

    column: str = Setting("", schema_only=True)  # empty for the table's latest clustering
    edits: dict[str, list[Edit]] = Setting({}, schema_only=True)  # by column
    selection: list[int] | None = Setting(None, schema_only=True)  # the keys of clusters
    tests_trust: bool = Setting(True)

    graph_name = "view.grid"
    settings_version = 1

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self.new_data: Table | None = None
        self.source: Source | None = None
        self.study: Study | None = None
        self._columns: list[DiscreteVariable] = []
        self._is_resampling = False
        # Orange lets no task start while it hands over the result of another.
        self._resample_soon = QTimer(self, singleShot=True, timeout=self._resample)
        self.closing.connect(self._resample_soon.stop)
        self.view = ProfilesView(self._pick_clusters, self._send_rows)
        self.view.grid.horizontalHeader().sectionDoubleClicked.connect(
            lambda: self.buttons["Rename…"].click()
        )
        self.mainArea.layout().addWidget(self.view)
        self._add_controls()
        self.clear()
        self.resize(1240, 660)

    def _add_controls(self) -> None:
        tip = "The column to describe: a clustering, or any other categories."
        self.column_combo = narrow_combo(tip, self._choose_column)
        gui.vBox(self.controlArea, "Clusters").layout().addWidget(self.column_combo)
        actions: dict[str, list[tuple[str, Callable[[], None], str]]] = {
            "Name": [
                ("Rename…", self._rename, "Name the selected cluster. A name is suggested."),
                ("Suggest Names", self._name_all, "Name every cluster that you have not named."),
            ],
            "Correct": [
                ("Merge", partial(self._edit, MERGE), "Ctrl-click two or more clusters first."),
                ("Split", partial(self._edit, SPLIT), "Run Auto Cluster on this cluster alone."),
                ("Set Aside", partial(self._edit, SET_ASIDE), "Leave these rows in no cluster."),
            ],
            "Edits": [
                ("Undo", self._undo, "Take back the last edit."),
                ("Discard All", self._discard, "Go back to the clusters of the input."),
            ],
        }
        self.buttons: dict[str, QPushButton] = {}
        for title, entries in actions.items():
            box = gui.vBox(self.controlArea, title)
            for text, action, tip in entries:
                button = self.buttons[text] = QPushButton(text, toolTip=tip, autoDefault=False)
                button.clicked.connect(lambda _, action=action: action())
                box.layout().addWidget(button)
        self.buttons["Undo"].setShortcut(QKeySequence(QKeySequence.Undo))
        tip = (
            f"Cluster {SHARE_DRAWN:.0%} of the rows again, {N_RESAMPLES} times, and count how "
            "often each cluster comes back.\n"
            "It needs the whole output of one of this add-on's methods."
        )
        box = gui.vBox(self.controlArea, "Trust")
        gui.checkBox(box, self, "tests_trust", "Resample rows", callback=self._update, tooltip=tip)
        gui.rubber(self.controlArea)

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self._columns = categorical_columns(data.domain) if data else []
        clusterings = cluster_columns(data.domain)[::-1] if data else []
        self._columns.sort(key=lambda column: [*clusterings, column].index(column))
        self.column_combo.clear()
        self.column_combo.addItems(names := [column.name for column in self._columns])
        self._use_column(names.index(self.column) if self.column in names else 0)

    @Inputs.new_data
    @check_sql_input
    def set_new_data(self, data: Table | None) -> None:
        self.new_data = data

    def handleNewSignals(self) -> None:
        self._update()

    def _choose_column(self, index: int) -> None:
        self.column = self._columns[index].name
        self._use_column(index)
        self._update()

    def _use_column(self, index: int) -> None:
        self.column_combo.setCurrentIndex(index)
        self.source = Source(self.data, self._columns[index]) if self._columns else None
        self.clear()

    @property
    def _edits(self) -> list[Edit]:
        return self.edits.get(self.source.column.name, []) if self.source else []

    def _update(self) -> None:
        self._resample_soon.stop()
        self._is_resampling = False
        if self.source:
            self.run(partial(Study.of, self.source, self._edits, self.new_data, self.study))
        else:
            self.cancel()
            self.Error.failed.clear()
            if self.data:
                self.Error.failed(text := "The data has no categories. Cluster it first.")
                self.show_status(text)
        self._enable_buttons()

    def show_status(self, text: str) -> None:
        if self.study is None:
            self.view.headline.setText(text)

    def clear(self) -> None:
        self._show(None, [])
        self.Warning.clear()
        self.show_status(_WAITING)

    def show_result(self, study: Study | None) -> None:
        if study is None:  # the resampling has ended
            self._end_resampling()
            return
        self.Warning.clear()
        self.Warning.refused(study.refusal, shown=bool(study.refusal))
        self._store(list(study.edits))
        if n_waiting := len(self._edits) - len(study.applied):
            self.Warning.waiting_edits(counted(n_waiting, "earlier edit"))
        self.Warning.new_data(study.new_problem, shown=bool(study.new_problem))
        keys, before = study.segments.keys, self.study.segments.keys if self.study else None
        made = [i for i, key in enumerate(keys) if before and key not in before]
        kept = [i for i, key in enumerate(keys) if key in (self.selection or ())]
        untested = any(s.resampling and not s.resampling.is_done for s in study.segments.segments)
        self._is_resampling = self.tests_trust and untested
        self._show(study, made or kept or ([] if self.selection == [] else [0]))
        if self._is_resampling:
            self._resample_soon.start()

    def on_exception(self, error: Exception) -> None:
        if self._is_resampling:
            self.Warning.no_trust(error)
            self._end_resampling()
        else:
            super().on_exception(error)

    def _resample(self) -> None:
        assert self.study
        self.run(self.study.resample)
        self.setInvalidated(False)  # the outputs are ready, so the workflow need not wait

    def _end_resampling(self) -> None:
        assert self.study
        self._is_resampling = False
        self.view.show_texts(is_resampling=False)
        self.Outputs.profiles.send(profiles_table(self.study))

    def _show(self, study: Study | None, clusters: list[int]) -> None:
        self.study = study
        self.view.show_study(study, clusters, self._is_resampling)
        self.Outputs.data.send(study and study.segments.table)
        self.Outputs.profiles.send(study and profiles_table(study))
        self.Outputs.new_data.send(study and study.new_rows and study.new_rows.table)
        self._pick_clusters()

    def _pick_clusters(self) -> None:
        rows = np.empty(0, dtype=np.intp)
        if study := self.study:
            self.selection = [study.segments.keys[i] for i in self.view.grid.clusters]
            rows = np.flatnonzero(np.isin(study.segments.labels, self.view.grid.clusters))
        self._enable_buttons()
        self._send_rows(rows)

    def _send_rows(self, rows: Ints | list[int]) -> None:
        selected = self.study.segments.table[rows] if self.study and len(rows) else None
        self.Outputs.selected_data.send(selected)

    def _enable_buttons(self) -> None:
        study = self.study if self.task is None or self._is_resampling else None
        count = len(self.view.grid.clusters) if study else 0
        for text, is_enabled in {
            "Rename…": count == 1,
            "Suggest Names": study and self._unnamed(study),
            "Merge": count > 1,
            "Split": count == 1,
            "Set Aside": study and 0 < count < len(study.segments.names),
            "Undo": study and study.applied,
            "Discard All": self._edits,
        }.items():
            self.buttons[text].setEnabled(bool(is_enabled))

    @staticmethod
    def _unnamed(study: Study) -> dict[int, str]:
        pairs = enumerate(zip(study.segments.segments, study.suggestions, strict=True))
        return {i: name for i, (own, name) in pairs if not own.is_named and own.name != name}

    def _rename(self) -> None:
        assert self.study
        study, (cluster,) = self.study, self.view.grid.clusters
        own = study.segments.segments[cluster]
        offer = own.name if own.is_named else study.suggestions[cluster]
        label = f"Name for these {study.size(cluster)}:".ljust(90)  # makes room for a long name
        name, accepted = QInputDialog.getText(self, "Rename", label, QLineEdit.Normal, offer)
        if accepted and (name := " ".join(name.split())) and name != own.name:
            self._add((RENAME, [study.segments.keys[cluster]], [name]))

    def _name_all(self) -> None:
        assert self.study
        names, keys = self._unnamed(self.study), self.study.segments.keys
        self._add((RENAME, [keys[cluster] for cluster in names], list(names.values())))

    def _edit(self, kind: str) -> None:
        self._add((kind, list(self.selection or ()), []))

    def _add(self, edit: Edit) -> None:
        self._store([*self._edits, edit])
        self._update()

    def _undo(self) -> None:
        assert self.study
        last = self.study.applied[-1]
        self._store(self._edits[:last] + self._edits[last + 1 :])
        self._update()

    def _discard(self) -> None:
        self._store([])
        self._update()

    def _store(self, edits: list[Edit]) -> None:
        if self.source:
            stored = {**self.edits, self.source.column.name: edits}
            self.edits = {column: made for column, made in stored.items() if made}

    def send_report(self) -> None:
        if self.study:
            self.report_raw(page.report(self.study))

"""The Cluster Profiles widget."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from AnyQt.QtCore import QTimer
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QAction, QApplication, QFileDialog, QInputDialog, QLineEdit, QPushButton
from Orange.data import DiscreteVariable, Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..core.arrays import Ints
from ..profiles.stability import N_RESAMPLES, SHARE_DRAWN
from ..tables.cluster_columns import categorical_columns, cluster_columns
from ..tables.profiles.edits import MERGE, RENAME, SET_ASIDE, SPLIT, Edit, Mark, Waiting
from ..tables.profiles.export import profiles_table
from ..tables.profiles.result import ProfileResult
from ..tables.profiles.source import Source
from ..wording import listed
from . import icon_path
from .background import BackgroundWidget
from .controls import narrow_combo
from .keyboard import CTRL
from .profiles import page
from .profiles.curves_view import curves_picture
from .profiles.view import ProfilesView
from .profiles.waiting import WaitingBox
from .profiles.workbook import WorkbookWriter

_SAVE = "Save Workbook…"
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
        waiting_edits = Msg("No cluster here matches: {}. Attach or discard them on the left.")
        lost_selection = Msg("Not every cluster that you selected is in this input.")
        refused = Msg("{}")
        new_data = Msg("{}")
        not_saved = Msg("The workbook was not saved: {}. If it is open in Excel, close it first.")
        no_stability = Msg("The clusters could not be tested on resampled rows: {}")

    column: str = Setting("", schema_only=True)  # empty for the table's latest clustering
    edits: dict[str, list[Edit]] = Setting({}, schema_only=True)  # by column
    selection: list[Mark] | None = Setting(None, schema_only=True)  # None for the first cluster
    tests_stability: bool = Setting(True)

    graph_name = "view.picture"
    settings_version = 2

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        if "tests_trust" in settings:
            settings["tests_stability"] = settings.pop("tests_trust")

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self.new_data: Table | None = None
        self.source: Source | None = None
        self.current: ProfileResult | None = None
        self._columns: list[DiscreteVariable] = []
        self._is_resampling = False
        self._attached: list[tuple[Edit, Edit]] = []  # as attached and as before, for Undo
        # Orange lets no task start while it hands over the result of another.
        self._resample_soon = QTimer(self, singleShot=True, timeout=self._resample)
        self.closing.connect(self._resample_soon.stop)
        self.view = ProfilesView(self._pick_clusters, self._send_rows)
        self.view.grid.horizontalHeader().sectionDoubleClicked.connect(
            lambda: self.buttons["Rename…"].click()
        )
        self.mainArea.layout().addWidget(self.view)
        self.writer = WorkbookWriter()
        self.writer.ended.connect(self._end_saving)
        self.closing.connect(self.writer.shutdown)
        self.findChild(QAction, "action-copy-to-clipboard").setText("Copy Cells")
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
                ("Merge", partial(self._edit, MERGE), f"{CTRL}-click two or more clusters first."),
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
        self.waiting = WaitingBox(self.controlArea, self._attach, self._discard_one)
        box = gui.vBox(self.controlArea, "Stability")
        gui.checkBox(
            box, self, "tests_stability", "Resample rows", callback=self._update, tooltip=tip
        )
        gui.rubber(self.controlArea)
        tip = "Write an Excel file with the summary, the grid, the changes and every row."
        self.save_button = QPushButton(_SAVE, toolTip=tip, autoDefault=False, clicked=self._save)
        self.buttonsArea.layout().addWidget(self.save_button)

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
    def _column_name(self) -> str:
        """Edits are saved under it. A clustering takes over those of a column that is gone."""
        if not self.source:
            return ""
        own, domain = self.source.column.name, self.source.table.domain
        if own in self.edits or not self.source.is_clustering:
            return str(own)
        return str(next((name for name in self.edits if name not in domain), own))

    @property
    def _edits(self) -> list[Edit]:
        return self.edits.get(self._column_name, []) if self.source else []

    def _update(self) -> None:
        self._resample_soon.stop()
        self._is_resampling = False
        if self.source:
            given = self.source, self._edits, self.new_data, self.current
            self.run(partial(_result, *given, self.selection or []))
        else:
            self.cancel()
            self.Error.failed.clear()
            if self.data:
                self.Error.failed(text := "The data has no categories. Cluster it first.")
                self.show_status(text)
        self._enable_buttons()

    def show_status(self, text: str) -> None:
        if self.current is None:
            self.view.headline.setText(text)

    def clear(self) -> None:
        self._show(None, [])
        self.Warning.clear()
        self.show_status(_WAITING)

    def show_result(self, result: ProfileResult | None) -> None:
        if result is None:  # the resampling has ended
            self._end_resampling()
            return
        self.Warning.clear()
        self.Warning.refused(result.refusal, shown=bool(result.refusal))
        self._store(list(result.edits))
        if titles := [each.title for each in result.waiting]:
            self.Warning.waiting_edits(listed(titles, 3))
        self.Warning.new_data(result.new_problem, shown=bool(result.new_problem))
        untested = any(s.resampling and not s.resampling.is_done for s in result.segments.segments)
        self._is_resampling = self.tests_stability and untested
        self._show(result, self._selected_in(result))
        if self._is_resampling:
            self._resample_soon.start()

    def _selected_in(self, result: ProfileResult) -> list[int]:
        """An edit selects the clusters that it made. A new input leaves the saved selection be."""
        segments, wanted = result.segments, self.selection
        if self.current and self.current.segments.labels is not segments.labels:
            before = self.current.segments
            old = {(int(rows[0]), len(rows)) for rows in before.members.rows[:-1]}
            new = [(int(rows[0]), len(rows)) for rows in segments.members.rows[:-1]]
            shown = {int(before.members.rows[i][0]) for i in self.view.grid.clusters}
            made = [i for i, each in enumerate(new) if each not in old]
            clusters = made or [i for i, (row, _) in enumerate(new) if row in shown] or [0]
            self.selection = [segments.marks[i] for i in clusters]
            return clusters
        if wanted is None:
            return [0]
        self.selection = list(map(segments.current, wanted))
        self.Warning.lost_selection(shown=None in map(segments.find, wanted))
        return result.clusters_of(wanted)

    def on_exception(self, error: Exception) -> None:
        if self._is_resampling:
            self.Warning.no_stability(error)
            self._end_resampling()
        else:
            super().on_exception(error)

    def _resample(self) -> None:
        assert self.current
        self.run(self.current.resample)
        self.setInvalidated(False)  # the outputs are ready, so the workflow need not wait

    def _end_resampling(self) -> None:
        assert self.current
        self._is_resampling = False
        self.view.show_texts(is_resampling=False)
        self.Outputs.profiles.send(profiles_table(self.current))

    def _show(self, result: ProfileResult | None, clusters: list[int]) -> None:
        self.current = result
        self.view.show_result(result, clusters, self._is_resampling)
        self.Outputs.data.send(result and result.segments.table)
        self.Outputs.profiles.send(result and profiles_table(result))
        self.Outputs.new_data.send(result and result.new_rows and result.new_rows.table)
        self.waiting.show_edits(result.waiting if result else [])
        self._send_clusters()

    def _pick_clusters(self) -> None:
        self.selection = self._shown_marks()
        self.Warning.lost_selection.clear()
        self._send_clusters()

    def _shown_marks(self) -> list[Mark]:
        marks = self.current.segments.marks if self.current else []
        return [marks[i] for i in self.view.grid.clusters]

    def _send_clusters(self) -> None:
        rows = np.empty(0, dtype=np.intp)
        if result := self.current:
            rows = np.flatnonzero(np.isin(result.segments.labels, self.view.grid.clusters))
        self._enable_buttons()
        self._send_rows(rows)

    def _send_rows(self, rows: Ints) -> None:
        selected = self.current.segments.table[rows] if self.current and len(rows) else None
        self.Outputs.selected_data.send(selected)

    def _enable_buttons(self) -> None:
        result = self.current if self.task is None or self._is_resampling else None
        count = len(self.view.grid.clusters) if result else 0
        fits = {
            RENAME: count == 1,
            MERGE: count > 1,
            SPLIT: count == 1,
            SET_ASIDE: bool(result and 0 < count < len(result.segments.names)),
        }
        self.save_button.setEnabled(bool(result) and self.writer.task is None)
        self.waiting.allow(fits if result else {})
        for text, is_enabled in {
            "Rename…": fits[RENAME],
            "Suggest Names": result and self._unnamed(result),
            "Merge": fits[MERGE],
            "Split": fits[SPLIT],
            "Set Aside": fits[SET_ASIDE],
            "Undo": result and result.applied,
            "Discard All": self._edits,
        }.items():
            self.buttons[text].setEnabled(bool(is_enabled))

    @staticmethod
    def _unnamed(result: ProfileResult) -> dict[int, str]:
        pairs = enumerate(zip(result.segments.segments, result.suggestions, strict=True))
        return {i: name for i, (own, name) in pairs if not own.is_named and own.name != name}

    def _rename(self) -> None:
        assert self.current
        result, (cluster,) = self.current, self.view.grid.clusters
        own = result.segments.segments[cluster]
        offer = own.name if own.is_named else result.suggestions[cluster]
        label = f"Name for these {result.size(cluster)}:".ljust(90)  # makes room for a long name
        name, accepted = QInputDialog.getText(self, "Rename", label, QLineEdit.Normal, offer)
        if accepted and (name := " ".join(name.split())) and name != own.name:
            self._add((RENAME, [result.segments.marks[cluster]], [name]))

    def _name_all(self) -> None:
        assert self.current
        names, marks = self._unnamed(self.current), self.current.segments.marks
        self._add((RENAME, [marks[cluster] for cluster in names], list(names.values())))

    def _edit(self, kind: str) -> None:
        self._add((kind, self._shown_marks(), []))

    def _add(self, edit: Edit) -> None:
        self._store([*self._edits, edit])
        self._update()

    def _undo(self) -> None:
        assert self.current
        last = self.current.applied[-1]
        kind, marks, names = self._edits[last]
        was = [old for new, old in self._attached if new == (kind, marks[: len(new[1])], names)]
        self._store(self._edits[:last] + was[-1:] + self._edits[last + 1 :])
        self._update()

    def _attach(self, waiting: Waiting) -> None:
        self._attached.append((edit := waiting.attached_to(self._shown_marks()), waiting.edit))
        self._store([*waiting.removed_from(self._edits), edit])
        self._update()

    def _discard_one(self, waiting: Waiting) -> None:
        self._store(waiting.removed_from(self._edits))
        self._update()

    def _discard(self) -> None:
        self._store([])
        self._update()

    def _store(self, edits: list[Edit]) -> None:
        if self.source:
            stored = {**self.edits, self._column_name: edits}
            self.edits = {column: made for column, made in stored.items() if made}

    def _save(self) -> None:
        result = self.current
        assert result
        offer = Path.home() / f"{Path(result.source.table.name).name} clusters.xlsx"
        title = "Save a Workbook That Holds Every Row"
        if name := QFileDialog.getSaveFileName(self, title, str(offer), "Excel (*.xlsx)")[0]:
            path = Path(name)
            # The dialog asked only about replacing the name as typed.
            if not path.suffix and not path.with_suffix(".xlsx").exists():
                path = path.with_suffix(".xlsx")
            self.writer.write(result, path)
            self.save_button.setText("Saving…")
            self._enable_buttons()

    def _end_saving(self, problem: str) -> None:
        self.Warning.not_saved(problem, shown=bool(problem))
        self.save_button.setText(_SAVE)
        self._enable_buttons()

    def copy_to_clipboard(self) -> None:
        if self.current:
            QApplication.clipboard().setText(self.view.cells)

    def send_report(self) -> None:
        if result := self.current:
            curves = curves_picture(result) if result.profiles.curves else ""
            self.report_raw(page.report(result, curves))


def _result(
    source: Source,
    edits: list[Edit],
    new: Table | None,
    last: ProfileResult | None,
    selection: list[Mark],
) -> ProfileResult:
    result = ProfileResult.of(source, edits, new, last)
    result.clusters_of(selection)  # remembered, so that the GUI thread need not search
    return result

"""The Guided Cluster widget."""

from collections.abc import Callable
from functools import cache, partial
from itertools import count
from typing import Any

from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QInputDialog, QListWidget, QPushButton, QSizePolicy
from Orange.data import Table, Variable
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import Input, Msg, OWWidget

from ..algorithms.auto_cluster import AutoCluster
from ..algorithms.guide import MOST_GROUPS
from ..algorithms.steps import Focus
from ..tables.guided import (
    SKIPPED,
    FoundAnswer,
    GuidedClustering,
    GuidedTable,
    SavedAnswer,
    answer_columns,
    partly_known_class,
)
from ..wording import counted, listed
from . import icon_path
from .controls import form_box, narrow_combo
from .outputs import RowOutputs
from .plots.overlays import Spotlight
from .plots.panel import COLUMN
from .question_view import CardView, GroupButtons, add_key
from .result import ResultWidget, prepared

_AUTOMATIC, _NO_COLUMN = "", "none"
_MOST_DOUBTS = 100  # that are listed


class OWGuidedCluster(ResultWidget[AutoCluster]):
    name = "Guided Cluster"
    description = "Tell it the groups of a few rows, and it finds the groups that you mean."
    icon = icon_path("GuidedCluster")
    priority = 12
    keywords = "clustering, semi-supervised, active learning, label, examples, teach"

    class Inputs:
        data = Input("Data", Table)

    class Outputs(RowOutputs):
        def send(self, _: object) -> None:
            """There are only rows to send."""

    class Information(OWWidget.Information):
        absent = Msg("Kept for rows that are not in this data: {}.")

    answers: list[SavedAnswer] = Setting([], schema_only=True)
    known: str = Setting(_AUTOMATIC, schema_only=True)  # or COLUMN and a name

    clustering: GuidedClustering | None

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self.point: int | None = None  # in question
        self._source: Callable[[], GuidedTable] | None = None
        self._columns: dict[str, Variable | None] = {}
        self._listed: list[FoundAnswer] = []

        self._question_box = box = gui.vBox(self.controlArea, "Which group is this row in?")
        box.setMinimumWidth(42 * self.fontMetrics().averageCharWidth())
        self.card, self.groups = CardView(), GroupButtons(self.answer, self._ask_for_name)
        box.layout().addWidget(self.card)
        row = gui.hBox(box)
        box.layout().addWidget(self.groups)
        tip = "Start a group with this row."
        self.new_button = _button(row, "New Group (N)", "N", self._start_group, tip)
        tip = "Ask about another row."
        self.skip_button = _button(row, "Skip (S)", "S", lambda: self.answer(SKIPPED), tip)

        box = gui.vBox(self.controlArea, "Your Answers")
        self.answer_list = QListWidget(toolTip="Click one to see its row, and change or undo it.")
        self.answer_list.currentRowChanged.connect(self._revisit)
        self.answer_list.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Ignored)
        self.answer_list.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self.controlArea.layout().setStretchFactor(box, 1)
        box.layout().addWidget(self.answer_list)
        tip = "Take back the selected answer, or else the last one."
        self.undo_button = _button(box, "Undo", QKeySequence.Undo, self._undo, tip)
        tip = "A column whose filled cells count as answers.\nAutomatic takes a mostly blank class."
        self.known_combo = narrow_combo(tip, self._choose_column)
        form_box(self.controlArea, "Known Groups").addRow("Column:", self.known_combo)

        self.arrange(self.cluster_plot)
        self._ring = Spotlight()
        self.cluster_plot.addItem(self._ring, ignoreBounds=True)
        self.cluster_plot.on_point_click(self._pick)
        self.resize(1100, 660)
        self.set_data(None)

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data, self._columns = data, {_AUTOMATIC: None, _NO_COLUMN: None}
        if data is not None:
            self._columns[_AUTOMATIC] = partly_known_class(data)
            self._columns |= {COLUMN + each.name: each for each in answer_columns(data.domain)}
        keys = list(self._columns)
        self.known_combo.clear()
        self.known_combo.addItems(
            ["Automatic", "None", *(k.removeprefix(COLUMN) for k in keys[2:])]
        )
        self.known_combo.setCurrentIndex(keys.index(self.known) if self.known in keys else 0)
        self._start()

    @property
    def _column(self) -> Variable | None:
        return self._columns.get(self.known, self._columns[_AUTOMATIC])

    def _choose_column(self, place: int) -> None:
        self.known = list(self._columns)[place]
        self._start()

    def _start(self) -> None:
        self.cancel()
        self.clear()
        self.Error.failed.clear()
        has_data = self.data is not None
        self._source = cache(partial(GuidedTable, self.data, self._column)) if has_data else None
        self._follow(self.answers)

    def _follow(self, answers: list[SavedAnswer]) -> None:
        self.answers, self.point = answers, None  # a second click must not answer an unseen row
        if source := self._source:
            previous = self.clustering
            self.run(lambda: prepared(source().cluster(answers), previous, sets_apart=False))

    @property
    def _table(self) -> GuidedTable:
        """Ready whenever a clustering is shown."""
        assert self._source
        return self._source()

    def answer(self, group: str) -> None:
        if self.point is not None:
            self._follow([*self.answers, (self._table.mark(self.point), group)])

    def _start_group(self) -> None:
        taken = {*self.groups.buttons, *(group for _, group in self.answers)}
        self.answer(next(name for n in count(1) if (name := f"Group {n}") not in taken))

    def _ask_for_name(self, old: str) -> None:
        label = "Name (that of another group merges the two):"
        new, is_accepted = QInputDialog.getText(self, "Rename Group", label, text=old)
        if is_accepted and (new := new.strip()):
            self._follow([(mark, new if group == old else group) for mark, group in self.answers])

    def _undo(self) -> None:
        if self.clustering and self.clustering.clicked and not self.task:
            row = self.answer_list.currentRow()
            undone = self._listed[row] if row >= 0 else self.clustering.clicked[-1]
            self._follow([each for at, each in enumerate(self.answers) if at != undone.place])

    def _revisit(self, row: int) -> None:
        if row >= 0:
            self._ask(self._listed[row].point)

    def _pick(self, point: int) -> None:
        points = [each.point for each in self._listed]
        self.answer_list.setCurrentRow(points.index(point) if point in points else -1)
        self._ask(point)

    def _ask(self, point: int | None) -> None:
        self.point = None if self.task else point
        self.card.show_card(None if point is None else self._table.cards.card(point))
        self._question_box.setEnabled(self.clustering is not None)
        self.cluster_plot.shine(self._ring, None if point is None else Focus(point))

    def redraw(self) -> None:
        super().redraw()
        self.cluster_plot.shine(self._ring, None if self.point is None else Focus(self.point))

    def display(self, clustering: Any) -> None:
        self.point = None
        super().display(clustering)
        self.answer_list.clear()
        self.Information.absent.clear()
        self.undo_button.setEnabled(bool(clustering and clustering.clicked))
        if clustering is None:
            self.groups.show_groups()
        else:
            self._show_answers(clustering)
        self._ask(clustering and clustering.question)

    def _show_answers(self, found: GuidedClustering) -> None:
        named = found.names[: len(found.guidance.groups)]
        self.groups.show_groups(named, found.colors.tolist(), self._table.known_groups)
        self.new_button.setEnabled(len(named) < MOST_GROUPS)
        doubted = found.doubted[:_MOST_DOUBTS]
        self._listed = list(dict.fromkeys([*doubted, *found.clicked[::-1]]))
        for each in self._listed:
            doubt = "Check: " * (each in doubted)
            title = self._table.cards.title(each.point)
            self.answer_list.addItem(f"{doubt}{title} → {each.group or '(skipped)'}")
        self.Information.absent(counted(found.n_absent, "answer"), shown=bool(found.n_absent))

    def facts(self, clustering: Any) -> dict[str, str]:
        return {"Answers": self.explanation(clustering)}

    def explanation(self, clustering: Any) -> str:
        column = f"The values in {self._column.name} count as answers. " if self._column else ""
        return column + clustering.guidance.explanation

    def notes(self, clustering: Any) -> list[str]:
        rows = [f"{clustering.dataset.point_rows[each.point] + 1:,}" for each in clustering.doubted]
        doubt = f"Check row{'s' * (len(rows) > 1)} {listed(rows, 5)}: the other answers disagree."
        return [doubt] * bool(rows) + super().notes(clustering)


def _button(box: Any, text: str, key: Any, action: Callable[[], None], tip: str) -> QPushButton:
    button = QPushButton(text, autoDefault=False, toolTip=tip, clicked=lambda: action())
    add_key(button, key, button.click)
    box.layout().addWidget(button)
    return button

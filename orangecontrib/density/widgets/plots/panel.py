"""A figure of linked plots, with a bar that chooses their axes and color, and the mouse's job."""

from collections.abc import Callable
from functools import cache, partial
from operator import is_
from typing import Any

import numpy as np
from AnyQt.QtCore import QObject, QStringListModel, Qt
from AnyQt.QtGui import QIcon
from AnyQt.QtWidgets import QComboBox, QLabel, QSlider, QToolButton
from Orange.data import Domain, Table, Variable
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import ConcurrentMixin
from Orange.widgets.utils.plot import SELECT, OWPlotGUI
from orangecanvas.gui.iconengine import SymbolIconEngine
from orangewidget.utils.combobox import ComboBoxSearch

from ...algorithms.steps import Focus
from ...core.arrays import Ints
from ...tables.clustering import Clustering
from ...tables.dataset import Dataset
from ..background import BackgroundWidget, work_with_progress
from ..projection import Projection, column_projection, projection_of, tsne_projection
from ..selection import is_older, restored_selection, saved_selection, selected_tables
from .coloring import Coloring, by_cluster, by_column
from .legend import Legend
from .link import Link
from .plot import Figure, Plot
from .points_plot import MOST_LABELS, PointsPlot, add_drag_hint

#: An axis or the color is automatic (""), or COLUMN followed by a column's name.
PRINCIPAL, TSNE, ROW, COLUMN = "principal", "t-sne", "row", "column:"
_LEAST_BAR_WIDTH = 360  # with a large font, squeeze the bar rather than outgrow the screen


class _TSNE(QObject, ConcurrentMixin):
    """Works beside the widget, whose outputs need not wait for a picture."""

    def __init__(self, done: Callable[[], None]) -> None:
        QObject.__init__(self)
        ConcurrentMixin.__init__(self)
        self._done = done
        self.forget()

    def forget(self) -> None:
        self.cancel()
        self.projection: Projection | None = None
        self.status = ""

    def request(self, dataset: Dataset) -> None:
        if not (self.projection or self.status):
            self.status = "Working on t-SNE…"
            self.start(work_with_progress, partial(tsne_projection, dataset.points))
            self.task.setParent(None)

    def on_done(self, projections: list[Projection]) -> None:
        self.projection = projections.pop()
        self._done()

    def on_exception(self, error: Exception) -> None:
        self.status = f"t-SNE failed on this data ({error})."
        self._done()


class PlotPanel(gui.OWComponent):
    """A widget declares `panel = SettingProvider(PlotPanel)`.

    `redraw` must draw the plots again from `graph.projection` and `graph.coloring`.
    """

    x_axis: str = Setting("", schema_only=True)
    y_axis: str = Setting("", schema_only=True)
    color: str = Setting("", schema_only=True)
    label: str = Setting("", schema_only=True)
    dot_size: int = Setting(0)  # pixels more than usual
    selection: str = Setting("", schema_only=True)

    def __init__(
        self,
        widget: BackgroundWidget,
        area: Any,
        redraw: Callable[[], None],
        selected: Callable[[], None],
        own_color: str = "Cluster",
    ) -> None:
        """`own_color` names the usual colors; without any, there is no choice of color."""
        super().__init__(widget)
        self._redraw, self._own_color = redraw, own_color
        self.dataset: Dataset | None = None
        self.table: Any = None
        self._coloring: Coloring | None = None
        self._columns: dict[str, Variable] = {}  # those that can be drawn
        self._labels: dict[str, Variable] = {}
        self._drawn: tuple[Variable, ...] = ()
        self._apart: Projection | None = None
        self._subset: Ints | None = None
        self._selection_note = ""
        self._tsne = _TSNE(self._refresh)
        widget.closing.connect(self._tsne.shutdown)
        self.graph = Link()  # Orange's buttons look for this name
        self.graph.selected.connect(self._save_selection)
        self.graph.selected.connect(selected)

        self.bar = gui.hBox(area, spacing=4)
        self.bar.setMinimumWidth(_LEAST_BAR_WIDTH)
        self.combos: dict[str, QComboBox] = {}
        self._keys: dict[str, list[str]] = {}  # of each combo's entries
        tip = "Automatic is explained below the plots; t-SNE suits many columns."
        self._add_combo("x_axis", "Axes:", f"{tip}\nOr choose any two columns.")
        self._add_combo("y_axis", "", "The vertical axis.")
        if own_color:
            self._add_combo("color", "Color:", "What the colors of the points show.")
        tip = "Names the selected points; with none selected, as many as have room."
        self._add_combo("label", "Label:", tip)
        self.bar.layout().addWidget(QLabel("Size:"))
        self.size = QSlider(Qt.Horizontal, minimum=-3, maximum=9, value=self.dot_size, pageStep=2)
        self.size.setMaximumWidth(60)
        self.size.setToolTip("The size of the dots.")
        self.size.valueChanged.connect(self._resize_dots)
        self.graph.dot_size = self.dot_size
        self.bar.layout().addWidget(self.size)
        gui.rubber(self.bar)
        box = OWPlotGUI(self).box_zoom_select(None)
        self.bar.layout().addWidget(box.layout().itemAt(0).widget())
        for button in self.bar.findChildren(QToolButton):  # Orange's icons are black in any theme
            button.setIcon(QIcon(SymbolIconEngine(button.icon())))
        self.graph.state = SELECT

        self.figure, self.legend = Figure(area), Legend(self.graph.select)
        self.figure.page.addItem(self.legend, 1, 0)
        add_drag_hint(self.figure.scene())
        self._list_choices()

    def _add_combo(self, setting: str, label: str, tooltip: str) -> None:
        combo = self.combos[setting] = ComboBoxSearch(
            toolTip=tooltip,
            sizeAdjustPolicy=QComboBox.AdjustToMinimumContentsLengthWithIcon,
            minimumContentsLength=3,
            maximumWidth=150,
        )
        combo.setModel(QStringListModel(combo))  # the usual one is slow to fill with 30,000 words
        combo.activated.connect(lambda index: self._choose(setting, self._keys[setting][index]))
        if label:
            self.bar.layout().addWidget(QLabel(label))
        self.bar.layout().addWidget(combo, 999)

    def add(self, plot: Plot, row: int = 0, column: int = 0, rows: int = 1) -> None:
        self.figure.add(plot, row, column, rows)
        if isinstance(plot, PointsPlot):
            plot.join(self.graph)

    def show_clustering(
        self, clustering: Clustering | None, apart: Projection | None = None
    ) -> None:
        """`apart` takes the place of the dataset's own automatic projection."""
        self._apart = apart
        if clustering is None:
            self.show_rows(None, None)
        else:
            coloring = by_cluster(clustering) if self._own_color else None
            shown = clustering.dataset, clustering.table, coloring
            self.show_rows(*shown, clustering.describe, clustering.focus_on)

    def show_rows(
        self,
        dataset: Dataset | None,
        table: Table | None,
        coloring: Coloring | None = None,
        describe: Callable[[int], list[str]] | None = None,
        focus_on: Callable[[int], Focus] = Focus,
    ) -> None:
        """`table` is the dataset's own, or that with more columns."""
        link, is_new = self.graph, dataset is not self.dataset
        self.dataset, self.table, self._coloring = dataset, table, coloring
        link.point_at(None)
        link.label_of = None  # until the plots have these rows
        link.describe = describe or (dataset.describe if dataset else lambda _: [])
        link.focus_on = focus_on
        if is_new:
            self._tsne.forget()
            self._drawn = ()
            self._restore_selection()
            self._mark_subset()
        domain = Domain([]) if table is None else table.domain
        columns = (*domain.class_vars, *domain.metas, *domain.attributes)
        before = [*self._labels, *self._columns]
        self._labels = {COLUMN + v.name: v for v in columns}
        self._columns = {key: v for key, v in self._labels.items() if v.is_primitive()}
        if is_new or [*self._labels, *self._columns] != before:
            self._list_choices()
        self._refresh()

    def show_subset(self, subset: Table | None) -> None:
        self._subset = subset.ids if subset else None
        self._mark_subset()
        self._refresh()

    def _mark_subset(self) -> None:
        """A point is in the subset if any of its rows is."""
        self.graph.subset = None
        if (dataset := self.dataset) and self._subset is not None:
            is_in = np.isin(dataset.table.ids[dataset.rows], self._subset)
            self.graph.subset = np.bincount(dataset.points.of_row, is_in) > 0

    def tables(self, always_marks: bool = False) -> tuple[Table | None, Table | None]:
        """Return the Data and Selected Data outputs."""
        if self.dataset is None:
            return None, None
        return selected_tables(self.dataset, self.table, self.graph.groups, always_marks)

    def _list_choices(self) -> None:
        """A choice that this data lacks is kept for the data that has it."""
        own = {"x_axis": {"": "Automatic", TSNE: "t-SNE"}, "color": {"": self._own_color}}
        if self._apart and self.dataset and projection_of(self.dataset).is_principal:
            own["x_axis"][PRINCIPAL] = "Principal components"
        own["label"] = {"": "None", ROW: "Row number"}
        for setting, combo in self.combos.items():
            columns = self._labels if setting == "label" else self._columns
            names = own.get(setting, {}) | {key: key.removeprefix(COLUMN) for key in columns}
            if setting == "color":
                names.pop(COLUMN + self._own_color, None)
            self._keys[setting], chosen = list(names), getattr(self, setting)
            combo.model().setStringList(names.values())
            combo.setCurrentIndex(self._keys[setting].index(chosen) if chosen in names else 0)
        self.combos["y_axis"].setVisible(self.x_axis in self._columns)

    def _choose(self, setting: str, key: str) -> None:
        setattr(self, setting, key)
        if setting == "x_axis" and key in self._columns and self.y_axis not in self._columns:
            keys = list(self._columns)
            self.y_axis = keys[(keys.index(key) + 1) % len(keys)]
        self._list_choices()
        self._refresh()

    def _resize_dots(self, change: int) -> None:
        self.dot_size = self.graph.dot_size = change
        self.graph.restyled.emit()

    def _label_of(self, point: int) -> str:
        assert self.dataset is not None
        row = int(self.dataset.point_rows[point])
        return str(row + 1 if self.label == ROW else self.table[row, self._labels[self.label]])

    def _refresh(self) -> None:
        link, dataset, note = self.graph, self.dataset, ""
        has_labels = dataset and (self.label == ROW or self.label in self._labels)
        if dataset is None:
            link.projection = link.coloring = None
        else:
            link.projection, link.coloring = self._projection(dataset), self._coloring
            if self._own_color and (variable := self._columns.get(self.color)) is not None:
                values = self.table.get_column(variable)[dataset.point_rows]
                link.coloring = by_column(variable, values, dataset.points.counts)
            is_waiting = self.x_axis == TSNE and self._tsne.projection is None
            note = self._tsne.status if is_waiting else link.projection.caveat
            if has_labels and len(dataset.points) > MOST_LABELS:
                note += " Zoom in or select points to see their labels."
        self.legend.show_coloring(link.coloring, f"{note} {self._selection_note}".strip())
        link.label_of = None
        self._redraw()
        link.label_of = cache(self._label_of) if has_labels else None
        link.restyled.emit()

    def _projection(self, dataset: Dataset) -> Projection:
        before, self._drawn = self._drawn, ()
        automatic = self._apart or projection_of(dataset)
        if self.x_axis == PRINCIPAL:
            return projection_of(dataset)
        if self.x_axis == TSNE:
            self._tsne.request(dataset)
            return self._tsne.projection or automatic
        if self.x_axis not in self._columns:
            return automatic
        vertical = self._columns.get(self.y_axis, next(iter(self._columns.values())))
        self._drawn = self._columns[self.x_axis], vertical
        # The same picture keeps the zoom. A method's own columns are new in every result.
        if before and self.graph.projection and all(map(is_, before, self._drawn)):
            return self.graph.projection
        return column_projection(self.table, dataset.point_rows, *self._drawn)

    def _restore_selection(self) -> None:
        groups, self._selection_note = np.empty(0, dtype=int), ""
        if self.dataset:
            groups, self._selection_note = restored_selection(
                self.dataset, self.selection, self._apart
            )
            if is_older(self.selection) and groups.any():
                self.selection = saved_selection(self.dataset, groups, self._apart)
        self.graph.set_groups(groups)

    def _save_selection(self) -> None:
        if self.dataset:
            self.selection = saved_selection(self.dataset, self.graph.groups, self._apart)
            note = self.legend.note.removesuffix(self._selection_note).strip()
            self._selection_note = ""
            self.legend.show_coloring(self.graph.coloring, note)

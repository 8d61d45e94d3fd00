"""The Sample Shapes widget."""

from dataclasses import replace
from functools import partial

from Orange.widgets import gui
from Orange.widgets.settings import Setting, SettingProvider

from ..core.shapes import MIN_ROWS, SHAPES, USUAL_NOISE, make_shape
from ..preprocess.options import FeatureOptions
from ..tables.dataset import Dataset
from ..tables.samples import sample_table
from . import icon_path
from .background import BackgroundWidget
from .controls import form_box, named_combo, plain_label, spin
from .outputs import RowOutputs
from .plots.coloring import by_column
from .plots.panel import PlotPanel
from .plots.plot import WINDOW_SIZE
from .plots.points_plot import PointsPlot
from .projection import projection_of

MAX_ROWS = 2_000_000


def _generate(shape: str, n_rows: int, noise: float, seed: int) -> Dataset:
    table = sample_table(shape, *make_shape(shape, n_rows, noise, seed))
    dataset = Dataset.from_table(table, FeatureOptions("none"))
    projection_of(dataset)  # off the GUI thread
    return dataset


class OWSampleShapes(BackgroundWidget):
    name = "Sample Shapes"
    description = "Generate two-dimensional data with known groups: moons, spirals, rings and more."
    icon = icon_path("SampleShapes")
    priority = 300
    keywords = "sample shapes, synthetic, generate, toy, moons, spirals, rings, blobs"

    Outputs = RowOutputs

    shape: str = Setting("Round groups")
    n_rows: int = Setting(600)
    noise: float = Setting(USUAL_NOISE)
    seed: int = Setting(0)
    panel = SettingProvider(PlotPanel)

    graph_name = "figure"
    settings_version = 2

    def __init__(self) -> None:
        super().__init__()
        form = form_box(self.controlArea, "Sample")
        names = {name: f"{name} (for {s.suits})" if s.suits else name for name, s in SHAPES.items()}
        tip = "Each shape poses a different difficulty. Five show a paper's method at its best."
        form.addRow("Shape:", named_combo(self, "shape", names, self._regenerate, tip))
        tip = "The number of rows in all groups together."
        form.addRow("Rows:", spin(self, "n_rows", (MIN_ROWS, MAX_ROWS), self._regenerate, tip))
        self.controls.n_rows.setSingleStep(100)
        tip = "How much the groups are blurred, from 0 (crisp) to 1 (overlapping)."
        form.addRow("Noise:", spin(self, "noise", (0, 1), self._regenerate, tip, decimals=2))
        self.controls.noise.setSingleStep(0.05)
        tip = "The same seed always gives the same rows; another gives a new sample."
        form.addRow("Seed:", spin(self, "seed", (0, 999_999), self._regenerate, tip))
        gui.rubber(self.controlArea)

        self.caption = plain_label(gui.vBox(self.mainArea, margin=4))
        self.panel = PlotPanel(self, self.mainArea, self._redraw, self._send_rows, "Group")
        self.figure, self.plot = self.panel.figure, PointsPlot()
        self.panel.add(self.plot)
        self.resize(*WINDOW_SIZE)
        self._regenerate()

    def _regenerate(self) -> None:
        self.controls.n_rows.setEnabled(SHAPES[self.shape].n_rows is None)
        self.run(partial(_generate, self.shape, self.n_rows, self.noise, self.seed))

    def show_result(self, dataset: Dataset) -> None:
        table = dataset.table
        groups = by_column(
            table.domain.class_var, table.Y[dataset.point_rows], dataset.points.counts
        )
        self.caption.setText(SHAPES[self.shape].description)
        self.panel.show_rows(dataset, table, replace(groups, title="", gray="No group"))
        self._send_rows()

    def clear(self) -> None:
        self.panel.show_rows(None, None)
        self._send_rows()

    def _redraw(self) -> None:
        projection, coloring = self.panel.graph.projection, self.panel.graph.coloring
        if projection and coloring:
            self.plot.show_projection(projection)
            self.plot.show_points(projection.positions, coloring)
        else:
            self.plot.clear_points()

    def _send_rows(self) -> None:
        self.Outputs.send_rows(*self.panel.tables())

    def send_report(self) -> None:
        n_rows = SHAPES[self.shape].n_rows or self.n_rows
        items = {"Shape": self.shape, "Rows": f"{n_rows:,}", "Noise": self.noise}
        self.report_items([*items.items(), ("Seed", self.seed)])
        self.report_raw(self.figure.html())
        self.report_caption(self.caption.text())

"""The Sample Shapes widget."""

from functools import partial

from AnyQt.QtCore import QSize
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output

from ..core.arrays import Ints
from ..core.labels import NOISE
from ..core.shapes import MIN_ROWS, SHAPES, USUAL_NOISE, make_shape
from ..tables.samples import sample_table
from . import icon_path
from .background import BackgroundWidget
from .controls import form_box, named_combo, plain_label, spin
from .plots.plot import Figure
from .plots.points_plot import PointsPlot

MAX_ROWS = 2_000_000


def _generate(shape: str, n_rows: int, noise: float, seed: int) -> tuple[Table, Ints]:
    rows, labels = make_shape(shape, n_rows, noise, seed)
    return sample_table(shape, rows, labels), labels


class OWSampleShapes(BackgroundWidget):
    name = "Sample Shapes"
    description = "Generate two-dimensional data with known groups: moons, spirals, rings and more."
    icon = icon_path("SampleShapes")
    priority = 300
    keywords = "sample shapes, synthetic, generate, toy, moons, spirals, rings, blobs"

    class Outputs:
        data = Output("Data", Table)

    shape: str = Setting("Moons")
    n_rows: int = Setting(600)
    noise: float = Setting(USUAL_NOISE)
    seed: int = Setting(0)

    graph_name = "figure"
    settings_version = 1

    def __init__(self) -> None:
        super().__init__()
        form = form_box(self.controlArea, "Sample")
        names, tip = {name: name for name in SHAPES}, "Each shape poses a different difficulty."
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
        self.figure = Figure(self.mainArea)
        self.plot = PointsPlot(x_title="x", y_title="y")
        self.plot.setAspectLocked()
        self.figure.add(self.plot)
        self._regenerate()

    def sizeHint(self) -> QSize:
        return QSize(820, 520)

    def _regenerate(self) -> None:
        self.run(partial(_generate, self.shape, self.n_rows, self.noise, self.seed))

    def on_done(self, result: tuple[Table, Ints]) -> None:
        table, labels = result
        groups = {NOISE: "No group", **dict(enumerate(table.domain.class_var.values))}
        self.caption.setText(SHAPES[self.shape].description)
        self.plot.show_points(table.X, labels)
        self.plot.describe = lambda row: [f"Row {row + 1:,}", groups[labels[row]]]
        self.Outputs.data.send(table)

    def clear(self) -> None:
        self.plot.clear_points()
        self.Outputs.data.send(None)

    def send_report(self) -> None:
        self.report_items(
            [
                ("Shape", self.shape),
                ("Rows", f"{self.n_rows:,}"),
                ("Noise", self.noise),
                ("Seed", self.seed),
            ]
        )
        self.report_plot()
        self.report_caption(self.caption.text())

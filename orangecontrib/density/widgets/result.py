"""The base of every widget that shows a clustering and sends it on."""

from html import escape
from typing import Any, Generic, TypeVar

from Orange.widgets import gui
from Orange.widgets.settings import SettingProvider
from Orange.widgets.widget import Msg, OWWidget

from ..algorithms.base import DensityClusterer
from ..tables.chooser import SUGGESTED
from ..tables.clustering import Clustering
from .background import BackgroundWidget
from .controls import plain_label
from .outputs import ClusterOutputs
from .plots.cluster_plots import ClusterPlot
from .plots.panel import PlotPanel
from .plots.plot import WINDOW_SIZE
from .projection import projection_of, projection_showing

Method = TypeVar("Method", bound=DensityClusterer)


def prepared[Method: DensityClusterer](
    clustering: Clustering[Method], previous: Clustering | None, sets_apart: bool = True
) -> Clustering[Method]:
    """Keep the colors and perhaps the axes, and compute all that the GUI thread will need."""
    clustering = clustering.colored_like(previous)
    _ = clustering.summary, clustering.centroids, clustering.table, clustering.dataset.key_note
    projection_of(clustering.dataset)
    if sets_apart:
        projection_showing(clustering, previous)
    return clustering


# Generic must come first, since Orange does not pass `__init_subclass__` on.
class ResultWidget(Generic[Method], BackgroundWidget, openclass=True):  # noqa: UP046
    """Owns the summary, the figure, the outputs and the report.

    A subclass adds its controls and plots, and calls `run` with work that returns a Clustering.
    """

    Outputs: Any = ClusterOutputs

    class Warning(OWWidget.Warning):
        notes = Msg("{}")

    panel = SettingProvider(PlotPanel)

    graph_name = "figure"
    settings_version = 1
    waiting_text = "Connect a table to see its clusters."
    sets_apart = False  # whether the automatic axes may follow the clusters

    def __init__(self) -> None:
        super().__init__()
        self.clustering: Clustering[Method] | None = None
        box = gui.vBox(self.mainArea, margin=4, spacing=2)
        self.headline, self.details = plain_label(box, bold=True), plain_label(box)
        self.headline.setText(self.waiting_text)
        self.panel = PlotPanel(self, self.mainArea, self.redraw, self._send_rows)
        self.figure = self.panel.figure
        self.cluster_plot = ClusterPlot()
        self.plots: list[Any] = []
        self.resize(*WINDOW_SIZE)

    def arrange(self, large: Any, *small: Any) -> None:
        """Put one plot on the left and the others in a column on its right."""
        self.plots = [large, *small]
        self.panel.add(large, rows=max(1, len(small)))
        large.setPreferredWidth(540 if len(small) > 1 else 470)
        for row, plot in enumerate(small):
            self.panel.add(plot, row, 1)

    def facts(self, clustering: Clustering[Method]) -> dict[str, str]:
        """Return the values that were used or found, for the summary and the report."""
        is_suggested = clustering.method.endswith(SUGGESTED)
        picked = {"Centers": "picked, the best in each likely group"} if is_suggested else {}
        return picked | clustering.estimator.facts()

    def explanation(self, clustering: Clustering[Method]) -> str:
        return " ".join(f"{name}: {text}." for name, text in self.facts(clustering).items())

    def show_result(self, clustering: Clustering[Method]) -> None:
        self.show_clustering(clustering)

    def clear(self) -> None:
        self.show_clustering(None)

    def show_status(self, text: str) -> None:
        if self.clustering is None:
            self.headline.setText(text)

    def show_clustering(self, clustering: Clustering[Method] | None) -> None:
        self.display(clustering)
        self._send_rows()
        self.Outputs.send(clustering)

    def display(self, clustering: Clustering[Method] | None) -> None:
        self.clustering = clustering
        self.Warning.notes.clear()
        if clustering is None:
            self.headline.setText(self.waiting_text)
            self.details.clear()
        else:
            self.headline.setText(clustering.summary)
            self.details.setText(
                f"{self.explanation(clustering)} {clustering.dataset.report.brief}".strip()
            )
            if notes := self.notes(clustering):
                count = f"1 of {len(notes)}: " * (len(notes) > 1)  # the others show on hovering
                self.Warning.notes(count + "\n".join(notes))
        apart = projection_showing(clustering) if clustering and self.sets_apart else None
        self.panel.show_clustering(clustering, apart)

    def redraw(self) -> None:
        for plot in self.plots:
            plot.show_clustering(self.clustering)

    def _send_rows(self) -> None:
        self.Outputs.send_rows(*self.panel.tables(always_marks=True))

    def notes(self, clustering: Clustering[Method]) -> list[str]:
        return [*clustering.dataset.warnings, *clustering.estimator.notes_]

    def send_report(self) -> None:
        if not (clustering := self.clustering):
            return
        items = {
            "Method": clustering.method,
            "Result": clustering.summary,
            **self.facts(clustering),
            "Distance": clustering.dataset.options.metric.capitalize(),
            "Data": clustering.dataset.report.summary,
            "Notes": " ".join(self.notes(clustering)),
        }
        self.report_items([(name, escape(text)) for name, text in items.items() if text])
        self.report_raw(self.figure.html())

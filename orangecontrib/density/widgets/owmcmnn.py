"""The MC-MNN widget."""

from typing import Any

from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..algorithms.mc_mnn import MCMNN
from . import icon_path
from .algorithm import CountingWidget
from .plots.cluster_plots import SubClusterPlot
from .plots.merge_plots import DifficultyPlot


class OWMCMNN(CountingWidget):
    name = "MC-MNN"
    description = "Grow sub-clusters from mutual neighbors, and merge those that overlap."
    icon = icon_path("MCMNN")
    priority = 150
    keywords = "clustering, multi-center, mutual nearest neighbors, merge"

    n_neighbors: int = Setting(10)
    auto_n_neighbors: bool = Setting(True)
    sweep: bool = Setting(False)

    def add_controls(self) -> None:
        super().add_controls()
        automatic = "Automatic adds neighbors until nearly every point has a mutual one."
        box = self.add_neighbors(1, "not included", automatic)
        tip = "Instead, try 5 to 40 neighbors and take the most stable. Slower, but often better."
        check = gui.checkBox(
            None, self, "sweep", "Automatic by sweep", callback=self.settings_changed, tooltip=tip
        )
        box.layout().addWidget(check, 2, 0, 1, 2)
        check.setEnabled(self.auto_n_neighbors)
        assert self.neighbors is not None
        self.neighbors.automatic.toggled.connect(check.setEnabled)

    def diagnostics(self) -> list[Any]:
        self.merge_plot = DifficultyPlot(self.count.fix)
        return [SubClusterPlot(), self.merge_plot]

    def make_estimator(self) -> MCMNN:
        neighbors: Any = "sweep" if self.sweep and self.auto_n_neighbors else self.chosen_neighbors
        return MCMNN(self.count.value, n_neighbors=neighbors)

    def facts(self, estimator: Any) -> dict[str, str]:
        return {**super().facts(estimator), "Sub-clusters": f"{estimator.tree_.n_leaves:,}"}

"""The MC-MNN widget."""

from typing import Any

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

    def add_controls(self) -> None:
        super().add_controls()
        automatic = "Automatic adds neighbors until nearly every point has a mutual one."
        self.add_neighbors(1, "not included", automatic)

    def diagnostics(self) -> list[Any]:
        self.merge_plot = DifficultyPlot(self.count.fix)
        return [SubClusterPlot(), self.merge_plot]

    def make_estimator(self) -> MCMNN:
        return MCMNN(self.count.value, n_neighbors=self.chosen_neighbors)

    def facts(self, estimator: Any) -> dict[str, str]:
        return {**super().facts(estimator), "Sub-clusters": f"{estimator.tree_.n_leaves:,}"}

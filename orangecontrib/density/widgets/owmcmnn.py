"""The MC-MNN widget."""

from typing import Any

from Orange.widgets.settings import Setting

from ..algorithms.mc_mnn import MCMNN
from . import icon_path
from .algorithm import AlgorithmWidget
from .plots.cluster_plots import SubClusterPlot
from .plots.merge_plots import DifficultyPlot


class OWMCMNN(AlgorithmWidget[MCMNN]):
    name = "MC-MNN"
    description = "Grow sub-clusters from mutual neighbors, and merge those that overlap."
    icon = icon_path("MCMNN")
    priority = 150
    keywords = "clustering, multi-center, mutual nearest neighbors, merge"

    n_neighbors: int = Setting(10)
    auto_n_neighbors: bool = Setting(True)
    sweep: bool = Setting(False)

    def add_controls(self) -> None:
        self.add_count(can_judge=False)
        automatic = "Automatic adds neighbors until nearly every point has a mutual one."
        self.add_neighbors(1, "not included", automatic)
        assert self.neighbors is not None
        tip = "Try several numbers and take the best supported clusters. Often better."
        self.neighbors.add_way("Best supported", "sweep", True, tip)

    def diagnostics(self) -> list[Any]:
        self.merge_plot = DifficultyPlot(self.count.fix)
        return [SubClusterPlot(), self.merge_plot]

    @property
    def chooses_setting(self) -> bool:
        return self.sweep and self.auto_n_neighbors

    def make_estimator(self) -> MCMNN:
        return MCMNN(
            self.count.value, n_neighbors=None if self.auto_n_neighbors else self.n_neighbors
        )

"""The SANBP widget, with fixed-neighbor Border Peeling as a variant."""

from typing import Any

from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..algorithms.border_peeling import BorderPeeling, PeelingClusterer
from ..algorithms.sanbp import SANBP
from ..tables.clustering import Clustering
from . import icon_path
from .algorithm import AlgorithmWidget
from .controls import AutoOrFixed
from .plots.peeling_plots import LayerPlot, SearchPlot


class OWSANBP(AlgorithmWidget[PeelingClusterer]):
    name = "SANBP"
    description = "Peel off the borders until the cores of the clusters come apart."
    icon = icon_path("SANBP")
    priority = 160
    keywords = "clustering, border peeling, natural neighbors, noise, outliers"

    n_neighbors: int = Setting(20)
    auto_n_neighbors: bool = Setting(True)
    n_peels: int = Setting(3)
    auto_n_peels: bool = Setting(True)
    min_cluster_size: int = Setting(10)
    auto_min_cluster_size: bool = Setting(True)
    assign_noise: bool = Setting(False)

    chooses_setting = False  # Automatic is SANBP's own search

    def add_controls(self) -> None:
        changed = self.settings_changed
        self.add_neighbors(1, "not included", "Automatic is SANBP; fixed is Border Peeling.")
        tip = "Each peel removes the sparsest tenth. Fewer peels give fewer, larger clusters."
        self.peels = AutoOrFixed(self, "Peels", "n_peels", (1, 50), changed, tip)
        tip = "Groups with fewer rows than this are noise."
        self.smallest = AutoOrFixed(
            self, "Smallest Cluster", "min_cluster_size", (1, 999_999), changed, tip
        )
        tip = "Give noise rows the nearest cluster. The Noise column still marks them."
        check = gui.checkBox(
            None, self, "assign_noise", "Assign noise", callback=changed, tooltip=tip
        )
        self.smallest.box.layout().addWidget(check, 2, 0, 1, 2)

    @property
    def adjustable(self) -> set[str]:
        return {"n_peels"} if self.auto_n_neighbors else {"n_peels", "n_neighbors"}

    def diagnostics(self) -> list[Any]:
        return [LayerPlot(), SearchPlot()]

    def make_estimator(self) -> PeelingClusterer:
        estimator = (
            SANBP() if self.auto_n_neighbors else BorderPeeling(n_neighbors=self.n_neighbors)
        )
        return estimator.set_params(
            n_peels=self.peels.value,
            min_cluster_size=self.smallest.value,
            assign_noise=self.assign_noise,
        )

    def show_clustering(self, clustering: Clustering[PeelingClusterer] | None) -> None:
        super().show_clustering(clustering)
        self.peels.show_used(clustering.estimator.n_peels_ if clustering else None)
        self.smallest.show_used(clustering.estimator.min_cluster_size_ if clustering else None)

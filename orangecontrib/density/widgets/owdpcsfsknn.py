"""The DPC-SFSKNN widget."""

from Orange.widgets.settings import Setting

from ..algorithms.dpc_sfsknn import DPCSFSKNN
from . import icon_path
from .algorithm import AlgorithmWidget
from .outputs import PeakOutputs


class OWDPCSFSKNN(AlgorithmWidget[DPCSFSKNN]):
    name = "DPC-SFSKNN"
    description = "Find density peaks, and reach them along the most similar neighbors."
    icon = icon_path("DPCSFSKNN")
    priority = 130
    keywords = "clustering, density peaks, similarity-first search"

    Outputs = PeakOutputs

    n_neighbors: int = Setting(8)
    auto_n_neighbors: bool = Setting(True)

    def add_controls(self) -> None:
        self.add_count(has_centers=True)
        self.add_neighbors(2, "not included")

    def make_estimator(self) -> DPCSFSKNN:
        return DPCSFSKNN(self.count.value, n_neighbors=self.n_neighbors)

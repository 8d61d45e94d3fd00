"""The SNN-DPC widget."""

from Orange.widgets.settings import Setting

from ..algorithms.snn_dpc import SNNDPC
from . import icon_path
from .algorithm import AlgorithmWidget
from .outputs import PeakOutputs


class OWSNNDPC(AlgorithmWidget[SNNDPC]):
    name = "SNN-DPC"
    description = "Find density peaks by the neighbors that points share."
    icon = icon_path("SNNDPC")
    priority = 110
    keywords = "clustering, density peaks, shared nearest neighbors"

    Outputs = PeakOutputs

    n_neighbors: int = Setting(12)
    auto_n_neighbors: bool = Setting(True)

    def add_controls(self) -> None:
        self.add_count(has_centers=True)
        self.add_neighbors(least=2, itself="included")

    def make_estimator(self) -> SNNDPC:
        return SNNDPC(self.count.value, n_neighbors=self.n_neighbors)

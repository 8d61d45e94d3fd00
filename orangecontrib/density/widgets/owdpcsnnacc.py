"""The DPC-SNNACC widget."""

from Orange.widgets.settings import Setting

from ..algorithms.dpc_snnacc import DPCSNNACC
from . import icon_path
from .algorithm import AlgorithmWidget
from .outputs import PeakOutputs


class OWDPCSNNACC(AlgorithmWidget[DPCSNNACC]):
    name = "DPC-SNNACC"
    description = "Find shared-neighbor density peaks, and count them at the knee."
    icon = icon_path("DPCSNNACC")
    priority = 120
    keywords = "clustering, density peaks, adaptive centers, knee"

    Outputs = PeakOutputs

    n_neighbors: int = Setting(10)
    auto_n_neighbors: bool = Setting(True)

    def add_controls(self) -> None:
        self.add_count(can_judge=False, has_centers=True)
        self.add_neighbors(least=2, itself="included")

    def make_estimator(self) -> DPCSNNACC:
        return DPCSNNACC(self.count.value, n_neighbors=self.n_neighbors)

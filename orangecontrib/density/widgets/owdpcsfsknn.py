"""The DPC-SFSKNN widget."""

from typing import Any

from Orange.widgets.settings import Setting

from ..algorithms.dpc_sfsknn import DPCSFSKNN
from ..wording import rows_where
from . import icon_path
from .controls import SWEEP_TIP
from .peaks import PeakWidget


class OWDPCSFSKNN(PeakWidget):
    name = "DPC-SFSKNN"
    description = "Find density peaks, and reach them along the most similar neighbors."
    icon = icon_path("DPCSFSKNN")
    priority = 130
    keywords = "clustering, density peaks, similarity-first search"

    n_neighbors: int = Setting(8)
    auto_n_neighbors: bool = Setting(False)

    def add_controls(self) -> None:
        super().add_controls()
        self.add_neighbors(2, "not included", SWEEP_TIP)

    def make_estimator(self) -> DPCSFSKNN:
        return DPCSFSKNN(self.count.value, n_neighbors=self.chosen_neighbors)

    def facts(self, estimator: Any) -> dict[str, str]:
        return {**super().facts(estimator), "Reached no center": rows_where(estimator.unreached_)}

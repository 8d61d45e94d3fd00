"""The Density Peaks widget: classic DPC and its two nearest-neighbor variants."""

from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..algorithms.advice import Remedy
from ..algorithms.density_peaks import DensityPeakClusterer
from ..algorithms.dpc import DPC
from ..algorithms.dpc_knn import DPCKNN
from ..algorithms.fknn_dpc import FKNNDPC
from ..tables.clustering import Clustering
from . import icon_path
from .algorithm import AlgorithmWidget
from .controls import AutoOrFixed, form_box, named_combo, spin
from .outputs import PeakOutputs

_VARIANTS = {"dpc": "Classic DPC", "dpc-knn": "DPC-KNN", "fknn-dpc": "FKNN-DPC"}
_KERNELS = {"gaussian": "Gaussian", "cutoff": "Cutoff"}


class OWDensityPeaks(AlgorithmWidget[DensityPeakClusterer]):
    name = "Density Peaks"
    description = "Grow clusters from points that are dense and far from any denser point."
    icon = icon_path("DensityPeaks")
    priority = 100
    keywords = "clustering, dpc, cfsfdp, dpc-knn, fknn-dpc"

    Outputs = PeakOutputs

    variant: str = Setting("dpc")
    kernel: str = Setting("gaussian")
    percent: float = Setting(2.0)
    auto_percent: bool = Setting(True)
    cutoff: float = Setting(0.1)
    auto_cutoff: bool = Setting(True)
    halo: bool = Setting(False)
    n_neighbors: int = Setting(8)
    auto_n_neighbors: bool = Setting(True)

    def add_controls(self) -> None:
        changed = self.settings_changed
        form = form_box(self.controlArea, "Method")
        tip = "Classic DPC counts rows within a distance; the variants use the nearest neighbors."
        form.addRow(named_combo(self, "variant", _VARIANTS, self._variant_changed, tip))
        self._kernel_form = form = form_box(self.controlArea, "Density")
        tip = "Gaussian weighs near rows more; Cutoff counts the rows within the cutoff distance."
        form.addRow("Kernel:", named_combo(self, "kernel", _KERNELS, changed, tip))
        tip = "Add a column that marks rows sparser than the border of their cluster."
        form.addRow(
            gui.checkBox(None, self, "halo", "Mark the halo", callback=changed, tooltip=tip)
        )
        tip = (
            "The radius of the circle in which a row counts its neighbors, after scaling.\n"
            "Automatic tries several and takes the best supported clusters."
        )
        self.radius = AutoOrFixed(self, "Cutoff Distance", "cutoff", (1e-4, 1e9), changed, tip, 4)
        tip = "On average, a circle holds this share of the rows. The paper advises 1 to 2%."
        share = spin(self, "percent", (0.01, 100), lambda: self.radius.pick(way), tip, decimals=2)
        way = self.radius.add_way("% of the rows:", "auto_percent", False, tip, share)
        self._neighbors_box = self.add_neighbors(1, "not included")
        self.add_count(has_centers=True)
        self._show_variant_controls()

    @property
    def chooses_setting(self) -> bool:
        if self.variant == "dpc":
            return self.auto_percent and self.auto_cutoff
        return super().chooses_setting

    @property
    def adjustable(self) -> set[str]:
        is_typed_radius = self.variant == "dpc" and not self.chooses_setting
        return {"percent"} if is_typed_radius else super().adjustable

    def follow(self, remedy: Remedy) -> None:
        if remedy.parameter == "percent":
            self.controls.percent.setValue(remedy.value)
            self.controls.auto_percent.setChecked(True)
        else:
            super().follow(remedy)

    def _variant_changed(self) -> None:
        self._show_variant_controls()
        self.settings_changed()

    def _show_variant_controls(self) -> None:
        classic = self.variant == "dpc"
        self._kernel_form.parentWidget().setVisible(classic)
        self.radius.box.setVisible(classic)
        self._neighbors_box.setVisible(not classic)

    @property
    def method(self) -> str:
        return f"DPC ({_KERNELS[self.kernel]})" if self.variant == "dpc" else super().method

    def make_estimator(self) -> DensityPeakClusterer:
        if self.variant == "dpc":
            return DPC(
                self.count.value,
                percent=self.percent,
                cutoff=self.radius.value,
                kernel=self.kernel,
                halo=self.halo,
            )
        kind = DPCKNN if self.variant == "dpc-knn" else FKNNDPC
        return kind(self.count.value, n_neighbors=self.n_neighbors)

    def show_clustering(self, clustering: Clustering[DensityPeakClusterer] | None) -> None:
        super().show_clustering(clustering)
        estimator = clustering.estimator if clustering else None
        self.radius.show_used(estimator.cutoff_ if isinstance(estimator, DPC) else None)

"""The CPDD-ID widget."""

from typing import Any

from Orange.widgets.settings import Setting

from ..algorithms.cpdd_id import CPDDID
from ..tables.clustering import Clustering
from . import icon_path
from .algorithm import AlgorithmWidget
from .controls import form_box, named_combo, narrow_combo, spin
from .plots.merge_plots import FeatureDensityPlot, SimilarityPlot

_OUTLIERS = {"merge": "Merge like others", "aside": "Attach at the end"}


class OWCPDDID(AlgorithmWidget[CPDDID]):
    name = "CPDD-ID"
    description = "Cut each feature between its density peaks, and merge the cells that interact."
    icon = icon_path("CPDDID")
    priority = 140
    keywords = "clustering, density peaks, interaction degree, merge"

    n_neighbors: int = Setting(10)
    auto_n_neighbors: bool = Setting(True)
    smoothing: float = Setting(1.0)
    outliers: str = Setting("merge")
    feature: str = Setting("", schema_only=True)

    offers_distances = False

    def add_controls(self) -> None:
        self.add_count()
        self.add_neighbors(1, "not included")
        changed, form = self.settings_changed, form_box(self.controlArea, "Sub-clusters")
        tip = "Less smoothing gives more peaks and smaller cells. 1 is the paper's value."
        form.addRow("Smoothing:", spin(self, "smoothing", (0.05, 20), changed, tip, decimals=2))
        tip = "An outlier lies far from the middle half of a feature. The paper attaches it last."
        form.addRow("Outliers:", named_combo(self, "outliers", _OUTLIERS, changed, tip))
        tip = "The feature whose density curve is shown. It does not affect the clusters."
        self.feature_combo = narrow_combo(tip, self._show_feature)
        form.addRow("Show:", self.feature_combo)

    def diagnostics(self) -> list[Any]:
        self.feature_plot, self.merge_plot = FeatureDensityPlot(), SimilarityPlot(self.count.fix)
        return [self.feature_plot, self.merge_plot]

    def make_estimator(self) -> CPDDID:
        return CPDDID(
            self.count.value,
            n_neighbors=self.n_neighbors,
            smoothing=self.smoothing,
            outliers=self.outliers,
        )

    def show_clustering(self, clustering: Clustering[CPDDID] | None) -> None:
        preparation = clustering.dataset.preparation if clustering else None
        names = preparation.axis_names if preparation else []
        self.feature_plot.column = names.index(self.feature) if self.feature in names else 0
        self.feature_combo.clear()
        self.feature_combo.addItems(names)
        self.feature_combo.setCurrentIndex(self.feature_plot.column)
        super().show_clustering(clustering)

    def _show_feature(self, column: int) -> None:
        self.feature, self.feature_plot.column = self.feature_combo.currentText(), column
        self.feature_plot.show_clustering(self.clustering)

"""The Density Levels widget."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from AnyQt.QtCore import QSignalBlocker
from AnyQt.QtWidgets import QWIDGETSIZE_MAX, QButtonGroup, QRadioButton, QSizePolicy
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output

from ..algorithms.density_levels import DensityLevels
from ..tables.clustering import Clustering, clustering_of, fit_clustering
from ..tables.dataset import Dataset
from . import icon_path
from .algorithm import AlgorithmWidget
from .controls import MAX_NEIGHBORS, form_box, spin
from .levels import Ruler, ranked_clusters, terrain_of
from .outputs import ClusterOutputs
from .plots.level_plots import LandscapePlot, TreePlot
from .projection import projection_of
from .result import prepared

_DECIMALS = 4


class OWDensityLevels(AlgorithmWidget[DensityLevels]):
    name = "Density Levels"
    description = "See density as a landscape, and find its islands and hot spots at any level."
    icon = icon_path("DensityLevels")
    priority = 50
    keywords = "clustering, density, hot spots, dbscan, hdbscan, level set, tree, noise, map"

    class Outputs(ClusterOutputs):
        clusters = Output("Clusters", Table, dynamic=False)

    percent: float = Setting(80.0)
    radius: float = Setting(0.1)
    by_radius: bool = Setting(False)
    min_samples: int = Setting(10)
    min_cluster_size: int = Setting(10)

    sets_apart = False  # the terrain needs true distances, and must hold still

    def add_controls(self) -> None:
        self._terrain_of = lru_cache(1)(terrain_of)
        self.cluster_plot = LandscapePlot(self._terrain_of)
        form, self.ways = form_box(self.controlArea, "Water Level"), QButtonGroup(self)
        tip = "Keep this share of the rows, the densest; the others are noise."
        percent = spin(self, "percent", (0.1, 100), lambda: self._choose(False), tip, decimals=1)
        percent.setSingleStep(1)
        percent.setSuffix(" %")
        tip = "Keep the rows that have their neighbors within this distance: DBSCAN's eps."
        radius = spin(
            self, "radius", (0, 99_999), lambda: self._choose(True), tip, decimals=_DECIMALS
        )
        radius.setMinimumWidth(radius.sizeHint().width())
        radius.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)  # "km" must not widen the box
        radius.setStepType(radius.StepType.AdaptiveDecimalStepType)
        for number, (label, box) in enumerate({"Keep:": percent, "Radius:": radius}.items()):
            way = QRadioButton(label, checked=number == self.by_radius)
            self.ways.addButton(way, number)
            form.addRow(way, box)
            # The number may be the same.
            box.lineEdit().returnPressed.connect(lambda box=box: box.valueChanged.emit(box.value()))
        self.ways.idClicked.connect(self._choose)

        form, changed = form_box(self.controlArea, "Landscape"), self.settings_changed
        tip = "A row's radius holds this many rows, itself included. More is smoother."
        form.addRow("Neighbors:", spin(self, "min_samples", (1, MAX_NEIGHBORS), changed, tip))
        tip = "Islands with fewer rows are noise."
        form.addRow("Smallest cluster:", spin(self, "min_cluster_size", (1, 999_999), changed, tip))

    def diagnostics(self) -> list[Any]:
        self.tree_plot = TreePlot(self._preview)
        self.tree_plot.water.sigPositionChangeFinished.connect(lambda _: self._choose(False))
        return [self.tree_plot]

    def make_estimator(self) -> DensityLevels:
        return DensityLevels(
            self.percent / 100, min_samples=self.min_samples, min_cluster_size=self.min_cluster_size
        )

    def _choose(self, by_radius: int) -> None:
        self.headline.parentWidget().setFixedHeight(QWIDGETSIZE_MAX)
        self.by_radius = bool(by_radius)
        self.ways.button(int(by_radius)).setChecked(True)
        self._show_level(*(("radius", self.radius) if by_radius else ("percent", self.percent)))
        self.settings_changed()

    def _show_level(self, setting: str, value: float) -> None:
        with QSignalBlocker(box := getattr(self.controls, setting)):
            box.setValue(value)

    def display(self, clustering: Clustering[DensityLevels] | None) -> None:
        """The box that is not in use shows the same level. Its typed value is kept for later."""
        super().display(clustering)
        if clustering and self.by_radius:
            self._show_level("percent", 100 * clustering.estimator.share_)
        elif clustering:
            level = Ruler.of(clustering.dataset).shown(clustering.estimator.level_)
            self._show_level("radius", float(level))

    def _preview(self, percent: float) -> None:
        """Follow the mouse at once. The outputs wait until it lets go."""
        self.percent = round(percent, 1)
        self._show_level("percent", self.percent)
        summary = self.headline.parentWidget()
        summary.setFixedHeight(summary.height())  # or a wrapping line would move the plots
        if (shown := self.clustering) and self.auto_apply:
            fitted = shown.estimator.relabel(share=self.percent / 100, radius=None)
            self.display(clustering_of(shown.dataset, fitted, shown.method).colored_like(shown))

    def job(self) -> Callable[[Dataset], Any]:
        estimator, previous, terrain = self.make_estimator(), self.clustering, self._terrain_of
        radius = self.radius if self.by_radius else None

        def work(dataset: Dataset) -> tuple[Clustering, Table | None]:
            if radius is not None:
                estimator.set_params(radius=Ruler.of(dataset).measured(radius))
            clustering = fit_clustering(dataset, estimator, previous=previous)
            prepared(clustering, None, sets_apart=False)
            terrain(dataset, clustering.estimator.tree_)
            return clustering, ranked_clusters(clustering)

        return work

    def show_result(self, result: Any) -> None:
        clustering, ranked = result
        self.controls.radius.setSuffix(Ruler.of(clustering.dataset).unit if clustering else "")
        is_map = clustering and projection_of(clustering.dataset).is_map
        self.cluster_plot.setPreferredWidth(800 if is_map else 470)
        self.show_clustering(clustering)
        self.Outputs.clusters.send(ranked)

    def clear(self) -> None:
        self._terrain_of.cache_clear()
        self.show_result((None, None))

    def facts(self, clustering: Clustering[DensityLevels]) -> dict[str, str]:
        ruler = Ruler.of(clustering.dataset)
        level = float(ruler.shown(clustering.estimator.level_))
        radius = f"{round(level, _DECIMALS) or level:.6g}{ruler.unit}"  # as its box shows it
        return super().facts(clustering) | {"Radius": radius, "Neighbors": str(self.min_samples)}

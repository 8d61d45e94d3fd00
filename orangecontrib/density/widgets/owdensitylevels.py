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
from .controls import MAX_NEIGHBORS, AutoOrFixed, form_box, spin
from .levels import Ruler, ranked_clusters, terrain_of
from .outputs import ClusterOutputs
from .plots.level_plots import LandscapePlot, TreePlot
from .projection import projection_of
from .result import prepared

_DECIMALS = 4
_KEEP, _RADIUS, _AUTOMATIC = range(3)  # the ways to give the level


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
    auto_level: bool = Setting(True)
    min_samples: int = Setting(10)
    auto_min_samples: bool = Setting(True)
    min_cluster_size: int = Setting(10)
    auto_min_cluster_size: bool = Setting(True)
    settings_version = 3

    sets_apart = False  # the terrain needs true distances, and must hold still

    def add_controls(self) -> None:
        self._terrain_of = lru_cache(1)(terrain_of)
        self.cluster_plot = LandscapePlot(self._terrain_of)
        form, self.ways = form_box(self.controlArea, "Water Level"), QButtonGroup(self)
        tip = "Keep 80% of the rows, or fewer if that parts a single island into real peaks."
        self.ways.addButton(QRadioButton("Automatic", self, toolTip=tip), _AUTOMATIC)
        form.addRow(self.ways.button(_AUTOMATIC))
        tip = "Keep this share of the rows, the densest; the others are noise."
        percent = spin(self, "percent", (0.1, 100), lambda: self._choose(_KEEP), tip, decimals=1)
        percent.setSingleStep(1)
        percent.setSuffix(" %")
        tip = "Keep the rows that have their neighbors within this distance: DBSCAN's eps."
        radius = spin(
            self, "radius", (0, 99_999), lambda: self._choose(_RADIUS), tip, decimals=_DECIMALS
        )
        radius.setMinimumWidth(radius.sizeHint().width())
        radius.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)  # "km" must not widen the box
        radius.setStepType(radius.StepType.AdaptiveDecimalStepType)
        for number, (label, box) in enumerate({"Keep:": percent, "Radius:": radius}.items()):
            way = QRadioButton(label)
            self.ways.addButton(way, number)
            form.addRow(way, box)
            # The number may be the same.
            box.lineEdit().returnPressed.connect(lambda box=box: box.valueChanged.emit(box.value()))
        self.ways.button(self._way).setChecked(True)
        self.ways.idClicked.connect(self._choose)

        changed, grows = self.settings_changed, "\nAutomatic grows with the data."
        tip = "A row's radius holds this many rows, itself included. More is smoother."
        self.held = AutoOrFixed(
            self, "Neighbors", "min_samples", (1, MAX_NEIGHBORS), changed, tip + grows
        )
        tip = "Islands with fewer rows are noise."
        self.smallest = AutoOrFixed(
            self, "Smallest Cluster", "min_cluster_size", (1, 999_999), changed, tip + grows
        )

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        super().migrate_settings(settings, version)
        if (version or 0) < 3:  # nothing was automatic then
            for name in ("min_samples", "min_cluster_size"):
                settings.setdefault(f"auto_{name}", name not in settings)
            settings.setdefault("auto_level", "percent" not in settings)

    def diagnostics(self) -> list[Any]:
        self.tree_plot = TreePlot(self._preview)
        self.tree_plot.water.sigPositionChangeFinished.connect(lambda _: self._choose(_KEEP))
        return [self.tree_plot]

    def make_estimator(self) -> DensityLevels:
        share = None if self.auto_level else self.percent / 100
        return DensityLevels(
            share, min_samples=self.held.value, min_cluster_size=self.smallest.value
        )

    @property
    def _way(self) -> int:
        return _RADIUS if self.by_radius else _AUTOMATIC if self.auto_level else _KEEP

    def _choose(self, way: int) -> None:
        self.headline.parentWidget().setFixedHeight(QWIDGETSIZE_MAX)
        self.by_radius, self.auto_level = way == _RADIUS, way == _AUTOMATIC
        self.ways.button(way).setChecked(True)
        setting = "radius" if self.by_radius else "percent"
        self._show_level(setting, getattr(self, setting))
        self.settings_changed()

    def _show_level(self, setting: str, value: float) -> None:
        with QSignalBlocker(box := getattr(self.controls, setting)):
            box.setValue(value)

    def display(self, clustering: Clustering[DensityLevels] | None) -> None:
        """A box that is not in use shows the same level. Its typed value is kept for later."""
        super().display(clustering)
        self.held.show_used(clustering.estimator.min_samples_ if clustering else None)
        self.smallest.show_used(clustering.estimator.min_cluster_size_ if clustering else None)
        if clustering and self._way != _KEEP:
            self._show_level("percent", 100 * clustering.estimator.share_)
        if clustering and self._way != _RADIUS:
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
        return super().facts(clustering) | {"Radius": radius}

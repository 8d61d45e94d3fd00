"""The Neighbor Sweep widget."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from AnyQt.QtCore import QTimer
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output

from .. import estimators
from ..algorithms.base import DensityClusterer
from ..algorithms.selection import USUAL_RANGE
from ..algorithms.sweep import Sweep
from ..tables.clustering import Clustering
from ..tables.dataset import Dataset
from ..tables.sweep_table import sweep_dataset, sweep_table
from . import icon_path
from .algorithm import AlgorithmWidget
from .controls import MAX_NEIGHBORS, AutoOrFixed, form_box, named_combo, spin
from .outputs import DataOutputs
from .plots.sweep_plot import AgreementPlot, CountSweepPlot
from .result import prepared

_DRAWING_INTERVAL = 250  # milliseconds; a quick sweep is drawn only once


def sweepable() -> dict[str, type[DensityClusterer]]:
    return {kind.title: kind for kind in estimators() if kind.takes("n_neighbors")}


class OWNeighborSweep(AlgorithmWidget[DensityClusterer]):
    name = "Neighbor Sweep"
    description = "Try a range of neighborhood sizes, and get the best supported clustering."
    icon = icon_path("NeighborSweep")
    priority = 210
    keywords = "clustering, choose k, neighbors, stability, parameter"

    class Outputs(DataOutputs):
        sweep = Output("Sweep", Table, dynamic=False)
        clustering = Output("Clustering", Clustering)  # reaches Decision Graph when it can

    algorithm: str = Setting("SNN-DPC")
    low: int = Setting(USUAL_RANGE[0])
    high: int = Setting(USUAL_RANGE[1])
    n_neighbors: int = Setting(10)
    auto_n_neighbors: bool = Setting(True)

    def __init__(self) -> None:
        super().__init__()
        self._enable_controls()

    def add_controls(self) -> None:
        self.sweep: Sweep | None = None
        self._sweep_of: Callable[[Dataset], Sweep] | None = None
        self._stages: list[Sweep] = []
        self._drawing = QTimer(self, interval=_DRAWING_INTERVAL, timeout=self._show_growing)
        limits = (2, MAX_NEIGHBORS)
        form = form_box(self.controlArea, "Sweep")
        names, tip = {name: name for name in sweepable()}, "The method to run with each size."
        form.addRow("Method:", named_combo(self, "algorithm", names, self._method_changed, tip))
        form.addRow("From:", spin(self, "low", limits, self.settings_changed, "Fewest neighbors."))
        form.addRow("To:", spin(self, "high", limits, self.settings_changed, "Most neighbors."))
        self.add_count(has_centers=True)
        tip = "Automatic takes the size with the best supported clusters. It never uses the class."
        self.output_size = AutoOrFixed(
            self, "Neighbors to Output", "n_neighbors", limits, super().settings_changed, tip
        )

    def diagnostics(self) -> list[Any]:
        self.sweep_plots = [
            CountSweepPlot(self.output_size.fix),
            AgreementPlot(self.output_size.fix),
        ]
        return self.sweep_plots

    def make_estimator(self) -> DensityClusterer:
        kind = sweepable()[self.algorithm]
        return (
            kind().set_params(n_clusters=self.count.value) if kind.takes("n_clusters") else kind()
        )

    @property
    def adjustable(self) -> set[str]:
        return set() if self.auto_n_neighbors else {"n_neighbors"}

    def _method_changed(self) -> None:
        self._enable_controls()
        self.features_changed()

    def _enable_controls(self) -> None:
        kind = sweepable()[self.algorithm]
        self.count.box.setEnabled(kind.takes("n_clusters"))
        self.controls.suggest_centers.setEnabled(kind.takes("centers"))
        if self.suggest_centers and self.auto_n_clusters and not kind.takes("centers"):
            self.count.set_quietly(None)
        self.controls.distance.setEnabled(kind.takes("metric"))

    def settings_changed(self) -> None:
        self._sweep_of = None
        super().settings_changed()

    def rows_changed(self) -> None:
        self._sweep_of = None
        super().rows_changed()

    def job(self) -> Callable[[Dataset], tuple[Sweep, Clustering]]:
        swept, chosen = self.make_estimator(), self.make_estimator()
        low, high, size, method = self.low, self.high, self.output_size.value, self.method
        previous = self.clustering
        chooser, judges_count = self.chooser, self.judge_count and self.count.value is None
        suggests = self.suggest_centers and self.auto_n_clusters and chosen.takes("centers")
        if self._sweep_of is None:  # choosing another size keeps the sweep
            self._stages = []
            self._sweep_of = cache(
                partial(
                    sweep_dataset,
                    estimator=swept,
                    low=low,
                    high=high,
                    judges_count=judges_count,
                    stages=self._stages,
                )
            )
        sweep_of = self._sweep_of
        self._drawing.start()

        def work(dataset: Dataset) -> tuple[Sweep, Clustering]:
            sweep = sweep_of(dataset)
            chosen.set_params(n_neighbors=size or sweep.recommended)
            clustering = chooser.cluster(dataset, chosen, method, False, judges_count, suggests)
            return sweep, prepared(clustering, previous)

        return work

    def _show_growing(self) -> None:
        for plot in self.sweep_plots if self._stages else ():
            plot.show_growing(self._stages[-1], self.low)

    def show_result(self, result: Any) -> None:
        self._drawing.stop()
        self.sweep, clustering = result
        self.output_size.show_found(self.sweep.recommended if self.sweep else None)
        for plot in self.sweep_plots:
            plot.show_sweep(self.sweep)
        self.show_clustering(clustering)
        self.Outputs.sweep.send(sweep_table(self.sweep) if self.sweep else None)

    def clear(self) -> None:
        self.show_result((None, None))

    def facts(self, clustering: Clustering) -> dict[str, str]:
        assert self.sweep is not None
        sizes = self.sweep.sizes
        advice = f"{self.sweep.recommended}, the best supported from {sizes[0]} to {sizes[-1]}"
        return {**super().facts(clustering), "Recommended": advice}

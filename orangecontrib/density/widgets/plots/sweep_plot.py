"""Curves over the number of neighbors."""

from collections.abc import Callable

import numpy as np
from AnyQt.QtCore import QPointF, Qt
from AnyQt.QtGui import QColor

from ...algorithms.sweep import Sweep
from ...tables.clustering import Clustering
from .cut_line import CutLine
from .plot import BLUE, GRAY, Plot

_RED = QColor("#E0403A")  # in dashes, it stays apart from a blue curve beneath it


class SweepPlot(Plot):
    """A click or a drag calls back with the nearest number of neighbors that was tried."""

    def __init__(self, title: str, y_title: str, choose: Callable[[int], None]) -> None:
        super().__init__(title, "Neighbors (click to choose)", y_title)
        self.getAxis("bottom").whole = True
        self.sweep: Sweep | None = None
        self._choose, self._is_growing = choose, False
        self.cut = CutLine(self._choose_near)
        self.on_click(lambda position: self._choose_near(self.vb.mapSceneToView(position).x()))

    def show_sweep(self, sweep: Sweep | None) -> None:
        if sweep is not self.sweep or self._is_growing:
            self._show(sweep, is_growing=False)
            if sweep:
                self.addItem(self.cut, ignoreBounds=True)

    def show_growing(self, sweep: Sweep, low: int) -> None:
        """Draw a sweep that is on its way down to `low`. A choice now would start it anew."""
        if sweep is not self.sweep:
            self._show(sweep, is_growing=True)
            self.setXRange(min(low, sweep.sizes[0]), sweep.sizes[-1])

    def _show(self, sweep: Sweep | None, is_growing: bool) -> None:
        self.sweep, self._is_growing = sweep, is_growing
        self.clear()
        if sweep:
            self._draw(sweep)

    def show_clustering(self, clustering: Clustering | None) -> None:
        if clustering and self.sweep and not self._is_growing:
            chosen, sizes = clustering.estimator.n_neighbors_, self.sweep.sizes
            low, high = min(chosen, sizes[0]), max(chosen, sizes[-1])
            self.cut.place(chosen, low, high)
            self.setXRange(low, high)

    def tooltip(self, position: QPointF) -> list[str]:
        if not (sweep := self.sweep):
            return []
        i = np.abs(sweep.sizes - self.vb.mapSceneToView(position).x()).argmin()
        scores = {
            "Support": sweep.support[i],
            "With all others": sweep.stability[i],
            "With the class": sweep.scores[i],
        }
        return [
            f"Neighbors: {sweep.sizes[i]}",
            f"Clusters: {sweep.n_clusters[i]:,}",
            *(f"{name}: {score:.3f}" for name, score in scores.items() if not np.isnan(score)),
        ]

    def _choose_near(self, x: float) -> None:
        if self.sweep and not self._is_growing:
            self._choose(int(self.sweep.sizes[np.abs(self.sweep.sizes - x).argmin()]))

    def _draw(self, sweep: Sweep) -> None:
        raise NotImplementedError


class CountSweepPlot(SweepPlot):
    def __init__(self, choose: Callable[[int], None]) -> None:
        super().__init__("Clusters found", "Clusters", choose)
        self.getAxis("left").whole = True

    def _draw(self, sweep: Sweep) -> None:
        self.curve(sweep.sizes, sweep.n_clusters, BLUE, dotted=True)
        self.setYRange(0, sweep.n_clusters.max() + 1)


class AgreementPlot(SweepPlot):
    def __init__(self, choose: Callable[[int], None]) -> None:
        super().__init__("Agreement", "Adjusted Rand index", choose)
        self.add_legend()

    def _draw(self, sweep: Sweep) -> None:
        self.curve(sweep.sizes[1:], sweep.adjacent[1:], GRAY, width=1, name="with previous")
        self.curve(sweep.sizes, sweep.support, BLUE, name="support")
        if not np.isnan(sweep.scores).all():
            self.curve(sweep.sizes, sweep.scores, _RED, style=Qt.DashLine, name="with class")
        self.setYRange(min(0, np.nanmin([*sweep.scores, *sweep.adjacent, 0])), 1)

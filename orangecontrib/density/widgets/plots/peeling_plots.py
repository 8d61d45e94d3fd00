"""The natural-neighbor search and the peeled layers."""

import numpy as np

from ...algorithms.border_peeling import PeelingClusterer
from ...tables.clustering import Clustering
from .cluster_plots import ClusterPlot
from .coloring import by_shade
from .cut_line import CutLine
from .plot import BLUE, Plot


class SearchPlot(Plot):
    """How many points are nobody's mutual neighbor as the neighborhoods grow."""

    mark = 0  # the round of a step on the way

    def __init__(self) -> None:
        super().__init__("Search for neighbors", "Neighbors", "Points with no mutual neighbor")
        self.cut = CutLine(None)
        self.getAxis("bottom").whole = self.getAxis("left").whole = True

    def show_clustering(self, clustering: Clustering[PeelingClusterer] | None) -> None:
        self.clear()
        counts = clustering.estimator.lonely_counts_ if clustering else ()
        if len(counts):
            self.curve(np.arange(1, len(counts) + 1), np.asarray(counts), BLUE, dotted=True)
            if self.mark:
                self.addItem(self.cut, ignoreBounds=True)
                self.cut.place(self.mark, 1, len(counts))
        elif clustering:
            self.explain("Not needed: the number of neighbors is fixed.")


class LayerPlot(ClusterPlot):
    """The points, shaded from the first peel to the cores."""

    def __init__(self) -> None:
        super().__init__("Layers")

    def _draw_at(self, positions: np.ndarray, clustering: Clustering[PeelingClusterer]) -> None:
        layer, n_peels = clustering.estimator.peeling_.layer, clustering.estimator.n_peels_
        depth = np.where(layer == 0, n_peels, layer - 1)
        shades = depth / max(1, n_peels)
        self.show_points(positions, by_shade(shades, "", ("First peel", "Core")))

"""A decision graph with two thresholds to drag."""

from collections.abc import Callable

from ...tables.clustering import Clustering
from .cluster_plots import DecisionPlot
from .cut_line import CutLine

_CLEARANCE = 0.04  # of the axis; keeps a line off the point that the user may want to click


class ThresholdPlot(DecisionPlot):
    """Calls back with the least density and separation. The lines rest just below the centers."""

    def __init__(self, choose: Callable[[float, float], None]) -> None:
        super().__init__()
        self._choose = choose
        self.lines = [CutLine(self._dragged, vertical, snaps=False) for vertical in (True, False)]
        self._dropped = False
        for line in self.lines:
            self.addItem(line, ignoreBounds=True)

    def _dragged(self, _: float) -> None:
        self._dropped = True
        pairs = zip(self.lines, self.log_axes, strict=True)
        self._choose(*(10 ** line.value() if log else line.value() for line, log in pairs))

    def show_clustering(self, clustering: Clustering | None) -> None:
        before = self.positions
        super().show_clustering(clustering)
        for line in self.lines:
            line.setVisible(clustering is not None)
        if clustering is None:
            return
        centers = self.positions[clustering.estimator.center_points_]
        corner = [line.value() for line in self.lines]
        # Lines that the user placed stay put for as long as they tell the truth.
        if self._dropped and self.positions is before:
            inside = (self.positions >= corner).all(axis=1).sum()
            truthful = inside == len(centers) and (centers >= corner).all()
            if truthful or any(line.moving for line in self.lines):
                return
        self._dropped = False
        for line, values, chosen in zip(self.lines, self.positions.T, centers.T, strict=True):
            low, high = values.min(), values.max()
            margin = _CLEARANCE * (high - low)
            line.place(chosen.min(initial=high + 2 * margin) - margin, low - margin, high + margin)

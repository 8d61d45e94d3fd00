"""A decision graph with two thresholds to drag."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Floats, Ints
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
        centers = clustering.estimator.center_points_
        # Lines that the user placed stay put for as long as they tell the truth.
        held = any(line.moving for line in self.lines)
        if not (self._dropped and self.positions is before and (held or self._enclose(centers))):
            self._dropped = False
            for line, values in zip(self.lines, self.positions.T, strict=True):
                line.place(*_resting_place(values, centers))
        for line in self.lines:
            line.set_faded(not (held or self._enclose(centers)))

    def _enclose(self, centers: Ints) -> bool:
        """Whether just the centers lie beyond both lines."""
        (x, y), (least_x, least_y) = self.positions.T, (line.value() for line in self.lines)
        return np.array_equal(np.flatnonzero((x >= least_x) & (y >= least_y)), np.sort(centers))


def _resting_place(values: Floats, centers: Ints) -> tuple[float, float, float]:
    """Return a position a little below the centers, and the limits of dragging."""
    low, high = values.min(), values.max()
    margin = _CLEARANCE * (high - low)
    least = values[centers].min(initial=high + 2 * margin)
    return max(low, least - margin), low - margin, high + margin

"""The data as dots in their clusters' colors."""

from collections.abc import Callable, Sequence

import numpy as np
from AnyQt.QtCore import QPointF

from ...core.arrays import Floats, Ints
from ...tables.clustering import usual_colors
from .dots import Dots, dot_colors, shade_colors
from .plot import Plot

_N_SHADES = 48


class PointsPlot(Plot):
    def __init__(self, title: str = "", x_title: str = "", y_title: str = "") -> None:
        super().__init__(title, x_title, y_title)
        self.dots = Dots()
        self.addItem(self.dots)
        self.allow_zoom()
        self.describe: Callable[[int], Sequence[str]] = lambda _: ()  # a dot's tooltip
        self._positions: Floats | None = None

    def show_points(
        self,
        positions: Floats,
        labels: Ints,
        marked: Ints | None = None,
        colors: np.ndarray | None = None,
    ) -> None:
        """Draw an n x 2 array; -1 labels are gray. The same array again keeps the zoom."""
        if positions is not self._positions:
            self._positions = positions
            self.dots.set_positions(positions)
            self.enableAutoRange()
        if colors is None:
            colors = dot_colors(usual_colors(int(labels.max(initial=-1)) + 1))
        self.dots.set_labels(labels, colors, marked)

    def show_shades(self, positions: Floats, shades: Floats) -> None:
        """Color the points from yellow at 0 to blue at 1."""
        levels = (shades * (_N_SHADES - 1)).round().astype(int)
        self.show_points(positions, levels, colors=shade_colors(_N_SHADES))

    def clear_points(self) -> None:
        self.show_points(np.empty((0, 2)), np.empty(0, dtype=int))

    def tooltip(self, position: QPointF) -> Sequence[str]:
        dot = self.dots.at(position)
        return () if dot is None else self.describe(dot)

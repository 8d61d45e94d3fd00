"""A line that the user drags to choose a value."""

from collections.abc import Callable

import pyqtgraph as pg
from AnyQt.QtCore import Qt

from .plot import ORANGE


class CutLine(pg.InfiniteLine):
    """Calls back with its position while it is dragged, never when it is placed.

    If it `snaps`, letting go returns it to where it was last placed.
    """

    def __init__(
        self, dragged: Callable[[float], None] | None, vertical: bool = True, snaps: bool = True
    ) -> None:
        super().__init__(
            angle=90 if vertical else 0,
            movable=dragged is not None,
            pen=pg.mkPen(ORANGE, width=2, style=Qt.DashLine),
            hoverPen=pg.mkPen(ORANGE, width=4),
        )
        self.setZValue(20)
        self.hide()
        self._placed_at = 0.0
        if dragged:
            self.setCursor(Qt.SizeHorCursor if vertical else Qt.SizeVerCursor)
            self.sigDragged.connect(lambda _: dragged(self.value()))
        if snaps:
            self.sigPositionChangeFinished.connect(lambda _: self.setValue(self._placed_at))

    def set_faded(self, faded: bool) -> None:
        """Fade a line that does not describe the current choice."""
        self.setOpacity(0.25 if faded else 1)

    def place(self, position: float, low: float, high: float) -> None:
        """Show the line, but never pull it from under the mouse."""
        self._placed_at = position
        if not self.moving:
            self.setBounds((low, high))
            self.setValue(position)
        self.show()

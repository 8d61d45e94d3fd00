"""What the plots of a window share: the mouse mode, the selection and the point pointed at."""

from collections.abc import Callable
from typing import Any

import numpy as np
from AnyQt.QtCore import QObject, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from Orange.widgets.utils.plot import PANNING

from ...algorithms.steps import Focus
from ...core.arrays import Bools, Ints
from ..projection import Projection
from ..selection import MOST_GROUPS
from .coloring import Coloring


class Link(QObject):
    """Orange's Zoom/Select buttons set `state` and call the methods that are named after them."""

    selected = Signal()  # by the user
    groups_changed = Signal()
    pointed = Signal(object)  # a Focus or None
    zoom_reset = Signal()
    restyled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.state = PANNING
        self.projection: Projection | None = None
        self.coloring: Coloring | None = None
        self.groups: Ints = np.empty(0, dtype=int)
        self.subset: Bools | None = None  # per point
        self.describe: Callable[[int], list[str]] = lambda _: []
        self.focus_on: Callable[[int], Focus] = Focus
        self.shows_lone_selection = True
        self.dot_size = 0
        self.label_of: Callable[[int], str] | None = None
        self._point: int | None = None

    def set_groups(self, groups: Ints) -> None:
        self.groups = groups
        self.groups_changed.emit()

    def select(self, points: Ints, keys: Any = Qt.NoModifier) -> None:
        """As in Orange: Ctrl adds to the last group, Shift starts another, and Alt removes."""
        groups, last = self.groups.copy(), int(self.groups.max(initial=0))
        if keys & Qt.ControlModifier:
            groups[points] = max(last, 1)
        elif keys & Qt.ShiftModifier:
            groups[points] = min(last + 1, MOST_GROUPS)
        elif keys & Qt.AltModifier:
            groups[points] = 0
        else:
            groups[:] = 0
            groups[points] = 1
        in_use = np.bincount(groups, minlength=1) > 0
        groups = (in_use.cumsum() - in_use[0])[groups]
        if not np.array_equal(groups, self.groups):
            self.set_groups(groups)
            self.selected.emit()

    def point_at(self, point: int | None) -> None:
        if point != self._point:
            self._point = point
            self.pointed.emit(None if point is None else self.focus_on(point))

    def reset_button_clicked(self) -> None:
        self.zoom_reset.emit()

    def select_button_clicked(self) -> None:
        """A plot reads `state` when a drag starts."""

    pan_button_clicked = zoom_button_clicked = select_button_clicked

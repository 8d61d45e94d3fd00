"""A line for each cluster along months, hours or wavelengths, with a band for its usual range."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QLabel, QVBoxLayout, QWidget

from ...profiles.curves import Curve
from ...tables.profiles.result import ProfileResult
from ..plots.plot import Figure, Plot
from . import page

_MOST_CURVES, _MOST_TICKS, _CLUSTERS_LISTED = 3, 12, 12
_BAND, _FAINT_BAND = 0.25, 0.08  # opacities
_LINE_SHADE = 118  # or a yellow line would vanish in its band
_REPORTED_SIZE = 780, 340
_FEW_CLUSTERS = 6  # of more, only the selected ones get a band


class _CurvePlot(Plot):
    def __init__(self, result: ProfileResult, curve: Curve, selected: Sequence[int]) -> None:
        super().__init__(y_title=curve.describers[0].measure.capitalize())
        self._curve, self._names = curve, result.segments.names
        x = np.arange(len(curve.describers))
        ticks = [(i, curve.describers[i].name) for i in x[:: -(-len(x) // _MOST_TICKS)].tolist()]
        self.getAxis("bottom").setTicks([ticks])
        for cluster, segment in enumerate(result.segments.segments):
            known, color = ~np.isnan(curve.lines[cluster, :, 1]), QColor(*segment.color)
            low, middle, high = curve.lines[cluster, known].T
            is_selected = cluster in selected
            self.curve(x[known], middle, color.darker(_LINE_SHADE), 3 if is_selected else 2)
            if is_selected or len(self._names) <= _FEW_CLUSTERS:
                fill = QColor(color)
                fill.setAlphaF(_BAND if is_selected else _FAINT_BAND)
                edges = [self.curve(x[known], y, QColor(0, 0, 0, 0), 1) for y in (low, high)]
                self.addItem(pg.FillBetweenItem(*edges, brush=fill))

    def tooltip(self, position: QPointF) -> list[str]:
        place = self.vb.mapSceneToView(position)
        point = int(np.clip(round(place.x()), 0, len(self._curve.describers) - 1))
        describer, lines = self._curve.describers[point], self._curve.lines[:, point]
        nearest = np.sort(np.abs(lines[:, 1] - place.y()).argsort()[:_CLUSTERS_LISTED])
        figures = ((self._names[i], *map(describer.rounded, lines[i])) for i in nearest)
        return [
            describer.name,
            *(f"{n}: {mid} (usually {low} to {high})" for n, low, mid, high in figures),
        ]


class CurvesView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        QVBoxLayout(self).setContentsMargins(4, 4, 4, 4)
        self.figure, self.legend = Figure(self), QLabel(wordWrap=True)
        self.layout().addWidget(self.legend)

    def show_result(self, result: ProfileResult | None, selected: Sequence[int]) -> None:
        self.figure.grid.clear()
        if result and result.profiles.curves:
            for row, curve in enumerate(list(result.profiles.curves.values())[:_MOST_CURVES]):
                self.figure.add(_CurvePlot(result, curve, selected), row)
            self.legend.setText(page.curves_legend(result))


def curves_picture(result: ProfileResult) -> str:
    """Return the plots as a report's image, of one size whatever the window's."""
    view = CurvesView()
    view.show_result(result, [])
    view.resize(*_REPORTED_SIZE)
    for _ in range(2):  # the first painting tells the axes how wide their numbers are
        view.grab()
        view.figure.grid.layout.activate()
        for plot in view.figure.grid.items:
            plot.layout.activate()
    return view.figure.html()

"""A figure of plots that follow the palette, with plain-text titles and tooltips."""

import atexit
import math
from collections.abc import Callable, Sequence
from html import escape
from typing import Any
from weakref import WeakSet

import pyqtgraph as pg
from AnyQt import sip
from AnyQt.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetrics, QPainter, QPalette
from AnyQt.QtWidgets import QGraphicsSceneHelpEvent, QSizePolicy, QToolTip, QWidget
from Orange.data import Variable
from Orange.widgets.visualize.utils.plotutils import (
    AxisItem,
    GraphicsView,
    HelpEventDelegate,
    PlotItem,
)
from orangewidget.report.report import get_html_img

# Mid tones, which read on light and on dark backgrounds.
BLUE, ORANGE, GREEN, GRAY = (QColor(name) for name in ("#3A8FD0", "#E8801A", "#3FA66B", "#909090"))
WINDOW_SIZE = (1080, 620)  # room for several plots, within a 1366 x 768 screen
_MOST_CURVE_DOTS = 120


def _fitted(text: str, font: QFont, room: float) -> str:
    """Return plain text as HTML, shortened to the room that it has."""
    return escape(QFontMetrics(font).elidedText(text, Qt.ElideRight, int(room)))


class Axis(AxisItem):
    """An axis that can be limited to whole numbers, and whose log ticks stay readable."""

    whole = False
    is_map = False
    variable: Variable | None = None

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=1)

    def show_values_of(self, variable: Variable | None) -> None:
        """Name the ticks as the variable names its values: categories, dates or numbers."""
        self.variable = variable
        self.whole = variable is not None and variable.is_discrete
        self.projection = None
        self.update()

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.variable is not None and self.variable.is_discrete:
            names = dict(enumerate(self.variable.values))
            return [names.get(round(value), "")[:16] for value in values]
        if self.variable is not None and self.variable.is_time:
            return [self.variable.str_val(value)[:16] for value in values]
        if self.is_map and self.orientation == "bottom":  # it may run on past the date line
            values = [180 - (180 - value) % 360 for value in values]
        if not self.logMode and spacing >= 1 and 1e5 <= max(map(abs, values), default=0) < 1e9:
            return [f"{value:,.0f}" for value in values]  # pyqtgraph mixes 500000 and 1e+06
        return list(super().tickStrings(values, scale, spacing))

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        levels = super().tickValues(low, high, size)
        if self.logMode and 0.6 < high - low < 30:
            digits = (1,) if high - low > 2.5 else (1, 2, 5)
            decades = range(math.floor(low), math.ceil(high), 1 + int(high - low) // 7)
            return [(1, [decade + math.log10(digit) for decade in decades for digit in digits])]
        if self.is_map and self.orientation == "left":
            return [(step, [v for v in ticks if abs(v) <= 90]) for step, ticks in levels]
        if self.whole and not self.logMode:
            return [(max(1, step), [v for v in ticks if v == round(v)]) for step, ticks in levels]
        return levels

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Leave out the numbers that would touch one before them."""
        if (specs := super().generateDrawSpecs(painter)) and self.orientation == "bottom":
            texts, specs = specs[2], (*specs[:2], [])
            for text in texts:
                if not any(text[0].adjusted(-3, 0, 3, 0).intersects(kept[0]) for kept in specs[2]):
                    specs[2].append(text)
        return specs

    def logTickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{10.0 ** min(value, 300):.4g}" for value in values]


class Plot(PlotItem):
    """One plot. A subclass answers `tooltip` to describe what is under the mouse."""

    title_points = 11

    def __init__(
        self, title: str = "", x_title: str = "", y_title: str = "", view_box: Any = None
    ) -> None:
        axes = {side: Axis(side) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, viewBox=view_box)
        self.setMenuEnabled(False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        # Otherwise a long title would keep the plot from shrinking.
        self.titleLabel.updateMin = lambda: None
        self.titleLabel.setMinimumWidth(0)
        self._titles = (x_title, y_title, title)
        self._fit_titles()
        self.geometryChanged.connect(self._fit_titles)

    def set_titles(self, x_title: str, y_title: str, title: str | None = None) -> None:
        self._titles = (x_title, y_title, self._titles[2] if title is None else title)
        self._fit_titles()

    def set_title(self, title: str) -> None:
        self.set_titles(*self._titles[:2], title)

    def _fit_titles(self) -> None:
        x_title, y_title, title = self._titles
        size = self.size() if self.scene() else QSizeF(*WINDOW_SIZE)
        font = self.getAxis("left").label.font()
        self.getAxis("bottom").setLabel(_fitted(x_title, font, size.width() - 50))
        self.getAxis("left").setLabel(_fitted(y_title, font, size.height() - 20))
        if title:
            heading = QFont(font.family(), self.title_points, QFont.Bold)
            text = _fitted(title, heading, size.width() - (50 if y_title else 10))
            self.setTitle(text, size=f"{self.title_points}pt", bold=True)
        self.follow_palette()

    def curve(
        self, x: Any, y: Any, color: QColor, width: int = 2, dotted: bool = False, **options: Any
    ) -> Any:
        """Add a line, with a dot at each value if `dotted`; `name` lists it in the legend."""
        pen = pg.mkPen(color, width=width, style=options.pop("style", Qt.SolidLine))
        if pen.style() == Qt.DashLine:  # the usual gaps are too short to show a curve beneath
            pen.setDashPattern([3, 4])
        item = pg.PlotCurveItem(x, y, pen=pen, antialias=True, **options)
        self.addItem(item)
        if dotted and len(x) <= _MOST_CURVE_DOTS:
            dots = pg.ScatterPlotItem(x, y, pen=None, brush=color, size=6)
            dots.mouseClickEvent = lambda event: event.ignore()  # the click is the plot's
            self.addItem(dots)
        return item

    def explain(self, text: str) -> None:
        """Say why there is nothing to plot."""
        self.addItem(pg.TextItem(text, GRAY, anchor=(0.5, 0.5)))
        self.setRange(xRange=(-1, 1), yRange=(-1, 1))
        self.showAxes((False,) * 4)

    def clear(self) -> None:
        super().clear()
        self.showAxes((True, False, False, True))
        self.enableAutoRange()

    def add_legend(self) -> None:
        """List the named curves in a row below the plot, where they cover nothing."""
        self.legend = pg.LegendItem(colCount=3, verSpacing=-8, frame=False)
        self.legend.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)
        self.legend.mouseDragEvent = lambda event: event.ignore()
        self.layout.addItem(self.legend, 4, 1)
        self.follow_palette()

    def tooltip(self, position: QPointF) -> Sequence[str]:
        """Return lines of plain text about a position in the scene."""
        return ()

    def tooltip_place(self, position: QPointF) -> QPointF:
        return position

    def on_click(self, callback: Callable[[QPointF], None]) -> None:
        """Call back with the scene position of each left click on the plotting area."""

        def click(event: Any) -> None:
            if event.button() == Qt.LeftButton:
                event.accept()
                callback(event.scenePos())

        self.vb.mouseClickEvent = click

    def follow_palette(self) -> None:
        color = self.palette().color(QPalette.Text)
        self.titleLabel.setText(self.titleLabel.text, color=color)
        if self.legend:
            self.legend.setLabelTextColor(color)
            for _, label in self.legend.items:
                label.setText(label.text)


_figures = WeakSet["Figure"]()


@atexit.register
def close_figures() -> None:
    """Empty them while they are whole. If Qt does it, their plots raise errors, which abort."""
    for figure in list(_figures):
        if not (sip.isdeleted(figure) or figure.closed):
            figure.close()


class Figure(GraphicsView):
    """A grid of plots that is saved and reported as one image: `graph_name = "figure"`."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.page = pg.GraphicsLayout()  # has room for a legend below the grid
        self.grid = self.page.addLayout()
        self.page.setContentsMargins(6, 6, 10, 6)
        self.page.setSpacing(0)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.setCentralItem(self.page)
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)
        self.scene().installEventFilter(HelpEventDelegate(self._show_tooltip, self))
        parent.layout().addWidget(self)
        _figures.add(self)

    def changeEvent(self, event: QEvent) -> None:
        # Not in the plots themselves: Qt sends them this event while it destroys their parts.
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            for item in self.items():
                if isinstance(item, Plot):
                    item.follow_palette()

    def drawBackground(self, painter: QPainter, area: QRectF) -> None:
        # Without it, the light text of a dark theme would be saved on a blank page.
        painter.fillRect(area, self.palette().base())

    def sizeHint(self) -> QSize:
        return QSize(780, 480)

    def add(self, plot: Plot, row: int = 0, column: int = 0, rows: int = 1) -> None:
        plot.setPreferredSize(400, 300)  # equal shares, whatever the titles
        self.grid.addItem(plot, row, column, rows)
        plot.follow_palette()

    def html(self) -> str:
        """Return the image for a report, shrunk to the page if need be."""
        source = get_html_img(self).partition(" src=")[2]
        return f'<img width="{self.width()}" style="max-width: 100%" src={source}'

    def tooltip_at(self, position: QPointF) -> str:
        """Return the tooltip for a position in the scene, as HTML."""
        lines = [escape(line) for plot in self._under(position) for line in plot.tooltip(position)]
        return f"<p style='white-space: pre'>{'<br>'.join(lines)}</p>" if lines else ""

    def _under(self, position: QPointF) -> list[Plot]:
        return [plot for plot in self.grid.items if plot.vb.sceneBoundingRect().contains(position)]

    def _show_tooltip(self, event: QGraphicsSceneHelpEvent) -> bool:
        position = event.scenePos()
        if text := self.tooltip_at(position):
            place = self.mapFromScene(self._under(position)[0].tooltip_place(position))
            QToolTip.showText(self.viewport().mapToGlobal(place), text, self)
        return bool(text)

"""A system may turn dark while a widget is open."""

import pytest
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QLabel, QToolButton
from orangecanvas import styles

from orangecontrib.density.widgets.owclustersteps import OWClusterSteps
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC


@pytest.mark.parametrize("kind", [OWSNNDPC, OWClusterSteps])
def test_texts_and_the_plot_bars_icons_turn_light(drive, qapp, kind):
    widget, usual = drive(kind).show().widget, qapp.palette()
    qapp.setPalette(styles.breeze_dark())
    try:
        qapp.processEvents()
        for label in widget.mainArea.findChildren(QLabel):
            assert label.palette().color(QPalette.WindowText).lightness() > 128
        for button in widget.panel.bar.findChildren(QToolButton):
            icon = button.icon().pixmap(16).toImage()
            pixels = [icon.pixelColor(x, y) for x in range(16) for y in range(16)]
            assert max(pixel.lightness() for pixel in pixels if pixel.alpha() > 128) > 128
    finally:
        qapp.setPalette(usual)

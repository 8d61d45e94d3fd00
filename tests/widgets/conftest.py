from dataclasses import replace

import pytest

from orangecontrib.density.judge.judge import Judge
from tests.widgets.driver import Driver

_JUDGES = {}


@pytest.fixture(autouse=True)
def shared_judges(monkeypatch):
    """Many widgets get the same few tables, whose points need to be judged only once."""
    make = Judge.of

    def remembered(points):
        if not points.has_coordinates:
            return make(points)
        arrays = points.values, points.counts, points.weights
        key = (points.metric, points.exponent, *(array.tobytes() for array in arrays))
        if key not in _JUDGES:
            _JUDGES[key] = make(points)
        return replace(_JUDGES[key], points=points)

    monkeypatch.setattr(Judge, "of", remembered)


@pytest.fixture
def drive(qtbot):
    """Return a function that opens a widget with the given settings."""
    drivers = []

    def open_widget(kind, **settings):
        drivers.append(Driver(qtbot, kind, settings))
        return drivers[-1]

    yield open_widget
    for driver in drivers:
        driver.widget.onDeleteWidget()
        driver.widget.close()
        driver.widget.deleteLater()

import pytest

from tests.widgets.driver import Driver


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

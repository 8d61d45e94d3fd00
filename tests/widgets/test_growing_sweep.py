"""Neighbor Sweep draws its curves while it runs."""

from threading import Event

import pytest
from Orange.data import Table

from orangecontrib.density.tables import sweep_table
from orangecontrib.density.widgets import owneighborsweep


@pytest.fixture
def halfway(drive, qtbot, monkeypatch):
    """A sweep from 5 to 8 that waits after two sizes, and the event that lets it go on."""
    whole, go_on = sweep_table.sweep_neighbors, Event()

    def paused(*given):
        for sweep in whole(*given):
            yield sweep
            if len(sweep.sizes) == 2:
                go_on.wait(60)

    monkeypatch.setattr(sweep_table, "sweep_neighbors", paused)
    monkeypatch.setattr(owneighborsweep, "_DRAWING_INTERVAL", 1)
    ui = drive(owneighborsweep.OWNeighborSweep, high=8).show().send(Table("iris"), wait=False)
    plot = ui.widget.sweep_plots[0]
    qtbot.waitUntil(lambda: plot.sweep is not None and len(plot.sweep.sizes) == 2, timeout=60_000)
    yield ui, plot, go_on
    go_on.set()


def test_the_curve_grows_and_takes_clicks_once_it_is_complete(halfway):
    ui, plot, go_on = halfway
    assert plot.listDataItems()[0].getData()[0].tolist() == [7, 8]
    plot._choose_near(7)
    assert ui.widget.auto_n_neighbors
    assert ui.widget.sweep is None
    go_on.set()
    assert ui.output("Sweep").get_column("Neighbors").tolist() == [5, 6, 7, 8]
    ui.click(plot, 7, 1)
    assert ui.wait().widget.clustering.estimator.n_neighbors_ == 7
    assert plot.cut.scene() is not None


def test_an_unfinished_curve_goes_with_its_data(halfway, qtbot):
    ui, plot, go_on = halfway
    go_on.set()
    ui.send(None)
    qtbot.wait(20)
    assert plot.sweep is None
    assert not plot.listDataItems()

"""Advice on typed settings, and in Neighbor Sweep."""

from threading import Event

import pytest

from orangecontrib.density.core.shapes import make_shape
from orangecontrib.density.tables.chooser import Chooser
from orangecontrib.density.widgets.owcpddid import OWCPDDID
from orangecontrib.density.widgets.owdensitypeaks import OWDensityPeaks
from orangecontrib.density.widgets.owneighborsweep import OWNeighborSweep
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC
from tests.data import same_partition
from tests.widgets.driver import HANG, table_of

ROWS, TRUTH = make_shape("Moons", 200)


def typed(**values):
    return values | {f"auto_{name}": False for name in values}


@pytest.mark.parametrize(
    ("kind", "settings", "reason", "action"),
    [
        (OWCPDDID, typed(n_neighbors=10, n_clusters=6), "too many clusters", "2 Clusters"),
        (OWCPDDID, typed(n_neighbors=90, n_clusters=2), "too many neighbors", "Neighbors"),
        (OWNeighborSweep, {"low": 8, "high": 9, "judge_count": False}, "center", "Centers"),
        (OWNeighborSweep, {"algorithm": "CPDD-ID", "high": 6, **typed(n_neighbors=90)}, "many", ""),
    ],
)
def test_the_button_gives_what_was_tried(drive, kind, settings, reason, action):
    ui = drive(kind, **settings).send(table_of(ROWS))
    follow_advice(ui, reason, action)


def test_a_typed_cutoff_distance_is_tried_anew(drive):
    rows = make_shape("Round groups", 200)[0]
    ui = drive(OWDensityPeaks, **typed(cutoff=0.001, n_clusters=5)).send(table_of(rows))
    follow_advice(ui, "cutoff distance", "% of the Rows")


def follow_advice(ui, reason, action):
    bar, promised = ui.widget.advice_bar, ui.widget.advice.remedy.support
    assert reason in bar.label.text()
    assert action in bar.button.text()
    bar.button.click()
    found = ui.wait().widget.clustering
    assert found.dataset.judge.support(found.labels) >= promised
    assert bar.isHidden()


def test_good_typed_settings_get_no_advice(drive):
    ui = drive(OWCPDDID, **typed(n_neighbors=10, n_clusters=2)).send(table_of(ROWS))
    assert same_partition(ui.labels, TRUTH)
    assert not ui.messages


def test_the_outputs_do_not_wait_for_advice(drive, qtbot, monkeypatch):
    sent = Event()
    monkeypatch.setattr(Chooser, "advice", lambda *_: sent.wait(60) and None)
    ui = drive(OWSNNDPC, **typed(n_neighbors=10, n_clusters=2)).send(table_of(ROWS), wait=False)
    qtbot.waitUntil(lambda: not ui.widget.isInvalidated(), timeout=HANG)
    assert ui.widget.task is not None
    assert ui.signals.outputs[ui.widget, "Data"]
    sent.set()


def test_the_sweep_drops_suggested_centers_for_a_method_without_centers(drive):
    ui = drive(OWNeighborSweep, suggest_centers=True)
    ui.choose("algorithm", "CPDD-ID")
    assert ui.widget.count.automatic.isChecked()
    assert not ui.widget.controls.suggest_centers.isEnabled()

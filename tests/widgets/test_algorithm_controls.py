"""What is particular to each algorithm's widget, driven by mouse and keyboard."""

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from Orange.data import Table

from orangecontrib.density.core.search.screen_search import ScreenSearch
from orangecontrib.density.core.search.tree_search import TreeSearch
from orangecontrib.density.core.shapes import make_shape
from orangecontrib.density.widgets.owautocluster import OWAutoCluster
from orangecontrib.density.widgets.owcpddid import OWCPDDID
from orangecontrib.density.widgets.owdensitypeaks import OWDensityPeaks
from orangecontrib.density.widgets.owdpcsfsknn import OWDPCSFSKNN
from orangecontrib.density.widgets.owmcmnn import OWMCMNN
from orangecontrib.density.widgets.owneighborsweep import OWNeighborSweep
from orangecontrib.density.widgets.owsanbp import OWSANBP
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC
from tests.data import blobs, same_partition
from tests.widgets.driver import table_of

IRIS = Table("iris")
MANY_BLOBS = table_of(make_shape("Many blobs", 1000)[0])


def test_a_typed_cutoff_replaces_the_automatic_one_and_the_halo_is_a_column(drive):
    ui = drive(OWDensityPeaks, auto_percent=False).send(IRIS)
    assert ui.widget.radius.found.text() == "0.09869"
    ui.type_into(ui.widget.radius.spin, 1)
    ui.widget.controls.halo.click()
    assert ui.output().get_column("Halo").any()
    assert "Cutoff distance: 1." in ui.widget.details.text()
    ui.widget.controls.auto_percent.click()
    assert ui.wait().widget.cutoff == 1
    assert ui.widget.clustering.estimator.cutoff_ == pytest.approx(0.09869, abs=1e-5)


@pytest.mark.parametrize("count", [31, 100])
def test_there_is_no_low_cap_on_clusters(drive, count):
    rows, truth = blobs([30] * count, gap=20)
    ui = drive(OWSNNDPC, scaling="none").send(table_of(rows))
    ui.type_into(ui.widget.count.spin, count)
    assert same_partition(ui.labels, truth)
    assert len(ui.output("Centers")) == count
    assert ui.widget.headline.text() == f"{count} clusters of 30 rows."


def test_rows_that_reach_no_center_are_counted(drive):
    ui = drive(OWDPCSFSKNN, n_clusters=1, auto_n_clusters=False, scaling="none")
    ui.send(table_of(blobs([50, 50], gap=40)[0]))
    assert ui.output().get_column("Reached No Center").sum() == 50
    assert "Search found no center: 50 rows" in ui.widget.details.text()


@pytest.mark.parametrize("kind", [OWCPDDID, OWMCMNN])
def test_dragging_the_cut_sets_the_count_without_a_new_fit(drive, kind):
    ui = drive(kind, n_clusters=10, auto_n_clusters=False).show().send(MANY_BLOBS)
    plot, tree = ui.widget.merge_plot, ui.widget.clustering.estimator.tree_
    ui.widget.figure.grab()
    height = np.mean(plot.viewRange()[1])
    ui.drag(plot, (9.5, height), (7, height), (3.5, height))
    assert ui.labels.max() + 1 == ui.widget.n_clusters == 4
    assert plot.cut.value() == 3.5
    assert ui.widget.clustering.estimator.tree_ is tree
    assert len(np.unique(ui.output().get_column("Sub-cluster"))) == tree.n_leaves


def test_the_density_curve_of_the_chosen_feature_is_in_its_own_unit(drive, qtbot):
    ui = drive(OWCPDDID).send(IRIS)
    qtbot.keyClicks(ui.widget.feature_combo, "petal l")
    assert ui.widget.feature == "petal length"
    curve = ui.widget.feature_plot.items[1]
    assert curve.xData[[0, -1]] == pytest.approx([1, 6.9])


def test_noise_is_counted_and_can_be_assigned_with_a_flag(drive):
    ui = drive(OWSANBP).send(table_of(make_shape("Shapes in noise", 800)[0]))
    noise = ui.labels < 0
    assert f"{noise.sum()} rows of noise" in ui.widget.headline.text()
    ui.widget.controls.assign_noise.click()
    assert ui.labels.min() == 0
    assert np.array_equal(ui.output().get_column("Noise"), noise)


def test_a_listed_clustering_is_picked_by_a_click_without_a_new_fit(drive, qtbot):
    ui = drive(OWAutoCluster).show().send(IRIS)
    listed, choices = ui.widget.clustering.estimator.alternatives_, ui.widget.choices
    for rank in (1, 0):
        spot = choices.visualItemRect(choices.item(rank)).center()
        qtbot.mouseClick(choices.viewport(), Qt.LeftButton, pos=spot)
        assert ui.labels.max() + 1 == listed[rank].n_clusters
        assert ui.widget.clustering.estimator.alternatives_ == listed
    assert ui.widget.auto_n_clusters
    assert np.array_equal(
        ui.output().get_column("Confidence"), ui.widget.clustering.estimator.confidence_
    )


def test_absent_structure_is_said_plainly(drive):
    ui = drive(OWAutoCluster).send(table_of(blobs([600])[0]))
    assert set(ui.labels) == {0}
    assert "No groups were found" in ui.widget.details.text()


def test_a_click_on_the_sweep_outputs_that_clustering_from_one_search(drive, monkeypatch):
    searches = []
    for search in (TreeSearch, ScreenSearch):

        def fill(self, queries, found, original=search._fill):
            searches.append(queries is self.targets)
            original(self, queries, found)

        monkeypatch.setattr(search, "_fill", fill)
    ui = drive(OWNeighborSweep, low=5, high=15, judge_count=False).show().send(IRIS)
    sweep, table = ui.widget.sweep, ui.output("Sweep")
    assert table.get_column("Neighbors").tolist() == list(range(5, 16))
    assert table.get_column("ARI")[-1] == pytest.approx(0.9222, abs=1e-3)
    ui.click(ui.widget.sweep_plots[0], 6.2, 1)
    assert ui.widget.sweep is sweep
    assert sum(searches) == 1
    assert np.array_equal(
        ui.labels,
        drive(OWSNNDPC, n_neighbors=6, auto_n_neighbors=False, judge_count=False).send(IRIS).labels,
    )


@pytest.mark.parametrize("kind", [OWDPCSFSKNN, OWMCMNN])
def test_the_automatic_neighbors_are_those_that_the_sweep_recommends(drive, kind):
    ui = drive(kind, n_neighbors=8).send(IRIS)
    (ui.widget.controls.sweep if kind is OWMCMNN else ui.widget.neighbors.automatic).click()
    swept = drive(OWNeighborSweep, algorithm=kind.name).send(IRIS)
    assert np.array_equal(ui.labels, swept.labels)
    assert ui.widget.neighbors.found.text() == str(swept.widget.sweep.recommended)
    assert ui.widget.n_neighbors == 8


def test_every_method_can_be_swept_and_the_class_does_not_steer(drive):
    ui = drive(OWNeighborSweep, low=5, high=9)
    for index in range(ui.widget.controls.algorithm.count()):
        ui.widget.controls.algorithm.setCurrentIndex(index)
        recommended = ui.send(IRIS).widget.sweep.recommended
        assert ui.send(table_of(IRIS.X)).widget.sweep.recommended == recommended
        assert "ARI" not in ui.output("Sweep").domain
    ui.type_into(ui.widget.controls.low, 30)
    assert ui.output("Sweep") is None
    assert "range of neighbors is empty" in ui.messages


def test_a_click_on_a_merge_makes_it_the_last_one(drive):
    ui = drive(OWMCMNN).show().send(MANY_BLOBS)
    for x in (2.8, 3.2):
        ui.click(ui.widget.merge_plot, x, 1.9)
        assert ui.labels.max() + 1 == 3


def test_the_headline_tells_waiting_from_working_and_from_failing(drive):
    ui = drive(OWSNNDPC)
    assert ui.widget.headline.text().startswith("Connect")
    assert ui.send(IRIS, wait=False).widget.headline.text() == "Working…"
    assert ui.send(IRIS[:0]).widget.headline.text() == "The data has no rows."


def test_without_auto_apply_an_edit_lets_the_current_run_finish(drive):
    ui = drive(OWSNNDPC, auto_apply=False, auto_n_neighbors=False, distance="cosine").send(
        IRIS, wait=False
    )
    ui.widget.controls.n_neighbors.setValue(5)
    assert ui.output().domain["Cluster"].attributes["method"] == "SNN-DPC, 12 neighbors, cosine"


def test_no_noise_is_called_assigned_when_none_could_be(drive):
    ui = drive(OWSANBP, assign_noise=True, auto_min_cluster_size=False, min_cluster_size=999)
    assert set(ui.send(IRIS).labels) == {-1}
    assert "Noise assigned: none" in ui.widget.details.text()


@pytest.mark.parametrize("kind", [OWAutoCluster, OWCPDDID])
def test_the_headline_does_not_deny_the_noise_that_the_details_count(drive, kind):
    ui = drive(kind).send(table_of(make_shape("Shapes in noise", 800)[0]))
    assert "noise" not in ui.widget.headline.text()


def test_the_sweeps_controls_follow_the_method_without_auto_apply(drive):
    ui = drive(OWNeighborSweep, auto_apply=False, algorithm="Border Peeling")
    assert not ui.widget.count.box.isEnabled()
    ui.choose("algorithm", "CPDD-ID")
    assert ui.widget.count.box.isEnabled()
    assert not ui.widget.controls.distance.isEnabled()

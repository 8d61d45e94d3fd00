import numpy as np
import pytest
from AnyQt.QtCore import Qt
from Orange.data import ContinuousVariable, Domain, Table

from orangecontrib import density
from orangecontrib.density.algorithms.steps import RED, figure
from orangecontrib.density.core.shapes import make_shape
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.widgets.owclustersteps import OWClusterSteps
from tests.data import same_partition
from tests.widgets.driver import table_of

TABLE = table_of(make_shape("Bridged blobs", 400)[0])
PAPERS = sorted(set(density.METHODS) - {"AutoCluster"})


def clustered(name, table=TABLE, **params):
    return fit_clustering(Dataset.from_table(table), getattr(density, name)(**params), name)


def frames(name, title, **params):
    estimator = clustered(name, **params).estimator
    return estimator, [step.frame() for step in estimator.steps() if step.title.startswith(title)]


@pytest.mark.parametrize("name", PAPERS)
def test_next_walks_through_every_step_to_the_real_result(drive, qtbot, name):
    ui = drive(OWClusterSteps)
    for table in (TABLE[:1], TABLE[:3], Table("titanic"), TABLE):
        clustering = clustered(name, table)
        ui.send(clustering).widget.step_list.setCurrentRow(0)
        for step in ui.widget.steps:
            assert ui.wait().widget.caption.text() == step.caption
            assert ui.widget.working.toPlainText()
            assert not ui.messages
            qtbot.mouseClick(ui.widget.next, Qt.LeftButton)
        assert np.array_equal(ui.wait().widget.plot.dots.labels, clustering.estimator.point_labels_)
    assert len(ui.widget.steps) > 3
    assert not ui.widget.figure.grab().isNull()


@pytest.mark.parametrize("name", ["DPC", "SNNDPC", "DPCSFSKNN", "FKNNDPC"])
def test_labels_spread_from_the_centers_and_never_change(name):
    estimator, waves = frames(name, "Assignment")
    known = [frame.labels >= 0 for frame in waves]
    assert len(waves) > 2
    assert (np.diff(np.sum(known, axis=1)) > 0).all()
    for frame, reached in zip(waves, known, strict=True):
        assert reached[estimator.center_points_].all()
        assert np.array_equal(frame.labels[reached], estimator.point_labels_[reached])


@pytest.mark.parametrize("name", ["CPDDID", "MCMNN"])
def test_each_merge_frame_is_a_cut_of_the_tree_with_the_next_pair_stressed(name):
    estimator, merges = frames(name, "Merging", n_clusters=2, n_neighbors=5)
    for frame in merges:
        members = frame.labels >= 0
        count = len(set(frame.labels[members]))
        before, after = (estimator.relabel(n_clusters=n).point_labels_ for n in (count, count - 1))
        assert same_partition(frame.labels[members], before[members])
        joined = np.where(frame.stressed, frame.labels.max() + 1, frame.labels)
        assert same_partition(joined[members], after[members])
    others = members & ~frame.stressed
    assert np.array_equal(frame.labels[others], estimator.point_labels_[others])


def test_each_peel_shows_its_layer():
    estimator, peels = frames("SANBP", "Peel")
    assert len(peels) == estimator.n_peels_ > 0
    for number, frame in enumerate(peels, 1):
        assert np.array_equal(frame.roles == RED, estimator.peeling_.layer == number)


def test_play_runs_to_the_end_and_the_position_is_saved(drive, qtbot):
    ui = drive(OWClusterSteps, seconds=0.1).send(clustered("MCMNN"))
    qtbot.mouseClick(ui.widget.play, Qt.LeftButton)
    assert ui.widget.play.text() == "Pause"
    qtbot.waitUntil(lambda: ui.widget.play.text() == "Play", timeout=30_000)
    reopened = drive(OWClusterSteps, **ui.settings).send(clustered("MCMNN"))
    assert reopened.widget.caption.text().startswith("The result is")
    reopened.widget.create_report_html()
    assert "The result is" in reopened.widget.report_html
    assert not reopened.send(None).widget.play.isEnabled()


def test_a_method_without_steps_shows_its_result(drive):
    ui = drive(OWClusterSteps).send(clustered("AutoCluster"))
    assert ui.widget.steps[-1].caption.startswith("The result is")
    assert not ui.messages


@pytest.mark.parametrize("name", ["DPC", "DensityLevels"])
def test_the_circle_holds_just_the_neighbors(drive, name):
    plot = drive(OWClusterSteps).send(clustered(name)).widget.plot
    offsets = (plot.positions - plot.spotlight.point) / plot.projection.units
    radius = np.hypot(*((plot.spotlight.outline - plot.spotlight.point) / plot.projection.units).T)
    inside = (np.hypot(*offsets.T) < radius.mean() * (1 + 1e-7)) & offsets.any(axis=1)
    assert set(plot.focus.neighbors) == set(np.flatnonzero(inside))


def test_a_clicked_point_is_worked_out_at_every_step_and_after_reopening(drive):
    table = table_of(make_shape("Forty points", 600)[0])
    clustering = clustered("DPCSNNACC", table, n_neighbors=6)
    ui = drive(OWClusterSteps, method="DPCSNNACC", position=2).show().send(clustering)
    assert ui.widget.working.toPlainText().startswith("Click any point")
    ui.click(ui.widget.plot, *table.X[16])
    text = ui.widget.working.toPlainText()
    assert "Row 17 adds up" in text
    assert f"² = {figure(clustering.estimator.density_[16])}" in text
    assert ui.widget.close_up.tags.names[0] == "17"
    assert not ui.widget.plot.dots.groups.any(), "the picture must not fade"
    ui.widget.go(1)
    ui = drive(OWClusterSteps, **ui.wait().settings).send(clustering)
    assert "Row 17 has density" in ui.widget.working.toPlainText()
    ui.widget.create_report_html()
    assert "Row 17 has density" in ui.widget.report_html


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("DPCSNNACC", {"Decision graph", "The knee"}),
        ("CPDDID", {"Peaks and cuts of a feature", "Merge curve"}),
        ("MCMNN", {"Search for neighbors", "Merge difficulty"}),
        ("SANBP", {"Search for neighbors", "Layers"}),
    ],
)
def test_the_method_s_own_charts_stand_beside_the_picture(drive, name, titles):
    ui, seen = drive(OWClusterSteps).show().send(clustered(name)), set()
    for _ in ui.widget.steps:
        seen |= {plot._titles[2] for plot in ui.wait().widget.charts.shown}
        ui.widget.go(1)
    assert seen == titles


def test_a_feature_s_name_stays_text_in_the_working(drive):
    names = ["<b>#3", "@0 & co"]
    table = Table.from_numpy(Domain(list(map(ContinuousVariable, names))), TABLE.X)
    widget = drive(OWClusterSteps).send(clustered("CPDDID", table)).widget
    assert all(name in widget.working.toPlainText() for name in names)
    assert [plot._titles[0] for plot in widget.charts.shown] == names


def test_no_cell_lies_across_a_drawn_cut(drive):
    clustering = clustered("CPDDID", table_of(TABLE.X * [100, 3] + 7))
    plot, estimator = drive(OWClusterSteps).send(clustering).widget.plot, clustering.estimator
    x, y = (values.reshape(-1, 2) for values in plot.cuts.getData())
    cuts = x[x[:, 0] == x[:, 1], 0], y[y[:, 0] == y[:, 1], 0]
    kept = ~(estimator.outlier_ | estimator.attached_)[estimator.points_.first_row]
    across, up = map(np.searchsorted, cuts, plot.positions[kept].T)
    assert same_partition(across * 1000 + up, estimator.point_leaves_[kept])


def test_arrow_keys_work_at_once_and_after_a_click(drive, qtbot):
    ui = drive(OWClusterSteps).show().send(clustered("SANBP"))
    ui.widget.activateWindow()
    qtbot.waitUntil(ui.widget.isActiveWindow)
    for key, position in [(Qt.Key_Right, 1), (Qt.Key_Down, 2), (Qt.Key_Left, 1), (Qt.Key_Up, 0)]:
        qtbot.keyClick(ui.widget.focusWidget(), key)
        assert ui.widget.position == position
        ui.click(ui.widget.plot, 0, 0)

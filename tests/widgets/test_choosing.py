"""Automatic settings in the papers' widgets."""

import pickle

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QRadioButton
from Orange.data import Table
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import minmax_scale

from orangecontrib.density import (
    CPDDID,
    DPC,
    DPCSFSKNN,
    DPCSNNACC,
    MCMNN,
    SANBP,
    SNNDPC,
    AutoPreprocessor,
)
from orangecontrib.density.core.shapes import SHAPES, make_shape
from orangecontrib.density.widgets.owautocluster import OWAutoCluster
from orangecontrib.density.widgets.owclusterscores import OWClusterScores
from orangecontrib.density.widgets.owcpddid import OWCPDDID
from orangecontrib.density.widgets.owdecisiongraph import OWDecisionGraph
from orangecontrib.density.widgets.owdensitypeaks import OWDensityPeaks
from orangecontrib.density.widgets.owdpcsfsknn import OWDPCSFSKNN
from orangecontrib.density.widgets.owdpcsnnacc import OWDPCSNNACC
from orangecontrib.density.widgets.owmcmnn import OWMCMNN
from orangecontrib.density.widgets.owsanbp import OWSANBP
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC
from tests.data import blobs, same_partition
from tests.widgets.driver import table_of

JUDGED = {OWDensityPeaks: DPC, OWSNNDPC: SNNDPC, OWDPCSFSKNN: DPCSFSKNN, OWCPDDID: CPDDID}
ROWS = make_shape("Bridged blobs", 400)[0]


@pytest.mark.parametrize("kind", JUDGED)
def test_twenty_plain_blobs_are_twenty_clusters_and_the_values_are_shown(drive, kind):
    rows, truth = make_shape("Many blobs", 600)
    widget = (ui := drive(kind).send(table_of(rows))).widget
    assert adjusted_rand_score(truth, ui.labels) > 0.95
    assert widget.count.found.text() == "20"
    assert "Neighbors: " in widget.details.text()
    assert f"Support: {widget.clustering.support:.0%}" in widget.details.text()
    assert not ui.messages


@pytest.mark.parametrize("kind", JUDGED)
def test_the_default_moons_get_the_methods_best_and_an_honest_support(drive, kind):
    """No number of neighbors gives SNN-DPC or DPC-SFSKNN one center in each moon."""
    rows, truth = make_shape("Moons", 600)
    ui = drive(kind).send(table_of(rows))
    score = adjusted_rand_score(truth, ui.labels)
    assert score > (0.5 if kind in (OWSNNDPC, OWDPCSFSKNN) else 0.9)
    assert ui.widget.clustering.support == pytest.approx(score, abs=0.15)


@pytest.mark.parametrize("kind", JUDGED)
def test_typing_the_chosen_values_gives_the_same_published_result(drive, kind):
    ui = drive(kind).send(table_of(ROWS))
    name = JUDGED[kind].open_setting
    typed = {
        name: ui.widget.clustering.estimator.get_params()[name],
        "n_clusters": ui.labels.max() + 1,
    }
    by_content = AutoPreprocessor().fit_transform(ROWS)  # ties follow the order of the columns
    assert same_partition(JUDGED[kind](**typed).fit_predict(by_content), ui.labels)
    fixed = drive(kind, **typed, **{f"auto_{key}": False for key in typed}).send(table_of(ROWS))
    assert np.array_equal(fixed.labels, ui.labels)
    fixed.choose("scaling", "Scaled to [0, 1]")
    assert same_partition(JUDGED[kind](**typed).fit_predict(minmax_scale(ROWS)), fixed.labels)


def test_a_typed_count_keeps_the_chosen_neighbors_and_the_fit(drive):
    ui = drive(OWSNNDPC).send(table_of(ROWS))
    peaks = ui.widget.clustering.estimator.peaks_
    ui.type_into(ui.widget.count.spin, 7)
    assert ui.labels.max() == 6
    assert ui.widget.clustering.estimator.peaks_ is peaks
    reopened = drive(OWSNNDPC, **ui.settings).send(table_of(ROWS))
    assert np.array_equal(reopened.labels, ui.labels)


def test_three_methods_keep_their_own_choices(drive):
    fitted = drive(OWDPCSNNACC).send(table_of(ROWS)).widget.clustering.estimator
    assert fitted.n_clusters_ == fitted.suggested_n_clusters_
    for kind, method in [(OWMCMNN, MCMNN), (OWSANBP, SANBP)]:
        expected = method().fit_predict(minmax_scale(ROWS))
        assert same_partition(drive(kind).send(table_of(ROWS)).labels, expected)


@pytest.mark.parametrize(("kind", "method"), [*JUDGED.items(), (OWDPCSNNACC, DPCSNNACC)])
def test_a_workflow_of_the_first_release_keeps_its_clusters(drive, kind, method):
    saved = {"__version__": 1, "scaling": "range", "auto_n_clusters": True}
    found = drive(kind, **saved).send(table_of(ROWS)).labels
    assert same_partition(found, method().fit_predict(minmax_scale(ROWS)))


@pytest.mark.parametrize("kind", [OWSNNDPC, OWClusterScores])
def test_the_settings_last_used_in_the_first_release_do_not_start_new_widgets(kind, tmp_path):
    handler = kind.settingsHandler
    (tmp_path / "last").write_bytes(pickle.dumps({"__version__": 1, "scaling": "range"}))
    with (tmp_path / "last").open("rb") as file:
        handler.read_defaults_file(file)
    assert handler.defaults.get("scaling", "auto") == "auto"


@pytest.mark.parametrize(
    ("kind", "shape", "reason", "action"),
    [
        (OWDPCSNNACC, "Moons", "several density peaks", "Use Suggested Centers"),
        (OWDPCSFSKNN, "Moons", "several density peaks", "Use Suggested Centers"),
        (OWSANBP, "Moons", "cores fall into pieces", "Peel"),
        (OWMCMNN, "Rings", "stopped too early", "Use 2 Clusters"),
    ],
)
def test_a_method_says_why_it_fails_and_the_button_gives_what_was_tried(
    drive, qtbot, kind, shape, reason, action
):
    rows, truth = make_shape(shape, 600)
    ui = drive(kind).show().send(table_of(rows))
    bar, promised = ui.widget.advice_bar, ui.widget.advice.remedy.support
    assert reason in bar.label.text()
    assert reason in ui.messages
    assert action in bar.button.text()
    qtbot.mouseClick(bar.button, Qt.LeftButton)
    assert adjusted_rand_score(truth, ui.labels) > 0.95
    found = ui.widget.clustering
    assert found.dataset.judge.support(found.labels) == promised
    assert not bar.isVisible()
    assert np.array_equal(drive(kind, **ui.settings).send(table_of(rows)).labels, ui.labels)


def test_where_nothing_tried_helps_there_is_a_reason_and_no_button(drive):
    bar = drive(OWDensityPeaks).send(table_of(make_shape("Rings", 600)[0])).widget.advice_bar
    assert bar.label.text().startswith("Auto Cluster finds 2 groups")
    assert bar.button.isHidden()
    assert "look like one group" in drive(OWSNNDPC).send(table_of(blobs([500])[0])).messages


def test_suggested_centers_are_marked_as_picked_here_and_in_decision_graph(drive):
    rows, truth = make_shape("Moons", 600)
    ui = drive(OWDPCSNNACC).send(table_of(rows))
    graph = drive(OWDecisionGraph).send(ui.output("Clustering"))
    graph.widget.suggest_button.click()
    ui.widget.controls.suggest_centers.click()
    for each in (ui, graph):
        assert same_partition(each.labels, truth)
        assert "Centers: picked" in each.widget.details.text()
        assert "suggested centers" in each.output().domain["Cluster"].attributes["method"]
    graph.widget.toggle(graph.widget.clustering.estimator.center_points_[0])
    assert graph.labels.max() == 0


@pytest.mark.parametrize("kind", [OWDPCSNNACC, OWDPCSFSKNN, OWCPDDID, OWMCMNN, OWSANBP])
def test_each_paper_gets_its_own_shape_and_the_default_one_right(drive, kind):
    (own,) = (name for name, shape in SHAPES.items() if shape.suits == kind.name)
    for rows, truth in (make_shape(name, 600) for name in (own, "Round groups")):
        ui = drive(kind).send(table_of(rows))
        assert adjusted_rand_score(truth[truth >= 0], ui.labels[truth >= 0]) > 0.95
        assert not ui.messages


def test_no_advice_is_given_that_would_not_help(drive):
    patients = Table("heart_disease")
    assert "Handy segments" in drive(OWAutoCluster).send(patients).widget.details.text()
    assert "little better" in drive(OWSNNDPC).send(patients).messages
    ui = drive(OWMCMNN, n_neighbors=250, auto_n_neighbors=False).send(table_of(ROWS))
    assert ui.widget.clustering.estimator.tree_.n_leaves == 1
    assert "Neighbors" in ui.widget.advice_bar.button.text()  # one sub-cluster gives no count


def test_a_lone_cluster_does_not_compete_for_the_best_support(drive):
    cloud = table_of(blobs([300])[0])
    for count in (1, 2, 3):
        cloud = drive(OWAutoCluster, n_clusters=count, auto_n_clusters=False).send(cloud).output()
    ui = drive(OWClusterScores).send(cloud, key=0)
    assert ui.output("Scores").get_column("Support").argmax() == 0
    model = ui.widget.view.model()
    titles = [model.headerData(i, Qt.Horizontal) for i in range(model.columnCount())]
    cells = [model.index(row, titles.index("Support")) for row in range(3)]
    bold = {float(cell.data().rstrip("%")): cell.data(Qt.FontRole).bold() for cell in cells}
    assert [bold[value] for value in sorted(bold)][-2:] == [True, False]


def test_support_prefers_the_true_spirals_where_the_silhouette_does_not(drive):
    spirals = table_of(make_shape("Spirals", 900)[0])
    wedges = drive(OWDensityPeaks, n_clusters=3, auto_n_clusters=False).send(spirals).output()
    both = drive(OWAutoCluster).send(wedges).output()
    scores = drive(OWClusterScores).send(both, key=0).output("Scores")
    assert scores.get_column("Silhouette").argmax() == 0
    assert scores.get_column("Support")[0] < 0.5 < scores.get_column("Support")[1]


def test_each_box_has_one_choice_and_a_typed_number_takes_it(drive):
    ui = drive(OWDensityPeaks).send(Table("iris"))
    ui.type_into(ui.widget.controls.percent, 3)
    assert "Neighbors: 3% of the rows" in ui.wait().widget.details.text()
    assert not ui.widget.radius.automatic.isChecked()
    ways = ui.widget.count.box.findChildren(QRadioButton)
    for way in (*ways, *reversed(ways)):
        way.click()
        reopened = drive(OWDensityPeaks, **ui.wait().settings).widget.count.box
        on = [button.text() for button in reopened.findChildren(QRadioButton) if button.isChecked()]
        assert on == [way.text()]

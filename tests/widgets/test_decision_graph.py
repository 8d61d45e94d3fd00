import numpy as np
import pytest
from AnyQt.QtCore import Qt
from Orange.data import Table

from orangecontrib.density.widgets.owdecisiongraph import OWDecisionGraph
from orangecontrib.density.widgets.owdpcsfsknn import OWDPCSFSKNN
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC
from tests.data import blobs, public_set, same_partition
from tests.widgets.driver import table_of

ROWS, TRUTH = blobs([120, 90, 60])


@pytest.fixture
def propose(drive):
    def cluster(rows, kind=OWSNNDPC, **settings):
        table = rows if isinstance(rows, Table) else table_of(rows)
        return drive(kind, **settings).send(table).output("Clustering")

    return cluster


@pytest.fixture
def graph(drive, propose):
    return drive(OWDecisionGraph).show().send(propose(ROWS))


def click_point(graph, point):
    plot = graph.widget.decision_plot
    graph.click(plot, *plot.positions[point])


def centers(graph):
    return set(graph.wait().widget.clustering.estimator.center_points_.tolist())


def test_clicks_toggle_centers_without_a_new_fit_and_one_button_resets(graph, qtbot):
    assert np.array_equal(graph.labels, TRUTH)
    peaks = graph.widget.clustering.estimator.peaks_
    proposed, third = centers(graph), int(peaks.ranking[2])
    click_point(graph, third)
    assert centers(graph) == proposed - {third}
    assert len(graph.output("Centers")) == graph.widget.count.value() == 2
    assert graph.widget.clustering.estimator.peaks_ is peaks
    assert np.array_equal(np.unique(graph.widget.cluster_plot.dots.labels), [0, 1])
    qtbot.mouseClick(graph.widget.reset_button, Qt.LeftButton)
    assert np.array_equal(graph.labels, TRUTH)


@pytest.mark.parametrize("log", [False, True])
def test_dragging_a_threshold_takes_the_points_beyond_it(graph, log):
    graph.widget.controls.log_separation.setChecked(log)
    plot, peaks = graph.widget.decision_plot, graph.widget.clustering.estimator.peaks_
    left, height = plot.positions[:, 0].min(), plot.lines[1].value()
    target = np.quantile(plot.positions[:, 1], 0.5)
    graph.drag(plot, (left, height), (left, (height + target) / 2), (left, target))
    corner = [line.value() for line in plot.lines]
    assert centers(graph) == set(np.flatnonzero((plot.positions >= corner).all(axis=1)))
    assert len(centers(graph)) > 3
    assert graph.widget.clustering.estimator.peaks_ is peaks


def test_a_count_is_typed_or_dragged(graph):
    graph.type_into(graph.widget.count, 5)
    assert graph.labels.max() == 4
    plot = graph.widget.ranking_plot
    height = plot.dots.y_values.max() / 2
    graph.drag(plot, (5.5, height), (4, height), (2.5, height))
    assert graph.labels.max() == 1


def test_no_center_and_no_densest_point_are_explained(graph):
    click_point(graph, graph.widget.clustering.estimator.peaks_.order[0])
    assert "densest point is not a center" in graph.messages
    assert set(graph.labels) == {0, 1}
    graph.type_into(graph.widget.count, 0)
    assert set(graph.labels) == {-1}
    assert "No center is chosen" in graph.messages
    assert len(graph.output("Centers")) == 0


def test_picks_survive_reopening_and_shuffling_but_never_land_on_other_data(graph, drive, propose):
    click_point(graph, graph.widget.clustering.estimator.peaks_.ranking[2])
    picked = graph.output("Centers").X
    reopened = drive(OWDecisionGraph, **graph.settings).send(propose(ROWS[::-1]))
    assert np.array_equal(reopened.output("Centers").X, picked)
    kept = ~(picked[0] == ROWS).all(axis=1)
    moved = reopened.send(propose(ROWS[kept])).output("Centers").X
    assert "Moved to a row nearby: 1 center" in reopened.messages
    assert np.abs(np.sort(moved, axis=0) - np.sort(picked, axis=0)).max() < 0.5
    assert len(reopened.send(propose(ROWS[TRUTH > 0])).output("Centers")) == 1
    assert "Left out: 1 picked center" in reopened.messages
    reopened.send(propose(ROWS[30:] + 1))
    assert "picked on other data" in reopened.messages
    assert same_partition(reopened.labels, TRUTH[30:])
    assert reopened.send(None).output() is None
    assert np.array_equal(reopened.send(propose(ROWS)).output("Centers").X, picked)


def test_hovering_names_the_row_as_plain_text(drive, propose):
    zoo = Table("zoo").copy()
    with zoo.unlocked():
        zoo.metas[:, 0] = "<b>bold</b>"
    graph = drive(OWDecisionGraph).show().send(propose(zoo))
    plot, estimator = graph.widget.decision_plot, graph.widget.clustering.estimator
    position = graph.scene_position(plot, *plot.positions[estimator.peaks_.order[0]])
    text = graph.widget.figure.tooltip_at(position)
    assert f"Row {estimator.density_.argmax() + 1}" in text
    assert "name: &lt;b&gt;bold" in text


def test_two_clicks_solve_jain(drive, propose):
    jain = public_set("shapes/jain")
    proposed = propose(jain.raw, OWDPCSFSKNN, n_neighbors=7)
    graph = drive(OWDecisionGraph).show().send(proposed)
    graph.type_into(graph.widget.count, 0)
    graph.wait()
    for point in proposed.dataset.points.of_row[[307, 44]]:
        click_point(graph, point)
    assert same_partition(graph.labels, jain.labels)


def test_lines_fade_when_they_do_not_describe_the_centers(graph):
    lines = [*graph.widget.decision_plot.lines, graph.widget.ranking_plot.cut]
    assert {line.opacity() for line in lines} == {1}
    graph.widget.toggle(graph.widget.clustering.estimator.peaks_.ranking[40])
    assert graph.wait() and all(line.opacity() < 1 for line in lines)


def test_dragging_the_cut_within_the_count_replaces_picks_by_hand(graph):
    ranking = graph.widget.clustering.estimator.peaks_.ranking
    graph.widget.toggle(ranking[10])
    plot = graph.wait().widget.ranking_plot
    height = plot.dots.y_values.max() / 2
    graph.drag(plot, (4.5, height), (4.9, height), (4.1, height))
    assert centers(graph) == set(ranking[:4].tolist())

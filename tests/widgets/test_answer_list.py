"""Auto Cluster's list, driven by mouse."""

import pickle

import numpy as np
import pandas as pd
import pytest
from AnyQt.QtCore import Qt
from Orange.data import Domain, Table

from benchmarks.judge import views
from orangecontrib.density import TableCluster
from orangecontrib.density.widgets.owautocluster import OWAutoCluster
from orangecontrib.density.widgets.owclusterscores import OWClusterScores
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC
from tests.algorithms.test_table_cluster import customers
from tests.widgets.driver import clusters_of, table_of

SEASONS = views.seasons(np.random.default_rng(0))


@pytest.fixture
def saved(tmp_path):
    frame, churn = customers()
    frame.assign(churn=churn).to_csv(tmp_path / "customers.csv", index=False)
    table = Table(str(tmp_path / "customers.csv"))
    *features, target = table.domain.attributes
    return table.transform(Domain(features, target)), pd.read_csv(tmp_path / "customers.csv")


def click(ui, place):
    choices = ui.widget.choices
    choices.scrollToItem(choices.item(place))
    spot = choices.visualItemRect(choices.item(place)).center()
    ui.qtbot.mouseClick(choices.viewport(), Qt.LeftButton, pos=spot)
    return ui.labels


def test_every_answer_can_be_picked_and_comes_back_after_reopening(drive, saved):
    ui = drive(OWAutoCluster).show().send(saved[0])
    answers, first = list(ui.widget.choices.answers), ui.labels
    assert len({answer.key for answer in answers}) == len(answers) > 3
    for place, answer in list(enumerate(answers))[:0:-1]:
        assert np.array_equal(click(ui, place), answer.labels)
        assert [each.key for each in ui.widget.choices.answers] == [each.key for each in answers]
        if answer.view.kind != answers[place - 1].view.kind:
            reopened = drive(OWAutoCluster, **ui.settings).send(saved[0])
            assert np.array_equal(reopened.labels, answer.labels)
            assert reopened.widget.choices.currentRow() == place
    assert np.array_equal(click(ui, 0), first)
    assert (ui.widget.view, ui.widget.auto_n_clusters) == ("auto", True)


@pytest.mark.parametrize("count", [None, 5])
def test_python_gives_what_the_widget_gives(drive, saved, count):
    table, frame = saved
    ui = drive(OWAutoCluster, auto_n_clusters=not count, n_clusters=5).send(table)
    model = TableCluster(count).fit(frame.drop(columns="churn"), frame.churn)
    assert np.array_equal(model.labels_, ui.labels)
    assert model.answers_.answer.tolist() == [each.title for each in ui.widget.choices.answers]
    assert ui.widget.details.text().startswith(model.explanation_)


def test_the_smallest_cluster_holds_for_every_answer(drive, saved):
    ui = drive(OWAutoCluster).send(saved[0])
    ui.type_into(ui.widget.controls.min_percent, 20)
    assert min(min(answer.shares) for answer in ui.wait().widget.choices.answers) >= 0.2


def test_segments_made_for_the_target_are_marked_where_they_are_scored(drive, saved):
    output = drive(OWAutoCluster, view="outcome").send(saved[0]).output()
    assert "by the target" in output.domain["Cluster"].attributes["method"]
    assert "churn was a feature or the aim" in drive(OWClusterScores).send(output, key=0).messages


@pytest.mark.parametrize("kind", [OWAutoCluster, OWSNNDPC])
def test_a_chosen_view_is_used_and_saved_with_the_cluster_column(drive, kind):
    ui = drive(kind).send(table_of(SEASONS.table))
    ui.choose("view", "Pattern, not level")
    domain = pickle.loads(pickle.dumps(ui.output().domain))
    assert np.mean(clusters_of(table_of(SEASONS.table * 2).transform(domain)) == ui.labels) > 0.97
    ui.choose("view", "By the target")
    assert ui.output() is None
    assert "needs a target" in ui.messages


def test_a_workflow_of_an_earlier_version_keeps_all_columns(drive):
    ui = drive(OWAutoCluster, __version__=2).send(table_of(SEASONS.table))
    assert ui.widget.clustering.dataset.options.view.kind == "all"

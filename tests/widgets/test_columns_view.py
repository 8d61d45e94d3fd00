import ast

import numpy as np
import pandas as pd
import pytest
from AnyQt.QtCore import Qt

from benchmarks.labelled import table_of
from orangecontrib.density.widgets.owautocluster import OWAutoCluster
from orangecontrib.density.widgets.owclusterscores import OWClusterScores
from orangecontrib.density.widgets.owneighborsweep import OWNeighborSweep
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC
from tests.segments import with_labels

RNG = np.random.default_rng(0)
HOURS = (8 * (np.arange(300) % 3) + RNG.normal(0, 0.6, 300)) % 24
FRAME = pd.DataFrame(
    {"<b>id</b>": np.arange(300), "hour": HOURS, "shop": RNG.choice(["a", "b"], 300)}
)
TABLE = table_of(FRAME)


def lines(ui):
    model = ui.wait().widget.columns.model
    return [[model.index(i, j).data() for j in range(4)] for i in range(model.rowCount())]


def choose(ui, row, role):
    view = ui.widget.columns
    ui.qtbot.mouseClick(view.button, Qt.LeftButton)
    spot = view.list.visualRect(view.model.index(row, 0)).center()
    ui.qtbot.mouseClick(view.list.viewport(), Qt.LeftButton, pos=spot)
    ui.qtbot.keyClicks(view.role, role[0])
    assert view.role.currentText() == role
    return view


@pytest.mark.parametrize("kind", [OWAutoCluster, OWSNNDPC, OWNeighborSweep])
def test_each_column_is_listed_with_what_was_done_and_why(drive, kind):
    assert lines(drive(kind).send(TABLE)) == [
        ["<b>id</b>", "Automatic", "Left out", "It numbers the rows"],
        ["hour", "Automatic", "Scaled to [0, 1]", ""],
        ["shop", "Automatic", "Left out", "No relation to the other columns was found"],
    ]


def test_a_choice_is_applied_saved_by_name_reported_and_reset(drive):
    ui = drive(OWAutoCluster).show().send(TABLE)
    view = choose(ui, 1, "Wraps at a period")
    ui.type_into(view.period, 24)
    assert lines(ui)[1] == ["hour", "Wraps at a period", "Wraps at 24", "Your choice"]
    assert np.bincount(ui.labels).tolist() == [100] * 3

    reopened = drive(OWAutoCluster, **ast.literal_eval(repr(ui.settings)))
    assert np.array_equal(reopened.send(table_of(FRAME.iloc[:, ::-1])).labels, ui.labels)
    reopened.widget.create_report_html()
    assert "Wraps at 24" in reopened.widget.report_html
    assert "<b>id" not in reopened.widget.report_html

    ui.qtbot.mouseClick(view.reset_button, Qt.LeftButton)
    assert lines(ui)[1][2] == "Scaled to [0, 1]"


def test_a_choice_that_leaves_nothing_can_be_taken_back(drive):
    ui = drive(OWSNNDPC, column_roles=[(name, "leave out", 360.0) for name in FRAME])
    assert ui.show().send(TABLE).output() is None
    assert "see Columns" in ui.messages
    choose(ui, 1, "Automatic")
    assert ui.output() is not None


def test_a_category_cannot_be_given_a_numbers_role(drive):
    view = choose(drive(OWSNNDPC).show().send(TABLE), 2, "Use as it is")
    offered = [view.role.itemText(i) for i in range(8) if view.role.model().item(i).isEnabled()]
    assert offered == ["Automatic", "Use as it is", "Ordered scale", "Leave out"]


def test_cluster_scores_measures_in_the_same_space(drive):
    ui = drive(OWClusterScores).show().send(drive(OWAutoCluster).send(TABLE).output(), key=0)
    before = ui.output("Scores").get_column("Silhouette")[0]
    choose(ui, 0, "Use as it is")
    assert ui.output("Scores").get_column("Silhouette")[0] < before - 0.1


def test_cluster_scores_takes_the_options_that_each_clustering_was_made_with(drive):
    roles = [("hour", "wraps", 24.0)]
    made = drive(OWSNNDPC, scaling="range", column_roles=roles).send(TABLE)
    ui = (
        drive(OWClusterScores)
        .send(with_labels(TABLE, made.labels), key=0)
        .send(made.output(), key=1)
    )
    support = made.output("Clustering").support
    assert ui.output("Scores").get_column("Support") == pytest.approx([support, support])
    assert not ui.messages
    ui.send(drive(OWSNNDPC).send(TABLE).output(), key=2)
    assert "do not compare" in ui.messages
    ui.choose("scaling", "Standardized")
    assert len(set(ui.output("Scores").get_column("Space"))) == 1
    assert not ui.messages


def test_a_method_that_ignores_weights_says_so(drive):
    ui = drive(OWSNNDPC, column_roles=[("<b>id</b>", "weight", 360.0)]).send(TABLE)
    assert "ignores weights" in ui.messages
    assert ui.labels[0] == -1  # its weight is 0

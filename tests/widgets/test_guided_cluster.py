"""Guided Cluster, by mouse and keys."""

import ast

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QImage
from AnyQt.QtWidgets import QApplication, QInputDialog, QToolButton
from Orange.data import DiscreteVariable, Domain, StringVariable, Table

from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.row_card import RowCards
from orangecontrib.density.widgets.owclusterprofiles import OWClusterProfiles
from orangecontrib.density.widgets.owclusterscores import OWClusterScores
from orangecontrib.density.widgets.owguidedcluster import OWGuidedCluster
from tests.widgets.driver import clusters_of, table_of

BLOB = np.repeat(np.arange(3), 40)
ROWS = 12 * np.eye(3)[BLOB, :2] + np.random.default_rng(0).normal(size=(120, 2))
KIND = DiscreteVariable("kind", ("<b>a", "b&c", "d"))


def with_kinds(values):
    return Table.from_numpy(Domain(table_of(ROWS).domain.attributes, KIND), ROWS, values)


DATA = with_kinds(BLOB)
EXAMPLES = np.where(np.arange(120) % 8, np.nan, BLOB)


def names_in(table):
    return [str(row["Cluster"]) for row in table]


def click(driver, button):
    driver.qtbot.mouseClick(button, Qt.LeftButton)
    driver.wait()


def pick(driver, row):
    driver.click(driver.widget.cluster_plot, *ROWS[row])


@pytest.fixture
def guided(drive):
    """Rows 1 and 41 have each started a group."""
    driver = drive(OWGuidedCluster).show().send(DATA)
    assert set(names_in(driver.output())) == {"C1", "C2", "C3"}
    for row in (0, 40):
        pick(driver, row)
        assert f"Row {row + 1}<" in driver.widget.card.text.text()
        click(driver, driver.widget.new_button)
    return driver


def test_groups_are_named_and_any_answer_is_undone(guided, monkeypatch):
    widget = guided.widget
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Mine", True))
    click(guided, widget.groups.findChildren(QToolButton)[-1])
    names = names_in(guided.output())
    assert names == ["Group 1"] * 40 + ["Mine"] * 40 + [names[-1]] * 40
    assert names[-1].startswith("C")
    assert np.flatnonzero(guided.output().get_column("Answered")).tolist() == [0, 40]
    assert str(DATA[41:42].transform(guided.output().domain)[0]["Cluster"]) == "Mine"
    pick(guided, 0)
    click(guided, widget.groups.buttons["Mine"])
    assert names_in(guided.output())[0] == "Mine"
    click(guided, widget.undo_button)
    assert names_in(guided.output()) == names
    pick(guided, 0)
    click(guided, widget.undo_button)
    assert list(widget.groups.buttons) == ["Mine"]
    click(guided, widget.undo_button)
    assert not widget.answers


def test_keys_answer_and_skip_and_a_double_press_counts_once(guided):
    widget = guided.widget
    widget.activateWindow()
    guided.qtbot.waitUntil(lambda: QApplication.activeWindow() is widget)
    for count, key in enumerate("s2n", 3):
        asked = widget.point
        guided.qtbot.keyClick(widget.answer_list, key)
        guided.qtbot.waitUntil(lambda count=count: len(widget.answers) == count)
        assert guided.wait().widget.point != asked
    widget.skip_button.click()
    widget.new_button.click()
    assert [group for _, group in widget.answers[2:]] == ["", "Group 2", "Group 3", ""]


def test_answers_are_saved_and_follow_their_rows(guided, drive):
    reopened = drive(OWGuidedCluster, answers=ast.literal_eval(repr(guided.settings["answers"])))
    assert set(names_in(reopened.send(DATA[:0:-1]).output())[40:80]) == {"Group 2"}
    assert "not in this data: 1 answer" in reopened.messages
    assert not reopened.send(table_of(ROWS * 3 + 1)).output().get_column("Answered").any()
    assert reopened.send(None).output() is None
    assert names_in(reopened.send(DATA).output()) == names_in(guided.output())


def test_a_mostly_blank_class_counts_as_answers_and_a_slip_is_pointed_out(drive):
    values = EXAMPLES.copy()
    values[3] = 2
    driver = drive(OWGuidedCluster).send(with_kinds(values))
    assert np.mean(driver.labels == BLOB) > 0.97
    assert driver.output().domain["Cluster"].values == KIND.values
    assert "Check row 4:" in driver.messages
    driver.widget.answer_list.setCurrentRow(0)
    click(driver, driver.widget.groups.buttons["<b>a"])
    assert np.array_equal(driver.labels, BLOB)
    assert not driver.messages
    driver.widget.send_report()
    assert "16 answers in 3 groups" in driver.widget.report_html


def test_a_feature_that_holds_answers_is_not_clustered_on(drive):
    domain = Domain([*DATA.domain.attributes, KIND])
    driver = drive(OWGuidedCluster, known="column:kind")
    driver.send(Table.from_numpy(domain, np.column_stack([ROWS, EXAMPLES])))
    assert np.array_equal(driver.labels, BLOB)
    assert KIND not in driver.widget.clustering.dataset.used


def test_a_row_shows_its_name_as_text_its_picture_and_what_stands_out(drive, tmp_path):
    picture = QImage(8, 8, QImage.Format_RGB32)
    picture.fill(Qt.red)
    picture.save(str(tmp_path / "a.png"))
    image = StringVariable("image")
    image.attributes.update(type="image", origin=str(tmp_path))
    domain = Domain(DATA.domain.attributes, metas=[image, StringVariable("name")])
    metas = np.array([["a.png", f"<i>{row}"] for row in range(120)], dtype=object)
    driver = drive(OWGuidedCluster).show().send(Table.from_numpy(domain, ROWS, metas=metas))
    pick(driver, row := ROWS[:, 0].argmax())
    assert f"&lt;i&gt;{row}<" in (text := driver.widget.card.text.text())
    assert text.index("x1") < text.index("(high)") < text.index("x2")
    assert driver.widget.card.picture.isVisible()


def test_scores_leave_the_answered_rows_out_and_profiles_keep_the_names(guided, drive):
    output = guided.output()
    scores = drive(OWClusterScores).send(output, key=0).widget.current
    assert "leaves out 2 of 120 rows, which were given as answers." in " ".join(scores.notes)
    assert scores.values["compared"] == 118 / 120
    profiles = drive(OWClusterProfiles).send(output, "Data")
    assert names_in(profiles.output()) == names_in(output)
    assert np.array_equal(clusters_of(profiles.output()), guided.labels)
    assert not profiles.messages


def test_answered_groups_do_not_carry_the_verdict_on_the_start(guided):
    assert "verdict" not in guided.output().domain["Cluster"].attributes


def test_a_document_shows_the_words_that_it_repeats_before_those_that_it_uses_once():
    counts = np.random.default_rng(0).poisson(0.05, (60, 200))
    counts[:, :20], counts[:, -1] = 0, 0
    counts[0, :20], counts[:6, -1] = 1, 9
    dataset = Dataset.from_table(table_of(counts))
    assert RowCards(dataset).card(dataset.points.of_row[0]).values[0][0] == "x200"

"""Selections, picks and edits find their rows in a changed table, and none in another."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess import Remove
from scipy.sparse import csr_matrix

from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.picks import restored_picks, saved_picks
from orangecontrib.density.tables.profiles.result import ProfileResult
from orangecontrib.density.tables.profiles.source import Source
from orangecontrib.density.tables.row_marks import Recognizer, RowMarks
from orangecontrib.density.widgets.selection import restored_selection, saved_selection
from tests.segments import names_in, result_of, with_labels
from tests.widgets.driver import table_of

N = 600
TRUTH = np.arange(N) % 3


def made(kind, seed=0):
    random = np.random.default_rng(seed)
    if kind == "categories":
        rows = np.column_stack([TRUTH, random.integers(2, size=(N, 3))]).astype(float)
        columns = [DiscreteVariable(f"q{i}", [f"{v}{seed}" for v in "abc"]) for i in range(4)]
        return Table.from_numpy(Domain(columns), rows)
    width = {"plane": 2, "wide": 40, "sparse": 200}[kind]
    rows = random.normal(size=(N, width)) + 9 * TRUTH[:, None]
    if kind != "sparse":
        return table_of(rows)
    rows = np.abs(rows) * (random.random(rows.shape) < 0.04)
    return Table.from_numpy(table_of(rows).domain, csr_matrix(rows))


def changed(table, change):
    """Return the table, and the earlier place of each of its rows."""
    rows, columns = np.random.default_rng(1).permutation(N)[:500], list(table.domain.attributes)
    values = csr_matrix(table.X[rows]).toarray()
    if change == "a column more":
        values, columns = np.column_stack([rows % 7, values]), [ContinuousVariable("new"), *columns]
    elif change == "a column less":
        values, columns = values[:, :-1], columns[:-1]
    elif change == "noise" and columns[0].is_continuous:
        values = (values * (1 + 1e-7)).astype(np.float32).astype(float)
    values = csr_matrix(values) if table.is_sparse() else values
    return Table.from_numpy(Domain(columns), values), rows


KINDS = pytest.mark.parametrize("kind", ["plane", "wide", "sparse", "categories"])
CHANGES = pytest.mark.parametrize("change", ["rows", "a column more", "a column less", "noise"])


@KINDS
@CHANGES
def test_names_follow_their_rows_also_into_a_somewhat_different_clustering(kind, change):
    result = result_of(with_labels(table := made(kind), TRUTH), ("rename", [0, 1, 2], *"abc"))
    table, rows = changed(table, change)
    labels = np.where(rows % 10 == 0, 0, TRUTH[rows])
    table = with_labels(table, 2 - labels)
    found = ProfileResult.of(Source(table, table.domain["Cluster"]), result.edits, None)
    assert names_in(found.segments.table) == np.array([*"abc"])[labels].tolist()


@KINDS
@CHANGES
def test_selections_and_picks_follow_their_rows(kind, change):
    before = Dataset.from_table(made(kind))
    table, rows = changed(before.table, change)
    after, picked = Dataset.from_table(table), before.spread(before.points.of_row, -1)[rows[:2]]
    saved = saved_selection(before, (TRUTH[before.point_rows] == 1).astype(int))
    groups = restored_selection(after, saved).groups[after.points.of_row]
    assert np.mean(groups == (TRUTH[rows] == 1)[after.rows]) > 0.99
    picks = restored_picks(after, [], saved_picks(before, picked))
    assert (len(picks.points), picks.n_moved, picks.n_lost) == (2, 0, 0)
    if kind != "categories":  # there an added column parts the copies of a row
        assert set(after.point_rows[picks.points]) == {0, 1}


@KINDS
def test_nothing_lands_on_another_draw(kind):
    table, other = with_labels(made(kind), TRUTH), with_labels(made(kind, seed=5), TRUTH)
    edits = result_of(table, ("rename", [0], "a"), ("set aside", [1])).edits
    assert len(ProfileResult.of(Source(other, other.domain["Cluster"]), edits, None).waiting) == 2
    saved = saved_picks(Dataset.from_table(table), np.array([0, 1]))
    assert restored_picks(Dataset.from_table(other), [], saved) is None


def test_a_class_that_parts_equal_rows_keeps_its_names():
    titanic = Table("titanic")
    edits = result_of(titanic, ("rename", [0, 1], "Lost", "Saved"), column="survived").edits
    later = Remove(Remove.RemoveUnusedValues)(titanic[titanic.X[:, 0] != 1])
    found = ProfileResult.of(Source(later, later.domain["survived"]), edits, None)
    assert found.segments.names == ["Lost", "Saved"]


def test_marks_that_a_workflow_saved_still_find_their_rows():
    saved = RowMarks.read(
        "303.5kWZwZzY+YoCUNG0shAwoeMYPhA5bQcW.AAAAAAAAAAD1/wAA.9EGQ4KuWVRfJxbOJl286HJgvYcuwpXf"
        "bp8Zrn/f23iqgp5mOqVqsUTTFixecuKNQYoRE8/7Fh4QOUncVie38bS0RAF8Kmg==.AQACAA=="
    )
    found = Recognizer(Table("heart_disease")[::-1], dict).find(saved)
    assert [rows.tolist() for rows in found] == [[302], [202]]

import numpy as np
import pytest
from hypothesis import given
from Orange.data import Table
from Orange.distance import Euclidean
from Orange.misc import DistMatrix
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist

from orangecontrib.density.preprocess.options import FeatureOptions
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.widgets.selection import restored_selection, saved_selection
from tests.data import awkward_rows
from tests.widgets.driver import table_of

IRIS = Table("iris")


def some_groups(dataset):
    return 1 + np.random.default_rng(0).integers(3, size=len(dataset.points))


@given(awkward_rows(min_rows=20))
def test_the_same_rows_come_back_in_any_order_and_sparse(rows):
    dataset = Dataset.from_table(table := table_of(rows), FeatureOptions("range"))
    groups, order = some_groups(dataset), np.random.default_rng(0).permutation(len(rows))
    again = Table.from_numpy(table.domain, csr_matrix(rows[order]))
    other = Dataset.from_table(again, FeatureOptions("standard"))
    restored = restored_selection(other, saved_selection(dataset, groups)).groups
    assert np.array_equal(restored[other.points.of_row], groups[dataset.points.of_row][order])


def test_rows_with_gaps_or_without_values_do_not_shift_it():
    rows = IRIS.X.copy()
    rows[5], rows[70, 0] = np.nan, np.nan
    dataset = Dataset.from_table(table_of(rows))
    groups = some_groups(dataset)
    saved = saved_selection(dataset, groups)
    assert np.array_equal(restored_selection(dataset, saved).groups, groups)


def test_it_never_lands_on_other_rows_or_distances():
    tables = [table_of(rows) for rows in (IRIS.X, IRIS.X + 0.05, IRIS.X * 1.7)]
    datasets = [*map(Dataset.from_table, tables)]
    datasets += [Dataset.from_distances(DistMatrix(cdist(t.X, t.X))) for t in tables[::2]]
    for dataset in datasets:
        saved = saved_selection(dataset, groups := some_groups(dataset))
        assert np.array_equal(restored_selection(dataset, saved).groups, groups)
        others = (restored_selection(d, saved) for d in datasets if d is not dataset)
        assert all(note and not groups.any() for groups, note in others)


@pytest.mark.parametrize("is_labeled", [True, False])
def test_it_follows_the_rows_of_a_distance_matrix(is_labeled):
    table = table_of(np.random.default_rng(0).normal(size=(200, 3)))
    before, after = (
        Dataset.from_distances(Euclidean(t) if is_labeled else DistMatrix(cdist(t.X, t.X)))
        for t in (table, table[:1:-1])
    )
    saved = saved_selection(before, (table.X[before.point_rows, 0] > 0).astype(int))
    found = restored_selection(after, saved).groups[after.points.of_row] > 0
    wanted = table.X[:1:-1, 0] > 0
    assert not (found & ~wanted).any()
    assert found.sum() >= wanted.sum() * (1 if is_labeled else 0.9)


def test_a_large_selection_is_exact_on_its_rows_and_says_when_it_is_not():
    rows = np.random.default_rng(0).normal(size=(30_000, 4))
    before, after = (Dataset.from_table(table_of(part)) for part in (rows, rows[100:]))
    inside = (np.abs(rows[:, 2:] - 0.5) < 1).all(axis=1).astype(int)
    saved = saved_selection(before, inside[before.point_rows])
    groups, note = restored_selection(before, saved)
    assert (note, groups.tolist()) == ("", inside[before.point_rows].tolist())
    groups, note = restored_selection(after, saved)
    assert "approximate" in note
    assert np.mean(groups == inside[100:][after.point_rows]) > 0.99

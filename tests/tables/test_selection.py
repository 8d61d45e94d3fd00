import numpy as np
from hypothesis import given
from Orange.data import Domain, Table
from Orange.distance import Euclidean
from scipy.sparse import csr_matrix

from orangecontrib.density.preprocess.options import FeatureOptions
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.selection import restored_selection, saved_selection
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
    restored = restored_selection(other, saved_selection(dataset, groups))
    assert np.array_equal(restored[other.points.of_row], groups[dataset.points.of_row][order])


def test_rows_with_gaps_or_without_values_do_not_shift_it():
    rows = IRIS.X.copy()
    rows[5], rows[70, 0] = np.nan, np.nan
    dataset = Dataset.from_table(table_of(rows))
    groups = some_groups(dataset)
    assert np.array_equal(restored_selection(dataset, saved_selection(dataset, groups)), groups)


def test_it_never_lands_on_other_rows_or_distances():
    fewer = IRIS.transform(Domain(IRIS.domain.attributes[1:]))
    datasets = [*map(Dataset.from_table, (IRIS, IRIS[1:], fewer))]
    datasets += [Dataset.from_distances(Euclidean(table)) for table in (IRIS, fewer)]
    for dataset in datasets:
        saved = saved_selection(dataset, groups := some_groups(dataset))
        assert np.array_equal(restored_selection(dataset, saved), groups)
        assert not any(restored_selection(d, saved).any() for d in datasets if d is not dataset)

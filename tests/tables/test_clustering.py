import numpy as np
import pytest
from Orange.data import DiscreteVariable, Domain, Table
from Orange.distance import Euclidean
from Orange.misc import DistMatrix

from orangecontrib.density import SNNDPC
from orangecontrib.density.core.limits import InputError
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from tests.widgets.driver import clusters_of, table_of

HEART = Table("heart_disease")


def cluster(source, previous=None, **params):
    dataset = source if isinstance(source, Dataset) else Dataset.from_table(source)
    return fit_clustering(dataset, SNNDPC(**params), "SNN-DPC", previous)


def test_centers_are_input_rows_in_the_order_of_their_clusters():
    centers = cluster(HEART, n_clusters=4).centers
    assert clusters_of(centers).tolist() == [0, 1, 2, 3]
    rows = [HEART.ids.tolist().index(row_id) for row_id in centers.ids]
    assert np.array_equal(centers.X, HEART.X[rows], equal_nan=True)


def test_rows_without_values_stay_in_the_output_with_no_cluster():
    rows = Table("iris").X.copy()
    rows[:5] = np.nan
    clustering = cluster(table_of(rows))
    expected = clusters_of(cluster(table_of(rows[5:])).table)
    assert clusters_of(clustering.table).tolist() == [-1] * 5 + expected.tolist()
    assert clusters_of(clustering.centers).tolist() == list(range(expected.max() + 1))


def test_only_a_change_before_the_last_stage_fits_again():
    first = cluster(HEART)
    assert cluster(first.dataset, first, n_clusters=5).estimator.peaks_ is first.estimator.peaks_
    assert cluster(first.dataset, first, n_neighbors=9).estimator.n_neighbors_ == 9


def test_new_rows_are_labelled_with_the_training_scale_in_any_column_order():
    trained, rest = cluster(HEART[::2], n_clusters=3).table, HEART[1::2]
    together = clusters_of(rest.transform(trained.domain))
    assert set(together) == {0, 1, 2}
    alone = [clusters_of(rest[i : i + 1].transform(trained.domain))[0] for i in range(10)]
    assert alone == together[:10].tolist()
    reordered = rest.transform(Domain(rest.domain.attributes[::-1]))
    assert np.array_equal(clusters_of(reordered.transform(trained.domain)), together)
    assert np.array_equal(clusters_of(HEART[::2].transform(trained.domain)), clusters_of(trained))


def test_categories_of_new_rows_go_by_name_and_unseen_ones_count_as_missing():
    def animals(values, column):
        domain = Domain([*table_of([[0]]).domain.attributes, DiscreteVariable("kind", values)])
        return Table.from_numpy(domain, np.column_stack([np.arange(len(column)) % 30, column]))

    trained = cluster(animals(("cat", "dog"), [0] * 30 + [1] * 30), n_clusters=2).table
    cat, dog = clusters_of(trained)[[0, -1]]
    found = clusters_of(animals(("emu", "dog", "cat"), [2, 1, 0]).transform(trained.domain))
    assert found[:2].tolist() == [cat, dog]
    assert cat != dog
    assert found[2] in (cat, dog)


def test_an_unrelated_table_gets_no_clusters():
    assert set(clusters_of(Table("zoo").transform(cluster(HEART).table.domain))) == {-1}


@pytest.mark.parametrize("suffix", [".tab", ".pkl"])
def test_a_clustered_table_survives_saving(tmp_path, suffix):
    table, path = cluster(HEART).table, str(tmp_path / f"clustered{suffix}")
    table.save(path)
    loaded = Table(path)
    assert np.array_equal(clusters_of(loaded), clusters_of(table))
    assert loaded.domain["Cluster"].attributes["method"] == "SNN-DPC, 12 neighbors"
    if suffix == ".pkl":
        assert loaded.domain["Cluster"] == table.domain["Cluster"]
        assert np.array_equal(clusters_of(HEART.transform(loaded.domain)), clusters_of(table))


def test_a_matrix_brings_its_own_rows_or_names():
    iris = Table("iris")
    assert np.array_equal(cluster(Dataset.from_distances(Euclidean(iris))).table.ids, iris.ids)
    columns = Dataset.from_distances(Euclidean(iris, axis=0)).table
    assert columns.metas[0, 0] == "sepal length"
    assert len(Dataset.from_distances(DistMatrix(1 - np.eye(3))).table) == 3


def test_a_matrix_must_belong_to_the_table_beside_it():
    iris = Table("iris")
    with pytest.raises(InputError, match="100 rows"):
        Dataset.from_distances(Euclidean(iris), iris[:100])
    with pytest.raises(InputError, match="different rows or orders"):
        Dataset.from_distances(Euclidean(iris), iris[::-1])

from dataclasses import replace

import numpy as np
import pytest
from Orange.data import DiscreteVariable, Domain, Table
from Orange.distance import Euclidean
from Orange.misc import DistMatrix
from scipy.sparse import csr_matrix

from orangecontrib.density import SNNDPC
from orangecontrib.density.core.limits import InputError
from orangecontrib.density.preprocess.options import FeatureOptions
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.sheets import with_features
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

    pets = Dataset.from_table(animals(("cat", "dog"), [0] * 30 + [1] * 30), FeatureOptions("range"))
    trained = cluster(pets, n_clusters=2).table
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


@pytest.mark.parametrize("header", ["3 labelled axis=0", "3 labelled axis=1", "3 col_labels"])
def test_a_file_of_distances_keeps_its_names(tmp_path, header):
    names, lines = ["Bled", "Kranj", "Piran"], ["0", "1\t0", "5\t4\t0"]
    if "col_labels" in header:
        lines = ["\t".join(names), *lines]
    else:
        lines = [f"{name}\t{line}" for name, line in zip(names, lines, strict=True)]
    (tmp_path / "towns.dst").write_text("\n".join([header, *lines]))
    matrix = DistMatrix.from_file(str(tmp_path / "towns.dst"))
    assert Dataset.from_distances(matrix).table.metas[:, 0].tolist() == names


def test_distances_a_rounding_error_below_zero_count_as_zero():
    exact = np.asarray(Euclidean(Table("iris")))
    blurred = DistMatrix(np.where(exact == 0, -1e-15, exact))
    found = [cluster(Dataset.from_distances(m)).row_labels for m in (DistMatrix(exact), blurred)]
    assert np.array_equal(*found)


@pytest.mark.parametrize("n_features", [4, 70])
def test_sparse_metas_get_their_clusters(n_features):
    genes = Table("brown-selected")
    columns = genes.domain.attributes
    sparse = Table.from_numpy(Domain(columns), csr_matrix(np.nan_to_num(genes.X)))
    moved = sparse.transform(Domain(columns[:n_features], metas=columns[n_features:]))
    clustering = cluster(moved, n_clusters=3)
    assert np.array_equal(clusters_of(clustering.table), clustering.row_labels)
    assert np.array_equal(clustering.table.get_column(columns[-1]), sparse.get_column(columns[-1]))
    assert clusters_of(clustering.centers).tolist() == [0, 1, 2]


def test_a_clustering_shows_its_own_labels_and_names_not_the_estimators():
    proposed = cluster(Table("iris"), n_clusters=3)
    merged = replace(proposed, labels=proposed.labels.clip(max=1), names=("<big>", "rest"))
    assert merged.table.domain["Cluster"].values == ("<big>", "rest")
    assert merged.summary.startswith("2 clusters")
    assert np.array_equal(
        clusters_of(Table("iris").transform(merged.table.domain)), merged.row_labels
    )
    assert proposed.estimator.n_clusters_ == 3


class Tokenized(Table):
    """Carries something beside its arrays, as a Corpus does."""

    tokens = None

    @classmethod
    def from_table(cls, domain, source, row_indices=...):
        table = super().from_table(domain, source, row_indices)
        table.tokens = source.tokens
        return table


@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_output_keeps_what_a_subclass_of_table_carries(is_sparse):
    iris = Table("iris")
    table = Tokenized.from_numpy(iris.domain, csr_matrix(iris.X) if is_sparse else iris.X, iris.Y)
    table.tokens = ["some", "words"]
    output = fit_clustering(Dataset.from_table(table), SNNDPC(3)).table
    assert (type(output), output.tokens, output.is_sparse()) == (Tokenized, table.tokens, is_sparse)
    assert np.array_equal(output.Y, iris.Y)


def test_fewer_features_of_a_sparse_table_stay_sparse_and_keep_its_class_and_weights():
    iris = Table("iris")
    table = Table.from_numpy(iris.domain, csr_matrix(iris.X), iris.Y, W=np.arange(150.0))
    fewer = with_features(table, Domain(iris.domain.attributes[1:], iris.domain.class_var))
    assert np.array_equal(fewer.X.toarray(), iris.X[:, 1:])
    assert np.array_equal([fewer.Y, fewer.W], [table.Y, table.W])

"""New rows through Apply Domain, before and after saving."""

import gc
import io
import pickle
import weakref
from itertools import product

import numpy as np
import pytest
from Orange.classification import LogisticRegressionLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.preprocess import Normalize
from Orange.projection import PCA
from scipy.spatial.distance import cdist

from orangecontrib.density import SANBP, SNNDPC, AutoCluster
from orangecontrib.density.preprocess.options import FeatureOptions
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.labeler import Labeler
from tests.data import blobs
from tests.segments import result_of, with_labels
from tests.widgets.driver import clusters_of, table_of

HEART, IRIS = Table("heart_disease"), Table("iris")
ROWS = blobs([200, 150, 100], 3, gap=7)[0] + 20
OPTIONS = [
    FeatureOptions(scaling, metric)
    for scaling in ("auto", "range", "standard", "none")
    for metric in ("euclidean", "manhattan", "cosine")
]
every_option = pytest.mark.parametrize("options", OPTIONS, ids=lambda o: f"{o.scaling}-{o.metric}")


def clustered(table, options=OPTIONS[0]):
    return fit_clustering(Dataset.from_table(table, options), SNNDPC(3))


def contents(value):
    """Return the arrays in a pickle, and the names that it needs from this package."""
    arrays, names = [], set()

    class Writer(pickle.Pickler):
        def reducer_override(self, part):
            if isinstance(part, np.ndarray) and part.dtype.kind == "f":
                arrays.append(part)
            return NotImplemented

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("orangecontrib"):
                names.add(f"{module}.{name}")
            return super().find_class(module, name)

    Writer(file := io.BytesIO()).dump(value)
    Reader(io.BytesIO(file.getvalue())).load()
    return arrays, names


@every_option
@pytest.mark.parametrize("copies", [1, 4])
def test_three_saved_rows_hold_no_other_row(options, copies):
    clustering = clustered(table_of(np.tile(ROWS, (copies, 1))), options)
    points = clustering.dataset.points
    arrays, names = contents(clustering.table[:3])
    assert names == {"orangecontrib.density.tables.stored.restore"}
    (places,) = [array for array in arrays if len(array) > 3 and array.ndim == 2]
    assert len(places) <= len(ROWS) / 3
    assert cdist(places, points.as_rows(points.values)).min() > 1e-6


def test_a_model_trained_on_the_clusters_holds_no_row():
    table = clustered(table_of(ROWS)).table
    labelled = table.transform(Domain(table.domain.attributes, table.domain["Cluster"]))
    model = LogisticRegressionLearner()(labelled)
    del model.original_data  # Orange's own copy
    assert max(len(array) for array in contents(model)[0] if array.ndim) <= len(ROWS) / 3


@every_option
def test_a_saved_table_labels_new_rows_as_the_unsaved_one(options):
    domain, new = clustered(HEART[::2], options).table.domain, HEART[1::2]
    restored = pickle.loads(pickle.dumps(domain))
    assert np.array_equal(clusters_of(new.transform(restored)), clusters_of(new.transform(domain)))
    assert pickle.dumps(restored["Cluster"].compute_value)  # and can be saved again


@pytest.mark.parametrize("name", ["iris", "titanic"])
def test_a_saved_table_still_knows_nearly_all_of_its_own_rows(name):
    table = clustered(Table(name)).table
    again = Table(name).transform(pickle.loads(pickle.dumps(table.domain)))
    assert np.mean(clusters_of(again) == clusters_of(table)) > 0.97


def test_the_output_keeps_no_neighbors_alive():
    clustering = clustered(table_of(ROWS))
    table, found = clustering.table, weakref.ref(clustering.dataset.points.known_neighbors)
    del clustering
    gc.collect()
    assert found() is None
    assert clusters_of(table_of(ROWS + 0.01).transform(table.domain)).min() == 0


@pytest.mark.parametrize("change", ["absent", "renamed", "text", "categorical"])
def test_a_table_without_one_of_the_columns_gets_no_clusters(change):
    domain, kept, name = clustered(IRIS).table.domain, IRIS.domain.attributes[:3], "petal width"
    other = {
        "absent": Domain(kept),
        "renamed": Domain([*kept, ContinuousVariable("Petal Width")]),
        "text": Domain(kept, metas=[StringVariable(name)]),
        "categorical": Domain([*kept, DiscreteVariable(name, ("0,2", "1,3"))]),
    }[change]
    assert set(clusters_of(IRIS.transform(other).transform(domain))) == {-1}


def test_derived_columns_are_computed_for_new_rows():
    clustering = clustered(PCA(n_components=2)(IRIS)(IRIS))
    found = clusters_of(IRIS.transform(clustering.table.domain))
    assert np.mean(found == clustering.row_labels) > 0.97
    scaled = clustered(Normalize()(IRIS)).table.domain
    assert set(clusters_of(IRIS.transform(scaled))) == {0, 1, 2}
    assert set(clusters_of(IRIS[:, :3].transform(scaled))) == {-1}


@pytest.mark.parametrize("scaling", ["auto", "range", "standard", "none"])
@pytest.mark.parametrize("n_columns", [1, 2, 12])
def test_far_rows_get_no_cluster_and_ordinary_ones_do(scaling, n_columns):
    trained = clustered(table_of(blobs([150] * 3, n_columns)[0]), FeatureOptions(scaling))
    domain, ordinary = trained.table.domain, blobs([700] * 3, n_columns, seed=1)[0]
    assert np.mean(clusters_of(table_of(ordinary).transform(domain)) >= 0) > 0.99
    far = ordinary[:10] + 150 * np.eye(n_columns)[-1]
    assert set(clusters_of(table_of(far).transform(domain))) == {-1}


def test_a_new_row_with_a_gap_goes_by_its_known_values():
    rows, truth = blobs([100] * 3)
    rows[:, 1] += 12 * truth
    clustering = clustered(table_of(rows))
    found = clusters_of(table_of([[np.nan, 24], [0, np.nan]]).transform(clustering.table.domain))
    assert found.tolist() == clustering.row_labels[[-1, 0]].tolist()


def test_a_single_instance_is_labelled():
    table = clustered(IRIS).table
    assert table.domain["Cluster"].compute_value(IRIS[60]) == clusters_of(table)[60]


def test_a_table_of_nothing_but_noise_can_be_saved():
    dataset = Dataset.from_table(IRIS[:2])
    domain = pickle.loads(pickle.dumps(fit_clustering(dataset, SANBP()).table.domain))
    assert set(clusters_of(IRIS.transform(domain))) == {-1}


@every_option
def test_the_estimator_names_its_metric_and_predicts_in_the_tables_units(options):
    clustering, new = clustered(HEART[::2], options), HEART[1::2]
    assert clustering.estimator.metric == options.metric
    expected = clusters_of(new.transform(clustering.table.domain))
    assert np.array_equal(clustering.estimator.predict(new.X), expected)
    assert np.array_equal(clustering.estimator.predict(new), expected)


def test_a_typo_in_training_lets_no_far_row_in_but_codes_stay_missing():
    rows = ROWS.copy()
    rows[0, 1] = 9e4
    domain = clustered(table_of(rows)).table.domain
    assert set(clusters_of(table_of(ROWS + np.array([0, 1e5, 0])).transform(domain))) == {-1}
    assert clusters_of(table_of([[20, 9999, 20]]).transform(domain))[0] == 0


def test_far_rows_get_no_cluster_in_a_wide_table():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(8, 128))[np.arange(400) % 8] + rng.normal(0, 0.3, (400, 128))
    domain = clustered(table_of(rows[:200])).table.domain
    assert clusters_of(table_of(rows[200:]).transform(domain)).min() == 0
    assert set(clusters_of(table_of(rng.normal(0, 50, (40, 128))).transform(domain))) == {-1}


def test_a_batch_with_an_empty_column_gets_no_clusters():
    emptied = table_of(ROWS * [1, np.nan, 1])
    assert set(clusters_of(emptied.transform(clustered(table_of(ROWS)).table.domain))) == {-1}


def test_numbers_that_a_batch_has_as_categories_are_numbers():
    rows = np.column_stack([ROWS[:, 0], np.repeat([1, 2, 3], [200, 150, 100])])
    clustering = clustered(table_of(rows))
    domain = Domain([ContinuousVariable("x1"), DiscreteVariable("x2", ("1", "2"))])
    batch = Table.from_numpy(domain, rows[:350] - [0, 1])
    found = clusters_of(batch.transform(clustering.table.domain))
    assert np.array_equal(found, clustering.row_labels[:350])


def reloaded(table):
    return pickle.loads(pickle.dumps(table.domain))


@pytest.mark.parametrize("seed", range(3))
def test_a_saved_table_knows_its_rows_where_clusters_touch_and_cells_are_empty(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(300, 8))
    rows[rng.random(rows.shape) < 0.05] = np.nan
    table = fit_clustering(Dataset.from_table(table_of(rows)), AutoCluster(4)).table
    again = clusters_of(table_of(rows).transform(reloaded(table)))
    assert np.mean(again == clusters_of(table)) > 0.99


def test_new_rows_stay_out_of_the_cluster_that_never_has_their_answer():
    def drawn(seed):
        rng = np.random.default_rng(seed)
        return np.column_stack([rng.normal(size=(600, 15)), 1.5 * (rng.random(600) < 0.3)])

    dataset = Dataset.from_table(table_of(drawn(0)), FeatureOptions("none"))
    labeler = Labeler.of(dataset, (dataset.points.values[:, -1] > 0).astype(int))
    assert np.array_equal(labeler.label(table_of(drawn(1))), drawn(1)[:, -1] > 0)


def test_predict_keeps_the_tables_units_after_relabel():
    other = clustered(table_of(ROWS)).estimator.relabel(n_clusters=2)
    assert np.array_equal(other.predict(ROWS), other.labels_)
    assert np.array_equal(other.fit(ROWS / 100).predict(ROWS / 100), other.labels_)


def test_splitting_a_tiny_cluster_saves_nothing_of_its_rows():
    rows = np.vstack([ROWS, [[41.25, 9.5, 30.75], [43.5, 8.25, 31.5], [47.75, 7.5, 33.25]]])
    table = with_labels(table_of(rows), np.repeat([0, 1], [450, 3]))
    edited = result_of(table, ("split", [1])).segments.table
    saved = np.concatenate([array.ravel() for array in contents(edited[:1])[0]])
    assert not np.isin([41.25, 43.5, 8.25, 30.75, 31.5], saved).any()
    assert reloaded(edited)["Cluster"].compute_value.steps[-1].splitter.rows is None


def test_the_saved_means_do_not_leave_a_lone_row_over():
    rows = np.vstack([ROWS[:12], [[23.0, 23.0, 23.0]]])
    dataset = Dataset.from_table(table_of(rows), FeatureOptions("none"))
    places = Labeler.of(dataset, (dataset.point_rows == 12).astype(int)).rows.prototypes.places
    sizes = np.array([s for s in product(range(3, 13), repeat=len(places)) if sum(s) == 12])
    assert np.abs(rows.sum(axis=0) - sizes @ places - rows[-1]).max(axis=1).min() > 0.02


def test_the_stored_names_do_not_follow_the_fields_of_the_classes():
    parts = pickle.dumps(clustered(HEART).table.domain["Cluster"].compute_value)
    assert all(name.encode() in parts for name in ("record", "half_range", "codes", "places"))
    assert contents(clustered(HEART).table[:1])[1] == {
        "orangecontrib.density.tables.stored.restore"
    }

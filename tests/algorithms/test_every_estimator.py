"""The promises that hold for all estimators."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import has_fit_parameter

from orangecontrib import density
from orangecontrib.density.core import limits
from orangecontrib.density.core.points import Points
from orangecontrib.density.core.progress import reporting
from tests.data import awkward_rows, blobs, same_partition

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module", params=density.METHODS)
def kind(request):
    return getattr(density, request.param)


def test_scikit_learn_checks(kind):
    check_estimator(kind())  # raises at the first check that fails


def test_none_means_automatic(kind):
    rows, labels = blobs([90, 80])
    automatic = {name: None for name in ("n_clusters", "n_neighbors") if kind.takes(name)}
    fitted = kind(**automatic).fit(rows)
    assert fitted.n_neighbors_ > 0 or not kind.takes("n_neighbors")
    assert not set(fitted.labels_[labels == 0]) & set(fitted.labels_[labels == 1]) - {-1}


def test_a_sparse_distance_matrix_is_refused(kind):
    if not kind.takes("metric"):
        pytest.skip("the method needs coordinates")
    with pytest.raises(ValueError, match="sparse distance matrix"):
        kind(metric="precomputed").fit(csr_array(1 - np.eye(5)))


@settings(max_examples=15)
@given(rows=awkward_rows())
def test_labels_depend_on_content_alone(kind, rows):
    fitted = kind().fit(rows)
    order = np.random.default_rng(0).permutation(len(rows))
    assert np.array_equal(kind().fit_predict(rows[order]), fitted.labels_[order])
    assert np.array_equal(fitted.predict(rows), fitted.labels_)
    assert fitted.labels_.min() >= -1
    sizes = np.bincount(fitted.labels_[fitted.labels_ >= 0])
    assert len(sizes) == fitted.n_clusters_
    assert sizes.all()
    assert (np.diff(sizes) <= 0).all()


@pytest.mark.parametrize("n_rows", [1, 2, 3, 1000])
def test_identical_rows_share_a_label(kind, n_rows):
    assert len(set(kind().fit_predict(np.ones((n_rows, 2))))) == 1


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_a_distance_matrix_gives_the_clusters_of_its_coordinates(kind, metric):
    if "metric" not in kind().get_params():
        pytest.skip("the method needs coordinates")
    rows = blobs([60, 50, 40], 3)[0] + [-12, 8, 0]
    matrix = cdist(rows, rows, metric.replace("manhattan", "cityblock"))
    count = {"n_clusters": 3} if "n_clusters" in kind().get_params() else {}
    fitted = kind(metric="precomputed", **count).fit(matrix)
    assert same_partition(fitted.labels_, kind(metric=metric, **count).fit_predict(rows))
    assert np.array_equal(fitted.predict(matrix[:20]), fitted.labels_[:20])


def test_sparse_input_and_pickling(kind):
    rows = blobs([60, 40])[0]
    restored = pickle.loads(pickle.dumps(kind().fit(csr_array(rows))))
    assert np.array_equal(restored.predict(rows), kind().fit_predict(rows))


def test_relabel_equals_a_new_fit_and_leaves_the_original(kind):
    if "n_clusters" not in kind().get_params():
        pytest.skip("the method takes no count")
    rows = blobs([80, 70, 60, 50])[0]
    fitted = kind().fit(rows)
    before = fitted.labels_.copy()
    relabeled = fitted.relabel(n_clusters=3)
    assert np.array_equal(relabeled.labels_, kind(n_clusters=3).fit_predict(rows))
    assert np.array_equal(fitted.labels_, before)


def test_progress_rises_and_the_listener_can_cancel(kind):
    rows = blobs([500, 500])[0]
    seen = []
    with reporting(seen.append):
        kind().fit(rows)
    assert seen == sorted(seen)
    assert 0 < seen[-1] <= 1

    def cancel(done):
        if done > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), reporting(cancel):
        kind().fit(rows)


def test_weights_count_as_repeats_or_are_said_to_be_ignored(kind):
    rows = blobs([70, 60, 50], gap=4)[0]
    weights = np.random.default_rng(0).integers(0, 6, len(rows))
    if not has_fit_parameter(kind(), "sample_weight"):
        fitted = kind().fit_points(Points.from_rows(rows, weights=weights + 1.0))
        assert "ignores weights" in fitted.notes_[0]
        return
    weighted, repeated = (
        kind().fit(rows, sample_weight=weights),
        kind().fit(rows.repeat(weights, 0)),
    )
    assert np.array_equal(weighted.labels_.repeat(weights), repeated.labels_)
    shares = [kind().fit(rows, sample_weight=weights / unit).labels_ for unit in (7, 7000)]
    assert np.array_equal(*shares)
    assert len(kind().fit(rows, sample_weight=weights * 10**9).labels_) == len(rows)
    with pytest.raises(ValueError, match=r"(?i)negative"):
        kind().fit(rows, sample_weight=weights - 1)


def test_a_far_row_gets_no_cluster(kind):
    fitted = kind().fit(blobs([150, 150])[0])
    assert set(fitted.predict([[6, 40], [-30, 0], [1e300, 0]])) == {-1}
    new = blobs([500, 500], seed=1)[0]
    nearest = fitted.labels_[cdist(new, blobs([150, 150])[0]).argmin(axis=1)]
    assert np.mean(fitted.predict(new) == nearest) > 0.99


def test_the_number_of_neighbors_that_a_refusal_names_is_accepted(kind, monkeypatch):
    if not kind.takes("n_neighbors"):
        pytest.skip("the method takes no number of neighbors")
    monkeypatch.setattr(limits, "MAX_ARCS", 20_000)
    rows = blobs([200, 200], gap=5)[0]
    with pytest.raises(ValueError, match="at most 24 neighbors"):
        kind(n_neighbors=60).fit(rows)
    assert kind(n_neighbors=24).fit(rows).n_neighbors_ == 24

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from orangecontrib.density import CPDDID
from orangecontrib.density.algorithms.cpdd_id import similarity
from orangecontrib.density.core.limits import InputError
from orangecontrib.density.core.points import Points
from tests.data import awkward_rows, blobs, public_set, same_partition
from tests.literal import merging as literal

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@given(
    rows=awkward_rows(max_rows=50),
    k=st.sampled_from([3, 1, 2, 6]),
    smoothing=st.sampled_from([1.0, 0.37, 4.1]),
    outliers=st.sampled_from(["merge", "aside"]),
    size=st.sampled_from([None, 0, 4]),
)
def test_equals_the_literal_version(rows, k, smoothing, outliers, size):
    fitted = CPDDID(n_neighbors=k, smoothing=smoothing, outliers=outliers, fragment_size=size)
    fitted.fit(rows)
    expected = literal.cpdd_id(rows, k, smoothing, outliers, size)
    assert fitted.outlier_.tolist() == expected.outlier
    assert fitted.attached_.tolist() == expected.attached
    assert fitted.point_leaves_.tolist() == expected.leaves
    assert fitted.tree_.merges.tolist() == expected.merges
    for stage, similarities in enumerate(expected.stages, 1):
        assert fitted.merge_similarity_[fitted.merge_stage_ == stage].tolist() == similarities
    assert fitted.n_clusters_ == fitted.suggested_n_clusters_ == expected.count


def test_the_similarity_on_a_worked_case():
    values = np.array([[0], [1], [2.5], [3.2], [6], [7], [11.5]])
    near = literal.neighbor_lists(cdist(values, values), 3)
    a, b, d = {0, 1}, {2, 3}, {4, 5, 6}
    pairs = [(a, b), (b, d), (a, d), (a | b, d)]
    assert [literal.similarity(near, *pair) for pair in pairs] == [3, 1 / 3, 0, 1 / 9]
    assert similarity(n_mutual=3, listed_a=2, listed_b=2, size_a=2, size_b=2) == 3


@pytest.mark.parametrize(
    ("name", "k", "score"),
    [
        ("aggregation", 11, 0.986),
        ("spiral", 3, 1),
        ("r15", 19, 0.982),
        ("jain", 5, 1),
        ("d31", 29, 0.912),
        ("zelnik1", 6, 1),
        ("s1", 40, 0.975),
        ("ds577", 10, 0.984),
    ],
)
def test_published_synthetic_sets(name, k, score):
    data = public_set(f"shapes/{name}")
    labels = CPDDID(data.n_clusters, n_neighbors=k).fit_predict(data.raw)
    assert data.score(labels) == pytest.approx(score, abs=0.02)


def test_every_count_up_to_the_leaves_is_honored_and_more_gets_a_note():
    fitted = CPDDID().fit(blobs([40, 40, 40], gap=40)[0])
    n_leaves = fitted.tree_.n_leaves
    assert all(fitted.relabel(n_clusters=c).n_clusters_ == c for c in range(1, n_leaves + 1))
    beyond = fitted.relabel(n_clusters=n_leaves + 1)
    assert same_partition(beyond.labels_, fitted.sub_cluster_)
    assert "less smoothing" in beyond.notes_[-1]


def test_a_stray_row_takes_no_cluster_unless_fragments_are_kept():
    rows = np.vstack([blobs([100, 100])[0], [[6, 90]]])
    fitted = CPDDID(2).fit(rows)
    assert fitted.outlier_[-1]
    assert fitted.attached_[-1]
    assert np.bincount(fitted.labels_).tolist() == [101, 100]
    assert np.bincount(CPDDID(2, fragment_size=0).fit_predict(rows)).tolist() == [200, 1]


def test_many_fragments_get_a_note():
    rows = blobs([300], 20)[0]
    assert "more neighbors" in CPDDID(n_neighbors=2).fit(rows).notes_[0]


@pytest.mark.parametrize("unit", [1, 2.0**900, 2.0**-900])
def test_curves_are_in_the_units_of_the_columns(unit):
    rows = np.column_stack([blobs([500, 500], 1)[0], np.full(1000, 7.0)])
    varying, constant = CPDDID(smoothing=5).fit(rows * unit).curves_
    assert varying.peaks / unit == pytest.approx([0, 12], abs=0.3)
    assert varying.cuts / unit == pytest.approx([6], abs=0.3)
    assert varying.peak_heights.max() == pytest.approx(1)
    assert (constant.peaks / unit).tolist() == [7]
    assert not len(constant.cuts)


@pytest.mark.parametrize("smoothing", [1e-300, 1e300])
def test_extreme_smoothing_gives_single_rows_or_one_cell(smoothing):
    fitted = CPDDID(smoothing=smoothing).fit(np.random.default_rng(0).random((40, 2)))
    assert fitted.tree_.n_leaves == (40 if smoothing < 1 else 1)


def test_distances_are_refused():
    rows = blobs([10])[0]
    with pytest.raises(InputError, match="needs coordinates"):
        CPDDID().fit_points(Points.from_rows(cdist(rows, rows), "precomputed"))

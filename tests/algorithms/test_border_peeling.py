"""Border Peeling and SANBP."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density import SANBP, BorderPeeling
from tests.data import awkward_rows, blobs, public_set, same_partition
from tests.literal import border_peeling as literal
from tests.literal import common

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
both = pytest.mark.parametrize("kind", [SANBP, BorderPeeling])


def assert_literal(estimator, rows):
    fitted = estimator.fit(rows)
    values, of_row, _ = common.distinct(rows)
    d = common.distance_matrix(values)
    if isinstance(fitted, SANBP):
        lonely, votes = literal.natural_neighbors(d)
        assert fitted.lonely_counts_.tolist() == lonely
        k = len(lonely)
    else:
        k = min(fitted.n_neighbors, len(d) - 1)
        votes = [k] * len(d)
    expected = literal.peel_and_link(d, k, votes, fitted.n_peels)
    assert fitted.n_neighbors_ == k
    assert np.array_equal(fitted.layer_, expected.layer[of_row])
    assert np.array_equal(fitted.peeling_.parents, expected.parents)
    assert np.allclose(fitted.peeling_.reach, expected.reach, rtol=1e-12, atol=0)
    assert same_partition(fitted.peeling_.components, expected.components)
    labels = literal.labels(expected.components, of_row, fitted.min_cluster_size_)
    assert same_partition(fitted.labels_, labels)


@given(awkward_rows(max_rows=120), st.none() | st.integers(1, 30))
def test_sanbp_equals_the_literal_version(rows, n_peels):
    assert_literal(SANBP(n_peels=n_peels, min_cluster_size=4), rows)


@given(awkward_rows(max_rows=120), st.integers(1, 20), st.none() | st.integers(1, 30))
def test_border_peeling_equals_the_literal_version(rows, k, n_peels):
    assert_literal(BorderPeeling(n_neighbors=k, n_peels=n_peels), rows)


@pytest.mark.parametrize("n_columns", [2, 9])
@pytest.mark.parametrize("n_peels", [1, 25])
def test_reaches_far_beyond_the_known_neighbors(n_columns, n_peels):
    # The outlier makes the longest reach huge, and the clumps fill each other's lists.
    rng = np.random.default_rng(1)
    clumps = rng.normal(0, 1, (12, n_columns)).repeat(20, axis=0)
    rows = np.vstack([clumps, rng.normal(0, 3, (150, n_columns)), np.full(n_columns, 300)])
    rows += rng.normal(0, 0.02, rows.shape)
    assert_literal(BorderPeeling(n_neighbors=3, n_peels=n_peels), rows)
    assert_literal(SANBP(n_peels=n_peels), rows)


def test_a_worked_example():
    fitted = SANBP(min_cluster_size=2).fit(np.c_[[0, 1, 3, 4.5, 7, 8, 10.25, 40]])
    assert fitted.n_neighbors_ == 5
    assert fitted.peeling_.reach[-1] == pytest.approx(17.629041)  # unlinked, at the longest reach
    assert fitted.layer_.tolist() == [0, 0, 0, 0, 4, 3, 2, 1]
    assert fitted.labels_.tolist() == [0, 0, 0, 0, 0, 0, 0, -1]
    assert "denser" in fitted.stop_reason_


def test_a_search_without_a_plateau_ends_at_the_last_point_or_the_cap():
    assert SANBP().fit(np.c_[2.0 ** np.arange(8) - 1]).n_neighbors_ == 7
    with pytest.warns(UserWarning, match="did not settle"):
        assert SANBP().fit(np.c_[2.0 ** np.arange(130)]).n_neighbors_ == 100


@pytest.mark.parametrize(
    ("kind", "name", "k", "n_peels", "n_clusters", "n_noise", "ari"),
    [
        (BorderPeeling, "flame", 20, 15, 2, 2, 0.955),
        (BorderPeeling, "r15", 20, 7, 15, 3, 0.987),
        (BorderPeeling, "compound", 20, 13, 5, 29, 0.646),
        (BorderPeeling, "d31", 20, 20, 34, 82, 0.890),
        (BorderPeeling, "aggregation", 20, 16, 7, 0, 0.993),
        (SANBP, "r15", 31, 3, 15, 0, 0.989),
        (SANBP, "compound", 14, 14, 4, 36, 0.856),
        (SANBP, "d31", 36, 10, 31, 13, 0.938),
    ],
)
def test_figures_on_public_sets(kind, name, k, n_peels, n_clusters, n_noise, ari):
    data = public_set(f"shapes/{name}")
    fitted = kind().fit(data.raw)
    assert (fitted.n_neighbors_, fitted.n_peels_) == (k, n_peels)
    assert (fitted.n_clusters_, fitted.noise_.sum()) == (n_clusters, n_noise)
    assert adjusted_rand_score(data.labels, fitted.labels_) == pytest.approx(ari, abs=6e-4)


@both
def test_assigned_noise_joins_the_nearest_cluster_and_keeps_its_flag(kind):
    rows = np.vstack([blobs([80, 60], gap=20)[0], [[-15, 0], [35, 0]]])
    fitted = kind(n_peels=2).fit(rows)
    assigned = fitted.relabel(assign_noise=True)
    assert fitted.labels_[-2:].tolist() == [-1, -1]
    assert assigned.labels_.tolist() == [0] * 80 + [1] * 60 + [0, 1]
    assert np.array_equal(assigned.noise_, fitted.labels_ == -1)


@both
def test_the_smallest_cluster_counts_repeated_rows(kind):
    rows = np.vstack([blobs([100])[0], np.full((12, 2), 50)])
    fitted = kind(n_peels=2).fit(rows)
    assert (fitted.labels_[100:] == 1).all()
    assert fitted.relabel(min_cluster_size=13).noise_[100:].all()
    nothing = fitted.relabel(min_cluster_size=500, assign_noise=True)
    assert nothing.n_clusters_ == 0
    assert "All rows are noise" in nothing.notes_[-1]


def test_equally_dense_points_are_not_peeled():
    angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    with pytest.warns(UserWarning, match="0 of 3 peels because .* equally dense"):
        fitted = BorderPeeling(n_peels=3).fit(np.c_[np.cos(angles), np.sin(angles)])
    assert fitted.n_clusters_ == 1


@both
def test_links_lead_inward_and_the_stage_is_read_only(kind):
    peeling = kind().fit(blobs([200, 200])[0]).peeling_
    linked = peeling.parents != np.arange(len(peeling.parents))
    depth = np.where(peeling.layer == 0, np.inf, peeling.layer)
    assert (depth[peeling.parents] > depth)[linked].all()
    assert np.array_equal(peeling.components[peeling.parents], peeling.components)
    with pytest.raises(ValueError, match="read-only"):
        peeling.layer[0] = 1

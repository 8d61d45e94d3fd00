"""Density Levels against scikit-learn's DBSCAN and HDBSCAN, and a literal version."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import DBSCAN, HDBSCAN

from orangecontrib.density import DensityLevels
from orangecontrib.density.core.levels.defaults import usual_neighbors, usual_size
from orangecontrib.density.core.points import Points
from orangecontrib.density.core.shapes import SHAPES, make_shape
from tests.data import awkward_rows, blobs, same_partition

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::FutureWarning")


def cores_of_dbscan(rows, eps, min_samples, metric="euclidean", weights=None):
    found = DBSCAN(eps, min_samples=min_samples, metric=metric).fit(rows, sample_weight=weights)
    return np.where(np.isin(np.arange(len(rows)), found.core_sample_indices_), found.labels_, -1)


@given(awkward_rows(min_rows=8), st.integers(1, 8), st.sampled_from(["euclidean", "manhattan"]))
def test_every_level_gives_the_core_rows_of_dbscan(rows, min_samples, metric):
    fitted = DensityLevels(min_samples=min_samples, min_cluster_size=1, metric=metric).fit(rows)
    for eps in (0.01, 0.53, 1.07, 2.11, 4.03, 9.01, 30.1):
        expected = cores_of_dbscan(rows, eps, min_samples, metric)
        assert same_partition(fitted.relabel(radius=eps).labels_, expected)


@pytest.mark.parametrize("n_columns", [2, 4, 9])
@pytest.mark.parametrize("seed", range(4))
def test_islands_join_at_the_levels_of_single_linkage(n_columns, seed):
    """Tight clumps among strays: most joins lie beyond the lists of neighbors."""
    rng = np.random.default_rng(seed)
    clumps = rng.uniform(0, 10, (25, n_columns)).repeat(14, axis=0)
    rows = np.vstack([rng.normal(clumps, 0.08), rng.uniform(0, 10, (60, n_columns))])
    distances = cdist(rows, rows)
    radii = np.sort(distances)[:, 5]
    joins = squareform(np.maximum(distances, np.maximum.outer(radii, radii)), checks=False)
    fitted = DensityLevels(min_samples=6).fit(rows)
    assert fitted.radii_ == pytest.approx(radii)
    assert np.sort(fitted.tree_.gaps[:-1]) == pytest.approx(linkage(joins)[:, 2])


@pytest.mark.parametrize("shape", SHAPES)
def test_a_share_of_the_rows_is_a_cut_of_hdbscans_tree(shape):
    rows = make_shape(shape, 800)[0]
    fitted, peer = DensityLevels().fit(rows), HDBSCAN(min_samples=10).fit(rows)
    for share in (0.1, 0.5, 0.8, 1):
        cut = fitted.relabel(share=share)
        assert share <= np.mean(cut.radii_ <= cut.level_) == cut.share_ < share + 0.005
        assert same_partition(cut.labels_, peer.dbscan_clustering(cut.level_ * (1 + 1e-9), 10))


def test_light_rows_reach_as_far_as_their_weights_need():
    rows = blobs([100, 100], gap=6)[0]
    weights = np.repeat([1 / 16, 31 / 16], 100)
    fitted = DensityLevels(min_samples=4, min_cluster_size=1).fit(rows, sample_weight=weights)
    for eps in (0.3, 1.5, 3):
        expected = cores_of_dbscan(rows, eps, 4, weights=weights)
        assert same_partition(fitted.relabel(radius=eps).labels_, expected)


def test_a_level_of_zero_is_put_down_to_repeated_rows():
    fitted = DensityLevels().fit(np.eye(3).repeat(20, axis=0))
    assert (fitted.level_, fitted.n_clusters_) == (0, 3)
    assert "Repeated rows" in fitted.notes_[0]


def test_a_large_table_gives_areas_and_no_specks_at_busy_addresses():
    rng = np.random.default_rng(0)
    addresses = rng.uniform(15, 40, (12, 2)).repeat(25, axis=0)
    rows = np.vstack([rng.normal([[0, 0], [12, 0], [6, 9]] * 1_500), addresses])
    fitted = DensityLevels(0.2).fit(rows)
    assert (fitted.n_clusters_, fitted.min_samples_, fitted.min_cluster_size_) == (3, 26, 26)
    assert fitted.radii_.min() > 0
    assert DensityLevels(0.2, min_samples=10, min_cluster_size=10).fit(rows).n_clusters_ > 12


@pytest.mark.parametrize(
    ("n_points", "copies", "expected"),
    [(2_000, 1, (10, 10)), (10_000, 2, (100, 100)), (50_000, 5, (120, 500))],
)
def test_the_defaults_grow_with_the_rows_while_memory_allows(n_points, copies, expected):
    points = Points.from_rows(np.arange(n_points)[:, None], weights=np.full(n_points, copies))
    assert (usual_neighbors(points), usual_size(points)) == expected


def test_the_water_rises_to_part_real_peaks_but_not_one_cloud():
    rng = np.random.default_rng(0)
    cloud = rng.uniform(0, 10, (900, 2))
    assert DensityLevels().fit(cloud).share_ == pytest.approx(0.8, abs=0.01)
    towns = np.vstack([cloud, rng.normal([[3, 3], [7, 7]] * 150, 0.2)])
    assert set(DensityLevels(0.8).fit(towns).labels_[900:]) == {0}
    labels = DensityLevels().fit(towns).labels_
    assert np.median(labels[900::2]) != np.median(labels[901::2])

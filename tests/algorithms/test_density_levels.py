"""Density Levels against scikit-learn's DBSCAN and HDBSCAN, and a literal version."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import DBSCAN, HDBSCAN

from orangecontrib.density import DensityLevels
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

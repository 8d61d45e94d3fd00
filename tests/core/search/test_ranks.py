import numpy as np
import pytest

from orangecontrib.density.core.points import Points
from orangecontrib.density.core.search.distance_bounds import SparseBounds
from orangecontrib.density.core.search.radius_bounds import RadiusBounds
from orangecontrib.density.core.search.ranks import ranks
from orangecontrib.density.core.search.tree_search import TreeSearch
from tests.data import blobs

KINDS = ["blobs", "whole", "halves", "blurred", "sparse", "sparse 0/1", "sparse and far"]


def sample(kind, metric):
    rng = np.random.default_rng(0)
    rows = blobs([250, 150], 9, gap=6)[0]
    filled = rng.random((200, 400)) < 0.015
    sparse = filled * rng.standard_normal(filled.shape)
    return Points.from_rows(
        {
            "blobs": rows,
            "whole": rows.round(),
            "halves": rows.round() / 2,
            "blurred": np.vstack([rows[:200], 1e6 + rows[200:] * 1e-4]),
            "sparse": sparse * 1e40,
            "sparse 0/1": filled,
            "sparse and far": np.column_stack([sparse, np.full(200, 1e9)]),
        }[kind],
        metric,
    )


def full_lists(points):
    return TreeSearch(points.metric, points.values).nearest(points.values, len(points))


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("kind", KINDS)
def test_ranks_and_their_ranges_agree_with_the_full_lists(kind, metric):
    points, rng = sample(kind, metric), np.random.default_rng(1)
    owners, places = rng.integers(len(points), size=600), rng.integers(1, len(points), size=600)
    asked = full_lists(points)[owners, places]
    assert np.array_equal(ranks(points.search, owners, asked.indices, asked.distances), places)
    bounds = RadiusBounds(points.search, np.array([3, 10, 11, 50, 120]))
    first, last = bounds.rank_range(owners, asked.distances)
    assert ((first <= places) & (places <= last)).all()


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("kind", KINDS[-3:-1])
def test_sparse_products_find_the_same_neighbors(kind, metric):
    points = sample(kind, metric)
    search, everyone = points.search, np.arange(len(points))
    assert isinstance(search.bounds(points.values, everyone, 1e45), SparseBounds)
    expected, found = full_lists(points)[:, :20], search.nearest(points.values, 20)
    assert np.array_equal(found.indices, expected.indices)
    assert np.array_equal(found.distances, expected.distances)

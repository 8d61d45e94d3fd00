import pickle

import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import cdist

from orangecontrib.density.core.limits import InputError
from orangecontrib.density.core.points import Points
from tests.data import awkward_rows, blobs
from tests.literal import common


@given(awkward_rows())
def test_points_are_the_sorted_distinct_rows(rows):
    points = Points.from_rows(rows)
    values, of_row, counts = common.distinct(rows)
    assert np.array_equal(points.values, values)
    assert np.array_equal(points.of_row, of_row)
    assert np.array_equal(points.counts, counts)
    assert np.array_equal(points.first_row, np.unique(of_row, return_index=True)[1])


@pytest.mark.parametrize("share_of_flags", [1, 0.9, 0.5])
def test_many_columns_of_two_values_sort_as_others_do(share_of_flags):
    rng = np.random.default_rng(0)
    levels = np.where(rng.random(150) < share_of_flags, 2, 4)
    rows = (rng.random((600, 150)) < 0.02) * rng.integers(levels, size=(600, 150))
    rows = rows * rng.normal(size=150) + rng.normal(size=150)
    assert np.array_equal(Points.from_rows(rows).of_row, common.distinct(rows)[1])


@pytest.mark.parametrize("n_columns", [3, 12])
@pytest.mark.parametrize(("metric", "name"), [("manhattan", "cityblock"), ("cosine", "cosine")])
def test_other_metrics_and_their_matrices(metric, name, n_columns):
    rows = blobs([100, 100], n_columns)[0]
    matrix = cdist(rows, rows, name)
    expected = np.sort(matrix, axis=1)[:, 1:6]
    for points in (Points.from_rows(rows, metric), Points.from_rows(matrix, "precomputed")):
        assert np.allclose(points.neighbors(5).distances[points.of_row], expected)


@pytest.mark.parametrize(
    ("entry", "value", "message"),
    [
        ((0, 1), 9, "not symmetric"),
        ((0, 1), np.nan, "missing"),
        ((0, 1), -1, "below zero"),
        ((1, 1), 1, "itself"),
    ],
)
def test_bad_matrices_are_named(entry, value, message):
    matrix = 1 - np.eye(3)
    matrix[entry] = value
    with pytest.raises(InputError, match=message):
        Points.from_rows(matrix, "precomputed")


@pytest.mark.parametrize("factor", [1e300, 1e-300])
def test_extreme_magnitudes_keep_their_neighbors(factor):
    rows = blobs([40, 40])[0]
    points = Points.from_rows(rows * factor)
    assert np.array_equal(points.neighbors(4).indices, Points.from_rows(rows).neighbors(4).indices)
    assert np.array_equal(points.locate(rows * factor)[0], points.of_row)
    lengths = Points.from_rows(cdist(rows, rows) * factor, "precomputed").neighbors(4).distances
    assert lengths.max() / lengths.min() == pytest.approx(
        points.neighbors(4).distances.max() / points.neighbors(4).distances.min()
    )


def test_a_point_is_never_its_own_neighbor_when_distances_underflow():
    graph = Points.from_rows(np.array([[0], [1e-200], [2e-200], [1]])).neighbors(2)
    assert (graph.indices != np.arange(4)[:, None]).all()
    assert (graph.distances > 0).all()


def test_narrower_tables_reuse_the_search_and_pickles_drop_it():
    points = Points.from_rows(blobs([50])[0])
    wide = points.neighbors(10)
    assert np.shares_memory(points.neighbors(3).indices, wide.indices)
    assert pickle.loads(pickle.dumps(points)).known_neighbors is None

import pickle
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from orangecontrib.density.core.graph.mutual import lonely_counts, mutual_arcs
from orangecontrib.density.core.graph.shared_neighbors import shared_neighbors
from orangecontrib.density.core.limits import InputError
from orangecontrib.density.core.neighbors import ScanSearch
from orangecontrib.density.core.points import Points
from orangecontrib.density.core.search.patch_search import PatchSearch
from orangecontrib.density.core.search.screen_search import ScreenSearch
from orangecontrib.density.core.search.touching import touching_groups
from orangecontrib.density.core.search.tree_search import TreeSearch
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


@given(awkward_rows(min_rows=2), st.integers(1, 12))
def test_neighbors_mutual_and_shared_equal_their_definitions(rows, k):
    points = Points.from_rows(rows)
    d = common.distance_matrix(points.values)
    lists = common.neighbor_lists(d, k)
    graph = points.neighbors(k)
    assert graph.indices.tolist() == lists
    mutual, shared = mutual_arcs(graph), shared_neighbors(graph)
    for i, own in enumerate(lists):
        for slot, j in enumerate(own):
            both = sorted(set(own) & set(lists[j]))
            assert graph.distances[i, slot] == d[i, j]
            assert mutual[i, slot] == (i in lists[j])
            assert shared.counts[i, slot] == len(both)
            assert shared.distance_sums[i, slot] == pytest.approx(d[[i, j]][:, both].sum())


def hard_inputs(n_columns):
    rng = np.random.default_rng(0)
    cloud = blobs([1500, 1500, 600, 5], n_columns, gap=30)[0]
    yield "blobs", cloud
    yield (
        "lattice",
        rng.integers(0, round(6561 ** (1 / n_columns)), (4000, n_columns)).astype(float),
    )
    yield "far from the origin", cloud + 1e9
    yield "remote outlier", np.vstack([cloud, np.full(n_columns, 1e12)])
    yield "mixed scales", np.vstack([cloud[:1500] * 1e-7, cloud[1500:]])
    yield "huge", cloud * 1e55
    yield "tiny", cloud * 1e-55


@pytest.mark.parametrize(
    ("fast", "rows"),
    [
        pytest.param(fast, rows, id=f"{fast.__name__}, {name}")
        for fast, n_columns in [(ScreenSearch, 8), (PatchSearch, 2)]
        for name, rows in hard_inputs(n_columns)
    ],
)
@pytest.mark.parametrize("k", [1, 20])
def test_the_searches_agree_to_the_last_bit(fast, rows, k):
    points = Points.from_rows(rows)
    screen, tree = (kind(points.metric, points.values) for kind in (fast, TreeSearch))
    for queries in (points.values, points.values[::2] * 1.5, points.values[::40]):
        screened, walked = screen.nearest(queries, k), tree.nearest(queries, k)
        assert np.array_equal(screened.indices, walked.indices)
        assert np.array_equal(screened.distances, walked.distances)


def test_one_large_cloud_goes_to_the_tree():
    points = Points.from_rows(np.random.default_rng(0).random((12_000, 7)))
    found = points.neighbors(1)
    assert "_tree" in vars(points.search)
    expected = ScanSearch(points.metric, points.values).nearest(points.values[::50], 2)
    assert np.array_equal(found.indices[::50], expected.indices[:, 1:])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "precomputed"])
@pytest.mark.parametrize("n_columns", [2, 9])
def test_touching_groups_equal_their_definition(metric, n_columns):
    rng = np.random.default_rng(0)
    rows = blobs([800, 800], n_columns, gap=4)[0]
    points = Points.from_rows(cdist(rows, rows) if metric == "precomputed" else rows, metric)
    groups, origins = rng.integers(900, size=len(points)), np.arange(0, len(points), 20)
    d = points.distances(origins, np.tile(np.arange(len(points)), (len(origins), 1)))
    radii = np.sort(d)[np.arange(len(origins)), rng.integers(300, size=len(origins))]
    rows, targets = np.nonzero(d <= radii[:, None])
    expected = {
        (a, b) for a, b in zip(groups[origins[rows]], groups[targets], strict=True) if a != b
    }
    found = np.hstack(touching_groups(points.metric, points.values, groups, origins, radii))
    assert set(map(tuple, found.T)) == expected


@pytest.mark.parametrize("n_columns", [2, 4, 9])
@pytest.mark.parametrize("tied", [False, True])
def test_lonely_counts_need_no_wide_table(n_columns, tied):
    rows = np.random.default_rng(0).standard_t(2, (1500, n_columns)) * 4
    rows = rows.round() if tied else rows
    graph = Points.from_rows(rows).neighbors(210)
    expected = [(~mutual_arcs(graph[:, :k]).any(axis=1)).sum() for k in range(1, 211, 7)]
    assert list(islice(lonely_counts(Points.from_rows(rows)), 0, 210, 7)) == expected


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
    assert np.array_equal(points.locate(rows * factor), points.of_row)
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

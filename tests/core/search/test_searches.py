import numpy as np
import pytest

from orangecontrib.density.core.points import Points
from orangecontrib.density.core.search import screen_search
from orangecontrib.density.core.search.patch_search import PatchSearch
from orangecontrib.density.core.search.screen_search import ScreenSearch
from orangecontrib.density.core.search.symmetric import SymmetricScreen
from orangecontrib.density.core.search.tree_search import TreeSearch
from tests.data import blobs
from tests.literal import common


def hard_inputs(n_columns):
    rng = np.random.default_rng(0)
    cloud = blobs([2300, 700, 600, 5], n_columns, gap=30)[0]
    yield "blobs", cloud
    yield (
        "lattice",
        rng.integers(0, round(6561 ** (1 / n_columns)), (4000, n_columns)).astype(float),
    )
    yield "halves", rng.integers(0, 9, (4000, n_columns)) / 2
    yield "whole but large", np.round(cloud * 300)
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
def test_the_searches_equal_a_full_scan_to_the_last_bit(fast, rows):
    points = Points.from_rows(rows)
    searches = [kind(points.metric, points.values) for kind in (fast, TreeSearch)]
    for queries in (points.values, points.values[::2] * 1.5, points.values[::40]):
        # The scan is slow, so it vouches for the tree, and the tree for every query of the other.
        tree, some = searches[1].nearest(queries, 20), slice(None, None, 1 + len(queries) // 400)
        scanned = [common.nearest(query, points.values, 20) for query in queries[some]]
        indices, distances = zip(*scanned, strict=True)
        assert np.array_equal(tree.indices[some], indices)
        assert np.array_equal(tree.distances[some], distances)
        for search, k in [(searches[0], 1), (searches[0], 20), (searches[1], 1)]:
            found = search.nearest(queries, k)
            assert np.array_equal(found.indices, tree.indices[:, :k])
            assert np.array_equal(found.distances, tree.distances[:, :k])
        assert np.array_equal(searches[0].order(queries, 20), tree.indices)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize(
    "kind", ["one cloud", "clouds that nearly touch", "baskets", "wide baskets"]
)
def test_clouds_are_screened_by_halves_and_equal_the_tree(kind, metric, monkeypatch):
    rng = np.random.default_rng(1)
    rows = {
        "one cloud": rng.standard_normal((3100, 12)),
        "clouds that nearly touch": blobs([2500, 2500, 30], 12, gap=13)[0],
        "baskets": rng.random((2600, 40)).argsort(axis=1) < 4,
        "wide baskets": rng.random((2600, 600)) < 0.01,  # one ball holds nearly all
    }[kind]
    monkeypatch.setattr(screen_search, "_SPARSE_OVERHEAD", np.inf)  # sparse products skip clouds
    points = Points.from_rows(rows, metric)
    screened = []
    monkeypatch.setattr(
        screen_search,
        "SymmetricScreen",
        lambda *given: screened.append(1) or SymmetricScreen(*given),
    )
    some = slice(None, None, 1 + rows.shape[1] // 100)  # a tree crawls in so many columns
    expected = TreeSearch(points.metric, points.values).nearest(points.values[some], 16)
    found = points.search.nearest(points.values, 16)
    # Ties that only measuring can settle would make the second pass repeat the first.
    assert bool(screened) == ((kind, metric) != ("baskets", "cosine"))
    assert np.array_equal(found.indices[some], expected.indices)
    assert np.array_equal(found.distances[some], expected.distances)


@pytest.mark.parametrize("offset", [0, -7, 10**12])
@pytest.mark.parametrize("n_values", [2, 10, 60, 200, 3000])
def test_whole_values_of_any_size_give_the_formula_s_distances(n_values, offset):
    rows = np.random.default_rng(n_values).integers(n_values, size=(400, 12)) + offset
    points = Points.from_rows(rows)
    queries = points.values[::5] + 1
    found = points.search.nearest(queries, 50)
    expected = TreeSearch(points.metric, points.values).nearest(queries, 50)
    assert np.array_equal(found.indices, expected.indices)
    assert np.array_equal(found.distances, expected.distances)


def test_columns_of_categories_go_to_the_tree():
    rng = np.random.default_rng(0)
    codes = [np.eye(count)[rng.integers(count, size=12_000)] for count in (3, 4, 5)]
    points = Points.from_rows(np.column_stack([*codes, rng.random((12_000, 2))]))
    points.neighbors(10)
    assert points.search._tree


def test_one_large_cloud_goes_to_the_tree():
    points = Points.from_rows(np.random.default_rng(0).random((16_000, 7)))
    found = points.neighbors(1)
    assert points.search._tree
    expected = [common.nearest(query, points.values, 2)[0][1] for query in points.values[::50]]
    assert found.indices[::50, 0].tolist() == expected

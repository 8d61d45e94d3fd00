from itertools import product

import numpy as np
import pytest

from orangecontrib.density.core.points import Points
from orangecontrib.density.core.search.patch_search import PatchSearch
from orangecontrib.density.core.search.screen_search import ScreenSearch
from orangecontrib.density.core.search.tree_search import TreeSearch
from tests.data import blobs
from tests.literal import common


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
def test_the_searches_equal_a_full_scan_to_the_last_bit(fast, rows):
    points = Points.from_rows(rows)
    searches = [kind(points.metric, points.values) for kind in (fast, TreeSearch)]
    for queries in (points.values, points.values[::2] * 1.5, points.values[::40]):
        scanned = [common.nearest(query, points.values, 20) for query in queries]
        indices, distances = map(np.array, zip(*scanned, strict=True))
        for search, k in product(searches, [1, 20]):
            found = search.nearest(queries, k)
            assert np.array_equal(found.indices, indices[:, :k])
            assert np.array_equal(found.distances, distances[:, :k])


def test_one_large_cloud_goes_to_the_tree():
    points = Points.from_rows(np.random.default_rng(0).random((12_000, 7)))
    found = points.neighbors(1)
    assert "_tree" in vars(points.search)
    expected = [common.nearest(query, points.values, 2)[0][1] for query in points.values[::50]]
    assert found.indices[::50, 0].tolist() == expected

from itertools import islice

import numpy as np
import pytest

from orangecontrib.density.core.merging import neighborhoods as module
from orangecontrib.density.core.merging.neighborhoods import BoundedNeighborhoods, Neighborhoods
from orangecontrib.density.core.points import Points
from orangecontrib.density.core.search.radius_bounds import RadiusBounds
from tests.data import blobs


def sample(kind):
    rows = blobs([1100, 700, 400], 12, gap=30 if kind == "apart" else 5)[0]
    if kind == "tied":
        rows = (rows / 2).round()
    if kind == "uneven":
        rows[:1100] = 1e6 + rows[:1100] * 1e-4
    return Points.from_rows(rows, "cosine" if kind == "cosine" else "euclidean")


KINDS = ["apart", "touching", "tied", "uneven", "cosine"]


@pytest.mark.parametrize("kind", KINDS)
def test_bounds_enclose_the_radii(kind):
    points, ranks = sample(kind), np.array([1, 40, 200])
    bounds, everyone = RadiusBounds(points.search, ranks), np.arange(len(points))
    for rung, radii in enumerate(points.neighbors(200).distances[:, ranks - 1].T):
        low, high = bounds.low(everyone, rung), bounds.high(everyone, rung)
        assert ((low <= radii) & (radii <= high)).all()
        assert np.median(high / radii) < 1.01 or kind == "uneven"


@pytest.mark.parametrize("kind", KINDS)
def test_bounds_give_the_answers_of_the_table(kind, monkeypatch):
    monkeypatch.setattr(module, "_LEAST_BOUNDED", 128)
    monkeypatch.setattr(module, "_ENTRIES_AT_ONCE", 30_000)
    points = sample(kind)
    bounded, table = BoundedNeighborhoods(points, points.search), Neighborhoods(sample(kind))
    assert list(islice(bounded.lonely_counts(), 200)) == list(islice(table.lonely_counts(), 200))
    groups = np.arange(len(points)) // 500 - 1
    for k in (20, 33, 150):
        for found, expected in zip(bounded.all_mutual(k), table.all_mutual(k), strict=True):
            assert np.array_equal(found, expected)
        assert np.array_equal(bounded.arcs_between(groups, k), table.arcs_between(groups, k))

from itertools import islice

import numpy as np
import pytest

from orangecontrib.density.core.merging import neighborhoods as module
from orangecontrib.density.core.merging.neighborhoods import BoundedNeighborhoods, Neighborhoods
from orangecontrib.density.core.points import Points
from orangecontrib.density.core.search import radius_bounds
from orangecontrib.density.core.search.radius_bounds import RadiusBounds
from tests.data import blobs
from tests.literal.common import mutual_from


def sample(kind):
    rows = blobs([1100, 700, 400], 12, gap=30 if kind == "apart" else 5)[0]
    if kind == "tied":
        rows = (rows / 2).round()
    if kind == "uneven":
        rows[:1100] = 1e6 + rows[:1100] * 1e-4
    if kind == "sparse":
        rng = np.random.default_rng(0)
        rows = rng.random((len(rows), 400)) * (rng.random((len(rows), 400)) < 0.025)
    return Points.from_rows(rows, "cosine" if kind == "cosine" else "euclidean")


KINDS = ["apart", "touching", "tied", "uneven", "cosine", "sparse"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("many", [0, np.inf], ids=["by points", "by whole balls"])
def test_bounds_enclose_the_radii(kind, many, monkeypatch):
    monkeypatch.setattr(radius_bounds, "_MANY_CANDIDATES", many)
    points, ranks = sample(kind), np.array([1, 40, 200])
    bounds, everyone = RadiusBounds(points.search, ranks), np.arange(len(points))
    for level, radii in enumerate(points.neighbors(200).distances[:, ranks - 1].T):
        low, high = bounds.low(everyone, level), bounds.high(everyone, level)
        assert ((low <= radii) & (radii <= high)).all()
        assert np.median(high / radii) < 1.01 or kind == "uneven"


@pytest.mark.parametrize("kind", KINDS)
def test_both_ways_give_the_answers_of_the_full_lists(kind, monkeypatch):
    monkeypatch.setattr(module, "_LEAST_BOUNDED", 128)
    monkeypatch.setattr(module, "_ENTRIES_AT_ONCE", 30_000)
    lists, points = sample(kind).neighbors(200).indices, sample(kind)
    least_k, groups = mutual_from(lists), np.arange(len(points)) // 500 - 1
    lonely = [(least_k.min(axis=1) > k).sum() for k in range(1, 201)]
    for way in BoundedNeighborhoods(points, points.search), Neighborhoods(sample(kind)):
        assert list(islice(way.lonely_counts(), 200)) == lonely
        for k in (20, 33, 150):
            centers, near = way.all_mutual(k)
            assert np.array_equal(centers, np.flatnonzero((least_k[:, :k] <= k).all(axis=1)))
            assert np.array_equal(np.sort(near), np.sort(lists[centers, :k]))
            own, seen = groups[:, None], groups[lists[:, :k]]
            tails, slots = np.nonzero((own != seen) & (own >= 0) & (seen >= 0))
            assert np.array_equal(way.arcs_between(groups, k), (tails, lists[tails, slots]))

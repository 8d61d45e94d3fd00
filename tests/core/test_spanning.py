import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, squareform

from orangecontrib.density.core.points import Points
from orangecontrib.density.core.spanning import tree as spanning
from orangecontrib.density.core.spanning.facing import depths_behind_fronts, distance_bounds
from orangecontrib.density.core.spanning.lowest_arc import lowest_arc
from tests.data import blobs


def all_levels(points, radii):
    everyone = np.arange(len(points))
    distances = points.distances(everyone, np.tile(everyone, (len(points), 1)))
    return np.maximum(distances, np.maximum.outer(radii, radii))


def members_of(points, blob):
    return [np.flatnonzero(blob[points.first_row] == group) for group in np.unique(blob)]


@pytest.mark.parametrize("n_columns", [2, 9])
@pytest.mark.parametrize("gap", [0, 5, 50])
@pytest.mark.parametrize("size", [40, 900])
def test_least_distance_between_large_sets(n_columns, gap, size):
    rows, blob = blobs([size, 3000], n_columns, gap)
    points = Points.from_rows(rows)
    found = lowest_arc(points, np.zeros(len(points)), *members_of(points, blob))
    assert found.level == pytest.approx(cdist(rows[blob == 0], rows[blob == 1]).min(), rel=1e-12)


@pytest.mark.parametrize("size", [20, 400])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_between_parallel_lattices_the_lowest_pair_of_points_wins(size, metric):
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.integers(40, size=(size + 4000, 2)), np.arange(size + 4000) < size])
    points = Points.from_rows(rows, metric)
    first, second = members_of(points, rows[:, 2])
    radii = np.zeros(len(points))
    levels = all_levels(points, radii)[np.ix_(first, second)]
    ties = [sorted((first[a], second[b])) for a, b in np.argwhere(levels == 1)]
    assert len(ties) > 5
    assert lowest_arc(points, radii, first, second) == (1, *min(ties))


@pytest.mark.parametrize(("metric", "most"), [("euclidean", 30), ("manhattan", 1500)])
def test_far_apart_groups_face_each_other_with_a_few_points(metric, most):
    rows, blob = blobs([1000, 1000], 3, gap=200)
    points = Points.from_rows(rows, metric)
    first, second = members_of(points, blob)
    own, other, gap = depths_behind_fronts(points, points.metric, first, second)
    least = lowest_arc(points, np.zeros(len(points)), first, second).level
    assert 2 <= np.count_nonzero(np.append(own, other) + gap <= least) < most


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "precomputed"])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_bounds_stay_below_the_distances_between_groups(metric, offset):
    rows, blob = blobs([60, 1, 30, 5], 3, gap=9)
    rows += offset
    points = Points.from_rows(cdist(rows, rows) if metric == "precomputed" else rows, metric)
    groups, levels = members_of(points, blob), all_levels(points, np.zeros(len(points)))
    least = np.array([[levels[np.ix_(a, b)].min() for b in groups] for a in groups])
    bounds = distance_bounds(points, groups)
    assert (bounds < least).all()
    if metric != "cosine":  # seen from the origin, these groups overlap
        assert bounds.sum() > 0.7 * least.sum()


def layouts():
    rng = np.random.default_rng(0)
    along, angle = rng.standard_normal(1500), rng.uniform(0, 2 * np.pi, 1500)
    level = rng.integers(3, size=1500)
    yield "parallel lines", np.column_stack([level, along])
    yield "nested rings", np.column_stack([np.cos(angle), np.sin(angle)]) * (1 + level[:, None])
    codes = [np.eye(count)[rng.integers(count, size=1500)] for count in (3, 4, 5)]
    yield "categories", np.column_stack([*codes, along / 8])
    yield "far apart", blobs([700, 500, 290, 10], 12, gap=40)[0]


@pytest.mark.parametrize("rows", [pytest.param(rows, id=name) for name, rows in layouts()])
@pytest.mark.parametrize("pairs_per_point", [16, 0])
@pytest.mark.parametrize("rank", [0, 5])
def test_the_tree_has_the_levels_of_scipys_linkage(rows, pairs_per_point, rank, monkeypatch):
    monkeypatch.setattr(spanning, "_PAIRS_PER_POINT", pairs_per_point)
    points = Points.from_rows(rows)
    graph = points.neighbors(8, include_self=True)
    radii = graph.distances[:, rank]
    lows, highs, found = spanning.spanning_tree(points, np.arange(len(points)), radii, graph)
    levels = all_levels(points, radii)
    assert np.array_equal(found, linkage(squareform(levels, checks=False))[:, 2])
    assert np.array_equal(found, levels[lows, highs])

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density.core.auto import bottlenecks
from orangecontrib.density.core.auto.clouds import are_plain_clouds
from orangecontrib.density.core.auto.gaps import clean_gaps
from orangecontrib.density.core.auto.mixtures import Axes
from orangecontrib.density.core.auto.sample import Sample, priority_sample
from orangecontrib.density.core.auto.valleys import Landscape, dip_between_centers
from orangecontrib.density.core.points import Points
from orangecontrib.density.core.scores.contingency import agreement
from tests.data import blobs, same_partition


def stages(rows, k=12):
    points, mass = Points.from_rows(rows), np.ones(len(rows))
    graph = points.neighbors(k)
    return points, graph, mass, bottlenecks.Patches.of(points, graph, mass, 3)


def test_a_priority_sample_keeps_heavy_items_and_the_total():
    weights = np.ones(50_000, dtype=int)
    weights[[7, 40_000]] = 5_000
    chosen, estimates = priority_sample(weights, 2_000)
    assert len(chosen) == 2_000
    assert estimates[np.isin(chosen, [7, 40_000])].tolist() == [5_000, 5_000]
    assert estimates.sum() == pytest.approx(weights.sum(), rel=0.06)


def test_every_point_knows_its_nearest_sampled_point():
    points = Points.from_rows(blobs([300, 200])[0])
    sample = Sample.of(points, 50)
    distances = cdist(points.values, sample.points.values)
    assert np.array_equal(sample.nearest, distances.argmin(axis=1))
    assert np.allclose(sample.distance, distances.min(axis=1))


@pytest.mark.parametrize("seed", range(3))
def test_merging_matches_a_search_over_all_pairs(seed):
    _, graph, mass, patches = stages(blobs([60, 50], gap=3, seed=seed)[0])
    flow = np.zeros((len(graph), len(graph)))
    np.put_along_axis(flow, graph.indices, bottlenecks._flow(graph, mass), axis=1)
    flow += flow.T
    tree = bottlenecks.Bottlenecks.of(graph, mass, patches).tree
    labels = patches.labels.copy()

    def normalized_cut(pair):
        sides = [labels == group for group in pair]
        cut = flow[np.ix_(*sides)].sum()
        return cut and sum(cut / flow[side].sum() + 0.1 / side.sum() for side in sides)

    for count in range(len(patches.tops) - 1, 0, -1):
        kept, gone = max(combinations(set(labels), 2), key=normalized_cut)
        labels[labels == gone] = kept
        assert same_partition(tree.cut(count)[patches.labels], labels)


def test_valleys_deepen_as_groups_part():
    def depth(gap):
        points, graph, mass, _ = stages(blobs([500, 500], gap=gap)[0], 32)
        landscape = Landscape.of(graph, mass, 16)
        assert landscape.dimension == pytest.approx(2, abs=0.25)
        return landscape.valley_depth((points.values[:, 0] > gap / 2).astype(int))

    assert depth(0) < 0.5 < depth(4) < depth(6) <= depth(30) == 3


def test_a_clean_gap_parts_groups_but_not_a_stray_row():
    line = np.append(np.arange(50.0), np.arange(53.0, 100))[:, None]
    _, graph, _, patches = stages(line)
    [(labels, evidence)] = clean_gaps(graph, 12, patches.peaks)
    assert same_partition(labels, line[:, 0] > 50)
    assert evidence == pytest.approx(3 * np.log(97) / np.log(100))
    _, graph, _, patches = stages(np.append(np.arange(50.0), 90)[:, None])
    assert clean_gaps(graph, 12, patches.peaks) == []


def test_plain_clouds_are_symmetric_and_have_no_dip():
    rng = np.random.default_rng(0)
    pair, labels = blobs([500, 500], 6, gap=4)

    def plain(rows, labels=0 * labels):
        points = Points.from_rows(rows)
        return are_plain_clouds(Sample.of(points, 1000), labels[points.first_row])

    assert plain(rng.normal(size=(1000, 6)))
    assert plain(rng.uniform(size=(1000, 6)))
    assert plain(pair, labels)
    assert not plain(pair)
    assert plain(rng.exponential(size=(1000, 6)))
    assert not plain(blobs([900, 100], 6, gap=6)[0] @ np.linalg.qr(rng.normal(size=(6, 6)))[0])


def test_a_dip_needs_two_groups_and_enough_rows():
    def dip(size, gap):
        rows = blobs([size, size], 5, gap=gap)[0]
        return dip_between_centers(rows, np.ones(2 * size), (rows[:, 0] > gap / 2).astype(int))

    assert dip(500, 0) < 0 < dip(500, 4) < dip(500, 8)
    assert dip(8, 4) < 0


@pytest.mark.parametrize("n_clusters", [1, 2, 7])
def test_agreement_is_the_adjusted_rand_index(n_clusters):
    first, other = np.random.default_rng(0).integers(n_clusters, size=(2, 90))
    for second in (first, other, np.append(first[:60], other[60:]), 0 * first):
        assert agreement(first, second) == pytest.approx(adjusted_rand_score(first, second))


def test_refining_moves_a_boundary_to_the_valley():
    rows, labels = blobs([400, 400], 3, gap=6)
    refined = Axes.of(rows, np.ones(800)).refine((rows[:, 0] > 1).astype(int))
    assert np.mean(refined == labels) > 0.99


def test_the_silhouette_matches_its_pairwise_definition():
    rows, labels = blobs([30, 20], 3, gap=4)
    squared = cdist(rows, rows, "sqeuclidean")
    to_cluster = np.sqrt([squared[:, labels == cluster].mean(axis=1) for cluster in (0, 1)])
    own, other = np.choose(labels, to_cluster), np.choose(1 - labels, to_cluster)
    expected = np.mean((other - own) / np.maximum(own, other))
    assert Axes.of(rows, np.ones(50)).silhouette(labels) == pytest.approx(expected)

from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.stats import multivariate_normal
from sklearn.cluster import KMeans

from orangecontrib.density.core.points import Points
from orangecontrib.density.judge import mixtures
from orangecontrib.density.judge.bottlenecks import Basins, Bottlenecks, flow
from orangecontrib.density.judge.gaussians import Gaussians, Start
from orangecontrib.density.judge.mixtures import Ward, k_means
from orangecontrib.density.judge.spanning import Linkage, SpanningTree
from orangecontrib.density.judge.spectral import diffusion_map
from tests.data import blobs, same_partition


def stages(rows, k=12):
    points, mass = Points.from_rows(rows), np.ones(len(rows))
    graph = points.neighbors(k)
    return points, graph, mass, Basins.of(points, graph, mass, 3)


def spanning_tree(rows):
    points, graph, mass, basins = stages(rows, len(rows) - 1)
    return points, SpanningTree.of(graph, basins.peaks, 0 * mass)


@pytest.mark.parametrize("seed", range(3))
def test_merging_basins_matches_a_search_over_all_pairs(seed):
    _, graph, mass, basins = stages(blobs([60, 50], gap=3, seed=seed)[0])
    flows = np.zeros((len(graph), len(graph)))
    np.put_along_axis(flows, graph.indices, flow(graph, mass), axis=1)
    flows += flows.T
    bottlenecks = Bottlenecks.of(graph, mass, basins)
    labels = basins.labels.copy()

    def normalized_cut(pair):
        sides = [labels == group for group in pair]
        cut = flows[np.ix_(*sides)].sum()
        return cut and sum(cut / flows[side].sum() + 0.1 / side.sum() for side in sides)

    for count in range(len(basins.tops) - 1, 0, -1):
        kept, gone = max(combinations(set(labels), 2), key=normalized_cut)
        labels[labels == gone] = kept
        assert same_partition(bottlenecks.cut(count), labels)


def test_cutting_the_longest_edges_is_single_linkage():
    points, tree = spanning_tree(blobs([40, 30], gap=3)[0])
    merges = linkage(points.values, "single")
    for count in range(1, 71):
        expected = cut_tree(merges, count).ravel()
        assert same_partition(Linkage.by_length(tree, 1).cut(count), expected)


def test_linkage_can_overlook_a_stray_row():
    points, tree = spanning_tree(np.r_[0:50, 53:100, 150.0][:, None])
    along = points.values[:, 0]
    assert same_partition(Linkage.by_length(tree, 1).cut(2), along > 100)
    for ranked in (Linkage.by_length(tree, 3), Linkage.by_excess(tree)):
        assert same_partition(ranked.cut(2), along > 50)
        assert ranked.jumps.argmax() == 0


def test_weighted_ward_is_scipys_on_repeated_rows():
    rng = np.random.default_rng(0)
    rows, repeats = rng.normal(size=(60, 3)), rng.integers(1, 4, 60)
    ward = Ward.of(rows, repeats / repeats.sum())
    merges = linkage(rows.repeat(repeats, axis=0), "ward")
    for count in range(1, 61):
        labels = ward.tree.cut(count)[ward.cells].repeat(repeats)
        assert same_partition(labels, cut_tree(merges, count).ravel())


def test_k_means_is_scikit_learns(monkeypatch):
    monkeypatch.setattr(mixtures, "ROUNDS", 100)
    monkeypatch.setattr(mixtures, "SETTLED", 1e-9)
    rows = blobs([80, 70, 60], 3, gap=3)[0]
    weights, starts = np.random.default_rng(0).uniform(1, 3, 210), rows[::50]
    expected = KMeans(5, init=starts, tol=0).fit_predict(rows, sample_weight=weights)
    assert np.array_equal(k_means(rows, weights, starts), expected)


def test_a_round_of_the_mixture_matches_gaussian_densities(monkeypatch):
    monkeypatch.setattr("orangecontrib.density.judge.gaussians.ROUNDS", 1)
    rows = blobs([300, 200], 3, gap=2)[0]
    start = (rows[:, 0] + rows[:, 1] > 1).astype(int)
    parts = [rows[start == cluster] for cluster in (0, 1)]
    scatters = [np.cov(part.T, bias=True) * len(part) for part in parts]
    densities = [
        len(part)
        * multivariate_normal(
            part.mean(axis=0), (scatter + 3 * sum(scatters) / 500) / (len(part) + 3)
        ).pdf(rows)
        for part, scatter in zip(parts, scatters, strict=True)
    ]
    (refined,) = Gaussians.of(rows, np.full(500, 1 / 500)).refine([Start(start, 0)])
    assert np.array_equal(refined, np.argmax(densities, axis=0))


def test_refining_moves_a_boundary_to_the_valley():
    rows, labels = blobs([400, 400], 3, gap=6)
    start = Start((rows[:, 0] > 1).astype(int), 0.5)
    (refined,) = Gaussians.of(rows, np.full(800, 1 / 800)).refine([start])
    assert np.mean(refined == labels) > 0.99


def test_the_diffusion_map_puts_separate_groups_at_right_angles():
    rows, labels = blobs([100, 80, 60], 10, gap=20)
    points, graph, _, _ = stages(rows)
    placed = diffusion_map(graph)[points.of_row]
    assert np.allclose(placed @ placed.T, labels == labels[:, None], atol=0.1)


def test_mixtures_fitted_side_by_side_are_those_fitted_alone():
    rng = np.random.default_rng(0)
    rows = blobs([700, 600, 500], 4, gap=4)[0]
    gaussians = Gaussians.of(rows, np.full(1800, 1 / 1800))
    ranks = rows[:, 0].argsort().argsort()
    starts = [Start(ranks * count // 1800, rng.random()) for count in (2, 3, 9, 27, 20, 35, 4)]
    for start, labels in zip(starts, gaussians.refine(starts), strict=True):
        assert np.array_equal(labels, gaussians.refine([start])[0])

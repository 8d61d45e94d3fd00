import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density.core.points import Points
from orangecontrib.density.judge.redrawing import redrawn
from orangecontrib.density.judge.sample import Sample

TRUTH = np.arange(16).repeat(800)
CENTERS = np.column_stack(np.divmod(TRUTH, 4))


def sampled(rows):
    points = Points.from_rows(rows)
    return Sample.of(points, 800), TRUTH[points.first_row]


def blobs_on_a_grid(gap, seed=0):
    return sampled(np.random.default_rng(seed).normal(gap * CENTERS) * [1, 5])


@pytest.mark.parametrize("seed", range(3))
def test_the_boundaries_come_near_the_best_that_there_are(seed):
    sample, truth = blobs_on_a_grid(5, seed)
    best = (sample.whole.values / [5, 25]).round().clip(0, 3) @ [4, 1]
    rough = truth[sample.chosen]
    before, after = (
        1 - adjusted_rand_score(best, labels)
        for labels in (rough[sample.nearest], redrawn(sample, rough, may_split=True))
    )
    assert after < before / 2


def test_two_groups_in_one_cluster_are_parted_unless_the_count_is_fixed():
    sample, truth = blobs_on_a_grid(8)
    joined = truth[sample.chosen].clip(0, 14)
    assert adjusted_rand_score(truth, redrawn(sample, joined, may_split=True)) > 0.99
    assert redrawn(sample, joined, may_split=False).max() == 14


def test_rings_within_rings_are_left_alone():
    angle = np.random.default_rng(0).uniform(0, 2 * np.pi, len(TRUTH))
    rows = np.column_stack([np.cos(angle), np.sin(angle)]) * (1 + TRUTH % 2)[:, None]
    sample, truth = sampled(rows + 6 * np.column_stack(np.divmod(TRUTH // 2, 3)))
    assert redrawn(sample, truth[sample.chosen], may_split=True) is None


def test_spiral_arms_are_left_alone():
    along = np.random.default_rng(0).uniform(0, 4 * np.pi, len(TRUTH))
    angle = along + np.pi * TRUTH / 8
    sample, truth = sampled(np.column_stack([np.cos(angle), np.sin(angle)]) * (2 + along[:, None]))
    assert redrawn(sample, truth[sample.chosen], may_split=True) is None

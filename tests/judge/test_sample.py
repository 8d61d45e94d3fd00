import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from orangecontrib.density.core.points import Points
from orangecontrib.density.judge.axes import normal_scores
from orangecontrib.density.judge.sample import Sample, priority_sample
from tests.data import blobs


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


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_the_axes_keep_the_distances(metric):
    rows = blobs([60, 50], 4)[0]
    points = Points.from_rows(cdist(rows, rows) if metric == "precomputed" else rows, metric)
    axes = Sample.of(points, 200).axes[points.of_row]
    assert axes.shape == rows.shape
    assert np.allclose(pdist(axes), pdist(rows) / rows.var(axis=0).sum() ** 0.5)


def test_normal_scores_undo_skew_and_spread_ties():
    plain = np.random.default_rng(0).normal(size=2_000)
    columns = np.column_stack([np.exp(2 * plain), plain > 0])
    scores = normal_scores(columns, np.full(2_000, 1 / 2_000))
    assert np.corrcoef(scores[:, 0], plain)[0, 1] > 0.995
    assert np.allclose(np.sort(scores[:, 0]), np.sort(scores[:, 1]))
    assert scores[plain > 0, 1].min() > scores[plain <= 0, 1].max()


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_the_landscape_has_the_dimension_of_the_data_not_of_the_table(dimension):
    rng = np.random.default_rng(0)
    rows = rng.random((2_000, dimension)) @ np.eye(dimension, 5)
    landscape = Sample.of(Points.from_rows(rows), 2_000).landscape
    assert landscape.dimension == pytest.approx(dimension, rel=0.15)

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density.core.points import Points
from orangecontrib.density.judge.islands import find_islands
from orangecontrib.density.judge.judge import CLEAR_SUPPORT, Judge
from orangecontrib.density.judge.network import FITTED, fitted_network
from tests.data import blobs, same_partition


def supports(rows, *labelings):
    points = Points.from_rows(rows)
    judge = Judge.of(points)
    return [judge.support(labels[points.first_row].astype(int)) for labels in labelings]


def test_support_is_near_the_true_agreement_of_any_labels():
    rows, labels = make_moons(600, noise=0.06, random_state=0)
    rng = np.random.default_rng(0)
    labelings = [
        labels,
        KMeans(2, random_state=0).fit_predict(rows),
        KMeans(8, random_state=0).fit_predict(rows),
        np.where(rng.random(600) < 0.3, -1, labels),
        rng.integers(3, size=600),
        np.arange(600),
        np.zeros(600),
        np.full(600, -1),
    ]
    expected = [adjusted_rand_score(labels, found) for found in labelings]
    assert supports(rows, *labelings) == pytest.approx(expected, abs=0.1)


def test_a_plain_cloud_supports_one_cluster_and_no_split():
    rows = np.random.default_rng(0).normal(size=(500, 3))
    whole, halves = supports(rows, np.zeros(500), rows[:, 0] > 0)
    assert whole > 0.7
    assert halves < 0.2


def test_a_split_by_an_unrelated_category_has_less_support_than_the_groups():
    rng = np.random.default_rng(0)
    labels, category = rng.integers(3, size=600), rng.integers(2, size=600)
    numbers = rng.normal(4 * np.eye(3)[labels].repeat(2, axis=1))
    rows = np.column_stack([numbers / numbers.std(axis=0), np.eye(2)[category] / 2])
    groups, copied = supports(rows, labels, category)
    assert copied < 0.2 < CLEAR_SUPPORT < groups


def test_the_true_count_is_the_likeliest():
    counts = Judge.of(Points.from_rows(blobs([50] * 4)[0])).likely_counts()
    assert counts[0] == 4
    assert min(counts) == 2


def test_a_single_point_is_surely_one_cluster():
    assert supports(np.ones((3, 2)), np.zeros(3)) == [1]


def test_islands_are_found_only_where_there_are_hundreds():
    rows, labels = blobs([12] * 300, gap=40)
    points = Points.from_rows(rows)
    assert same_partition(find_islands(points)[points.of_row], labels)
    assert find_islands(Points.from_rows(blobs([120] * 30, gap=40)[0])) is None
    assert find_islands(Points.from_rows(blobs([3_600])[0])) is None


def test_the_fitted_numbers_are_read_as_they_were_written():
    assert fitted_network().to_text() == FITTED.read_text(encoding="utf-8")

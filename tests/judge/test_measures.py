import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density.core.points import Points
from orangecontrib.density.judge.measures import Gauge
from orangecontrib.density.judge.pool import Family, Pool, Proposers
from orangecontrib.density.judge.sample import Sample
from tests.data import blobs


def measured(rows, labels):
    points = Points.from_rows(rows)
    gauge = Gauge(Proposers(Sample.of(points, len(rows))))
    return gauge.of_clustering(labels[points.first_row].astype(int)) | gauge.of_data()


@pytest.fixture(scope="module")
def ever_further_apart():
    pairs = ((blobs([500, 500], gap=gap)[0], gap) for gap in (0, 3.5, 6))
    return [measured(rows, rows[:, 0] > gap / 2) for rows, gap in pairs]


@pytest.mark.parametrize(
    "name", ["valley", "rim", "dip", "sure dip", "separation", "gap", "modularity", "likelihood"]
)
def test_a_measure_rises_as_groups_part(ever_further_apart, name):
    one_cloud, touching, apart = (measures[name] for measures in ever_further_apart)
    assert one_cloud < touching < apart


def test_the_silhouette_matches_its_pairwise_definition():
    rows, labels = blobs([30, 20], 3, gap=4)
    squared = cdist(rows, rows, "sqeuclidean")
    to_cluster = np.sqrt([squared[:, labels == cluster].mean(axis=1) for cluster in (0, 1)])
    own, other = np.choose(labels, to_cluster), np.choose(1 - labels, to_cluster)
    expected = np.mean((other - own) / np.maximum(own, other))
    assert measured(rows, labels)["silhouette"] == pytest.approx(expected)


def test_the_cut_fraction_counts_arcs_against_chance():
    rows, labels = blobs([60, 40], gap=2)
    nearest = cdist(rows, rows).argsort(axis=1)[:, 1:17]
    fraction, gini = np.mean(labels[nearest] != labels[:, None]), 1 - 0.6**2 - 0.4**2
    assert np.exp(measured(rows, labels)["cut"]) == pytest.approx(fraction / gini + 1e-3)


def test_a_skewed_cloud_gains_no_likelihood_on_its_normal_scores():
    rows = np.random.default_rng(0).lognormal(size=(1_000, 4))
    measures = measured(rows, rows.max(axis=1) > 4)
    assert measures["rank likelihood"] < 0.1 < 1 < measures["likelihood"]


def test_a_pool_keeps_each_partition_once_with_its_proposers():
    proposals = [
        (Family.LINKAGE, np.array([0, 0, 1, 1])),
        (Family.K_MEANS, np.array([3, 3, 0, 0])),
        (Family.K_MEANS, np.array([2, 2, 2, 2])),
        (Family.K_MEANS, np.array([2, 1, 0, 0])),
    ]
    pool = Pool.of(proposals, np.full(4, 0.25))
    assert pool.labelings.tolist() == [[0, 0, 1, 1], [0, 1, 2, 2]]
    assert pool.proposed_by.sum(axis=1).tolist() == [2, 1]


def test_agreements_are_the_adjusted_rand_index_of_much_repeated_rows():
    rng = np.random.default_rng(0)
    base, repeats = rng.integers(6, size=50), rng.integers(200, 900, 50)
    labelings = [base, base // 2, np.where(rng.random(50) < 0.3, 6, base)]
    pool = Pool.of(((Family.LINKAGE, labels) for labels in labelings), repeats / repeats.sum())
    rows = [labels.repeat(repeats) for labels in labelings]
    expected = [[adjusted_rand_score(first, second) for second in rows] for first in rows]
    assert np.allclose(pool.agreements, expected, atol=1e-3)
    assert np.allclose(pool.agreement_with(base // 2), expected[1], atol=1e-3)

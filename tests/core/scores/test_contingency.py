import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density.core.labels import NOISE
from orangecontrib.density.core.scores.contingency import REST, Contingency, agreement


def test_contingency_forms_a_diagonal_joins_small_groups_and_puts_noise_last():
    reference = np.array([0, 0, NOISE, 2, 2, 2, 2, 2])
    labels = np.array([5, 5, 5, NOISE, 1, 3, 3, 0])
    table = Contingency.of(reference, labels, limit=2)
    assert table.classes.tolist() == [0, 2, NOISE]
    assert table.clusters.tolist() == [5, 3, REST, NOISE]
    assert table.counts.tolist() == [[2, 0, 0, 0], [0, 2, 2, 1], [1, 0, 0, 0]]
    assert table.rows_in(table.counts == 2).tolist() == [0, 1, 4, 5, 6, 7]


@pytest.mark.parametrize("n_clusters", [1, 2, 7])
def test_agreement_is_the_adjusted_rand_index(n_clusters):
    first, other = np.random.default_rng(0).integers(n_clusters, size=(2, 90))
    for second in (first, other, np.append(first[:60], other[60:]), 0 * first):
        assert agreement(first, second) == pytest.approx(adjusted_rand_score(first, second))

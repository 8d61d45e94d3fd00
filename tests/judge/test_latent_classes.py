import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density import AutoCluster, AutoPreprocessor
from orangecontrib.density.core.points import Points
from orangecontrib.density.judge.judge import sample_to_judge
from orangecontrib.density.judge.latent import LatentClasses


def answers(seed, n_classes, n_rows=400, n_items=10):
    rng = np.random.default_rng(seed)
    labels, chances = (
        rng.integers(n_classes, size=n_rows),
        rng.dirichlet([0.6] * 3, (n_classes, n_items)),
    )
    codes = (rng.random((n_rows, n_items, 1)) > chances[labels].cumsum(axis=2)).sum(axis=2)
    return np.array(list("abc"))[codes], labels


def test_the_fit_reaches_the_likelihood_of_its_own_classes_counted_by_hand():
    table, truth = answers(0, 3)
    points = Points.from_rows(AutoPreprocessor().fit_transform(table))
    classes = LatentClasses.of(sample_to_judge(points))
    assert len(classes.starts) == 10  # the one-hot columns are known for categories again
    labels, likelihood = classes.fit(np.arange(len(points)) % 3)
    labels, chances = labels[points.of_row], np.zeros(len(table))
    for own in (table[labels == label] for label in range(3)):
        chances += len(own) / len(table) * (own == table[:, None]).mean(axis=1).prod(axis=1)
    assert likelihood == pytest.approx(np.log(chances).mean(), abs=0.05)
    assert adjusted_rand_score(truth, labels) > 0.85


@pytest.mark.parametrize("n_classes", [1, 3])
def test_independent_answers_are_one_group_and_kinds_of_people_are_found(n_classes):
    tables = (answers(seed, n_classes)[0] for seed in range(6))
    counts = [AutoCluster().fit(AutoPreprocessor().fit_transform(t)).n_clusters_ for t in tables]
    assert counts.count(n_classes) >= 5


def test_few_rows_of_whole_numbers_make_no_crumbs():
    draws = (np.random.default_rng(seed).normal(30, 3, (30, 1 + seed % 2)) for seed in range(20))
    counts = [AutoCluster().fit(rows.round()).n_clusters_ for rows in draws]
    assert counts.count(1) >= 16
    assert max(counts) <= 5

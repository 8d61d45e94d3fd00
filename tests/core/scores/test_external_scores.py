from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from orangecontrib.density.core.labels import NOISE
from orangecontrib.density.core.scores import external_scores as scores
from orangecontrib.density.core.scores.external_scores import (
    AVERAGES,
    adjusted_rand,
    external_scores,
)


@st.composite
def labelings(draw):
    """A reference of at least two classes, and clusters that partly follow it."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n_rows = draw(st.sampled_from([8, 15, 60, 3000]))
    reference = np.r_[0, 1, rng.integers(rng.integers(2, 5), size=n_rows)]
    random = rng.integers(rng.integers(1, 7), size=len(reference))
    return reference, np.where(rng.random(len(reference)) < rng.random() - 0.3, reference, random)


@given(labelings(), st.sampled_from(list(AVERAGES)), st.sampled_from(list(AVERAGES)))
def test_external_scores_equal_scikit_learn(pair, for_nmi, for_ami):
    found = external_scores(*pair, nmi_average=for_nmi, ami_average=for_ami).values
    expected = {
        "ari": metrics.adjusted_rand_score(*pair),
        "fmi": metrics.fowlkes_mallows_score(*pair),
        "nmi": metrics.normalized_mutual_info_score(*pair, average_method=for_nmi),
        "ami": metrics.adjusted_mutual_info_score(*pair, average_method=for_ami),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-9)


@given(labelings())
def test_matching_is_the_most_accurate_and_then_has_the_best_recall(pair):
    table = metrics.cluster.contingency_matrix(*pair)
    n_classes = len(table)
    padded = np.pad(table, [(0, 0), (0, max(0, n_classes - table.shape[1]))])
    hits = [padded[range(n_classes), p] for p in permutations(range(padded.shape[1]), n_classes)]
    best = max((hit.sum() / table.sum(), (hit / table.sum(axis=1)).mean()) for hit in hits)
    found = external_scores(*pair).values
    assert (found["accuracy"], found["recall"]) == pytest.approx(best)


def test_a_split_class_is_pure_but_not_accurate():
    found = external_scores(np.repeat([0, 1], [6, 2]), np.repeat([0, 1, 2], [4, 2, 2])).values
    assert found["purity"] == 1
    assert found["accuracy"] == 6 / 8
    assert found["recall"] == pytest.approx((4 / 6 + 1) / 2)
    assert found["f_measure"] == pytest.approx(6 / 8 * 0.8 + 2 / 8)


@pytest.mark.parametrize(
    ("noise", "reference", "labels"),
    [
        ("cluster", [0, 0, 0, 1, 1, 1], [0, 0, 7, 1, 1, 7]),
        ("singletons", [0, 0, 0, 1, 1, 1], [0, 0, 7, 1, 1, 8]),
        ("ignore", [0, 0, 1, 1], [0, 0, 1, 1]),
    ],
)
def test_noise_rules_and_missing_classes(noise, reference, labels):
    pair = np.array([0, 0, 0, 1, 1, 1, NOISE]), np.array([0, 0, NOISE, 1, 1, NOISE, 0])
    expected = external_scores(np.array(reference), np.array(labels)).values
    assert external_scores(*pair, noise).values == pytest.approx(expected)
    assert adjusted_rand(*pair, noise) == pytest.approx(
        metrics.adjusted_rand_score(reference, labels)
    )


def test_nothing_to_compare_gives_a_note_and_no_scores():
    classes, noise = np.array([0, 1, 1]), np.full(3, NOISE)
    for found in [
        external_scores(noise, classes),
        external_scores(classes, noise, "ignore"),
        external_scores(np.zeros(3, int), classes),
    ]:
        assert not found.values
        assert found.notes
    assert np.isnan(adjusted_rand(noise, classes))
    with pytest.raises(ValueError, match="noise must be"):
        adjusted_rand(classes, classes, "drop")


@pytest.mark.parametrize("average", AVERAGES)
def test_many_singletons_need_no_dense_table(average):
    rows = np.arange(60_000)  # its square overflows 32 bits
    found = external_scores(rows % 3, rows, ami_average=average).values
    assert (found["ari"], found["ami"], found["fmi"], found["purity"]) == (0, 0, 0, 1)
    assert found["accuracy"] == 3 / len(rows)
    both = external_scores(rows, rows[::-1], ami_average=average)
    assert both.values["ami"] == 1
    assert "accuracy" not in both.values
    assert "too many" in both.notes[0]


def test_chance_agreement_of_thousands_of_groups_is_near_zero():
    reference, labels = np.random.default_rng(0).integers(2000, size=(2, 50_000))
    found = external_scores(reference, labels).values
    assert found["nmi"] > 0.5
    assert found["ami"] == pytest.approx(0, abs=0.002)


def test_matching_limit_leaves_the_other_scores(monkeypatch):
    monkeypatch.setattr(scores, "MAX_MATCHING_CELLS", 3)
    found = external_scores(np.array([0, 0, 1, 1]), np.array([0, 0, 1, 1])).values
    assert found == pytest.approx(
        dict.fromkeys(["ari", "ami", "nmi", "fmi", "f_measure", "purity"], 1)
    )


@pytest.mark.parametrize("labels", [[0], [0, 0, 0], [0, 1, 2]])
def test_equal_labelings_with_no_pairs_to_tell_apart_have_an_ari_of_one(labels):
    assert adjusted_rand(np.array(labels), np.array(labels)) == 1

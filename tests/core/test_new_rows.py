"""Labeling by prototypes, and their corrections."""

import numpy as np

from orangecontrib.density.core import new_rows
from orangecontrib.density.core.corrections import Corrections
from orangecontrib.density.core.points import Points


def test_a_correction_keeps_to_rows_like_the_one_it_was_made_for():
    clues, guesses = np.array([[0.2, 1], [0.9, 2], [0.9, 9]]), np.zeros(3, int)
    corrections = Corrections.of(clues, guesses, np.array([0, 0, 1]), n_guarded=1)
    assert corrections.apply(clues, guesses).tolist() == [0, 0, 1]
    assert corrections.apply(np.array([[0.92, 20], [0.2, 20]]), guesses[:2]).tolist() == [1, 0]


def test_many_wide_rows_get_few_prototypes_that_keep_a_small_cluster(monkeypatch):
    monkeypatch.setattr(new_rows, "_WIDE_POINTS", 300)
    monkeypatch.setattr(new_rows, "_WIDE_VOTERS", 100)
    random, labels = np.random.default_rng(0), np.repeat(np.arange(3), [1_500, 1_500, 12])
    old, new = random.normal(12 * np.eye(10)[labels], size=(2, len(labels), 10))
    points = Points.from_rows(old)
    prototypes = new_rows.Prototypes.of(points, labels[points.first_row], "euclidean")
    assert len(prototypes.places) < 110
    assert np.array_equal(prototypes.label(new), labels)
    assert new_rows.agreement_nearby(old, labels, new, labels, "euclidean").min() == 1

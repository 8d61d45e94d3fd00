"""A few answers lead to the groups that were meant."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density import GuidedCluster, TableCluster
from tests.data import blobs, same_partition

CORNER = np.repeat(np.arange(4), 50)
ROWS = 12 * np.column_stack([CORNER % 2, CORNER // 2]) + np.random.default_rng(0).normal(
    size=(200, 2)
)


@pytest.fixture(scope="module")
def start():
    return GuidedCluster().fit(ROWS)


def taught(model, truth, count):
    for _ in range(count):
        model = model.with_answer(row := model.next_row_, truth[row])
    return model


def known(truth, rows):
    return np.where(np.isin(np.arange(len(truth)), rows), truth, -1)


def test_without_answers_it_is_auto_cluster(start):
    assert np.array_equal(start.labels_, TableCluster().fit(ROWS).labels_)


@pytest.mark.parametrize("truth", [CORNER % 2, CORNER // 2, np.isin(CORNER, [0, 3]).astype(int)])
def test_its_questions_find_any_grouping_and_it_says_when_to_stop(start, truth):
    early, late = taught(start, truth, 10), taught(start, truth, 20)
    assert np.array_equal(early.labels_, truth)
    assert "unlikely to help" not in early.explanation_
    assert "unlikely to help" in late.explanation_


def test_it_learns_a_border_where_there_is_no_gap():
    rows = np.random.default_rng(0).normal(size=(300, 4))
    truth = (rows[:, 0] - rows[:, 2] > 0.4).astype(int)
    model = taught(GuidedCluster().fit(rows), truth, 30)
    is_right = model.labels_ == truth
    assert is_right.mean() > 0.85
    assert model.confidence_[~is_right].mean() < model.confidence_[is_right].mean() - 0.1


def test_unreached_clusters_stay_and_a_copy_leaves_its_origin_alone(start):
    before = start.labels_.copy()
    model = start.with_answer(0, 7).with_answer(50, 3)
    assert same_partition(model.labels_, CORNER)
    assert model.labels_[[1, 51]].tolist() == [7, 3]
    assert set(model.labels_[100:]) == {8, 9}
    assert np.array_equal(start.labels_, before)
    assert np.array_equal(model.with_answer(0, -1).with_answer(50, -1).labels_, before)


def test_a_wrong_answer_is_pointed_out_and_moves_few_rows():
    answers = known(CORNER, np.arange(0, 200, 10))
    answers[5] = 3
    model = GuidedCluster().fit(ROWS, answers)
    assert model.doubted_rows_.tolist() == [5]
    assert model.labels_[5] == 3
    assert np.mean(model.labels_ == CORNER) > 0.98


def test_groups_that_only_another_view_shows_are_found():
    rng, truth = np.random.default_rng(0), np.arange(240) % 2
    decoy = np.arange(240) // 120
    before = 100 * (rng.normal(size=240) + 12 * decoy)
    rows = np.column_stack([before, before + 8 * truth + rng.normal(size=240)])
    assert adjusted_rand_score(truth, taught(GuidedCluster().fit(rows), truth, 14).labels_) > 0.9


def test_the_order_of_rows_changes_nothing():
    order, answers = np.random.default_rng(1).permutation(200), known(CORNER % 3, range(0, 200, 23))
    model, shuffled = (
        GuidedCluster().fit(ROWS, answers),
        GuidedCluster().fit(ROWS[order], answers[order]),
    )
    assert np.array_equal(model.labels_[order], shuffled.labels_)
    assert model.next_row_ == order[shuffled.next_row_]


def test_a_frame_with_text_and_an_empty_row_is_taken_and_new_rows_are_labeled():
    frame = pd.DataFrame(ROWS, columns=["a", "b"]).assign(
        side=np.where(CORNER % 2, "left", "right")
    )
    frame.iloc[199] = np.nan
    answers = pd.Series(known(5 * (CORNER // 2), range(0, 200, 10))).replace(-1, np.nan)
    model = pickle.loads(pickle.dumps(GuidedCluster().fit(frame, answers)))
    assert model.labels_.tolist() == [0] * 100 + [5] * 99 + [-1]
    assert model.predict(frame.iloc[[3, 160]].assign(a=lambda f: f.a + 0.01)).tolist() == [0, 5]
    with pytest.raises(ValueError, match="no usable value"):
        model.with_answer(199, 0)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_questions_end_with_the_rows(count):
    model = taught(GuidedCluster(scaling="none").fit(ROWS[:count]), np.arange(count), count)
    assert model.next_row_ is None
    assert model.labels_.tolist() == list(range(count))


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        (["a"] * 200, "whole numbers"),
        ([0.5] * 200, "whole"),
        ([0], "1 values"),
        (range(200), "at most"),
    ],
)
def test_bad_answers_are_explained(answers, message):
    with pytest.raises(ValueError, match=message):
        GuidedCluster().fit(ROWS, answers)


def test_one_early_answer_does_not_join_two_clusters_but_two_do():
    model = GuidedCluster().fit(blobs([60, 50, 40])[0])
    for row, group in [(0, 0), (1, 0), (149, 1), (60, 0)]:
        model = model.with_answer(row, group)
    assert model.n_clusters_ == 3
    assert model.with_answer(61, 0).labels_.tolist() == [0] * 110 + [1] * 40

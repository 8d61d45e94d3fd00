"""The mathematics of profiles, against slow and literal versions."""

from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from orangecontrib.density.core.new_rows import agreement_nearby
from orangecontrib.density.profiles.columns import Column, roundest
from orangecontrib.density.profiles.contrasts import Contrast, Membership, share_moves
from orangecontrib.density.profiles.rows import typical_rows, unusual_rows
from orangecontrib.density.profiles.rules import find_rule
from orangecontrib.density.profiles.stability import comes_back

seeds = st.integers(0, 2**32 - 1)


def contrast(values, labels, n_columns=1):
    members = Membership(np.asarray(labels), max(labels) + 1)
    return Contrast(Column.of_numbers(np.asarray(values, dtype=float)), members, n_columns)


@pytest.mark.parametrize(
    ("above", "up_to", "expected"),
    [
        (38, 43, 40),
        (0.27, 0.31, 0.3),
        (-3, 8, 0),
        (1, 2, 2),
        (61_200, 68_000, 65_000),
        (-9, -4, -5),
    ],
)
def test_edges_are_round(above, up_to, expected):
    assert roundest(np.array([float(above)]), np.array([float(up_to)])) == [expected]


@given(seeds, st.sampled_from([1e-300, 1e-3, 1, 1e6, 1e300]), st.booleans())
def test_levels_keep_the_order_of_the_values(seed, unit, has_ties):
    values = np.random.default_rng(seed).normal(0, 3, 200)
    values = np.sort(values.round() if has_ties else values) * unit
    column = Column.of_numbers(values)
    assert np.all(np.diff(column.levels) >= 0)
    assert np.all(np.diff(column.edges) > 0)
    assert column.n_levels >= min(len(np.unique(values)), 50)
    assert column.spread.median == pytest.approx(np.median(values), abs=0)


@given(seeds)
def test_lean_and_the_favored_range_are_what_they_say(seed):
    random = np.random.default_rng(seed)
    labels = random.integers(-1, 3, 90)
    values = random.integers(0, 6, 90) + labels % 2 * random.integers(-3, 4)
    found = contrast(values, labels)
    for cluster in range(3):
        own, rest = values[labels == cluster], values[labels != cluster]
        assert found.lean[cluster] == pytest.approx(np.sign(own[:, None] - rest).mean())
        best = max(
            abs(np.mean((low <= own) & (own <= high)) - np.mean((low <= rest) & (rest <= high)))
            for low, high in combinations_with_replacement(np.unique(values), 2)
        )
        excess = (found.shares - found.rest)[cluster]
        assert excess[found.favored[cluster]].sum() == pytest.approx(best)


def test_importance_is_the_share_of_the_entropy_that_a_column_explains():
    random = np.random.default_rng(0)
    labels = random.integers(0, 4, 20_000)
    values = labels + random.integers(0, 3, len(labels))
    expected = mutual_info_score(labels, values) / mutual_info_score(labels, labels)
    assert contrast(values, labels).importance == pytest.approx(expected, abs=0.002)
    assert contrast(labels, labels).importance == pytest.approx(1)


@pytest.mark.parametrize("n_rows", [30, 300, 5_000])
def test_chance_is_seldom_taken_for_a_difference(n_rows):
    random, n_alarms = np.random.default_rng(0), 0
    for _ in range(40):
        labels = random.choice(4, n_rows, p=[0.5, 0.3, 0.1, 0.1])
        found = [contrast(random.lognormal(size=n_rows), labels, 10) for _ in range(10)]
        n_alarms += any(each.importance or each.strength.any() for each in found)
    assert n_alarms <= 2


def test_each_side_gets_its_word():
    values = np.arange(900)
    assert [contrast(values, values // 300).side(i) for i in range(3)] == ["low", "medium", "high"]
    assert contrast(values, values // 300 % 2).side(0) == "low or high"


@pytest.mark.parametrize("n_rows", [2_000, 60_000])
def test_a_planted_rule_is_found_with_its_own_limits(n_rows):
    random = np.random.default_rng(0)
    numbers = random.integers(0, 60, (3, n_rows)).astype(float)
    kinds = random.integers(0, 3, n_rows).astype(float)
    inside = (numbers[0] >= 20) & (numbers[2] >= 10) & (numbers[2] < 45) & (kinds != 1)
    columns = [*map(Column.of_numbers, numbers), Column.of_categories(kinds, 3)]
    rule = find_rule(columns, Membership(inside.astype(int), 2), 1)
    found = [(c.column, *c.limits(columns[c.column]), c.negated) for c in rule.conditions]
    assert found == [(0, 20, np.inf, False), (2, 10, 45, False), (3, 1, 2, True)]
    assert (rule.coverage, rule.precision) == (1, 1)


def test_a_small_cluster_of_unrelated_rows_has_no_rule():
    random = np.random.default_rng(0)
    columns = list(map(Column.of_numbers, random.normal(size=(5, 2_000))))
    assert find_rule(columns, Membership((random.random(2_000) < 0.1).astype(int), 2), 1) is None


def test_rows_are_typical_and_unusual_for_their_own_cluster():
    random = np.random.default_rng(0)
    labels = np.arange(600) % 2
    values = random.uniform(-1, 1, (2, 600)) + 20 * labels
    values[:, 10], values[1, 11], values[0, 12] = 0, 5, 12  # all within the table's range
    found = [contrast(column, labels) for column in values]
    members = Membership(labels, 2)
    assert 10 in typical_rows(found, members)[0][:5]
    assert [row[:2] for row in unusual_rows(found, members, 9)] == [(11, 1), (12, 0)]


def test_a_cluster_comes_back_whole_or_if_merged_in_pieces():
    inside = np.arange(100) < 40
    assert comes_back(inside, (np.arange(100) < 30).astype(int), False)
    assert not comes_back(inside, (np.arange(100) < 29).astype(int), False)
    assert not comes_back(inside, np.arange(100) // 20, False)
    assert comes_back(inside, np.arange(100) // 20, True)
    assert not comes_back(inside, np.zeros(100, dtype=int), True)
    assert not comes_back(np.arange(100) < 95, np.zeros(100, dtype=int), False)
    assert not comes_back(inside, np.full(100, -1), True)


def test_only_a_large_move_of_a_share_is_beyond_chance():
    moves, is_real = share_moves(np.array([500, 300, 200, 0]), np.array([70, 90, 40, 0]))
    assert moves == pytest.approx([-0.15, 0.15, 0, 0])
    assert is_real.tolist() == [True, True, False, False]


def test_agreement_is_the_share_of_similar_rows_with_the_label():
    known = np.arange(100.0)[:, None] ** 1.01
    labels = np.searchsorted([50, 97], np.arange(100), "right")
    asked = np.array([[10], [known[49, 0]], [10], [known[98, 0]], [900], [np.nan]])
    found = agreement_nearby(known, labels, asked, np.array([0, 0, 1, 2, 2, 0]), "euclidean")
    assert found.tolist() == [1, 0.6, 0, 1, 0, 0]


def test_levels_are_those_that_a_search_of_the_edges_gives():
    values = np.append(np.random.default_rng(0).standard_cauchy(2_000).round(2), np.nan)
    column = Column.of_numbers(values, outliers=np.array([0]))
    assert np.array_equal(column.levels[1:-1], column.edges.searchsorted(values[1:-1], "right"))
    assert column.levels[[0, -1]].tolist() == [-1, -1]
    assert column.spread.median == np.median(values[1:-1])

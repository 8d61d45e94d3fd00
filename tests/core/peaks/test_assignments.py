"""The assignments equal their literal versions on random graphs with many ties."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from orangecontrib.density.core.graph.spreading import directed_graph, spread_uncontested
from orangecontrib.density.core.peaks.decision import center_labels
from orangecontrib.density.core.peaks.fuzzy_votes import FuzzyVotes
from orangecontrib.density.core.peaks.ranked_arcs import rank_arcs
from orangecontrib.density.core.peaks.widest_paths import follow_best_arcs
from orangecontrib.density.core.points import Points
from tests.literal.neighbor_peaks import vote


@st.composite
def graphs(draw):
    """A neighbor table, labels for a few points, and two small whole numbers per arc."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    rows = rng.normal(0, 6, (300, rng.integers(1, 4)))
    points = Points.from_rows(rows.round() if draw(st.booleans()) else rows)
    graph = points.neighbors(int(rng.integers(2, 8)))
    centers = rng.permutation(len(points))[: rng.choice([1, 2, 5, 20])]
    numbers = rng.integers(graph.k, size=(2, *graph.indices.shape))
    return graph, center_labels(len(points), centers), *numbers


@settings(max_examples=60)
@given(graphs())
def test_growth_crosses_the_best_of_all_arcs_each_time(case):
    graph, labels, grades, costs = case
    order = np.lexsort((graph.distances.ravel(), costs.ravel(), -grades.ravel()))
    tails, heads, expected = order // graph.k, graph.indices.ravel()[order], labels.copy()
    while len(usable := np.flatnonzero((expected[tails] < 0) & (expected[heads] >= 0))):
        expected[tails[usable[0]]] = expected[heads[usable[0]]]
    arcs = rank_arcs(graph, grades, costs * 1.0)
    for start in (labels, spread_uncontested(directed_graph(heads, tails, len(graph)), labels)):
        assert np.array_equal(follow_best_arcs(arcs, start)[0], expected)


def test_labels_spread_freely_only_where_they_have_no_rival():
    # Three parts: 0 -> 1 -> 2 <- 3, then 4 -> 5 <- 6, then 7 -> 8.
    graph = directed_graph(np.array([0, 1, 3, 4, 6, 7]), np.array([1, 2, 2, 5, 5, 8]), 9)
    labels = np.array([0, -1, -1, -1, 1, -1, 2, -1, -1])
    assert spread_uncontested(graph, labels).tolist() == [0, 0, 0, -1, 1, -1, 2, -1, -1]


@settings(max_examples=60)
@given(graphs())
def test_the_strongest_claim_wins_each_time(case):
    graph, labels, weights, _ = case
    expected = labels.copy()
    voted = vote(np.dstack([graph.indices, weights + 1]).tolist(), expected)
    votes = FuzzyVotes(graph.indices, weights + 1.0)
    replayed, steps = votes.replay(labels)
    assert np.array_equal(votes.assign(labels), expected)
    assert np.array_equal(replayed, expected)
    assert steps[voted].tolist() == list(range(1, len(voted) + 1))

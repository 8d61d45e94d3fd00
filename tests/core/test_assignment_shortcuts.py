"""The quick assignments equal the ones that take a step at a time, on random graphs."""

from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from orangecontrib.density.core.peaks import widest_paths
from orangecontrib.density.core.peaks.decision import center_labels
from orangecontrib.density.core.peaks.fuzzy_votes import FuzzyVotes
from orangecontrib.density.core.peaks.ranked_arcs import rank_arcs
from orangecontrib.density.core.points import Points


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
def test_dropping_and_halving_arcs_changes_no_label(case):
    graph, labels, grades, costs = case
    order = np.lexsort((graph.distances.ravel(), costs.ravel(), -grades.ravel()))
    expected = widest_paths._grow(order // graph.k, graph.indices.ravel()[order], labels)[0]
    with patch.object(widest_paths, "_FEW_ARCS", 8):
        found = widest_paths.follow_best_arcs(rank_arcs(graph, grades, costs * 1.0), labels)
    assert np.array_equal(found, expected)


@settings(max_examples=60)
@given(graphs())
def test_voting_in_runs_changes_no_label(case):
    graph, labels, weights, _ = case
    votes = FuzzyVotes(graph.indices, (weights + 1) / 10)
    assert np.array_equal(votes.assign(labels), votes.replay(labels)[0])

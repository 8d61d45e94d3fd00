from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.density.core.graph.mutual import lonely_counts, mutual_arcs
from orangecontrib.density.core.graph.shared_neighbors import shared_neighbors
from orangecontrib.density.core.points import Points
from tests.data import awkward_rows
from tests.literal import common


@given(awkward_rows(min_rows=2), st.integers(1, 12))
def test_neighbors_mutual_and_shared_equal_their_definitions(rows, k):
    points = Points.from_rows(rows)
    d = common.distance_matrix(points.values)
    lists = common.neighbor_lists(d, k)
    graph = points.neighbors(k)
    assert graph.indices.tolist() == lists
    mutual, shared = mutual_arcs(graph), shared_neighbors(graph)
    for i, own in enumerate(lists):
        for slot, j in enumerate(own):
            both = sorted(set(own) & set(lists[j]))
            assert graph.distances[i, slot] == d[i, j]
            assert mutual[i, slot] == (i in lists[j])
            assert shared.counts[i, slot] == len(both)
            assert shared.distance_sums[i, slot] == pytest.approx(d[[i, j]][:, both].sum())


@pytest.mark.parametrize("n_columns", [2, 4, 9])
@pytest.mark.parametrize("tied", [False, True])
def test_lonely_counts_need_no_wide_table(n_columns, tied):
    rows = np.random.default_rng(0).standard_t(2, (1500, n_columns)) * 4
    rows = rows.round() if tied else rows
    lonely_until = common.mutual_from(Points.from_rows(rows).neighbors(210).indices).min(axis=1)
    expected = [(lonely_until > k).sum() for k in range(1, 211)]
    assert list(islice(lonely_counts(Points.from_rows(rows)), 210)) == expected

from functools import reduce
from itertools import islice
from operator import add

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.density.core.graph.mutual import lonely_counts, mutual_arcs
from orangecontrib.density.core.graph.shared_neighbors import NarrowingTables, shared_neighbors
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


@pytest.mark.parametrize("scale", [1, 1e-120], ids=["plain", "underflowing"])
def test_widths_that_share_an_intersection_get_their_own_sums_to_the_last_bit(scale):
    rows = np.random.default_rng(0).integers(40, size=(60, 2)) / 7
    rows[:30] *= scale
    points, widths = Points.from_rows(rows), [2, 3, *range(9, 20), 30]
    tables = NarrowingTables(widths)
    for width in reversed(widths):
        graph = points.neighbors(width, include_self=True)
        lists = [
            dict(zip(*own, strict=True))
            for own in zip(graph.indices.tolist(), graph.distances.tolist(), strict=True)
        ]
        shared = tables.shared_neighbors(graph)
        for (i, slot), j in np.ndenumerate(graph.indices):
            terms = [lists[i][z] + lists[j][z] for z in sorted(lists[i].keys() & lists[j].keys())]
            assert shared.counts[i, slot] == len(terms)
            assert shared.distance_sums[i, slot] == reduce(add, terms)


@pytest.mark.parametrize("n_columns", [2, 4, 9])
@pytest.mark.parametrize("tied", [False, True])
def test_lonely_counts_need_no_wide_table(n_columns, tied):
    rows = np.random.default_rng(0).standard_t(2, (1500, n_columns)) * 4
    rows = rows.round() if tied else rows
    lonely_until = common.mutual_from(Points.from_rows(rows).neighbors(210).indices).min(axis=1)
    expected = [(lonely_until > k).sum() for k in range(1, 211)]
    assert list(islice(lonely_counts(Points.from_rows(rows)), 210)) == expected

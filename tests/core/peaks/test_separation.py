from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.density.core.peaks import separation as search
from orangecontrib.density.core.points import Points
from tests.data import awkward_rows
from tests.literal import common


@pytest.mark.parametrize("combine", [np.add, np.multiply])
@given(rows=awkward_rows(min_rows=2, max_rows=400), k=st.integers(1, 5), shells=st.booleans())
def test_every_route_finds_the_denser_point_of_least_cost(combine, rows, k, shells):
    points = Points.from_rows(rows)
    rng = np.random.default_rng(k)
    density, weights = rng.integers(1, 9, (2, len(points))).astype(float)
    with patch.multiple(search, _FEW_QUERIES=0 if shells else np.inf, _FEW_POINTS=2):
        found = search.find_peaks(
            points, points.neighbors(k), density, search.Cost(combine, weights)
        )
    cost = combine(common.distance_matrix(points.values), weights[:, None] + weights)
    separation, parents = common.separation(common.density_order(density), cost)
    assert np.array_equal(found.separation, separation)
    assert {point: found.parents[point] for point in parents} == parents

import numpy as np
import pytest

from orangecontrib.density.core.graph.mutual import mutual_arcs, mutual_counts
from orangecontrib.density.core.graph.neighbor_lists import NeighborLists
from orangecontrib.density.core.points import Points


@pytest.mark.parametrize("kind", ["normal", "tied", "underflowing"])
def test_lists_without_distances_give_the_answers_of_the_table(kind):
    rng = np.random.default_rng(0)
    rows = rng.integers(60, size=(2500, 2)) / 7 if kind == "tied" else rng.normal(size=(1500, 2))
    rows[:40] *= 1e-170 if kind == "underflowing" else 1
    points, twin = Points.from_rows(rows), Points.from_rows(rows)
    everyone, live = np.arange(len(points)), rng.random(len(points)) < 0.8
    owners = everyone[live]
    whole = NeighborLists.of_all(points, 15)
    assert np.array_equal(mutual_counts(whole, 9), mutual_arcs(twin.neighbors(9)).sum(axis=1))
    for lean, table, own in (
        (whole, twin.neighbors(15), everyone),
        (
            NeighborLists.search(points, owners, 15, live),
            twin.neighbors_of(owners, 15, owners),
            owners,
        ),
    ):
        full = NeighborLists.of(twin, table, own)
        assert lean.distances is None
        assert np.array_equal(lean.indices, table.indices)
        assert np.array_equal(lean.columns(slice(None)).distances, table.distances)
        assert np.array_equal(lean.first_live(live), full.first_live(live))
        for found, expected in zip(
            lean.live_squares(live, 12), full.live_squares(live, 12), strict=True
        ):
            assert np.allclose(found, expected, rtol=1e-15, atol=0)

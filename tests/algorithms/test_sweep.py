import pytest

from orangecontrib.density.algorithms.sweep import sizes_to_sweep


@pytest.mark.parametrize(("n_points", "n_sizes"), [(10_000, 19), (100_000, 6), (1_000_000, 5)])
def test_a_large_table_gets_fewer_sizes_over_the_whole_range(n_points, n_sizes):
    sizes = sizes_to_sweep(5, 40, n_points)
    assert (sizes[0], sizes[-1], len(sizes)) == (5, 40, n_sizes)


def test_a_narrow_range_gets_every_size():
    assert sizes_to_sweep(11, 15, 1_000_000).tolist() == [11, 12, 13, 14, 15]

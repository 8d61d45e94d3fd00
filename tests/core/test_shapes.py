import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import cKDTree

from orangecontrib.density.core.labels import NOISE
from orangecontrib.density.core.limits import InputError
from orangecontrib.density.core.shapes import MIN_ROWS, SHAPES, make_shape

GROUPS = dict(zip(SHAPES, [5, 3, 2, 3, 2, 3, 3, 4, 20, 7, 3, 1], strict=True))


def confusion(rows, labels):
    """The share of labelled rows whose nearest labelled row is of another group."""
    rows, labels = rows[labels != NOISE], labels[labels != NOISE]
    return (labels[cKDTree(rows).query(rows, 2)[1][:, 1]] != labels).mean()


@pytest.mark.parametrize("name", SHAPES)
@given(st.integers(MIN_ROWS, 400), st.floats(0, 1), st.integers(0, 9999))
def test_every_size_gives_distinct_rows_in_every_group(name, n_rows, noise, seed):
    rows, labels = make_shape(name, n_rows, noise, seed)
    assert np.unique(rows.round(9), axis=0).shape == (SHAPES[name].n_rows or n_rows, 2)
    assert np.isfinite(rows).all()
    assert set(labels) - {NOISE} == set(range(GROUPS[name]))


@pytest.mark.parametrize("name", SHAPES)
def test_the_seed_decides_the_sample(name):
    rows = make_shape(name, 100, seed=1)[0]
    assert np.array_equal(rows, make_shape(name, 100, seed=1)[0])
    assert not np.array_equal(rows, make_shape(name, 100, seed=2)[0])


@pytest.mark.parametrize("name", [name for name in SHAPES if GROUPS[name] > 1])
def test_groups_are_apart_until_noise_blurs_them(name):
    usual, blurred = make_shape(name, 2000), make_shape(name, 2000, noise=1)
    assert np.array_equal(usual[1], blurred[1])
    assert confusion(*usual) < (0.02 if name == "Touching blobs" else 0.005)
    assert confusion(*blurred) > confusion(*usual)


def test_background_rows_have_no_group():
    assert np.count_nonzero(make_shape("Shapes in noise", 1000)[1] == NOISE) == 150


def test_too_few_rows_are_refused():
    with pytest.raises(InputError, match="at least 50"):
        make_shape("Moons", MIN_ROWS - 1)


def test_scaling_leaves_the_forty_points_as_they_are():
    rows = make_shape("Forty points", 600)[0]
    assert np.array_equal([rows.min(axis=0), rows.max(axis=0)], [[0, 0], [1, 1]])
    assert np.array_equal(rows, rows.round(2))

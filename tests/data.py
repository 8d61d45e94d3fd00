"""Inputs shared by the tests."""

import numpy as np
import pytest
from hypothesis import strategies as st

from benchmarks import labelled


def public_set(name):
    """Load a labelled public set, such as "shapes/jain", or skip the test."""
    if not labelled.FOLDER.is_dir():
        pytest.skip("the public data sets are absent; set DENSITY_DATA to their folder")
    return labelled.load(name)


def blobs(sizes, n_columns=2, gap=12.0, seed=0):
    """Return unit Gaussians in a row, `gap` apart, and the blob of each row."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.random.default_rng(seed).standard_normal((len(labels), n_columns))
    rows[:, 0] += gap * labels
    return rows, labels


@st.composite
def awkward_rows(draw, min_rows=1, max_rows=70):
    """Small tables, often on a lattice and with repeats, for both kinds of neighbor search."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n_rows = int(rng.integers(min_rows, max_rows + 1))
    n_columns = draw(st.sampled_from([2, 1, 3, 9]))
    rows = rng.normal(0, 1.5, (n_rows, n_columns))
    rows += rng.normal(0, 6, (3, n_columns))[rng.integers(3, size=n_rows)]
    if draw(st.booleans()):
        rows = rows.round()
    if draw(st.booleans()):
        rows = rows[rng.integers(n_rows, size=n_rows)]
    return rows


def same_partition(first, second):
    """Whether two labelings group the rows alike and agree on which rows are noise."""
    first, second = np.asarray(first), np.asarray(second)
    pairs = set(zip(first.tolist(), second.tolist(), strict=True))
    same_noise = np.array_equal(first < 0, second < 0)
    return same_noise and len(pairs) == len(set(first.tolist())) == len(set(second.tolist()))

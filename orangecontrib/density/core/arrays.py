"""The kinds of array that stages pass to each other, and plain ways to take them apart."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def by_label(labels: Ints) -> list[Ints]:
    """Return the places of each label, in order."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def has_values(rows: Floats) -> Bools:
    """Mark the rows that are not missing altogether."""
    return np.asarray(~np.isnan(rows).all(axis=1))


def marked(rows: Floats, marks: Bools) -> Floats:
    """Return the marked rows, without a copy if that is all of them."""
    return rows if marks.all() else rows[marks]

"""Which columns form a curve, and in which order."""

import numpy as np
import pandas as pd
import pytest

from orangecontrib.density.preprocess.curves import curves
from orangecontrib.density.preprocess.description import Description
from orangecontrib.density.preprocess.frames import sheet_of_frame

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
NOISE = np.random.default_rng(0).normal(size=(200, 12))


def found(values, names):
    description = Description(sheet_of_frame(pd.DataFrame(values, columns=names)))
    return [[column.name for column in curve.columns] for curve in curves(description)]


@pytest.mark.parametrize(
    "names",
    [
        MONTHS,
        [f"sales_{month}" for month in MONTHS[6:] + MONTHS[:6]],
        [f"{month} {year}" for year in (2020, 2021) for month in MONTHS[:6]],
        [f"{1160 - 3.857 * i:.3f}" for i in range(12)],
        [f"week {i}" for i in range(1, 13)],
    ],
)
def test_names_that_run_in_order_make_a_curve(names):
    assert found(NOISE.cumsum(axis=1), names) == [names]


def test_numbered_columns_that_are_no_smooth_line_in_one_unit_make_none():
    names = [f"x{i}" for i in range(12)]
    assert not found(NOISE, names)
    assert not found(NOISE + 5 * NOISE[:, :1], names)
    assert not found(NOISE.cumsum(axis=1) * np.tile([1, 100], 6), names)

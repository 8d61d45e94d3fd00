"""Tables as analysts bring them, with known groups, for tests of the preparation and the judge."""

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from Orange.data import Table

from benchmarks.labelled import table_of
from orangecontrib.density.preprocess.options import FeatureOptions, Override
from orangecontrib.density.tables.dataset import Dataset

GROUPS = np.arange(450) % 3
CENTERS = np.array([[20, 50], [28, 50], [24, 58]])
TYPOS = [(2400, 1), (-1e6, 2), (1e300, 1), (-999, 60), (9999, 25), (65535, 4)]
TOWNS = {
    "date line": [[-16, 180], [-16, 170], [-20, -170]],
    "pole": [[89.9, 0], [84, 100], [84, -80]],
}
WIDE = ["words", "baskets", "few baskets", "embeddings", "genes"]


class Case(NamedTuple):
    dataset: Dataset
    truth: np.ndarray = GROUPS  # -1 where a row could belong anywhere


def three_groups(rng):
    return pd.DataFrame(CENTERS[GROUPS] + rng.normal(size=(450, 2)), columns=["a", "b"])


def prepared(frame, *overrides, scaling="auto"):
    table = frame if isinstance(frame, Table) else table_of(pd.DataFrame(frame))
    roles = tuple(Override(*override) for override in overrides)
    return Dataset.from_table(table, FeatureOptions(scaling, overrides=roles))


def word_counts(rng, n_words, length):
    topics = rng.dirichlet(np.full(n_words, 0.05), 3) + 1 / np.arange(1, n_words + 1) / 8
    return rng.poisson(topics[GROUPS] * rng.lognormal(np.log(length), 0.4, (450, 1)))


def places(rng, towns):
    """Return latitudes and longitudes, in radians."""
    north, east = np.radians(np.array(TOWNS[towns])[GROUPS]).T
    x, y, z = [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    x, y, z = rng.normal([x, y, z], 0.01)
    return np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)])


def counted_prices(rng):
    price = np.arange(100.0, 340)
    truth = (price.astype(int) - 100) // 80
    return price, 1 + rng.poisson(150 * np.exp(-((price - 140 - 80 * truth) ** 2) / 200)), truth


def typos(rng, value, n_rows):
    frame = three_groups(rng)
    frame.loc[: n_rows - 1, "a"] = value
    return Case(prepared(frame), np.where(np.arange(450) < n_rows, -1, GROUPS))


def tiers(rng, lowest):
    truth = np.repeat([0, 1, 2], [300, 120, 40])
    spend = 15 * 12.0**truth * rng.lognormal(0, 0.3, 460)
    spend[:300] *= {"amounts": 1, "zeros": 0, "refunds": -1}[lowest]
    return Case(prepared({"spend": spend, "days": rng.normal(300, 60, 460)}), truth)


def equal_tiers(rng):
    revenue = 10.0 ** (GROUPS + 1) * rng.lognormal(0, 0.25, 450)
    return Case(prepared({"revenue": revenue, "days": rng.normal(30, 5, 450)}))


def long_tail(rng, n_columns):
    return Case(prepared(rng.lognormal(5, 1.1, (500, n_columns))), np.zeros(500, dtype=int))


def many_zeros(rng, n_columns):
    rows = rng.lognormal(3, 1, (500, n_columns)) * (rng.random((500, n_columns)) > 0.3)
    return Case(prepared(rows), np.zeros(500, dtype=int))


def empty_cells(rng, scaling, share, n_columns):
    truth = np.arange(500) % 2
    rows = rng.normal(size=(500, n_columns)) + 8 * truth[:, None]
    rows[rng.random(rows.shape) < share] = np.nan
    return Case(prepared(rows, scaling=scaling), truth)


def unrelated_category(rng, values):
    return Case(prepared(three_groups(rng).assign(extra=rng.choice(values, 450))))


def agreeing_categories(rng):
    kinds = {name: np.array(list("pqr"))[GROUPS] for name in ("plan", "device", "channel")}
    return Case(prepared({"x": rng.normal(size=450), "y": rng.normal(size=450), **kinds}))


def on_the_globe(rng, towns):
    frame = pd.DataFrame(np.degrees(places(rng, towns)), columns=["lat", "lon"])
    return Case(prepared(frame.assign(depth=rng.random(450))))


def hours(rng, scaling):
    hour = (8 * GROUPS + rng.normal(0, 0.7, 450)) % 24
    return Case(prepared({"hour": hour}, ("hour", "wraps", 24), scaling=scaling))


def weighted(rng):
    price, count, truth = counted_prices(rng)
    dataset = prepared({"x": price, "count": count}, ("count", "weight"))
    return Case(dataset, np.where(count > 5, truth, -1))


def wide(rng, kind):
    signal = rng.normal(size=(3, 300))[GROUPS]
    rows = {
        "words": lambda: word_counts(rng, 600, 25),
        "baskets": lambda: word_counts(rng, 300, 8).clip(max=1),
        "few baskets": lambda: (
            1 * (rng.random((450, 60)) < 0.02 + 0.4 * (np.arange(60) % 3 == GROUPS[:, None]))
        ),
        "embeddings": lambda: (0.4 * signal + rng.normal(size=signal.shape)) / 17,
        "genes": lambda: np.exp(rng.normal(0.4 * signal) + rng.normal(3, 2, 300)).round(),
    }[kind]()
    return Case(prepared(rows))


def few_wide_rows(rng):
    truth = np.arange(36) % 3
    rows = 0.5 * rng.normal(size=(3, 500))[truth] + rng.normal(size=(36, 500))
    return Case(prepared(rows), truth)


_GAPS = [(0.02, 2), (0.3, 3), (0.1, 12)]
_VARIANTS = {
    typos: TYPOS,
    tiers: product(["amounts", "zeros", "refunds"]),
    equal_tiers: [()],
    long_tail: product([2, 3, 6]),
    many_zeros: product([2, 5]),
    empty_cells: [(s, *gaps) for s in ("auto", "range", "standard", "none") for gaps in _GAPS],
    unrelated_category: product([["no", "yes"], list("NESW"), [1, 2, 3], range(1, 8)]),
    agreeing_categories: [()],
    on_the_globe: product(TOWNS),
    hours: product(["auto", "range"]),
    weighted: [()],
    wide: product(WIDE),
    few_wide_rows: [()],
}


def _drawn(draw, arguments, seed):
    return draw(np.random.default_rng(seed), *arguments)


#: By name, a function from a seed to a case.
KINDS = {
    " ".join(map(str, [draw.__name__, *arguments])): partial(_drawn, draw, arguments)
    for draw, variants in _VARIANTS.items()
    for arguments in variants
}

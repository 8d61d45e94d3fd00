"""Prepare a training table: the one way in for every widget."""

from typing import NamedTuple

import numpy as np
from Orange.data import Table

from ...core.arrays import Floats, Ints
from ...core.limits import InputError
from .account import Account
from .categories import layout_problem
from .examine import Examination
from .learn import learn, scale_of
from .misread import with_gaps_read
from .options import FeatureOptions
from .preparation import Preparation


class NoFeaturesError(InputError):
    """Carries the account, so that the user can still overrule what left every column out."""

    def __init__(self, account: Account, cause: str | None) -> None:
        advice = (cause,) if cause else account.warnings
        advice = advice or (
            "Move a column with values to the features, or see Columns for why each was left out.",
            "If the file has lines above its header, delete them.",
        )
        super().__init__(" ".join(["The data has no usable features.", *advice]))
        self.account = account


class Prepared(NamedTuple):
    preparation: Preparation
    account: Account
    coordinates: Floats  # NaN for gaps, and throughout the rows that get no cluster
    completeness: Floats  # per row, the share of its features that are known
    weights: Floats | None
    columns: Ints  # where the preparation's features are among the table's
    table: Table  # the input, but with numbers for columns that were misread


def prepare(table: Table, options: FeatureOptions) -> Prepared:
    """Learn from the table's features. The class and the metas are never used, unless misread."""
    table, read = with_gaps_read(table) if options.scaling == "auto" else (table, [])
    found = Examination(table, options)
    scale = scale_of(found, options)
    # What is left of a misread file would give clusters that mean nothing.
    problem = layout_problem(table) if not options.overrides else None
    if not found.features or (problem and found.automatic):
        raise NoFeaturesError(Account.of(found, None, scale), problem)
    preparation, coordinates = learn(found, options)
    is_clustered, n_gaps = ~np.isnan(coordinates).all(axis=1), np.zeros(len(table))
    features = found.features
    for plan in features[: preparation.n_plain]:
        gaps = np.isnan(plan.values) & is_clustered
        plan.n_missing, n_gaps = int(np.count_nonzero(gaps)), n_gaps + gaps
    completeness, columns = 1 - n_gaps / len(features), np.array([p.index for p in features])
    account = Account.of(found, preparation, scale, read)
    return Prepared(preparation, account, coordinates, completeness, found.weights, columns, table)

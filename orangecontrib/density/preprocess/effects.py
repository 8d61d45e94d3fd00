"""What each column says of an outcome: the outcome's mean along the column's values."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc

from ..core.arrays import Floats, Ints
from .association import has_few_levels
from .kinds import Feature, Kind
from .sheet import Sheet
from .transformers import Effect, rounded

_MOST_CLASSES = 6
_ROWS_PER_BIN, _MOST_BINS = 100, 12
_PRIOR = 20  # rows with the overall mean at each level, so that a rare level has little say
_CHANCE = 0.05  # that some column passes although none goes with the outcome


def _targets(outcome: Sheet, rows: Ints) -> Floats:
    """Return the outcome, or a 0/1 column for each of its commonest classes, less the mean."""
    values = outcome[rows].dense([0])
    if not (known := ~np.isnan(values[:, 0])).any():
        return values
    if outcome.headers[0].is_category:
        sizes = np.bincount(values[known, 0].astype(np.intp))
        count = min(int(np.count_nonzero(sizes)), _MOST_CLASSES)
        classes = np.argsort(-sizes, kind="stable")[: count - (count == 2)]
        values = np.where(known[:, None], values == classes, np.nan)
    values = values / (np.abs(values[known]).max() or 1)
    values = values - values[known].mean(axis=0)
    return values / (np.linalg.norm(values[known].std(axis=0)) or 1)


def _means(feature: Feature, targets: Floats, rows: Ints) -> tuple[Floats, Ints, Floats]:
    """Return each level's or bin's own value, its number of rows and its mean targets."""
    values = feature.values[rows]
    known = ~np.isnan(values + targets[:, 0])
    values, targets = values[known], targets[known]
    knots, levels = np.unique(values, return_inverse=True)
    if feature.kind is not Kind.CATEGORY and not has_few_levels(values):
        count = int(np.clip(len(values) // _ROWS_PER_BIN, 3, _MOST_BINS))
        edges = np.quantile(values, np.arange(1, count) / count, method="lower")
        levels = np.unique(edges.searchsorted(values), return_inverse=True)[1]
        knots = np.bincount(levels, values / np.bincount(levels)[levels]).astype(float)
    sums = np.zeros((len(knots), targets.shape[1]))
    np.add.at(sums, levels, targets)
    sizes = np.bincount(levels)
    return knots, sizes, sums / (sizes + _PRIOR)[:, None]


def explained_shares(features: Sequence[Feature], outcome: Sheet, rows: Ints) -> Floats:
    """Return the share of the outcome's variance that each explains; 0 if chance may have."""
    targets, shares = _targets(outcome, rows), np.zeros(len(features))
    for place, feature in enumerate(features):
        _, sizes, means = _means(feature, targets, rows)
        evidence, freedom = (sizes + _PRIOR) @ (means**2).sum(axis=1), len(sizes) - 1
        if freedom > 0 and chdtrc(freedom, evidence) * len(features) < _CHANCE:
            shares[place] = (evidence - freedom) / sizes.sum()
    return shares.round(9)


def effect_of(feature: Feature, outcome: Sheet, rows: Ints) -> Effect:
    knots, _, means = _means(feature, _targets(outcome, rows), rows)
    headers, column = tuple(column.header for column in feature.columns), feature.column
    is_level = feature.kind is Kind.CATEGORY
    return Effect(
        headers, np.zeros(means.shape[1]), rounded(knots), rounded(means), is_level, column.blank
    )

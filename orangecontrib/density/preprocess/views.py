"""Other ways to look at a table, and which of its columns each one takes."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.stats import rankdata

from ..core.arrays import Floats, Ints
from ..core.limits import InputError
from ..core.parallel import CACHED_VALUES, blocks
from .association import has_few_levels, has_valley
from .description import MANY_COLUMNS, Description
from .effects import explained_shares
from .kinds import Feature, Kind
from .options import DIFFERENCES, GROUPS, OUTCOME, PATTERN, View
from .sheet import ROWS_SAMPLED, row_keys

_VALUES_SAMPLED = 500_000
_RISES_ALONG = 0.35  # a column's rank correlation with the level of the others
_NEARLY_SAME = 0.9  # a correlation
#: Less of the variance than this is only rounding, as between minutes and their price.
LEAST_DIFFERENCE = 1e-5
_FEW_COLUMNS, _FINE_VALUES = 8, 20
_NEEDS = {
    PATTERN: "at least two numeric columns",
    GROUPS: "a numeric column whose values fall into groups, and none was found",
    DIFFERENCES: "at least two numeric columns",
    OUTCOME: "a target that some column goes with. Set the target in Select Columns",
}


class Views:
    """Looks at a sample of the rows, chosen by content."""

    def __init__(self, features: Sequence[Feature], description: Description) -> None:
        self._description = description
        self._features = [feature for feature in features if feature.kind is not Kind.COUNT]
        self._numbers = [feature for feature in features if feature.kind is Kind.NUMBER]

    @cached_property
    def rows(self) -> Ints:
        """In an order that any first few are a fair sample."""
        features, used = self._features[:MANY_COLUMNS], np.flatnonzero(~self._description.is_unused)
        if not features:
            return used
        parts = blocks(len(used), CACHED_VALUES // len(features))
        keys = np.concatenate([row_keys(_values(features, used[part])) for part in parts])
        # Equal rows would all be drawn together, unless each copy gets a key of its own.
        order = keys.argsort()
        copy = np.arange(len(keys)) - keys[order].searchsorted(keys[order])
        keys = row_keys(np.column_stack([keys[order] >> 11, copy]).astype(float))
        most = min(ROWS_SAMPLED, 1 + _VALUES_SAMPLED // len(self._features))
        return used[order[keys.argsort()[:most]]]

    def offered(self) -> list[View]:
        """Return the views that suit the table, and would differ from all columns."""
        pattern, groups = self._rising_together(), self._with_groups()
        found = {
            PATTERN: pattern if len(pattern) > 2 and 2 * len(pattern) > len(self._numbers) else [],
            GROUPS: groups if 2 * len(groups) < len(self._features) else [],
            DIFFERENCES: self._nearly_same(),
            OUTCOME: self._going_with_outcome(),
        }
        return [View(kind, _names(features)) for kind, features in found.items() if features]

    def columns_of(self, kind: str) -> tuple[str, ...]:
        """Return the columns for a view that the user asked for, whether or not it suits."""
        if kind in (PATTERN, DIFFERENCES):
            found = self._rising_together() if kind == PATTERN else self._nearly_same()
            found = found if len(found) > 1 else self._numbers * (len(self._numbers) > 1)
        else:
            found = self._with_groups() if kind == GROUPS else self._going_with_outcome()
        if not found:
            raise InputError(f"This view needs {_NEEDS[kind]}. Choose another view.")
        return _names(found)

    def _rising_together(self) -> list[Feature]:
        numbers = [feature for feature in self._numbers if not feature.column.header.is_time]
        if len(numbers) < 2:
            return []
        ranks = _standardized(rankdata(_values(numbers, self.rows), axis=0, nan_policy="omit"))
        others = _standardized(ranks.sum(axis=1, keepdims=True) - ranks)
        return list(compress(numbers, (ranks * others).mean(axis=0).round(9) > _RISES_ALONG))

    def _with_groups(self) -> list[Feature]:
        samples = ((f, f.values[self.rows]) for f in self._numbers[:MANY_COLUMNS])
        return [f for f, own in samples if not has_few_levels(own) and has_valley(own, sure=True)]

    def _nearly_same(self) -> list[Feature]:
        if len(self._numbers) >= MANY_COLUMNS:
            return []
        # The steps of a coarse column, such as the year beside the date, would pass for groups.
        numbers = [f for f in self._numbers if len(np.unique(f.values[self.rows])) >= _FINE_VALUES]
        if len(numbers) < 2:
            return []
        standard = _standardized(_values(numbers, self.rows))
        apart = 1 - np.abs(standard.T @ standard / len(standard)).round(9)
        np.fill_diagonal(apart, 1)
        is_close = (apart > LEAST_DIFFERENCE) & (apart < 1 - _NEARLY_SAME)
        found = list(compress(numbers, is_close.sum(axis=0)))
        return found if len(found) <= _FEW_COLUMNS else []

    def _going_with_outcome(self) -> list[Feature]:
        outcome = self._description.sheet.outcome
        features = [f for f in self._features if f.kind in (Kind.NUMBER, Kind.CATEGORY)]
        if outcome is None or not features:
            return []
        shares = explained_shares(features, outcome, self.rows)
        best = np.sort(np.argsort(-shares, kind="stable")[:_FEW_COLUMNS])
        return [features[place] for place in best if shares[place]]


def _names(features: Sequence[Feature]) -> tuple[str, ...]:
    return tuple(column.name for feature in features for column in feature.columns)


def _values(features: Sequence[Feature], rows: Ints) -> Floats:
    return np.column_stack([feature.values[rows] for feature in features])


def _standardized(values: Floats) -> Floats:
    """Gaps come out as 0."""
    known = ~np.isnan(values)
    values = np.where(known, values, 0)
    values = values / np.abs(values).max(axis=0).clip(1e-300)
    centered = known * (values - values.sum(axis=0) / known.sum(axis=0).clip(1))
    return centered / centered.std(axis=0).clip(1e-12)

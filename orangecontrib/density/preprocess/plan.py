"""Which columns of a described table become coordinates, and how much each counts."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..core.arrays import Floats, Ints
from .association import N_BINS, associations, has_valley
from .description import MANY_COLUMNS, Description
from .kinds import Kind, TypedColumn
from .options import AUTOMATIC, FeatureOptions

_FEW_LEVELS = 10  # so few different numbers leave gaps, as categories do
_FULL_ASSOCIATION = 0.8
_LEAST_ASSOCIATION = 0.05
_BESIDE_COUNTS = 0.3  # the spread of all other columns beside counts, whose rows have length 1


@dataclass(eq=False)
class Feature:
    column: TypedColumn
    kind: Kind  # as which it is treated
    influence: float = 1.0
    partner: str | None = None  # the column that it goes with most; "" if with none


class Plan:
    def __init__(self, description: Description, options: FeatureOptions) -> None:
        self.description, self.options = description, options
        features = [Feature(column, column.kind) for column in description.features]
        if not features and len(keys := description.of_kind(Kind.KEY)) == 1:
            features = [Feature(keys[0], Kind.NUMBER)]  # it is all that there is
        #: By name, also those that turned out to have no influence.
        self.weighed = {feature.column.name: feature for feature in features}
        if description.of_kind(Kind.COUNT):
            plain = [feature for feature in features if feature.kind is not Kind.COUNT]
            for feature in plain:
                feature.influence = _BESIDE_COUNTS / len(plain) ** 0.5
        elif description.automatic and len(features) < MANY_COLUMNS:
            _weigh_by_association(features, description)
        self.features = [feature for feature in features if feature.influence]

    def of_kind(self, *kinds: Kind) -> list[Feature]:
        return [feature for kind in kinds for feature in self.features if feature.kind is kind]

    @property
    def scale(self) -> str:
        """The scaling that the numbers get: a key of SCALINGS, or "common"."""
        if not self.description.automatic:
            return self.options.scaling
        if self.description.shares_unit:
            return "common"
        # Beside categories or places, only a standard deviation says how much a number counts.
        return "range" if all(f.kind is Kind.NUMBER for f in self.features) else "standard"


def _weigh_by_association(features: list[Feature], description: Description) -> None:
    """Gaps between a few levels would decide the clusters, so they count only as far as they go
    with another column. Beside a position on the globe, so does a column without groups.
    """
    columns = [feature.column for feature in features]
    has_position = bool(description.of_kind(Kind.LATITUDE))
    has_levels = np.array([c.kind is Kind.CATEGORY or _has_few_levels(c.values) for c in columns])
    if has_levels.all() or not (has_levels.any() or has_position):
        return
    has_groups = ~has_levels
    has_groups[has_groups] = description.map(
        has_valley, [column.values for column in compress(columns, has_groups)]
    )
    strengths = associations(np.column_stack(description.map(_levels, columns)))
    if has_groups.any():  # then a city and its region must not outvote the numbers
        strengths[np.ix_(has_levels, has_levels)] = 0
    weighed = has_levels | (has_position & ~has_groups)
    for feature, row in zip(compress(features, weighed), strengths[weighed], strict=True):
        if feature.column.role == AUTOMATIC and feature.kind in (Kind.NUMBER, Kind.CATEGORY):
            is_related = row.max() >= _LEAST_ASSOCIATION
            feature.influence = min(1.0, row.max() / _FULL_ASSOCIATION) * is_related
            feature.partner = columns[row.argmax()].name if is_related else ""


def _has_few_levels(values: Floats) -> bool:
    # A long column usually shows at its start that it has many.
    return all(
        len(np.unique(part[~np.isnan(part)])) <= _FEW_LEVELS for part in (values[:99], values)
    )


def _levels(column: TypedColumn) -> Ints:
    """Return each row's category, level or bin; -1 where it has none."""
    known = column.known
    if column.kind is Kind.CATEGORY or _has_few_levels(known):
        edges = np.unique(known)
    else:
        edges = np.quantile(np.sort(known), np.arange(1, N_BINS) / N_BINS, method="lower")
    return np.where(np.isnan(column.values), -1, edges.searchsorted(column.values)).astype(np.int16)

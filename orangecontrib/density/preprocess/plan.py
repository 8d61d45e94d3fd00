"""Which columns of a described table become coordinates, and how much each counts."""

from itertools import compress

import numpy as np

from .association import FULL_ASSOCIATION, associations, has_few_levels, has_valley, levels_of
from .description import MANY_COLUMNS, Description
from .kinds import Feature, Kind
from .options import ALL, AUTOMATIC, DIFFERENCES, PATTERN, WITHOUT, FeatureOptions, View
from .views import Views

_LEAST_INFLUENCE = 0.1
_HIDDEN_STEP = 1.0  # times the root of the rows per axis: a gap that hides among the other columns
_BESIDE_COUNTS = 0.3  # the spread of all other columns beside counts, whose rows have length 1


class Plan:
    def __init__(self, description: Description, options: FeatureOptions) -> None:
        self.description, self.options = description, options
        treated = {Kind.SCALE: Kind.NUMBER, Kind.DUMMY: Kind.CATEGORY}
        blocks = dict.fromkeys(column.block or (column,) for column in description.features)
        features = [Feature(block, treated.get(block[0].kind, block[0].kind)) for block in blocks]
        if not features and len(keys := description.of_kind(Kind.KEY)) == 1:
            features = [Feature((keys[0],), Kind.NUMBER)]  # it is all that there is
        #: By name, also those that turn out to have no influence.
        self.weighed = {column.name: feature for feature in features for column in feature.columns}
        if description.automatic:
            features = _in_order_of_content(features, description)
        self.views, (kind, names) = Views(features, description), options.view
        if kind not in (ALL, WITHOUT) and not (names and set(names) <= self.weighed.keys()):
            names = self.views.columns_of(kind)
        self.view = View(kind, names)
        #: The columns that are no part of the view.
        self.outside = set(names) if kind in (ALL, WITHOUT) else self.weighed.keys() - set(names)
        for feature in features if self.outside else ():
            feature.influence = float(feature.column.name not in self.outside)
        features = [feature for feature in features if feature.influence]
        if any(feature.kind is Kind.COUNT for feature in features):
            plain = [feature for feature in features if feature.kind is not Kind.COUNT]
            for feature in plain:
                feature.influence = _BESIDE_COUNTS / len(plain) ** 0.5
        elif description.automatic and len(features) < MANY_COLUMNS and kind in (ALL, WITHOUT):
            _weigh_by_association(features, description)
        self.features = [feature for feature in features if feature.influence]

    def of_kind(self, *kinds: Kind) -> list[Feature]:
        return [feature for kind in kinds for feature in self.features if feature.kind is kind]

    @property
    def scale(self) -> str:
        """The scaling that the numbers get: a key of SCALINGS, or "common"."""
        if self.view.kind in (PATTERN, DIFFERENCES) and not self.description.shares_unit:
            return "standard"
        if not self.description.automatic:
            return self.options.scaling
        if self.description.shares_unit:
            return "none" if self.options.metric == "cosine" else "common"
        # Beside categories or places, only a standard deviation says how much a number counts.
        return "range" if all(f.kind is Kind.NUMBER for f in self.features) else "standard"


def _in_order_of_content(features: list[Feature], description: Description) -> list[Feature]:
    """Ties and random starts follow this order, so it must not be that of the table."""

    def level(feature: Feature) -> float:
        if not len(values := feature.values / 2):
            return 0.0
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        return round(float(np.nanmean(((values - low) / (high - low or 1)) ** 2)), 7)

    levels = dict(zip(features, description.map(level, features), strict=True))
    return sorted(features, key=lambda feature: (levels[feature], feature.column.name))


def _weigh_by_association(features: list[Feature], description: Description) -> None:
    """Gaps between a few levels would decide the clusters, so they count only as far as they go
    with another column. Beside a position on the globe, so does a column without groups.
    """
    has_position = any(feature.kind is Kind.LATITUDE for feature in features)
    has_levels = np.array(
        [f.kind is Kind.CATEGORY or has_few_levels(f.values) for f in features], bool
    )
    if has_levels.all() or not (has_levels.any() or has_position):
        return
    has_groups = ~has_levels
    has_groups[has_groups] = description.map(
        has_valley, [feature.values for feature in compress(features, has_groups)]
    )
    levels = description.map(lambda f: levels_of(f.values, f.kind is Kind.CATEGORY), features)
    strengths = associations(np.column_stack(levels))
    among_levels = strengths * np.outer(has_levels, has_levels)
    if np.count_nonzero(among_levels.any(axis=0)) <= has_groups.sum() + has_groups.any():
        strengths -= among_levels  # a city and its region must not outvote groups in the numbers
    spacing = len(description.sheet) ** (-1 / np.count_nonzero(~has_levels))
    for place in np.flatnonzero(has_levels | (has_position & ~has_groups)):
        feature, row = features[place], strengths[place]
        if feature.column.role == AUTOMATIC and feature.kind in (Kind.NUMBER, Kind.CATEGORY):
            hidden = 0 if has_position else _HIDDEN_STEP * spacing / _widest_step(feature)
            influence = min(1.0, max(row.max() / FULL_ASSOCIATION, hidden))
            is_number = feature.kind is Kind.NUMBER and not has_position
            feature.influence = round(influence, 6) * (influence >= _LEAST_INFLUENCE or is_number)
            feature.partner = features[row.argmax()].column.name if row.any() else ""


def _widest_step(feature: Feature) -> float:
    """Return the widest gap between its levels once it is standardized."""
    if feature.kind is Kind.CATEGORY:
        return 2**0.5
    known = feature.values[~np.isnan(feature.values)]
    known = known / np.abs(known).max()
    return float(np.diff(np.unique(known)).max() / known.std())

"""Learn a Preparation from the training table."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.projection import principal_directions
from .categories import first_spellings
from .description import MANY_COLUMNS
from .effects import effect_of
from .kinds import Feature, Kind
from .options import DIFFERENCES, OUTCOME, PATTERN
from .plan import Plan
from .preparation import Preparation
from .reduction import Counts, Reduction
from .scales import learn_numbers
from .sheet import row_keys
from .transformers import Categories, Circle, Globe, Mixed, Transformer, on_sphere, rounded
from .views import LEAST_DIFFERENCE

_LEVEL_SAY = 0.3  # with a full say, groups in a difference are long stripes, which get cut across


def learn(plan: Plan) -> tuple[Preparation, Floats]:
    """Return the preparation, and the coordinates that it gives to the described rows."""
    description = plan.description
    preparation = Preparation(_transformers(plan), _counts(plan))
    encoded, counts = preparation.encoded(description.sheet)
    encoded[description.is_unused] = np.nan
    # Centering on principal axes would change the angles that cosine distance measures.
    may_reduce = description.automatic and plan.options.metric != "cosine"
    if counts is None and not (may_reduce and len(plan.features) >= MANY_COLUMNS):
        return preparation, encoded
    # Sorted by content, so that the order of the rows cannot change a sum.
    order = np.argsort(row_keys(encoded if counts is None else counts))
    rows = preparation.with_typical(encoded[order]) if counts is None else counts[order]
    preparation = replace(preparation, reduction=Reduction.of(rows))
    coordinates = preparation.reduce(encoded, counts)
    coordinates[description.is_unused] = np.nan
    return preparation, coordinates


def _transformers(plan: Plan) -> tuple[Transformer, ...]:
    if plan.view.kind in (PATTERN, DIFFERENCES):
        return (_mixed(plan),)
    if plan.view.kind == OUTCOME and (outcome := plan.description.sheet.outcome) is not None:
        return tuple(effect_of(feature, outcome, plan.views.rows) for feature in plan.features)
    # Two different categories are as far apart as the two ends of a numeric range, or as two
    # values of a standardized column typically are.
    gap = 2**0.5 if plan.description.automatic else 1.0
    one_hot = 0.5 if plan.options.metric == "manhattan" else 0.5**0.5
    radius = 1.0 if plan.scale in ("standard", "common") else 0.5
    found: list[Transformer] = [learn_numbers(plan)] if plan.of_kind(Kind.NUMBER) else []
    found += [_categories(feature, gap, one_hot) for feature in plan.of_kind(Kind.CATEGORY)]
    found += [
        Circle((f.column.header,), np.zeros(2), f.column.period, radius * f.influence)
        for f in plan.of_kind(Kind.ANGLE)
    ]
    if position := plan.of_kind(Kind.LATITUDE, Kind.LONGITUDE):
        found.append(_globe(position, radius))
    return tuple(found)


def _mixed(plan: Plan) -> Mixed:
    """Differences are whitened: each direction in which the columns differ gets the same spread."""
    numbers = learn_numbers(plan)
    pattern = Mixed(numbers.headers, np.zeros(len(numbers.headers)), numbers, None)
    if plan.view.kind == PATTERN:
        return pattern
    values = np.column_stack(
        [feature.values[plan.views.rows] for feature in plan.of_kind(Kind.NUMBER)]
    )
    scaled = replace(pattern, rotation=np.eye(values.shape[1])).transform(values)
    scaled = np.nan_to_num(scaled) / len(scaled) ** 0.5
    spreads, axes = principal_directions(scaled - scaled.mean(axis=0), values.shape[1])
    kept = spreads**2 >= min(LEAST_DIFFERENCE, spreads[0] ** 2)
    spreads[0] /= _LEVEL_SAY
    rotation = (axes[:, kept] / spreads[kept].clip(1e-9)).astype(np.float32).astype(float)
    return Mixed(numbers.headers, np.zeros(rotation.shape[1]), numbers, rotation)


def _categories(feature: Feature, gap: float, one_hot: float) -> Categories:
    """Categories that no row has count as missing."""
    headers, values = tuple(column.header for column in feature.columns), feature.values
    spelling: Ints = np.arange(len(headers) + 1)
    if feature.column.kind is Kind.CATEGORY:
        spelling = first_spellings(headers[0].categories or ())
    is_dummy, blank = feature.column.kind is Kind.DUMMY, feature.column.blank
    spelling = np.append(spelling, 1 - int(blank) if is_dummy and blank >= 0 else len(spelling))
    found = spelling[values[~np.isnan(values)].astype(np.intp)]
    frequencies = np.bincount(found, minlength=len(spelling))
    used = np.flatnonzero(frequencies)
    known = np.eye(len(used)) * (gap * feature.influence)
    known = known * one_hot if len(used) > 2 else known[:, -1:]
    codes = np.full((len(spelling), known.shape[1]), np.nan)
    codes[used] = known
    return Categories(headers, frequencies[used] / frequencies.sum() @ known, codes[spelling])


def _globe(position: list[Feature], spread: float) -> Globe:
    """Take the radius at which positions spread as two other columns do."""
    latitude, longitude = (feature.column for feature in position)
    places = on_sphere(latitude.values, longitude.values, 1)
    # A few places on other continents must not shrink a city to a dot.
    squared = np.square(places - np.nanmedian(places, axis=0)).sum(axis=1)
    variance = np.nanvar(places[squared <= np.nanquantile(squared, 0.98)], axis=0).sum() or 1
    radius = float(rounded(np.array([spread * position[0].influence * np.sqrt(2 / variance)]))[0])
    middle = rounded(radius * np.nanmean(places, axis=0))
    return Globe((latitude.header, longitude.header), middle, radius)


def _counts(plan: Plan) -> Counts | None:
    if not (columns := [feature.column for feature in plan.of_kind(Kind.COUNT)]):
        return None
    counts = plan.description.sheet.sparse([column.index for column in columns])
    idf = np.log((1 + counts.shape[0]) / np.bincount(counts.indices, minlength=len(columns)))
    return Counts(tuple(c.header for c in columns), idf, float(np.median(abs(counts.data))))

"""Learn a Preparation from the training table."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats
from .categories import first_spellings
from .description import MANY_COLUMNS
from .kinds import Kind
from .plan import Feature, Plan
from .preparation import Preparation
from .reduction import Counts, Reduction
from .scales import learn_numbers
from .sheet import row_keys
from .transformers import Categories, Circle, Globe, Transformer, on_sphere, rounded


def learn(plan: Plan) -> tuple[Preparation, Floats]:
    """Return the preparation, and the coordinates that it gives to the described rows."""
    description = plan.description
    preparation = Preparation(_transformers(plan), _counts(plan))
    encoded, counts = preparation.encoded(description.sheet)
    encoded[description.is_unused] = np.nan
    if counts is None and not (description.automatic and len(plan.features) >= MANY_COLUMNS):
        return preparation, encoded
    # Sorted by content, so that the order of the rows cannot change a sum.
    order = np.argsort(row_keys(description.sheet.values))
    rows = preparation.with_typical(encoded[order]) if counts is None else counts[order]
    preparation = replace(preparation, reduction=Reduction.of(rows))
    coordinates = preparation.reduce(encoded, counts)
    coordinates[description.is_unused] = np.nan
    return preparation, coordinates


def _transformers(plan: Plan) -> tuple[Transformer, ...]:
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


def _categories(feature: Feature, gap: float, one_hot: float) -> Categories:
    """Categories that no row has count as missing."""
    header = feature.column.header
    spelling = first_spellings(header.categories or ())
    found = spelling[feature.column.known.astype(np.intp)]
    frequencies = np.bincount(found, minlength=len(spelling))
    used = np.flatnonzero(frequencies)
    known = np.eye(len(used)) * (gap * feature.influence)
    known = known * one_hot if len(used) > 2 else known[:, -1:]
    codes = np.full((len(spelling), known.shape[1]), np.nan)
    codes[used] = known
    return Categories((header,), frequencies[used] / frequencies.sum() @ known, codes[spelling])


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

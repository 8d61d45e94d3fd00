"""Learn a Preparation from the training table."""

from dataclasses import replace

import numpy as np
from Orange.data import Domain

from ...core.arrays import Floats
from .categories import first_spellings
from .columns import on_sphere, rounded
from .examine import MANY_COLUMNS, Examination
from .features import converted_columns, row_keys, sparse_columns
from .options import FeatureOptions
from .plan import ColumnPlan, Use
from .preparation import Preparation
from .reduction import Reduction, tf_idf
from .scales import learn_numbers

_BESIDE_COUNTS = 0.3  # the spread of all other columns beside counts, whose rows have length 1


def scale_of(found: Examination, options: FeatureOptions) -> str:
    """Return the scaling that the numbers get: a key of SCALINGS, or "common"."""
    if not found.automatic:
        return options.scaling
    if found.shares_unit:
        return "common"
    # Beside categories or places, only a standard deviation says how much a number should count.
    return "range" if all(plan.use is Use.NUMBER for plan in found.features) else "standard"


def learn(found: Examination, options: FeatureOptions) -> tuple[Preparation, Floats]:
    """Return the preparation, and the coordinates that it gives to the examined rows."""
    scale, counts = scale_of(found, options), found.using(Use.COUNT)
    features = found.features
    plain = features[: len(features) - len(counts)]
    for plan in plain if counts else ():
        plan.influence = _BESIDE_COUNTS / len(plain) ** 0.5
    # Two different categories are as far apart as the two ends of a numeric range, or as two
    # values of a standardized column typically are.
    gap = 2**0.5 if found.automatic else 1.0
    one_hot = 0.5 if options.metric == "manhattan" else 0.5**0.5
    radius = 1.0 if scale in ("standard", "common") else 0.5
    categories = [_codes(plan, gap * plan.influence, one_hot) for plan in found.using(Use.CATEGORY)]
    numbers, means = learn_numbers(found, scale)
    circles = [(plan.period, radius * plan.influence) for plan in found.using(Use.CIRCLE)]
    globe_radius, middle = _globe(found.using(Use.LATITUDE, Use.LONGITUDE), radius)
    typical = [means, *(mean for _, mean in categories), np.zeros(2 * len(circles)), middle]
    preparation = Preparation(
        Domain([plan.variable for plan in features]),
        numbers,
        tuple(codes for codes, _ in categories),
        np.array(circles).reshape(-1, 2),
        globe_radius,
        np.empty(0),
        1.0,
        np.concatenate(typical),
        None,
    )
    encoded = converted_columns(found.table, [plan.index for plan in plain], preparation.encode)
    encoded[found.is_unused] = np.nan
    if not (counts or (found.automatic and len(features) >= MANY_COLUMNS)):
        return preparation, encoded
    # Sorted by content, so that the order of the rows cannot change a sum.
    order, words = np.argsort(row_keys(found.table.X)), None
    if counts:
        words = sparse_columns(found.table, [plan.index for plan in counts])
        idf = np.log((1 + len(order)) / np.bincount(words.indices, minlength=len(counts)))
        preparation = replace(preparation, idf=idf, count_unit=float(np.median(abs(words.data))))
        rows = tf_idf(words[order], preparation.count_unit, idf)
    else:
        rows = preparation.with_typical(encoded[order])
    preparation = replace(preparation, reduction=Reduction.of(rows))
    coordinates = preparation.reduce(encoded, words)
    coordinates[found.is_unused] = np.nan
    return preparation, coordinates


def _codes(plan: ColumnPlan, gap: float, one_hot: float) -> tuple[Floats, Floats]:
    """Return each category's coordinates and their mean. Unseen categories count as missing."""
    spelling = first_spellings(plan.variable.values)
    found = spelling[plan.known.astype(np.intp)]
    frequencies = np.bincount(found, minlength=len(spelling))
    used = np.flatnonzero(frequencies)
    known = np.eye(len(used)) * gap
    known = known * one_hot if len(used) > 2 else known[:, -1:]
    codes = np.full((len(spelling), known.shape[1]), np.nan)
    codes[used] = known
    return codes[spelling], frequencies[used] / frequencies.sum() @ known


def _globe(position: list[ColumnPlan], spread: float) -> tuple[float, Floats]:
    """Return the radius at which positions spread as two other columns do, and their middle."""
    if not position:
        return 0.0, np.empty(0)
    places = on_sphere(position[0].values, position[1].values, 1)
    # A few places on other continents must not shrink a city to a dot.
    squared = np.square(places - np.nanmedian(places, axis=0)).sum(axis=1)
    variance = np.nanvar(places[squared <= np.nanquantile(squared, 0.98)], axis=0).sum() or 1
    radius = float(rounded(np.array([spread * position[0].influence * np.sqrt(2 / variance)]))[0])
    return radius, rounded(radius * np.nanmean(places, axis=0))

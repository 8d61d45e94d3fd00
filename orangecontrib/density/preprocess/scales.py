"""Learn how to scale and compress the numeric columns."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from .kinds import Feature, Kind
from .options import AUTOMATIC, DIFFERENCES, LOGARITHM, PATTERN
from .plan import Plan
from .tails import are_amounts, best_compression, logarithm, quantiles_of
from .transformers import Numbers, rounded, to_range

_FEW_COLUMNS = 3
_CLIPPED_AT = 4  # standard deviations


class _Measured(NamedTuple):
    """A column on its range from 0 to 1: how it is compressed, and its statistics after that."""

    origin: float
    knee: float
    mean: float
    deviation: float
    bottom: float
    top: float


def learn_numbers(plan: Plan) -> Numbers:
    found, scale, features = plan.description, plan.scale, plan.of_kind(Kind.NUMBER)
    columns, has_few_columns = [f.column for f in features], len(plan.features) <= _FEW_COLUMNS
    blank = np.array([column.blank for column in columns])
    low = np.fmin([np.fmin.reduce(column.values) for column in columns], blank)
    half_range = np.array([np.fmax.reduce(column.values) for column in columns]) / 2 - low / 2
    half_range[half_range == 0] = 1
    # Columns in one unit keep their proportions.
    together = np.array([column.is_planar or found.shares_unit for column in columns], dtype=bool)
    half_range[together] = half_range[together].max(initial=0)

    is_mixed = plan.view.kind in (PATTERN, DIFFERENCES)
    by_ratio = plan.view.kind == PATTERN and are_amounts(
        [f.values[plan.views.rows] for f in features]
    )

    def measure(i: int) -> _Measured:
        may_bend = (
            found.automatic and columns[i].role == AUTOMATIC and not (together[i] or is_mixed)
        )
        bending = LOGARITHM if by_ratio or columns[i].role == LOGARITHM else AUTOMATIC * may_bend
        return _measure(features[i], found.weights, low[i], half_range[i], bending, has_few_columns)

    origin, knee, mean, deviation, bottom, top = rounded(
        np.array(found.map(measure, range(len(low))))
    ).T
    is_capped = np.array([np.isfinite(column.caps).any() for column in columns])
    center, divisor = mean, deviation
    if scale in ("range", "none"):
        is_shrunk = (knee > 0) | is_capped
        center = np.where(is_shrunk, bottom, 0)
        divisor = np.where(is_shrunk & (top > bottom) & (scale == "range"), top - bottom, 1)
    elif together.any():
        divisor[together] = np.sqrt(np.mean(divisor[together] ** 2))
    ends = np.where(is_capped, ([bottom, top] - center) / divisor, [[-np.inf], [np.inf]])
    if scale == "standard" and found.automatic and not is_mixed:
        limit = np.where([column.role == AUTOMATIC for column in columns], _CLIPPED_AT, np.inf)
        ends = ends.clip(-limit, limit)
    influence = np.array([feature.influence for feature in features])
    divisor, (floor, ceiling) = divisor / influence, ends * influence

    means = (mean - center) / divisor
    if scale == "none":
        raw = knee == 0
        means[raw], half_range[raw] = (2 * (low / 2 + mean * half_range))[raw], 0
    least, most = np.array([column.fences for column in columns]).T
    parts = low, half_range, least, most, origin, knee, center, divisor, floor, ceiling, blank
    return Numbers(tuple(column.header for column in columns), means, *map(np.array, parts))


def _measure(
    feature: Feature,
    weights: Floats | None,
    low: float,
    half_range: float,
    bending: str,
    has_few_columns: bool,
) -> _Measured:
    known = ~np.isnan(feature.values)
    weights = None if weights is None else weights[known]
    unit = to_range(feature.values[known], low, half_range)
    zero = float(to_range(np.zeros(1), low, half_range)[0])
    origin = knee = 0.0
    if bending == LOGARITHM:
        origin, knee = logarithm(quantiles_of(unit, weights), zero)
    elif bending and (span := float(np.ptp(unit))):
        start = float(unit.min())  # capped values fill only a part of the range
        quantiles = quantiles_of((unit - start) / span, weights)
        origin, knee = best_compression(quantiles, (zero - start) / span, has_few_columns)
        origin, knee = start + origin * span, knee * span
    unit = np.arcsinh((unit - origin) / knee) if knee else unit
    mean, mean_square = (float(np.average(part, weights=weights)) for part in (unit, unit**2))
    deviation = float(np.sqrt(mean_square - mean**2)) if mean_square > mean**2 else 1.0
    return _Measured(origin, knee, mean, deviation, unit.min(), unit.max())

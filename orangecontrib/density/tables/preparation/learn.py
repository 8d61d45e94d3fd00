"""Learn a Preparation from the training table."""

from dataclasses import replace
from typing import Any

import numpy as np
from Orange.data import Domain

from ...core.arrays import Floats
from ...core.parallel import parallel_map
from .categories import first_spellings
from .columns import Numbers, on_sphere, rounded, to_range
from .examine import MANY_COLUMNS, Examination
from .features import row_keys, sparse_columns
from .options import AUTOMATIC, LOGARITHM, FeatureOptions
from .plan import ColumnPlan, Use
from .preparation import Preparation
from .reduction import Reduction, tf_idf
from .tails import (
    GENTLE_KNEES,
    KNEES,
    N_QUANTILES,
    best_compression,
    has_long_tail,
    is_no_small_group,
    is_squashed,
)

_FEW_COLUMNS = 3
_CLIPPED_AT = 4  # standard deviations
_BESIDE_COUNTS = 0.3  # the spread of all other columns beside counts, whose rows have length 1


def scale_of(found: Examination, options: FeatureOptions) -> str:
    """Return the scaling that the numbers get: a key of SCALINGS, or "common"."""
    if not found.automatic:
        return options.scaling
    if found.shares_unit:
        return "common"
    # Beside categories or places, only a standard deviation says how much a number should count.
    return "range" if all(plan.use is Use.NUMBER for plan in found.features) else "standard"


def learn(found: Examination, options: FeatureOptions) -> Preparation:
    scale, counts = scale_of(found, options), found.using(Use.COUNT)
    others = found.features[: -len(counts)] if counts else []
    for plan in others:
        plan.influence = _BESIDE_COUNTS / len(others) ** 0.5
    # Two different categories are as far apart as the two ends of a numeric range, or as two
    # values of a standardized column typically are.
    gap = 2**0.5 if found.automatic else 1.0
    one_hot = 0.5 if options.metric == "manhattan" else 0.5**0.5
    radius = 1.0 if scale in ("standard", "common") else 0.5
    categories = [_codes(plan, gap * plan.influence, one_hot) for plan in found.using(Use.CATEGORY)]
    numbers, means = _numbers(found, scale)
    circles = [(plan.period, radius * plan.influence) for plan in found.using(Use.CIRCLE)]
    globe_radius, middle = _globe(found.using(Use.LATITUDE, Use.LONGITUDE), radius)
    typical = [means, *(mean for _, mean in categories), np.zeros(2 * len(circles)), middle]
    preparation = Preparation(
        Domain([plan.variable for plan in found.features]),
        numbers,
        tuple(codes for codes, _ in categories),
        np.array(circles).reshape(-1, 2),
        globe_radius,
        np.empty(0),
        1.0,
        np.concatenate(typical),
        None,
    )
    if counts or (found.automatic and len(found.features) >= MANY_COLUMNS):
        return _with_reduction(preparation, found)
    return preparation


def _with_reduction(preparation: Preparation, found: Examination) -> Preparation:
    # Sorted by content, so that the order of the rows cannot change a sum.
    order = np.argsort(row_keys(found.table))
    if plans := found.using(Use.COUNT):
        counts = sparse_columns(found.table, [plan.index for plan in plans])[order]
        idf = np.log((1 + len(order)) / np.bincount(counts.indices, minlength=len(plans)))
        unit = float(np.median(np.abs(counts.data)))
        reduction = Reduction.of(tf_idf(counts, unit, idf))
        return replace(preparation, idf=idf, count_unit=unit, reduction=reduction)
    rows = preparation.encode(np.column_stack([plan.values[order] for plan in found.features]))
    return replace(preparation, reduction=Reduction.of(preparation.with_typical(rows)))


def _numbers(found: Examination, scale: str) -> tuple[Numbers, Floats]:
    """Return the scale of the numeric columns, and their mean coordinates."""
    plans, n_features = found.using(Use.NUMBER), len(found.features)
    low = np.array([np.fmin.reduce(plan.values) for plan in plans])
    half_range = np.array([np.fmax.reduce(plan.values) for plan in plans]) / 2 - low / 2
    half_range[half_range == 0] = 1
    # Columns in one unit keep their proportions.
    together = np.array([plan.is_planar or scale == "common" for plan in plans], dtype=bool)
    half_range[together] = half_range[together].max(initial=0)

    def measure(column: int) -> tuple[Any, ...]:
        plan, known = plans[column], ~np.isnan(plans[column].values)
        weights = None if found.weights is None else found.weights[known]
        unit = to_range(plan.values[known], low[column], half_range[column])
        origin = knee = 0.0
        may_bend = found.automatic and plan.role == AUTOMATIC and not together[column]
        if may_bend or plan.role == LOGARITHM:
            zero = float(to_range(np.zeros(1), low[column], half_range[column])[0])
            origin, knee = _compression(plan, _quantiles(unit, weights), zero, n_features)
            unit = np.arcsinh((unit - origin) / knee) if knee else unit
        mean, mean_square = (np.average(part, weights=weights) for part in (unit, unit**2))
        deviation = np.sqrt(mean_square - mean**2) if mean_square > mean**2 else 1.0
        return origin, knee, mean, deviation, unit.min(), unit.max()

    each = range(len(plans))
    measured = (
        parallel_map(measure, each, 0.05) if len(found.table) > 10_000 else map(measure, each)
    )
    origin, knee, mean, deviation, bottom, top = rounded(np.array(list(measured)).reshape(-1, 6)).T
    for plan, bent in zip(plans, knee, strict=True):
        plan.is_compressed = bool(bent)

    influence = np.array([plan.influence for plan in plans])
    center, divisor, limit = mean, deviation / influence, np.full(len(plans), np.inf)
    if scale in ("range", "none"):
        center, divisor = (
            np.where(knee > 0, bottom, 0),
            np.where((knee > 0) & (top > bottom), top - bottom, 1) / influence,
        )
    elif together.any():
        divisor[together] = np.sqrt(np.mean(divisor[together] ** 2))
    if scale == "standard" and found.automatic:
        limit[[plan.role == AUTOMATIC for plan in plans]] = _CLIPPED_AT
    means = (mean - center) / divisor
    if scale == "none":
        raw = knee == 0
        means[raw], half_range[raw] = (2 * (low / 2 + mean * half_range))[raw], 0
        divisor[~raw] = 1
    least, most = np.array([plan.fences for plan in plans]).reshape(-1, 2).T
    parts = low, half_range, least, most, origin, knee, center, divisor, limit * influence
    return Numbers(*map(np.array, parts)), means


def _quantiles(values: Floats, weights: Floats | None) -> Floats:
    shares = (np.arange(N_QUANTILES) + 0.5) / N_QUANTILES
    if weights is None:
        return np.sort(values)[(shares * len(values)).astype(int)]
    return np.quantile(values, shares, weights=weights, method="inverted_cdf")


def _compression(
    plan: ColumnPlan, quantiles: Floats, zero: float, n_features: int
) -> tuple[float, float]:
    """Return the origin and the knee of a column that runs from 0 to 1; a knee of 0 for none."""
    if plan.role == LOGARITHM:
        # A knee far below the smallest amount makes it a true logarithm.
        sizes = np.abs(quantiles[quantiles != zero] - zero)
        return zero, float(sizes.min(initial=1) / (100 if zero < 0 else 2))
    if not has_long_tail(quantiles):
        return 0.0, 0.0
    origins = [0.0, 1.0, *([zero] if 0 < zero < 1 else [])]
    if n_features > _FEW_COLUMNS:
        return (
            best_compression(quantiles, origins, GENTLE_KNEES) if is_squashed(quantiles) else (0, 0)
        )
    # In a few columns each one decides, so bend only a true tail, but bend it straight.
    origin, knee = best_compression(quantiles, origins, KNEES)
    return (origin, knee) if is_no_small_group(quantiles, origin, knee) else (0.0, 0.0)


def _codes(plan: ColumnPlan, gap: float, one_hot: float) -> tuple[Floats, Floats]:
    """Return each category's coordinates and their mean. Unseen categories count as missing."""
    spelling = first_spellings(plan.variable.values)
    found = spelling[plan.values[~np.isnan(plan.values)].astype(np.intp)]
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
    variance = np.nanvar(places, axis=0).sum() or 1
    radius = float(rounded(np.array([spread * position[0].influence * np.sqrt(2 / variance)]))[0])
    return radius, rounded(radius * np.nanmean(places, axis=0))

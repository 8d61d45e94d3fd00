"""Compress long tails with arcsinh((value - origin) / knee).

It is a straight line near the origin and a logarithm far from it, on both sides. Each column has
been scaled to run from 0 to 1, and `zero` is where its own 0 then lies.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri
from sklearn.mixture import GaussianMixture

from ..core.arrays import Floats
from .association import has_few_levels

_N_QUANTILES = 400  # stand in for a column of any length
_SKEWED = 0.75
_KNEES = (0.1, 0.25, 0.5)  # quantiles of the distance from the origin
_SQUASHED = 6  # times the usual values' reach; a normal distribution has 3.5, and Laplace's 5.6
# Groups with their own or one width, and their least gain in log likelihood per row. True tails
# and true tiers gain about twice as much.
_MIXTURES = ((4, "full", 0.02), (8, "tied", 0.5))


def quantiles_of(values: Floats, weights: Floats | None) -> Floats:
    shares = (np.arange(_N_QUANTILES) + 0.5) / _N_QUANTILES
    if weights is None:
        return np.sort(values)[(shares * len(values)).astype(int)]
    return np.quantile(values, shares, weights=weights, method="inverted_cdf")


def are_amounts(columns: Sequence[Floats]) -> bool:
    """Whether the columns are never negative and mostly skewed, so that their ratios matter."""
    known = (column[~np.isnan(column)] for column in columns[:_N_QUANTILES])
    varied = [values / np.abs(values).max() for values in known if len(np.unique(values)) > 1]
    skewness = [(((values - values.mean()) / values.std()) ** 3).mean() for values in varied]
    return bool(varied and min(map(np.min, varied)) >= 0 and np.median(skewness) > _SKEWED)


def logarithm(quantiles: Floats, zero: float) -> tuple[float, float]:
    """Return an origin, and a knee so far below the least amount that the line never shows."""
    sizes = np.abs(quantiles[quantiles != zero] - zero)
    return zero, float(sizes.min(initial=1) / (100 if zero < 0 else 2))


def best_compression(quantiles: Floats, zero: float, has_few_columns: bool) -> tuple[float, float]:
    """Return an origin and a knee for a long tail, or two zeros if there is none."""
    if has_few_levels(quantiles) or not _is_squashed(quantiles):
        return 0, 0
    origins = [0.0, 1.0, *([zero] if 0 < zero < 1 else [])]
    if not has_few_columns:
        return _most_normal(quantiles, origins, _KNEES[-1:])
    # In a few columns each one decides, so bend it straight. But a small group that lies apart
    # squashes the rest too, and needs no bending.
    bend = _most_normal(quantiles, origins, _KNEES)
    return bend if _fits_groups_better(quantiles, *bend) else (0, 0)


def _is_squashed(quantiles: Floats) -> bool:
    """Whether the extremes leave the ordinary values only a small part of the range 0 to 1."""
    least, lower, median, upper, most = np.quantile(quantiles, [0.01, 0.25, 0.5, 0.75, 0.99])
    far = np.array([most, 1 - least, most - least])
    return bool((far > _SQUASHED * np.array([median, 1 - median, upper - lower])).any())


def _most_normal(
    quantiles: Floats, origins: list[float], knees: Sequence[float]
) -> tuple[float, float]:
    """Return the origin and the knee that make the sorted values most nearly normal."""
    normal = ndtri((np.arange(len(quantiles)) + 0.5) / len(quantiles))
    options = [
        (origin, float(knee))
        for origin in origins
        for knee in np.quantile(np.abs(quantiles[quantiles != origin] - origin), knees)
    ]

    def normality(option: tuple[float, float]) -> float:
        compressed = np.arcsinh((quantiles - option[0]) / option[1])
        return round(float(compressed @ normal / compressed.std()), 6)

    return max(options, key=normality)


def _fits_groups_better(quantiles: Floats, origin: float, knee: float) -> bool:
    """With their own widths, a true tail's groups gain. With one width, tiers do."""
    compressed = np.arcsinh((quantiles - origin) / knee)
    stretch = np.log(np.hypot(quantiles - origin, knee)).mean()
    for count, widths, least_gain in _MIXTURES:
        model = GaussianMixture(count, covariance_type=widths, n_init=2, random_state=0)
        before, after = (model.fit(v[:, None]).score(v[:, None]) for v in (quantiles, compressed))
        if after - before - stretch > least_gain:
            return True
    return False

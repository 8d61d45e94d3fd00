"""Compress long tails with arcsinh((value - origin) / knee).

It is a straight line near the origin and a logarithm far from it, on both sides. Each column has
been scaled to run from 0 to 1, and `zero` is where its own 0 then lies.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri
from sklearn.mixture import GaussianMixture

from ..core.arrays import Floats

_N_QUANTILES = 400  # stand in for a column of any length
_SKEWNESS = 1.5
_KURTOSIS = 8  # a normal distribution has 3, and Laplace's 6
_KNEES, _GENTLE_KNEES = (0.1, 0.25, 0.5), (0.5,)  # quantiles of the distance from the origin
_LEAST_VALUES = 12  # different ones; fewer are levels, not amounts
_SQUASHED = 6
_TIERS_SPAN = 30
_GROUPS = {"full": 4, "tied": 8}
# Least gains in log likelihood per row. True tails and true tiers gain about twice as much.
_TAIL_GAIN, _TIER_GAIN = 0.02, 0.5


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
    return bool(varied and min(map(np.min, varied)) >= 0 and np.median(skewness) > _SKEWNESS / 2)


def logarithm(quantiles: Floats, zero: float) -> tuple[float, float]:
    """Return an origin, and a knee so far below the least amount that the line never shows."""
    sizes = np.abs(quantiles[quantiles != zero] - zero)
    return zero, float(sizes.min(initial=1) / (100 if zero < 0 else 2))


def best_compression(quantiles: Floats, zero: float, has_few_columns: bool) -> tuple[float, float]:
    """Return an origin and a knee for a long tail, or two zeros if there is none."""
    origins = [0.0, 1.0, *([zero] if 0 < zero < 1 else [])]
    is_skewed = _is_skewed(quantiles)
    # Tiers of equal size, such as 10, 100 and 1,000, are hardly skewed.
    least, most = np.quantile(quantiles, [0.1, 0.9]) - zero
    if not (is_skewed or 0 < _TIERS_SPAN * least < most):
        return 0, 0
    if not has_few_columns:
        is_worth_it = is_skewed and _is_squashed(quantiles)
        if is_worth_it or (not is_skewed and _gain(quantiles, zero, least, "tied") > _TIER_GAIN):
            return _most_normal(quantiles, origins, _GENTLE_KNEES)
        return 0, 0
    # In a few columns each one decides, so bend it straight. But a small group that lies apart
    # skews a column too, and needs no bending.
    origin, knee = _most_normal(quantiles, origins, _KNEES)
    is_tail = is_skewed and _gain(quantiles, origin, knee, "full") > _TAIL_GAIN
    return (
        (origin, knee) if is_tail or _gain(quantiles, origin, knee, "tied") > _TIER_GAIN else (0, 0)
    )


def _is_skewed(quantiles: Floats) -> bool:
    if len(np.unique(quantiles)) < _LEAST_VALUES:
        return False
    standard = (quantiles - quantiles.mean()) / quantiles.std()
    return bool(abs((standard**3).mean()) > _SKEWNESS or (standard**4).mean() > _KURTOSIS)


def _is_squashed(quantiles: Floats) -> bool:
    """Whether the extremes leave the ordinary values only a small part of the range 0 to 1."""
    least, lower, median, upper, most = np.quantile(quantiles, [0.01, 0.25, 0.5, 0.75, 0.99])
    far = np.array([most, 1 - least, most - least])
    return bool((far > _SQUASHED * np.array([median, 1 - median, upper - lower])).any())


def _most_normal(
    quantiles: Floats, origins: list[float], knees: tuple[float, ...]
) -> tuple[float, float]:
    """Return the origin and the knee that make the sorted values most nearly normal."""
    normal = ndtri((np.arange(len(quantiles)) + 0.5) / len(quantiles))
    options = [
        (origin, float(knee))
        for origin in origins
        if (quantiles != origin).any()
        for knee in np.quantile(np.abs(quantiles[quantiles != origin] - origin), knees)
    ]

    def normality(option: tuple[float, float]) -> float:
        compressed = np.arcsinh((quantiles - option[0]) / option[1])
        return round(float(compressed @ normal / (compressed.std() or np.inf)), 6)

    return max(options, key=normality, default=(0.0, 0.0))


def _gain(quantiles: Floats, origin: float, knee: float, widths: str) -> float:
    """Return how much better a few normal groups fit once compressed, in log likelihood per row.

    With "full" widths a true tail gains. With "tied" ones tiers do, as they come out equally wide.
    """
    if len(np.unique(quantiles)) < _LEAST_VALUES:
        return 0
    compressed = np.arcsinh((quantiles - origin) / knee)
    model = GaussianMixture(_GROUPS[widths], covariance_type=widths, n_init=2, random_state=0)
    before, after = (model.fit(v[:, None]).score(v[:, None]) for v in (quantiles, compressed))
    return float(after - before - np.log(np.hypot(quantiles - origin, knee)).mean())

"""Compress long tails with arcsinh((value - origin) / knee).

It is a straight line near the origin and a logarithm far from it, on both sides.
"""

import numpy as np
from scipy.special import ndtri
from sklearn.mixture import GaussianMixture

from ...core.arrays import Floats

N_QUANTILES = 400  # stand in for a column of any length
_SKEWNESS = 1.5
_KURTOSIS = 8  # a normal distribution has 3, and Laplace's 6
KNEES, GENTLE_KNEES = (0.1, 0.25, 0.5), (0.5,)  # quantiles of the distance from the origin
_LEAST_VALUES = 12  # different ones; fewer are levels, not amounts
_SQUASHED = 6
_GROUPS = 8
_LEAST_GAIN = 0.04  # in log likelihood per row; an exponential or lognormal tail gains twice this


def has_long_tail(quantiles: Floats) -> bool:
    if len(np.unique(quantiles)) < _LEAST_VALUES:
        return False
    standard = (quantiles - quantiles.mean()) / quantiles.std()
    return bool(abs((standard**3).mean()) > _SKEWNESS or (standard**4).mean() > _KURTOSIS)


def is_squashed(quantiles: Floats) -> bool:
    """Whether the extremes leave the ordinary values only a small part of the range 0 to 1."""
    least, lower, median, upper, most = np.quantile(quantiles, [0.01, 0.25, 0.5, 0.75, 0.99])
    far = np.array([most, 1 - least, most - least])
    return bool((far > _SQUASHED * np.array([median, 1 - median, upper - lower])).any())


def best_compression(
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


def evens_out(quantiles: Floats, origin: float, knee: float) -> bool:
    """Whether a few groups of equal spread fit better once compressed.

    If not, the skew comes from a small group that lies apart, and no tail needs compressing.
    """

    def log_likelihood(values: Floats) -> float:
        model = GaussianMixture(
            _GROUPS,
            covariance_type="tied",
            init_params="k-means++",
            random_state=0,
        )
        return float(model.fit(values[:, None]).score(values[:, None]))

    slopes = 1 / np.hypot(quantiles - origin, knee)
    compressed = log_likelihood(np.arcsinh((quantiles - origin) / knee)) + np.log(slopes).mean()
    return bool(compressed > log_likelihood(quantiles) + _LEAST_GAIN)

"""Whether a cluster could be one plain cloud, which no mixture should divide."""

import numpy as np
from scipy.special import ndtri

from ..arrays import Floats, Ints
from ..progress import checkpoint
from .mixtures import FITTED_POINTS, Axes
from .sample import Sample, priority_sample
from .valleys import dip_between_centers

_SKEW_AXES = 5
_CHANCE_SKEWNESS = 1.3  # a Gaussian gives 2/3 on five axes; this is four standard errors more


def are_plain_clouds(sample: Sample, labels: Ints) -> bool:
    """Whether each cluster is symmetric and has no dip across its middle.

    An undivided table may also be a Gaussian whose columns were stretched, as incomes are.
    A column with two values is a category, which no cloud has.
    """
    for cluster in range(labels.max() + 1):
        checkpoint()
        members = np.flatnonzero(labels == cluster)
        chosen, mass = priority_sample(sample.mass[members], FITTED_POINTS)
        values = sample.points.values[members[chosen]]
        axes = Axes.of(values, mass)
        if _has_category(values) or _has_dip(axes, mass):
            return False
        if _is_skewed(axes) and (labels.any() or _is_skewed(_unstretched(values, axes.weights))):
            return False
    return True


def _has_category(values: Floats) -> bool:
    lowest, highest = values == values.min(axis=0), values == values.max(axis=0)
    return len(values) > 2 and bool((lowest != highest).all(axis=0).any())


def _has_dip(axes: Axes, mass: Floats) -> bool:
    """Two like groups are symmetric too, but leave a dip on the first axis."""
    first = axes.values[:, :1]
    halves = np.unique((first > 0).any(axis=1), return_inverse=True)[1]
    return dip_between_centers(first, mass / mass.min(), halves) > 0


def _is_skewed(axes: Axes) -> bool:
    """Mardia's skewness, against its mean if points were mirrored through the center at random."""
    white = (axes.values / np.sqrt(axes.variances))[:, :_SKEW_AXES]
    moments = np.einsum("i,ia,ib,ic->abc", axes.weights, white, white, white)
    mirrored = axes.weights**2 @ (white**2).sum(axis=1) ** 3
    return bool((moments**2).sum() > _CHANCE_SKEWNESS * mirrored)


def _unstretched(values: Floats, weights: Floats) -> Axes:
    """Replace each value by the Gaussian quantile of its rank in its column."""
    scores = np.empty_like(values)
    for position, column in enumerate(values.T):
        checkpoint()
        ranks = np.unique(column, return_inverse=True)[1]
        shares = np.bincount(ranks, weights)
        scores[:, position] = ndtri(shares.cumsum() - shares / 2)[ranks]
    return Axes.of(scores, weights)

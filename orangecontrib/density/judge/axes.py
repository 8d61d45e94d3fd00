"""Coordinates on principal axes, for the proposers and measures that need centers."""

import numpy as np
from scipy.special import ndtri

from ..core.arrays import Floats
from ..core.points import Points
from ..core.projection import landmark_scaling, principal_directions

_MAX_AXES = 40
_MAX_COLUMNS = 100  # the most variable ones stand for a wider table
_NUDGE = 1e-7  # of the spread


def coordinates(points: Points) -> Floats:
    """Return the points' columns, or for a distance matrix those of classical scaling."""
    return points.values if points.has_coordinates else landmark_scaling(points, n_axes=_MAX_AXES)


def nudged(values: Floats) -> Floats:
    """Part exact ties by seeded noise. Otherwise each kind of CPU's rounding would part them."""
    noise = np.random.default_rng(0).random(values.shape) - 0.5
    return values + _NUDGE * np.ptp(values, axis=0).max() * noise


def principal_axes(columns: Floats, shares: Floats) -> Floats:
    """Return the points on their leading principal axes, with a total variance of 1."""
    centered = nudged(columns - shares @ columns)
    spreads, directions = principal_directions(centered * np.sqrt(shares)[:, None], _MAX_AXES)
    used = np.flatnonzero(spreads[:_MAX_AXES] >= 100 * _NUDGE * spreads[0])
    return centered @ directions[:, used] / (np.linalg.norm(spreads[used]) or 1)


def most_variable(columns: Floats) -> Floats:
    """Return the columns that are worth looking at one by one."""
    spreads = columns.std(axis=0)
    count = np.clip(np.count_nonzero(np.ptp(columns, axis=0)), 1, _MAX_COLUMNS)
    return columns[:, np.sort(np.argsort(-spreads, kind="stable")[:count])]


def normal_scores(columns: Floats, shares: Floats) -> Floats:
    """Replace each value by the Gaussian quantile of its rank, with ties in random order.

    This turns a skewed or rounded cloud into a plain one, and leaves joint structure standing.
    """
    rng = np.random.default_rng(0)
    scores = np.empty(columns.shape)
    for column, score in zip(columns.T, scores.T, strict=True):
        shuffled = rng.permutation(len(column))
        order = shuffled[np.argsort(column[shuffled], kind="stable")]
        score[order] = shares[order].cumsum() - shares[order] / 2
    return ndtri(scores.clip(1e-6, 1 - 1e-6))

"""Coordinates on principal axes, for the proposers and measures that need centers."""

import numpy as np
from scipy.special import ndtri
from sklearn.utils.extmath import randomized_svd

from ..core.arrays import Floats
from ..core.points import Points

_MAX_AXES = 40
_MAX_COLUMNS = 100  # the most variable ones stand for a wider table
_LANDMARKS = 300


def coordinates(points: Points) -> Floats:
    """Return the points' columns, or for a distance matrix those of classical scaling."""
    if points.has_coordinates:
        return points.values
    landmarks = points.values[:: 1 + len(points) // _LANDMARKS]
    distances = points.metric.pairwise(points.values, landmarks)
    products = (distances / (distances.max() or 1)) ** 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    placed, strengths, _ = randomized_svd(products, _MAX_AXES, n_iter=2, random_state=0)
    return (placed * np.sqrt(strengths))[:, strengths >= 1e-9 * strengths[0]]


def principal_axes(columns: Floats, shares: Floats) -> Floats:
    """Return the points on their leading principal axes, with a total variance of 1."""
    centered = columns - shares @ columns
    weighted = centered * np.sqrt(shares)[:, None]
    _, spreads, directions = randomized_svd(weighted, _MAX_AXES, n_iter=2, random_state=0)
    used = directions[spreads >= 1e-6 * spreads[0]]
    return centered @ used.T / (np.linalg.norm(spreads) or 1)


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

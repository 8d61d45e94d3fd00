"""Two axes that set clusters apart, and a measure of how well a picture does so."""

import numpy as np
from scipy.linalg import eigh, qr
from scipy.spatial import KDTree
from sklearn.utils.extmath import randomized_svd

from .arrays import Floats, Ints
from .labels import NOISE

_SAMPLED_POINTS, _SAMPLED_VALUES = 3_000, 2_000_000
_MOST_DIRECTIONS = 100
_RIDGE = 0.1  # of the mean variance; without it, any labels could be set apart in a wide table
_TIE_BREAK = 1e-4
_NEIGHBORS = 10


def sample_of_clusters(labels: Ints, n_columns: int) -> Ints:
    """Return about as many points of each cluster, or all of a small one."""
    members = np.flatnonzero(labels != NOISE)
    sizes = np.bincount(labels[members])
    quota = max(2, min(_SAMPLED_POINTS, _SAMPLED_VALUES // n_columns) / len(sizes))
    return members[np.random.default_rng(0).random(len(members)) * sizes[labels[members]] < quota]


def discriminant_directions(values: Floats, labels: Ints) -> Floats:
    """Return two orthonormal columns that span Fisher's regularized discriminants."""
    centered = values - values.mean(axis=0)
    basis = randomized_svd(centered, _MOST_DIRECTIONS, n_iter=2, random_state=0)[2].T
    reduced, sizes = centered @ basis, np.bincount(labels)
    sums = np.column_stack([np.bincount(labels, axis)[labels] for axis in reduced.T])
    means = sums / sizes[labels, None]
    total, between = reduced.T @ reduced, means.T @ means
    ridge = _RIDGE * total.diagonal().mean() * np.eye(len(total))
    # Two clusters need only one axis. The other then follows the widest spread.
    best = eigh(between + _TIE_BREAK * total, total - between + ridge)[1][:, :-3:-1]
    directions = qr(basis @ best, mode="economic")[0]
    return directions * np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]])


def neighbor_agreement(positions: Floats, labels: Ints) -> float:
    """Return the share of the dots' nearest neighbors that are in the same cluster."""
    ranks = range(2, min(_NEIGHBORS + 1, len(labels)) + 1)
    return float(np.mean(labels[KDTree(positions).query(positions, ranks)[1]] == labels[:, None]))

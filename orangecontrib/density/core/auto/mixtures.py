"""Compact clusters: Gaussian mixtures on the principal axes of a weighted sample."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

from ..arrays import Floats, Ints
from ..parallel import blocks
from ..progress import checkpoint, tracked
from .sample import priority_sample

_MAX_AXES = 20  # more would leave a cluster of a small table with too few rows per axis
FITTED_POINTS = 2_000  # enough to place a dozen centers
_POINTS_PER_CLUSTER = 100  # places a center to a tenth of the cluster's spread
MAX_CENTERS = 150  # clusters; bounds the memory and the time of a round
_MAX_ROUNDS = 60
_SETTLED = 0.0001  # the share of the mass that still moves in a round
# A cluster's covariance is the mean of its own and the common one, with this share of a sphere.
_SPHERE = 0.1


def _terms(values: Floats) -> Floats:
    """Return the products of pairs of (1, x1, x2, ...).

    Moments and log densities of Gaussians are linear in these, so a round is two matrix products.
    """
    padded = np.column_stack([np.ones(len(values)), values])
    first, second = np.triu_indices(padded.shape[1])
    return padded[:, first] * padded[:, second]


def _fit_gaussians(term_sums: Floats, n_axes: int) -> Floats:
    """From each cluster's weighted sums of `_terms`, return their factors in its log density."""
    first, second = np.triu_indices(n_axes + 1)
    moments = np.empty((len(term_sums), n_axes + 1, n_axes + 1))
    moments[:, first, second] = moments[:, second, first] = term_sums
    sizes = moments[:, :1, :1] + 1e-300
    means = moments[:, 1:, :1] / sizes
    scatter = moments[:, 1:, 1:] - means * moments[:, :1, 1:]
    common = scatter.sum(axis=0)
    sphere = (np.trace(common) / n_axes + 1e-10) * np.eye(n_axes)
    blend = (1 - _SPHERE) * (scatter / sizes + common) / 2 + _SPHERE * sphere
    centering = np.concatenate([-means, np.broadcast_to(np.eye(n_axes), blend.shape)], axis=2)
    form = centering.transpose(0, 2, 1) @ np.linalg.solve(blend, centering)
    factors = form[:, first, second] * np.where(first == second, -0.5, -1)
    factors[:, 0] += np.log(sizes.ravel()) - np.linalg.slogdet(blend)[1] / 2
    return factors


@dataclass(frozen=True, eq=False)
class Axes:
    """Weighted points on their leading principal axes, with a total variance of 1."""

    values: Floats
    weights: Floats  # sum to 1

    @classmethod
    def of(cls, values: Floats, mass: Floats) -> Self:
        weights = mass / mass.sum()
        fitted, share = priority_sample(weights, FITTED_POINTS)
        mean = weights @ values
        weighted = (values[fitted] - mean) * np.sqrt(share)[:, None]
        _, spreads, directions = randomized_svd(weighted, _MAX_AXES, n_iter=3, random_state=0)
        used = directions[spreads > 1e-6 * spreads[0]] / (np.linalg.norm(spreads) or 1)
        parts = blocks(len(values), FITTED_POINTS)
        placed = [(values[part] - mean) @ used.T for part in tracked(parts, len(parts), 0.01)]
        return cls(np.vstack(placed), weights)

    @property
    def variances(self) -> Floats:
        return self.weights @ self.values**2

    def k_means(self, n_clusters: int) -> Ints:
        checkpoint()
        fitted, weights = priority_sample(self.weights, FITTED_POINTS)
        # Points that differ only by rounding, or beyond these axes, are one to k-means.
        values = self.values[fitted].round(6)
        model = KMeans(min(n_clusters, len(np.unique(values, axis=0))), n_init=4, random_state=0)
        labels = model.fit(values, sample_weight=weights).predict(self.values)
        return np.unique(labels, return_inverse=True)[1]

    def refine(self, labels: Ints, max_rounds: int = _MAX_ROUNDS) -> Ints:
        """Move the boundaries by expectation-maximization, unless that would lose a cluster."""
        n_clusters = labels.max() + 1
        if n_clusters > MAX_CENTERS:
            return labels
        size = max(FITTED_POINTS, _POINTS_PER_CLUSTER * n_clusters)
        fitted, weights = priority_sample(self.weights, size)
        terms, weights = _terms(self.values[fitted]), weights / weights.sum()
        shares = np.eye(n_clusters)[:, labels[fitted]]
        for _ in range(max_rounds):
            checkpoint()
            factors = _fit_gaussians(shares * weights @ terms, self.values.shape[1])
            before, shares = shares, softmax(factors @ terms.T, axis=0)
            if np.abs(shares - before).sum(axis=0) @ weights < 2 * _SETTLED:
                break
        parts = (self.values[block] for block in blocks(len(labels), FITTED_POINTS))
        refined = np.hstack([(_terms(part) @ factors.T).argmax(axis=1) for part in parts])
        return refined if len(np.unique(refined)) == n_clusters else labels

    def distances(self, labels: Ints) -> Floats:
        """Return each cluster's root-mean-square distance to each point, without any pairs."""
        members = np.eye(labels.max() + 1)[:, labels] * self.weights
        members /= members.sum(axis=1, keepdims=True)
        squared = cdist(members @ self.values, self.values, "sqeuclidean")
        return np.sqrt(squared + (members * squared).sum(axis=1, keepdims=True))

    def silhouette(self, labels: Ints) -> float:
        distances = self.distances(labels)
        each = np.arange(len(labels))
        own = distances[labels, each]
        distances[labels, each] = np.inf
        other = distances.min(axis=0)
        return float(self.weights @ ((other - own) / np.maximum(np.maximum(own, other), 1e-300)))

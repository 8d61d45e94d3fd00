"""Compact clusters: Gaussian mixtures on the principal axes of a weighted sample."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

from .arrays import Floats, Ints
from .progress import checkpoint
from .sample import priority_sample

_MAX_AXES = 20  # more would leave a cluster of a small table with too few rows per axis
_FITTED_POINTS = 2_000  # enough to place a dozen centers
_SKEW_AXES = 5
_ROUNDS = 10  # boundaries settle by then; later rounds drift toward modeling the tails
# A cluster's covariance is a blend of its own, the common one and a sphere.
_OWN, _COMMON, _SPHERE = 0.25, 0.6, 0.15


@dataclass(frozen=True, eq=False)
class Axes:
    """Weighted points on their leading principal axes, with a total variance of 1."""

    values: Floats
    weights: Floats  # sum to 1

    @classmethod
    def of(cls, values: Floats, mass: Floats, n_axes: int = _MAX_AXES) -> Self:
        weights = mass / mass.sum()
        centered = values - weights @ values
        centered /= np.abs(centered).max() or 1
        fitted, share = priority_sample(weights, _FITTED_POINTS)
        weighted = centered[fitted] * np.sqrt(share)[:, None]
        _, spreads, directions = randomized_svd(weighted, n_axes, n_iter=3, random_state=0)
        used = directions[spreads > 1e-6 * spreads[0]]
        return cls(centered @ used.T / (np.linalg.norm(spreads) or 1), weights)

    @property
    def variances(self) -> Floats:
        return self.weights @ self.values**2

    def skewness(self, members: Ints) -> float:
        """Return Mardia's skewness of some points, as a multiple of what it would be if each
        were mirrored through their mean at random. A symmetric cloud stays near 1 or below.
        """
        cloud = self.of(self.values[members], self.weights[members], _SKEW_AXES)
        white = cloud.values / np.sqrt(cloud.variances)
        moments = np.einsum("i,ia,ib,ic->abc", cloud.weights, white, white, white)
        by_chance = cloud.weights**2 @ (white**2).sum(axis=1) ** 3
        return float((moments**2).sum() / (by_chance or 1))

    def k_means(self, n_clusters: int) -> Ints:
        checkpoint()
        fitted, weights = priority_sample(self.weights, _FITTED_POINTS)
        model = KMeans(n_clusters, n_init=4, random_state=0)
        return model.fit(self.values[fitted], sample_weight=weights).predict(self.values)

    def refine(self, labels: Ints) -> Ints:
        """Move the boundaries by expectation-maximization, unless that would lose a cluster."""
        n_clusters, n_axes = labels.max() + 1, self.values.shape[1]
        shares = np.eye(n_clusters)[:, labels]
        for _ in range(_ROUNDS):
            checkpoint()
            shares *= self.weights
            sizes = shares.sum(axis=1) + 1e-300
            gaps = self.values - (shares @ self.values / sizes[:, None])[:, None]
            scatter = (gaps * shares[..., None]).transpose(0, 2, 1) @ gaps
            common = scatter.sum(axis=0)
            sphere = (np.trace(common) / n_axes + 1e-12) * np.eye(n_axes)
            blend = _OWN * scatter / sizes[:, None, None] + _COMMON * common + _SPHERE * sphere
            whiten = np.linalg.inv(np.linalg.cholesky(blend))
            white = gaps @ whiten.transpose(0, 2, 1)
            heights = np.log(sizes) + np.log(np.einsum("kaa->ka", whiten)).sum(axis=1)
            shares = softmax(heights[:, None] - np.einsum("kia,kia->ki", white, white) / 2, axis=0)
        refined = shares.argmax(axis=0)
        return refined if len(np.unique(refined)) == n_clusters else labels

    def silhouette(self, labels: Ints) -> float:
        """The mean silhouette with root-mean-square distances, which need no pairs of points."""
        members = np.eye(labels.max() + 1)[:, labels] * self.weights
        members /= members.sum(axis=1, keepdims=True)
        squared = cdist(members @ self.values, self.values, "sqeuclidean")
        distances = np.sqrt(squared + (members * squared).sum(axis=1, keepdims=True))
        each = np.arange(len(labels))
        own = distances[labels, each]
        distances[labels, each] = np.inf
        other = distances.min(axis=0)
        return float(self.weights @ ((other - own) / np.maximum(np.maximum(own, other), 1e-300)))

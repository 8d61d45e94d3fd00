"""Compact clusters: Gaussian mixtures on the principal axes of a weighted sample."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

from .arrays import Floats, Ints
from .parallel import blocks
from .progress import checkpoint
from .sample import priority_sample

_MAX_AXES = 20  # more would leave a cluster of a small table with too few rows per axis
_FITTED_POINTS = 2_000  # enough to place a dozen centers
_SKEW_AXES = 5
_CHANCE_SKEWNESS = 1.3  # a Gaussian gives 2/3 on five axes; this is four standard errors more
_WINDOWS = (-1.2, -0.4, 0.4, 1.2)  # in standard deviations; two like groups peak near -1 and 1
_CHANCE_DIP = 2.5  # standard errors
_POINTS_PER_CLUSTER = 100  # places a center to a tenth of the cluster's spread
_MAX_GAPS = 5_000_000  # clusters x points x axes: bounds the memory and the time of a round
_MAX_ROUNDS = 30
_SETTLED = 0.0005  # the share of the mass that still moves in a round
# A cluster's covariance is a blend of its own, the common one and a sphere.
_OWN, _COMMON, _SPHERE = 0.4, 0.45, 0.15


class _Mixture:
    """Gaussians fitted to the mass that each cluster (row of `shares`) has at each point."""

    def __init__(self, values: Floats, shares: Floats) -> None:
        sizes, n_axes = shares.sum(axis=1) + 1e-300, values.shape[1]
        self.means = shares @ values / sizes[:, None]
        gaps = values - self.means[:, None]
        scatter = (gaps * shares[..., None]).transpose(0, 2, 1) @ gaps
        common = scatter.sum(axis=0)
        sphere = (np.trace(common) / n_axes + 1e-12) * np.eye(n_axes)
        blend = _OWN * scatter / sizes[:, None, None] + _COMMON * common + _SPHERE * sphere
        self.whiten = np.linalg.inv(np.linalg.cholesky(blend)).transpose(0, 2, 1).copy()
        self.heights = np.log(sizes) + np.log(np.einsum("kaa->ka", self.whiten)).sum(axis=1)

    def log_densities(self, values: Floats) -> Floats:
        white = (values - self.means[:, None]) @ self.whiten
        return self.heights[:, None] - np.einsum("kia,kia->ki", white, white) / 2


@dataclass(frozen=True, eq=False)
class Axes:
    """Weighted points on their leading principal axes, with a total variance of 1."""

    values: Floats
    weights: Floats  # sum to 1

    @classmethod
    def of(cls, values: Floats, mass: Floats) -> Self:
        weights = mass / mass.sum()
        centered = values - weights @ values
        centered /= np.abs(centered).max() or 1
        fitted, share = priority_sample(weights, _FITTED_POINTS)
        weighted = centered[fitted] * np.sqrt(share)[:, None]
        _, spreads, directions = randomized_svd(weighted, _MAX_AXES, n_iter=3, random_state=0)
        used = directions[spreads > 1e-6 * spreads[0]]
        return cls(centered @ used.T / (np.linalg.norm(spreads) or 1), weights)

    @property
    def variances(self) -> Floats:
        return self.weights @ self.values**2

    def are_plain_clouds(self, labels: Ints) -> bool:
        """Whether each cluster could be one symmetric cloud, such as a Gaussian or a box."""
        clusters = (labels == cluster for cluster in range(labels.max() + 1))
        return all(self.of(self.values[c], self.weights[c])._is_plain_cloud() for c in clusters)

    def _is_plain_cloud(self) -> bool:
        checkpoint()
        white = (self.values / np.sqrt(self.variances))[:, :_SKEW_AXES]
        # Mardia's skewness, against its mean if points were mirrored through the center at random.
        moments = np.einsum("i,ia,ib,ic->abc", self.weights, white, white, white)
        mirrored = self.weights**2 @ (white**2).sum(axis=1) ** 3
        if (moments**2).sum() > _CHANCE_SKEWNESS * mirrored:
            return False
        # Two like groups are symmetric too, but leave the middle of the first axis emptier.
        left, middle, right = np.histogram(
            white[:, :1].sum(axis=1), _WINDOWS, weights=self.weights
        )[0]
        side = min(left, right)
        return side - middle <= _CHANCE_DIP * np.sqrt((side + middle) * (self.weights**2).sum())

    def k_means(self, n_clusters: int) -> Ints:
        checkpoint()
        fitted, weights = priority_sample(self.weights, _FITTED_POINTS)
        values = self.values[fitted]
        # Points that differ only beyond these axes are one to k-means.
        model = KMeans(min(n_clusters, len(np.unique(values, axis=0))), n_init=4, random_state=0)
        labels = model.fit(values, sample_weight=weights).predict(self.values)
        return np.unique(labels, return_inverse=True)[1]

    def refine(self, labels: Ints) -> Ints:
        """Move the boundaries by expectation-maximization, unless that would lose a cluster."""
        n_clusters = labels.max() + 1
        size = max(_FITTED_POINTS, _POINTS_PER_CLUSTER * n_clusters)
        fitted, weights = priority_sample(self.weights, size)
        if n_clusters * len(fitted) * self.values.shape[1] > _MAX_GAPS:
            return labels
        values, weights = self.values[fitted], weights / weights.sum()
        shares = np.eye(n_clusters)[:, labels[fitted]]
        for _ in range(_MAX_ROUNDS):
            checkpoint()
            mixture = _Mixture(values, shares * weights)
            before, shares = shares, softmax(mixture.log_densities(values), axis=0)
            if np.abs(shares - before).sum(axis=0) @ weights < 2 * _SETTLED:
                break
        parts = blocks(len(labels), _FITTED_POINTS)
        refined = np.hstack([mixture.log_densities(self.values[p]).argmax(axis=0) for p in parts])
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

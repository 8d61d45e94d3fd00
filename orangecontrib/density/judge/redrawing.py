"""Redraw many touching round clusters on all rows, since a sample shows each only roughly."""

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.density_curves import deepest_valley
from ..core.parallel import CACHED_VALUES, blocks, parallel_map
from .gaussians import Gaussians
from .mixtures import MAX_CENTERS, cluster_means, cluster_sums, fitted_points
from .sample import Sample

_COUNTS = range(11, MAX_CENTERS + 1)  # with fewer clusters, the sample has points enough
_FITTED_POINTS = 100_000
_GAUSSIAN_ENOUGH = 0.95  # of the sample keep their cluster under a Gaussian for each
_COMMON = 0.2  # how far the clusters share one covariance
_NEIGHBORS = 48
_ROUNDS = 2
_LEAST_VARIATION = 0.4  # of a round cluster's log density, as a share of a Gaussian's
_LONG = 1.5  # times the usual variance
_WITHIN = 4  # standard deviations from a center; nearer groups have no valley between them


def redrawn(sample: Sample, sampled: Ints, may_split: bool) -> Ints | None:
    """Return a label for every point, or None if the sample's boundaries should stand."""
    points = sample.whole
    if sample.points is points or not points.has_few_columns or sampled.max() + 1 not in _COUNTS:
        return None
    middle = sample.shares @ sample.columns
    values = (points.values - middle) / (sample.columns - middle).std()
    fitted, weights = fitted_points(points.weights, _FITTED_POINTS)
    gaussians = Gaussians.of(values[fitted], weights)

    def factors_of(labels: Ints) -> Floats:
        sums = cluster_sums(labels[fitted], gaussians.weights, gaussians.products)
        return gaussians.log_density_factors(sums, np.array([_COMMON]), np.array([len(sums)]))

    labels, count = sampled[sample.nearest], sampled.max() + 1
    kept = _likeliest(values[sample.chosen], factors := factors_of(labels)) == sampled
    are_round = _is_round(gaussians, labels[fitted], factors).mean() > 0.5
    if not are_round or sample.shares @ kept < _GAUSSIAN_ENOUGH:
        return None
    labels = _cut_at_valleys(values, labels, fitted, may_split)
    # A point moves only between round clusters, and only to one that its neighbors have.
    sampled, is_round = (
        labels[sample.chosen],
        _is_round(gaussians, labels[fitted], factors_of(labels)),
    )
    touches = np.zeros((len(sample), len(is_round)), dtype=bool)
    np.put_along_axis(touches, sampled[sample.neighbors(_NEIGHBORS).indices], True, axis=1)
    touches &= is_round & is_round[sampled, None]
    bordering = np.flatnonzero((touches.sum(axis=1) > 1)[sample.nearest])
    for _ in range(_ROUNDS):
        best = _likeliest(values[bordering], factors_of(labels))
        may_move = touches[sample.nearest[bordering], best]
        labels[bordering[may_move]] = best[may_move]
    is_shown = np.array_equal(np.unique(labels[sample.chosen]), np.arange(labels.max() + 1))
    return labels if is_shown and labels.max() + 1 >= count else None


def _likeliest(values: Floats, factors: Floats) -> Ints:
    def in_block(block: slice) -> Ints:
        products = Gaussians.of(values[block], np.ones(1)).products
        return (products @ factors.T).round(6).argmax(axis=1)

    parts = blocks(len(values), 4 * CACHED_VALUES // len(factors))
    return np.concatenate([np.empty(0, np.intp), *parallel_map(in_block, parts)])


def _is_round(gaussians: Gaussians, labels: Ints, factors: Floats) -> Bools:
    """A Gaussian's log density varies by a half per axis. Around a ring it is all the same."""
    own = np.einsum("ij,ij->i", gaussians.products, factors[labels])
    means, squares = cluster_means(labels, gaussians.weights, np.column_stack([own, own**2])).T
    return squares - means**2 > _LEAST_VARIATION * gaussians.n_axes / 2


def _cut_at_valleys(values: Floats, labels: Ints, fitted: Ints, may_split: bool) -> Ints:
    """Cut each long cluster at its valley. The lesser part joins a cluster there, or is new."""
    count, some, own = labels.max() + 1, values[fitted], labels[fitted]
    gaussians = Gaussians.of(some, np.ones(len(some)))
    sums = cluster_sums(own, gaussians.weights, gaussians.products)
    sizes, means, scatter = gaussians.moments(sums)
    usual = (scatter / sizes)[np.argsort(np.linalg.det(scatter / sizes))[: count // 2]].mean(axis=0)
    whitening = np.linalg.inv(np.linalg.cholesky(usual + 1e-9 * np.eye(len(usual)))).T
    lengths, axes = np.linalg.eigh(whitening.T @ (scatter / sizes) @ whitening)
    for cluster in np.flatnonzero(lengths[:, -1] > _LONG):
        axis = whitening @ axes[cluster, :, -1]
        if (cut := deepest_valley(some[own == cluster] @ axis, sure=True)) is None:
            continue
        members = np.flatnonzero(labels == cluster)
        is_beyond = values[members] @ axis > cut
        part = members[is_beyond != (is_beyond.mean() > 0.5)]
        apart = np.linalg.norm((values[part].mean(axis=0) - means[..., 0]) @ whitening, axis=1)
        apart[cluster] = np.inf
        if apart.min() < _WITHIN:
            labels[part] = apart.argmin()
        elif may_split:
            labels[part], count = count, count + 1
    return labels

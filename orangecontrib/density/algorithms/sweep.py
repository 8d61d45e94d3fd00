"""Run one method over a range of neighborhood sizes, and recommend one without any labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
from sklearn.base import clone

from ..core.arrays import Floats, Ints
from ..core.labels import NOISE
from ..core.limits import InputError
from ..core.points import Points
from ..core.progress import portion, tracked
from ..core.scores.contingency import agreement
from ..core.scores.external_scores import adjusted_rand

if TYPE_CHECKING:
    from .base import DensityClusterer

USUAL_RANGE = (5, 40)
MAX_SIZES = 20
_POINTS_COMPARED = 5_000


@dataclass(frozen=True, eq=False)
class Sweep:
    """One entry per neighborhood size, rising. Agreements and scores are adjusted Rand indices."""

    sizes: Ints
    n_clusters: Ints
    adjacent: Floats  # agreement with the size before; NaN for the first
    stability: Floats  # mean agreement with all other sizes
    scores: Floats  # agreement with the classes; NaN without them

    @property
    def recommended(self) -> int:
        """The size whose clusters are most like those of all other sizes."""
        return int(self.sizes[self.stability.round(9).argmax()])


def sizes_between(low: int, high: int, n_points: int) -> Ints:
    """Return every size that the data allows; in a long range, sizes a constant ratio apart."""
    if low > high:
        raise InputError("The range of neighbors is empty. Lower its start or raise its end.")
    high = max(2, min(high, n_points - 1))
    low = min(low, high)
    if high - low < MAX_SIZES:
        return np.arange(low, high + 1)
    return np.unique(np.geomspace(low, high, MAX_SIZES).round().astype(np.intp))


def sweep_neighbors(
    estimator: "DensityClusterer",
    points: Points,
    sizes: Sequence[int] | Ints,
    classes: Ints | None = None,
) -> Sweep:
    """Fit copies of `estimator` with each size as `n_neighbors`, from one neighbor search.

    `classes` has one entry per row, -1 where it is unknown. It never affects the recommendation.
    """
    sizes = np.unique(sizes)
    n_clusters, scores = np.zeros(len(sizes), dtype=np.intp), np.full(len(sizes), np.nan)
    samples = {}
    for position in reversed(range(len(sizes))):  # the widest search serves all the others
        with portion(1 / (position + 1.5)):
            fitted = (
                clone(estimator).set_params(n_neighbors=int(sizes[position])).fit_points(points)
            )
        n_clusters[position] = fitted.n_clusters_
        samples[position] = fitted.point_labels_[:: 1 + len(points) // _POINTS_COMPARED] - NOISE
        if classes is not None:
            scores[position] = adjusted_rand(classes, fitted.labels_)

    alike = np.zeros((len(sizes), len(sizes)))
    pairs = list(combinations(range(len(sizes)), 2))
    for i, j in tracked(pairs, len(pairs), 0.5):
        alike[i, j] = alike[j, i] = agreement(samples[i], samples[j])
    adjacent = np.append(np.nan, alike.diagonal(1))
    stability = alike.sum(axis=1) / max(1, len(sizes) - 1)
    return Sweep(sizes, n_clusters, adjacent, stability, scores)


def recommend_neighbors(estimator: "DensityClusterer", points: Points) -> int:
    """Return the size that a sweep over the usual range recommends."""
    with portion(0.9):
        sizes = sizes_between(*USUAL_RANGE, len(points))
        return sweep_neighbors(estimator, points, sizes).recommended

"""Run one method over a range of neighborhood sizes, and compare the results."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.labels import NOISE
from ..core.scores.contingency import agreement
from ..core.scores.external_scores import adjusted_rand
from ..judge.judge import Judge
from .base import DensityClusterer
from .selection import MAX_SIZES, best_position, sizes_between, trials

_POINTS_COMPARED = 5_000
_EFFORT, _LEAST_SIZES = 2_000, 5  # over the root of the points, the sizes: 6 at 100,000


@dataclass(frozen=True, eq=False)
class Sweep:
    """One entry per neighborhood size, rising. Agreements and scores are adjusted Rand indices."""

    sizes: Ints
    n_clusters: Ints
    support: Floats
    adjacent: Floats  # agreement with the size before; NaN for the first
    stability: Floats  # mean agreement with all other sizes
    scores: Floats  # agreement with the classes; NaN without them

    @property
    def recommended(self) -> int:
        return int(self.sizes[best_position(self.support)])


def sizes_to_sweep(low: int, high: int, n_points: int) -> Ints:
    """Each size takes a whole fit, so a large table gets fewer of them."""
    most = int(np.clip(_EFFORT / n_points**0.5, _LEAST_SIZES, MAX_SIZES))
    return sizes_between(low, high, n_points, most)


def sweep_neighbors(
    estimator: DensityClusterer, judge: Judge, sizes: Ints, judges_count: bool, classes: Ints | None
) -> Iterator[Sweep]:
    """Yield the sweep as it grows by one size, from the largest down. The last is complete.

    `classes` has one entry per row, -1 where it is unknown. It affects only the scores.
    """
    step, samples = 1 + len(judge.points) // _POINTS_COMPARED, {}
    n_clusters = np.zeros(len(sizes), dtype=np.intp)
    support, scores = np.full((2, len(sizes)), np.nan)
    alike = np.zeros((len(sizes), len(sizes)))
    tried = trials(estimator, judge, sizes.tolist(), judges_count)
    for i, trial in zip(reversed(range(len(sizes))), tried, strict=True):
        fitted = trial.estimator
        n_clusters[i], support[i] = fitted.n_clusters_, trial.support
        if classes is not None:
            scores[i] = adjusted_rand(classes, fitted.labels_)
        samples[i] = fitted.point_labels_[::step] - NOISE
        for j in range(i + 1, len(sizes)):
            alike[i, j] = alike[j, i] = agreement(samples[i], samples[j])
        adjacent = np.append(np.nan, alike.diagonal(1)[i:])
        stability = alike[i:].sum(axis=1) / max(1, len(samples) - 1)
        yield Sweep(sizes[i:], n_clusters[i:], support[i:], adjacent, stability, scores[i:])

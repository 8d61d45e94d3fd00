"""Run one method over a range of neighborhood sizes, and compare the results."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.labels import NOISE
from ..core.progress import tracked
from ..core.scores.contingency import agreement
from ..core.scores.external_scores import adjusted_rand
from ..judge.judge import Judge
from .base import DensityClusterer
from .selection import best_position, trials

_POINTS_COMPARED = 5_000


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


def sweep_neighbors(
    estimator: DensityClusterer, judge: Judge, sizes: Ints, judges_count: bool, classes: Ints | None
) -> Sweep:
    """`classes` has one entry per row, -1 where it is unknown. It affects only the scores."""
    found, step = [], 1 + len(judge.points) // _POINTS_COMPARED
    for trial in trials(estimator, judge, sizes.tolist(), judges_count):
        fitted = trial.estimator
        score = np.nan if classes is None else adjusted_rand(classes, fitted.labels_)
        found.append(
            (fitted.n_clusters_, trial.support, score, fitted.point_labels_[::step] - NOISE)
        )
    n_clusters, support, scores, samples = map(np.array, zip(*found[::-1], strict=True))

    alike = np.zeros((len(sizes), len(sizes)))
    pairs = list(combinations(range(len(sizes)), 2))
    for i, j in tracked(pairs, len(pairs), 0.5):
        alike[i, j] = alike[j, i] = agreement(samples[i], samples[j])
    adjacent = np.append(np.nan, alike.diagonal(1))
    stability = alike.sum(axis=1) / max(1, len(sizes) - 1)
    return Sweep(sizes, n_clusters, support, adjacent, stability, scores)

"""Auto Cluster: clusters of any shape and their number, with no parameter to set."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import ndimage

from ..core.arrays import Floats, Ints
from ..core.auto.bottlenecks import closeness
from ..core.auto.choice import CLEAR_SUPPORT, Choice
from ..core.auto.proposals import Proposal, ShapeView
from ..core.auto.sample import Sample
from ..core.labels import NOISE, roots
from ..core.peaks.decision import falling_order
from ..core.points import Points
from ..wording import counted, rows_where
from .base import DensityClusterer, at_least

SAMPLE_SIZE = 15_000  # a group of 0.5% keeps 75 points, well above the widest neighborhood
MAX_ALTERNATIVES = 5
_LEAST_SUPPORT = 0.05  # for an alternative to be worth a look
_WALK_STEPS = 3  # reaches about one patch beyond a row's own neighbors
_BACKGROUND_SPACING = 2.5  # times the cluster's median: in the plane, a sixth of its density


@dataclass(frozen=True)
class Alternative:
    """One good clustering: its number of clusters, and the evidence for it from 0 to 1."""

    n_clusters: int
    support: float


class AutoCluster(DensityClusterer):
    """Propose clusterings at several scales, and choose the best supported one.

    Parameters
    ----------
    n_clusters : the number of clusters; None takes it from `alternative`.
    alternative : which entry of `alternatives_` to use.
    mark_noise : label the rows of `background_` as noise.
    metric : "euclidean", "manhattan", "cosine" or "precomputed".

    Attributes
    ----------
    alternatives_ : a few good clusterings with different counts, the best first.
    structure_ : "clear", "weak" or "none"; it describes the first alternative.
    confidence_ : per row, from 0 to 1, how firmly its surroundings belong to its cluster.
    background_ : per row, whether it lies in space much sparser than its cluster.
    """

    title = "Auto Cluster"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **DensityClusterer._parameter_constraints,
        "n_clusters": [at_least(1), None],
        "alternative": [at_least(0)],
        "mark_noise": ["boolean"],
    }
    last_stage_params = frozenset({"n_clusters", "alternative", "mark_noise"})

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        alternative: int = 0,
        mark_noise: bool = False,
        metric: str = "euclidean",
    ) -> None:
        self.n_clusters = n_clusters
        self.alternative = alternative
        self.mark_noise = mark_noise
        self.metric = metric

    def _analyze(self, points: Points) -> None:
        self._sample = Sample.of(points, SAMPLE_SIZE)
        self._choice = Choice(self._sample) if len(points) > 1 else None
        best, *others = self._choice.ranked() if self._choice else [Proposal(np.array([0]), 1.0)]
        by_count = {best.n_clusters: best}
        for proposal in others:
            if proposal.support >= _LEAST_SUPPORT and len(by_count) < MAX_ALTERNATIVES:
                by_count.setdefault(proposal.n_clusters, proposal)
        self._listed = by_count
        self.suggested_n_clusters_ = best.n_clusters
        self.alternatives_ = tuple(
            Alternative(count, proposal.support) for count, proposal in by_count.items()
        )
        if best.n_clusters == 1:
            self.structure_ = "none"
        else:
            self.structure_ = "clear" if best.support >= CLEAR_SUPPORT else "weak"

    def _label(self, points: Points) -> Ints:
        count, sample, choice = self._count(len(points)), self._sample, self._choice
        if not choice:
            self.confidence_: Floats = np.ones(points.n_rows)
            self.background_ = np.zeros(points.n_rows, dtype=bool)
            return np.array([0])
        sampled = self._listed[count].labels if count in self._listed else choice.with_count(count)
        labels = sampled[sample.nearest]
        if sampled.max() + 1 < count:
            labels = _split_patches(sample, choice.shapes, count)
        sparseness = _sparseness(sample, choice.shapes, labels)
        background = sparseness > 1
        # Falls with the density in the plane, and is a half where the background begins.
        belonging = np.minimum(0.5**0.5 / sparseness, 1) ** 2
        self.confidence_ = (belonging * _staying(sample, choice.shapes, labels))[points.of_row]
        self.background_ = background[points.of_row]
        return np.where(background, NOISE, labels) if self.mark_noise else labels

    @property
    def shows_best(self) -> bool:
        return self.n_clusters_ == self.suggested_n_clusters_

    def facts(self) -> dict[str, str]:
        verdict = {"Structure": self.structure_}
        if not self.shows_best:
            verdict = {"Best supported": counted(self.suggested_n_clusters_, "cluster")}
        return verdict | {"Sparse background": rows_where(self.background_)}

    def row_results(self) -> dict[str, np.ndarray]:
        return {"Confidence": self.confidence_, "Background": self.background_}

    def _count(self, n_points: int) -> int:
        if self.n_clusters is None:
            if self.alternative < len(self.alternatives_):
                return self.alternatives_[self.alternative].n_clusters
            self.notes_.append("The data has no such alternative; using the best clustering.")
            return self.alternatives_[0].n_clusters
        return self._usable(self.n_clusters, n_points, "clusters")


def _split_patches(sample: Sample, shapes: ShapeView, count: int) -> Ints:
    """For more clusters than there are patches, break the longest links toward the peaks."""
    peaks = shapes.patches.peaks
    parents, lengths = sample.chosen[sample.nearest], sample.distance.copy()
    parents[sample.chosen] = sample.chosen[peaks.parents]
    lengths[sample.chosen] = peaks.separation
    lengths[sample.chosen[shapes.patches.tops]] = np.inf
    broken = falling_order(lengths)[:count]
    parents[broken] = broken
    return np.unique(roots(parents), return_inverse=True)[1]


def _staying(sample: Sample, shapes: ShapeView, labels: Ints) -> Floats:
    """The chance that a short random walk among neighbors never leaves the point's cluster."""
    heads, own = shapes.near.indices, labels[sample.chosen]
    steps = closeness(shapes.near) * sample.mass[heads]
    # Stepping to another copy of a repeated row stays in the cluster.
    repeats = sample.mass - 1
    total = repeats + steps.sum(axis=1)
    steps *= own[heads] == own[:, None]
    stays = np.ones(len(own))
    for _ in range(_WALK_STEPS):
        stays = (repeats * stays + (steps * stays[heads]).sum(axis=1)) / total
    return stays[sample.nearest]


def _sparseness(sample: Sample, shapes: ShapeView, labels: Ints) -> Floats:
    """The spacing around each point, in units of where its cluster's background begins."""
    landscape = shapes.landscape
    stretch = np.maximum(sample.distance / landscape.radius[sample.nearest], 1)
    spacing = landscape.spacing[sample.nearest] * stretch
    typical = ndimage.median(spacing, labels, np.arange(labels.max() + 1))
    return spacing / (_BACKGROUND_SPACING * typical[labels])

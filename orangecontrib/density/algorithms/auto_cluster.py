"""Auto Cluster: clusters of any shape and their number, with no parameter to set."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import ndimage

from ..core.arrays import Bools, Floats, Ints
from ..core.bottlenecks import closeness
from ..core.labels import NOISE, roots
from ..core.points import Points
from ..core.proposals import Proposal, Proposer
from ..core.sample import Sample
from .base import DensityClusterer, at_least

SAMPLE_SIZE = 10_000  # a group of 0.5% keeps 50 points, enough to fill the widest neighborhood
MAX_ALTERNATIVES = 5
_CLEAR_SUPPORT = 0.5
_BACKGROUND_SPACING = 2.5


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
        self._proposer = Proposer(self._sample) if len(points) > 1 else None
        ranked = self._proposer.ranked() if self._proposer else [Proposal(np.zeros(1, int), 1.0)]
        by_count: dict[int, Proposal] = {}
        for proposal in ranked:
            by_count.setdefault(proposal.n_clusters, proposal)
        self._proposals = list(by_count.values())[:MAX_ALTERNATIVES]
        self.alternatives_ = tuple(Alternative(p.n_clusters, p.support) for p in self._proposals)
        if ranked[0].n_clusters == 1:
            self.structure_ = "none"
        else:
            self.structure_ = "clear" if ranked[0].support >= _CLEAR_SUPPORT else "weak"

    def _label(self, points: Points) -> Ints:
        count = self._count(len(points))
        if not self._proposer:
            self.confidence_, self.background_ = (
                np.ones(points.n_rows),
                np.zeros(points.n_rows, bool),
            )
            return np.zeros(1, dtype=np.intp)
        listed = [proposal for proposal in self._proposals if proposal.n_clusters == count]
        sampled = listed[0].labels if listed else self._proposer.with_count(count)
        labels = sampled[self._sample.nearest]
        if sampled.max() + 1 < count:
            labels = self._split_further(self._proposer, count)
        self.confidence_ = self._confidence(self._proposer, labels)[points.of_row]
        background = self._background(self._proposer, labels)
        self.background_ = background[points.of_row]
        return np.where(background, NOISE, labels) if self.mark_noise else labels

    def _count(self, n_points: int) -> int:
        if self.n_clusters is None:
            if self.alternative < len(self.alternatives_):
                return self.alternatives_[self.alternative].n_clusters
            self.notes_.append("The data has no such alternative; using the best clustering.")
            return self.alternatives_[0].n_clusters
        if self.n_clusters > n_points:
            self.notes_.append(
                f"The data has too few distinct rows for {self.n_clusters} clusters; "
                f"using {n_points}."
            )
        return min(self.n_clusters, n_points)

    def _split_further(self, proposer: Proposer, count: int) -> Ints:
        """For more clusters than patches: break the longest links toward the peaks."""
        sample, patches = self._sample, proposer.patches
        parents, lengths = sample.chosen[sample.nearest], sample.distance.copy()
        parents[sample.chosen] = sample.chosen[patches.peaks.parents]
        lengths[sample.chosen] = patches.peaks.separation
        lengths[sample.chosen[patches.tops]] = np.inf
        broken = np.argsort(-lengths, kind="stable")[:count]
        parents[broken] = broken
        return np.unique(roots(parents), return_inverse=True)[1]

    def _confidence(self, proposer: Proposer, labels: Ints) -> Floats:
        sample, graph = self._sample, proposer.landscape.graph[:, :24]
        own = labels[sample.chosen]
        steps = closeness(graph) * sample.mass[graph.indices]
        steps /= steps.sum(axis=1, keepdims=True)
        steps *= own[graph.indices] == own[:, None]
        stays = np.ones(len(own))
        for _ in range(3):
            stays = (steps * stays[graph.indices]).sum(axis=1)
        return stays.clip(0, 1)[sample.nearest]

    def _background(self, proposer: Proposer, labels: Ints) -> Bools:
        landscape, sample = proposer.landscape, self._sample
        spacing = np.maximum(landscape.radius[sample.nearest], sample.distance)
        spacing /= sample.mass[sample.nearest] ** (1 / landscape.dimension)
        typical = np.asarray(ndimage.median(spacing, labels, np.arange(labels.max() + 1)))
        return spacing > _BACKGROUND_SPACING * typical[labels]

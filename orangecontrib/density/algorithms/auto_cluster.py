"""Auto Cluster: clusters of any shape and their number, with no parameter to set."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils._param_validation import Interval

from ..core.arrays import Ints
from ..core.labels import NOISE, number_by_size
from ..core.points import Points
from ..core.progress import portion
from ..judge.alternatives import Partition, segments, shortlist, usual_segments, with_count
from ..judge.confidence import confidence_and_background
from ..judge.judge import CLEAR_SUPPORT, POOR_SUPPORT, Judge
from ..judge.mixtures import MAX_CENTERS
from ..judge.pool import Family
from ..wording import counted, rows_where
from .base import WeightedClusterer, at_least
from .docstrings import with_shared_entries
from .steps import Frame, Step

_FAMILIES = {
    Family.K_MEANS: ("k-means", "k-means gives each point to the nearest center."),
    Family.GAUSSIAN: ("Gaussians", "Gaussian mixtures let clusters differ in size and direction."),
    Family.LINKAGE: ("Gaps", "Single linkage parts the points at the widest gaps."),
    Family.BOTTLENECK: ("Bottlenecks", "Normalized cuts part the points where few are neighbors."),
    Family.SPECTRAL: ("Diffusion", "Spectral clustering joins what a random walk connects."),
    Family.LATENT: ("Latent classes", "Latent classes join rows whose answers go together."),
}


@dataclass(frozen=True)
class Alternative:
    """One good clustering: its number of clusters, and its expected ARI with the true groups."""

    n_clusters: int
    support: float
    is_segments: bool = False  # compact parts, with no claim that gaps lie between them

    @property
    def verdict(self) -> str:
        if self.n_clusters == 1:
            return "one group"
        if self.is_segments or self.support < POOR_SUPPORT:
            return "handy segments"
        return "natural groups" if self.support >= CLEAR_SUPPORT else "overlapping groups"


@with_shared_entries
class AutoCluster(WeightedClusterer):
    """Make a pool of clusterings by several methods, and take the best supported one.

    A sample of at most 10,000 points stands in for a larger table, so time grows slowly.

    Parameters
    ----------
    n_clusters : int or None, default=None
        The number of clusters. None takes it from `alternative`.
    alternative : int, default=0
        Which entry of `alternatives_` to use.
    segments : bool, default=False
        Whether to cut the rows into compact parts of useful size, whatever groups there are.
    min_share : float or None, default=None
        The least share of the rows in any cluster. None allows a tiny one only if it lies apart.
    mark_noise : bool, default=False
        Whether the rows of `background_` are labeled as noise.
    {metric}

    Attributes
    ----------
    {results}
    suggested_n_clusters_ : int
        The number of clusters in the first alternative.
    support_ : float
        The expected adjusted Rand index of these clusters with the true groups, from 0 to 1.
    alternatives_ : tuple of Alternative
        Up to five clusterings that differ in count and in substance, the best supported first.
        Unless that one is clear, three to six segments follow.
    result_ : Alternative
        The same of these clusters, with their `verdict` in words.
    structure_ : {{"clear", "weak", "none"}}
        Describes the first alternative. With "none", the others only cut one cloud into segments.
    confidence_ : ndarray of shape (n_samples,)
        From 0 to 1, how firmly each row's surroundings belong to its cluster.
    background_ : ndarray of shape (n_samples,)
        Whether a row lies in space much sparser than its cluster.
    judge_ : Judge
        Gives the support of any other labels of `points_`.
    """

    title = "Auto Cluster"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **WeightedClusterer._parameter_constraints,
        "n_clusters": [at_least(1), None],
        "alternative": [at_least(0)],
        "segments": ["boolean"],
        "min_share": [Interval(Real, 0, 0.5, closed="both"), None],
        "mark_noise": ["boolean"],
    }
    last_stage_params = frozenset(
        {"n_clusters", "alternative", "segments", "min_share", "mark_noise"}
    )

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        alternative: int = 0,
        segments: bool = False,
        min_share: float | None = None,
        mark_noise: bool = False,
        metric: str = "euclidean",
    ) -> None:
        self.n_clusters = n_clusters
        self.alternative = alternative
        self.segments = segments
        self.min_share = min_share
        self.mark_noise = mark_noise
        self.metric = metric

    def _analyze(self, points: Points) -> None:
        with portion(0.7):
            self.judge_ = Judge.of(points)
        self._lists: dict[float | None, dict[Alternative, Partition]] = {}

    def _listed(self) -> dict[Alternative, Partition]:
        if self.min_share not in self._lists:
            self._lists[self.min_share] = {
                Alternative(each.n_clusters, support, each.is_segments): each
                for each, support in shortlist(self.judge_, self.min_share)
            }
        return self._lists[self.min_share]

    def _label(self, points: Points) -> Ints:
        self.alternatives_ = best, *_ = tuple(self._listed())
        self.suggested_n_clusters_ = best.n_clusters
        self.structure_ = "clear" if best.support >= CLEAR_SUPPORT else "weak"
        if best.n_clusters == 1:
            self.structure_ = "none"
        found = self._partition(len(points))
        self.support_ = found.support(self.judge_)
        self.result_ = Alternative(found.n_clusters, self.support_, found.is_segments)
        confidence, background = confidence_and_background(found.sample, found.labels)
        self.confidence_, self.background_ = confidence[points.of_row], background[points.of_row]
        return np.where(background, NOISE, found.labels) if self.mark_noise else found.labels

    def _partition(self, n_points: int) -> Partition:
        listed = list(self._listed().values())
        if self.n_clusters is None and self.segments:
            usual = usual_segments(self.judge_, self.min_share)
            return usual[0] if usual else segments(self.judge_, 2, self.min_share)
        if self.n_clusters is None:
            if self.alternative >= len(listed):
                self.notes_.append("The data has no such alternative; using the best clustering.")
            return listed[self.alternative if self.alternative < len(listed) else 0]
        count = self._usable(self.n_clusters, n_points, "clusters")
        # Without groups there are only segments.
        wants_segments = self.segments or self.structure_ == "none"
        same = (e for e in listed if (e.n_clusters, e.is_segments) == (count, wants_segments))
        divide = segments if self.segments and count <= MAX_CENTERS else with_count
        found = next(same, None) or divide(self.judge_, count, self.min_share)
        if found.n_clusters < count:
            self.notes_.append(f"Only {counted(found.n_clusters, 'cluster')} can be large enough.")
        return found

    def labels_of(self, alternative: Alternative) -> Ints:
        """Return each row's cluster in one of `alternatives_`."""
        labels = self._listed()[alternative].labels
        return number_by_size(labels, self.points_.weights)[self.points_.of_row]

    def with_min_share(self, min_share: float | None) -> Self:
        return self if min_share == self.min_share else self.relabel(min_share=min_share)

    def facts(self) -> dict[str, str]:
        return {
            "Support": f"{self.support_:.0%}",
            "Sparse background": rows_where(self.background_),
        }

    def _steps(self) -> Iterator[Step]:
        if not (evidence := self.judge_.evidence):
            return
        pool = evidence.pool
        for family, (title, idea) in _FAMILIES.items():
            if len(own := np.flatnonzero(pool.proposed_by[:, family])):
                best = own[evidence.supports[own].argmax()]
                labels = pool.labelings[best][self.judge_.sample.nearest]
                caption = (
                    f"{idea} Of the pool's {counted(len(pool), 'clustering')}, {len(own)} came "
                    f"this way. The best of them has {counted(pool.counts[best], 'cluster')} and "
                    f"a support of {self.judge_.support(labels):.0%}."
                )
                yield Step(
                    title, caption, partial(Frame, number_by_size(labels, self.points_.weights))
                )

    def row_results(self) -> dict[str, np.ndarray]:
        return {"Confidence": self.confidence_, "Background": self.background_}

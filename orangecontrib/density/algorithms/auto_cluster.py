"""Auto Cluster: clusters of any shape and their number, with no parameter to set."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from ..core.arrays import Ints
from ..core.labels import NOISE, number_by_size
from ..core.points import Points
from ..core.progress import portion
from ..judge.alternatives import shortlist, with_count
from ..judge.confidence import confidence_and_background
from ..judge.judge import CLEAR_SUPPORT, Judge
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
}


@dataclass(frozen=True)
class Alternative:
    """One good clustering: its number of clusters, and its expected ARI with the true groups."""

    n_clusters: int
    support: float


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
        with portion(0.7):
            self.judge_ = Judge.of(points)
        listed = shortlist(self.judge_)
        self._listed = {choice.n_clusters: choice for choice, _ in listed}
        self.alternatives_ = tuple(
            Alternative(choice.n_clusters, support) for choice, support in listed
        )
        best = self.alternatives_[0]
        self.suggested_n_clusters_ = best.n_clusters
        if best.n_clusters == 1:
            self.structure_ = "none"
        else:
            self.structure_ = "clear" if best.support >= CLEAR_SUPPORT else "weak"

    def _label(self, points: Points) -> Ints:
        count = self._count(len(points))
        choice = self._listed.get(count) or with_count(self.judge_, count)
        self.support_ = self.judge_.support(choice.labels)
        confidence, background = confidence_and_background(choice.sample, choice.labels)
        self.confidence_, self.background_ = confidence[points.of_row], background[points.of_row]
        return np.where(background, NOISE, choice.labels) if self.mark_noise else choice.labels

    @property
    def shows_best(self) -> bool:
        return self.n_clusters_ == self.suggested_n_clusters_

    def facts(self) -> dict[str, str]:
        verdict = {"Structure": self.structure_}
        if not self.shows_best:
            verdict = {"Best supported": counted(self.suggested_n_clusters_, "cluster")}
        support = f"{self.support_:.0%}"
        return verdict | {"Support": support, "Sparse background": rows_where(self.background_)}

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

    def _count(self, n_points: int) -> int:
        if self.n_clusters is None:
            if self.alternative < len(self.alternatives_):
                return self.alternatives_[self.alternative].n_clusters
            self.notes_.append("The data has no such alternative; using the best clustering.")
            return self.alternatives_[0].n_clusters
        return self._usable(self.n_clusters, n_points, "clusters")

"""Clusterings of a sample, proposed by bottlenecks and by mixtures, each with its support."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.metrics import adjusted_rand_score

from .arrays import Floats, Ints
from .bottlenecks import BottleneckTree, Patches
from .mixtures import Axes
from .neighbors import Neighbors
from .progress import tracked
from .sample import Sample
from .valleys import Landscape

SCALES = (12, 24, 48)  # neighbors: from following thin curves to averaging over noise
_CLIMB_NEIGHBORS = 5  # few enough that a patch rarely spans two clusters
_DENSITY_NEIGHBORS = 16  # a density good to about a quarter
_COUNTS_PER_TREE = 3
_CHANCE_EVIDENCE = 1.0  # single clouds seldom reach it
_CLEAR_EVIDENCE = 2.0  # maps to a support of one half
_CHANCE_SKEWNESS = 2.0
_FLAT_VARIANCE = 0.001  # left beyond three axes, in data that only repeats its columns
MAX_MIXTURE_CLUSTERS = 12  # more than that are found by their bottlenecks


@dataclass(frozen=True, eq=False)
class Proposal:
    labels: Ints  # per sampled point, from 0 up without gaps
    support: float

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1


def _support(evidence: float) -> float:
    return evidence / (evidence + _CLEAR_EVIDENCE)


def _best_first(proposals: list[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda proposal: -proposal.support)


class Proposer:
    """Holds the slow stages for a sample of at least two points."""

    def __init__(self, sample: Sample) -> None:
        points, self.mass = sample.points, sample.mass
        # A neighborhood must fit inside a cluster, and a small table may hold several.
        widest = min(max(len(points) // 4, 3), len(points) - 1)
        scales = sorted({min(k, widest) for k in SCALES})
        graph = points.neighbors(scales[-1])
        reach = min(_CLIMB_NEIGHBORS, max(widest // 3, 1))
        self.patches = Patches.of(points, graph, self.mass, reach)
        self.trees = [
            BottleneckTree.grow(graph[:, :k], self.mass, self.patches)
            for k in tracked(scales, len(scales), 0.4)
        ]
        self.landscape = Landscape.of(graph, self.mass, min(_DENSITY_NEIGHBORS, widest))
        self.near: Neighbors = graph[:, : scales[0]]
        self.by_bottlenecks = self._vote(
            [
                (tree, int(position) + 2)
                for tree in self.trees
                for position in np.argsort(-tree.jumps(), kind="stable")[:_COUNTS_PER_TREE]
            ]
        )
        self.axes: Axes | None = None
        if points.has_coordinates and points.values.shape[1] > 3:
            axes = Axes.of(points.values, self.mass)
            if axes.variances[3:].sum() > _FLAT_VARIANCE:
                self.axes = axes

    def ranked(self) -> list[Proposal]:
        """Return the proposals, the chosen one first."""
        found = self.by_bottlenecks
        strongest = found[0].support if found else 0.0
        if strongest < _support(_CHANCE_EVIDENCE):
            found = [Proposal(np.zeros(len(self.mass), dtype=np.intp), 1 - strongest), *found]
        if not self.axes or self._all_symmetric(self.axes, found[0]):
            return found
        counts = range(2, min(MAX_MIXTURE_CLUSTERS, len(self.mass) // 3) + 1)
        starts = [self.axes.k_means(count) for count in tracked(counts, len(counts), 0.4)]
        starts += [proposal.labels for proposal in self.by_bottlenecks[:_COUNTS_PER_TREE]]
        return self._compact(self.axes, starts) or found

    def with_count(self, n_clusters: int) -> Ints:
        """Return labels with that many clusters, or with one per patch if there are fewer."""
        if n_clusters == 1:
            return np.zeros(len(self.mass), dtype=np.intp)
        starts = [self.patches.labels]
        if n_clusters <= len(self.patches.tops):
            starts = [cut.labels for cut in self._vote([(t, n_clusters) for t in self.trees])]
        if not self.axes or n_clusters > min(50, len(self.mass) // 2):
            return starts[0]
        starts = [labels for labels in starts[:1] if labels.max() + 1 == n_clusters]
        return self._compact(self.axes, [*starts, self.axes.k_means(n_clusters)])[0].labels

    def _vote(self, cuts: list[tuple[BottleneckTree, int]]) -> list[Proposal]:
        """Each cut lends its evidence to the cuts that resemble it, itself included."""
        labelings = [tree.cut(count) for tree, count in cuts]
        evidence = [
            max(tree.jumps()[count - 2], 1e-3) * self.landscape.valley_depth(labels, self.mass)
            for (tree, count), labels in zip(cuts, labelings, strict=True)
        ]
        agreement = np.eye(len(cuts))
        for a, b in combinations(range(len(cuts)), 2):
            agreement[a, b] = agreement[b, a] = adjusted_rand_score(labelings[a], labelings[b])
        votes: Floats = agreement.clip(0) ** 2 @ evidence / len(self.trees)
        return _best_first(list(map(Proposal, labelings, map(_support, votes.tolist()))))

    @staticmethod
    def _all_symmetric(axes: Axes, proposal: Proposal) -> bool:
        return all(
            axes.skewness(np.flatnonzero(proposal.labels == cluster)) < _CHANCE_SKEWNESS
            for cluster in range(proposal.n_clusters)
        )

    def _compact(self, axes: Axes, starts: list[Ints]) -> list[Proposal]:
        """Refine and rank by the geometric mean of silhouette and modularity."""
        proposals = []
        for start in starts:
            labels = axes.refine(np.unique(start, return_inverse=True)[1])
            sizes = np.bincount(labels, axes.weights)
            arcs = self.mass[:, None] * self.mass[self.near.indices]
            inside = arcs[labels[self.near.indices] == labels[:, None]].sum() / arcs.sum()
            merit = max(inside - sizes @ sizes, 0) * max(axes.silhouette(labels), 0)
            proposals.append(Proposal(labels, float(np.sqrt(merit))))
        return _best_first(proposals)

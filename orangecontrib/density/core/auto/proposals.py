"""Clusterings of a sample, each with its support: cuts at bottlenecks, and compact mixtures."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..arrays import Floats, Ints
from ..neighbors import Neighbors
from ..progress import tracked
from ..scores.contingency import agreement
from .bottlenecks import Bottlenecks, Patches
from .gaps import clean_gaps
from .mixtures import MAX_CENTERS, Axes
from .sample import Sample
from .valleys import DEEPEST, DENSITY_NEIGHBORS, Landscape, dip_between_centers

_SCALES = (12, 24, 48)  # neighbors: from following thin curves to averaging over noise
_CLIMB_NEIGHBORS = 5  # few enough that a patch rarely spans two clusters
_COUNTS_PER_SCALE = 3
_LIKENESS_POWER = 8  # of the ARI: 0.9 lends about half of the evidence, and 0.7 next to none
_TIGHTNESS_POWER = 2  # with 1, halving a cloud gains more evenness than its leak costs
_FAINT = 0.01  # cuts without evidence still vote a little, so that a fixed count has a winner


@dataclass(frozen=True, eq=False)
class Proposal:
    labels: Ints  # per sampled point, from 0 up without gaps
    support: float  # from 0 to 1

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1


def evenness(labels: Ints, mass: Floats) -> float:
    """Return the chance that two rows lie in different clusters: the leak of random labels."""
    sizes = np.bincount(labels, mass) / mass.sum()
    return float(1 - sizes @ sizes)


def leak(labels: Ints, graph: Neighbors, mass: Floats) -> float:
    """Return the share of the arcs that lead to another cluster."""
    reached = mass.take(graph.indices)
    crosses = labels.take(graph.indices) != labels[:, None]
    return float((mass @ (reached * crosses)).sum() / (mass @ reached).sum())


def _best_first(proposals: list[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda proposal: -proposal.support)


class ShapeView:
    """Clusters of any shape, parted by bottlenecks. Needs two points; `axes` are optional."""

    def __init__(self, sample: Sample, axes: Axes | None) -> None:
        points, mass = sample.points, sample.mass
        self.mass, self.axes = mass, axes
        # A neighborhood must fit inside a cluster, and a small table may hold several.
        widest = min(max(len(points) // 4, 3), len(points) - 1)
        widths = sorted({min(k, widest) for k in _SCALES})
        graph = points.neighbors(widths[-1])
        self.near = graph[:, : widths[0]]
        self.patches = Patches.of(points, graph, mass, min(_CLIMB_NEIGHBORS, max(widest // 3, 1)))
        self.landscape = Landscape.of(graph, mass, min(DENSITY_NEIGHBORS, widest))
        self.scales = [Bottlenecks.of(graph[:, :k], mass, self.patches) for k in widths]
        self.gaps = clean_gaps(graph, self.near.k, self.patches.peaks)

    def proposals(self) -> list[Proposal]:
        """Cut each scale's tree where its cuts jump most, and at the clean gaps."""
        places = [
            (scale, int(position) + 2)
            for scale in self.scales
            for position in np.argsort(-scale.jumps, kind="stable")[:_COUNTS_PER_SCALE]
        ]
        return _vote(
            [self._cut(*place) for place in tracked(places, len(places), 0.05)] + self.gaps
        )

    def with_count(self, n_clusters: int) -> Proposal:
        """Return the best cut into two or more clusters, or the patches if they are too few."""
        cuts = [gap for gap in self.gaps if gap[0].max() + 1 == n_clusters]
        if n_clusters <= len(self.patches.tops):
            cuts += [self._cut(scale, n_clusters) for scale in self.scales]
        return _vote(cuts)[0] if cuts else Proposal(self.patches.labels, 0.0)

    def _cut(self, scale: Bottlenecks, n_clusters: int) -> tuple[Ints, float]:
        """Return labels, and this scale's share of the evidence for them: jump times depth."""
        labels = scale.tree.cut(n_clusters)[self.patches.labels]
        jump = max(scale.jumps[n_clusters - 2], _FAINT)
        evidence = jump * max(self.landscape.depth_beyond_chance(labels), _FAINT)
        if self.axes and n_clusters <= MAX_CENTERS:
            dip = dip_between_centers(self.axes.values, self.mass, labels)
            # Among a hundred cuts no jump is large, so a deep dip also stands in for the jump.
            evidence = max(evidence, max(jump, dip / DEEPEST) * dip)
        return labels, evidence / len(self.scales)


def _vote(cuts: list[tuple[Ints, float]]) -> list[Proposal]:
    """Each cut lends its evidence to the cuts that are much like it, itself included."""
    labelings, likeness = [labels for labels, _ in cuts], np.eye(len(cuts))
    for a, b in combinations(range(len(cuts)), 2):
        likeness[a, b] = likeness[b, a] = max(agreement(labelings[a], labelings[b]), 0)
    votes = likeness**_LIKENESS_POWER @ [evidence for _, evidence in cuts]
    return _best_first(list(map(Proposal, labelings, (votes / (1 + votes)).tolist())))


@dataclass(frozen=True, eq=False)
class CompactView:
    """Clusters around centers, which may touch. Needs coordinates."""

    axes: Axes
    graph: Neighbors

    def proposals(self, starts: list[Ints]) -> list[Proposal]:
        """Refine each start, and rank by how even, how compact and how tight its clusters are."""
        found = []
        divided = [start for start in starts if start.any()]
        for start in tracked(divided, len(divided), 0.3):
            labels = self.axes.refine(start)
            even = evenness(labels, self.axes.weights)
            tightness = max(1 - leak(labels, self.graph, self.axes.weights) / even, 0)
            merit = even * max(self.axes.silhouette(labels), 0) * tightness**_TIGHTNESS_POWER
            found.append(Proposal(labels, float(np.sqrt(merit))))
        return _best_first(found)

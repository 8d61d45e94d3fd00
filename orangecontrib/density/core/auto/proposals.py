"""Clusterings of a sample, each with its support: cuts at bottlenecks, and compact mixtures."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.metrics import adjusted_rand_score

from ..arrays import Floats, Ints
from ..neighbors import Neighbors
from ..progress import tracked
from ..scores.contingency import count_pairs
from .bottlenecks import Bottlenecks, Patches
from .gaps import clean_gaps
from .mixtures import Axes
from .sample import Sample
from .valleys import Landscape

CHANCE_SUPPORT = 0.15  # single clouds seldom reach it
_SCALES = (12, 24, 48)  # neighbors: from following thin curves to averaging over noise
_CLIMB_NEIGHBORS = 5  # few enough that a patch rarely spans two clusters
_DENSITY_NEIGHBORS = 16  # a density with a standard error of a quarter
_CHANCE_DEPTH = 0.5  # two of those errors
_COUNTS_PER_SCALE = 3
_TINY_TABLE = 80  # points: fewer fill less than five neighborhoods of that density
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


def _support(evidence: float) -> float:
    return evidence / (1 + evidence)


def _outranks(cut: Proposal, parting: Proposal) -> bool:
    """Whether the cut is more than chance, and only divides the parting's groups further."""
    spanning = len(cut.labels) - count_pairs(cut.labels, parting.labels).max(axis=1).sum()
    return bool(cut.support >= CHANCE_SUPPORT and not spanning)


def _best_first(proposals: list[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda proposal: -proposal.support)


class ShapeView:
    """Clusters of any shape, parted by bottlenecks. Needs two points, and only distances."""

    def __init__(self, sample: Sample) -> None:
        points, mass = sample.points, sample.mass
        # A neighborhood must fit inside a cluster, and a small table may hold several.
        widest = min(max(len(points) // 4, 3), len(points) - 1)
        widths = sorted({min(k, widest) for k in _SCALES})
        graph = points.neighbors(widths[-1])
        self.near = graph[:, : widths[0]]
        self.patches = Patches.of(points, graph, mass, min(_CLIMB_NEIGHBORS, max(widest // 3, 1)))
        self.landscape = Landscape.of(graph, mass, min(_DENSITY_NEIGHBORS, widest))
        self.scales = [Bottlenecks.of(graph[:, :k], mass, self.patches) for k in widths]
        partings = clean_gaps(self.near, self.patches.peaks)
        self.gaps = [Proposal(labels, _support(evidence)) for labels, evidence in partings]

    def proposals(self) -> list[Proposal]:
        """Cut each scale's tree where its cuts jump most. No cluster may span a clean gap."""
        cuts = self._vote(
            [
                (scale, int(position) + 2)
                for scale in self.scales
                for position in np.argsort(-scale.jumps, kind="stable")[:_COUNTS_PER_SCALE]
            ]
        )
        if self.gaps and not (cuts and _outranks(cuts[0], self.gaps[-1])):
            finest = self.gaps[-1]
            return [finest, *(cut for cut in cuts if cut.support <= finest.support)]
        return cuts

    def with_count(self, n_clusters: int) -> Proposal:
        """Return the best cut into two or more clusters, or the patches if they are too few."""
        for parting in self.gaps:
            if parting.n_clusters == n_clusters:
                return parting
        if n_clusters > len(self.patches.tops):
            return Proposal(self.patches.labels, 0.0)
        return self._vote([(scale, n_clusters) for scale in self.scales])[0]

    def _vote(self, cuts: list[tuple[Bottlenecks, int]]) -> list[Proposal]:
        """Each cut lends its evidence to the cuts that resemble it, itself included."""
        labelings, evidence = [], []
        for scale, count in tracked(cuts, len(cuts), 0.05):
            labelings.append(scale.tree.cut(count)[self.patches.labels])
            depth = self.landscape.valley_depth(labelings[-1]) - _CHANCE_DEPTH
            evidence.append(max(scale.jumps[count - 2], _FAINT) * max(depth, _FAINT))
        agreement = np.eye(len(cuts))
        for a, b in combinations(range(len(cuts)), 2):
            agreement[a, b] = agreement[b, a] = adjusted_rand_score(labelings[a], labelings[b])
        votes = agreement.clip(0) ** 2 @ evidence / len(self.scales)
        # Chance gaps are deeper in a tiny table, and along a line, where no path leads around.
        votes *= min(len(self.near) / _TINY_TABLE, 1) * min(self.landscape.dimension / 2, 1) ** 2
        return _best_first(list(map(Proposal, labelings, map(_support, votes.tolist()))))


class CompactView:
    """Clusters around centers, which may touch. Needs coordinates."""

    def __init__(self, sample: Sample, near: Neighbors) -> None:
        self.axes = Axes.of(sample.points.values, sample.mass)
        self.heads = near.indices

    def proposals(self, starts: list[Ints]) -> list[Proposal]:
        """Refine each start, and rank by how even, how compact and how tight its clusters are."""
        found = []
        for start in tracked(starts, len(starts), 0.3):
            labels = self.axes.refine(start)
            even = evenness(labels, self.axes.weights)
            tightness = max(1 - self.leak(labels) / even, 0) if even > 0 else 0
            merit = even * max(self.axes.silhouette(labels), 0) * tightness**_TIGHTNESS_POWER
            found.append(Proposal(labels, float(np.sqrt(merit))))
        return _best_first(found)

    def leak(self, labels: Ints) -> float:
        """Return the share of the arcs that lead to another cluster."""
        arcs = self.axes.weights[:, None] * self.axes.weights[self.heads]
        return float(arcs[labels[self.heads] != labels[:, None]].sum() / arcs.sum())

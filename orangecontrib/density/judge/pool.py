"""The pool: about a hundred clusterings of a sample, by methods with different strengths."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.peaks.decision import falling_order
from ..core.progress import portion, tracked
from ..core.scores.contingency import rand_of_shares
from . import latent
from .axes import most_variable, nudged
from .bottlenecks import Basins, Bottlenecks
from .gaussians import Gaussians, Start
from .mixtures import MAX_CENTERS, Ward, cluster_means, cluster_sizes, fitted_points, k_means
from .sample import FEW_POINTS, Sample
from .segments import Segmenter
from .spanning import Linkage, SpanningTree
from .spectral import diffusion_map

_CRUMB = 3  # rows; fewer are no cluster
_FEW = 10  # clusters; every count up to here is tried
_COUNTS = (*range(2, _FEW + 1), 12, 15, 20, 27)  # the trees' jumps suggest others
_FEW_LINKAGES = 7  # of those counts; beyond, single linkage only chips off strays
_SCALES = (6, 12, 24, 48)  # neighbors: from following thin curves to averaging over noise
SHAPE_AXES = 3  # up to here, neighbors alone show the groups
_CROSSING, _DIRECTION_CELLS = 4, 100
_COMPARED_POINTS = 1_000
_REFITTED = 8  # clusters; up to here, each also gets a covariance of its own


class Family(IntEnum):
    """The kinds of proposer. Agreement between different kinds says more than within one."""

    BOTTLENECK = 0
    LINKAGE = 1
    K_MEANS = 2
    GAUSSIAN = 3
    SPECTRAL = 4
    LATENT = 5


Proposal = tuple[Family, Ints]
Tree = Bottlenecks | Linkage | Ward


class Proposers:
    """The trees and decompositions of a sample of at least two points, ready for any count."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        points, graph, mass = sample.points, sample.neighbors(_SCALES[-1]), sample.mass
        small, self.basins = (
            Basins.of(points, graph, mass, min(k, max(graph.k // 3, 1))) for k in (2, 5)
        )
        scales = sorted({min(k, graph.k) for k in _SCALES})
        with portion(0.1):
            bottlenecks = [
                Bottlenecks.of(graph[:, :k], mass, small if k == scales[0] else self.basins)
                for k in scales
            ]
        near, peaks = graph[:, :10], self.basins.peaks
        self.plain_tree = SpanningTree.of(near, peaks, np.zeros(len(sample)))
        dense_tree = SpanningTree.of(near, peaks, graph[:, :6].distances[:, -1])
        linkages = [
            Linkage.by_length(self.plain_tree, 3),
            Linkage.by_length(self.plain_tree, max(10, len(sample) // 50)),
            Linkage.by_excess(dense_tree),
        ]
        self.ward = Ward.of(sample.axes, sample.shares)
        self.gaussians = Gaussians.of(sample.axes, sample.shares)
        self.trees: list[tuple[Family, Tree]] = [
            *((Family.BOTTLENECK, tree) for tree in bottlenecks),
            *((Family.LINKAGE, tree) for tree in linkages),
        ]
        second_widest = bottlenecks[max(len(scales) - 2, 0)]
        self.gaussian_starts: list[Tree] = [second_widest]
        if sample.axes.shape[1] > SHAPE_AXES:
            diffused = Ward.of(diffusion_map(graph[:, :15]), sample.shares)
            self.trees.append((Family.SPECTRAL, diffused))
            self.gaussian_starts.append(diffused)
        self.classes = latent.LatentClasses.of(sample)

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(self.sample)

    @cached_property
    def class_fits(self) -> list[tuple[Ints, float]]:
        """The latent classes at each of their usual counts, and their log likelihoods."""
        if (classes := self.classes) is None:
            return []
        counts = latent.COUNTS[: max(len(self.sample) // 3 - 1, 1)]
        return [classes.fit(self.ward.cut(count)) for count in counts]

    def survey(self) -> list[Proposal]:
        """Return clusterings at the usual counts, and at those where some tree has a jump."""
        found = list(self._survey())
        return [each for each in found if not self._is_crumbs(each[1])] or found

    def _is_crumbs(self, labels: Ints) -> bool:
        """Whether half of the clusters are too small to be any. One cluster is no clustering."""
        sizes = cluster_sizes(labels, self.sample.rows)
        sizes = sizes[sizes > 0]
        return bool(len(sizes) < 2 or 2 * np.count_nonzero(sizes < _CRUMB) >= len(sizes))

    def _survey(self) -> Iterator[Proposal]:
        most = max(len(self.sample) // 3, 2)
        counts = [count for count in _COUNTS if count <= most]

        many = []
        for family, tree in self.trees:
            own = _counts_at_jumps(tree.jumps[: most - 1])
            if family == Family.BOTTLENECK and own and _FEW < own[0] <= MAX_CENTERS:
                many.append(Start(tree.cut(own[0]), 0.2))
            own += counts[:_FEW_LINKAGES] if family == Family.LINKAGE else counts
            yield from ((family, tree.cut(count)) for count in sorted(set(own)))
        compact = sorted({*counts, *_counts_at_jumps(self.ward.jumps[: most - 1])})
        yield from self._compact(compact, many)
        for labels, _ in self.class_fits:
            yield from self._from_classes(labels)
        if len(self.sample) <= FEW_POINTS:
            yield Family.LINKAGE, np.arange(len(self.sample))

    def with_count(self, count: int) -> Iterator[Proposal]:
        """Yield each proposer's attempt at this count. Some may have fewer clusters."""
        yield from ((family, tree.cut(count)) for family, tree in self.trees)
        yield from self._compact([count], [])
        if self.classes and count <= _FEW:
            yield from self._from_classes(self.classes.fit(self.ward.cut(count))[0])

    def _from_classes(self, labels: Ints) -> Iterator[Proposal]:
        """Yield latent classes, and k-means from there, which sees more of numbers than bins."""
        shares, columns = self.sample.shares, self._standardized
        yield Family.LATENT, labels
        yield (
            Family.LATENT,
            k_means(columns, shares, cluster_means(numbered(labels), shares, columns)),
        )

    @cached_property
    def _standardized(self) -> Floats:
        columns, shares = most_variable(self.sample.columns), self.sample.shares
        centered = columns - shares @ columns
        return nudged(centered / (np.sqrt(shares @ centered**2) + 1e-300))

    def _compact(self, counts: list[int], others: list[Start]) -> Iterator[Proposal]:
        """Yield k-means, and mixtures started from it and from trees; fewer at high counts."""
        counts = [count for count in counts if count <= MAX_CENTERS]
        means = [self.ward.cut(count) for count in tracked(counts, len(counts), 0.1)]
        mixtures = self.gaussians.refine([Start(labels, 0.5) for labels in means])
        starts = []
        for count, mixture in zip(counts, mixtures, strict=True):
            if count <= _CROSSING and self.sample.axes.shape[1] <= SHAPE_AXES:
                starts.append(Start(self._directions.cut(count), 0.01))
            if count <= _REFITTED:
                starts.append(Start(mixture, 0.01))
            trees = self.gaussian_starts[: None if count <= _FEW else 1]
            starts += [Start(tree.cut(count), 0.2) for tree in trees]
        yield from ((Family.K_MEANS, labels) for labels in means)
        mixtures += self.gaussians.refine([*starts, *others])
        yield from ((Family.GAUSSIAN, labels) for labels in mixtures)

    @cached_property
    def _directions(self) -> Ward:
        """Joins points whose neighbors lie along the same direction, as in lines that cross."""
        axes = self.sample.axes
        steps = axes[self.sample.neighbors(_SCALES[2]).indices[:, ::-3]] - axes[:, None]
        spread = np.einsum("ika,ikb->iab", steps, steps).reshape(len(axes), -1)
        spread /= np.linalg.norm(spread, axis=1, keepdims=True) + 1e-300
        return Ward.of(nudged(spread), self.sample.shares, _DIRECTION_CELLS)


def _counts_at_jumps(jumps: Floats) -> list[int]:
    """Return the counts at the three largest jumps, and at the two largest beyond ten clusters."""
    counts = falling_order(jumps) + 2
    return [*counts[:3].tolist(), *counts[counts > _FEW][:2].tolist()]


def numbered(labels: Ints) -> Ints:
    """Number the clusters from 0 by their first point, so that equal partitions are equal."""
    first = np.full(labels.max() + 1, len(labels))
    np.minimum.at(first, labels, np.arange(len(labels)))
    return np.argsort(np.argsort(first)).astype(np.int32)[labels]


@dataclass(frozen=True, eq=False)
class Pool:
    """Distinct clusterings with two or more clusters, and who proposed them."""

    labelings: Ints  # clusterings x sampled points
    proposed_by: Bools  # clusterings x families
    shares: Floats  # of the sampled points

    @classmethod
    def of(cls, proposals: Iterable[Proposal], shares: Floats) -> Self:
        found: dict[bytes, tuple[Ints, Bools]] = {}
        for family, proposed in proposals:
            if (labels := numbered(proposed)).any():
                entry = found.setdefault(labels.tobytes(), (labels, np.zeros(len(Family), bool)))
                entry[1][family] = True
        labelings, proposed_by = map(np.array, zip(*found.values(), strict=True))
        return cls(labelings, proposed_by, shares)

    def __len__(self) -> int:
        return len(self.labelings)

    @cached_property
    def counts(self) -> Ints:
        return self.labelings.max(axis=1) + 1

    @cached_property
    def _compared(self) -> tuple[Ints, Floats, Ints, Ints]:
        """Some points, their shares, their clusters numbered through, and each labeling's first."""
        chosen, shares = fitted_points(self.shares, _COMPARED_POINTS)
        starts = np.append(0, self.counts.cumsum())
        return chosen, shares, self.labelings[:, chosen] + starts[:-1, None], starts

    @cached_property
    def _tiled_shares(self) -> Floats:
        return np.tile(self._compared[1], len(self))

    def together(self, labels: Ints, first: int = 0) -> Floats:
        """Per clustering from `first` on, the share of pairs that it and `labels` keep together."""
        chosen, _, clusters, starts = self._compared
        own = numbered(labels[chosen]).astype(np.intp)
        width = own.max() + 1
        cells = clusters[first:] * width
        cells += own - starts[first] * width
        size = (starts[-1] - starts[first]) * width
        table = np.bincount(cells.ravel(), self._tiled_shares[: cells.size], size)
        return np.add.reduceat(table * table, (starts[first:-1] - starts[first]) * width)

    @cached_property
    def overlaps(self) -> Floats:
        """`together` for every two clusterings of the pool."""
        table = np.zeros((len(self), len(self)))
        for position, labels in enumerate(tracked(self.labelings, len(self), 0.2)):
            table[position, position:] = table[position:, position] = self.together(
                labels, position
            )
        return table

    @cached_property
    def agreements(self) -> Floats:
        """The adjusted Rand index of every two clusterings of the pool."""
        own = self.overlaps.diagonal()
        return rand_of_shares(self.overlaps, own[:, None], own).clip(0, 1)

    def agreement_with(self, labels: Ints) -> Floats:
        """Return the adjusted Rand index of `labels` with each clustering."""
        chosen, shares, _, _ = self._compared
        sizes = cluster_sizes(labels[chosen], shares)
        return rand_of_shares(self.together(labels), sizes @ sizes, self.overlaps.diagonal()).clip(
            0, 1
        )

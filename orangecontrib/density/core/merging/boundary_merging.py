"""Greedy merging by scores that count the points on the boundary between two groups.

The methods supply the formulas. This module keeps their arguments up to date as groups merge.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints
from ..distinct import distinct
from ..graph.subgraph import Crossings
from ..labels import NOISE
from ..points import Points
from ..spanning.lowest_arc import lowest_arc
from .greedy import Merger, Offer, split_by
from .merge_tree import MergeTree

#: Takes the mutual pairs between two groups, the points of each that the other lists, their sizes.
Similarity = Callable[[int, int, int, int, int], float]
#: Takes the points of each of two groups that list a point of the other, and their sizes.
Overlap = Callable[[int, int, int, int], float]


def merge_by_similarity(
    groups: Ints, arcs: Crossings, similarity: Similarity
) -> tuple[MergeTree, Floats]:
    """Merge groups that have mutual neighbors; return the tree and each merge's similarity.

    Ties go to the pair with the closest mutual neighbors, then to the lower nodes.
    """
    tree, offers = _SimilarityMerger(groups, arcs, similarity).run()
    return tree, -np.array([offer[0] for offer in offers])


def merge_by_overlap(
    points: Points, groups: Ints, arcs: tuple[Ints, Ints], overlap: Overlap
) -> tuple[MergeTree, Floats, Floats]:
    """Merge groups that an arc joins; return the tree and each merge's overlap and distance.

    Ties go to the closer pair, then to the one with the lower leaves.
    """
    tree, offers = _OverlapMerger(points, groups, arcs, overlap).run()
    overlaps, distances = [-offer[0] for offer in offers], [offer[1] for offer in offers]
    return tree, np.array(overlaps), np.array(distances)


class _BoundaryMerger(Merger):
    """`n_heads[contacts[a][b]]` is the number of points of b at the head of an arc from a."""

    def __init__(self, groups: Ints, tails: Ints, heads: Ints) -> None:
        """`groups` has one entry per point, NOISE for none. Each arc joins two different groups."""
        sizes = np.bincount(groups[groups != NOISE])
        codes = distinct(groups[tails].astype(np.int64) << 32 | heads)
        sources, targets = np.divmod(codes, 1 << 32)
        super().__init__(sizes, sources, groups[targets])
        sides = self.sides(sources, groups[targets])
        self.n_heads: list[int] = np.bincount(sides, minlength=2 * self.n_contacts).tolist()
        self._targets = list(map(set, split_by(sources, targets, len(sizes))))
        boundary = distinct(targets)
        self._boundary = list(split_by(groups[boundary], boundary, len(sizes)))
        self._group_of: list[int] = groups.tolist()  # kept up to date for the boundaries

    def _absorb(self, kept: int, gone: int, doubled: list[tuple[int, int]]) -> None:
        n_heads, group_of, own = self.n_heads, self._group_of, self.contacts[kept]
        for stays, goes in doubled:
            n_heads[stays] += n_heads[goes]
            n_heads[stays ^ 1] += n_heads[goes ^ 1]
        for point in self._boundary[gone]:
            group_of[point] = kept
        self._boundary[kept] += self._boundary[gone]
        # A point with arcs from both parts has just been counted twice.
        for point in self._targets[kept] & self._targets[gone]:
            if (group := group_of[point]) != kept:
                n_heads[own[group]] -= 1
        self._targets[kept] |= self._targets[gone]
        self._targets[gone].clear()
        self._boundary[gone].clear()


class _SimilarityMerger(_BoundaryMerger):
    def __init__(self, groups: Ints, arcs: Crossings, similarity: Similarity) -> None:
        super().__init__(groups, arcs.tails, arcs.heads)
        self.similarity = similarity
        pairs = arcs[arcs.mutual & (arcs.tails < arcs.heads)]
        contact = self.sides(groups[pairs.tails], groups[pairs.heads]) >> 1
        shortest = np.full(self.n_contacts, np.inf)
        np.minimum.at(shortest, contact, pairs.lengths)
        self.shortest: list[float] = shortest.tolist()
        self.n_mutual: list[int] = np.bincount(contact, minlength=self.n_contacts).tolist()

    def _best_offer(self, group: int) -> Offer | None:
        sizes, nodes, n_heads, n_mutual = self.sizes, self.nodes, self.n_heads, self.n_mutual
        own, size, best, tie = nodes[group], sizes[group], 0.0, (0.0, 0, 0)
        similarity = self.similarity
        for other, side in self.contacts[group].items():
            if nodes[other] < own and (mutual := n_mutual[side >> 1]):
                score = similarity(mutual, n_heads[side ^ 1], n_heads[side], size, sizes[other])
                if score >= best:
                    rival = self.shortest[side >> 1], nodes[other], other
                    if score > best or rival < tie:
                        best, tie = score, rival
        length, node, other = tie
        return (-best, length, node, own, other) if best else None

    def _absorb(self, kept: int, gone: int, doubled: list[tuple[int, int]]) -> None:
        super()._absorb(kept, gone, doubled)
        n_mutual, shortest = self.n_mutual, self.shortest
        for stays, goes in doubled:
            if mutual := n_mutual[goes >> 1]:
                n_mutual[stays >> 1] += mutual
                if shortest[goes >> 1] < shortest[stays >> 1]:
                    shortest[stays >> 1] = shortest[goes >> 1]


class _OverlapMerger(_BoundaryMerger):
    def __init__(
        self, points: Points, groups: Ints, arcs: tuple[Ints, Ints], overlap: Overlap
    ) -> None:
        tails, heads = arcs
        super().__init__(groups, heads, tails)  # reversed, since overlap counts the tails
        self.points, self.overlap, self.radii = points, overlap, np.zeros(len(points))
        members = np.flatnonzero(groups != NOISE)
        self.members = list(map(np.array, split_by(groups[members], members, len(self.sizes))))
        self.first_leaf = list(range(len(self.sizes)))
        self.distances: dict[frozenset[int], float] = {}

    def _best_offer(self, group: int) -> Offer | None:
        sizes, n_heads, first = self.sizes, self.n_heads, self.first_leaf
        overlaps = {
            other: self.overlap(n_heads[side ^ 1], n_heads[side], sizes[group], sizes[other])
            for other, side in self.contacts[group].items()
            if self.nodes[other] < self.nodes[group]
        }
        best = max(overlaps.values(), default=0)
        offers = (
            (-best, self._distance(group, other), sorted((first[group], first[other])), other)
            for other, overlap in overlaps.items()
            if overlap == best
        )
        return min(offers, default=None)

    def _distance(self, one: int, other: int) -> float:
        pair, members = frozenset((self.nodes[one], self.nodes[other])), self.members
        if pair not in self.distances:
            arc = lowest_arc(self.points, self.radii, members[one], members[other])
            self.distances[pair] = arc.level
        return self.distances[pair]

    def _absorb(self, kept: int, gone: int, doubled: list[tuple[int, int]]) -> None:
        super()._absorb(kept, gone, doubled)
        self.members[kept] = np.concatenate([self.members[kept], self.members[gone]])
        self.members[gone] = np.empty(0, dtype=np.intp)
        self.first_leaf[kept] = min(self.first_leaf[kept], self.first_leaf[gone])

"""Greedy merging that knows how many distinct points of one group the arcs of another reach."""

import numpy as np

from ..arrays import Ints
from .greedy import Merger, split_by


class ReachMerger(Merger):
    """`reached[contacts[a][b]]` is the number of points of b at the head of an arc from a."""

    def __init__(self, groups: Ints, tails: Ints, heads: Ints) -> None:
        """`groups` has one entry per point, -1 for none. Each arc joins two different groups."""
        sizes = np.bincount(groups[groups >= 0])
        codes = np.unique(groups[tails].astype(np.int64) << 32 | heads)
        sources, targets = np.divmod(codes, 1 << 32)
        super().__init__(sizes, sources, groups[targets])
        sides = self.sides(sources, groups[targets])
        self.reached: list[int] = np.bincount(sides, minlength=2 * self.n_contacts).tolist()
        self._targets = list(map(set, split_by(sources, targets, len(sizes))))
        border = np.unique(targets)
        self._border = list(split_by(groups[border], border, len(sizes)))
        self._group_of: list[int] = groups.tolist()  # kept up to date for the borders

    def _pool(self, kept: int, gone: int, doubled: list[tuple[int, int]]) -> None:
        reached, group_of, own = self.reached, self._group_of, self.contacts[kept]
        for stays, goes in doubled:
            reached[stays] += reached[goes]
            reached[stays ^ 1] += reached[goes ^ 1]
        for point in self._border[gone]:
            group_of[point] = kept
        self._border[kept] += self._border[gone]
        # A point that both parts reach has just been counted twice.
        for point in self._targets[kept] & self._targets[gone]:
            if (group := group_of[point]) != kept:
                reached[own[group]] -= 1
        self._targets[kept] |= self._targets[gone]
        self._targets[gone].clear()
        self._border[gone].clear()

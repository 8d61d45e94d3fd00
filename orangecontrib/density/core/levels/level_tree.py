"""The points in a line along which every island, at every level, is one stretch."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..labels import NOISE
from ..limits import check_arcs
from ..neighbors import Neighbors
from ..points import Points
from ..progress import portion, tracked
from ..spanning.tree import spanning_tree


@dataclass(frozen=True, eq=False)
class LevelTree:
    """A level is a distance. A point is above the water if its radius is at most the level."""

    radii: Floats
    weights: Floats
    entries: Floats  # the level from which a point's island is large enough to be a cluster
    order: Ints  # the points along the line
    gaps: Floats  # along the line, the level at which each point joins the next

    @classmethod
    def of(cls, points: Points, n_rows: float, least_size: float) -> Self:
        """A radius holds `n_rows` rows, and a cluster has at least `least_size`."""
        # With half as many neighbors again as a radius needs, the lists settle most joins.
        graph = points.neighbors(int(1.5 * n_rows) + 2, include_self=True)
        radii, n_points = _radii_holding(points, graph, n_rows), len(points)
        with portion(0.6):
            tree = spanning_tree(points, np.arange(n_points), radii, graph)
        arcs = zip(*(part.tolist() for part in tree), strict=True)
        entries = np.where(points.weights >= least_size, radii, np.inf).tolist()
        # Each island is a linked list, known by its root.
        parent, first, last = (list(range(n_points)) for _ in range(3))
        following, gaps = [NOISE] * n_points, [np.inf] * n_points
        size, lean = points.weights.tolist(), [0.0] * n_points

        def root(point: int) -> int:
            while parent[point] != point:
                parent[point] = parent[parent[point]]
                point = parent[point]
            return point

        def members(island: int) -> list[int]:
            found = [first[island]]
            while following[found[-1]] != NOISE:
                found.append(following[found[-1]])
            return found

        for tail, head, level in tracked(arcs, n_points, 0.8):
            large, small = root(tail), root(head)
            if size[large] < size[small]:
                large, small = small, large
            if size[small] < least_size <= size[small] + size[large]:
                for point in members(small) + (members(large) if size[large] < least_size else []):
                    entries[point] = level
            # Adding to the lighter side keeps a peak in the middle of its slopes.
            left, right = (small, large) if lean[large] > 0 else (large, small)
            lean[large] += size[small] if right == small else -size[small]
            following[last[left]], gaps[last[left]] = first[right], level
            first[large], last[large], parent[small] = first[left], last[right], large
            size[large] += size[small]
        order = np.array(members(root(0)))
        return cls(radii, points.weights, np.array(entries), order, np.array(gaps)[order])

    def labels_at(self, level: float) -> Ints:
        """Number the clusters from 0 along the line."""
        stretches = np.append(0, np.cumsum(self.gaps[:-1] > level))
        is_member = self.entries[self.order] <= level
        numbers = (np.bincount(stretches, is_member) > 0).cumsum() - 1
        labels = np.empty(len(self.order), dtype=np.intp)
        labels[self.order] = np.where(is_member, numbers[stretches], NOISE)
        return labels

    @cached_property
    def _rising(self) -> tuple[Floats, Floats]:
        """The radii in order, and the share of rows up to each."""
        order = self.radii.argsort()
        held = self.weights[order].cumsum()
        return self.radii[order], held / held[-1]

    def level_keeping(self, share: float) -> float:
        """Return the least level at which this share of the rows is above the water."""
        radii, shares = self._rising
        return float(radii[shares.searchsorted(share - 1e-12)])

    def share_at(self, levels: Floats | float) -> Floats:
        """Return the share of the rows that is above the water at each level."""
        radii, shares = self._rising
        counts = radii.searchsorted(levels, "right")
        return np.where(counts > 0, shares[counts - 1], 0)


def _radii_holding(points: Points, table: Neighbors, n_rows: float) -> Floats:
    """Return how far each point must reach to hold so many rows, its own included."""
    radii, short = np.empty(len(points)), np.arange(len(points))
    while True:
        enough = points.weights[table.indices].cumsum(axis=1) >= n_rows
        enough[:, -1] |= table.k == len(points)
        radii[short] = table.distances[np.arange(len(short)), enough.argmax(axis=1)]
        if not len(short := short[~enough[:, -1]]):  # only light rows need more neighbors
            return radii
        check_arcs(len(short), 2 * table.k)
        table = points.nearest(short, 2 * table.k)

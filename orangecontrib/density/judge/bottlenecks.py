"""A merge tree whose last merges cross the narrowest bottlenecks of the neighbor graph."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import coo_array, triu

from ..core.arrays import Floats, Ints
from ..core.labels import roots
from ..core.merging.greedy import Merger, Offer
from ..core.merging.merge_tree import MergeTree
from ..core.neighbors import Neighbors
from ..core.peaks.decision import Peaks
from ..core.peaks.separation import find_peaks
from ..core.points import Points

# Few points fall apart by chance, so every cut counts as at least this many points' arcs.
_CHANCE_CUT = 0.1
# Cuts below this share of the arcs are all gaps, and the ratio between two of them is noise.
_CLEAN_CUT = 0.0005
_WITHIN_BASIN = 0.5  # the cut value that stands for splitting a basin
_NEGLIGIBLE = 1e-30


@dataclass(frozen=True, eq=False)
class Basins:
    """Small groups that are safe to keep whole: the points that climb to the same peak."""

    labels: Ints
    tops: Ints
    peaks: Peaks

    @classmethod
    def of(cls, points: Points, graph: Neighbors, mass: Floats, k: int) -> Self:
        """Link each point to a denser one among its `k` nearest."""
        near = graph[:, : 2 * k]
        within = mass + mass[near.indices].sum(axis=1)
        log_density = np.log(within) - 2 * np.log(near.distances.mean(axis=1))
        # On a lattice, ties broken by position would chain all points into one basin.
        log_density += 1e-9 * np.random.default_rng(0).random(len(points))
        peaks = find_peaks(points, graph, log_density)
        climbs = peaks.separation <= graph.distances[:, k - 1]
        parents = np.where(climbs, peaks.parents, np.arange(len(points)))
        tops, labels = np.unique(roots(parents), return_inverse=True)
        return cls(labels, tops, peaks)


def closeness(graph: Neighbors) -> Floats:
    """Weigh each arc by a Gaussian whose width follows the spacing at its two ends."""
    spacing = graph.distances.mean(axis=1)
    squared = graph.distances / spacing[:, None] * (graph.distances / spacing[graph.indices])
    return np.maximum(np.exp(-2 * squared), _NEGLIGIBLE)


def flow(graph: Neighbors, mass: Floats) -> Floats:
    """Closeness times the density at both ends, so that sparse bridges carry little."""
    spacing = graph.distances.mean(axis=1)
    density = mass * (np.median(spacing) / spacing).clip(_NEGLIGIBLE, 1 / _NEGLIGIBLE) ** 2
    return closeness(graph) * density[:, None] * density[graph.indices]


class _NormalizedCuts(Merger):
    """Merges by falling normalized cut, then joins what no arc connects, the nearest first."""

    def __init__(self, graph: Neighbors, mass: Floats, basins: Basins) -> None:
        of_point, sizes = basins.labels, np.bincount(basins.labels, mass)
        ends = np.repeat(of_point, graph.k), of_point[graph.indices].ravel()
        one_way = coo_array((flow(graph, mass).ravel(), ends), shape=(len(sizes),) * 2).tocsr()
        both_ways = one_way + one_way.T
        arcs = triu(both_ways, 1)
        uphill = of_point[basins.peaks.parents[basins.tops]]
        lower = np.flatnonzero(uphill != np.arange(len(sizes)))
        super().__init__(sizes, np.append(arcs.row, lower), np.append(arcs.col, uphill[lower]))
        cuts, gaps = np.zeros(self.n_contacts), np.full(self.n_contacts, np.inf)
        cuts[self.sides(arcs.row, arcs.col) >> 1] = arcs.data
        gaps[self.sides(lower, uphill[lower]) >> 1] = basins.peaks.separation[basins.tops[lower]]
        self.cuts, self.gaps = cuts.tolist(), gaps.tolist()
        self.volumes = both_ways.sum(axis=1).tolist()

    def _best_offer(self, group: int) -> Offer | None:
        cuts, volumes, sizes = self.cuts, self.volumes, self.sizes
        per_volume, per_size = 1 / volumes[group], 1 / sizes[group]
        best = None
        for other, side in self.contacts[group].items():
            cut = cuts[side >> 1]
            value = cut * (per_volume + 1 / volumes[other])
            value += _CHANCE_CUT * (per_size + 1 / sizes[other])
            order = -value if cut else self.gaps[side >> 1]
            if best is None or order < best[0]:
                best = order, value, other
        return best

    def _absorb(self, kept: int, gone: int, doubled: list[tuple[int, int]]) -> None:
        self.volumes[kept] += self.volumes[gone]
        for stays, goes in doubled:
            self.cuts[stays >> 1] += self.cuts[goes >> 1]
            self.gaps[stays >> 1] = min(self.gaps[stays >> 1], self.gaps[goes >> 1])


@dataclass(frozen=True, eq=False)
class Bottlenecks:
    """The merge tree of the basins at one scale."""

    basins: Basins
    tree: MergeTree
    jumps: Floats  # for 2, 3, ... clusters: the log ratio of the next cut to the last one made

    @classmethod
    def of(cls, graph: Neighbors, mass: Floats, basins: Basins) -> Self:
        tree, offers = _NormalizedCuts(graph, mass, basins).run()
        cuts = np.minimum.accumulate([_WITHIN_BASIN, *(value for _, value, _ in offers)])
        return cls(basins, tree, np.diff(np.log(cuts[::-1] + _CLEAN_CUT)))

    def cut(self, n_clusters: int) -> Ints:
        """Return that many clusters, or the basins if they are fewer."""
        return self.tree.cut(n_clusters)[self.basins.labels]

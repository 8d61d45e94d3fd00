"""A merge tree whose last merges cross the narrowest bottlenecks of the neighbor graph."""

import heapq
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import coo_array

from .arrays import Floats, Ints
from .labels import roots
from .neighbors import Neighbors
from .peaks import Peaks, find_peaks
from .points import Points
from .progress import checkpoint

# Few points fall apart by chance, so every cut counts as at least this many points' arcs.
_CHANCE_CUT = 0.1
# Cuts below this share of the arcs are all gaps, and the ratio between two of them is noise.
_CLEAN_CUT = 0.0005
_WITHIN_PATCH = 0.5  # the cut value that stands for splitting a patch
_NEGLIGIBLE = 1e-30


@dataclass(frozen=True, eq=False)
class Patches:
    """Small groups that are safe to keep whole: the points that climb to the same peak."""

    labels: Ints
    tops: Ints
    peaks: Peaks

    @classmethod
    def of(cls, points: Points, graph: Neighbors, mass: Floats, reach: int) -> Self:
        """Link each point to a denser one among its `reach` nearest."""
        near = graph[:, : 2 * reach]
        density = (mass + mass[near.indices].sum(axis=1)) / near.distances.mean(axis=1) ** 2
        peaks = find_peaks(points, graph, density)
        climbs = peaks.separation <= graph.distances[:, reach - 1]
        parents = np.where(climbs, peaks.parents, np.arange(len(points)))
        tops, labels = np.unique(roots(parents), return_inverse=True)
        return cls(labels, tops, peaks)


def closeness(graph: Neighbors) -> Floats:
    """Weigh each arc by a Gaussian whose width follows the spacing at its two ends."""
    spacing = graph.distances.mean(axis=1)
    squared = graph.distances / spacing[:, None] * (graph.distances / spacing[graph.indices])
    return np.maximum(np.exp(-2 * squared), _NEGLIGIBLE)


def _flow(graph: Neighbors, mass: Floats) -> Floats:
    """Closeness times the density at both ends, so that sparse bridges carry little."""
    spacing = graph.distances.mean(axis=1)
    density = mass * (np.median(spacing) / spacing).clip(_NEGLIGIBLE, 1 / _NEGLIGIBLE) ** 2
    return closeness(graph) * density[:, None] * density[graph.indices]


@dataclass(frozen=True, eq=False)
class BottleneckTree:
    """Patches merged by falling normalized cut."""

    patches: Ints
    children: Ints
    cuts: Floats

    @classmethod
    def grow(cls, graph: Neighbors, mass: Floats, patches: Patches) -> Self:
        of_point, m = patches.labels, len(patches.tops)
        ends = np.repeat(of_point, graph.k), of_point[graph.indices].ravel()
        flow = coo_array((_flow(graph, mass).ravel(), ends), shape=(m, m)).tocsr()
        flow = (flow + flow.T).tocoo()
        v = np.bincount(flow.row, flow.data, m).tolist()
        size = np.bincount(of_point, mass).tolist()
        nb: list = [{} for _ in range(m)]
        for a, b, w in zip(flow.row.tolist(), flow.col.tolist(), flow.data.tolist(), strict=True):
            if a != b:
                nb[a][b] = w

        def value(a: int, b: int, w: float) -> float:
            return w * (1 / v[a] + 1 / v[b]) + _CHANCE_CUT * (1 / size[a] + 1 / size[b])

        heap = [(-value(a, b, w), a, b) for a in range(m) for b, w in nb[a].items() if a < b]
        heapq.heapify(heap)
        merges, cuts = [], []
        while heap:
            x, a, b = heapq.heappop(heap)
            if nb[a] is None or nb[b] is None:
                continue
            checkpoint()
            c, d = len(nb), nb[a]
            merges.append((a, b))
            cuts.append(-x)
            for e, w in nb[b].items():
                d[e] = d.get(e, 0) + w
            del d[a], d[b]
            nb[a] = nb[b] = None
            nb.append(d)
            v.append(v[a] + v[b])
            size.append(size[a] + size[b])
            for e, w in d.items():
                nb[e].pop(a, 0)
                nb[e].pop(b, 0)
                nb[e][c] = w
                heapq.heappush(heap, (-value(c, e, w), e, c))
        owner = np.arange(2 * m - 1)
        for step, pair in enumerate(merges):
            owner[list(pair)] = m + step
        owner = roots(owner)
        for top in patches.tops[np.argsort(patches.peaks.separation[patches.tops])]:
            a, b = owner[of_point[top]], owner[of_point[patches.peaks.parents[top]]]
            if a != b:
                owner[(owner == a) | (owner == b)] = len(size)
                merges.append((a, b))
                cuts.append(value(a, b, 0))
                size.append(size[a] + size[b])
                v.append(1)
        return cls(of_point, np.array(merges, dtype=int).reshape(-1, 2), np.array(cuts))

    def jumps(self) -> Floats:
        """Return, for 2, 3, ... clusters, the log ratio of the next cut to the last one made."""
        return np.diff(np.log(np.append(self.cuts[::-1], _WITHIN_PATCH) + _CLEAN_CUT))

    def cut(self, n_clusters: int) -> Ints:
        m = len(self.children) + 1
        parents = np.arange(2 * m - 1)
        steps = max(m - n_clusters, 0)
        parents[self.children[:steps]] = m + np.arange(steps)[:, None]
        return np.unique(roots(parents)[:m], return_inverse=True)[1][self.patches]

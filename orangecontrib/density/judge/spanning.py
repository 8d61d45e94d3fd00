"""Spanning trees of the neighbor graph, and single linkage that overlooks stray points."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from ..core.arrays import Floats, Ints
from ..core.labels import roots
from ..core.neighbors import Neighbors
from ..core.peaks.decision import Peaks, falling_order
from ..core.spanning.tree import without_cycles


@dataclass(frozen=True, eq=False)
class SpanningTree:
    """The edges of a minimum spanning tree, the shortest first."""

    tails: Ints
    heads: Ints
    lengths: Floats

    @classmethod
    def of(cls, graph: Neighbors, peaks: Peaks, core: Floats) -> Self:
        """No edge is shorter than the `core` distance of its ends, as in mutual reachability.

        The links of `peaks` join what `graph` leaves apart.
        """
        each = np.arange(len(graph))
        unlisted = (graph.indices != peaks.parents[:, None]).all(axis=1) & (peaks.parents != each)
        tails = np.append(each.repeat(graph.k), each[unlisted]).astype(np.int32)
        heads = np.append(graph.indices, peaks.parents[unlisted]).astype(np.int32)
        steps = np.append(graph.distances, peaks.separation[unlisted])
        # Among equally long edges, a stray point should follow its nearest neighbor.
        lengths = np.maximum(steps, np.maximum(core[tails], core[heads])) + 1e-6 * steps
        lengths = (lengths / graph.distances.max()).clip(1e-100)
        return cls(*without_cycles(each, tails, heads, lengths))

    @cached_property
    def runts(self) -> tuple[Floats, Floats]:
        """Per edge, of the two groups that it joins: the lesser size and the lesser excess.

        A group's excess sums, over its points, the log of how far the edge outgrows their own.
        """
        n_points = len(self.lengths) + 1
        parents, sizes, sums = list(range(n_points)), [1] * n_points, [0.0] * n_points
        found = []
        levels = np.log(self.lengths).tolist()
        for a, b, level in zip(self.tails.tolist(), self.heads.tolist(), levels, strict=True):
            while parents[a] != a:
                a = parents[a]
            while parents[b] != b:
                b = parents[b]
            if sizes[a] < sizes[b]:
                a, b = b, a
            sum_a, sum_b = (sums[end] if sizes[end] > 1 else level for end in (a, b))
            found.append((sizes[b], min(sizes[a] * level - sum_a, sizes[b] * level - sum_b)))
            # The smaller group's points count as joining here, so a branch is credited once.
            parents[b], sums[a] = a, sum_a + sizes[b] * level
            sizes[a] += sizes[b]
        least_sizes, least_excess = np.array(found).T
        return least_sizes, least_excess

    @cached_property
    def rooted(self) -> tuple[Ints, Ints]:
        """Each point's parent, and the lower end of each edge, when point 0 is the root."""
        shape = (len(self.lengths) + 1,) * 2
        links = csr_array((self.lengths, (self.tails, self.heads)), shape)
        parents = breadth_first_order(links, 0, directed=False)[1].clip(0)
        return parents, np.where(parents[self.tails] == self.heads, self.tails, self.heads)


@dataclass(frozen=True, eq=False)
class Linkage:
    """Clusterings from cutting the edges of a spanning tree in some order."""

    tree: SpanningTree
    edges: Ints
    jumps: Floats  # for 2, 3, ... clusters: how much the last edge cut outranks the next

    @classmethod
    def by_length(cls, tree: SpanningTree, least_size: int) -> Self:
        return cls._ranked(tree, tree.lengths * (tree.runts[0] >= least_size))

    @classmethod
    def by_excess(cls, tree: SpanningTree) -> Self:
        return cls._ranked(tree, tree.runts[1])

    @classmethod
    def _ranked(cls, tree: SpanningTree, merits: Floats) -> Self:
        edges = falling_order(merits)[: np.count_nonzero(merits > 0)]
        # Beyond the last edge that counts come the steps within groups.
        logs = np.log(merits[edges])
        return cls(tree, edges, -np.diff(logs, append=logs[-1:] - 1))

    def cut(self, n_clusters: int) -> Ints:
        """Return that many clusters, or as many as the edges allow."""
        parents, lower_ends = self.tree.rooted
        tops = lower_ends[self.edges[: n_clusters - 1]]
        parents = parents.copy()
        parents[tops] = tops
        return roots(parents)

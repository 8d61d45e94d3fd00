"""The order in which groups were merged, and the clusters at any count."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Ints
from ..labels import NOISE, roots


@dataclass(frozen=True, eq=False)
class MergeTree:
    """Leaves are the nodes 0 to n_leaves - 1, and merge i makes the node n_leaves + i.

    A tree with fewer than n_leaves - 1 merges is unfinished and has several roots.
    """

    n_leaves: int
    merges: Ints  # the two nodes of each merge, the lower first; read-only

    def __post_init__(self) -> None:
        self.merges.flags.writeable = False

    @property
    def n_roots(self) -> int:
        return self.n_leaves - len(self.merges)

    @property
    def clusters_after(self) -> Ints:
        """How many clusters each merge leaves: n_leaves - 1, n_leaves - 2, ..."""
        return self.n_leaves - 1 - np.arange(len(self.merges))

    def cut(self, n_clusters: int) -> Ints:
        """Return the cluster of each leaf, at the nearest count that the tree has.

        Clusters are numbered from 0 in the order of their nodes.
        """
        n_merges = self.n_leaves - min(max(n_clusters, self.n_roots), self.n_leaves)
        nodes = np.arange(self.n_leaves + n_merges)
        parents = nodes.copy()
        parents[self.merges[:n_merges]] = nodes[self.n_leaves :, None]
        return ((parents == nodes).cumsum() - 1)[roots(parents)[: self.n_leaves]]

    def roots_of(self, leaves: Ints) -> Ints:
        """Return the cluster of the given leaves after all merges. NOISE stays NOISE."""
        return np.append(self.cut(self.n_roots), NOISE)[leaves]

    def followed_by(self, top: "MergeTree") -> Self:
        """Continue with a tree whose leaves are this one's roots, as `roots_of` numbers them."""
        nodes = np.arange(self.n_leaves + len(self.merges) + len(top.merges))
        unmerged = np.delete(nodes, self.merges.ravel())
        return type(self)(self.n_leaves, np.concatenate([self.merges, unmerged[top.merges]]))

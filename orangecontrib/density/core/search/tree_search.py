"""Neighbor search with a k-d tree, the fastest way in a few dimensions."""

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints
from ..distances import Minkowski
from ..neighbors import Found, Search
from ..parallel import blocks, parallel_map

_ROUNDING = 1e-12  # the tree's distances may differ from ours by this share
_RESULTS_PER_TASK = 50_000
_WORST_CASE_WORK = 500_000_000  # per task, if the tree prunes nothing: keeps cancelling quick
_PRUNES_WELL = 8  # columns


class TreeSearch(Search):
    def __init__(self, metric: Minkowski, targets: Floats) -> None:
        super().__init__(metric, targets)
        self.power = metric.power
        self.tree = cKDTree(targets, leafsize=32, balanced_tree=False, compact_nodes=False)

    def _fill(self, queries: Floats, found: Found) -> None:
        # In the tree's own order, one query after another walks the same cached nodes.
        order = self.tree.indices if queries is self.targets else np.arange(len(queries))
        size = min(_RESULTS_PER_TASK // (found.k + 4), 128 + len(queries) // 2)
        if queries.shape[1] > _PRUNES_WELL:
            size = min(size, _WORST_CASE_WORK // self.targets.size)
        parallel_map(
            lambda block: self._query(queries, order[block], found, found.k + 1),
            blocks(len(queries), size),
            self._share(queries),
        )

    def _query(self, queries: Floats, rows: Ints, found: Found, width: int) -> None:
        """Fill `rows`, asking again for those whose k-th distance ties with the last one seen."""
        width = min(width, len(self.targets))
        origins = queries.take(rows, axis=0)
        candidates = self.tree.query(origins, width, p=self.power)[1].reshape(len(rows), width)
        distances = self._measure(origins, candidates)
        farthest = distances[:, -1] * (1 - _ROUNDING)
        found[rows] = best = self._rank(candidates, distances, found.k)
        if width < len(self.targets):
            tied = rows[best.distances[:, -1] >= farthest]
            for block in blocks(len(tied), _RESULTS_PER_TASK // width):
                self._query(queries, tied[block], found, 2 * width)

"""Link each point to its denser point of least cost, mostly from the neighbor table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..neighbors import Neighbors
from ..parallel import CACHED_VALUES, blocks, parallel_map
from ..points import Points
from .decision import Peaks, falling_order

_ROUNDING = 1e-12
_FEW_POINTS = 256  # among which the densest points search
_GROWTH = 4  # of that number, from one search to the next
_FEW_QUERIES = 1000
_BANDS = (1 / 1024, 1 / 256, 1 / 64, 1 / 16, 1 / 4)  # quantiles of the weights
_NEIGHBORS_PER_BAND = 8


@dataclass(frozen=True, eq=False)
class Cost:
    """The cost of a step from i to j: combine(d_ij, weights_i + weights_j), rising in both."""

    combine: Callable[[Floats, Floats], Floats]
    weights: Floats


def find_peaks(
    points: Points,
    graph: Neighbors,
    density: Floats,
    cost: Cost | None = None,
    log_density: Floats | None = None,
) -> Peaks:
    """Link each point to the denser point of least cost (by default, distance).

    Equal costs go to the denser point. The densest point's separation is its largest cost.
    Most points find their parent in `graph`; only the others search farther.
    """
    order = falling_order(density if log_density is None else log_density)
    search = _ParentSearch(points, order, cost or Cost(lambda d, _: d, np.zeros(len(points))))
    pending, width = np.arange(len(points)), graph.k + 1
    if graph.k:
        pending = pending[~search.settle(pending, graph)]
    # A run with more neighbors may have left longer lists.
    if (known := points.known_neighbors) is not None and known.k > 2 * graph.k and len(pending):
        pending, width = pending[~search.settle(pending, known[pending])], max(width, known.k // 2)
    # In a few columns, widening the lists is cheaper than a search of each band.
    if graph.k and cost and len(pending) > _FEW_QUERIES and not points.has_few_columns:
        pending = pending[~search.settle_by_weight(pending, graph)]
    # A parent is denser, so the denser a point is, the fewer points it needs to search.
    n_densest = _FEW_POINTS
    while len(pending):
        among = np.sort(order[:n_densest]) if _GROWTH * n_densest <= len(points) else None
        is_due = search.rank[pending] < (len(points) if among is None else n_densest)
        if is_due.any():
            points.widen(pending[is_due], (4 if among is None else 2) * width, search.settle, among)
        pending, n_densest = pending[~is_due], _GROWTH * n_densest
    search.finish_densest()
    return Peaks(density, search.separation, search.parents, order, log_density)


class _ParentSearch:
    """The state of the search for parents."""

    def __init__(self, points: Points, order: Ints, cost: Cost) -> None:
        self.points, self.order, self.cost = points, order, cost
        self.rank = np.empty(len(order), dtype=np.int32)
        self.rank[order] = np.arange(len(order))
        self.least_denser_weight = np.minimum.accumulate(cost.weights[order])[self.rank - 1]
        self.separation = np.zeros(len(order))
        self.parents = np.arange(len(order))

    def settle(self, queries: Ints, near: Neighbors) -> Bools:
        """Take the best parent in `near`; return where no unseen point can be better."""

        def choose(block: slice) -> Bools:
            rows, seen = queries[block], near[block]
            self._choose(rows, seen.indices, seen.distances)
            lightest = self.cost.weights[rows] + self.least_denser_weight[rows]
            unseen = self.cost.combine(seen.distances[:, -1], lightest)
            return self.separation[rows] < unseen * (1 - _ROUNDING)

        tasks = blocks(len(queries), CACHED_VALUES // near.k)
        return np.concatenate(parallel_map(choose, tasks, 0.05))

    def settle_by_weight(self, queries: Ints, graph: Neighbors) -> Bools:
        """Like `settle`, but search the points of low weight, in bands of similar weight.

        A point beyond the neighbor list is farther away, so it can be a cheaper parent only if
        its weight is low. Few points have so low a weight.
        """
        weights, radius = self.cost.weights, graph.distances[queries, -1]
        order = np.argsort(weights)
        edges = (np.array(_BANDS) * len(weights)).astype(int)
        # A few tight groups must not lend their weight to a band of ordinary points.
        tight = weights[order].searchsorted(weights[order[len(order) // 2]] / 4)
        bands = np.split(order, np.sort([*edges, tight]))
        unseen = np.full(len(queries), np.inf)
        for band in filter(len, bands):
            lightest = weights[queries] + weights[band[0]]
            bound = self.cost.combine(radius, lightest)
            asking = np.flatnonzero(bound * (1 - _ROUNDING) <= self.separation[queries])
            if band is not bands[-1] and len(asking):
                rows, parents = queries[asking], self.parents[queries[asking]]
                near = self.points.nearest(rows, _NEIGHBORS_PER_BAND, among=np.sort(band))
                self._choose(
                    rows,
                    np.column_stack([parents, near.indices]),
                    np.column_stack([self.points.distances(rows, parents), near.distances]),
                )
                farthest = np.maximum(near.distances[:, -1], radius[asking])
                bound[asking] = self.cost.combine(farthest, lightest[asking])
            unseen = np.minimum(unseen, bound)
        return self.separation[queries] < unseen * (1 - _ROUNDING)

    def finish_densest(self) -> None:
        """The densest point has no parent, and takes its largest cost as its separation."""
        top = self.order[:1]
        self.parents[top], self.separation[top] = top, 0
        for block in blocks(len(self.order), CACHED_VALUES // self.points.values.shape[1]):
            others = self.order[None, 1:][:, block]
            costs = self._costs(top, others, self.points.distances(top, others))
            self.separation[top] = costs.max(initial=self.separation[top[0]])

    def _costs(self, queries: Ints, candidates: Ints, distances: Floats) -> Floats:
        weights = self.cost.weights
        return self.cost.combine(distances, weights[queries, None] + weights.take(candidates))

    def _choose(self, queries: Ints, candidates: Ints, distances: Floats) -> None:
        ranks = self.rank.take(candidates)
        costs = self._costs(queries, candidates, distances)
        costs = np.where(ranks < self.rank[queries, None], costs, np.inf)
        each = np.arange(len(queries))
        least = costs[each, costs.argmin(axis=1)]
        best = np.where(costs == least[:, None], ranks, len(self.rank)).argmin(axis=1)
        self.separation[queries], self.parents[queries] = least, candidates[each, best]

"""Euclidean neighbor search by matrix products, the fastest way in many dimensions.

Balls too far from a query are skipped. The other targets are screened: a float32 product bounds
their distances from below, and only the few that may be among the nearest are measured exactly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, Singles
from ..distances import Minkowski, pair_distances
from ..neighbors import Found, Neighbors, Search
from ..parallel import CACHED_VALUES, blocks, parallel_map
from ..progress import portion
from .balls import BALL_SIZE, Balls
from .distance_bounds import PRODUCT_SIZE, TINY, DistanceBounds, SparseBounds, sparse_rows
from .symmetric import SymmetricScreen, pays_off
from .tree_search import TreeSearch

_MANY_TARGETS = 10_000
_FEW_COLUMNS = 4
_PROBES = 16  # queries, and neighbors of each
_SPARSE_COST = 400  # of a multiplication in a sparse product, against one in a dense product
_SPARSE_OVERHEAD = 200  # per pair, likewise

#: Takes pairs of a query and a target, and the most that their distances can be.
_Measure = Callable[[Ints, Ints, Floats], Floats]


@dataclass(frozen=True, eq=False)
class Tile:
    """Lower bounds on the distances from some of the queries to some of the targets."""

    rows: Ints  # of the queries
    targets: Ints  # rising
    lower: Floats
    norms: Singles  # of the queries
    bounds: DistanceBounds
    metric: Minkowski

    def within(self, radii: Floats) -> Bools:
        """Mark at least the pairs within the radii, given per row (as a column) or per target."""
        limits = np.minimum(_euclidean(self.metric, radii) / self.bounds.unit, 2)
        return self.lower <= np.square(limits).astype(np.float32) + TINY


class ScreenSearch(Search):
    metric: Minkowski

    def __init__(self, metric: Minkowski, targets: Floats) -> None:
        super().__init__(metric, targets)
        self.balls = Balls(targets)
        self._tree: TreeSearch | None = None

    @cached_property
    def _are_whole(self) -> bool:
        return _is_whole(self.targets)

    @cached_property
    def _sparse_targets(self) -> csr_array | None:
        """The targets, if so few pairs share a column that a sparse product is faster."""
        sample = self.targets[:: 1 + len(self.targets) // 256]
        shared_columns = np.square((sample != 0).mean(axis=0)).sum()  # per pair
        is_faster = _SPARSE_COST * shared_columns + _SPARSE_OVERHEAD < self.targets.shape[1]
        return sparse_rows(self.targets) if is_faster else None

    def bounds(self, queries: Floats, chosen: Ints, farthest: float) -> DistanceBounds:
        """Return bounds on the distances to the chosen targets, which are at most `farthest`."""
        # Moving the origin would fill in the zeros, so it must be near enough as it is.
        if self._sparse_targets is not None and np.linalg.norm(queries[0]) <= 2 * farthest:
            return SparseBounds(queries, self._sparse_targets, chosen, farthest)
        return DistanceBounds(queries, self.targets, chosen, farthest)

    def _fill(self, queries: Floats, found: Found) -> None:
        if self.suits_tree(queries, found.k):
            self._tree = self._tree or TreeSearch(self.metric, self.targets)
            self._tree._fill(queries, found)
            return
        if queries is self.targets and self._sparse_targets is None:
            rest = np.flatnonzero(~self._query_clouds(found))
            ball_of = self.balls.of_point[rest]
        else:
            rest, ball_of = np.arange(len(queries)), self.balls.locate(queries)[0]
        parallel_map(
            lambda rows: self._query(queries, rest[rows], found),
            self.balls.tasks(ball_of, found.k),
            self._share(queries) * len(rest) / len(queries),
        )

    def _query_clouds(self, found: Found) -> Bools:
        """Return which points are done, since nothing beyond their cloud can be as near."""
        done = np.zeros(len(self.targets), dtype=bool)
        for cloud, size in enumerate(np.bincount(self.balls.clouds, self.balls.sizes).tolist()):
            if pays_off(int(size), found.k):
                with portion(0.6 * size / (len(done) - 0.6 * done.sum())):
                    done[self._query_cloud(self.balls.clouds == cloud, found)] = True
        return done

    def _query_cloud(self, inside: Bools, found: Found) -> Ints:
        """Find the neighbors of a cloud's points among each other. Return those done."""
        rows = np.random.default_rng(0).permutation(np.flatnonzero(inside[self.balls.of_point]))
        farthest = (
            self.balls.gaps[np.ix_(inside, inside)].max() + 4 * self.balls.radii[inside].max()
        )
        bounds = DistanceBounds(self.targets.take(rows, axis=0), self.targets, rows, farthest)
        if self._are_whole:
            bounds.break_ties(rows / len(self.targets), rows / len(self.targets))
        clearance = self.balls.gaps[:, ~inside].min(axis=1, initial=np.inf)[self.balls.of_point]

        def keep_best(block: slice, row: Ints, column: Ints) -> Ints:
            own = rows[block]
            best = self._rank_pairs(self.targets.take(own, axis=0), row, rows[column], found.k)
            found[own] = best
            limits = np.sqrt(self.metric.to_sum(best.distances[:, -1])) * (1 + 1e-9)
            return own[limits < clearance[own]]

        # Ball by ball is faster if other balls are too close, and if there are many ties or tight
        # groups that the rounding blurs.
        probed = bounds.candidates(slice(_PROBES), found.k)[:2]
        is_blurred = len(probed[0]) > _PROBES * (2 * found.k + 4)
        if is_blurred or len(keep_best(slice(_PROBES), *probed)) < 0.75 * _PROBES:
            return rows[:0]
        screen = SymmetricScreen(bounds, found.k)
        done = parallel_map(
            lambda part: keep_best(part, *screen.candidates(part)), screen.tasks(), 0.9
        )
        return np.concatenate(done)

    def suits_tree(self, queries: Floats, k: int) -> bool:
        """Try a few queries to find out whether a tree is faster."""
        least = 4 * _PROBES if self._tree else len(self.targets) // 16  # to build one
        if len(self.targets) < _MANY_TARGETS or len(queries) < least:
            return False
        # Only the columns in which neighbors differ slow a tree. Those of categories seldom do.
        origins = queries[:: 1 + len(queries) // _PROBES]
        near = Neighbors.empty(len(origins), max(k, _PROBES))
        self._query(origins, np.arange(len(origins)), near)
        differs = self.targets[near.indices[:, -_PROBES:]] != origins[:, None]
        n_columns = differs.any(axis=1).sum(axis=1).mean()
        # A walk through a tree takes about as long as screening this many targets.
        walk = 2200 * k**0.6 * 1.6 ** (min(n_columns, 40) - 4)
        if n_columns <= _FEW_COLUMNS or len(self.targets) < walk:
            return len(self.targets) > walk
        # In one large cloud, few balls can be skipped.
        probes = (self.balls.members[ball] for ball in self.balls.locate(origins[::4])[0])
        screened = [len(self.near(self.targets[rows], k)[0]) for rows in probes if len(rows)]
        return sum(screened) > walk * len(screened)

    def near(self, origins: Floats, k: int) -> tuple[Ints, float]:
        """Return the targets that may be among the k nearest, and how far they may be."""
        squared, error = self.balls.to_pivots(origins)
        by_distance = np.argsort(squared.mean(axis=0))
        first = by_distance[: 1 + np.searchsorted(self.balls.sizes[by_distance].cumsum(), 2 * k)]
        limits = np.full(len(origins), np.inf)
        if len(first) < len(self.balls.pivots):
            closest, farthest = self.balls.points_of(first, squared, error)
            closest = closest[:: 1 + len(closest) // max(BALL_SIZE, 4 * k)]
            limits = self.bounds(origins, closest, farthest).radius_limits(k)
        return self.balls.within(limits, squared, error)

    def rough_lists(self, owners: Ints, k: int, radii: Floats) -> Neighbors:
        """Return the k nearest others of some targets, whose k-th distances are at least `radii`.

        A pair that is surely within the radii of both ends may get 0 instead of its distance.
        """
        queries, found = self.targets.take(owners, axis=0), Neighbors.empty(len(owners), k + 1)

        def measure(rows: Ints, targets: Ints, most: Floats) -> Floats:
            ends, distances = np.stack([owners[rows], targets]), np.zeros(len(rows))
            is_open = most >= radii[ends].min(axis=0)
            distances[is_open] = pair_distances(self.metric, self.targets, *ends[:, is_open])
            return np.where(ends[0] == targets, -1, distances)  # each is first in its own list

        tasks = self.balls.tasks(self.balls.of_point[owners], k)
        parallel_map(lambda rows: self._query(queries, rows, found, measure), tasks, 0.05)
        return found[:, 1:]

    def _query(
        self, queries: Floats, rows: Ints, found: Found, measure: _Measure | None = None
    ) -> None:
        origins = queries.take(rows, axis=0)
        chosen, farthest = self.near(origins, found.k)
        bounds = self.bounds(origins, chosen, farthest)
        if self._are_whole and _is_whole(origins):
            bounds.break_ties(np.zeros(len(rows)), chosen / len(self.targets))
        for block in blocks(len(rows), max(32, PRODUCT_SIZE // len(chosen))):
            row, column, squares = bounds.candidates(block, found.k)
            most = self.metric.from_sum(squares)
            known = None if bounds.error else most
            if bounds.error and measure:
                known = measure(rows[block][row], chosen[column], most)
            best = self._rank_pairs(origins[block], row, chosen[column], found.k, known)
            found[rows[block]] = best

    def map_within[R](
        self, origins: Ints, radii: Floats, visit: Callable[[Tile], R], breaks_ties: bool = False
    ) -> list[R]:
        """Visit tiles that hold at least the targets within radii[i] of the target origins[i].

        With `breaks_ties`, the bounds serve only to be compared with each other.
        """

        def screen_task(rows: Ints) -> list[R]:
            queries = self.targets.take(origins[rows], axis=0)
            limits = _euclidean(self.metric, radii[rows])
            chosen, farthest = self.balls.within(limits, *self.balls.to_pivots(queries))
            chosen.sort()
            bounds = self.bounds(queries, chosen, farthest)
            if breaks_ties and self._are_whole:
                bounds.break_ties(np.zeros(len(rows)), chosen / len(self.targets))
            tiles = (
                (rows[block], chosen, bounds.lower_bounds(block), bounds.norms[block])
                for block in blocks(len(rows), PRODUCT_SIZE // len(chosen))
            )
            return [visit(Tile(*tile, bounds, self.metric)) for tile in tiles]

        return list(
            chain(*parallel_map(screen_task, self.balls.tasks(self.balls.of_point[origins])))
        )


def _euclidean(metric: Minkowski, distances: Floats) -> Floats:
    """No Manhattan distance is below the Euclidean. The margin covers float32 rounding."""
    return metric.to_sum(distances) ** (1 / metric.power) * (1 + 1e-6)


def _is_whole(values: Floats) -> bool:
    parts = (values[block] for block in blocks(len(values), CACHED_VALUES // values.shape[1]))
    return all(np.array_equal(part, part.round()) for part in parts)

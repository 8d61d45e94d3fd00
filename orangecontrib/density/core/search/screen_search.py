"""Euclidean neighbor search by matrix products, the fastest way in many dimensions.

Targets are grouped into balls, each around a pivot, and balls too far from a query are skipped.
The other targets are screened: a float32 product bounds their distances from below, and only the
few that may be among the nearest are measured exactly.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..arrays import Bools, Floats, Ints
from ..distances import Minkowski
from ..neighbors import Neighbors, Search
from ..parallel import CACHED_VALUES, blocks, parallel_map
from ..progress import portion
from .distance_bounds import PRODUCT_SIZE, TINY, DistanceBounds
from .symmetric import SymmetricScreen, pays_off
from .tree_search import TreeSearch

R = TypeVar("R")
#: Rows of the queries, some targets, and a mark for each pair of the two.
Tile = tuple[Ints, Ints, Bools]

_BALL_SIZE = 700
_MANY_TARGETS = 10_000
_FEW_COLUMNS = 4
_PROBES = 16
_WORK_PER_TASK = 10_000_000_000  # multiplications; keeps cancelling quick


class ScreenSearch(Search):
    metric: Minkowski

    def __init__(self, metric: Minkowski, targets: Floats) -> None:
        super().__init__(metric, targets)
        # In very many columns a skipped ball saves more, so even a short table gets several.
        n_points, n_columns = targets.shape
        n_balls = max(1, n_points // _BALL_SIZE, min(n_points // 200, n_columns // 64))
        self._are_whole = _is_whole(targets)
        self.origin = targets.mean(axis=0)
        self.pivots = self._spread_pivots(n_balls)
        self.ball_of, gaps = self._nearest_pivot(targets)
        self.sizes = np.bincount(self.ball_of, minlength=n_balls)
        self.members = np.split(np.argsort(self.ball_of, kind="stable"), self.sizes.cumsum()[:-1])
        self.radii = np.zeros(n_balls)
        np.maximum.at(self.radii, self.ball_of, gaps)

    def _spread_pivots(self, n_balls: int) -> Floats:
        """Take one k-means step on a sample, since central pivots give small balls."""
        sample = self.targets[np.random.default_rng(0).choice(len(self.targets), 16 * n_balls)]
        self.pivots = sample[:n_balls] - self.origin
        ball_of, _ = self._nearest_pivot(sample)
        sums = self.pivots.copy()
        np.add.at(sums, ball_of, sample - self.origin)
        return sums / (1 + np.bincount(ball_of, minlength=n_balls))[:, None]

    def to_pivots(self, rows: Floats) -> tuple[Floats, Floats]:
        """Return squared distances to the pivots, and for each row the most they can be off."""
        centered = rows - self.origin
        norms = np.einsum("ij,ij->i", centered, centered)
        pivot_norms = np.einsum("ij,ij->i", self.pivots, self.pivots)
        squared = centered @ (-2 * self.pivots.T)
        squared += pivot_norms
        squared += norms[:, None]
        return squared, (rows.shape[1] + 8) * 2.0**-50 * (norms + pivot_norms.max())

    def _nearest_pivot(self, rows: Floats) -> tuple[Ints, Floats]:
        """Return each row's ball, and an upper bound on its distance to that ball's pivot."""

        def locate(block: slice) -> tuple[Ints, Floats]:
            squared, error = self.to_pivots(rows[block])
            balls = squared.argmin(axis=1)
            return balls, np.sqrt(squared[np.arange(len(balls)), balls] + error)

        size = 2 * CACHED_VALUES // max(self.pivots.shape)
        balls, gaps = zip(*parallel_map(locate, blocks(len(rows), size), 0.01), strict=True)
        return np.concatenate(balls), np.concatenate(gaps)

    @cached_property
    def _gaps(self) -> Floats:
        """The least distance between any two balls; up to 0 if they overlap."""
        squared, error = self.to_pivots(self.pivots + self.origin)
        return np.sqrt((squared - error[:, None]).clip(0)) - self.radii - self.radii[:, None]

    @cached_property
    def _cloud_of(self) -> Ints:
        """Number the clouds: balls that mostly overlap, so that few of them could be skipped."""
        overlap = self._gaps <= 0
        part = connected_components(overlap, directed=False)[1]
        is_cloud = np.bincount(part, overlap.sum(axis=1)) > 0.6 * np.bincount(part) ** 2
        return np.where(is_cloud[part], part, len(part) + np.arange(len(part)))

    def group_queries(self, ball_of: Ints) -> list[Ints]:
        """Return groups of queries that share a ball or, if they are few, a cloud."""
        keys = self._cloud_of[ball_of] if 8 * len(ball_of) < len(self.targets) else ball_of
        order = np.argsort(keys, kind="stable")
        size = min(2 * _BALL_SIZE, max(64, _WORK_PER_TASK // self.targets.size))
        return [
            rows[block]
            for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
            for block in blocks(len(rows), size)
        ]

    def _fill(self, queries: Floats, found: Neighbors) -> None:
        if self.suits_tree(queries, found.k):
            self._tree._fill(queries, found)
            return
        if queries is self.targets:
            rest = np.flatnonzero(~self._query_clouds(found))
            ball_of = self.ball_of[rest]
        else:
            rest, ball_of = np.arange(len(queries)), self._nearest_pivot(queries)[0]
        parallel_map(
            lambda rows: self._query(queries, rest[rows], found),
            self.group_queries(ball_of),
            self._share(queries) * len(rest) / len(queries),
        )

    def _query_clouds(self, found: Neighbors) -> Bools:
        """Return which points are done, since nothing beyond their cloud can be as near."""
        done = np.zeros(len(found), dtype=bool)
        for cloud, size in enumerate(np.bincount(self._cloud_of, self.sizes).tolist()):
            if pays_off(size, found.k):
                inside = self._cloud_of == cloud
                with portion(0.6 * size / (len(done) - 0.6 * done.sum())):
                    rows = self._query_cloud(np.flatnonzero(inside), found)
                limits = np.sqrt(self.metric.to_sum(found.distances[rows, -1])) * (1 + 1e-9)
                clearance = self._gaps[:, ~inside].min(axis=1, initial=np.inf)
                done[rows] = limits < clearance[self.ball_of[rows]]
        return done

    def _query_cloud(self, balls: Ints, found: Neighbors) -> Ints:
        """Find the neighbors of these balls' points among each other. Return the rows filled."""
        rows, farthest = self._members(balls, *self.to_pivots(self.pivots[balls[:1]] + self.origin))
        rows = np.random.default_rng(0).permutation(rows)
        origins = self.targets.take(rows, axis=0)
        bounds = DistanceBounds(origins, self.targets, rows, 2 * farthest)
        if self._are_whole:
            bounds.break_ties(rows / len(found), rows / len(found))
        # With many ties, or tight groups that the rounding blurs, ball by ball is faster.
        if len(bounds.candidates(slice(_PROBES), found.k)[0]) > _PROBES * (2 * found.k + 4):
            return rows[:0]
        screen = SymmetricScreen(bounds, found.k)

        def finish(block: slice) -> None:
            row, column = screen.candidates(block)
            found[rows[block]] = self._rank_pairs(origins[block], row, rows[column], found.k)

        parallel_map(finish, screen.tasks(), 0.9)
        return rows

    @cached_property
    def _tree(self) -> TreeSearch:
        return TreeSearch(self.metric, self.targets)

    def suits_tree(self, queries: Floats, k: int) -> bool:
        """Try a few queries to find out whether a tree is faster."""
        if len(self.targets) < _MANY_TARGETS or len(queries) < len(self.targets) // 16:
            return False
        # Only the columns in which neighbors differ slow a tree. Those of categories seldom do.
        origins = queries[:: 1 + len(queries) // _PROBES]
        near = Neighbors.empty(len(origins), k)
        self._query(origins, np.arange(len(origins)), near)
        differs = self.targets[near.indices[:, -8:]] != origins[:, None]
        n_columns = differs.any(axis=1).sum(axis=1).mean()
        # A walk through a tree takes about as long as screening this many targets.
        walk = 2200 * k**0.6 * 1.6 ** (min(n_columns, 40) - 4)
        if n_columns <= _FEW_COLUMNS or len(self.targets) < walk:
            return len(self.targets) > walk
        # In one large cloud, few balls can be skipped.
        probes = (self.members[ball] for ball in self._nearest_pivot(origins[::4])[0])
        screened = [len(self._near(self.targets[rows], k)[0]) for rows in probes if len(rows)]
        return sum(screened) > walk * len(screened)

    def _near(self, origins: Floats, k: int) -> tuple[Ints, float]:
        """Return the targets that may be among the k nearest, and how far they may be."""
        squared, error = self.to_pivots(origins)
        by_distance = np.argsort(squared.mean(axis=0))
        first = by_distance[: 1 + np.searchsorted(self.sizes[by_distance].cumsum(), 2 * k)]
        limits = np.full(len(origins), np.inf)
        if len(first) < len(self.pivots):
            closest, farthest = self._members(first, squared, error)
            closest = closest[:: 1 + len(closest) // max(_BALL_SIZE, 4 * k)]
            limits = DistanceBounds(origins, self.targets, closest, farthest).radius_limits(k)
        return self.balls_within(limits, squared, error)

    def balls_within(self, limits: Floats, squared: Floats, error: Floats) -> tuple[Ints, float]:
        """Return the targets of the balls within some query's limit, and how far they may be."""
        wanted = (squared - error[:, None] <= (limits[:, None] + self.radii) ** 2).any(axis=0)
        return self._members(np.flatnonzero(wanted), squared, error)

    def _members(self, balls: Ints, squared: Floats, error: Floats) -> tuple[Ints, float]:
        farthest = np.sqrt(squared[:, balls].max(axis=0) + error.max()) + self.radii[balls]
        return np.concatenate([self.members[ball] for ball in balls]), farthest.max()

    def _query(self, queries: Floats, rows: Ints, found: Neighbors) -> None:
        origins = queries.take(rows, axis=0)
        chosen, farthest = self._near(origins, found.k)
        bounds = DistanceBounds(origins, self.targets, chosen, farthest)
        if self._are_whole and _is_whole(origins):
            bounds.break_ties(np.zeros(len(rows)), chosen / len(self.targets))
        for block in blocks(len(rows), max(32, PRODUCT_SIZE // len(chosen))):
            row, column = bounds.candidates(block, found.k)
            found[rows[block]] = self._rank_pairs(origins[block], row, chosen[column], found.k)

    def map_within(self, origins: Ints, radii: Floats, visit: Callable[[Tile], R]) -> list[R]:
        """Visit tiles that mark at least the targets within radii[i] of the target origins[i]."""

        def screen_task(rows: Ints) -> list[R]:
            queries = self.targets.take(origins[rows], axis=0)
            # No Manhattan distance is below the Euclidean. The margin covers float32 rounding.
            limits = self.metric.to_sum(radii[rows]) ** (1 / self.metric.power) * (1 + 1e-6)
            chosen, farthest = self.balls_within(limits, *self.to_pivots(queries))
            bounds = DistanceBounds(queries, self.targets, chosen, farthest)
            upper = np.square(np.minimum(limits / bounds.unit, 2)).astype(np.float32) + TINY
            return [
                visit((rows[block], chosen, bounds.lower_bounds(block) <= upper[block, None]))
                for block in blocks(len(rows), PRODUCT_SIZE // len(chosen))
            ]

        return list(chain(*parallel_map(screen_task, self.group_queries(self.ball_of[origins]))))


def _is_whole(values: Floats) -> bool:
    parts = (values[block] for block in blocks(len(values), CACHED_VALUES // values.shape[1]))
    return all(np.array_equal(part, part.round()) for part in parts)

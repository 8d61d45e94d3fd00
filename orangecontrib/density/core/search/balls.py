"""Points grouped into balls around pivots, so that a search can skip the far ones."""

from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from ..arrays import Floats, Ints, by_label
from ..parallel import CACHED_VALUES, blocks, parallel_map

BALL_SIZE = 700
_WORK_PER_TASK = 10_000_000_000  # multiplications; keeps cancelling quick
_MEASURING = 50  # what a neighbor costs, against a target that is only screened


class Balls:
    def __init__(self, values: Floats) -> None:
        n_points, n_columns = values.shape
        # In very many columns a skipped ball saves more, so even a short table gets several.
        n_balls = max(1, n_points // BALL_SIZE, min(n_points // 200, n_columns // 64))
        self.origin = values.mean(axis=0)
        sample = values[np.random.default_rng(0).choice(n_points, 16 * n_balls)]
        self.pivots = sample[:n_balls] - self.origin
        self._center_pivots(sample)
        self.of_point, to_pivot = self.locate(values)
        self.sizes = np.bincount(self.of_point, minlength=n_balls)
        self.members = np.split(np.argsort(self.of_point, kind="stable"), self.sizes.cumsum()[:-1])
        self.radii = np.zeros(n_balls)
        np.maximum.at(self.radii, self.of_point, to_pivot)

    def _center_pivots(self, sample: Floats) -> None:
        """Take one k-means step, since central pivots give small balls."""
        ball_of = self.locate(sample)[0]
        np.add.at(self.pivots, ball_of, sample - self.origin)
        self.pivots /= 1 + np.bincount(ball_of, minlength=len(self.pivots))[:, None]

    def to_pivots(self, rows: Floats) -> tuple[Floats, Floats]:
        """Return squared distances to the pivots, and for each row the most they can be off."""
        centered = rows - self.origin
        norms = np.einsum("ij,ij->i", centered, centered)
        pivot_norms = np.einsum("ij,ij->i", self.pivots, self.pivots)
        squared = centered @ (-2 * self.pivots.T)
        squared += pivot_norms
        squared += norms[:, None]
        return squared, (rows.shape[1] + 8) * 2.0**-50 * (norms + pivot_norms.max())

    def locate(self, rows: Floats) -> tuple[Ints, Floats]:
        """Return each row's ball, and an upper bound on its distance to that ball's pivot."""

        def nearest(block: slice) -> tuple[Ints, Floats]:
            squared, error = self.to_pivots(rows[block])
            balls = squared.argmin(axis=1)
            return balls, np.sqrt(squared[np.arange(len(balls)), balls] + error)

        size = 2 * CACHED_VALUES // max(self.pivots.shape)
        balls, gaps = zip(*parallel_map(nearest, blocks(len(rows), size), 0.01), strict=True)
        return np.concatenate(balls), np.concatenate(gaps)

    def within(self, limits: Floats, squared: Floats, error: Floats) -> tuple[Ints, float]:
        """Return the points of the balls within some query's limit, and how far they may be."""
        wanted = (squared - error[:, None] <= (limits[:, None] + self.radii) ** 2).any(axis=0)
        return self.points_of(np.flatnonzero(wanted), squared, error)

    def points_of(self, balls: Ints, squared: Floats, error: Floats) -> tuple[Ints, float]:
        """Return the points of these balls, and how far they may be from the queries."""
        farthest = np.sqrt(squared[:, balls].max(axis=0) + error.max()) + self.radii[balls]
        return np.concatenate([self.members[ball] for ball in balls]), farthest.max()

    @cached_property
    def gaps(self) -> Floats:
        """A lower bound on the distance between any two balls; at most 0 if they overlap."""
        return cdist(self.pivots, self.pivots) * (1 - 1e-9) - self.radii - self.radii[:, None]

    @cached_property
    def clouds(self) -> Ints:
        """Each ball's cloud: balls that mostly overlap, so that few points could be skipped."""
        overlap = self.gaps <= np.maximum.outer(self.radii, self.radii) / 2  # or nearly
        part = connected_components(overlap, directed=False)[1]
        n_pairs = np.bincount(part, self.sizes * (overlap @ self.sizes))
        is_cloud = n_pairs > 0.6 * np.bincount(part, self.sizes) ** 2
        return np.where(is_cloud[part], part, len(part) + np.arange(len(part)))

    def tasks(self, ball_of: Ints, k: int = 0) -> list[Ints]:
        """Return groups of queries that share a ball or, if they are few, a cloud."""
        work = (len(self.of_point) + _MEASURING * k) * len(self.origin)
        size = min(2 * BALL_SIZE, max(64, _WORK_PER_TASK // work))
        keys = self.clouds[ball_of] if 8 * len(ball_of) < len(self.of_point) else ball_of
        return [rows[block] for rows in by_label(keys) for block in blocks(len(rows), size)]

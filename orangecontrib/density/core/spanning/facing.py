"""Project two groups on the axis between their means: no gap along it exceeds the distance."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..distances import Minkowski
from ..parallel import CACHED_VALUES, blocks, parallel_map
from ..points import Points

_ROUNDING = 1e-9  # relative; a margin that only lowers the bounds
_TINY = 1e-150  # below this, squares underflow


def distance_bounds(points: Points, groups: Sequence[Ints]) -> Floats:
    """Return for every two groups a value that is below their least distance."""
    metric, n_groups = points.metric, len(groups)
    size = 2 * CACHED_VALUES // max(n_groups, points.values.shape[1])
    if not isinstance(metric, Minkowski):
        return _least_distances(points, groups) * (1 - _ROUNDING) - _TINY
    means = np.array([_mean(points, members) for members in groups])

    def to_midpoints(group: int) -> Floats:
        """Return how far the group stays from the midpoint between its mean and each other."""
        members, offsets = groups[group], means - means[group]
        axes, extent = _axes(offsets, metric), np.full(n_groups, -np.inf)
        for block in blocks(len(members), size):
            projected, margin = _projected(points, members[block], means[group], axes)
            np.maximum(extent, projected.max(axis=1) + margin, out=extent)
        return np.einsum("ij,ij->i", offsets, axes) * (0.5 - _ROUNDING) - extent

    halves = np.array(parallel_map(to_midpoints, range(n_groups), 0.02))
    return metric.from_sum((halves + halves.T).clip(0) ** metric.power) - _TINY


def depths_behind_fronts(
    points: Points, metric: Minkowski, first: Ints, second: Ints
) -> tuple[Floats, Floats, float]:
    """Return how far each point lies behind its group's front, and the gap between the fronts.

    The gap plus the depths of two points is at most their distance, before `metric.from_sum`.
    """
    origin = _mean(points, first)
    axis = _axes(_mean(points, second)[None] - origin, metric)
    depths, gap = [], 0.0
    for members, toward_other in ((first, axis), (second, -axis)):
        parts = blocks(len(members), CACHED_VALUES // len(origin))
        found = [_projected(points, members[part], origin, toward_other) for part in parts]
        along = np.concatenate([projected[0] for projected, _ in found])
        depths.append(along.max() - along)
        gap -= along.max() + max(margin for _, margin in found)
    return depths[0], depths[1], gap


def _mean(points: Points, members: Ints) -> Floats:
    return points.values.take(members[:: 1 + len(members) // 1000], axis=0).mean(axis=0)


def _axes(offsets: Floats, metric: Minkowski) -> Floats:
    if metric.power == 1:
        # Any weights from -1 to 1 are valid. The signs are best, except in columns in which
        # the groups hardly differ.
        largest = np.abs(offsets).max(axis=1, keepdims=True)
        return (8 * offsets / np.maximum(largest, _TINY)).clip(-1, 1)
    lengths = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    return offsets / np.maximum(lengths, _TINY)[:, None]


def _projected(points: Points, members: Ints, origin: Floats, axes: Floats) -> tuple[Floats, float]:
    """Return the positions, as axes x members, and the most that rounding may have moved them."""
    rows = points.values.take(members, axis=0)
    rows -= origin
    return axes @ rows.T, _ROUNDING * len(origin) * max(rows.max(), -rows.min()) + _TINY


def _least_distances(points: Points, groups: Sequence[Ints]) -> Floats:
    """A distance matrix has no axes, but reading all of it takes no longer than loading it."""
    everyone = points.values[np.concatenate(groups)]
    starts = np.cumsum([0, *map(len, groups[:-1])])

    def from_group(members: Ints) -> Floats:
        least = np.full(len(everyone), np.inf)
        for block in blocks(len(members), CACHED_VALUES // len(everyone)):
            distances = points.metric.pairwise(points.values[members[block]], everyone)
            np.minimum(least, distances.min(axis=0), out=least)
        return np.minimum.reduceat(least, starts)

    return np.array(parallel_map(from_group, groups, 0.02))

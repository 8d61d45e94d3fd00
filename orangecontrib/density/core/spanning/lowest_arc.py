"""The lowest arc between two groups of points.

An arc's level is the largest of its length and the radii of its two ends. With radii of 0 that is
the distance, and otherwise HDBSCAN's mutual reachability.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..distances import Minkowski
from ..neighbors import Neighbors
from ..parallel import CACHED_VALUES
from ..points import Points
from .facing import depths_behind_fronts

_FIRST_WIDTH = 32
_FRONT_SIZE = 16


class Arc(NamedTuple):
    """Arcs compare by level, then by their lower end, then by their higher one."""

    level: float
    low: int
    high: int


def arc_levels(radii: Floats, tails: Ints, near: Neighbors) -> Floats:
    return np.maximum(np.maximum(near.distances, radii[tails, None]), radii.take(near.indices))


def lowest_arc(points: Points, radii: Floats, first: Ints, second: Ints) -> Arc:
    """With radii above 0, this may be any of the arcs at the lowest level."""
    fewer, more = sorted((first, second), key=len)
    if _are_few(points, fewer, more):
        return _of_all_pairs(points, radii, fewer, more)
    best = Arc(np.inf, 0, 0)
    # If a small group lies next to a large one, its neighbors hold the answer. That saves a pass
    # over the large group.
    if len(fewer) * _FIRST_WIDTH <= len(more):
        near = points.nearest(fewer, _FIRST_WIDTH)
        wanted = np.isin(near.indices, more, kind="table")
        best = _lowest(
            radii, fewer, Neighbors(near.indices, np.where(wanted, near.distances, np.inf))
        )
        if not len(fewer := fewer[near.distances[:, -1] <= best.level]):
            return best
    if isinstance(metric := points.metric, Minkowski):
        own, other, gap = depths_behind_fronts(points, metric, fewer, more)
        # A low arc is likely between points that are near the front and have a small radius.
        fronts = (
            _front(part, np.maximum(depths, radii[part] - max(gap, 0)))
            for part, depths in ((fewer, own), (more, other))
        )
        best = min(best, _of_all_pairs(points, radii, *fronts))
        deepest = metric.to_sum(np.array(best.level)) ** (1 / metric.power) - gap
        fewer, more = fewer[own <= deepest], more[other <= deepest]
    fewer, more = sorted((part[radii[part] <= best.level] for part in (fewer, more)), key=len)
    if not len(fewer):
        return best
    if _are_few(points, fewer, more):
        return min(best, _of_all_pairs(points, radii, fewer, more))
    return _by_search(points, radii, fewer, np.sort(more), best)


def _are_few(points: Points, first: Ints, second: Ints) -> bool:
    return len(first) * len(second) * points.values.shape[1] <= CACHED_VALUES


def _front(members: Ints, depths: Floats) -> Ints:
    return members[depths.argpartition(min(_FRONT_SIZE, len(members)) - 1)[:_FRONT_SIZE]]


def _of_all_pairs(points: Points, radii: Floats, first: Ints, second: Ints) -> Arc:
    heads = np.tile(second, (len(first), 1))
    return _lowest(radii, first, Neighbors(heads, points.distances(first, heads)))


def _by_search(points: Points, radii: Floats, tails: Ints, heads: Ints, best: Arc) -> Arc:
    def settle(own: Ints, near: Neighbors) -> Bools:
        nonlocal best
        best = min(best, _lowest(radii, own, near))
        # A near point with a large radius may hide a farther one with a lower arc.
        return np.maximum(near.distances[:, -1], radii[own]) >= best.level

    points.widen(tails, 1, settle, heads)
    return best


def _lowest(radii: Floats, tails: Ints, near: Neighbors) -> Arc:
    levels = arc_levels(radii, tails, near)
    rows, slots = np.nonzero(levels == (least := levels.min()))
    ends = zip(tails[rows].tolist(), near.indices[rows, slots].tolist(), strict=True)
    return Arc(float(least), *min(map(sorted, ends)))

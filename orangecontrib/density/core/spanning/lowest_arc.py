"""The lowest arc between two groups of points.

An arc's level is the largest of its length and the radii of its two ends. With radii of 0 that is
the distance, and otherwise HDBSCAN's mutual reachability.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..distances import Minkowski
from ..neighbors import Neighbors
from ..parallel import CACHED_VALUES, blocks
from ..points import Points, make_search
from .facing import depths_behind_fronts

RESULTS_AT_ONCE = 2_000_000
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
        best = min(best, _of_all_pairs(points, radii, _front(fewer, own), _front(more, other)))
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
    search, width = make_search(points.metric, points.values.take(heads, axis=0)), 1
    while len(tails):
        hidden = np.empty(len(tails))
        for block in blocks(len(tails), RESULTS_AT_ONCE // width):
            near = search.nearest(points.values.take(tails[block], axis=0), width)
            near = Neighbors(heads[near.indices], near.distances)
            best, hidden[block] = (
                min(best, _lowest(radii, tails[block], near)),
                near.distances[:, -1],
            )
        # A near point with a large radius may hide a farther one with a lower arc.
        unsure = (np.maximum(hidden, radii[tails]) < best.level) & (width < len(heads))
        tails, width = tails[unsure], 4 * width
    return best


def _lowest(radii: Floats, tails: Ints, near: Neighbors) -> Arc:
    levels = arc_levels(radii, tails, near)
    rows, slots = np.nonzero(levels == (least := levels.min()))
    ends = zip(tails[rows].tolist(), near.indices[rows, slots].tolist(), strict=True)
    return Arc(float(least), *min(map(sorted, ends)))

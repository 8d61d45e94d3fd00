"""Narrow a few groups down to the points that face another group, for single linkage."""

import numpy as np

from ..arrays import Floats, Ints
from ..distances import Minkowski
from ..parallel import CACHED_VALUES, blocks, parallel_map
from ..points import Points
from ..progress import tracked

_ROUNDING = 1e-9  # relative; a margin that only keeps more points
_TINY = 1e-150  # below this, squares underflow


def facing_members(points: Points, members: Ints, groups: Ints, n_groups: int) -> Ints:
    """Return the positions of the members at which single linkage may join two groups.

    Project two groups on the axis between their means. The gap between two projected points is
    at most their distance. The tips, the two points that come closest on the axis, give a distance
    to beat. So only points that are about as far out as a tip can be in the closest pair.
    """
    metric = points.metric
    if not isinstance(metric, Minkowski):
        return np.arange(len(members))
    order = np.argsort(groups.astype(np.int16), kind="stable")
    parts = np.split(order, np.bincount(groups).cumsum()[:-1])
    samples = (members[part[:: 1 + len(part) // 1000]] for part in parts)
    means = np.array([points.values[sample].mean(axis=0) for sample in samples])
    size = 2 * CACHED_VALUES // max(means.shape)
    tasks = [(g, part[block]) for g, part in enumerate(parts) for block in blocks(len(part), size)]

    def axes(group: int) -> Floats:
        """Return directions to the other means, along which no gap exceeds the distance."""
        offsets = means - means[group]
        if metric.power == 1:
            # Any weights from -1 to 1 are valid. The signs are best, except in columns in which
            # the groups hardly differ.
            largest = np.abs(offsets).max(axis=1, keepdims=True)
            return (8 * offsets / np.maximum(largest, _TINY)).clip(-1, 1)
        return offsets / np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True), _TINY)

    def centered(group: int, part: Ints) -> Floats:
        rows = points.values.take(members[part], axis=0)
        return np.subtract(rows, means[group], out=rows)

    def find_tips(task: tuple[int, Ints]) -> tuple[Floats, Ints, float]:
        rows = centered(*task)
        projected = axes(task[0]) @ rows.T
        return (
            projected.max(axis=1),
            task[1][projected.argmax(axis=1)],
            max(rows.max(), -rows.min()),
        )

    # extent[a, b] is how far group a extends toward group b, and tips[a, b] is that point.
    extent = np.full((n_groups, n_groups), -np.inf)
    tips, magnitude = np.empty(extent.shape, dtype=np.intp), np.zeros(n_groups)
    results = parallel_map(find_tips, tasks, 0.01)
    for (group, _), (farthest, tip, largest) in zip(tasks, results, strict=True):
        farther = farthest > extent[group]
        extent[group, farther], tips[group, farther] = farthest[farther], members[tip[farther]]
        magnitude[group] = max(magnitude[group], largest * means.shape[1])

    limit, apart = np.empty((2, n_groups, n_groups))
    for group in tracked(range(n_groups), n_groups, 0.005):
        spans = points.values[tips[group]] - points.values[tips[:, group]]
        limit[group] = np.linalg.norm(spans, metric.power, axis=1)
        apart[group] = ((means - means[group]) * axes(group)).sum(axis=1)
    # Two groups are joined directly only if no chain of shorter steps connects them.
    for via in range(n_groups):
        np.minimum(limit, np.maximum(limit[via], limit[via, :, None]), out=limit)
    # How far toward b a point of a must lie to come within the limit of some point of b.
    needed = apart - extent.T - limit - _ROUNDING * (apart + magnitude + magnitude[:, None]) - _TINY
    np.fill_diagonal(needed, np.inf)

    def near_enough(task: tuple[int, Ints]) -> Ints:
        group, part = task
        others = np.flatnonzero(needed[group] <= extent[group])
        projected = axes(group)[others] @ centered(group, part).T
        return part[(projected >= needed[group, others, None]).any(axis=0)]

    return np.sort(np.concatenate(parallel_map(near_enough, tasks, 0.01)))

"""Narrow a few groups of points down to the sides that they turn to each other."""

from collections.abc import Iterator

import numpy as np

from .arrays import Floats, Ints
from .distances import Minkowski
from .neighbors import CACHED_VALUES
from .parallel import blocks
from .points import Points
from .progress import checkpoint

_ROUNDING = 1e-9  # relative; a margin that only keeps more points
_TINY = 1e-150  # below this, squares underflow


def facing_members(points: Points, members: Ints, groups: Ints, n_groups: int) -> Ints:
    """Return the positions of the members at which single linkage may join two groups.

    A gap along the axis between the means of two groups is a lower bound on a distance, and the
    two points that stick out farthest give an upper bound. Far-apart groups keep a few points.
    """
    metric = points.metric
    if not isinstance(metric, Minkowski):
        return np.arange(len(members))
    order = np.argsort(groups.astype(np.int16), kind="stable")
    parts = np.split(order, np.bincount(groups).cumsum()[:-1])
    values = [points.values.take(members[part], axis=0) for part in parts]
    means = np.array([rows[:: 1 + len(rows) // 1000].mean(axis=0) for rows in values])
    for rows, mean in zip(values, means, strict=True):
        rows -= mean

    def axes(group: int) -> Floats:
        """Return directions to the other means, along which no gap exceeds the distance."""
        offsets = means - means[group]
        if metric.power == 1:
            return np.sign(offsets)
        return offsets / np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True), _TINY)

    def heights(group: int, others: Ints) -> Iterator[tuple[slice, Floats]]:
        directions = axes(group)[others]
        for block in blocks(len(values[group]), 4 * CACHED_VALUES // max(directions.shape)):
            checkpoint()
            yield block, directions @ values[group][block].T

    everyone = np.arange(n_groups)
    extent = np.full((n_groups, n_groups), -np.inf)
    tips = np.empty((n_groups, n_groups), dtype=np.intp)
    for group, part in enumerate(parts):
        for block, height in heights(group, everyone):
            top = height.argmax(axis=1)
            higher = height[everyone, top] > extent[group]
            extent[group, higher] = height[everyone, top][higher]
            tips[group, higher] = members[part[block][top[higher]]]

    # Two groups are joined directly only if no chain of shorter steps connects them.
    spans = (points.values[tips[group]] - points.values[tips[:, group]] for group in everyone)
    limit = np.array([np.linalg.norm(span, metric.power, axis=1) for span in spans])
    for via in everyone:
        np.minimum(limit, np.maximum(limit[via], limit[via, :, None]), out=limit)
    apart = np.array([((means - means[group]) * axes(group)).sum(axis=1) for group in everyone])
    spread = np.array([max(rows.max(), -rows.min()) for rows in values]) * means.shape[1]
    needed = apart - extent.T - limit - _ROUNDING * (apart + spread + spread[:, None]) - _TINY
    np.fill_diagonal(needed, np.inf)

    keep = np.zeros(len(members), dtype=bool)
    for group, part in enumerate(parts):
        others = np.flatnonzero(needed[group] <= extent[group])
        for block, height in heights(group, others):
            keep[part[block]] = (height >= needed[group, others, None]).any(axis=0)
    return np.flatnonzero(keep)

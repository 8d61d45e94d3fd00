"""Find the groups that touch: a point of one has a point of another within its radius."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..distances import Metric, Minkowski, pair_distances
from ..parallel import CACHED_VALUES, blocks, parallel_map
from .screen_search import ScreenSearch


def touching_groups(
    metric: Metric, values: Floats, groups: Ints, origins: Ints, radii: Floats
) -> list[Ints]:
    """Return pairs of groups as 2 x m arrays, looking radii[i] far from values[origins[i]].

    A radius may hold thousands of points, so those of the same group are never measured.
    """

    def confirm(rows: Ints, targets: Ints, near: Bools) -> Ints:
        near &= groups[origins[rows], None] != groups[targets]
        row, column = np.divmod(np.flatnonzero(near), len(targets))
        tails, heads, limits = origins[rows[row]], targets[column], radii[rows[row]]
        joined = pair_distances(metric, values, tails, heads) <= limits
        pairs = groups[tails[joined]].astype(np.int64) * len(values) + groups[heads[joined]]
        return np.stack(np.divmod(np.unique(pairs), len(values)))

    if isinstance(metric, Minkowski):
        return ScreenSearch(metric, values).map_within(
            origins,
            radii,
            lambda tile: confirm(tile.rows, tile.targets, tile.within(radii[tile.rows, None])),
        )
    everyone = np.arange(len(values))

    def scan(block: slice) -> Ints:
        near = metric.pairwise(values[origins[block]], values) <= radii[block, None]
        return confirm(everyone[block], everyone, near)

    return parallel_map(scan, blocks(len(origins), 4 * CACHED_VALUES // len(values)))

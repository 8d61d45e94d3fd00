"""Small, tight groups that are too many for a sample to show."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..core.arrays import Ints
from ..core.neighbors import arc_matrix
from ..core.points import Points
from .mixtures import MAX_CENTERS

_PROBES = 40
_SIZES = range(5, 200)  # of a group; a sample shows larger ones
_STEP = 1.3  # from one neighbor's distance to the next; rare within a group
_MOST_LINKS = 10


def find_islands(points: Points) -> Ints | None:
    """Return the connected parts of the neighbor graph of all points, if there are hundreds.

    That graph is costly, so first a few points are probed for a step in their distances.
    """
    if len(points) <= MAX_CENTERS * _SIZES.start:
        return None
    probes = np.linspace(0, len(points) - 1, _PROBES).astype(np.intp)
    distances = points.neighbors_of(probes, _SIZES.stop).distances[:, _SIZES.start - 2 :]
    steps = distances[:, 1:] / distances[:, :-1]
    if np.median(steps.max(axis=1)) < _STEP:
        return None
    small_size = _SIZES.start + int(np.quantile(steps.argmax(axis=1), 0.25))
    heads = points.neighbors(min(small_size - 1, _MOST_LINKS)).indices
    links = arc_matrix(heads, np.ones(heads.shape, dtype=bool))
    count, labels = connected_components(links, directed=False)
    return labels if count > MAX_CENTERS else None


def close_up(points: Points, islands: Ints, n_islands: int) -> Ints:
    """Return the points of one island and of those nearest to it."""
    firsts = np.sort(np.unique(islands, return_index=True)[1])
    nearest = points.nearest(firsts[[len(firsts) // 2]], n_islands, among=firsts).indices
    return np.flatnonzero(np.isin(islands, islands[nearest]))

"""The settings of a density landscape that the user leaves open."""

import numpy as np

from ..labels import NOISE
from ..points import Points
from .level_tree import LevelTree

_LEAST_ROWS, _SHARE_OF_ROWS = 10, 0.005
_NEIGHBORS_IN_ALL = 6_000_000  # time and memory grow with points times neighbors
_SHARES = 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1  # the first is the usual one, and wins a tie
_MAINLAND = 0.95  # of the clustered rows; beside such an island the others are specks
_STANDARD_ERRORS = 3  # of a radius, by which a real peak stands above the water


def usual_size(points: Points) -> int:
    """Return how many rows it takes to tell a peak from a chance bump, or from one address."""
    n_rows = points.weights.sum()
    root = np.sqrt(n_rows)
    # A radius that repeated rows fill is 0. Very many of them are a group in their own right.
    repeats = points.weights.max(where=points.weights < 2 * root, initial=0)
    return int(max(_LEAST_ROWS, min(_SHARE_OF_ROWS * n_rows, root), repeats + 1))


def usual_neighbors(points: Points) -> int:
    return min(usual_size(points), max(_LEAST_ROWS, _NEIGHBORS_IN_ALL // len(points)))


def usual_share(tree: LevelTree, n_neighbors: int) -> float:
    """Keep most rows. If those are one island, raise the water until it parts into real peaks."""
    sizes = np.bincount(tree.labels_at(tree.level_keeping(_SHARES[0])) - NOISE, tree.weights)[1:]
    if sizes.max(initial=0) < _MAINLAND * sizes.sum():
        return _SHARES[0]
    least_rise = np.exp(_STANDARD_ERRORS / np.sqrt(n_neighbors))

    def rows_beside_largest(share: float) -> float:
        labels = tree.labels_at(level := tree.level_keeping(share)) - NOISE
        is_real = np.bincount(labels, tree.radii * least_rise < level)[1:] > 0
        return round(np.sort(np.bincount(labels, tree.weights)[1:][is_real])[:-1].sum(), 6)

    return max(_SHARES, key=rows_beside_largest)

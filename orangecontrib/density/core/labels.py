"""Operations on cluster labels. NOISE also marks points that have no label yet."""

import numpy as np
from scipy.sparse import csr_array

from .arrays import Floats, Ints
from .parallel import CACHED_VALUES, blocks
from .points import Points
from .progress import checkpoint

NOISE = -1


def roots(parents: Ints) -> Ints:
    """Follow parents to the points that are their own parent, doubling the stride each pass."""
    while not np.array_equal(ancestors := parents.take(parents), parents):
        parents = ancestors
    return parents


def depths(parents: Ints) -> Ints:
    """Return how many links lie between each point and its root."""
    depth = (parents != np.arange(len(parents))).astype(np.intp)
    while (farther := depth.take(parents)).any():
        depth += farther
        parents = parents.take(parents)
    return depth


def number_by_size(labels: Ints, weights: Floats) -> Ints:
    """Renumber clusters 0, 1, ... by falling number of rows, then by their first point."""
    members = np.flatnonzero(labels != NOISE)
    sizes = np.bincount(labels[members], weights[members])
    first = np.full(len(sizes), len(labels))
    np.minimum.at(first, labels[members], members)
    numbers = np.full(len(sizes) + 1, NOISE)  # the spare last entry is the one NOISE indexes
    numbers[np.lexsort((first, -sizes))] = np.arange(len(sizes))
    return numbers[labels]


def successors(before: Ints, after: Ints, weights: Floats) -> Ints:
    """Pair earlier clusters with later ones, those that share most first. NOISE is no partner."""
    both = (before != NOISE) & (after != NOISE)
    shape = (before.max() + 1, after.max() + 1)
    shared = csr_array((weights[both], (before[both], after[both])), shape=shape)
    shared.sum_duplicates()
    pairs = shared.tocoo()
    order = np.argsort(-pairs.data, kind="stable")
    heirs, taken = np.full(shape[0], NOISE), set()
    for old, new in zip(pairs.row[order].tolist(), pairs.col[order].tolist(), strict=True):
        if heirs[old] == NOISE and new not in taken:
            heirs[old] = new
            taken.add(new)
    return heirs


def attach_to_nearest(points: Points, labels: Ints) -> Ints:
    """Give each unlabelled point the label of its nearest labelled point, without chaining."""
    loose, settled = np.flatnonzero(labels == NOISE), np.flatnonzero(labels != NOISE)
    attached = labels.copy()
    if (table := points.known_neighbors) is not None:
        for block in blocks(len(loose), CACHED_VALUES // table.k):
            checkpoint()
            seen = labels.take(table.indices[loose[block]])
            attached[loose[block]] = seen[np.arange(len(seen)), (seen != NOISE).argmax(axis=1)]
        loose = loose[attached[loose] == NOISE]
    if len(loose) and len(settled):
        attached[loose] = labels[points.nearest(loose, among=settled).indices[:, 0]]
    return attached

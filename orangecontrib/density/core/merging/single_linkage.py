"""Single linkage of groups of points, without visiting every pair of points."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ..arrays import Floats, Ints
from ..labels import NOISE, roots
from ..parallel import CACHED_VALUES
from ..points import Points
from ..progress import tracked
from .facing import facing_members
from .merge_tree import MergeTree

_FIRST_WIDTH = 32
_FEW_GROUPS = 200  # up to here, comparing every point with every group pays


def single_linkage(points: Points, groups: Ints) -> tuple[MergeTree, Floats]:
    """Merge the groups 0, 1, ... by their closest points; return the tree and the distances.

    `groups` has one entry per point, NOISE for none. Ties go to the lower pair of points.
    """
    n_groups = int(groups.max()) + 1
    members = np.flatnonzero(groups != NOISE)
    first, second = _spanning_pairs(points, members, groups[members], n_groups).T
    gaps = points.distances(first, second)
    order = np.lexsort((second, first, gaps))
    unions, nodes, merges = DisjointSet(range(n_groups)), list(range(n_groups)), []
    joined = zip(groups[first[order]].tolist(), groups[second[order]].tolist(), strict=True)
    for node, (one, other) in enumerate(tracked(joined, n_groups, 0.01), n_groups):
        merges.append(sorted([nodes[unions[one]], nodes[unions[other]]]))
        unions.merge(one, other)
        nodes[unions[one]] = node
    return MergeTree(n_groups, np.array(merges, dtype=np.intp).reshape(-1, 2)), gaps[order]


def least_distance(points: Points, first: Ints, second: Ints) -> float:
    """Return the distance between the closest points of two sets."""
    if len(first) * len(second) * points.values.shape[1] <= CACHED_VALUES:
        return float(points.distances(first, np.tile(second, (len(first), 1))).min())
    fewer, more = sorted((first, second), key=len)
    wanted = np.zeros(len(points), dtype=bool)
    wanted[more] = True
    least, width = np.inf, _FIRST_WIDTH
    # If a small set lies next to a large one, its neighbors hold the answer. That saves
    # building a search of the large set.
    while len(fewer) * width <= len(more):
        found = points.nearest(fewer, width)
        least = found.distances[wanted[found.indices]].min(initial=least)
        fewer, width = fewer[found.distances[:, -1] < least], 4 * width
        if not len(fewer):
            return float(least)
    members, groups = np.concatenate([fewer, more]), np.repeat([0, 1], [len(fewer), len(more)])
    facing = members[facing_members(points, members, groups, 2)]
    fewer, more = sorted((facing[wanted[facing]], facing[~wanted[facing]]), key=len)
    return float(points.nearest(fewer, among=np.sort(more)).distances.min(initial=least))


def _spanning_pairs(points: Points, members: Ints, groups: Ints, n_groups: int) -> Ints:
    """Boruvka's rounds: every group joins its closest one, which at least halves their number."""
    found = [np.empty((0, 2), dtype=np.intp)]
    while n_groups > 1:
        if n_groups <= _FEW_GROUPS:
            facing = facing_members(points, members, groups, n_groups)
            members, groups = members[facing], groups[facing]
        pairs = _closest_pairs(points, members, groups, n_groups)
        own = np.arange(n_groups)
        parents = groups[np.searchsorted(members, pairs)].sum(axis=1) - own
        is_root = (parents[parents] == own) & (own < parents)
        found.append(pairs[~is_root])
        groups = (is_root.cumsum() - 1)[roots(np.where(is_root, own, parents))][groups]
        n_groups = int(is_root.sum())
    return np.concatenate(found)


def _closest_pairs(points: Points, members: Ints, groups: Ints, n_groups: int) -> Ints:
    """Return for each group its closest pair with any other group, the lower point first."""
    least = np.full(n_groups, np.inf)
    found = []
    # Split the groups by one bit of their number, and let each half search the other. Any two
    # groups differ in some bit, so every pair of groups is searched.
    for bit in range((n_groups - 1).bit_length()):
        has_bit = groups >> bit & 1 == 1
        for half in (has_bit, ~has_bit):
            queries, own, targets = members[half], groups[half], members[~half]
            nearest = points.nearest(queries, among=targets)
            gaps = nearest.distances[:, 0]
            np.minimum.at(least, own, gaps)
            best = gaps == least[own]
            found.append((own[best], gaps[best], queries[best], nearest.indices[best, 0]))
    own, gaps, *ends = map(np.concatenate, zip(*found, strict=True))
    pairs = np.sort(np.column_stack(ends))
    order = np.lexsort((pairs[:, 1], pairs[:, 0], gaps, own))
    return pairs[order[np.searchsorted(own[order], np.arange(n_groups))]]

"""Single linkage of groups of points."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ..arrays import Floats, Ints
from ..points import Points
from ..progress import tracked
from ..spanning.tree import spanning_tree
from .merge_tree import MergeTree


def single_linkage(points: Points, groups: Ints) -> tuple[MergeTree, Floats]:
    """Merge the groups 0, 1, ... by their closest points; return the tree and the distances.

    `groups` has one entry per point, NOISE for none. Ties go to the lower pair of points.
    """
    n_groups = int(groups.max()) + 1
    graph = points.known_neighbors or points.neighbors(1, include_self=True)
    first, second, gaps = spanning_tree(points, groups, np.zeros(len(points)), graph)
    unions, nodes, merges = DisjointSet(range(n_groups)), list(range(n_groups)), []
    joined = zip(groups[first].tolist(), groups[second].tolist(), strict=True)
    for node, (one, other) in enumerate(tracked(joined, n_groups, 0.01), n_groups):
        merges.append(sorted([nodes[unions[one]], nodes[unions[other]]]))
        unions.merge(one, other)
        nodes[unions[one]] = node
    return MergeTree(n_groups, np.array(merges, dtype=np.intp).reshape(-1, 2)), gaps

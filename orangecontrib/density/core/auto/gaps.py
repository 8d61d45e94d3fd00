"""Clean gaps: empty space much wider than any step within the groups that it parts.

Evenly spaced curves that run close together, such as spiral arms of a hundred rows, blur into
one another in any neighborhood wide enough to measure a density. Their gaps still stand out.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from ..arrays import Ints
from ..neighbors import Neighbors, arc_matrix
from ..peaks.decision import Peaks

_LEVEL = 0.01  # a gap is clean when random points would leave it less often than this
_MOST_EVIDENCE = 3.0  # a still wider gap proves nothing more


def clean_gaps(graph: Neighbors, k: int, peaks: Peaks) -> list[tuple[Ints, float]]:
    """Return each parting by clean gaps, the coarsest first, with its evidence (at least 1).

    Every group has more than k points. The links of `peaks` join what `graph` does not.
    """
    n_points = len(graph)
    each = np.arange(n_points)
    # Arcs beyond the k nearest matter only where they join what the nearer ones leave apart.
    useful = np.broadcast_to(np.arange(graph.k) < k, graph.indices.shape)
    parts = connected_components(arc_matrix(graph.indices, useful), directed=False)[1]
    useful = useful | (parts.take(graph.indices) != parts[:, None])
    unlisted = (graph.indices != peaks.parents[:, None]).all(axis=1) & (peaks.parents != each)
    tails = np.append(each.repeat(useful.sum(axis=1)), each[unlisted])
    heads = np.append(graph.indices[useful], peaks.parents[unlisted])
    steps = np.append(graph.distances[useful], peaks.separation[unlisted])
    # Before scipy 1.17, the spanning tree takes only 32-bit indices.
    arcs = coo_array((steps, (tails.astype(np.int32), heads.astype(np.int32))))
    arcs.resize(n_points, n_points)
    tree = minimum_spanning_tree(arcs).tocoo()
    lengths = np.sort(tree.data)[::-1][: n_points // (k + 1)]
    # Among n random points on a line, the widest gap is r times the next with chance n^(1 - r).
    evidence = (lengths[:-1] / lengths[1:] - 1) * np.log(n_points) / -np.log(_LEVEL)
    found = []
    for position in np.flatnonzero(evidence >= 1):
        kept = tree.data < lengths[position]
        links = coo_array((tree.data[kept], (tree.row[kept], tree.col[kept])), shape=tree.shape)
        labels = connected_components(links, directed=False)[1]
        if np.bincount(labels).min() <= k:
            break
        found.append((labels.astype(np.intp), min(float(evidence[position]), _MOST_EVIDENCE)))
    return found

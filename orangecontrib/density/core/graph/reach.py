"""Who can reach whom in a directed graph."""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import dijkstra

from ..arrays import Floats, Ints
from ..labels import NOISE


def link_matrix(tails: Ints, heads: Ints, n_nodes: int) -> csr_array:
    """Return the graph with an arc from each tail to its head."""
    return coo_array((np.ones(len(tails)), (tails, heads)), shape=(n_nodes, n_nodes)).tocsr()


def with_root(graph: csr_array, seeds: Ints, lengths: Floats) -> csr_array:
    """Add a last node with arcs of these lengths to the seeds. All other arcs get length 1."""
    heads = np.concatenate([graph.indices, seeds], dtype=np.int32)
    starts = np.append(graph.indptr, len(heads)).astype(np.int32)
    all_lengths = np.ones(len(heads))
    all_lengths[graph.nnz :] = lengths
    return csr_array((all_lengths, heads, starts), shape=(len(starts) - 1,) * 2)


def spread_in_turn(graph: csr_array, labels: Ints) -> tuple[Ints, Ints]:
    """Let label 0 take all that it can reach, other seeds included, then label 1, and so on.

    Return the labels, and how many arcs each node lies from a seed of its label.
    """
    n_nodes, seeds = len(labels), np.flatnonzero(labels != NOISE)
    # One more node leads to the seeds, by arcs so long that no path makes up for a later label.
    rooted = with_root(graph, seeds, (labels[seeds] + 1.0) * n_nodes)
    paths = dijkstra(rooted, indices=n_nodes)[:-1]
    turns, steps = np.divmod(np.where(paths < np.inf, paths, 0).astype(np.intp), n_nodes)
    return turns - 1, steps

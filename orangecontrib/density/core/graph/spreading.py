"""Spread labels along the arcs of a directed graph."""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, dijkstra

from ..arrays import Floats, Ints
from ..labels import NOISE, roots


def directed_graph(tails: Ints, heads: Ints, n_nodes: int) -> csr_array:
    """Return the graph with an arc from each tail to its head."""
    return coo_array((np.ones(len(tails)), (tails, heads)), shape=(n_nodes, n_nodes)).tocsr()


def spread_parents(graph: csr_array, seeds: Ints) -> Ints:
    """Search breadth first from `seeds`, in their order, taking arcs in their stored order.

    Return the point from which each was reached. Seeds and unreached points keep themselves.
    """
    n_points = graph.shape[0]
    parents = breadth_first_order(_with_source(graph, seeds, 1), n_points)[1][:-1]
    return np.where((parents < 0) | (parents == n_points), np.arange(n_points), parents)


def spread_labels(graph: csr_array, labels: Ints, seeds: Ints) -> Ints:
    """Give every point that the seeds reach the label of the seed that reaches it first."""
    return labels[roots(spread_parents(graph, seeds))]


def spread_uncontested(graph: csr_array, labels: Ints) -> Ints:
    """Spread only in the connected parts that hold a single label, where order cannot matter."""
    n_parts, parts = connected_components(graph, directed=False)
    seeds, some_label = np.flatnonzero(labels != NOISE), np.empty(n_parts, dtype=np.intp)
    some_label[parts[seeds]] = labels[seeds]
    n_rivals = np.bincount(parts[seeds], labels[seeds] != some_label[parts[seeds]])
    return spread_labels(graph, labels, seeds[n_rivals[parts[seeds]] == 0])


def spread_in_turn(graph: csr_array, labels: Ints) -> tuple[Ints, Ints]:
    """Let label 0 take all that it can reach, other seeds included, then label 1, and so on.

    Return the labels, and how many arcs each node lies from a seed of its label.
    """
    n_nodes, seeds = len(labels), np.flatnonzero(labels != NOISE)
    # Each label starts n_nodes farther from the source than the one before, which is more than
    # any path. So a shortest path's length tells both the lowest label and the steps from it.
    paths = dijkstra(_with_source(graph, seeds, (labels[seeds] + 1.0) * n_nodes), indices=n_nodes)
    turns, steps = np.divmod(np.where(paths < np.inf, paths, 0).astype(np.intp)[:-1], n_nodes)
    return turns - 1, steps


def _with_source(graph: csr_array, seeds: Ints, lengths: Floats | int) -> csr_array:
    """Add a last node with arcs to the seeds, so that one search starts from all of them.

    Its arcs get these lengths, and all other arcs length 1.
    """
    heads = np.concatenate([graph.indices, seeds], dtype=np.int32)
    starts = np.concatenate([graph.indptr, [len(heads)]], dtype=np.int32)
    all_lengths = np.ones(len(heads))
    all_lengths[graph.nnz :] = lengths
    return csr_array((all_lengths, heads, starts), shape=(len(starts) - 1,) * 2)

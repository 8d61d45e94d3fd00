"""Spread labels along arcs, first in, first out."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from ..arrays import Bools, Ints
from ..labels import NOISE, roots
from ..progress import checkpoint
from .reach import with_root


def spread_parents(graph: csr_array, seeds: Ints) -> Ints:
    """Search breadth first from `seeds`, in their order, taking arcs in their stored order.

    Return the point from which each was reached. Seeds and unreached points keep themselves.
    """
    n_points = graph.shape[0]
    # One more node, with an arc to every seed, turns many searches into one.
    rooted = with_root(graph, seeds, np.ones(len(seeds)))
    parents = breadth_first_order(rooted, n_points)[1][:-1]
    return np.where((parents < 0) | (parents == n_points), np.arange(n_points), parents)


def spread_labels(graph: csr_array, labels: Ints, seeds: Ints) -> Ints:
    """Give every point that the seeds reach the label of the seed that reaches it first."""
    return labels[roots(spread_parents(graph, seeds))]


def spread_unopposed(graph: csr_array, claimed: Ints, claims: Ints) -> tuple[Ints, Bools]:
    """Spread the label claims[i] from the point claimed[i], in regions that no other one enters.

    There, no order of spreading makes a difference. Return the labels and the contested points.
    """
    n_regions, regions = connected_components(graph)
    any_label = np.empty(n_regions, dtype=claims.dtype)
    any_label[regions[claimed]] = claims
    rivals = claimed[any_label[regions[claimed]] != claims]
    contested = np.isin(regions, regions[rivals], kind="table")
    checkpoint()
    labels = np.full(len(regions), NOISE)
    labels[claimed] = claims
    return np.where(contested, NOISE, spread_labels(graph, labels, claimed)), contested

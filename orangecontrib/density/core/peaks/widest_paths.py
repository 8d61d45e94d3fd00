"""Give each point the label that a best-first search from it meets first.

One growth replaces all the searches: keep crossing, backward, the best arc from an unlabelled
point to a labelled one. A search and the growth agree because both cross the worst arc of the
point's best path, and beyond that arc the search goes on like the search from its head.

`_grow` does this one arc at a time. The rest of the module leaves it little to do.
"""

from heapq import heappop, heappush

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..arrays import Ints
from ..graph.reach import link_matrix
from ..graph.spreading import spread_labels
from ..labels import NOISE
from ..progress import checkpoint
from .ranked_arcs import RankedArcs

_CHECK_EVERY = 4096
_FEW_ARCS = 20_000  # these are quicker to cross one by one than to split


def follow_best_arcs(arcs: RankedArcs, labels: Ints) -> Ints:
    """Return the labels after the growth. Points that can reach no label stay NOISE."""
    return _settle(arcs.tails, arcs.heads, labels)


def growth_steps(arcs: RankedArcs, labels: Ints) -> Ints:
    """Return the step, from 1, at which the growth labels each point; 0 if it does not."""
    steps = np.zeros(len(labels), dtype=np.intp)
    order = _grow(arcs.tails, arcs.heads, labels)[1]
    steps[order] = np.arange(1, len(order) + 1)
    return steps


def _settle(tails: Ints, heads: Ints, labels: Ints) -> Ints:
    """Label at once each region that only one label can enter, and pass on the others."""
    checkpoint()
    waiting = labels == NOISE
    tails, heads = np.stack([tails, heads]).compress(waiting.take(tails), axis=1)
    found = spread_labels(link_matrix(heads, tails, len(labels)), labels, np.flatnonzero(~waiting))
    tails, heads = np.stack([tails, heads]).compress(found.take(heads) != NOISE, axis=1)
    forks = tails[found.take(tails) != found.take(heads)]
    if not len(forks):
        return found

    checkpoint()
    inner = waiting.take(heads)
    regions = connected_components(link_matrix(tails[inner], heads[inner], len(labels)))[1]
    involved = np.isin(regions, regions[forks], kind="table")
    tails, heads = np.stack([tails, heads]).compress(involved.take(tails), axis=1)
    involved[heads] = True
    short_name = np.cumsum(involved, dtype=np.int32) - 1
    found[involved] = _halve(short_name[tails], short_name[heads], labels[involved])
    return found


def _halve(tails: Ints, heads: Ints, labels: Ints) -> Ints:
    """Grow along the better half of the arcs, merge what must share a label, and go on."""
    if len(tails) <= _FEW_ARCS:
        return _grow(tails, heads, labels)[0]
    better = slice(len(tails) // 2)
    labels = _settle(tails[better], heads[better], labels)

    waiting = (labels == NOISE).take(tails)
    unused = link_matrix(
        tails[better][waiting[better]], heads[better][waiting[better]], len(labels)
    )
    n_groups, groups = connected_components(unused, connection="strong")
    group_labels = np.empty(n_groups, dtype=labels.dtype)
    group_labels[groups] = labels
    ends = groups.take([tails, heads])
    tails, heads = ends.compress(waiting & (ends[0] != ends[1]), axis=1)
    if len(tails) > 0.75 * len(waiting):  # halving again might never end
        return _grow(tails, heads, group_labels)[0][groups]
    return _settle(tails, heads, group_labels)[groups]


def _grow(tails: Ints, heads: Ints, labels: Ints) -> tuple[Ints, list[int]]:
    """Return the labels after the growth, and the nodes in the order that it labelled them."""
    entering = np.argsort(heads).data
    starts = np.append(0, np.bincount(heads, minlength=len(labels)).cumsum()).data
    heap = np.flatnonzero(labels.take(heads) != NOISE).tolist()
    tail, head, label, order = tails.data, heads.data, labels.tolist(), []
    while heap:
        arc = heappop(heap)
        if label[node := tail[arc]] == NOISE:
            label[node] = label[head[arc]]
            order.append(node)
            if not len(order) % _CHECK_EVERY:
                checkpoint()
            for arc in entering[starts[node] : starts[node + 1]]:
                if label[tail[arc]] == NOISE:
                    heappush(heap, arc)
    return np.array(label), order

"""Give each point the label that a best-first search from it meets first.

One growth replaces all the searches: keep crossing, backward, the best arc from an unlabelled
point to a labelled one. A search and the growth agree because both cross the worst arc of the
point's best path, and beyond that arc the search goes on like the search from its head.
"""

from heapq import heappop, heappush

import numpy as np

from ..arrays import Ints
from ..labels import NOISE
from ..progress import checkpoint
from .ranked_arcs import RankedArcs

_CHECK_EVERY = 4096


def best_first_search(arcs: RankedArcs, start: int, goals: Ints) -> Ints:
    """Return as pairs the arcs that one point's search takes, until it meets a goal."""
    leaving = np.argsort(arcs.tails)
    starts = np.append(0, np.bincount(arcs.tails, minlength=len(arcs.groups)).cumsum())
    node, visited, stops, taken = start, {start}, set(goals.tolist()), []
    heap: list[int] = []
    while node not in stops:
        checkpoint()
        for arc in leaving[starts[node] : starts[node + 1]].tolist():
            heappush(heap, arc)
        while heap and arcs.heads[heap[0]] in visited:
            heappop(heap)
        if not heap:
            break
        taken.append(heappop(heap))
        visited.add(node := arcs.heads[taken[-1]])
    return np.column_stack([arcs.tails[taken], arcs.heads[taken]])


def follow_best_arcs(arcs: RankedArcs, labels: Ints) -> tuple[Ints, Ints]:
    """Return the labels after the growth, and the step (from 1) that labelled each point.

    Points that can reach no label stay NOISE. They have step 0, as have those with a label.
    """
    needed = labels.take(arcs.tails) == NOISE
    tails, heads = arcs.tails[needed], arcs.heads[needed]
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
    steps = np.zeros(len(labels), dtype=np.intp)
    steps[order] = np.arange(1, len(order) + 1)
    return np.array(label), steps

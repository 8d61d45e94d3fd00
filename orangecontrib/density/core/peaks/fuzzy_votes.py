"""Label points one at a time by weighted votes, the strongest claim first.

A label's claim on a point starts as the weight of the point's arcs to that label. The strongest
claim wins (among equals, the lowest point, then the lowest label), and the point that it labels
adds the weights of its own arcs to that label's claims on their heads.
"""

from heapq import heapify, heappop, heappush
from itertools import pairwise
from math import inf

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..arrays import Floats, Ints
from ..labels import NOISE
from ..neighbors import arc_matrix
from ..progress import checkpoint

_CHECK_EVERY = 4096


class FuzzyVotes:
    """A neighbor table with a positive weight on each arc."""

    def __init__(self, heads: Ints, weights: Floats) -> None:
        self.heads = np.ascontiguousarray(heads)
        # Whole numbers below 2**53 add up exactly, so the order of the votes cannot break a tie.
        totals = weights.sum(axis=1) + np.bincount(heads.ravel(), weights.ravel(), len(heads))
        self.weights = np.ceil(np.ldexp(weights, 52 - np.frexp(totals.max())[1]))

    def assign(self, labels: Ints) -> Ints:
        """Return the labels after the voting. Points that get no vote stay NOISE."""
        return _elect(*self._start(labels), labels, in_runs=True)[0]

    def replay(self, labels: Ints) -> tuple[Ints, Ints]:
        """Return what `assign` does, slowly, with the step (from 1) that labels each point."""
        found, order = _elect(*self._start(labels), labels, in_runs=False)
        steps = np.zeros(len(labels), dtype=np.intp)
        steps[order] = np.arange(1, len(order) + 1)
        return found, steps

    def _start(self, labels: Ints) -> tuple[csr_array, coo_array]:
        """Return the arcs between unlabelled points, and the first claims (point x label)."""
        waiting = labels == NOISE
        to_waiting = waiting.take(self.heads)
        inner = to_waiting & waiting[:, None]
        arcs = arc_matrix(self.heads, inner)
        arcs.data = self.weights[inner]
        checkpoint()
        votes = np.flatnonzero(~to_waiting & waiting[:, None])
        entries = votes // self.heads.shape[1], labels[self.heads.take(votes)]
        shape = len(labels), labels.max() + 1
        return arcs, coo_array((self.weights.take(votes), entries), shape=shape).tocsr().tocoo()


def _elect(
    arcs: csr_array, claims: coo_array, labels: Ints, in_runs: bool
) -> tuple[Ints, list[int]]:
    """Return the labels after the voting, and the points in the order that it labelled them.

    While one label keeps winning, no other label's claim grows. With `in_runs`, the winner
    therefore takes at once every point on which its claim rises above the best one in the heap.
    That gives the same labels faster, but in another order.
    """
    table = claims.T.tocsr()
    tallies = [
        dict(zip(table.indices[first:last].tolist(), table.data[first:last].tolist(), strict=True))
        for first, last in pairwise(table.indptr.tolist())
    ]
    # Only the strongest claim on a point can win, so the others stay out of the heap.
    strongest = np.zeros(len(labels))
    np.maximum.at(strongest, claims.row, claims.data)
    leading = claims.data == strongest[claims.row]
    parts = -claims.data, claims.row, claims.col
    heap = list(zip(*(part[leading].tolist() for part in parts), strict=True))
    heapify(heap)
    strongest_claim = strongest.data
    starts, heads, weights = arcs.indptr.data, arcs.indices.data, arcs.data.data
    waiting = bytearray((labels == NOISE).data)
    order: list[int] = []
    winners: list[int] = []

    while heap:
        _, point, label = heappop(heap)
        if not waiting[point]:
            continue
        waiting[point] = False
        best_rival = -heap[0][0] if in_runs and heap else inf
        tally, run, raised = tallies[label], [point], set()
        for point in run:
            if not point % _CHECK_EVERY:
                checkpoint()
            for arc in range(starts[point], starts[point + 1]):
                if waiting[head := heads[arc]]:
                    claim = tally.get(head, 0.0) + weights[arc]
                    if claim > best_rival:
                        waiting[head] = False
                        run.append(head)
                    else:
                        tally[head] = claim
                        raised.add(head)
        for point in raised:
            if waiting[point] and tally[point] >= strongest_claim[point]:
                strongest_claim[point] = tally[point]
                heappush(heap, (-tally[point], point, label))
        order += run
        winners += [label] * len(run)

    found = labels.copy()
    found[order] = winners
    return found, order

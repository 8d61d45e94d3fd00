"""Label points one at a time by weighted votes, the strongest claim first."""

from heapq import heappop, heappush

import numpy as np

from .arrays import Floats, Ints
from .labels import NOISE
from .progress import checkpoint


class FuzzyVotes:
    def __init__(self, heads: Ints, weights: Floats) -> None:
        self.heads, self.weights = heads, weights

    def assign(self, labels: Ints) -> Ints:
        return self.replay(labels)[0]

    def replay(self, labels: Ints) -> tuple[Ints, Ints]:
        heads, weights, label = self.heads.tolist(), self.weights.tolist(), labels.tolist()
        claims: dict[tuple[int, int], float] = {}
        for p in np.flatnonzero(labels == NOISE).tolist():
            for q, weight in zip(heads[p], weights[p], strict=True):
                if label[q] != NOISE:
                    claims[p, label[q]] = claims.get((p, label[q]), 0) + weight
        heap = sorted((-total, p, k) for (p, k), total in claims.items())
        steps, step = np.zeros(len(labels), dtype=np.intp), 0
        while heap:
            _, p, k = heappop(heap)
            if label[p] == NOISE:
                step += 1
                label[p], steps[p] = k, step
                if not step % 4096:
                    checkpoint()
                for q, weight in zip(heads[p], weights[p], strict=True):
                    if label[q] == NOISE:
                        claims[q, k] = total = claims.get((q, k), 0) + weight
                        heappush(heap, (-total, q, k))
        return np.array(label), steps

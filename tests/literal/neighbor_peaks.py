"""DPC-KNN, FKNN-DPC and DPC-SFSKNN with full matrices, one point at a time."""

from collections import Counter, deque

import numpy as np

from orangecontrib.density.core.peaks.fuzzy_votes import FuzzyVotes

from . import common


def weighted_lists(lists, weights):
    """Pair neighbors with weights, rounded as in the product so that the same sums tie."""
    rounded = FuzzyVotes(np.array(lists), weights).weights
    assert np.allclose(rounded / rounded.max(), weights / weights.max(), rtol=1e-11, atol=0)
    return [list(zip(*row, strict=True)) for row in zip(lists, rounded, strict=True)]


class Literal:
    """What the three share. Subclasses set `density` and `cost`."""

    def __init__(self, rows, k):
        points, self.of_row, _ = common.distinct(rows)
        self.n, self.d = len(points), common.distance_matrix(points)
        self.lists = common.neighbor_lists(self.d, k)
        self.near = [self.d[i, self.lists[i]] for i in range(self.n)]
        self.mean = np.array([near.mean() for near in self.near])

    def link(self, order):
        self.order = list(order)
        self.separation, self.parent = common.separation(self.order, self.cost)

    def inherited(self, i, labels, centers):
        return labels[self.parent[i]] if i in self.parent else np.argmin(self.d[i, centers])

    def start(self, centers):
        labels = np.full(self.n, -1)
        labels[centers] = range(len(centers))
        return labels


class DPCKNN(Literal):
    def __init__(self, rows, k):
        super().__init__(rows, k)
        self.density, self.cost = np.exp([-np.mean(near**2) for near in self.near]), self.d

    def assign(self, centers):
        return common.inherit(self.d, self.order, self.parent, centers)


class DPCSFSKNN(Literal):
    def __init__(self, rows, k):
        super().__init__(rows, k)
        d, mean = self.d, self.mean
        self.density, self.cost = np.zeros(self.n), d + (mean[:, None] + mean)
        self.arcs = [[] for _ in range(self.n)]
        for i, neighbors in enumerate(self.lists):
            for j in neighbors:
                shared = sorted(set(neighbors) & set(self.lists[j]))
                total = sum(d[i, z] + d[j, z] for z in shared)
                distance = total / len(shared) if shared else np.inf
                self.arcs[i].append((-len(shared), distance, d[i, j], i, j))
                self.density[i] += len(shared) / (mean[i] + mean[j])

    def search(self, start, centers):
        """Return the points that a best-first search visits, and the worst arc that it takes."""
        visited, taken = [start], []
        while visited[-1] not in centers:
            leaving = [arc for i in visited for arc in self.arcs[i] if arc[-1] not in visited]
            if not leaving:
                break
            taken.append(min(leaving))
            visited.append(taken[-1][-1])
        return visited, max(taken, default=None)

    def assign(self, centers):
        visits, self.worst_arcs = zip(
            *(self.search(i, centers) for i in range(self.n)), strict=True
        )
        labels = self.start(centers)[[visited[-1] for visited in visits]]
        self.unreached = labels < 0
        for i in self.order:
            if labels[i] < 0:
                joining = [j for j in range(self.n) if labels[j] < 0 and i in visits[j]]
                labels[joining] = self.inherited(i, labels, centers)
        return labels


class FKNNDPC(Literal):
    def __init__(self, rows, k):
        super().__init__(rows, k)
        self.density, self.cost = np.array([np.exp(-near).sum() for near in self.near]), self.d
        radius = np.array([near[-1] for near in self.near])
        self.outlier = radius > radius.mean()
        w = 1 / (1 + np.array(self.near))
        self.votes = weighted_lists(self.lists, w**2 / w.sum(axis=1, keepdims=True))

    def assign(self, centers):
        labels = self.start(centers)
        for i in np.flatnonzero(labels < 0):
            offers = [(self.d[c, i], k) for k, c in enumerate(centers) if i in self.lists[c]]
            labels[i] = min(offers)[1] if offers else -1
        for k in range(len(centers)):
            self.grow_core(labels, k)
        self.voted = vote(self.votes, labels)
        for i in self.order:
            if labels[i] < 0:
                seen = [labels[j] for j in self.lists[i] if labels[j] >= 0]
                labels[i] = seen[0] if seen else self.inherited(i, labels, centers)
        return labels

    def grow_core(self, labels, k):
        queue = deque(np.flatnonzero(labels == k))
        while queue:
            p = queue.popleft()
            for q in self.lists[p]:
                if labels[q] < 0 and not self.outlier[q] and self.d[p, q] <= self.mean[q]:
                    labels[q] = k
                    queue.append(q)


def vote(weighted, labels):
    """Fill in labels from lists of (neighbor, weight). Return the points in the order labelled."""
    membership, voted = Counter(), []
    for i in np.flatnonzero(labels < 0):
        for j, weight in weighted[i]:
            if labels[j] >= 0:
                membership[i, labels[j]] += weight
    while claims := [(-total, p, k) for (p, k), total in membership.items() if labels[p] < 0]:
        _, p, k = min(claims)
        labels[p] = k
        voted.append(p)
        for q, weight in weighted[p]:
            membership[q, k] += weight
    return voted

"""Slow, literal building blocks: full distance matrices and plain loops."""

import numpy as np


def distinct(rows):
    """Return the sorted distinct rows, the point of each row, and the rows per point."""
    return np.unique(rows + 0.0, axis=0, return_inverse=True, return_counts=True)


def distance_matrix(points, targets=None):
    gaps = points[:, None] - (points if targets is None else targets)[None]
    if points.shape[1] <= 4:
        return np.sqrt((gaps**2).sum(axis=2))
    return np.sqrt(np.einsum("ijk,ijk->ij", gaps, gaps))  # the product's order of summation


def neighbor_lists(d, k):
    """Return each point's k nearest other points, by (distance, index)."""
    n = len(d)
    return [sorted(set(range(n)) - {i}, key=lambda j: (d[i, j], j))[:k] for i in range(n)]


def nearest(query, targets, k):
    """Return the k targets nearest to one query, by (distance, index), and their distances."""
    d = distance_matrix(query[None], targets)[0]
    near = np.flatnonzero(d <= np.partition(d, k - 1)[k - 1])
    near = near[np.argsort(d[near], kind="stable")[:k]]
    return near, d[near]


def mutual_from(lists):
    """Return for each arc of a neighbor table the least k at which it is mutual, or infinity."""
    owners, places = np.arange(len(lists))[:, None], np.arange(1, lists.shape[1] + 1)
    place = np.full((len(lists), len(lists)), np.inf)
    place[owners, lists] = places
    return np.maximum(places, place[lists, owners])


def density_order(density):
    return sorted(range(len(density)), key=lambda i: (-density[i], i))


def separation(order, cost):
    """Return each point's least cost to a denser point, and that point."""
    top = order[0]
    delta, parent = np.zeros(len(order)), {}
    for position, i in enumerate(order[1:], 1):
        parent[i] = min(order[:position], key=lambda j: cost[i, j])
        delta[i] = cost[i, parent[i]]
    delta[top] = max((cost[top, j] for j in order[1:]), default=0)
    return delta, parent


def top_centers(order, decision, count):
    return sorted(order, key=lambda i: -decision[i])[:count]


def inherit(d, order, parent, centers):
    labels = np.full(len(d), -1)
    labels[centers] = range(len(centers))
    for i in order:
        if labels[i] < 0:
            labels[i] = labels[parent[i]] if i in parent else np.argmin(d[i, centers])
    return labels

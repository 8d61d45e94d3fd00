"""DPC, SNN-DPC and the knee rule as their papers state them."""

from collections import deque

import numpy as np

from tests.literal import common


def dpc_density(rows, percent, kernel):
    """Return the cutoff distance and the density of each row."""
    d = common.distance_matrix(rows)
    pairs = np.sort(d[np.triu_indices(len(rows), 1)])
    position = min(max(int(len(pairs) * percent / 100 + 0.5), 1), len(pairs))
    cutoff = pairs[position - 1] or min(pairs[pairs > 0], default=1.0)
    weights = d < cutoff if kernel == "cutoff" else np.exp(-((d / cutoff) ** 2))
    np.fill_diagonal(weights, 0)
    return cutoff, weights.sum(axis=1).astype(float)


def dpc(points, density, count, cutoff):
    """Return separation, labels and halo."""
    d = common.distance_matrix(points)
    order = common.density_order(density)
    delta, parent = common.separation(order, d)
    labels = common.inherit(d, order, parent, common.top_centers(order, density * delta, count))
    border = np.zeros(count)
    for i, j in zip(*np.nonzero(d <= cutoff), strict=True):
        if labels[i] != labels[j]:
            border[labels[i]] = max(border[labels[i]], (density[i] + density[j]) / 2)
    return delta, labels, density < border[labels]


def snn_neighborhoods(d, k):
    return [[i, *others] for i, others in enumerate(common.neighbor_lists(d, k - 1))]


def snn_density(d, k):
    near = snn_neighborhoods(d, k)
    density = np.zeros(len(d))
    for i in range(len(d)):
        for j in near[i][1:]:
            if i in near[j]:
                shared = set(near[i]) & set(near[j])
                density[i] += len(shared) ** 2 / sum(d[i, q] + d[j, q] for q in shared)
    return density


def snn_separation(d, k, density):
    spread = np.array([d[i, near].sum() for i, near in enumerate(snn_neighborhoods(d, k))])
    order = common.density_order(density)
    delta, _ = common.separation(order, d * (spread[:, None] + spread))
    delta[order[0]] = max(delta[order[1:]], default=0)
    return delta


def snn_assignment(d, k, centers):
    near = snn_neighborhoods(d, k)
    labels = np.full(len(d), -1)
    labels[centers] = range(len(centers))
    queue = deque(centers)
    while queue:
        a = queue.popleft()
        for b in near[a]:
            if labels[b] < 0 and 2 * len(set(near[a]) & set(near[b])) >= k:
                labels[b] = labels[a]
                queue.append(b)

    everyone, width = np.array(snn_neighborhoods(d, len(d))), k
    while len(waiting := np.flatnonzero(labels < 0)):
        seen = labels[everyone[waiting, :width]]
        votes = np.column_stack([(seen == c).sum(axis=1) for c in range(len(centers))])
        if votes.max() == 0:
            width += 1
            continue
        for i, c in zip(*np.nonzero(votes == votes.max()), strict=True):
            labels[waiting[i]] = c  # the highest tied cluster comes last
    return labels


def knee(decision):
    n = len(decision)
    g = sorted(decision, reverse=True)[: round(n**0.5)]
    bends = [abs((g[t + 2] - g[t + 1]) - (g[t + 1] - g[t])) for t in range(len(g) - 2)]
    if not any(bends):
        return min(2, n)
    threshold = min(np.mean(bends), max(bends))
    return max(2, max(t for t, bend in enumerate(bends, 1) if bend >= threshold))

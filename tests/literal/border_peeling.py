"""Border Peeling and SANBP, step by step on a full distance matrix."""

import math
from types import SimpleNamespace

import numpy as np
from scipy.sparse.csgraph import connected_components

from tests.literal import common

TOLERANCE = 1e-9


def natural_neighbors(d):
    """Return the lonely count of each round, and the votes of each point."""
    n = len(d)
    patience = math.ceil(math.log(n))
    lists = common.neighbor_lists(d, n)
    lonely, mutual = [], [0] * n
    for r in range(1, min(n - 1, 100) + 1):
        chosen = [set(own[:r]) for own in lists]
        mutual = [sum(i in chosen[j] for j in chosen[i]) for i in range(n)]
        lonely.append(mutual.count(0))
        if r > patience and lonely[-1] == lonely[-1 - patience]:
            break
    return lonely, [max(1, count) for count in mutual]


def peel_and_link(d, k, votes, n_peels=None):
    n = len(d)
    lists = common.neighbor_lists(d, n)

    def nearest(i, among, count):
        return [j for j in lists[i] if j in among][:count]

    lengths = [d[i, j] for i in range(n) for j in lists[i][:k]]
    longest = np.mean(lengths) + np.std(lengths) if lengths else 0.0
    reach, layer, parents = np.full(n, longest), np.zeros(n, int), np.arange(n)
    live, means = set(range(n)), []
    while len(live) >= max(2, 0.01 * n) and len(means) != n_peels:
        influence = dict.fromkeys(live, 0.0)
        for j in live:
            own = nearest(j, live, k)
            for i in own[: votes[j]]:
                influence[i] += math.exp(-(d[i, j] ** 2) / d[j, own[-1]] ** 2)
        threshold = sorted(influence.values())[math.floor(0.1 * len(live))]
        border = {i for i in live if influence[i] <= threshold + TOLERANCE}
        if border == live:
            break
        means.append(np.mean([influence[i] for i in border]))
        testable = n_peels is None and len(means) >= 4 and means[-2] and means[-3]
        if testable and means[-1] / means[-2] - means[-2] / means[-3] > 0.15:
            break
        live -= border
        for i in border:
            layer[i] = len(means)
            (j,) = nearest(i, live, 1)
            if d[i, j] <= reach[i] * (1 + TOLERANCE):
                parents[i], reach[i] = j, d[i, j]
        peeled = set(range(n)) - live
        if len(peeled) >= k:
            for i in live:
                reach[i] = min(longest, 3 * reach[nearest(i, peeled, k)].mean())

    is_root = parents == np.arange(n)
    joined = np.outer(is_root, is_root) & (d <= np.maximum.outer(reach, reach) * (1 + TOLERANCE))
    joined[np.arange(n), parents] = True
    components = connected_components(joined, directed=False)[1]
    return SimpleNamespace(layer=layer, parents=parents, reach=reach, components=components)


def labels(components, of_row, min_cluster_size):
    found = components[of_row]
    return np.where(np.bincount(found)[found] < min_cluster_size, -1, found)

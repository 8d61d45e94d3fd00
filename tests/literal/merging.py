"""CPDD-ID and MC-MNN with sets and loops, every score counted afresh after each merge."""

import math
from itertools import combinations, groupby
from types import SimpleNamespace

import numpy as np

from .common import distance_matrix, distinct, neighbor_lists


class Forest:
    """Groups of points by node number, and the merges that made them."""

    def __init__(self, leaves):
        self.groups = dict(enumerate(map(set, leaves)))
        self.n_leaves = len(leaves)
        self.merges = []

    def merge_while(self, key):
        """Merge the pair of nodes with the least key until none has one; return those keys."""
        taken = []
        while keys := [(k, *pair) for pair in combinations(self.groups, 2) if (k := key(*pair))]:
            best, a, b = min(keys)
            self.groups[self.n_leaves + len(self.merges)] = self.groups.pop(a) | self.groups.pop(b)
            self.merges.append([a, b])
            taken.append(best)
        return taken

    def single_linkage(self, d):
        def closest(a, b):
            return min((d[i, j], *sorted((i, j))) for i in self.groups[a] for j in self.groups[b])

        return [key[0] for key in self.merge_while(closest)]


def attach(d, leaves):
    leaf_of = {i: leaf for leaf, members in enumerate(leaves) for i in members}
    return [leaf_of[min(leaf_of, key=lambda j: (d[i, j], j))] for i in range(len(d))]


def similarity(near, a, b):
    mutual = sum(y in near[x] and x in near[y] for x in a for y in b)
    forth, back = ({y for x in one for y in near[x]} & two for one, two in ((a, b), (b, a)))
    return 2 * mutual * len(forth) * len(back) / (min(len(a), len(b)) * len(a) * len(b))


def merge_similar(forest, d, active, k):
    near = {i: sorted(active - {i}, key=lambda j: (d[i, j], j))[:k] for i in active}

    def key(a, b):
        one, two = forest.groups[a], forest.groups[b]
        links = [d[x, y] for x in one for y in near[x] if y in two and x in near[y]]
        return links and (-similarity(near, one, two), min(links))

    return [-key[0] for key in forest.merge_while(key)]


def density_peaks(values, h):
    low, span = values.min(), np.ptp(values)
    if not span:
        return [low]
    steps = min(math.ceil(8 * span / h), 65535)
    reach = math.ceil(6 * h / (span / steps))
    density, nodes = np.zeros(steps + 1), np.arange(steps + 1)
    for position in (values - low) / span * steps:
        node = min(int(position), steps - 1)
        for at, mass in ((node, node + 1 - position), (node + 1, position - node)):
            kernel = np.exp(-0.5 * ((nodes - at) * span / steps / h) ** 2)
            density += mass * kernel * (abs(nodes - at) <= reach)
    density = (density / density.max()).round(9)
    runs = [(value, list(run)) for value, run in groupby(nodes, key=density.__getitem__)]
    heights = [-1, *(value for value, _ in runs), -1]
    return [
        low + span * (np.mean(run) / steps)
        for i, (value, run) in enumerate(runs)
        if heights[i] < value > heights[i + 2]
    ]


def cpdd_id(rows, k, smoothing, outliers, fragment_size):
    points, of_row, counts = distinct(rows)
    d = distance_matrix(points)
    inside = np.arange(len(rows))
    for column in rows.T:
        low, high = np.percentile(column[inside], [25, 75])
        if margin := 1.5 * (high - low):
            inside = [i for i in inside if low - margin <= column[i] <= high + margin]

    n_varying = max(1, np.count_nonzero(np.ptp(rows[inside], axis=0)))
    address = {int(i): () for i in of_row[inside]}
    for number, values in enumerate(rows[inside].T):
        low, high = np.percentile(values, [25, 75])
        spread = min(values.std(), (high - low) / 8) if high > low else values.std()
        h = smoothing * 0.9 * len(inside) ** (-1 / (n_varying + 2)) * spread
        peaks = np.array(density_peaks(values, h))
        for i in address:
            address[i] += (np.sum(points[i, number] > (peaks[:-1] + peaks[1:]) / 2),)
    cells = [{i for i in address if address[i] == cell} for cell in sorted(set(address.values()))]
    if outliers == "merge":
        cells += [{i} for i in range(len(points)) if i not in address]

    active = set().union(*cells)
    k = min(k, len(active) - 1)
    size = min(k, 10) if fragment_size is None else fragment_size
    forest = Forest(cells)
    merge_similar(forest, d, active, k)
    large = [
        island
        for island in forest.groups.values()
        if len(island) > size or counts[list(island)].sum() > len(rows) / 20
    ]
    core = set().union(*large) or active
    leaves = [cell for cell in cells if cell <= core]
    forest = Forest(leaves)
    stages = [merge_similar(forest, d, active, k), merge_similar(forest, d, core, 2 * k)]
    stages.append([0] * len(forest.single_linkage(d)))

    n_islands = len(leaves) - len(stages[0])
    least = {len(leaves) - 1 - i: min(stages[0][: i + 1]) for i in range(len(stages[0]))}
    drops = {
        c: least[c] / least[c - 1] for c in sorted(least)[1:] if c <= min(50, len(rows) ** 0.5)
    }
    count = max(drops, key=drops.get, default=n_islands)
    return SimpleNamespace(
        outlier=[i not in address for i in of_row],
        attached=[i not in core for i in of_row],
        leaves=attach(d, leaves),
        merges=forest.merges,
        stages=stages,
        count=n_islands if n_islands > 1 and drops.get(count, 0) <= 10 else count,
    )


def mc_mnn(d, t=None):
    n = len(d)
    lists = neighbor_lists(d, n)

    def n_mutual(i, t):
        return sum(i in lists[j][:t] for j in lists[i][:t])

    lonely, repeats = [], 0
    while t is None and n > 1:
        lonely.append(sum(not n_mutual(i, len(lonely) + 1) for i in range(n)))
        repeats = repeats + 1 if lonely[-2:-1] == lonely[-1:] else 0
        if not lonely[-1] or repeats >= math.floor(math.sqrt(len(lonely) - repeats)):
            t = len(lonely)
    t = min(t or 0, n - 1)
    centers = [i for i in range(n) if n_mutual(i, t) == t]
    leaves = []
    for center in centers:
        claimed = {center, *lists[center][:t]}
        touched = [leaf for leaf in leaves if leaf & claimed]
        leaves = [leaf for leaf in leaves if not leaf & claimed] + [claimed.union(*touched)]
    leaves.sort(key=min)
    forest = Forest(leaves)

    def key(a, b):
        one, two = forest.groups[a], forest.groups[b]
        seeing = sum(bool(y & set(lists[i][:t])) for x, y in ((one, two), (two, one)) for i in x)
        gap = min(d[i, j] for i in one for j in two)
        return seeing and (-seeing / min(len(one), len(two)), gap, sorted([min(one), min(two)]))

    keys = forest.merge_while(key)
    gaps = [key[1] for key in keys] + forest.single_linkage(d)
    overlaps = [-key[0] for key in keys] + [0] * (len(gaps) - len(keys))
    costs = [
        (1 - overlap / (max(overlaps) or 1)) + gap / max(gaps)
        for overlap, gap in zip(overlaps, gaps, strict=True)
    ]
    count = len(leaves)
    if keys and count > 2:
        count -= max(range(1, len(costs)), key=lambda s: costs[s] - costs[s - 1])
    return SimpleNamespace(
        lonely=lonely,
        centers=centers,
        leaves=attach(d, leaves),
        merges=forest.merges,
        overlaps=overlaps,
        gaps=gaps,
        costs=costs,
        count=count,
    )

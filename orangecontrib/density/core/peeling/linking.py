"""Link peeled points inward and join the roots, each as far as its reach allows.

A point's reach is the longest link that it may make: Border Peeling's association threshold.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..graph.neighbor_lists import NeighborLists
from ..graph.subgraph import join_groups
from ..labels import roots
from ..parallel import CACHED_VALUES, blocks, parallel_map
from ..points import Points
from ..search.touching import touching_groups
from .layers import TOLERANCE, Layers, search_width

EXPANSION = 3


@dataclass(frozen=True, eq=False)
class Peeling:
    """Peeled and linked points. Every array is read-only and has one entry per point."""

    layer: Ints  # the peel that removed the point, from 1; 0 for the cores
    parents: Ints  # a point of a later layer or a core; the roots are their own parents
    components: Ints  # from 0; a point shares the component of its root
    reach: Floats  # how far a root joins other roots; for other points, the length of the link

    def __post_init__(self) -> None:
        for array in (self.layer, self.parents, self.components, self.reach):
            array.flags.writeable = False


def link(points: Points, layers: Layers, k: int) -> Peeling:
    """Replay the peels: a point's reach depends on the links of the k nearest peeled before it."""
    reaches = _Reaches(points, k)
    parents = np.arange(len(points))
    for number in range(1, layers.n_peels + 1):
        border = np.flatnonzero(layers.layer == number)
        gap = layers.gap[border]
        reach = reaches.of(border, enough=gap)
        linked = gap <= reach * (1 + TOLERANCE)
        parents[border[linked]] = layers.inward[border[linked]]
        reaches.peeled[border] = True
        reaches.reach[border] = np.where(linked, gap, reach)
    cores = np.flatnonzero(layers.layer == 0)
    reaches.reach[cores] = reaches.of(cores, enough=np.full(len(cores), np.inf))
    components = _join_roots(points, reaches.lists, roots(parents), reaches.reach)
    return Peeling(layers.layer, parents, components, reaches.reach)


class _Reaches:
    """A live point's reach is EXPANSION times the mean reach of its k nearest peeled points."""

    def __init__(self, points: Points, k: int) -> None:
        self.points, self.k = points, k
        self.lists = NeighborLists.of_all(points, search_width(points, k))
        self.longest = _mean_plus_deviation(self.lists, k) if k else 0.0
        self.peeled = np.zeros(len(points), dtype=bool)
        self.reach = np.zeros(len(points))

    def of(self, live: Ints, enough: Floats) -> Floats:
        """Return the reaches, or just a lower bound where that is already `enough` for a link.

        Most links are far shorter than the reach, so the bound saves most searches.
        """
        reach = np.full(len(live), self.longest)
        peeled = np.flatnonzero(self.peeled)
        if not 0 < self.k <= len(peeled):
            return reach
        shortest = np.sort(np.partition(self.reach[peeled], self.k - 1)[: self.k])
        least_sums = np.append(0, shortest.cumsum())
        factor = EXPANSION / self.k
        enough = np.minimum(enough, self.longest)
        reach[:] = factor * least_sums[-1]

        def bound(rows: Ints, lists: Ints) -> Ints:
            """Count peeled points beyond the lists as the shortest. Return the rows in doubt."""
            counted = self.peeled.take(lists)
            rank = counted.cumsum(axis=1, dtype=np.int32)
            counted &= rank <= self.k
            unseen = np.maximum(self.k - rank[:, -1], 0)
            seen_sum = np.einsum("ij,ij->i", self.reach.take(lists), counted)
            reach[rows] = factor * (seen_sum + least_sums[unseen])
            return rows[(unseen > 0) & (reach[rows] < enough[rows])]

        def bound_by_table(rows: Ints) -> Ints:
            return bound(rows, self.lists.indices[live[rows]])

        unsure: Ints = np.flatnonzero(reach < enough)
        if len(unsure):
            tasks = [
                unsure[block] for block in blocks(len(unsure), CACHED_VALUES // self.lists.width)
            ]
            unsure = np.concatenate(parallel_map(bound_by_table, tasks, 0.01))
        # Once most points are peeled, longer lists cost less than a search among the peeled.
        if 2 * len(peeled) > len(self.peeled) and 0 < len(unsure) * 4 * self.k < len(peeled):
            unsure = bound(unsure, self.points.neighbors_of(live[unsure], 4 * self.k).indices)
        if len(unsure):
            nearest = self.points.nearest(live[unsure], self.k, among=peeled)
            reach[unsure] = factor * self.reach[nearest.indices].sum(axis=1)
        return np.minimum(reach, self.longest)


def _mean_plus_deviation(lists: NeighborLists, k: int) -> float:
    """Of the distances from all points to their k nearest."""

    def moments(part: NeighborLists) -> tuple[int, float, float]:
        distances = part.columns(slice(k)).distances
        return distances.size, distances.mean(), distances.var()

    sizes, means, variances = np.array(parallel_map(moments, lists.split(), 0.01)).T
    mean = np.average(means, weights=sizes)
    return float(mean + np.sqrt(np.average(variances + (means - mean) ** 2, weights=sizes)))


def _join_roots(points: Points, table: NeighborLists, root_of: Ints, reach: Floats) -> Ints:
    """Return each point's component, where two roots join if one is in the other's reach."""
    is_root = root_of == np.arange(len(points))
    members, position = np.flatnonzero(is_root), is_root.cumsum() - 1
    radii = reach[members] * (1 + TOLERANCE)
    groups: Ints = np.arange(len(members))
    if len(members) == 1:
        return groups[position[root_of]]

    def listed_pairs(block: slice) -> Ints:
        lists = table[members[block]].columns(slice(None))
        joined = is_root.take(lists.indices) & (lists.distances <= radii[block, None])
        tails = np.repeat(groups[block], np.count_nonzero(joined, axis=1))
        heads = groups[position[lists.indices[joined]]]
        return np.stack([tails, heads])[:, tails != heads]

    # The known lists join most roots, which leaves the search only the few pairs across groups.
    # This matters after few peels, when nearly every point is a root.
    tasks = blocks(len(members), CACHED_VALUES // table.width)
    for batch in blocks(len(tasks), 8):
        groups = _merged(groups, parallel_map(listed_pairs, tasks[batch], 0.01))
    beyond = np.flatnonzero(table[members].columns(slice(-1, None)).distances[:, 0] <= radii)
    if len(beyond) and groups.any():
        values = points.values[members]
        groups = _merged(
            groups, touching_groups(points.metric, values, groups, beyond, radii[beyond])
        )
    return groups[position[root_of]]


def _merged(groups: Ints, pairs: list[Ints]) -> Ints:
    tails, heads = np.hstack(pairs)
    return join_groups(groups, tails, heads)

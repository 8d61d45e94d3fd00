"""What the neighbor lists at the two ends of each arc have in common."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..neighbors import Neighbors
from ..parallel import blocks, parallel_map

_LOOKUPS_PER_BLOCK = 70_000
_BLOCKS_PER_TASK = 32


@dataclass(frozen=True, eq=False)
class SharedNeighbors:
    """For each arc i -> j of a neighbor table, facts about the points z that both ends list."""

    counts: Ints
    distance_sums: Floats  # the sum of d(i, z) + d(j, z), by rising z so that it is symmetric


def shared_neighbors(graph: Neighbors) -> SharedNeighbors:
    """Intersect the lists of every arc's ends, in O(n k^2) time however popular a point is."""
    n_points, k = graph.indices.shape
    shared = SharedNeighbors(np.empty((n_points, k), dtype=np.int32), np.empty((n_points, k)))
    if not k:
        return shared
    members, lengths = _by_index(graph)
    size = max(1, min(512, _LOOKUPS_PER_BLOCK // k**2))

    def intersect(task: slice) -> None:
        # marks[i, z] is where the block's i-th list holds z, from 1, or 0 if it does not. To keep
        # that table small, z is a local number, which only the points in these lists get.
        local_number = np.zeros(n_points, dtype=np.int32)
        marks = np.zeros(size * (size * k + 1), dtype=np.min_scalar_type(size * k))
        slots = np.arange(1, size * k + 1, dtype=np.int32).reshape(size, k)
        offsets = np.arange(0, len(marks), size * k + 1, dtype=np.int32)[:, None]
        for block in blocks(task.stop - task.start, size):
            rows = slice(task.start + block.start, task.start + block.stop)
            own, heads = members[rows], graph.indices[rows]
            local_number[own] = slots[: len(own)]
            marked = local_number.take(own) + offsets[: len(own)]
            marks[marked] = slots[: len(own)]

            asked = local_number.take(members.take(heads, axis=0)).reshape(len(own), -1)
            asked += offsets[: len(own)]
            slot = marks.take(asked).ravel()
            hits = np.flatnonzero(slot != 0)
            both = lengths.take(heads, axis=0).take(hits)
            both += lengths[rows].take(slot.take(hits) - 1)
            arcs = hits // k
            shared.counts[rows] = np.bincount(arcs, minlength=own.size).reshape(-1, k)
            shared.distance_sums[rows] = np.bincount(arcs, both, own.size).reshape(-1, k)
            local_number[own] = marks[marked] = 0

    parallel_map(intersect, blocks(n_points, size * _BLOCKS_PER_TASK), 0.4)
    return shared


def _by_index(graph: Neighbors) -> tuple[Ints, Floats]:
    """Return the indices and distances of the table, with each list sorted by index."""
    members, lengths = np.empty(graph.indices.shape, np.int32), np.empty(graph.indices.shape)

    def reorder(rows: slice) -> None:
        order = graph.indices[rows].argsort(axis=1)
        members[rows] = np.take_along_axis(graph.indices[rows], order, axis=1)
        lengths[rows] = np.take_along_axis(graph.distances[rows], order, axis=1)

    parallel_map(reorder, blocks(len(graph), _LOOKUPS_PER_BLOCK // graph.k), 0.02)
    return members, lengths

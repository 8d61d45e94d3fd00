"""What the neighbor lists at the two ends of each arc have in common."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints
from ..neighbors import Neighbors
from ..parallel import CACHED_VALUES, blocks, parallel_map

_LOOKUPS_PER_BLOCK = 280_000
_BLOCKS_PER_TASK = 8
_WIDTHS_AT_ONCE = 8  # each needs memory


@dataclass(frozen=True, eq=False)
class SharedNeighbors:
    """For each arc i -> j of a neighbor table, facts about the points z that both ends list."""

    counts: Ints
    distance_sums: Floats  # the sum of d(i, z) + d(j, z), by rising z so that it is symmetric


def shared_neighbors(graph: Neighbors) -> SharedNeighbors:
    """Intersect the lists of every arc's ends, in O(n k^2) time however popular a point is."""
    return NarrowingTables().shared_neighbors(graph)


class NarrowingTables:
    """For one table that is cut to ever lower `widths`. Each intersection serves several."""

    def __init__(self, widths: Iterable[int] = ()) -> None:
        self._widths = sorted(set(widths))
        self._known: _Intersections | None = None

    def shared_neighbors(self, graph: Neighbors) -> SharedNeighbors:
        if not graph.k:
            return SharedNeighbors(graph.indices, graph.distances)
        if self._known is None or graph.k not in self._known.widths:
            # Much narrower lists are quicker to intersect anew.
            lower = [width for width in self._widths if graph.k < 2 * width < 2 * graph.k]
            self._known = None  # frees its memory first
            self._known = _Intersections(graph, [*lower, graph.k][-_WIDTHS_AT_ONCE:])
        return self._known.at(graph.k)


class _Intersections:
    """The facts at each of the rising `widths`, by pair of points: mutual arcs have the same."""

    def __init__(self, graph: Neighbors, widths: Sequence[int]) -> None:
        n_points, k = graph.indices.shape
        self.widths, self._lists = widths, np.ascontiguousarray(graph.indices)
        self._members, self._lengths, self._levels = _by_index(graph, widths)
        self._leads, self._pair_of = _pairs(self._lists)
        self._starts = np.append(0, np.einsum("ij->i", self._leads, dtype=np.intp).cumsum())
        self._counts = np.empty((len(widths), self._starts[-1]), dtype=np.min_scalar_type(k))
        self._sums = np.empty(self._counts.shape)
        self._size = max(1, min(512, _LOOKUPS_PER_BLOCK // k**2))
        parallel_map(self._intersect, blocks(n_points, self._size * _BLOCKS_PER_TASK), 0.4)
        del self._lists, self._members, self._lengths, self._levels, self._leads

    def at(self, width: int) -> SharedNeighbors:
        level, pairs = self.widths.index(width), self._pair_of[:, :width].astype(np.intp)
        counts = self._counts[level].take(pairs).astype(np.int32)
        return SharedNeighbors(counts, self._sums[level].take(pairs))

    def _intersect(self, task: slice) -> None:
        # marks[i, z] is where the block's lists hold the i-th list's z, from 1, or 0. To keep
        # that table small, z is a local number, which only the points in these lists get.
        size, (n_points, k) = self._size, self._lists.shape
        local_number = np.zeros(n_points, dtype=np.int32)
        marks = np.zeros(size * (size * k + 1), dtype=np.min_scalar_type(size * k))
        slots = np.arange(1, size * k + 1, dtype=np.int32).reshape(size, k)
        offsets = np.arange(0, len(marks), size * k + 1, dtype=np.int32)[:, None]
        for block in blocks(task.stop - task.start, size):
            rows = slice(task.start + block.start, task.start + block.stop)
            own = self._members[rows]
            local_number[own] = slots[: len(own)]
            marked = local_number.take(own) + offsets[: len(own)]
            marks[marked] = slots[: len(own)]
            arcs = np.flatnonzero(self._leads[rows])
            heads = self._lists[rows].take(arcs).astype(np.intp)
            asked = local_number.take(self._members.take(heads, axis=0))
            asked += offsets.take(arcs // k, axis=0)
            self._add_up(rows, heads, marks.take(asked))
            local_number[own] = marks[marked] = 0

    def _add_up(self, rows: slice, heads: Ints, marks: Ints) -> None:
        """`marks` tells for each member of each head's list where the tail's list holds it."""
        pairs = slice(self._starts[rows.start], self._starts[rows.stop])
        is_shared = marks != 0
        theirs = np.flatnonzero(is_shared)
        own = np.subtract(marks.take(theirs), 1, dtype=np.intp)
        both = self._lengths.take(heads, axis=0).take(theirs)
        both += self._lengths[rows].take(own)
        starts = np.zeros(len(heads) + 1, dtype=np.int32)
        np.cumsum(np.einsum("ij->i", is_shared, dtype=np.int32), out=starts[1:])
        n_levels = len(self.widths)
        if n_levels == 1:
            levels = np.zeros(len(both), dtype=np.int32)
        else:
            levels = np.maximum(
                self._levels.take(heads, axis=0).take(theirs), self._levels[rows].take(own)
            ).astype(np.int32)
        # A sparse product adds in the stored order. Times 1 or 0, each term counts exactly from
        # its level up, so every width gets the very sums that it would get alone.
        counts_at = np.triu(np.ones((n_levels, n_levels)))
        terms = csr_array((both, levels, starts), shape=(len(heads), n_levels))
        self._sums[:, pairs] = (terms @ counts_at).T
        terms.data[:] = 1
        self._counts[:, pairs] = (terms @ counts_at).T if n_levels > 1 else np.diff(starts)


def _pairs(lists: Ints) -> tuple[Bools, Ints]:
    """Number the pairs that arcs join. Return the first arc of each, and each arc's pair."""
    k, leads = lists.shape[1], np.ones(lists.shape, dtype=bool)
    first_arc = np.arange(lists.size, dtype=np.int32).reshape(lists.shape)

    def find_reverse(rows: slice) -> None:
        tails = np.arange(rows.start, rows.stop, dtype=np.int32)[:, None]
        arcs = np.flatnonzero(lists[rows] > tails)
        heads = lists[rows].take(arcs)
        found = np.flatnonzero(lists.take(heads, axis=0) == tails.take(arcs // k, axis=0))
        mutual = found // k
        reverse = found + (heads.take(mutual) - mutual) * k
        first_arc.put(reverse, arcs.take(mutual) + rows.start * k)
        leads.put(reverse, False)

    parallel_map(find_reverse, blocks(len(lists), 4 * _LOOKUPS_PER_BLOCK // k**2), 0.02)
    return leads, (leads.cumsum(dtype=np.int32) - 1).take(first_arc)


def _by_index(graph: Neighbors, widths: Sequence[int]) -> tuple[Ints, Floats, Ints]:
    """Sort each list by index. Return the indices, the distances, and the first width with each."""
    shape = graph.indices.shape
    members, lengths, levels = np.empty(shape, np.int32), np.empty(shape), np.empty(shape, np.int8)
    level_of = np.searchsorted(widths, np.arange(graph.k), "right").astype(np.int8)

    def reorder(rows: slice) -> None:
        order = graph.indices[rows].argsort(axis=1)
        levels[rows] = level_of.take(order)
        order += np.arange(0, order.size, graph.k)[:, None]
        members[rows], lengths[rows] = (
            graph.indices[rows].take(order),
            graph.distances[rows].take(order),
        )

    parallel_map(reorder, blocks(len(graph), CACHED_VALUES // graph.k), 0.02)
    return members, lengths, levels

"""Each point's nearest live points, while points are being removed.

Removing points keeps the order of the others, so a list with some spare entries serves for
several rounds. Only the lists that run short are searched again.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Bools, Ints
from ..neighbors import Neighbors
from ..parallel import CACHED_VALUES, blocks
from ..points import Points

_LEAST_USE = 0.7  # share of a table's rows


@dataclass(frozen=True, eq=False)
class NeighborLists:
    """The lists that one search found. The point owners[i] has row rows[i] of the table."""

    table: Neighbors
    owners: Ints
    rows: Ints

    @classmethod
    def of(cls, table: Neighbors, owners: Ints) -> Self:
        return cls(table, owners, np.arange(len(owners)))

    @classmethod
    def search(cls, points: Points, owners: Ints, width: int, live: Bools) -> Self:
        return cls.of(points.neighbors_of(owners, width, np.flatnonzero(live)), owners)

    def __getitem__(self, key: slice | Bools) -> Self:
        return type(self)(self.table, self.owners[key], self.rows[key])

    def split(self, n_entries: int) -> list[Self]:
        return [self[block] for block in blocks(len(self.rows), n_entries // self.table.k)]

    def trimmed(self) -> Self:
        """Free the unused rows of the table, once they are many."""
        if len(self.rows) > _LEAST_USE * len(self.table):
            return self
        return self.of(self.table[self.rows], self.owners)

    def nearest_live(self, live: Bools, k: int) -> Iterator[tuple[Ints, Neighbors]]:
        """Yield, block by block, the owners that still list k live points, and those points."""
        for part in self.split(CACHED_VALUES):
            lists = self.table[part.rows]
            enough, places = _first_marked(live.take(lists.indices), k)
            nearest = Neighbors(lists.indices.take(places), lists.distances.take(places))
            yield part.owners[enough], nearest


def _first_marked(marked: Bools, k: int) -> tuple[Bools, Ints]:
    """Return which rows have k marks, and for those the flat positions of the first k."""
    places = np.flatnonzero(marked)
    starts = places.searchsorted(np.arange(len(marked) + 1) * marked.shape[1])
    enough = np.diff(starts) >= k
    if not enough.any():
        return enough, np.empty((0, k), dtype=np.intp)
    return enough, sliding_window_view(places, k)[starts[:-1][enough]]

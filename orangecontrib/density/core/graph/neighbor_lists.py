"""Each point's nearest live points, while points are being removed.

Removing points keeps the order of the others, so a list with some spare entries serves for
several rounds. Only the lists that run short are searched again. In the plane, a distance is
measured about as fast as it is looked up, so the lists hold none.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Bools, Floats, Ints
from ..distances import Minkowski
from ..neighbors import Neighbors
from ..parallel import CACHED_VALUES, blocks
from ..points import LEAST_DISTANCE, Points

_LEAST_USE = 0.7  # share of a table's rows
_EUCLIDEAN = Minkowski(2)


@dataclass(frozen=True, eq=False)
class NeighborLists:
    """The lists that one search found. The point owners[i] has row rows[i] of the table."""

    points: Points
    indices: Ints
    distances: Floats | None
    owners: Ints
    rows: Ints

    @classmethod
    def of_all(cls, points: Points, width: int) -> Self:
        everyone = np.arange(len(points))
        if _in_plane(points):
            return cls(points, points.neighbor_order(width), None, everyone, everyone)
        return cls.of(points, points.neighbors(width), everyone)

    @classmethod
    def search(cls, points: Points, owners: Ints, width: int, live: Bools) -> Self:
        among = np.flatnonzero(live)
        if _in_plane(points):
            order = points.neighbor_order_of(owners, width, among)
            return cls(points, order, None, owners, np.arange(len(owners)))
        return cls.of(points, points.neighbors_of(owners, width, among), owners)

    @classmethod
    def of(cls, points: Points, table: Neighbors, owners: Ints) -> Self:
        return cls(points, table.indices, table.distances, owners, np.arange(len(owners)))

    @property
    def width(self) -> int:
        return int(self.indices.shape[1])

    def __getitem__(self, key: slice | Bools | Ints) -> Self:
        return replace(self, owners=self.owners[key], rows=self.rows[key])

    def split(self, n_entries: int = CACHED_VALUES) -> list[Self]:
        return [self[block] for block in blocks(len(self.rows), n_entries // max(1, self.width))]

    def trimmed(self) -> Self:
        """Free the unused rows of the table, once they are many."""
        if len(self.rows) > _LEAST_USE * len(self.indices):
            return self
        distances = None if self.distances is None else self.distances[self.rows]
        rows = np.arange(len(self.rows))
        return replace(self, indices=self.indices[self.rows], distances=distances, rows=rows)

    def columns(self, slots: slice) -> Neighbors:
        """Return these places of each list."""
        heads = self.indices[self.rows, slots]
        if self.distances is not None:
            return Neighbors(heads, self.distances[self.rows, slots])
        return Neighbors(heads, self._measure(heads))

    def first_live(self, live: Bools) -> tuple[Ints, Floats]:
        """Return each list's first live point and its distance; without one, its first point."""
        first = self.rows, live.take(self.indices[self.rows]).argmax(axis=1)
        heads = self.indices[first]
        return heads, self._measure(heads) if self.distances is None else self.distances[first]

    def nearest_live(self, live: Bools, k: int) -> tuple[Ints, Neighbors]:
        """Return the owners that still list k live points, and those points."""
        kept, heads, lengths = self._pick(live, k)
        return kept.owners, Neighbors(heads, kept._measure(heads) if lengths is None else lengths)

    def live_squares(self, live: Bools, k: int) -> tuple[Ints, Ints, Floats]:
        """The same with squared distances, which saves taking their roots."""
        kept, heads, lengths = self._pick(live, k)
        if lengths is not None:
            return kept.owners, heads, np.square(lengths, out=lengths)
        values = self.points.values
        squares = _EUCLIDEAN.sums_to_chosen(values.take(kept.owners, axis=0), values, heads)
        if squares[:, 0].min(initial=1) < LEAST_DISTANCE**2:
            np.maximum(squares, LEAST_DISTANCE**2, out=squares)
        return kept.owners, heads, squares

    def _pick(self, live: Bools, k: int) -> tuple[Self, Ints, Floats | None]:
        lists = self.indices[self.rows].astype(np.intp)
        marked = np.flatnonzero(live.take(lists))
        starts = marked.searchsorted(np.arange(len(lists) + 1) * self.width)
        enough = np.diff(starts) >= k
        places = np.empty((0, k), dtype=np.intp)
        if enough.any():
            places = sliding_window_view(marked, k)[starts[:-1][enough]]
        lengths = None if self.distances is None else self.distances[self.rows].take(places)
        return self[enough], lists.take(places), lengths

    def _measure(self, heads: Ints) -> Floats:
        lengths = self.points.distances(self.owners, heads)
        return np.maximum(lengths, LEAST_DISTANCE, out=lengths)


def _in_plane(points: Points) -> bool:
    return points.metric == _EUCLIDEAN and points.values.shape[1] == 2

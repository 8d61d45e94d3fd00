"""Exact nearest neighbors: the table that every search returns, and its one tie rule."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from .arrays import Bools, Floats, Ints
from .distances import Metric
from .parallel import CACHED_VALUES, blocks, parallel_map


@dataclass(frozen=True, eq=False)
class Neighbors:
    """For each query, its nearest targets by rising (distance, index). Both arrays are n x k."""

    indices: Ints
    distances: Floats

    @classmethod
    def empty(cls, n_queries: int, k: int) -> Self:
        return cls(np.empty((n_queries, k), dtype=np.int32), np.empty((n_queries, k)))

    @property
    def k(self) -> int:
        return int(self.indices.shape[1])

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, key: slice | Ints | tuple[slice | Ints, slice | int]) -> Self:
        return type(self)(self.indices[key], self.distances[key])

    def __setitem__(self, rows: slice | Ints | Bools, lists: Self) -> None:
        self.indices[rows], self.distances[rows] = lists.indices, lists.distances


@dataclass(frozen=True, eq=False)
class NeighborOrder:
    """The same without the distances, in a third of the memory."""

    indices: Ints

    @property
    def k(self) -> int:
        return int(self.indices.shape[1])

    def __setitem__(self, rows: slice | Ints | Bools, lists: Neighbors) -> None:
        self.indices[rows] = lists.indices


#: What a search fills in.
Found = Neighbors | NeighborOrder


def arc_matrix(heads: Ints, keep: np.ndarray) -> csr_array:
    """Return a graph with an arc i -> heads[i, j] wherever keep[i, j], in that order."""
    starts = np.zeros(len(heads) + 1, dtype=np.int32)
    np.cumsum(np.einsum("ij->i", keep, dtype=np.int32), out=starts[1:])  # faster than sum
    kept = heads[keep].astype(np.int32, copy=False)
    return csr_array((np.ones(len(kept)), kept, starts), shape=(len(heads), len(heads)))


class Search(ABC):
    """An index of target points. Subclasses propose candidates; `_rank` has the last word."""

    def __init__(self, metric: Metric, targets: Floats) -> None:
        self.metric = metric
        self.targets = targets

    def nearest(self, queries: Floats, k: int) -> Neighbors:
        """Return the k nearest targets of each query, or all targets if there are fewer."""
        found = Neighbors.empty(len(queries), min(k, len(self.targets)))
        if found.indices.size:
            self._fill(queries, found)
        return found

    def order(self, queries: Floats, k: int) -> Ints:
        """Return only the indices of `nearest`."""
        found = NeighborOrder(np.empty((len(queries), min(k, len(self.targets))), dtype=np.int32))
        if found.indices.size:
            self._fill(queries, found)
        return found.indices

    @abstractmethod
    def _fill(self, queries: Floats, found: Found) -> None: ...

    def _share(self, queries: Floats) -> float:
        """The search for all points' neighbors is the bulk of most runs."""
        if queries is self.targets:
            return 0.6
        return min(0.05, 0.2 * len(queries) / len(self.targets))

    def _measure(self, queries: Floats, candidates: Ints) -> Floats:
        distances = np.empty(candidates.shape)
        per_query = candidates.shape[1] * queries.shape[1]
        for rows in blocks(len(queries), CACHED_VALUES // per_query):
            distances[rows] = self.metric.to_chosen(queries[rows], self.targets, candidates[rows])
        return distances

    @staticmethod
    def _rank(candidates: Ints, distances: Floats, k: int) -> Neighbors:
        """Finish sorting candidates that are in order but for ties and rounding."""
        out_of_order = distances[:, 1:] <= distances[:, :-1]
        out_of_order &= distances[:, 1:] < np.inf
        if out_of_order.any():
            rows = np.flatnonzero(out_of_order.any(axis=1))
            order = np.lexsort((candidates[rows], distances[rows]))
            order += candidates.shape[1] * rows[:, None]
            candidates[rows], distances[rows] = candidates.take(order), distances.take(order)
        return Neighbors(candidates, distances)[:, :k]

    def _rank_pairs(
        self, queries: Floats, rows: Ints, targets: Ints, k: int, known: Floats | None = None
    ) -> Neighbors:
        """Rank candidates given as (row, target) pairs: rows rising, at least k pairs each.

        `known` has their distances, if those are known to the last bit.
        """
        counts = np.bincount(rows, minlength=len(queries))
        filled = np.arange(counts.max()) < counts[:, None]
        candidates = np.zeros(filled.shape, dtype=np.intp)
        candidates[filled] = targets
        if known is None:
            distances = self._measure(queries, candidates)
        else:
            distances = np.empty(filled.shape)
            distances[filled] = known
        distances[~filled] = np.inf
        order = distances.argsort(axis=1)
        order += np.arange(0, order.size, order.shape[1])[:, None]
        return self._rank(candidates.take(order), distances.take(order), k)


class ScanSearch(Search):
    """Looks at every target. For distance matrices, which have no geometry to exploit."""

    def _fill(self, queries: Floats, found: Found) -> None:
        def scan(rows: slice) -> None:
            distances = self.metric.pairwise(queries[rows], self.targets)
            kth = np.partition(distances, found.k - 1, axis=1)[:, found.k - 1, None]
            row, column = np.nonzero(distances <= kth)
            found[rows] = self._rank_pairs(queries[rows], row, column, found.k)

        size = 4 * CACHED_VALUES // len(self.targets)
        parallel_map(scan, blocks(len(queries), size), self._share(queries))

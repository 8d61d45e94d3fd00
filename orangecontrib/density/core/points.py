"""Rows as points: distinct, sorted by value, and searchable."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from .arrays import Bools, Floats, Ints
from .distances import COORDINATE_METRICS, Metric, Minkowski, Precomputed, unit_vectors
from .distinct import rank_matrix_rows, rank_rows
from .limits import check_arcs, check_table
from .neighbors import Neighbors, ScanSearch, Search
from .parallel import blocks
from .search.patch_search import PatchSearch
from .search.screen_search import ScreenSearch
from .search.tree_search import TreeSearch

METRICS = (*COORDINATE_METRICS, "precomputed")
MAX_TREE_COLUMNS = 6
_ROOMY_ARCS = 60_000_000
_RESULTS_AT_ONCE = 2_000_000
_SAFE_EXPONENT = 200  # beyond 2**200 or 2**-200, squares and their inverses leave float64
LEAST_DISTANCE = 1e-100  # between distinct points, so that densities stay finite


@dataclass(frozen=True, eq=False)
class Points:
    """The distinct rows in an order that shuffling cannot change. Ties go to the lower index."""

    values: Floats
    counts: Ints  # rows per point
    of_row: Ints  # the point of each row
    first_row: Ints  # the first row of each point
    metric: Metric
    exponent: int = 0  # values are the rows times 2**-exponent; 0 but for extreme magnitudes
    given_weights: Floats | None = None
    _widest: list[Neighbors] = field(default_factory=list, init=False, repr=False)
    _widest_order: list[Ints] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def from_rows(
        cls, rows: Floats, metric: str = "euclidean", weights: Floats | None = None
    ) -> Self:
        """Collapse finite rows, or with "precomputed" the rows of a distance matrix.

        `weights` count `as_copies`. A row of weight 0 is no point, and goes with the nearest one.
        """
        rows = np.asarray(rows, dtype=float)
        if weights is not None and not weights.all():
            kept = np.flatnonzero(weights)
            part = rows[np.ix_(kept, kept)] if metric == "precomputed" else rows[kept]
            points = cls.from_rows(part, metric, weights[kept])
            points = replace(points, first_row=kept[points.first_row])
            return replace(points, of_row=points.locate(rows)[0])
        formula: Metric
        magnitude = int(np.frexp(max(rows.max(), -rows.min()))[1])
        exponent = magnitude if abs(magnitude) > _SAFE_EXPONENT and metric != "cosine" else 0
        if metric == "precomputed":
            rows = np.ldexp(rows, -exponent) if exponent else rows
            formula, of_row = Precomputed(rows), rank_matrix_rows(rows)
            rows = np.arange(len(rows), dtype=float)[:, None]
        else:
            check_table(*rows.shape)
            formula = COORDINATE_METRICS[metric]
            rows = _placed(rows, formula, exponent)
            of_row = rank_rows(rows)
        counts = np.bincount(of_row)
        first_row = np.full(len(counts), len(rows))
        np.minimum.at(first_row, of_row, np.arange(len(rows)))
        if weights is not None:
            copies = as_copies(weights)
            is_whole, weights = copies is weights, np.bincount(of_row, copies).astype(float)
            if not is_whole:  # fewer digits hide the order of the sums
                weights = weights.astype(np.float32).astype(float)
        values = rows.take(first_row, axis=0)
        return cls(values, counts, of_row, first_row, formula, exponent, weights)

    def __len__(self) -> int:
        return len(self.values)

    def __reduce__(self) -> tuple[Any, ...]:
        # The search index and the neighbors are large, and quick to find again.
        return type(self), tuple(getattr(self, part.name) for part in fields(self) if part.init)

    @property
    def n_rows(self) -> int:
        return len(self.of_row)

    @cached_property
    def weights(self) -> Floats:
        """How many rows each point counts as wherever repeats count."""
        return self.counts.astype(float) if self.given_weights is None else self.given_weights

    @property
    def is_angular(self) -> bool:
        return self.metric == COORDINATE_METRICS["cosine"]

    @property
    def has_coordinates(self) -> bool:
        return isinstance(self.metric, Minkowski)

    @property
    def has_few_columns(self) -> bool:
        """If so, a search costs in proportion to k. If not, further neighbors are cheap."""
        return self.has_coordinates and self.values.shape[1] <= MAX_TREE_COLUMNS

    @property
    def roomy_width(self) -> int:
        """How many neighbors per point may be kept merely because they could save time."""
        return _ROOMY_ARCS // len(self)

    def distances(self, origins: Ints, targets: Ints) -> Floats:
        """Return d(origins[i], targets[i]); `targets` may have several columns."""
        chosen = targets if targets.ndim == 2 else targets[:, None]
        measured = self.metric.to_chosen(self.values.take(origins, axis=0), self.values, chosen)
        return measured.reshape(targets.shape)

    @cached_property
    def search(self) -> Search:
        return make_search(self.metric, self.values)

    @property
    def known_neighbors(self) -> Neighbors | None:
        """The widest table found so far, with each point first in its own list."""
        return self._widest[0] if self._widest else None

    def neighbors(self, k: int, include_self: bool = False) -> Neighbors:
        """Return each point's k nearest points, or all if there are fewer, as read-only views.

        The widest table so far is kept, so asking for a smaller k costs nothing.
        """
        width = min(k if include_self else k + 1, len(self))
        table = self.known_neighbors
        if table is None or table.k < width:
            check_arcs(len(self), k if k < len(self) else width)
            table = _self_first(self.search.nearest(self.values, width), np.arange(len(self)))
            self._widest[:] = [table]
        return table[:, 0 if include_self else 1 : width]

    def neighbor_order(self, k: int) -> Ints:
        """Return only the indices of `neighbors(k)`. The widest of these is kept too."""
        width = min(k + 1, len(self))
        if (table := self.known_neighbors) is not None and table.k >= width:
            return table.indices[:, 1:width]
        if not self._widest_order or self._widest_order[0].shape[1] < width:
            check_arcs(len(self), min(k, len(self)))
            order = self.search.order(self.values, width)
            self._widest_order[:] = [_with_self_first(order, np.arange(len(self)))]
        return self._widest_order[0][:, 1:width]

    def neighbor_order_of(self, owners: Ints, k: int, among: Ints) -> Ints:
        """Return only the indices of `neighbors_of`."""
        search = make_search(self.metric, self.values.take(among, axis=0))
        order = search.order(self.values.take(owners, axis=0), k + 1)
        for block in blocks(len(order), _RESULTS_AT_ONCE // (k + 1)):
            order[block] = among.take(order[block])
        return _with_self_first(order, owners)[:, 1:]

    def neighbors_of(self, owners: Ints, k: int, among: Ints | None = None) -> Neighbors:
        """Return the k nearest other points of a few points, which must be in `among`."""
        return _self_first(self.nearest(owners, k + 1, among), owners)[:, 1:]

    def nearest(self, queries: Ints, k: int = 1, among: Ints | None = None) -> Neighbors:
        """Return the k points nearest to each query point, itself included if it is eligible.

        `among` lists the eligible points in rising order; by default all are.
        """
        return self._finder(among)(queries, k)

    def widen(
        self,
        queries: Ints,
        k: int,
        settle: Callable[[Ints, Neighbors], Bools],
        among: Ints | None = None,
    ) -> None:
        """Give `settle` ever longer lists, from k up, until it marks a query or has seen all."""
        find, n_eligible = self._finder(among), len(self if among is None else among)
        while len(queries):
            parts = (queries[block] for block in blocks(len(queries), _RESULTS_AT_ONCE // k))
            settled = np.concatenate([settle(part, find(part, k)) for part in parts])
            queries, k = queries[~settled & (k < n_eligible)], 4 * k

    def _finder(self, among: Ints | None) -> Callable[[Ints, int], Neighbors]:
        if among is None:
            return lambda queries, k: self.search.nearest(self.values.take(queries, axis=0), k)
        search, numbers = (
            make_search(self.metric, self.values.take(among, axis=0)),
            among.astype(np.int32),
        )

        def find(queries: Ints, k: int) -> Neighbors:
            found = search.nearest(self.values.take(queries, axis=0), k)
            return Neighbors(numbers.take(found.indices), found.distances)

        return find

    def locate(self, rows: Floats) -> tuple[Ints, Floats]:
        """Return each new row's nearest point and the distance to it.

        Without coordinates, a new row holds its distances to the training rows.
        """
        if not self.has_coordinates:
            distances = rows[:, self.first_row]
            return distances.argmin(axis=1), np.ldexp(distances.min(axis=1), -self.exponent)
        found = self.around(rows, 1)
        return found.indices[:, 0], found.distances[:, 0]

    def around(self, rows: Floats, k: int) -> Neighbors:
        """Return the k points nearest to each new row of coordinates."""
        farthest = 2.0 ** (2 * _SAFE_EXPONENT)
        with np.errstate(over="ignore"):
            placed = _placed(rows, self.metric, self.exponent).clip(-farthest, farthest)
        return self.search.nearest(np.ascontiguousarray(placed), k)

    def as_rows(self, values: Floats) -> Floats:
        """Return rows that would be placed at these values."""
        if self.is_angular:
            return values[:, :-1]
        return np.ldexp(values, self.exponent) if self.exponent else values


def as_copies(weights: Floats) -> Floats:
    """Whole weights count as so many copies of a row, and others are scaled to a mean of 1."""
    return weights if np.array_equal(weights, weights.round()) else weights / weights.mean()


def make_search(metric: Metric, targets: Floats) -> Search:
    """Return the fastest exact search for these targets."""
    if not isinstance(metric, Minkowski):
        return ScanSearch(metric, targets)
    if metric.power == 2 and targets.shape[1] > MAX_TREE_COLUMNS and len(targets):
        return ScreenSearch(metric, targets)
    if metric.power == 2 and targets.shape[1] == 2:
        return PatchSearch(metric, targets)
    return TreeSearch(metric, targets)


def _placed(rows: Floats, metric: Metric, exponent: int) -> Floats:
    if metric == COORDINATE_METRICS["cosine"]:
        return unit_vectors(rows)
    return np.ldexp(rows, -exponent) if exponent else rows


def _self_first(table: Neighbors, owners: Ints) -> Neighbors:
    if table.k > 1 and table.distances[:, 1].min() < LEAST_DISTANCE:
        np.maximum(table.distances[:, 1:], LEAST_DISTANCE, out=table.distances[:, 1:])
    table.distances.flags.writeable = False
    return Neighbors(_with_self_first(table.indices, owners), table.distances)


def _with_self_first(lists: Ints, owners: Ints) -> Ints:
    """Put each point first in its own list, even if another distance underflowed to 0."""
    for row in np.flatnonzero(lists[:, 0] != owners):
        others = lists[row][lists[row] != owners[row]]
        lists[row] = [owners[row], *others[: lists.shape[1] - 1]]
    lists.flags.writeable = False
    return lists

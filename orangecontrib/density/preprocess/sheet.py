"""A table's columns as they are stored, whether they came from Orange or from pandas."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, issparse

from ..core.arrays import Floats, Ints
from ..core.limits import check_table, check_weights
from ..core.parallel import CACHED_VALUES, blocks, parallel_map
from ..core.points import as_copies
from .options import WEIGHT, FeatureOptions

#: The categories of a column that is either ticked or blank.
TICKS = (("1",), ("1.0",), ("x",), ("X",))
DAY = 86_400  # seconds
FEW_LEVELS = 10  # so many different values may well be a set of categories
ROWS_SAMPLED = 5_000  # enough to tell how columns behave
_NO_WEIGHT = 2.0**-30  # in place of 0, so that a cluster of such rows still has figures


class Header(NamedTuple):
    name: str
    categories: tuple[str, ...] | None = None  # the values are positions among these
    has_date: bool = False  # with either of these two, the values are seconds since 1970
    has_clock: bool = False
    is_ordered: bool = False  # whether the categories run from low to high
    #: For one choice among those that another column lists: that column, its separator, the choice.
    choice: tuple[str, str, str] | None = None

    @property
    def source(self) -> str:
        """The name of the stored column that this one is read from."""
        return self.choice[0] if self.choice else self.name

    @property
    def is_time(self) -> bool:
        return self.has_date or self.has_clock

    @property
    def is_category(self) -> bool:
        return self.categories is not None

    @property
    def is_number(self) -> bool:
        return not (self.is_category or self.is_time)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A matrix, dense or sparse, with a header for each column. Free text stands beside it."""

    headers: tuple[Header, ...]
    values: Any
    texts: Mapping[str, np.ndarray] = field(default_factory=dict)
    weights: Floats | None = None
    outcome: "Sheet | None" = None  # of one column, which only one view reads

    def __len__(self) -> int:
        return int(self.values.shape[0])

    def __getitem__(self, rows: Ints | slice) -> Self:
        texts = {name: cells[rows] for name, cells in self.texts.items()}
        weights = None if self.weights is None else self.weights[rows]
        outcome = None if self.outcome is None else self.outcome[rows]
        return replace(
            self, values=self._by_row[rows], texts=texts, weights=weights, outcome=outcome
        )

    @property
    def names(self) -> list[str]:
        return [*self.position, *self.texts]

    @cached_property
    def position(self) -> dict[str, int]:
        return {header.name: index for index, header in enumerate(self.headers)}

    @cached_property
    def _by_row(self) -> Any:
        return csr_array(self.values) if issparse(self.values) else self.values

    def column(self, name: str) -> Floats:
        return self.dense([self.position[name]])[:, 0]

    def dense(self, columns: Sequence[int] | Ints) -> Floats:
        """Return a copy, stored by column. Infinite values are given as missing."""
        return self.converted(columns, lambda values: values, "F")

    def converted(
        self,
        columns: Sequence[int] | Ints,
        convert: Callable[[Floats], Floats],
        order: Literal["C", "F"] = "C",
    ) -> Floats:
        """Convert dense blocks of rows, which spares a copy of the whole."""
        width, places = convert(np.empty((0, len(columns)))).shape[1], np.asarray(columns, np.intp)
        check_table(len(self), width)
        matrix, values = self._by_row, np.empty((len(self), width), order=order)

        def read(rows: slice) -> None:
            part = matrix[rows]
            part = part[:, places].toarray() if issparse(part) else part.take(places, 1)
            values[rows] = convert(np.where(np.isinf(part), np.nan, part).astype(float, copy=False))

        parallel_map(read, blocks(len(self), CACHED_VALUES // max(1, width)), 0.02)
        return values

    def sparse(self, columns: Sequence[int] | Ints) -> csr_array:
        """Return a copy that stores neither zeros nor gaps, which a pivot table has for 0."""
        matrix = self.values
        if not issparse(matrix):
            ticks = [header.categories in TICKS for header in self.headers]
            matrix = np.where(np.isnan(matrix), 0, matrix + ticks)
        values = csr_array(matrix, dtype=float)[:, np.asarray(columns, dtype=np.intp)]
        values.sum_duplicates()
        values.data[~np.isfinite(values.data)] = 0
        values.eliminate_zeros()
        return values

    def row_weights(self, options: FeatureOptions) -> Floats | None:
        """Return the product of the rows' own weights and of the weight columns; 0 for a gap."""
        roles = {each.column: each.role for each in options.overrides}
        named = (name for name, role in roles.items() if role == WEIGHT and name in self.position)
        given = [self.column(n) for n in named if not self.headers[self.position[n]].is_category]
        if self.weights is not None:
            given.append(self.weights)
        if not given:
            return None
        weights = np.nan_to_num(np.stack(given), posinf=0).prod(axis=0)
        check_weights(weights)
        return weights

    def row_copies(self, options: FeatureOptions) -> Floats | None:
        """Return how many rows each one counts as in a description."""
        weights = self.row_weights(options)
        return None if weights is None else np.maximum(as_copies(weights), _NO_WEIGHT)


def row_keys(features: Floats | csr_array) -> Ints:
    """Return a 64-bit hash of each row's features, the same whether they are dense or sparse."""
    matrix: Any = csr_array(features) if issparse(features) else features
    n_rows, per_row = features.shape[0], features.size // max(1, features.shape[0])

    def hash_rows(rows: slice) -> Ints:
        part = matrix[rows]
        if not issparse(part):
            return _hashed(part, np.arange(part.shape[1])).sum(axis=1)
        sums = np.append(0, _hashed(part.data, part.indices).cumsum())
        return np.diff(sums[part.indptr])

    parts = parallel_map(hash_rows, blocks(n_rows, CACHED_VALUES // max(1, per_row)), 0.01)
    return np.concatenate([np.empty(0, dtype=np.int64), *parts])


def _hashed(values: Floats, columns: Ints) -> Ints:
    """Scramble each value with its column; zeros give 0. Saved workflows hold these numbers."""
    bits = np.where(np.isfinite(values), values, np.inf).astype(float).view(np.uint64)
    bits += (columns.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    for _ in range(2):
        bits ^= bits >> 32
        bits *= np.uint64(0xD6E8FEB86659FD93)
    return (bits ^ bits >> 32).view(np.int64) * (values != 0)

"""Read a table's features, whether they are dense or sparse."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from Orange.data import Domain, Table, Variable
from scipy.sparse import csr_array, issparse

from ...core.arrays import Floats, Ints
from ...core.limits import check_table, check_weights
from ...core.parallel import CACHED_VALUES, blocks, parallel_map
from ...core.points import as_copies
from .options import WEIGHT, FeatureOptions

#: The values of a column that is either ticked or blank.
TICKS = (("1",), ("1.0",), ("x",), ("X",))
_NO_WEIGHT = 2.0**-30  # in place of 0, so that a cluster of such rows still has figures


def with_features(table: Table, domain: Domain) -> Table:
    """Return a table with the domain's features. Orange's own way makes a sparse table dense."""
    own, wanted = table.domain.attributes, domain.attributes
    if len(own) == len(wanted) and all(map(_is_same, own, wanted)):
        return table
    position = {variable.name: index for index, variable in enumerate(own)}
    if not all(v.name in position and _is_same(own[position[v.name]], v) for v in wanted):
        return table.transform(domain)
    return Table.from_numpy(domain, table.X[:, [position[variable.name] for variable in wanted]])


def _is_same(own: Variable, wanted: Variable) -> bool:
    # Equal variables may still list their categories in another order.
    return own is wanted or (own == wanted and (not own.is_discrete or own.values == wanted.values))


def dense_columns(table: Table, columns: Sequence[int] | Ints) -> Floats:
    """Return a copy, stored by column. Infinite values are given as missing."""
    return converted_columns(table, columns, lambda values: values, "F")


def converted_columns(
    table: Table,
    columns: Sequence[int] | Ints,
    convert: Callable[[Floats], Floats],
    order: Literal["C", "F"] = "C",
) -> Floats:
    """Convert dense blocks of rows, which spares a copy of the whole."""
    width, columns = convert(np.empty((0, len(columns)))).shape[1], np.asarray(columns, np.intp)
    check_table(len(table), width)
    matrix = table.X.tocsr() if issparse(table.X) else table.X
    values = np.empty((len(table), width), order=order)

    def read(rows: slice) -> None:
        part = (
            matrix[rows][:, columns].toarray()
            if issparse(matrix)
            else matrix[rows].take(columns, 1)
        )
        values[rows] = convert(np.where(np.isinf(part), np.nan, part).astype(float, copy=False))

    parallel_map(read, blocks(len(table), CACHED_VALUES // max(1, width)), 0.02)
    return values


def sparse_columns(table: Table, columns: Sequence[int] | Ints) -> csr_array:
    """Return a copy that stores neither zeros nor missing values, which a pivot table has for 0."""
    matrix = table.X
    if not issparse(matrix):
        ticks = [v.is_discrete and v.values in TICKS for v in table.domain.attributes]
        matrix = np.where(np.isnan(matrix), 0, matrix + ticks)
    values = csr_array(matrix, dtype=float)[:, np.asarray(columns, dtype=np.intp)]
    values.sum_duplicates()
    values.data[~np.isfinite(values.data)] = 0
    values.eliminate_zeros()
    return values


def row_weights(table: Table, options: FeatureOptions) -> Floats | None:
    """Return the product of the table's own weights and of its weight columns; 0 for a gap."""
    roles = {each.column: each.role for each in options.overrides}
    features = enumerate(table.domain.attributes if roles else ())
    columns = [place for place, v in features if roles.get(v.name) == WEIGHT and v.is_continuous]
    given = [*dense_columns(table, columns).T, *[table.W] * table.has_weights()]
    if not given:
        return None
    weights = np.prod(np.nan_to_num(given, posinf=0), axis=0)
    check_weights(weights)
    return weights


def row_copies(table: Table, options: FeatureOptions) -> Floats | None:
    """Return how many rows each one counts as in a description."""
    weights = row_weights(table, options)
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

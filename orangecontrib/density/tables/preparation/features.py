"""Read a table's features, whether they are dense or sparse."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from Orange.data import Domain, Table, Variable
from scipy.sparse import csr_array, issparse

from ...core.arrays import Floats, Ints
from ...core.limits import check_table
from ...core.parallel import CACHED_VALUES, blocks, parallel_map

#: The values of a column that is either ticked or blank.
TICKS = (("1",), ("1.0",), ("x",), ("X",))


def with_features(table: Table, domain: Domain) -> Table:
    """Return a table with the domain's features. Orange's own way makes a sparse table dense."""
    own, wanted = table.domain.attributes, domain.attributes
    if len(own) == len(wanted) and all(map(_is_same, own, wanted)):
        return table
    position = {variable.name: index for index, variable in enumerate(own)}
    if not all(v.name in position and _is_same(own[position[v.name]], v) for v in wanted):
        return table.transform(domain)
    return Table.from_numpy(domain, table.X[:, [position[variable.name] for variable in wanted]])


def with_numbers_restored(table: Table, domain: Domain) -> Table:
    """Orange reads a batch with only 0 and 1 in a column as categories. Make them numbers again."""
    numeric = {variable.name: variable for variable in domain.attributes if variable.is_continuous}
    features = list(table.domain.attributes)
    misread = [
        i
        for i, own in enumerate(features)
        if own.is_discrete
        and own.name in numeric
        and {*own.values} <= {"0", "1", "2", "0.0", "1.0", "2.0"}
    ]
    if not misread or issparse(table.X):
        return table
    values = table.X.copy()
    for i in misread:
        numbers = np.array([*map(float, features[i].values), np.nan])
        values[:, i] = numbers[np.nan_to_num(values[:, i], nan=-1).astype(np.intp)]
        features[i] = numeric[features[i].name]
    restored = Domain(features, table.domain.class_vars, table.domain.metas)
    return Table.from_numpy(restored, values, table.Y, table.metas)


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

"""Recognize rows again in a table that has changed a little, from hashes alone.

A row's key is a hash of a few named columns, with each number rounded to a cell of a grid. Of two
shifted grids, a row is saved in the one where it lies farther from any border, so that noise in the
last bits changes nothing. More keys each leave out a part of the columns, in case one is dropped.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
from Orange.data import Table, Variable
from pandas.util import hash_array
from scipy.sparse import csc_array, issparse

from ..core.arrays import Floats, Ints

# Saved workflows depend on these four, and on `_scrambled`.
_SHIFTS = 0.2929, 0.7071  # of the grids, in cells; no round number lies near a border
_PARTS = 6
_FINER = 6  # bits, with which the columns that remain make up for a part that is left out
_KEY_BYTES = 5

_WIDTHS = 6, 24, 96, 1024  # columns; the fewest that tell the rows apart are used
_BITS = 12, 16, 20, 24  # of a column's spread; likewise
_ROWS_TRIED, _VALUES_TRIED = 20_000, 1_000_000
_CONFUSED = 0.001  # of the rows may share a key with a different one
_LEAST_FOUND = 0.25  # of the marked rows that a table of its size could hold
_LARGEST_WHOLE = 2**40

#: For each column, the hash of its name and the power of two that is its cells' width.
Grid = tuple[tuple[int, int], ...]
Columns = dict[str, Floats]


class RowMarks(NamedTuple):
    n_rows: int  # of their table
    grid: Grid
    keys: Ints  # per marked row, one of all columns and one without each part
    tags: Ints  # per marked row, a number below 65,536 for the owner's use

    @property
    def text(self) -> str:
        keys = self.keys.astype("<i8", order="C")[..., None].view(np.uint8)[..., :_KEY_BYTES]
        names, steps = np.array(self.grid, dtype=np.int64).reshape(-1, 2).T
        parts = names.astype("<u4"), steps.astype("<i2"), keys, self.tags.astype("<u2")
        return ".".join([str(self.n_rows), *(b64encode(part.tobytes()).decode() for part in parts)])

    @classmethod
    def read(cls, text: str) -> Self:
        n_rows, *parts = text.split(".")
        types = zip(parts, ("<u4", "<i2", "u1", "<u2"), strict=True)
        names, steps, keys, tags = (np.frombuffer(b64decode(p), t).astype(int) for p, t in types)
        keys = keys.reshape(len(tags), -1, _KEY_BYTES) @ 256 ** np.arange(_KEY_BYTES)
        return cls(int(n_rows), tuple(zip(names.tolist(), steps.tolist(), strict=True)), keys, tags)


class Recognizer:
    """Knows a table's rows by their features, or else their texts, or else by `last_resort`."""

    def __init__(
        self, table: Table, last_resort: Callable[[], Columns], without: Variable | None = None
    ) -> None:
        self._table, self.n_rows = table, len(table)
        features = enumerate(table.domain.attributes)
        self._features = {_hash(v.name): i for i, v in features if v is not without}
        others = {} if self._features else _texts(table) or last_resort()
        self._others = {_hash(name): values for name, values in others.items()}
        self._indexes: dict[tuple[Grid, int], tuple[Ints, Ints]] = {}

    def mark(self, rows: Ints, tags: Ints) -> RowMarks:
        grid, margins = self._grid, np.ones((len(_SHIFTS), len(rows)))
        columns = self._columns([name for name, _ in grid], rows)
        for name, step in grid:
            with np.errstate(all="ignore"):
                within = np.add.outer(_SHIFTS, np.ldexp(columns[name], -step)) % 1
            margins = np.fmin(margins, np.minimum(within, 1 - within))
        n_views = 1 + min(len(grid), _PARTS)
        views = [_keys(_view(grid, view), columns.get, len(rows)) for view in range(n_views)]
        keys = np.stack(views, axis=-1)[margins.argmax(axis=0), np.arange(len(rows))]
        return RowMarks(self.n_rows, grid, keys, tags)

    def find(self, marks: RowMarks) -> list[Ints] | None:
        """Return for each marked row those here that equal it, or None if this is other data."""
        absent = [place for place, (name, _) in enumerate(marks.grid) if not self._has(name)]
        if 2 * len(absent) > len(marks.grid):
            return None
        views = [0, *sorted({1 + place % _PARTS for place in absent})]
        found = max((self._matches(marks, view) for view in views), key=_count_found)
        least = _LEAST_FOUND * len(found) * min(1, self.n_rows / marks.n_rows)
        return found if _count_found(found) >= max(least, min(2, len(found))) else None

    def order(self, grid: Grid) -> tuple[Ints, str]:
        """Sort the rows by value, near ones together. The text is equal only for the same rows."""
        keys, rows = self._index(grid, 0)
        is_first = rows < self.n_rows
        keys, rows = keys[is_first], rows[is_first]
        places = np.zeros(len(rows))
        for name, step in grid[:2]:
            if (values := self._column(name, rows)) is not None:
                cells = np.nan_to_num(_cells(values, step, _SHIFTS[0]), posinf=0) / 2
                places = 512 * places + (cells - cells.min()) // (np.ptp(cells) / 511 or 1)
        return rows[places.argsort(kind="stable")], f"{len(keys)}-{keys.sum():x}"

    def _matches(self, marks: RowMarks, view: int) -> list[Ints]:
        keys, rows = self._index(marks.grid, view)
        starts, ends = (keys.searchsorted(marks.keys[:, view], side) for side in ("left", "right"))
        ranges = list(zip(starts.tolist(), ends.tolist(), strict=True))
        found = {each: rows[slice(*each)] % self.n_rows for each in set(ranges)}
        return [found[each] for each in ranges]

    def _index(self, grid: Grid, view: int) -> tuple[Ints, Ints]:
        """The sorted keys of all rows in both grids, and where each came from."""
        if (grid, view) not in self._indexes:
            keys = _keys(_view(grid, view), self._column, self.n_rows).ravel()
            order = keys.argsort(kind="stable")
            self._indexes[grid, view] = keys[order], order
        return self._indexes[grid, view]

    def _has(self, name: int) -> bool:
        return name in self._features or name in self._others

    @cached_property
    def _matrix(self) -> Any:
        return csc_array(self._table.X) if issparse(self._table.X) else self._table.X

    def _columns(self, names: list[int], rows: Ints) -> dict[int, Floats]:
        return {n: values for n in names if (values := self._column(n, rows)) is not None}

    def _column(self, name: int, rows: Ints | slice = slice(None)) -> Floats | None:
        """A category is given as a hash of its name, since its number depends on the others."""
        if name not in self._features:
            return self._others[name][rows] if name in self._others else None
        index, matrix = self._features[name], self._matrix
        values = matrix[:, [index]].toarray()[rows, 0] if issparse(matrix) else matrix[rows, index]
        if not (variable := self._table.domain.attributes[index]).is_discrete:
            return values.astype(float, copy=False)
        codes = np.array([*map(_hash, variable.values), np.nan])
        return codes[np.nan_to_num(values, nan=-1).astype(np.intp)]

    @cached_property
    def _grid(self) -> Grid:
        width = min(len(self._features) or 1, _WIDTHS[-1])
        rows = some_of(np.arange(self.n_rows), min(_ROWS_TRIED, _VALUES_TRIED // width))
        columns = self._columns(self._most_varied(rows), rows)

        def count(grid: Grid) -> int:
            return len(np.unique(_keys(grid, columns.get, len(rows))[0]))

        grids = list(self._grids(columns))
        enough = count(grids[-1]) * (1 - _CONFUSED * len(rows) / self.n_rows)
        return next(grid for grid in grids if count(grid) >= enough)

    def _most_varied(self, rows: Ints) -> list[int]:
        if not self._features:
            return list(self._others)
        if issparse(self._matrix):
            variety = np.diff(self._matrix.indptr)
        else:
            ordered = np.sort(np.nan_to_num(self._matrix[rows]), axis=0)
            variety = (ordered[1:] != ordered[:-1]).sum(axis=0)
        return sorted(self._features, key=lambda n: -variety[self._features[n]])[: _WIDTHS[-1]]

    def _grids(self, columns: dict[int, Floats]) -> Iterator[Grid]:
        """Ever wider and finer ones."""
        spreads = {name: _spread(values) for name, values in columns.items()}
        # The noise in a late principal component is as large as that in the first.
        attributes = self._table.domain.attributes
        derived = [n for n, i in self._features.items() if attributes[i].compute_value is not None]
        powers = {name: power for name in derived if (power := spreads.get(name)) is not None}
        spreads |= dict.fromkeys(powers, max(powers.values(), default=0))
        grids = (
            tuple((n, 0 if p is None else p - bits) for n, p in list(spreads.items())[:width])
            for width in _WIDTHS
            for bits in _BITS
        )
        return iter(dict.fromkeys(grids))


def some_of(rows: Ints, count: int) -> Ints:
    if len(rows) <= count:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, count, replace=False, shuffle=False))


def _count_found(found: list[Ints]) -> int:
    return sum(len(rows) > 0 for rows in found)


def _texts(table: Table) -> Columns:
    """A column that only numbers the rows would match any table."""
    numbers = [str(row + 1) for row in range(len(table))]
    texts = {v.name: table.get_column(v).astype(str) for v in table.domain.metas if v.is_string}
    return {
        name: (hash_array(values.astype(object)) % _LARGEST_WHOLE).astype(float)
        for name, values in texts.items()
        if values.tolist() != numbers
    }


def _spread(values: Floats) -> int | None:
    """Return it as a power of two, or None for whole numbers, which have a cell each."""
    values = values[np.isfinite(values) & (values != 0)]
    if not len(values):
        return 0
    largest = np.abs(values).max()
    if largest < _LARGEST_WHOLE and not (values % 1).any():
        return None
    low, high = np.quantile(values / 2, [0.1, 0.9])
    return int(np.frexp(high - low or largest)[1])


def _view(grid: Grid, view: int) -> Grid:
    kept = (column for place, column in enumerate(grid) if 1 + place % _PARTS != view)
    return tuple((name, step - _FINER) for name, step in kept) if view else grid


def _cells(values: Floats, step: int, shift: float) -> Floats:
    with np.errstate(over="ignore"):
        return np.where(np.isfinite(values), np.floor(np.ldexp(values, -step) + shift), np.inf)


def _keys(grid: Grid, read: Callable[[int], Floats | None], n_rows: int) -> Ints:
    """Return a line of keys for each shift. An absent column, such as a word, counts as zeros."""
    sums = np.zeros((len(_SHIFTS), n_rows), dtype=np.uint64)
    for name, step in grid:
        if (values := read(name)) is None:
            continue
        rows = slice(None) if values.all() else np.flatnonzero(values)
        for line, shift in zip(sums, _SHIFTS, strict=True):
            cells = _cells(values[rows], step, shift)
            line[rows] += _scrambled(cells.view(np.uint64) + np.uint64(name)) * (cells != 0)
    sums += np.arange(1, len(sums) + 1, dtype=np.uint64)[:, None]
    return (_scrambled(sums) >> np.uint64(64 - 8 * _KEY_BYTES)).astype(np.int64)


def _scrambled(bits: np.ndarray) -> np.ndarray:
    for _ in range(3):
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(0xD6E8FEB86659FD93)
    return bits


def _hash(name: str) -> int:
    return crc32(name.encode(errors="replace"))

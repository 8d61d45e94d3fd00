"""A widget's input, ready to cluster and to draw."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from Orange.data import Domain, StringVariable, Table, Variable
from Orange.misc import DistMatrix

from ..core.arrays import Floats, Ints
from ..core.limits import InputError
from ..core.points import Points
from ..core.projection import landmark_scaling, principal_components
from ..wording import counted
from .encoding import Encoding
from .options import DEFAULTS, FeatureOptions


@dataclass(frozen=True, eq=False)
class Picture:
    """Where to draw each point, and what the two axes show."""

    positions: Floats
    titles: tuple[str, str]
    variables: tuple[Variable | None, Variable | None] = (None, None)


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    rows: Ints  # the rows of the table that are clustered; estimators count only these
    points: Points
    options: FeatureOptions
    encoding: Encoding | None  # None for a distance matrix

    @classmethod
    def from_table(cls, table: Table, options: FeatureOptions = DEFAULTS) -> Self:
        encoding = Encoding.fit(table, options)
        values, known = encoding.apply(table)
        points = Points.from_rows(values if known.all() else values[known], options.metric)
        return cls(table, np.flatnonzero(known), points, options, encoding)

    @classmethod
    def from_distances(cls, matrix: DistMatrix, table: Table | None = None) -> Self:
        """Cluster by the matrix. The output's rows are those of `table` or the matrix's own."""
        if not matrix.size:
            raise InputError("The distance matrix is empty.")
        items = _items(matrix)
        if table is not None and len(table) != len(matrix):
            raise InputError(
                f"Data has {counted(len(table), 'row')} but Distances has {len(matrix):,}. "
                "Disconnect one of them."
            )
        if table is not None and items is matrix.row_items:
            _check_same_rows(table, items)
        points = Points.from_rows(np.asarray(matrix), "precomputed")
        table = items if table is None else table
        return cls(
            table, np.arange(len(matrix)), points, FeatureOptions(metric="precomputed"), None
        )

    @property
    def summary(self) -> str:
        return self.encoding.summary if self.encoding else "Distances are used as given."

    @property
    def warnings(self) -> tuple[str, ...]:
        found = self.encoding.warnings if self.encoding else ()
        if len(self.points) == 1 < len(self.rows):
            found = (*found, "All rows are identical.")
        if n_empty := len(self.table) - len(self.rows):
            return (*found, f"No cluster for {counted(n_empty, 'row')} without any known value.")
        return found

    @cached_property
    def picture(self) -> Picture:
        if self.encoding is None:
            return Picture(landmark_scaling(self.points), ("MDS axis 1", "MDS axis 2"))
        features = self.encoding.domain.attributes
        if len(features) > 2 or any(codes.shape[1] > 1 for codes in self.encoding.codes):
            titles = ("Principal component 1", "Principal component 2")
            return Picture(principal_components(self.points.values), titles)
        columns = [self._column(variable) for variable in features]
        if len(columns) == 1:
            spread = np.random.default_rng(0).random(len(self.points))
            titles = (features[0].name, "Random spread")
            return Picture(np.column_stack([columns[0], spread]), titles, (features[0], None))
        return Picture(np.column_stack(columns), (features[0].name, features[1].name), features)

    def _column(self, variable: Variable) -> Floats:
        """Return a feature's value at each point, in the user's own unit."""
        column = self.table.get_column(variable)[self.rows]
        known = np.isfinite(column)
        mean = (column[known] / known.sum()).sum()
        return np.where(known, column, mean)[self.points.first_row]

    @cached_property
    def fingerprint(self) -> str:
        """Equal only if point numbers mean the same, however the rows are ordered."""
        content = self.points.values
        if not self.points.has_coordinates:
            content = self.points.metric.pairwise(content[:2], content)
        return hashlib.sha256((content + 0.0).data).hexdigest()

    def describe(self, point: int) -> list[str]:
        """Return lines that name a point's row: its number, its names and its class."""
        row, domain = int(self.rows[self.points.first_row[point]]), self.table.domain
        copies = int(self.points.counts[point]) - 1
        title = f"Row {row + 1:,}" + (f" and {counted(copies, 'identical row')}" if copies else "")
        names = [variable for variable in domain.metas if variable.is_string][:2]
        instance = self.table[row]
        shown = (*names, *domain.class_vars[:1])
        return [title, *(f"{var.name}: {str(instance[var])[:80]}" for var in shown)]


def _check_same_rows(table: Table, items: Table) -> None:
    if np.isin(table.ids, items.ids).any() and not np.array_equal(table.ids, items.ids):
        raise InputError("Data and Distances hold different rows or orders. Disconnect Data.")


def _items(matrix: DistMatrix) -> Table:
    items = matrix.row_items
    if isinstance(items, Table):
        if matrix.axis == 1 and len(items) == len(matrix):
            return items
        items = [variable.name for variable in items.domain.attributes]
    if items is None or len(items) != len(matrix):
        items = range(1, len(matrix) + 1)
    names = np.array([[str(item)] for item in items], dtype=object)
    domain = Domain([], metas=[StringVariable("Item")])
    return Table.from_numpy(domain, np.empty((len(names), 0)), metas=names)

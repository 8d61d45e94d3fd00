"""Decide which features of a table can be used, and word what is done with them."""

import numpy as np
from Orange.data import Table
from scipy.sparse import issparse

from ..core.arrays import Floats, Ints
from ..core.limits import InputError, check_table
from ..wording import counted, listed
from .features import map_features
from .options import SCALINGS
from .scaling import NumericScale, rounded
from .unusable import (
    first_spellings,
    holds_misread_numbers,
    is_identifier,
    look_alikes,
    numbers_in_text_metas,
)


class ColumnProfile:
    """Which features of a table can be used, and why the others cannot."""

    def __init__(self, table: Table) -> None:
        check_table(len(table), 1)
        if not len(table):
            raise InputError("The data has no rows.")
        self.table = table
        self.misread = numbers_in_text_metas(table)
        self.identifiers: list[str] = []
        self.typos: list[str] = []
        variables = table.domain.attributes
        columns = np.arange(len(variables))
        if issparse(table.X):  # most columns of a sparse table may be empty
            columns = np.unique(table.X.nonzero()[1])
            columns = columns if len(columns) else np.arange(min(1, len(variables)))
        check_table(len(table), len(columns))
        self.low, self.high, self.n_known = self._extents(columns)

        varying = self.low / 2 < self.high / 2
        # If nothing varies, the rows are identical, which is one cluster and no error.
        usable = np.flatnonzero(varying if varying.any() else self.n_known > 0)
        self.numeric = np.array([i for i in usable if variables[i].is_continuous], dtype=np.intp)
        self.frequencies: dict[int, Ints] = {}
        for i in usable:
            if variables[i].is_discrete:
                self._survey_categories(i)
        self.n_constant = len(variables) - len(usable)
        if not len(self.numeric) and not self.frequencies:
            advice = self.warnings() or ["Move at least one column with values to the features."]
            raise InputError(" ".join(["The data has no usable features.", *advice]))

    def _extents(self, columns: Ints) -> tuple[Floats, Floats, Ints]:
        def measure(_: slice, part: Floats) -> Floats:
            n_known = len(part) - np.isnan(part).sum(axis=0)
            return np.array([np.fmin.reduce(part), np.fmax.reduce(part), n_known])

        parts = np.array(map_features(self.table, columns, measure))
        low, high, n_known = np.zeros((3, self.table.X.shape[1]))
        low[columns], high[columns] = np.fmin.reduce(parts[:, 0]), np.fmax.reduce(parts[:, 1])
        n_known[columns] = parts[:, 2].sum(axis=0)
        return low, high, n_known.astype(np.intp)

    def _survey_categories(self, column: int) -> None:
        variable = self.table.domain.attributes[column]
        values = self.table.get_column(variable)
        counts = np.bincount(values[~np.isnan(values)].astype(int), minlength=len(variable.values))
        if holds_misread_numbers(variable):
            self.misread.append(variable.name)
        elif is_identifier(counts):
            self.identifiers.append(variable.name)
        else:
            merged = np.bincount(first_spellings(variable.values), counts, len(counts))
            self.frequencies[column] = merged.astype(np.intp)
            if pair := look_alikes([variable.values[i] for i in np.flatnonzero(counts)]):
                self.typos.append(f"{variable.name} ({listed(pair)})")

    def numeric_scale(self, scaling: str) -> NumericScale:
        low, n_known = self.low[self.numeric], self.n_known[self.numeric]
        half_range = self.high[self.numeric] / 2 - low / 2
        half_range[half_range == 0] = 1
        unfinished = NumericScale(scaling, low, half_range, low, low)

        def moments(_: slice, part: Floats) -> Floats:
            scaled = np.fmax(unfinished.to_range(part), 0)  # missing values add nothing
            return np.array([scaled.sum(axis=0), np.square(scaled).sum(axis=0)])

        mean, mean_square = np.sum(map_features(self.table, self.numeric, moments), 0) / n_known
        deviation = np.sqrt(np.where(mean_square > mean**2, mean_square - mean**2, 1))
        return NumericScale(scaling, low, half_range, rounded(mean), rounded(deviation))

    def summary(self, scaling: str) -> str:
        n_missing = (len(self.table) - self.n_known[[*self.numeric, *self.frequencies]]).sum()
        done = [
            (len(self.numeric), "numeric feature", SCALINGS[scaling]),
            (len(self.frequencies), "categorical feature", "one-hot encoded"),
            (n_missing, "missing or infinite value", "replaced by the mean"),
            (self.n_constant, "constant or empty column", "ignored"),
        ]
        return "; ".join(f"{counted(n, noun)} {what}" for n, noun, what in done if n) + "."

    def warnings(self) -> tuple[str, ...]:
        found = []
        if self.misread:
            found.append(
                f"Left out, because numbers or dates arrived as text: {listed(self.misread)}. "
                "Remove stray text and extra header lines from the file, or set its formats "
                "in CSV File Import."
            )
        if self.identifiers:
            found.append(
                f"Left out, because they have too many categories to form groups: "
                f"{listed(self.identifiers)}."
            )
        if self.typos:
            found.append(
                f"Categories that look alike count as different: {listed(self.typos)}. "
                "If they are the same, merge them in Edit Domain."
            )
        return tuple(found)

"""Give new rows of a table the clusters of those that it was prepared from."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from ..core.arrays import Floats, Ints, has_values, marked
from ..core.gaps import fill_from
from ..core.labels import NOISE
from ..core.new_rows import Prototypes
from .preparation import Preparation
from .prepared import Prepared
from .reading import selected
from .sheet import ROWS_SAMPLED, Sheet, row_keys


class RowLabeler:
    def __init__(
        self,
        preparation: Preparation,
        prototypes: Callable[[], Prototypes],
        seen: tuple[Ints, Ints] | None = None,
    ) -> None:
        """`seen` has the sorted keys of the clustered rows, and their labels."""
        self.preparation, self._find_prototypes, self.seen = preparation, prototypes, seen

    @classmethod
    def of(cls, prepared: Prepared, labels: Ints) -> Self:
        """`labels` has one entry per point."""
        points = replace(prepared.points)  # without its neighbors and its search index
        keys, rows = prepared.sorted_keys
        of_row = np.full(len(rows), NOISE)
        of_row[prepared.rows] = labels[points.of_row]
        preparation, sheet = prepared.preparation, prepared.description.sheet
        some = rows[np.isin(rows, prepared.rows, kind="table")][:ROWS_SAMPLED]
        means = partial(Prototypes.of, points, labels, prepared.plan.options.metric)
        prototypes = partial(_corrected, means, preparation, sheet, some, of_row[some])
        return cls(preparation, prototypes, (keys, of_row[rows]))

    @cached_property
    def prototypes(self) -> Prototypes:
        return self._find_prototypes()

    def label(self, sheet: Sheet) -> Ints:
        """No row gets a cluster if a column is absent."""
        sheet, absent = self.preparation.select(sheet)
        labels, is_new = np.full(len(sheet), NOISE), np.ones(len(sheet), dtype=bool)
        if absent or not len(sheet):
            return labels
        if self.seen:
            keys, (seen, seen_labels) = row_keys(sheet.values), self.seen
            places = seen.searchsorted(keys).clip(max=len(seen) - 1)
            labels, is_new = seen_labels[places], seen[places] != keys
        if is_new.any():
            labels[is_new] = self._label_new(marked(self.preparation.transform(sheet), is_new))
            labels[is_new & self.preparation.is_out_of_range(sheet)] = NOISE
        return labels

    def nearest(self, sheet: Sheet) -> Ints:
        """Give each row a cluster however far it lies; the first one if it has no value."""
        sheet, absent = selected(sheet, self.preparation.headers)
        labels, own = np.full(len(sheet), NOISE if absent else 0), self.prototypes
        if absent or not (kept := own.labels != NOISE).any():
            return labels
        limits = np.full(kept.sum(), np.inf)
        endless = Prototypes(own.places[kept], own.labels[kept], limits, own.metric, own.stretch)
        rows = self.preparation.transform(sheet)
        if (known := has_values(rows)).any():
            labels[known] = endless.label(_filled(rows[known], endless, self.preparation))
        return labels

    def _label_new(self, rows: Floats) -> Ints:
        labels, known = np.full(len(rows), NOISE), has_values(rows)
        if known.any() and len(self.prototypes.places):
            labels[known] = self.prototypes.label(
                _filled(marked(rows, known), self.prototypes, self.preparation)
            )
        return labels


def _corrected(
    means: Callable[[], Prototypes],
    preparation: Preparation,
    sheet: Sheet,
    rows: Ints,
    labels: Ints,
) -> Prototypes:
    """Teach the means the rows as they will come again: with their gaps."""
    if not len((prototypes := means()).places):
        return prototypes
    coordinates = preparation.transform(sheet[rows])
    return prototypes.corrected(_filled(coordinates, prototypes, preparation), labels)


def _filled(rows: Floats, prototypes: Prototypes, preparation: Preparation) -> Floats:
    if prototypes.metric == "cosine":  # its prototypes are only directions
        return preparation.with_typical(rows)
    return fill_from(prototypes.places, rows)

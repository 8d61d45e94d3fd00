"""Label new rows through Orange's Apply Domain."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import compress
from typing import Any, Self
from uuid import uuid4

import numpy as np
from Orange.data import Domain, Instance, Table, Variable
from scipy.sparse import issparse

from ..core.arrays import Floats, Ints
from ..core.gaps import fill_from
from ..core.labels import NOISE
from ..core.new_rows import Prototypes
from .dataset import Dataset
from .preparation.features import row_keys, with_features
from .preparation.misread import with_numbers_restored
from .preparation.preparation import Preparation
from .recipe import Recipe

_BATCH = 50  # rows; in so many, a column without any value was lost on the way


def absent_columns(features: Sequence[Variable], table: Table) -> list[str]:
    """Name the features that a table lacks, or has as another type."""
    lacking = [var for var in features if var not in table.domain]
    absent = [variable for variable in lacking if variable.compute_value is None]
    # Those that Orange derives, such as principal components, may still be computed.
    if derived := [variable for variable in lacking if variable.compute_value is not None]:
        values = table.transform(Domain(derived)).X
        if not issparse(values):
            absent += compress(derived, np.isnan(values).all(axis=0))
    return [variable.name for variable in absent]


class ComputedColumn:
    """What Orange asks of a `compute_value`."""

    identity: str

    def label(self, table: Table) -> Ints:
        raise NotImplementedError

    def __call__(self, data: Table | Instance) -> Floats | float:
        if isinstance(data, Instance):
            return float(np.asarray(self(Table.from_list(data.domain, [data])))[0])
        labels = self.label(data)
        return np.where(labels == NOISE, np.nan, labels)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ComputedColumn) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)

    def __deepcopy__(self, _: Any) -> Self:
        return self


class Labeler(ComputedColumn):
    """The `compute_value` of a Cluster column. Pickled, it holds none of the clustered rows."""

    InheritEq = True

    def __init__(
        self,
        preparation: Preparation,
        prototypes: Callable[[], Prototypes],
        identity: str,
        seen: tuple[Ints, Ints] | None = None,
        recipe: Recipe | None = None,
    ) -> None:
        """`seen` has the sorted keys of the clustered rows, and their labels."""
        self.preparation, self.identity, self.recipe = preparation, identity, recipe
        self._find_prototypes, self._seen = prototypes, seen

    @classmethod
    def of(cls, dataset: Dataset, labels: Ints, recipe: Recipe | None = None) -> Self:
        """`labels` has one entry per point."""
        assert dataset.preparation is not None
        points = replace(dataset.points)  # without its neighbors and its search index
        keys, first = dataset.used_keys
        seen = keys, dataset.spread(labels[points.of_row], NOISE)[first]
        prototypes = partial(Prototypes.of, points, labels, dataset.options.metric)
        return cls(dataset.preparation, prototypes, uuid4().hex, seen, recipe)

    @cached_property
    def prototypes(self) -> Prototypes:
        return self._find_prototypes()

    def absent_columns(self, table: Table) -> list[str]:
        """Name the features that a table lacks, leaves empty, or has as another type."""
        return self._selected(table)[1]

    def coordinates(self, table: Table) -> Floats:
        return self.preparation.apply(self._selected(table)[0])

    def _selected(self, table: Table) -> tuple[Table, list[str]]:
        """Return the table's features as they were in training, and the names of absent ones."""
        domain, n_plain = self.preparation.domain, self.preparation.n_plain
        table = with_numbers_restored(table, domain)
        if absent := absent_columns(domain.attributes, table):
            return table, absent
        table = with_features(table, domain)
        if len(table) < _BATCH or issparse(table.X):
            return table, []
        is_empty = np.ravel(~np.isfinite(table.X[:, :n_plain]).any(axis=0))
        return table, [variable.name for variable in compress(domain.attributes, is_empty)]

    def label(self, table: Table) -> Ints:
        table, absent = self._selected(table)
        labels, is_new = np.full(len(table), NOISE), np.ones(len(table), dtype=bool)
        if absent or not len(table):
            return labels
        if self._seen:
            keys, (seen, seen_labels) = row_keys(table.X), self._seen
            places = seen.searchsorted(keys).clip(max=len(seen) - 1)
            labels, is_new = seen_labels[places], seen[places] != keys
        if is_new.any():
            labels[is_new] = self._label_new(self.preparation.apply(table)[is_new])
            labels[is_new & self.preparation.is_out_of_range(table)] = NOISE
        return labels

    def predict(self, rows: Any, domain: Domain) -> Ints:
        """Label a table, or an array of the features in `domain`."""
        if not isinstance(rows, Table):
            rows = Table.from_numpy(Domain(domain.attributes), rows)
        return self.label(rows)

    def _label_new(self, rows: Floats) -> Ints:
        labels, known = np.full(len(rows), NOISE), ~np.isnan(rows).all(axis=1)
        if known.any() and len(self.prototypes.places):
            labels[known] = self.prototypes.label(self._filled(rows[known]))
        return labels

    def _filled(self, rows: Floats) -> Floats:
        if self.prototypes.metric == "cosine":  # its prototypes are only directions
            return self.preparation.with_typical(rows)
        return fill_from(self.prototypes.places, rows)

    def __reduce__(self) -> tuple[Any, ...]:
        from .stored import stored  # which restores Labelers, and so imports this module

        return stored(self)


def __getattr__(name: str) -> Any:
    """Tables pickled by version 0.1.0 look for their labeler here."""
    if name != "NearestCluster":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .stored import FirstLabeler

    return FirstLabeler

"""Label new rows through Orange's Apply Domain."""

from typing import Any, Self
from uuid import uuid4

import numpy as np
from Orange.data import Domain, Instance, Table

from ..core.arrays import Floats, Ints
from ..core.labels import NOISE
from ..preprocess.labeler import RowLabeler
from ..preprocess.sheet import Sheet
from .dataset import Dataset
from .recipe import Recipe
from .sheets import sheet_for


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
        self, domain: Domain, rows: RowLabeler | None, identity: str, recipe: Recipe | None = None
    ) -> None:
        """`domain` has the columns in use. Without `rows`, no row gets a cluster."""
        self.domain, self.rows, self.identity, self.recipe = domain, rows, identity, recipe

    @classmethod
    def of(cls, dataset: Dataset, labels: Ints, recipe: Recipe | None = None) -> Self:
        """`labels` has one entry per point."""
        assert dataset.prepared
        return cls(dataset.used, RowLabeler.of(dataset.prepared, labels), uuid4().hex, recipe)

    def absent_columns(self, table: Table) -> list[str]:
        """Name the features that a table lacks, leaves empty, or has as another type."""
        return self.rows.preparation.select(self.sheet(table))[1] if self.rows else []

    def sheet(self, table: Table) -> Sheet:
        return sheet_for(table, self.domain)

    def label(self, table: Table) -> Ints:
        return self.rows.label(self.sheet(table)) if self.rows else np.full(len(table), NOISE)

    def coordinates(self, table: Table) -> Floats:
        if not self.rows:
            return np.full((len(table), 1), np.nan)
        return self.rows.preparation.transform(self.rows.preparation.select(self.sheet(table))[0])

    def predict(self, rows: Any, domain: Domain) -> Ints:
        """Label a table, or an array of the features in `domain`."""
        if not isinstance(rows, Table):
            rows = Table.from_numpy(Domain(domain.attributes), rows)
        return self.label(rows)

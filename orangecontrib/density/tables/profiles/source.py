"""The input of Cluster Profiles: a table, and the column that holds its clusters."""

from collections.abc import Collection
from functools import cached_property
from itertools import compress

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table

from ...core.arrays import Floats, Ints
from ...core.labels import NOISE
from ...core.limits import InputError
from ...preprocess.options import DEFAULTS, WEIGHT, FeatureOptions
from ...preprocess.sheet import Sheet, row_keys
from ...profiles.describers import Describers, Roles
from ...profiles.profiles import MOST_CLUSTERS
from ..cluster_columns import (
    by_products,
    cluster_columns,
    clustered_on,
    labeler_of,
    method_of,
    read_labels,
)
from ..dataset import Dataset
from ..labeler import Labeler
from ..row_marks import Columns, Recognizer
from ..sheets import sheet_of, with_features


class Source:
    """Keeps what no correction changes, each part computed when it is first needed."""

    def __init__(self, table: Table, column: DiscreteVariable) -> None:
        self.table, self.column = table, column
        self.labeler = labeler_of(column)
        self.recipe = self.labeler.recipe if self.labeler else None
        self.is_clustering = column in cluster_columns(table.domain)

    @cached_property
    def labels(self) -> Ints:
        return read_labels(self.table, self.column)

    @cached_property
    def weights(self) -> Floats | None:
        return sheet_of(self.table).row_copies(self.options)

    @cached_property
    def describers(self) -> Describers:
        domain, column = self.table.domain, self.column
        variables = (*domain.variables, *domain.metas)
        used = {v.name for v in compress(variables, clustered_on(variables, column, domain))}
        roles = Roles(
            used if self.is_clustering else None,
            outcomes=[variable.name for variable in domain.class_vars],
            unwanted={variable.name for variable in (column, *by_products(domain))},
            # Only of these is it certain which columns they used.
            keeps_keys=bool(self.labeler) or method_of(column, domain).startswith("k-Means"),
        )
        return Describers(sheets_of(self.table, roles.unwanted), self.options, roles)

    @cached_property
    def recognizer(self) -> Recognizer:
        return Recognizer(self.table, self._places, without=self.column)

    def _places(self) -> Columns:
        """Rows with nothing else are known by their place, among clusters of the same sizes."""
        sizes = sorted(np.bincount(self.labels - NOISE).tolist())
        return {f"place among {sizes}": np.arange(len(self.table), dtype=float)}

    @cached_property
    def older_keys(self) -> Ints:
        """The edits of version 0.2.0 hold sums of these."""
        table = self.table
        keys = row_keys(table.X) if table.domain.attributes else np.arange(len(table))
        # A row's key is a sum over its columns, so a sum of keys would not see values swap rows.
        keys = (keys ^ keys >> 29) * 0x2545F4914F6CDD1D + 1
        return keys ^ keys >> 32

    @property
    def options(self) -> FeatureOptions:
        return self.recipe.options if self.recipe else DEFAULTS

    @cached_property
    def has_its_features(self) -> bool:
        """Whether the table still has the columns on which a method of ours clustered it."""
        return bool(self.labeler and not self.labeler.absent_columns(self.table))

    @cached_property
    def features(self) -> Table:
        """The columns to cluster on again."""
        own = [v for v in self.table.domain.attributes if v != self.column]
        if self.labeler and self.has_its_features:
            weights = {each.column for each in self.options.overrides if each.role == WEIGHT}
            used = self.labeler.domain.attributes
            own = [*used, *(variable for variable in own if variable.name in weights)]
        texts = self.labeler.domain.metas if self.labeler and self.has_its_features else ()
        return with_features(self.table, Domain(own, self.table.domain.class_vars, texts))

    @cached_property
    def stand_in(self) -> Labeler | None:
        """Labels rows by the most similar ones here, for a column that has no labeler of ours."""
        try:
            dataset = Dataset.from_table(self.features)
        except InputError:
            return None
        return Labeler.of(dataset, self.labels[dataset.point_rows])

    def check(self) -> None:
        count = len(np.unique(self.labels[self.labels != NOISE]))
        if not count:
            raise InputError(f"No row has a value in {self.column.name}. Choose another column.")
        if count > MOST_CLUSTERS:
            raise InputError(
                f"{self.column.name} has {count:,} values, and at most {MOST_CLUSTERS:,} can be "
                "described. Choose another column, or make fewer clusters."
            )


def sheets_of(table: Table, unwanted: Collection[str]) -> list[Sheet]:
    """Return the features with the free text, and then the class and the other metas."""
    columns = (*table.domain.class_vars, *table.domain.metas)
    others = [v for v in columns if v.is_primitive() and v.name not in unwanted]
    return [sheet_of(table), sheet_of(table.transform(Domain(others)))]

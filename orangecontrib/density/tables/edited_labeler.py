"""Label rows as a column that was corrected in Cluster Profiles would."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from Orange.data import DiscreteVariable, Table

from ..core.arrays import Ints
from ..core.labels import NOISE
from .labeler import ComputedColumn, Labeler


class Relabeling(NamedTuple):
    """The rows of cluster `parent` may be split; their parts are numbered after all clusters."""

    lookup: Ints  # the new label for each old one, for each part, and last for NOISE
    parent: int = NOISE
    splitter: Labeler | None = None
    first_part: int = 0

    def apply(self, table: Table, labels: Ints) -> Ints:
        if self.splitter and len(rows := np.flatnonzero(labels == self.parent)):
            parts, labels = self.splitter.label(table[rows]), labels.copy()
            if self.splitter.rows and (is_stray := parts == NOISE).any():
                strays = self.splitter.sheet(table[rows[is_stray]])
                parts[is_stray] = self.splitter.rows.nearest(strays)
            labels[rows] = np.where(parts == NOISE, NOISE, parts + self.first_part)
        return self.lookup[labels]


@dataclass(frozen=True, eq=False)
class EditedLabeler(ComputedColumn):
    """Takes a row's first label from `source`, and repeats the corrections."""

    InheritEq = True

    source: DiscreteVariable
    steps: tuple[Relabeling, ...]
    identity: str
    # For a source that Orange cannot compute, such as Louvain's.
    stand_in: Labeler | None = None
    # Whether a column of the source's name means the same in another table.
    is_portable: bool = False

    def reads(self, table: Table) -> bool:
        """Whether the labels come from the table's own copy of the source."""
        own = table.domain[self.source.name] if self.source in table.domain else None
        is_computed = self.source.compute_value is not None
        return own is self.source or (own is not None and (self.is_portable or is_computed))

    def label(self, table: Table) -> Ints:
        if self.reads(table) or self.source.compute_value is not None:
            labels = np.nan_to_num(table.get_column(self.source), nan=NOISE).astype(np.intp)
        else:
            labels = self.stand_in.label(table) if self.stand_in else np.full(len(table), NOISE)
        for step in self.steps:
            labels = step.apply(table, labels)
        return labels

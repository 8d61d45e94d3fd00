"""Give new rows the corrected clusters, and say how they fit."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, Table
from Orange.data.util import get_unique_names

from ...core.arrays import Bools, Floats, Ints
from ...core.labels import NOISE
from ...core.limits import InputError
from ...core.new_rows import agreement_nearby
from ...profiles.comparisons import Change, changes
from ...profiles.contrasts import Membership, share_moves
from ...profiles.profiles import Profiles
from ...wording import listed
from ..labeler import Labeler
from ..row_marks import some_of
from ..sheets import absent_columns, sheet_of, with_metas, with_numbers_of, without_column
from .segments import Segments
from .source import sheets_of

_ROWS_COMPARED = 50_000
DOUBTFUL = 0.5


class Migration(NamedTuple):
    """The rows that both tables have."""

    key: str
    rows: Ints  # in the old table
    before: Ints  # their clusters
    after: Ints

    @property
    def flows(self) -> list[tuple[int, int, Ints]]:
        """The rows that went from one cluster to another, the largest flow first."""
        moved = pd.DataFrame({"before": self.before, "after": self.after})[
            self.before != self.after
        ]
        groups = moved.groupby(["before", "after"]).groups.items()
        flows = [(*pair, self.rows[places]) for pair, places in groups]
        return sorted(flows, key=lambda flow: -len(flow[2]))


class NewRows(NamedTuple):
    table: Table
    sizes: Ints  # per cluster, and last for the rows that fit nowhere
    shares: Floats  # likewise, by weight
    n_doubtful: int
    moves: Floats  # of each share
    is_real: Bools  # whether a move is beyond chance
    changes: list[Change]
    migration: Migration | None

    @classmethod
    def of(cls, segments: Segments, profiles: Profiles, new: Table) -> Self:
        if not len(new):
            raise InputError("New Data has no rows.")
        source = segments.source
        new = with_numbers_of(new, source.table.domain)
        similar = source.labeler if source.has_its_features else source.stand_in
        if absent := _absent(segments, new):
            raise InputError(
                f"New Data gets no clusters, because it lacks {listed(absent, 8)}. "
                "Each column must have the same name and type as in Data."
            )
        labels = segments.labeler.label(new)
        votes = np.full(len(new), np.nan)
        if similar and not similar.absent_columns(new):
            votes = _neighbor_vote(similar, segments, new, labels)
        variable = segments.variable
        values = np.array([*map(variable.to_val, segments.names), np.nan])[labels]
        rest = without_column(new, variable.name)  # the new column takes its place
        vote = ContinuousVariable(get_unique_names(rest.domain, "Neighbor Vote"), 2)
        table = with_metas(rest, [variable, vote], np.column_stack([values, votes]))
        n_doubtful = np.count_nonzero((labels != NOISE) & (votes < DOUBTFUL))
        members = Membership(labels, len(segments.names), sheet_of(new).row_copies(source.options))
        moves = share_moves(segments.members.masses, members.masses)
        sheets, migration = sheets_of(new, [variable.name]), None
        if paired := profiles.identity.pair_with(sheets):
            key, here, there = paired
            migration = Migration(key, here, segments.labels[here], labels[there])
        found = changes(profiles.pairs, sheets, members)
        return cls(table, members.sizes, members.shares, int(n_doubtful), *moves, found, migration)


def _absent(segments: Segments, new: Table) -> list[str]:
    source, labeler = segments.source, segments.labeler
    names = [
        n for step in segments.steps if step.splitter for n in step.splitter.absent_columns(new)
    ]
    if not labeler.reads(new):
        if first := source.labeler or labeler.stand_in:
            names += first.absent_columns(new)
        elif source.is_clustering and source.column.compute_value:
            names += absent_columns(source.features.domain.attributes, new)
        else:
            names += absent_columns([source.column], new)
    return list(dict.fromkeys(names))


def _neighbor_vote(similar: Labeler, segments: Segments, new: Table, labels: Ints) -> Floats:
    table = segments.source.table
    rows = some_of(np.arange(len(table)), _ROWS_COMPARED)
    known, asked = similar.coordinates(table[rows]), similar.coordinates(new)
    agreement = agreement_nearby(
        known, segments.labels[rows], asked, labels, segments.source.options.metric
    )
    return np.where(labels == NOISE, 0, agreement * (1 - np.isnan(asked).mean(axis=1)))

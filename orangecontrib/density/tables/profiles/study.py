"""One input with its corrections: all that Cluster Profiles shows and sends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from Orange.data import Table

from ...core.limits import InputError
from ...core.parallel import serial_blas
from ...core.progress import portion
from ...preprocess.keys import is_key_name
from ...wording import counted, listed
from ..cluster_columns import method_of
from .edits import MERGE, SET_ASIDE, SPLIT, Edit, Mark, Waiting
from .new_data import NewRows
from .phrases import percent, suggested_names
from .profiles import Profiles
from .segments import Outcome, RefusedEdit, Segments
from .source import Source

_LONGEST_KEY = 60  # characters; a text may stand in for a key
_CHANGES = {MERGE: "merge", SPLIT: "split", SET_ASIDE: "removal"}


@dataclass(frozen=True, eq=False)
class Study:
    start: Segments  # before any edit
    outcomes: tuple[Outcome, ...]  # of each edit
    profiles: Profiles
    refusal: str  # why one more edit was dropped
    new: Table | None
    new_rows: NewRows | None = None
    new_problem: str = ""

    @classmethod
    @serial_blas()
    def of(
        cls, source: Source, edits: Sequence[Edit], new: Table | None, previous: Self | None = None
    ) -> Self:
        """Whatever still holds of a `previous` study is not done again."""
        previous = previous if previous and previous.source is source else None
        segments = start = previous.start if previous else Segments.of(source)
        outcomes, refusal, done = list[Outcome](), "", previous.edits if previous else ()
        for count, edit in enumerate(edits, 1):
            try:
                if previous and done[:count] == tuple(edits[:count]):
                    outcomes.append(previous.outcomes[count - 1])
                else:
                    with portion(0.2):
                        outcomes.append(segments.edited(edit))
            except RefusedEdit as error:
                if previous and count == len(edits) and edit not in done:  # made just now
                    refusal = str(error)
                    break
                outcomes.append(Outcome(segments, edit, (edit,)))
            segments = outcomes[-1].segments
        if previous and previous.segments.labels is segments.labels:
            profiles = previous.profiles
        else:
            profiles = Profiles(source.describers, segments.members, source.column)
        # Computed now, so that the GUI thread need not.
        _ = profiles.verdict, profiles.clusters, profiles.typical, profiles.unusual
        _ = segments.table, segments.marks, source.key_column
        study = cls(start, tuple(outcomes), profiles, refusal, new)
        try:
            return study if new is None else replace(study, new_rows=NewRows.of(segments, new))
        except InputError as error:
            return replace(study, new_problem=str(error))

    @property
    def segments(self) -> Segments:
        return self.outcomes[-1].segments if self.outcomes else self.start

    @property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(outcome.edit for outcome in self.outcomes)

    @property
    def waiting(self) -> list[Waiting]:
        return [Waiting(i, edit) for i, each in enumerate(self.outcomes) for edit in each.unplaced]

    def clusters_of(self, marks: Sequence[Mark]) -> list[int]:
        found = map(self.segments.find, marks)
        return sorted({cluster for cluster in found if cluster is not None})

    @property
    def source(self) -> Source:
        return self.segments.source

    @property
    def applied(self) -> list[int]:
        """The places of the edits that found their clusters."""
        history = [self.start, *(outcome.segments for outcome in self.outcomes)]
        return [i for i in range(len(self.outcomes)) if history[i + 1] is not history[i]]

    @cached_property
    def suggestions(self) -> list[str]:
        return suggested_names([c.traits for c in self.profiles.clusters], self.segments.names)

    @property
    def headline(self) -> str:
        members = self.segments.members
        n_rows, n_noise = len(members.labels), int(members.sizes[-1])
        rows = counted(n_rows, "row" if members.weights is None else "weighted row")
        found = f"{counted(members.n_clusters, 'cluster')} in {rows}"
        if n_noise:
            found += f", with {n_noise:,} ({percent(members.shares[-1])}) in none"
        return f"{found}. {self.profiles.verdict}".strip()

    @property
    def origin(self) -> str:
        """Say where the clusters came from."""
        source, counts = self.source, Counter(self.segments.changes)
        text = f"The clusters are the values of {source.column.name}"
        if source.is_clustering:
            text = f"Found by {method_of(source.column, source.table.domain)}"
        if made := [counted(counts[kind], noun) for kind, noun in _CHANGES.items() if counts[kind]]:
            text += f", then corrected by {listed(made)}"
        if source.weights is not None:
            text += ". Shares and figures count each row by its weight"
        if count := sum(len(each.column.suspects) for each in self.profiles.describers):
            text += f". The figures leave out {counted(count, 'value')} taken as mistyped or coded"
        return f"{text}."

    def size(self, cluster: int) -> str:
        count = int(self.segments.members.sizes[cluster])
        return f"{counted(count, 'row')} ({percent(self.profiles.share(cluster))})"

    def keys_of(self, rows: Sequence[int]) -> list[str]:
        column = self.source.key_column
        assert column is not None
        values = self.source.table[list(rows)].get_column(column) if rows else ()
        return [" ".join(column.str_val(value)[:_LONGEST_KEY].split()) for value in values]

    def row_names(self, rows: Sequence[int]) -> list[str]:
        if not (column := self.source.key_column):
            return [f"Row {row + 1}" for row in rows]
        if is_key_name(column.name):
            return [f"{column.name} {key}" for key in self.keys_of(rows)]
        return [f"Row {row + 1} ({key})" for row, key in zip(rows, self.keys_of(rows), strict=True)]

    def resample(self) -> None:
        todo = list(dict.fromkeys(s.resampling for s in self.segments.segments if s.resampling))
        for done, resampling in enumerate(todo):
            with portion(1 / (len(todo) - done)):
                resampling.run()

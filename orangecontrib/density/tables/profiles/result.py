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
from ...profiles.phrases import percent
from ...profiles.profiles import Profiles
from ...wording import counted, listed
from ..cluster_columns import method_of
from .edits import MERGE, SET_ASIDE, SPLIT, Edit, Mark, Waiting
from .new_data import NewRows
from .segments import EditResult, RefusedEdit, Segments
from .source import Source

_CHANGES = {MERGE: "merge", SPLIT: "split", SET_ASIDE: "removal"}


@dataclass(frozen=True, eq=False)
class ProfileResult:
    start: Segments  # before any edit
    history: tuple[EditResult, ...]  # of each edit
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
        """Whatever still holds of a `previous` result is not done again."""
        previous = previous if previous and previous.source is source else None
        segments = start = previous.start if previous else Segments.of(source)
        history, refusal, done = list[EditResult](), "", previous.edits if previous else ()
        for count, edit in enumerate(edits, 1):
            try:
                if previous and done[:count] == tuple(edits[:count]):
                    history.append(previous.history[count - 1])
                else:
                    with portion(0.2):
                        history.append(segments.edited(edit))
            except RefusedEdit as error:
                if previous and count == len(edits) and edit not in done:  # made just now
                    refusal = str(error)
                    break
                history.append(EditResult(segments, edit, (edit,)))
            segments = history[-1].segments
        if previous and previous.segments.labels is segments.labels:
            profiles = previous.profiles
        else:
            profiles = Profiles(source.describers, segments.members)
        # Computed now, so that the GUI thread need not.
        _ = profiles.verdict, profiles.clusters, profiles.examples, profiles.unusual
        _ = [curve.lines for curve in profiles.curves.values()]
        _ = segments.table, segments.marks
        result = cls(start, tuple(history), profiles, refusal, new)
        try:
            return (
                result
                if new is None
                else replace(result, new_rows=NewRows.of(segments, profiles, new))
            )
        except InputError as error:
            return replace(result, new_problem=str(error))

    @property
    def segments(self) -> Segments:
        return self.history[-1].segments if self.history else self.start

    @property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(step.edit for step in self.history)

    @property
    def waiting(self) -> list[Waiting]:
        return [Waiting(i, edit) for i, each in enumerate(self.history) for edit in each.unplaced]

    def clusters_of(self, marks: Sequence[Mark]) -> list[int]:
        found = map(self.segments.find, marks)
        return sorted({cluster for cluster in found if cluster is not None})

    @property
    def source(self) -> Source:
        return self.segments.source

    @property
    def applied(self) -> list[int]:
        """The places of the edits that found their clusters."""
        stages = [self.start, *(step.segments for step in self.history)]
        return [i for i in range(len(self.history)) if stages[i + 1] is not stages[i]]

    @cached_property
    def suggestions(self) -> list[str]:
        return self.profiles.suggested_names(self.segments.names)

    @property
    def headline(self) -> str:
        return self.profiles.headline(self.segments.names)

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
        if count := sum(len(each.column.outliers) for each in self.profiles.describers):
            text += f". The figures leave out {counted(count, 'value')} taken as mistyped or coded"
        return f"{text}."

    @property
    def verdict(self) -> str:
        """Say what the clustering widget made of its result, if it was one of ours."""
        verdict = self.source.column.attributes.get("verdict")
        before = " before the corrections" * bool(_CHANGES.keys() & self.segments.changes)
        return f"Verdict{before}: {verdict}." if verdict else ""

    def size(self, cluster: int) -> str:
        count = int(self.segments.members.sizes[cluster])
        return f"{counted(count, 'row')} ({percent(self.profiles.share(cluster))})"

    def resample(self) -> None:
        todo = list(dict.fromkeys(s.resampling for s in self.segments.segments if s.resampling))
        for done, resampling in enumerate(todo):
            with portion(1 / (len(todo) - done)):
                resampling.run()

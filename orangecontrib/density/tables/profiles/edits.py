"""The analyst's edits as a workflow saves them, and those among them that found no cluster."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...wording import listed
from .cluster_marks import ClusterMark

RENAME, MERGE, SPLIT, SET_ASIDE = "rename", "merge", "split", "set aside"
#: The fields of a ClusterMark, or from version 0.2.0 a hash of exactly the cluster's rows.
Mark = tuple[Any, ...] | int
#: Its kind, its clusters, and their new names. Once a split is made, its parts follow its cluster.
Edit = tuple[str, list[Mark], list[str]]


class Waiting(NamedTuple):
    """An edit, or one name of several, that has no cluster in this input."""

    place: int  # among the edits
    edit: Edit

    @property
    def title(self) -> str:
        kind, marks, names = self.edit
        if kind == RENAME:
            return f'Name "{names[0]}"'
        known = [ClusterMark(*mark).name for mark in marks if not isinstance(mark, int)]
        clusters = listed(known[:1] if kind == SPLIT else known, 4)
        return f"{kind.capitalize()} {clusters or ('a cluster' if kind != MERGE else 'clusters')}"

    def removed_from(self, edits: Sequence[Edit]) -> list[Edit]:
        kind, marks, names = edits[self.place]
        rest: list[Edit] = []
        if kind == RENAME and len(marks) > 1:
            gone = list(zip(marks, names, strict=True)).index((self.edit[1][0], self.edit[2][0]))
            rest = [(kind, marks[:gone] + marks[gone + 1 :], names[:gone] + names[gone + 1 :])]
        return [*edits[: self.place], *rest, *edits[self.place + 1 :]]

    def attached_to(self, clusters: list[Mark]) -> Edit:
        kind, marks, names = self.edit
        return kind, clusters + (marks[1:] if kind == SPLIT else []), names

"""Clusters as the analyst has corrected them.

An edit follows the cluster that holds most of the rows that it was made on, and waits while the
input has none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self
from uuid import uuid4

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table
from Orange.data.util import get_unique_names
from Orange.widgets.utils.colorpalettes import patch_variable_colors
from scipy.sparse import hstack, issparse

from ...algorithms.auto_cluster import AutoCluster
from ...core.arrays import Ints
from ...core.labels import NOISE
from ...core.limits import InputError
from ...preprocess.prepared import NoFeaturesError
from ...profiles.contrasts import Membership
from ...profiles.stability import Stability
from ...wording import inert
from ..cluster_columns import method_of
from ..clustering import Clustering, fit_clustering, usual_colors
from ..dataset import Dataset
from ..edited_labeler import EditedLabeler, Relabeling
from ..sheets import rebuilt
from .cluster_marks import ClusterMark, Match, marked_rows, match
from .edits import MERGE, RENAME, SET_ASIDE, SPLIT, Edit, Mark
from .resampling import Resampling
from .source import Source

patch_variable_colors()  # gives variables `colors`, also where no widget was imported


class RefusedEdit(InputError):
    """Says why a correction cannot be made."""


class Segment(NamedTuple):
    name: str
    color: tuple[int, ...]
    resampling: Resampling | None  # of the clustering that it came from
    is_merged: bool = False
    typed: tuple[str, ...] = ()  # the names that the analyst gave to it or to its merged parts

    @property
    def is_named(self) -> bool:
        return bool(self.typed)


class EditResult(NamedTuple):
    segments: "Segments"
    edit: Edit  # as it is to be saved
    unplaced: tuple[Edit, ...] = ()


@dataclass(frozen=True, eq=False)
class Segments:
    source: Source
    labels: Ints  # per row
    segments: tuple[Segment, ...]
    steps: tuple[Relabeling, ...]
    changes: tuple[str, ...] = ()  # the kind of each edit so far
    strays: tuple[int, ...] = ()  # rows that a split in version 0.2.0 left without a cluster
    _matches: dict[tuple[str, str], Match] = field(default_factory=dict, repr=False)
    _marked: list[str] = field(default_factory=list, repr=False)  # both outlive a renaming

    @classmethod
    def of(cls, source: Source) -> Self:
        """Start from the column's values that have rows."""
        source.check()
        column, recipe, resampling = source.column, source.recipe, None
        is_whole = recipe and recipe.n_rows == len(source.table) and source.has_its_features
        is_edited = isinstance(column.compute_value, EditedLabeler)
        if recipe and is_whole and not is_edited and source.labels.any():  # all rows always return
            resampling = Resampling(source.features, np.arange(len(source.table)), recipe)
        colors = map(tuple, column.colors.tolist())
        segments = [Segment(*each, resampling) for each in zip(column.values, colors, strict=False)]
        present = np.unique(source.labels[source.labels != NOISE])
        whole = cls(source, source.labels, tuple(segments), ())
        return whole._regrouped([([label], segments[label]) for label in present.tolist()])

    @property
    def names(self) -> list[str]:
        return [segment.name for segment in self.segments]

    @cached_property
    def members(self) -> Membership:
        return Membership(self.labels, len(self.segments), self.source.weights)

    @property
    def marks(self) -> list[Mark]:
        if not self._marked:
            self._marked[:] = marked_rows(self.source.recognizer, self.members)
        return [
            (segment.name, list(segment.typed), int(size), rows)
            for segment, size, rows in zip(self.segments, self.members.sizes, self._marked)  # noqa: B905
        ]

    def find(self, mark: Mark) -> int | None:
        home, is_same = self._match(mark)
        return home if is_same else None

    def _match(self, mark: Mark) -> Match:
        if isinstance(mark, int):
            keys = self._older_keys
            return Match(keys.index(mark), True) if mark in keys else Match()
        saved = ClusterMark(*mark)
        if (key := (saved.name, saved.rows)) not in self._matches:
            if self._marked.count(saved.rows) == 1:
                return Match(self._marked.index(saved.rows), True)
            self._matches[key] = match(saved, self.source.recognizer, self.members, self.names)
        return self._matches[key]

    @cached_property
    def _older_keys(self) -> list[int]:
        found: list[int] = []
        for rows in self.members.rows[:-1]:
            key = int(self.source.older_keys[rows[~np.isin(rows, self.strays)]].sum())
            while key in found:  # a column may divide rows whose features are the same
                key += 1
            found.append(key)
        return found

    def current(self, mark: Mark) -> Mark:
        """Convert a mark of version 0.2.0 if its cluster is here."""
        cluster = self.find(mark) if isinstance(mark, int) else None
        return mark if cluster is None else self.marks[cluster]

    def stability(self, cluster: int) -> Stability | None:
        _, _, resampling, is_merged, _ = self.segments[cluster]
        return resampling.stability(self.labels == cluster, is_merged) if resampling else None

    def edited(self, edit: Edit) -> EditResult:
        kind, marks, names = edit
        edit = kind, (marks := list(map(self.current, marks))), names
        if kind == RENAME:
            return self._renamed(edit)
        matches = list(map(self._match, marks[:1] if kind == SPLIT else marks))
        clusters = sorted({home for home, _ in matches if home is not None})
        if kind == MERGE and len(clusters) == 1 and all(m.home is not None for m in matches):
            return EditResult(self, edit)  # they are one cluster already
        is_same = {home for home, is_same in matches if is_same}
        if any(home not in is_same for home, _ in matches):
            return EditResult(self, edit, (edit,))
        if kind != SPLIT:
            return EditResult((self._merged if kind == MERGE else self._without)(clusters), edit)
        parent, after = clusters[0], self._split(clusters[0], marks[1:])
        parts = marks[1:] or after.marks[parent : parent + 1 + len(after.names) - len(self.names)]
        return EditResult(after, (kind, [marks[0], *parts], names))

    def _renamed(self, edit: Edit) -> EditResult:
        """Each name stands alone, and none replaces one that the analyst did not see there."""
        names, unplaced = dict[int, str](), list[Edit]()
        for mark, name in zip(*edit[1:], strict=True):
            cluster = self.find(mark)
            seen = {name, *(() if isinstance(mark, int) else ClusterMark(*mark).typed)}
            if cluster is None or cluster in names or set(self.segments[cluster].typed) - seen:
                unplaced.append((RENAME, [mark], [name]))
            else:
                names[cluster] = name
        segments = list(self.segments)
        taken = [name for cluster, name in enumerate(self.names) if cluster not in names]
        for cluster, name in names.items():
            taken.append(get_unique_names(taken, inert(name)))
            segments[cluster] = segments[cluster]._replace(name=taken[-1], typed=(name,))
        after = replace(self, segments=tuple(segments), changes=(*self.changes, RENAME))
        return EditResult(after if names else self, edit, tuple(unplaced))

    def _merged(self, clusters: list[int]) -> Self:
        parts, first = [self.segments[cluster] for cluster in sorted(clusters)], min(clusters)
        origins = {part.resampling for part in parts}
        name = get_unique_names(self.names, inert(" + ".join(part.name for part in parts)))
        resampling = origins.pop() if len(origins) == 1 else None
        merged = Segment(name, parts[0].color, resampling, True, sum((p.typed for p in parts), ()))
        groups = self._groups_but(clusters)
        groups.insert(first, (clusters, merged))
        return self._regrouped(groups, MERGE)

    def _without(self, clusters: list[int]) -> Self:
        if len(clusters) == len(self.segments):
            raise RefusedEdit("At least one cluster must remain.")
        return self._regrouped(self._groups_but(clusters), SET_ASIDE)

    def _split(self, parent: int, parts: list[Mark]) -> Self:
        """`parts` are those that the split gave when it was made."""
        features = self.source.features
        rows, name = self.members.rows[parent], self.names[parent]
        try:
            dataset = Dataset.from_table(features[rows], self.source.options)
        except NoFeaturesError as error:
            raise RefusedEdit(f"{name} has no features on which to split it.") from error
        found = fit_clustering(dataset, AutoCluster())
        assert found.labeler and found.labeler.recipe
        # Resample without a fixed count: a forced cut would fall in the same place every time.
        resampling = Resampling(features, rows, found.labeler.recipe)
        if len(found.names) == 1:  # the analyst asks for parts, so take the best that there are
            counts = [each.n_clusters for each in found.estimator.alternatives_[1:]]
            found = fit_clustering(dataset, AutoCluster([*counts, 2][0]), previous=found)
        if len(found.names) == 1:
            raise RefusedEdit(f"The rows of {name} are all alike, so it cannot be split.")
        options = [self._with_parts(parent, found, resampling)]
        if parts and len(parts) != len(found.names):
            found = fit_clustering(dataset, AutoCluster(len(parts)), previous=found)
            options.insert(0, self._with_parts(parent, found, resampling))
        return max(options, key=lambda after: sum(after.find(p) is not None for p in parts))

    def _with_parts(self, parent: int, found: Clustering, resampling: Resampling) -> Self:
        count, n_parts, name = len(self.segments), len(found.names), self.names[parent]
        used = {segment.color for segment in self.segments}
        free = [c for c in map(tuple, usual_colors(count + n_parts).tolist()) if c not in used]
        colors, groups = [self.segments[parent].color, *free], self._groups_but([parent])
        for part in range(n_parts):
            part_name = get_unique_names(self.names, inert(f"{name}.{part + 1}"))
            segment = Segment(part_name, colors[part], resampling)
            groups.insert(parent + part, ([count + part], segment))
        step = Relabeling(_lookup(groups, count + n_parts), parent, found.labeler, count)
        strays = self.members.rows[parent][found.dataset.spread(found.row_labels, NOISE) == NOISE]
        return replace(self._after(step, groups, SPLIT), strays=(*self.strays, *strays.tolist()))

    def _groups_but(self, clusters: list[int]) -> list[tuple[list[int], Segment]]:
        return [([i], segment) for i, segment in enumerate(self.segments) if i not in clusters]

    def _regrouped(self, groups: list[tuple[list[int], Segment]], *change: str) -> Self:
        return self._after(Relabeling(_lookup(groups, len(self.segments))), groups, *change)

    def _after(
        self, step: Relabeling, groups: list[tuple[list[int], Segment]], *change: str
    ) -> Self:
        labels, segments = step.apply(self.source.table, self.labels), [s for _, s in groups]
        steps, changes = (*self.steps, step), (*self.changes, *change)
        return type(self)(self.source, labels, tuple(segments), steps, changes, self.strays)

    @cached_property
    def labeler(self) -> EditedLabeler:
        source, column = self.source, self.source.column
        stand_in = source.stand_in if column.compute_value is None else None
        return EditedLabeler(column, self.steps, uuid4().hex, stand_in, not source.is_clustering)

    @cached_property
    def variable(self) -> DiscreteVariable:
        column = self.source.column
        if not self.changes:
            return column
        variable = DiscreteVariable(column.name, self.names, compute_value=self.labeler)
        colors = np.array([segment.color for segment in self.segments])
        if not np.array_equal(colors, usual_colors(len(colors))):  # Data Table would list them
            variable.colors = colors
        if self.source.is_clustering:
            method = method_of(column, self.source.table.domain).removesuffix(", edited")
            variable.attributes["method"] = f"{method}, edited"
        return variable

    @cached_property
    def table(self) -> Table:
        """The input, with the corrected column in place of its own."""
        if not self.changes:
            return self.source.table
        return _with_column(self.source.table, self.variable, self.labels)


def _lookup(groups: Sequence[tuple[list[int], Segment]], n_labels: int) -> Ints:
    lookup = np.full(n_labels + 1, NOISE)
    for new, (old, _) in enumerate(groups):
        lookup[old] = new
    return lookup


def _with_column(source: Table, variable: DiscreteVariable, labels: Ints) -> Table:
    """Replace the column of that name. Orange's own way would make sparse ones dense."""
    domain = source.domain
    parts = {"X": domain.attributes, "Y": domain.class_vars, "metas": domain.metas}
    values, old = np.where(labels == NOISE, np.nan, labels), domain[variable.name]
    part = next(name for name, variables in parts.items() if old in variables)
    index, matrix = parts[part].index(old), getattr(source, part)
    if issparse(matrix):
        matrix = matrix.tocsc()
        matrix = hstack([matrix[:, :index], values[:, None], matrix[:, index + 1 :]], format="csr")
    else:
        matrix = matrix.copy(order="C")
        matrix.reshape(len(source), -1)[:, index] = values
    parts[part] = (*parts[part][:index], variable, *parts[part][index + 1 :])
    return rebuilt(source, Domain(*parts.values()), **{part: matrix})

"""Clusters as the analyst has corrected them.

An edit names its clusters by a hash of their rows. So it follows them through any renumbering or
shuffling, and waits while the input has no cluster of exactly those rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
from ...core.profiles.contrasts import Membership
from ...preprocess.prepared import NoFeaturesError
from ..cluster_columns import method_of
from ..clustering import fit_clustering, usual_colors
from ..dataset import Dataset
from ..edited_labeler import EditedLabeler, Relabeling
from .source import Source
from .trust import Resampling, Trust

patch_variable_colors()  # gives variables `colors`, also where no widget was imported

MOST_CLUSTERS = 300
RENAME, MERGE, SPLIT, SET_ASIDE = "rename", "merge", "split", "set aside"
# Its kind, the keys of its clusters, and their new names. Saved workflows hold these.
Edit = tuple[str, list[int], list[str]]


class RefusedEdit(InputError):
    """Says why a correction cannot be made."""


class Segment(NamedTuple):
    name: str
    color: tuple[int, ...]
    resampling: Resampling | None  # of the clustering that it came from
    is_merged: bool = False
    is_named: bool = False  # by the analyst


@dataclass(frozen=True, eq=False)
class Segments:
    source: Source
    labels: Ints  # per row
    segments: tuple[Segment, ...]
    steps: tuple[Relabeling, ...]
    changes: tuple[str, ...] = ()  # the edits so far, in words

    @classmethod
    def of(cls, source: Source) -> Self:
        """Start from the column's values that have rows."""
        source.check(MOST_CLUSTERS)
        column, recipe, resampling = source.column, source.recipe, None
        is_whole = recipe and recipe.n_rows == len(source.table) and source.has_its_features
        if recipe and is_whole and not isinstance(column.compute_value, EditedLabeler):
            resampling = Resampling(source.features, np.arange(len(source.table)), recipe)
        colors = map(tuple, column.colors.tolist())
        segments = [Segment(*each, resampling) for each in zip(column.values, colors, strict=False)]
        present = np.unique(source.labels[source.labels != NOISE])
        whole = cls(source, source.labels, tuple(segments), ())
        return whole._regrouped([([label], segments[label]) for label in present])

    @property
    def names(self) -> list[str]:
        return [segment.name for segment in self.segments]

    @cached_property
    def members(self) -> Membership:
        return Membership(self.labels, len(self.segments), self.source.weights)

    @cached_property
    def keys(self) -> list[int]:
        found: list[int] = []
        for rows in self.members.rows[:-1]:
            key = int(self.source.row_keys[rows].sum())
            while key in found:  # a column may divide rows whose features are the same
                key += 1
            found.append(key)
        return found

    def trust(self, cluster: int) -> Trust | None:
        _, _, resampling, is_merged, _ = self.segments[cluster]
        return resampling.trust(self.labels == cluster, is_merged) if resampling else None

    def edited(self, edit: Edit) -> Self | None:
        """Return None if the edit was made on clusters that are not here."""
        kind, keys, names = edit
        clusters = [self.keys.index(key) for key in keys if key in self.keys]
        if kind == RENAME and clusters:  # each name stands alone
            named = dict(zip(keys, names, strict=True))
            return self._renamed({cluster: named[self.keys[cluster]] for cluster in clusters})
        if len(clusters) < len(keys):
            return None
        return {MERGE: self._merged, SPLIT: self._split, SET_ASIDE: self._without}[kind](clusters)

    def _renamed(self, names: dict[int, str]) -> Self:
        segments = list(self.segments)
        taken = [name for cluster, name in enumerate(self.names) if cluster not in names]
        for cluster, name in names.items():
            taken.append(get_unique_names(taken, name))
            segments[cluster] = segments[cluster]._replace(name=taken[-1], is_named=True)
        return replace(self, segments=tuple(segments), changes=(*self.changes, RENAME))

    def _merged(self, clusters: list[int]) -> Self:
        parts, first = [self.segments[cluster] for cluster in sorted(clusters)], min(clusters)
        origins = {part.resampling for part in parts}
        name = get_unique_names(self.names, " + ".join(part.name for part in parts))
        resampling = origins.pop() if len(origins) == 1 else None
        merged = Segment(name, parts[0].color, resampling, True, any(p.is_named for p in parts))
        groups = self._groups_but(clusters)
        groups.insert(first, (clusters, merged))
        return self._regrouped(groups, MERGE)

    def _without(self, clusters: list[int]) -> Self:
        if len(clusters) == len(self.segments):
            raise RefusedEdit("At least one cluster must remain.")
        return self._regrouped(self._groups_but(clusters), SET_ASIDE)

    def _split(self, clusters: list[int]) -> Self:
        (parent,), features = clusters, self.source.features
        rows, name = self.members.rows[parent], self.names[parent]
        try:
            dataset = Dataset.from_table(features[rows], self.source.options)
        except NoFeaturesError as error:
            raise RefusedEdit(f"{name} has no features on which to split it.") from error
        found = fit_clustering(dataset, AutoCluster())
        assert found.labeler and found.labeler.recipe
        # A forced cut tends to fall in the same place, so only unforced returns earn trust.
        resampling = Resampling(features, rows, found.labeler.recipe)
        if len(found.names) == 1:  # the analyst asks for parts, so take the best that there are
            counts = [each.n_clusters for each in found.estimator.alternatives_[1:]]
            found = fit_clustering(dataset, AutoCluster([*counts, 2][0]), previous=found)
        if len(found.names) == 1:
            raise RefusedEdit(f"The rows of {name} are all alike, so it cannot be split.")
        count, n_parts = len(self.segments), len(found.names)
        used = {segment.color for segment in self.segments}
        free = [c for c in map(tuple, usual_colors(count + n_parts).tolist()) if c not in used]
        colors, groups = [self.segments[parent].color, *free], self._groups_but(clusters)
        for part in range(n_parts):
            part_name = get_unique_names(self.names, f"{name}.{part + 1}")
            segment = Segment(part_name, colors[part], resampling)
            groups.insert(parent + part, ([count + part], segment))
        step = Relabeling(_lookup(groups, count + n_parts), parent, found.labeler, count)
        return self._after(step, groups, SPLIT)

    def _groups_but(self, clusters: list[int]) -> list[tuple[list[int], Segment]]:
        return [([i], segment) for i, segment in enumerate(self.segments) if i not in clusters]

    def _regrouped(self, groups: list[tuple[list[int], Segment]], *change: str) -> Self:
        return self._after(Relabeling(_lookup(groups, len(self.segments))), groups, *change)

    def _after(
        self, step: Relabeling, groups: list[tuple[list[int], Segment]], *change: str
    ) -> Self:
        labels, segments = step.apply(self.source.table, self.labels), [s for _, s in groups]
        steps, changes = (*self.steps, step), (*self.changes, *change)
        return type(self)(self.source, labels, tuple(segments), steps, changes)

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
    table, domain = source.from_table_rows(source, ...), source.domain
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
    with table.unlocked_reference():
        setattr(table, part, matrix)
    table.domain = Domain(*parts.values())
    return table

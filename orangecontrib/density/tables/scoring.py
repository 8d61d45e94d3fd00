"""Score every clustering in a list of tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table

from ..core.arrays import Bools, Ints
from ..core.labels import NOISE
from ..core.limits import InputError
from ..core.progress import tracked
from ..core.scores.contingency import REST, Contingency, count_pairs
from ..core.scores.external_scores import Scores, external_scores
from ..core.scores.internal_scores import SILHOUETTE_ROWS, cluster_counts, internal_scores
from ..preprocess.options import DEFAULTS, OUTCOME, FeatureOptions
from ..preprocess.report import Report
from ..wording import counted
from .cluster_columns import (
    answered_rows,
    categorical_columns,
    cluster_columns,
    clustered_on,
    distinct_names,
    known_classes,
    labeler_of,
    method_of,
    read_labels,
)
from .dataset import Dataset
from .sheets import with_features

#: A reference is CLASS, NO_REFERENCE, or COLUMN followed by a column's name.
CLASS, NO_REFERENCE, COLUMN = "class", "none", "column:"
#: A scaling that stands for the options with which each clustering was made.
AS_CLUSTERED = "as clustered"


@dataclass(frozen=True)
class Options:
    reference: str = CLASS
    noise: str = "cluster"
    nmi_average: str = "arithmetic"
    ami_average: str = "arithmetic"
    features: FeatureOptions = DEFAULTS


class Measured(NamedTuple):
    """The internal scores, and in words the space they were measured in."""

    scores: Scores
    space: str
    report: Report | None


class ClusteredTable:
    """An input, which remembers its slowest scores while other inputs and options change."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = cluster_columns(table.domain) if len(table) else []
        self._internal: dict[tuple[str, FeatureOptions], Measured] = {}
        self.dataset = lru_cache(len(self.columns))(self._prepare)

    def reference(self, choice: str) -> DiscreteVariable | None:
        if choice == CLASS:
            return known_classes(self.table.domain)
        columns = categorical_columns(self.table.domain)
        return next((column for column in columns if COLUMN + column.name == choice), None)

    def internal(self, column: DiscreteVariable, options: FeatureOptions) -> Measured:
        key = column.name, options
        if key not in self._internal:
            try:
                self._internal[key] = self._measure(read_labels(self.table, column), options)
            except InputError as error:
                self._internal[key] = Measured(Scores(notes=(str(error),)), "", None)
        return self._internal[key]

    def _prepare(self, options: FeatureOptions) -> Dataset:
        table, features = self.table, self.table.domain.attributes
        # A clustering that was moved to the features would vouch for itself.
        if any(column in features for column in self.columns):
            others = [feature for feature in features if feature not in self.columns]
            table = with_features(table, Domain(others, table.domain.class_vars))
        return Dataset.from_table(table, options)

    def _measure(self, labels: Ints, options: FeatureOptions) -> Measured:
        dataset = self.dataset(options)
        rows, labels = dataset.points.values[dataset.points.of_row], labels[dataset.rows]
        scores = internal_scores(rows, labels)
        if (labels != NOISE).any():
            support = dataset.judge.support(_commonest(labels, dataset.points.of_row))
            scores = Scores({"support": support, **scores.values}, scores.notes)
        between = " between the rows' directions" * dataset.points.is_angular
        space = f"Euclidean distance{between}, noise counted only in support; "
        space += dataset.report.summary
        if "silhouette" in scores.values and np.count_nonzero(labels != NOISE) > SILHOUETTE_ROWS:
            space += f" The silhouette is from a sample of {SILHOUETTE_ROWS:,} rows."
        return Measured(scores, " ".join([space, *dataset.report.warnings]), dataset.report)


@dataclass(frozen=True, eq=False)
class ScoredClustering:
    name: str
    position: int  # of its table among the inputs
    table: Table
    column: DiscreteVariable
    reference: DiscreteVariable | None
    external: Scores
    internal: Scores
    values: dict[str, float]  # all scores that are defined, the counts included
    space: str
    report: Report | None
    contingency: Contingency
    features: FeatureOptions
    left_out: str = ""  # says which rows the agreement does not count
    n_unseen: int = 0  # clusters that have no other rows

    @property
    def origin(self) -> str:
        return f"Column {self.column.name} of {self.table.name} (input {self.position + 1})"

    @property
    def used_reference(self) -> bool:
        """Whether the reference was a feature or guided the view. Then agreement is cheap."""
        reference, domain = self.reference, self.table.domain
        recipe = (labeler := labeler_of(self.column)) and labeler.recipe
        if recipe and recipe.view == OUTCOME and reference in domain.class_vars:
            return True
        return reference is not None and bool(clustered_on([reference], self.column, domain)[0])

    @property
    def notes(self) -> tuple[str, ...]:
        unfair = (
            ["The reference was itself used to find the clusters."] if self.used_reference else []
        )
        return *unfair, *filter(None, [self.left_out]), *self.external.notes, *self.internal.notes

    @property
    def class_names(self) -> list[str]:
        if self.reference is None:
            return ["All rows"]
        return _line_names(self.contingency.classes, self.reference, "(missing)")

    @property
    def cluster_names(self) -> list[str]:
        return _line_names(self.contingency.clusters, self.column, "Noise")


def score_all(inputs: Sequence[ClusteredTable | None], options: Options) -> list[ScoredClustering]:
    found = [
        (position, source, column)
        for position, source in enumerate(inputs)
        if source
        for column in source.columns
    ]
    names = distinct_names(
        [method_of(column, source.table.domain) for _, source, column in found],
        [
            (str(source.table.name), f"{len(source.table):,} rows", f"input {i + 1}", column.name)
            for i, source, column in found
        ],
    )
    spaces = _spaces([column for *_, column in found], options.features)
    return [
        _score(name, *place, replace(options, features=space))
        for name, place, space in tracked(zip(names, found, spaces, strict=True), len(found), 0.9)
    ]


def _spaces(columns: list[DiscreteVariable], wanted: FeatureOptions) -> list[FeatureOptions]:
    """A clustering that does not say how it was made is measured as the first one that does."""
    if wanted.scaling != AS_CLUSTERED:
        return [wanted] * len(columns)
    recipes = [labeler and labeler.recipe for labeler in map(labeler_of, columns)]
    first = next((replace(r.options, view=DEFAULTS.view) for r in recipes if r), DEFAULTS)
    made = (recipe.options if recipe else first for recipe in recipes)
    # Of two choices for a column, the later one holds.
    return [replace(own, overrides=(*own.overrides, *wanted.overrides)) for own in made]


def _score(
    name: str, position: int, source: ClusteredTable, column: DiscreteVariable, options: Options
) -> ScoredClustering:
    table, reference = source.table, source.reference(options.reference)
    labels, is_answered = read_labels(table, column), answered_rows(table)
    if reference is None:
        classes = np.zeros_like(labels)
        external = Scores(notes=_why_no_reference(options.reference))
    else:
        classes = np.where(is_answered, NOISE, read_labels(table, reference))
        external = external_scores(
            classes, labels, options.noise, options.nmi_average, options.ami_average
        )
    internal, space, report = source.internal(column, options.features)
    values = cluster_counts(labels).values | external.values | internal.values
    left_out, n_unseen = "", 0
    if reference is not None and external.values:
        is_compared = (classes != NOISE) & ((labels != NOISE) | (options.noise != "ignore"))
        values["compared"] = float(is_compared.mean())
        causes = {
            "were given as answers": is_answered,
            f"lack a value in {reference.name}": (classes == NOISE) & ~is_answered,
            "lack a cluster": ~is_compared & (classes != NOISE),
        }
        left_out, n_unseen = _left_out(labels, is_compared, causes)
    contingency = Contingency.of(classes, labels)
    origin, scores = (name, position, table, column, reference), (external, internal, values)
    return ScoredClustering(
        *origin, *scores, space, report, contingency, options.features, left_out, n_unseen
    )


def _left_out(labels: Ints, is_compared: Bools, causes: dict[str, Bools]) -> tuple[str, int]:
    if is_compared.all():
        return "", 0
    why = " or ".join(cause for cause, rows in causes.items() if rows.any())
    rows = f"{(~is_compared).sum():,} of {len(labels):,} rows"
    text = f"Agreement leaves out {rows}, which {why}"
    clusters = np.unique(labels[labels != NOISE])
    if n_unseen := len(np.setdiff1d(clusters, labels[is_compared])):
        text += f", and with them {n_unseen:,} of {counted(len(clusters), 'cluster')}"
    return f"{text}.", n_unseen


def _commonest(labels: Ints, point_of_row: Ints) -> Ints:
    """Return each point's commonest label: another clusterer may part identical rows."""
    cells = count_pairs(point_of_row, labels - NOISE).tocoo()
    order = np.lexsort((-cells.data, cells.row))
    return cells.col[order[np.unique(cells.row[order], return_index=True)[1]]] + NOISE


def _why_no_reference(choice: str) -> tuple[str, ...]:
    if choice == CLASS:
        return ("The data has no categorical class; choose a reference column to compare with.",)
    if choice == NO_REFERENCE:
        return ()
    return (f"The data has no categorical column {choice.removeprefix(COLUMN)}.",)


def _line_names(groups: Ints, variable: DiscreteVariable, missing: str) -> list[str]:
    special = {NOISE: missing, REST: "(smaller)"}
    return [special.get(group) or variable.values[group] for group in groups.tolist()]

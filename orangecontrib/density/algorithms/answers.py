"""One entry of Auto Cluster's list, and what is said of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..core.arrays import Ints
from ..core.labels import NOISE
from ..judge.mixtures import cluster_means
from ..preprocess.curves import curves
from ..preprocess.options import (
    ALL,
    ALL_COLUMNS,
    DIFFERENCES,
    GROUPS,
    OUTCOME,
    PATTERN,
    WITHOUT,
    View,
)
from ..preprocess.prepared import Prepared
from ..profiles.differences import differences
from ..wording import counted, listed
from .auto_cluster import Alternative, AutoCluster

_NAMES_SAID = 4
_VIEW_PHRASES = {
    PATTERN: "by pattern",
    GROUPS: "by columns with groups",
    DIFFERENCES: "by differences",
}
_VIEW_SENTENCES = {
    PATTERN: "They are found by the pattern of {}, whatever a row's overall level.",
    GROUPS: "They are found in {} alone, since only there the values fall into groups.",
    DIFFERENCES: "They are found in the differences between {}.",
    WITHOUT: "They are found without {}, which the clusters would only repeat.",
    OUTCOME: "They are made to differ in the target, from {}.",
}


@dataclass(frozen=True, eq=False)
class Answer:
    """In a large table, the figures of a view that is not shown come from a sample."""

    alternative: Alternative
    labels: Ints  # for the clustered rows of `prepared`
    prepared: Prepared | None  # None for a distance matrix
    restates: tuple[str, ...] = ()  # the columns that it only repeats

    @property
    def view(self) -> View:
        return self.prepared.plan.view if self.prepared else ALL_COLUMNS

    @property
    def key(self) -> tuple[View, int, bool]:
        """What a saved workflow knows it by."""
        view = self.view if self.view.kind == WITHOUT else View(self.view.kind)
        return view, self.alternative.n_clusters, self.alternative.is_segments

    @cached_property
    def shares(self) -> list[float]:
        return list((np.bincount(self.labels - NOISE)[1:] / len(self.labels)).tolist())

    @property
    def title(self) -> str:
        kind, columns = self.view
        count = self.alternative.n_clusters
        found = counted(count, "segment" if self.alternative.is_segments else "cluster")
        if (
            kind == OUTCOME
            and self.prepared
            and (outcome := self.prepared.description.sheet.outcome)
        ):
            return f"{found}, made for {outcome.headers[0].name}"
        phrase = f"without {listed(columns[:1])}" if kind == WITHOUT else _VIEW_PHRASES.get(kind)
        return ", ".join(filter(None, [found if count > 1 else "One group", phrase]))

    @cached_property
    def set_apart_by(self) -> list[str]:
        if self.prepared is None or self.alternative.n_clusters == 1:
            return []
        labels = np.full(len(self.prepared.description.sheet), NOISE)
        labels[self.prepared.rows] = self.labels
        return differences(self.prepared.description, labels)

    @cached_property
    def difference(self) -> str:
        """Say in a few words what sets the clusters apart."""
        if self.restates:
            return f"only repeats {listed(self.restates)}"
        if self._pattern:
            return self._pattern
        if self.view.kind == DIFFERENCES:
            return f"between {listed(self._columns, 2)}"
        return f"differ in {listed(self.set_apart_by[:2])}" if self.set_apart_by else ""

    @property
    def _columns(self) -> list[str]:
        """Those of the view, in the table's order."""
        order = self.prepared.description.sheet.position if self.prepared else {}
        return sorted(self.view.columns, key=lambda name: order.get(name, 0))

    @cached_property
    def _pattern(self) -> str:
        """Say where each cluster's curve peaks, or else where it stands highest beside the rest."""
        if not self.prepared or self.view.kind != PATTERN or len(self.shares) > 2 * _NAMES_SAID:
            return ""
        points, preparation, sheet = (
            self.prepared.points,
            self.prepared.preparation,
            self.prepared.description.sheet,
        )
        labels = np.unique(self.labels[points.first_row], return_inverse=True)[1]
        found: list[tuple[str, list[str]]] = []
        for curve in curves(self.prepared.description):
            if (names := [column.name for column in curve.columns])[0] in self.view.columns:
                rows = self.prepared.rows[points.first_row]
                values = pd.DataFrame(
                    {column.name: column.values[rows] for column in curve.columns}
                )
                lines = values.groupby(labels).median().fillna(-np.inf).to_numpy()
                found.append(("peak in", [names[place] for place in lines.argmax(axis=1)]))
        if not preparation.reduction:
            means = cluster_means(labels, points.weights, points.as_rows(points.values))
            found.append(("lean to", [preparation.headers[i].name for i in means.argmax(axis=1)]))
        for verb, tops in found:
            *others, last = sorted(set(tops), key=sheet.position.__getitem__)
            if others:
                return f"{verb} {', '.join(others)} or {last}"
        return ""

    @property
    def explanation(self) -> str:
        """The verdict, and the view if it is not the usual one."""
        (kind, columns), alternative = self.view, self.alternative
        if alternative.n_clusters == 1:
            within = f" apart from {listed(columns)}" if kind == WITHOUT else ""
            return f"No groups were found{within}. To divide the rows anyway, pick segments."
        said = [f"{alternative.verdict.capitalize()}, with {alternative.support:.0%} support."]
        if kind != ALL:
            said.append(_VIEW_SENTENCES[kind].format(listed(self._columns, _NAMES_SAID)))
        if self.restates:
            said.append(f"They only repeat {listed(self.restates)}.")
        elif self._pattern:
            said.append(f"They {self._pattern}.")
        elif self.set_apart_by and kind in (ALL, WITHOUT):
            said.append(f"They differ most in {listed(self.set_apart_by[:3])}.")
        return " ".join(said)


def answers_of(model: AutoCluster, prepared: Prepared | None) -> list[Answer]:
    return [Answer(each, model.labels_of(each), prepared) for each in model.alternatives_]


def with_shown(
    answers: list[Answer], model: AutoCluster, prepared: Prepared | None
) -> tuple[list[Answer], int]:
    """Put the model's own clusters in the place of their entry, or last. Return that place too."""
    shown = Answer(model.result_, model.labels_, prepared)
    place = next((i for i, each in enumerate(answers) if each.key == shown.key), len(answers))
    if place < len(answers):
        is_same = answers[place].prepared is prepared and np.array_equal(
            answers[place].labels, shown.labels
        )
        shown = answers[place] if is_same else replace(shown, restates=answers[place].restates)
    return [*answers[:place], shown, *answers[place + 1 :]], place

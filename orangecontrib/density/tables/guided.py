"""A table that is clustered by answers: the saved ones, those of a column, and the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from Orange.data import Domain, Table, Variable
from Orange.data.util import get_unique_names

from ..algorithms.auto_cluster import AutoCluster
from ..algorithms.guide import Guidance, Guide, answers_by_point
from ..core.arrays import Ints
from ..core.labels import NOISE
from ..preprocess.options import LEAVE_OUT, FeatureOptions, Override
from .cluster_columns import GUIDED, categorical_columns
from .clustering import Clustering, usual_colors
from .dataset import Dataset
from .labeler import Labeler
from .point_marks import points_marked, recognizer_of, witnesses
from .row_card import RowCards
from .row_marks import RowMarks

SKIPPED = ""
#: The mark of a row, and the name of its group or SKIPPED.
SavedAnswer = tuple[str, str]


class FoundAnswer(NamedTuple):
    point: int
    group: str
    place: int | None  # among the saved answers; None for one that a column gives


@dataclass(frozen=True, eq=False, kw_only=True)
class GuidedClustering(Clustering[AutoCluster]):
    """The estimator is the one that it started from. The named groups come first."""

    guidance: Guidance
    clicked: list[FoundAnswer]
    doubted: list[FoundAnswer]
    n_absent: int  # saved answers whose rows are not here
    question: int | None  # the point to ask about

    @cached_property
    def labeler(self) -> Labeler:
        """It has no recipe, as other rows could not be clustered again without their answers."""
        return Labeler.of(self.dataset, self.labels)

    @cached_property
    def centroids(self) -> None:
        """In a wide table, they would hold up every answer."""

    @property
    def title(self) -> str:
        return self.method

    @property
    def verdict(self) -> str:
        """The estimator's is on the clusters before any answer."""
        return ""

    @cached_property
    def row_results(self) -> dict[str, np.ndarray]:
        of_row = self.dataset.points.of_row
        is_answered = np.isin(of_row, self.guidance.points)
        return {"Confidence": self.guidance.confidence[of_row], "Answered": is_answered}


class GuidedTable:
    """Does the slow work once, so that each new answer is quick."""

    def __init__(self, table: Table, column: Variable | None) -> None:
        """The filled cells of `column` are answers, so it is no feature."""
        is_feature = column is not None and column in table.domain.attributes
        overrides = (Override(column.name, LEAVE_OUT),) if column and is_feature else ()
        whole = Dataset.from_table(table, FeatureOptions(overrides=overrides))
        assert whole.prepared
        self.guide = Guide(whole.prepared)
        self.dataset = dataset = whole.in_view(self.guide.fit.prepared)
        self.cards = RowCards(dataset)
        codes, self.known_groups = _groups_in(table, column)
        self._known = answers_by_point(dataset.points.of_row, codes[dataset.rows])
        self._points: dict[str, list[int]] = {}
        # In a wide table, marking one row takes as long as marking all that may be asked about.
        self._askable = np.union1d(self.guide.sample.chosen, witnesses(dataset))
        self._marks = self._marks_of(self._askable)

    def _marks_of(self, points: Ints) -> RowMarks:
        return recognizer_of(self.dataset).mark(self.dataset.point_rows[points], 0 * points)

    def mark(self, point: int) -> str:
        """Return the text by which a point is found again: its mark, and then the witnesses'."""
        points = np.append(point, np.setdiff1d(witnesses(self.dataset), point))
        if point in self._askable:
            keys = self._marks.keys[self._askable.searchsorted(points)]
            text = self._marks._replace(keys=keys, tags=0 * points).text
        else:
            text = self._marks_of(points).text
        self._points[text] = [point]
        return text

    def _found(self, mark: str) -> list[int]:
        if mark not in self._points:
            found = points_marked(self.dataset, mark)
            self._points[mark] = found[0][1].tolist() if found else []
        return self._points[mark]

    def cluster(self, saved: Sequence[SavedAnswer]) -> GuidedClustering:
        """A later answer overrules an earlier one, and the column."""
        clicked: dict[int, FoundAnswer] = {}
        for place, (mark, group) in enumerate(saved):
            for point in self._found(mark):
                clicked.pop(point, None)  # to keep the order of answering
                clicked[point] = FoundAnswer(point, group, place)
        given = {p: self.known_groups[code] for p, code in self._known.items() if p not in clicked}
        n_known = len(given)
        given |= {point: each.group for point, each in clicked.items() if each.group != SKIPPED}
        in_use = set(given.values())
        names = [n for n in dict.fromkeys([*self.known_groups, *given.values()]) if n in in_use]
        numbers = {name: number for number, name in enumerate(names)}
        guidance = Guidance(self.guide, {p: numbers[name] for p, name in given.items()}, n_known)
        _ = guidance.explanation  # off the GUI thread
        for cluster in guidance.unnamed:
            names.append(get_unique_names(names, f"C{cluster + 1}"))
        own = guidance.labels, tuple(names), usual_colors(len(names))
        return GuidedClustering(
            *(self.dataset, self.guide.fit.model, GUIDED, *own),
            guidance=guidance,
            clicked=list(clicked.values()),
            doubted=[clicked.get(p, FoundAnswer(p, given[p], None)) for p in guidance.doubted],
            n_absent=sum(not self._found(mark) for mark, _ in saved),
            question=guidance.question(skipped=list(clicked)),
        )


def answer_columns(domain: Domain) -> list[Variable]:
    return [*categorical_columns(domain), *(meta for meta in domain.metas if meta.is_string)]


def partly_known_class(table: Table) -> Variable | None:
    """A class that is mostly blank holds examples. A full one is there to check the result."""
    if table.domain.has_discrete_class and len(table) / 2 < np.isnan(table.Y).sum() < len(table):
        return table.domain.class_var
    return None


def _groups_in(table: Table, column: Variable | None) -> tuple[Ints, list[str]]:
    if column is None:
        return np.full(len(table), NOISE), []
    cells = table.get_column(column)
    if column.is_discrete:
        return np.nan_to_num(cells, nan=NOISE).astype(np.intp), list(column.values)
    words = pd.Series(cells, dtype="string").str.strip()
    codes, names = pd.factorize(words.mask(words.isin(["", "?"])), sort=True)
    return codes, list(names)

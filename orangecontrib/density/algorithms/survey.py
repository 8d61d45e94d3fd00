"""Auto Cluster on a whole table: its views, the one to show first, and the answers to offer."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..core.arrays import Ints
from ..core.labels import NOISE
from ..core.limits import InputError
from ..core.progress import portion
from ..core.scores.contingency import agreement, count_pairs
from ..judge.judge import CLEAR_SUPPORT, POOR_SUPPORT
from ..preprocess.description import MANY_COLUMNS
from ..preprocess.kinds import Kind
from ..preprocess.options import ALL_COLUMNS, GROUPS, OUTCOME, PATTERN, WITHOUT, View
from ..preprocess.prepared import Prepared
from .answers import Answer, answers_of
from .auto_cluster import AutoCluster
from .selection import refit

PREVIEW_ROWS = 600  # on which another view is tried
#: Another view is taken if its support is this high, and its doubt (the rest up to 1) at most this
#: share of that of all columns. `python -m benchmarks.judge.views` compares choices of both.
LEAST_SUPPORT, MOST_DOUBT = 0.8, 0.65
_RESTATED, _CONFIRMED = 0.9, 0.4  # as ARI: with the column's values, and with the other columns
_MOST_RESTATED = 3
_MANY_OTHERS = 10  # columns, beside which a column and its twin count as one
_ROWS_PER_LEVEL = 3  # with fewer, any column gives the clusters
_SECOND_LOOK = 0.75  # of the rows of a small table
_ALIKE, _SAME = 0.85, 0.95
_OTHER_COUNTS = 2  # listed in the automatic view
_READABLE = range(2, 13)  # clusters; otherwise another view is offered in segments


class Fit(NamedTuple):
    prepared: Prepared
    model: AutoCluster
    rows: Ints  # of the whole table, for each clustered row

    @classmethod
    def of(cls, prepared: Prepared, among: Ints | None = None) -> Self:
        model = AutoCluster(metric=prepared.plan.options.metric).fit_points(prepared.points)
        return cls(prepared, model, prepared.rows if among is None else among[prepared.rows])

    @property
    def view(self) -> View:
        return self.prepared.plan.view

    @property
    def support(self) -> float:
        """That of its best groups; 0 if it has none."""
        return self.model.support_ if self.model.n_clusters_ > 1 else 0.0

    def agreement_with(self, other: "Fit") -> float:
        _, own, theirs = np.intersect1d(self.rows, other.rows, True, return_indices=True)
        labels = self.model.labels_[own] - NOISE, other.model.labels_[theirs] - NOISE
        return agreement(*labels) if len(own) else 0.0


class Survey:
    """Keeps every fit, so that picking another answer repeats as little as it can."""

    def __init__(self, prepared: Prepared) -> None:
        """`prepared` has all columns."""
        self._prepared, self._fits = prepared, dict[View, Fit]()
        self._lists: dict[float | None, list[Answer]] = {}
        self._shown: AutoCluster | None = None

    def fit(self, view: View) -> Fit:
        """Return the fit on all rows."""
        offered = (each for each in self._offered if each.kind == view.kind and not view.columns)
        if (view := next(offered, view)) not in self._fits:
            with portion(0.6):
                self._fits[view] = Fit.of(self._prepared.in_view(view))
        return self._fits[view]

    @cached_property
    def _offered(self) -> list[View]:
        return self._prepared.plan.views.offered() if self._prepared.description.automatic else []

    @cached_property
    def previews(self) -> list[Fit]:
        restated = set(self.usual[-1].view.columns)
        views = [view for view in self._offered if not set(view.columns) <= restated]
        if len(self._prepared.rows) <= PREVIEW_ROWS:
            return list(map(self.fit, views))
        return [fit for view in views if (fit := self._on_sample(view, PREVIEW_ROWS))]

    def _on_sample(self, view: View, n_rows: int) -> Fit | None:
        rows = self._prepared.plan.views.rows[:n_rows]
        try:
            with portion(0.3):
                return Fit.of(self._prepared.in_view(view, rows), rows)
        except InputError:  # the sample has no value in these columns
            return None

    @cached_property
    def usual(self) -> list[Fit]:
        """The fit on all columns, then without each column that the one before only restates."""
        fits = [self.fit(ALL_COLUMNS)]
        while len(fits) <= _MOST_RESTATED and (names := _restated(fits[-1])):
            try:
                other = self.fit(View(WITHOUT, (*fits[-1].view.columns, *names)))
            except InputError:  # nothing else is there
                break
            if other.agreement_with(fits[-1]) >= _CONFIRMED:
                break
            fits.append(other)
        return fits

    @cached_property
    def rival(self) -> Fit | None:
        """The best supported other view that may be taken unasked."""

        def may_lead(fit: Fit) -> bool:
            kind, columns = fit.view
            if kind == GROUPS:  # one column with a valley always shows groups
                return len(columns) > 1 or not self.usual[-1].support
            # Any few related columns of a large table may have a quirk, which is not its story.
            return kind != OUTCOME and 2 * len(columns) > len(self._prepared.plan.features)

        return max(filter(may_lead, self.previews), key=lambda fit: fit.support, default=None)

    def trials_of(self, rival: Fit) -> Iterator[Fit | None]:
        """Yield a view on a sample and on all rows. A chance find seldom shows in both."""
        yield rival
        if (n_rows := len(self._prepared.rows)) > PREVIEW_ROWS:
            yield self.fit(rival.view)
        else:
            yield self._on_sample(rival.view, round(_SECOND_LOOK * n_rows))

    @cached_property
    def automatic(self) -> Fit:
        usual, rival = self.usual[-1], self.rival
        if not rival or (usual.support >= CLEAR_SUPPORT and rival.agreement_with(usual) >= _SAME):
            return usual
        least = max(LEAST_SUPPORT, 1 - MOST_DOUBT * (1 - usual.support))
        is_better = all(fit and fit.support >= least for fit in self.trials_of(rival))
        return self.fit(rival.view) if is_better else usual

    def result(self, view: View | None, **params: Any) -> Fit:
        """Return the clusters in a view, or in the automatic one, with AutoCluster's `params`."""
        fit = self.automatic if view is None else self.fit(view)
        if fit.view.kind == OUTCOME:  # its steps would pass for natural groups
            params["segments"] = True
        model = AutoCluster(**params).set_params(metric=fit.model.metric)
        before = (
            self._shown if self._shown and self._shown.points_ is fit.model.points_ else fit.model
        )
        self._shown = refit(model, fit.prepared.points, before)
        return fit._replace(model=self._shown)

    def answers(self, min_share: float | None) -> list[Answer]:
        """Return answers that differ, the automatic one first."""
        if min_share not in self._lists:
            self._lists[min_share] = list(self._answers(min_share))
        return self._lists[min_share]

    def _answers(self, min_share: float | None) -> Iterator[Answer]:
        def listed(fit: Fit) -> list[Answer]:
            return answers_of(fit.model.with_min_share(min_share), fit.prepared)

        first = self.automatic
        best, *own = listed(first)
        yield best
        others = [each for each in own if not each.alternative.is_segments]
        yield from others[: _OTHER_COUNTS if first.support >= POOR_SUPPORT else 1]
        yield from (each for each in own if each.alternative.is_segments)
        for fit, after in zip(self.usual, [*self.usual[1:], None], strict=True):
            if fit is not first:
                restates = after.view.columns[len(fit.view.columns) :] if after else ()
                yield replace(listed(fit)[0], restates=restates)
        for fit in (each for each in self.previews if each.view != first.view):
            found = listed(fit)[0]
            # A pattern or a target means something in itself. The other views only serve groups.
            if fit.view.kind not in (PATTERN, OUTCOME) and fit.support < POOR_SUPPORT:
                continue
            if fit.view.kind == OUTCOME or found.alternative.n_clusters not in _READABLE:
                segments = fit.model.relabel(segments=True, min_share=min_share)
                yield Answer(segments.result_, segments.labels_, fit.prepared)
            elif max(map(fit.agreement_with, [first, *self.usual])) < _ALIKE:
                yield found


def _restated(fit: Fit) -> tuple[str, ...]:
    """Name the column whose values the clusters are, and in a wide table also its one twin."""
    plan = fit.prepared.plan
    features = plan.of_kind(Kind.NUMBER, Kind.CATEGORY)
    if not (plan.description.automatic and fit.support and 0 < len(features) < MANY_COLUMNS):
        return ()
    some = plan.views.rows[np.isin(plan.views.rows, fit.rows)]
    labels = fit.model.labels_[fit.rows.searchsorted(some)]
    levels = {f: np.unique(f.values[some], return_inverse=True)[1] for f in features}

    def gives_clusters(own: Ints) -> bool:
        if _ROWS_PER_LEVEL * own.max() > len(own):
            return False
        return (
            agreement(labels, np.ravel(count_pairs(own, labels).argmax(axis=1))[own]) >= _RESTATED
        )

    giving = [feature for feature in features if gives_clusters(levels[feature])]
    best = max(giving, key=lambda feature: agreement(labels, levels[feature]), default=None)
    if best is None or agreement(labels, levels[best]) < _RESTATED:
        return ()
    has_twin = len(giving) == 2 and len(features) >= _MANY_OTHERS
    twins = [each for each in giving if each is not best] if has_twin else []
    return tuple(column.name for feature in (best, *twins) for column in feature.columns)

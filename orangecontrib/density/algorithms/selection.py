"""Choose what a paper leaves open, by judging the method's own results. No labels are used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from ..core.arrays import Floats, Ints
from ..core.limits import InputError
from ..core.points import Points
from ..core.progress import portion
from ..judge.alternatives import good_clusterings
from ..judge.judge import Judge

USUAL_RANGE = (5, 40)  # of neighbors
MAX_SIZES = 20
_EFFORT = 450  # over the root of the points, the number of fits: 10 at 2,000, and 1 at 100,000
_LIKELY_COUNTS = 3


@dataclass(frozen=True, eq=False)
class Trial[Fitted: Any]:
    """A fit with one value of the open setting, and the judge's support for it."""

    estimator: Fitted
    support: float


def sizes_between(low: int, high: int, n_points: int, most: int) -> Ints:
    """Return every size that the data allows; in a long range, sizes a constant ratio apart."""
    if low > high:
        raise InputError("The range of neighbors is empty. Lower its start or raise its end.")
    high = max(2, min(high, n_points - 1))
    low = min(low, high)
    if high - low < most:
        return np.arange(low, high + 1)
    return np.unique(np.geomspace(low, high, most).round().astype(np.intp))


def trials[Fitted: Any](
    estimator: Fitted, judge: Judge, values: Sequence[Any], judges_count: bool
) -> Iterator[Trial[Fitted]]:
    """Fit with each value of the `open_setting`, from the last back: one search serves all."""
    copies = estimator.copies_with(values)
    while copies:
        with portion(1 / (len(copies) + 0.2)):
            trial = judged(copies.pop().fit_points(judge.points), judge, judges_count)
        yield trial


def judged[Fitted: Any](fitted: Fitted, judge: Judge, judges_count: bool) -> Trial[Fitted]:
    """Return the fit's support or, with `judges_count`, its best supported number of clusters."""
    options = [fitted]
    if judges_count and fitted.leaves_count_open:
        likely = judge.likely_counts()[:_LIKELY_COUNTS]
        # A center that is spent on a stray peak must not cost a cluster.
        counts = {*likely, *(count + 1 for count in likely[:1])} - {fitted.n_clusters_}
        others = (fitted.relabel(n_clusters=count) for count in sorted(counts))
        options += [
            other for other in others if other.n_clusters_ == other.get_params()["n_clusters"]
        ]
    tried = [Trial(option, judge.support(option.point_labels_)) for option in options]
    return max(tried, key=lambda trial: round(trial.support, 9))


def best_position(supports: Floats | list[float]) -> int:
    """Among equally supported values, take the middle one, which is farthest from failing."""
    rounded = np.round(supports, 9)
    tied = np.flatnonzero(rounded == rounded.max())
    return int(tied[len(tied) // 2])


def affordable_fits(n_points: int) -> int:
    return min(MAX_SIZES, int(_EFFORT / n_points**0.5) or 1)


def suggested_centers(fitted: Any, judge: Judge) -> Ints:
    """Pick as the papers' reader would by eye: the best point in each likely group."""
    ranking, groups = fitted.peaks_.ranking, good_clusterings(judge)[0][0].labels
    return ranking[np.unique(groups[ranking], return_index=True)[1]]


def with_centers[Fitted: Any](fitted: Fitted, centers: Ints) -> Fitted:
    """Assign from these points in the method's own order, whichever was picked first."""
    return fitted.relabel(centers=fitted.points_.first_row[fitted.order_centers(centers)].tolist())


def choose[Fitted: Any](
    estimator: Fitted, judge: Judge, judges_count: bool = True
) -> Trial[Fitted]:
    """Return the best supported fit. The more points there are, the fewer values are tried."""
    n_points = len(judge.points)
    values = estimator.values_to_try(n_points, affordable_fits(n_points))
    tried = list(trials(estimator, judge, values, judges_count))[::-1]
    return tried[best_position([trial.support for trial in tried])]


class Selector:
    """Fills in the settings that the user left to Automatic.

    It remembers its last fit and choice, so that a new count repeats only the last stage.
    """

    def __init__(self) -> None:
        self._fitted: Any = None
        self._choice: tuple[Any, Trial] | None = None

    def fit[Fitted: Any](
        self, estimator: Fitted, judge: Judge, chooses: bool, judges_count: bool
    ) -> Trial[Fitted]:
        """With `chooses`, pick the method's open setting; a typed count plays no part in that.

        With `judges_count`, an automatic count is the best supported one and not the method's own.
        """
        params = estimator.get_params()
        if chooses:
            self._fitted = self._chosen(estimator.before_last_stage(), judge, judges_count)
            typed = {k: params[k] for k in estimator.last_stage_params if params[k] is not None}
            estimator = clone(self._fitted).set_params(**typed)
        is_open = params.get("n_clusters") is None and not chooses
        return judged(self.refit(estimator, judge.points), judge, judges_count and is_open)

    def refit[Fitted: Any](self, estimator: Fitted, points: Points) -> Fitted:
        """Fit with the settings as they are."""
        self._fitted = refit(estimator, points, self._fitted)
        return self._fitted

    def _chosen[Fitted: Any](self, estimator: Fitted, judge: Judge, judges_count: bool) -> Fitted:
        key = judge, type(estimator), estimator.get_params(), judges_count
        if self._choice is None or self._choice[0] != key:
            self._choice = key, choose(estimator, judge, judges_count)
        return self._choice[1].estimator


def refit[Fitted: Any](estimator: Fitted, points: Points, before: Fitted | None = None) -> Fitted:
    """Fit the estimator; if an earlier fit differs only in the last stage, repeat only that."""
    if before is not None and before.points_ is points and type(before) is type(estimator):
        earlier = before.get_params()
        changed = {k: v for k, v in estimator.get_params().items() if v != earlier[k]}
        if changed.keys() <= estimator.last_stage_params:
            return before.relabel(**changed) if changed else before
    return estimator.fit_points(points)


def best_supported[Fitted: Any](estimator: Fitted, X: Any) -> Fitted:
    """Return a fitted copy with the settings that the estimator's widget takes as Automatic.

    These are its neighbors (for DPC, its `percent`) and, if `n_clusters` is None, its count.
    """
    judge = Judge.of((estimator := clone(estimator)).points_of(X))
    chooses = estimator.takes(estimator.open_setting) and not estimator.finds_its_setting
    fitted = Selector().fit(estimator, judge, chooses, True).estimator
    for name in {"n_features_in_", "feature_names_in_"} & vars(estimator).keys():
        setattr(fitted, name, getattr(estimator, name))
    return fitted

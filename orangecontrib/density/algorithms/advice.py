"""Say why a method misses groups that the judge sees, and offer only what was tried and helped."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from ..core.arrays import Ints
from ..core.labels import NOISE
from ..judge.alternatives import good_clusterings
from ..judge.judge import POOR_SUPPORT, Judge
from ..wording import counted
from .selection import Trial, affordable_fits, suggested_centers, with_centers

_MUCH_BETTER = 0.2  # more support
_PEELS = (3, 1, 6)

_PEAK_REASONS = (
    "A long or curved group has several density peaks. Here more than one became a center.",
    "A group without a strong density peak gets no center, so it joins another group.",
    "Each group has a center, but some rows follow their links into another group.",
)
_PEELING_REASONS = (
    "Peeling cuts through thin or long groups, so their cores fall into pieces.",
    "The peeling stopped before the cores of touching groups came apart.",
)
#: By method: why it cuts a group into pieces, and why it joins groups.
_REASONS = {
    "CPDD-ID": (
        "Merging stopped too early: the pieces of one group interact only weakly.",
        "Where groups touch, their points list each other, so they were merged.",
    ),
    "MC-MNN": (
        "Merging stopped too early: the pieces of one group overlap too little.",
        "Where groups touch, their points share neighbors, so they were joined.",
    ),
    "SANBP": _PEELING_REASONS,
    "Border Peeling": _PEELING_REASONS,
}


@dataclass(frozen=True)
class Remedy:
    """One parameter's value, and the support that the method reached with it."""

    action: str
    parameter: str
    value: Any
    support: float


@dataclass(frozen=True)
class Advice:
    text: str
    remedy: Remedy | None = None


def advise(trial: Trial, judge: Judge) -> Advice | None:
    if trial.support > 1 - _MUCH_BETTER:
        return None
    fitted, (best, support) = trial.estimator, good_clusterings(judge)[0]
    is_poor = trial.support < POOR_SUPPORT
    if is_poor and judge.support(0 * fitted.point_labels_) >= POOR_SUPPORT:
        return Advice("The rows look like one group, which this method divides anyway.")
    if support < trial.support + _MUCH_BETTER:
        text = "These clusters are poorly supported. Other methods do little better here."
        return Advice(text) if is_poor else None
    remedies = [
        Remedy(action, parameter, value, judge.support(other.point_labels_))
        for action, parameter, value, other in _tries(fitted, judge, best.n_clusters)
    ]
    # Of equally good ones, the first changes the method least.
    remedy = max(remedies, key=lambda remedy: round(remedy.support, 2), default=None)
    found = f"Auto Cluster finds {counted(best.n_clusters, 'group')} with {support:.0%} support."
    helps = remedy is not None and remedy.support >= (trial.support + support) / 2
    return Advice(f"{found} {_reason(fitted, best.labels)}".strip(), remedy if helps else None)


def _reason(fitted: Any, groups: Ints) -> str:
    if fitted.takes("centers"):
        n_centers = np.bincount(groups[fitted.center_points_], minlength=groups.max() + 1)
        cases = zip(_PEAK_REASONS, [n_centers.max() > 1, n_centers.min() == 0, True], strict=True)
        return next(reason for reason, applies in cases if applies)
    own = fitted.point_labels_[fitted.point_labels_ != NOISE]
    own_pairs, group_pairs = ((np.bincount(labels) ** 2).sum() for labels in (own, groups))
    return _REASONS.get(fitted.title, ("", ""))[bool(own_pairs > group_pairs)]


def _tries(fitted: Any, judge: Judge, count: int) -> Iterator[tuple[str, str, Any, Any]]:
    """Yield what the button would say, the parameter with its value, and the fit."""
    if fitted.takes("n_clusters") and fitted.get_params().get("centers") is None:
        other = fitted.relabel(n_clusters=count)
        yield f"Use {counted(count, 'Cluster')}", "n_clusters", count, other
    if fitted.takes("centers"):
        other = with_centers(fitted, suggested_centers(fitted, judge))
        yield "Use Suggested Centers", "centers", True, other
    refits: list[tuple[str, str, Any]] = []
    if fitted.takes("n_peels"):
        refits = [("Peel", "n_peels", number) for number in _PEELS]
    elif fitted.finds_its_setting:
        sizes = fitted.values_to_try(len(judge.points), 4)
        refits = [("Neighbor", "n_neighbors", size) for size in sizes]
    for noun, parameter, value in refits[: affordable_fits(len(judge.points)) // 2]:
        other = clone(fitted).set_params(**{parameter: value}).fit_points(judge.points)
        yield f"Use {counted(value, noun)}", parameter, value, other

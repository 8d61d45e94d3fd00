"""Say why a method misses groups that the judge sees, and offer only what was tried and helped."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from ..core.arrays import Ints
from ..core.labels import NOISE
from ..judge.alternatives import good_clusterings
from ..judge.judge import POOR_SUPPORT, Judge
from ..wording import counted
from .selection import affordable_fits, judged, suggested_centers, with_centers

_MUCH_BETTER = 0.2  # more support
_PEELS = (3, 1, 6)
_VALUES_TRIED = 4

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
#: By parameter: what too small a value does, and what too large a value does.
_SETTING_REASONS = {
    "n_clusters": (
        "With too few clusters, separate groups must share one.",
        "With too many clusters, a group must be cut into pieces.",
    ),
    "n_neighbors": (
        "With too few neighbors, chance gaps and bumps look like real ones.",
        "With too many neighbors, a point's list includes points of other groups.",
    ),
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


def advise(
    fitted: Any, judge: Judge, asked: Any, judges_count: bool, adjustable: Container[str]
) -> Advice | None:
    """`asked` is the estimator as the user set it up, before anything was chosen for it."""
    own = judge.support(fitted.point_labels_)
    if own > 1 - _MUCH_BETTER:
        return None
    best, support = good_clusterings(judge)[0]
    is_poor = own < POOR_SUPPORT
    if is_poor and judge.support(0 * fitted.point_labels_) >= POOR_SUPPORT:
        return Advice("The rows look like one group, which this method divides anyway.")
    if support < own + _MUCH_BETTER:
        text = "These clusters are poorly supported. Other methods do little better here."
        return Advice(text) if is_poor else None
    remedies = [
        *_other_count(fitted, judge, best.n_clusters),
        *_refits(fitted, judge, asked, judges_count, adjustable),
        *_other_centers(fitted, judge),
    ]
    # Of equally good ones, the first changes the method least.
    remedy = max(remedies, key=lambda remedy: round(remedy.support, 2), default=None)
    if remedy and remedy.support < (own + support) / 2:
        remedy = None
    found = f"Auto Cluster finds {counted(best.n_clusters, 'group')} with {support:.0%} support."
    reason = (remedy and _fault_of_setting(asked, remedy)) or _reason(fitted, best.labels)
    return Advice(f"{found} {reason}".strip(), remedy)


def _fault_of_setting(asked: Any, remedy: Remedy) -> str:
    """Where another value mends a typed one, the method is not to blame."""
    if remedy.parameter == "percent":
        return "The cutoff distance does not fit. A small one sees chance bumps; a large one blurs."
    typed = asked.get_params().get(remedy.parameter)
    if typed is None or remedy.parameter not in _SETTING_REASONS:
        return ""
    return _SETTING_REASONS[remedy.parameter][bool(typed > remedy.value)]


def _reason(fitted: Any, groups: Ints) -> str:
    if fitted.takes("centers"):
        n_centers = np.bincount(groups[fitted.center_points_], minlength=groups.max() + 1)
        cases = zip(_PEAK_REASONS, [n_centers.max() > 1, n_centers.min() == 0, True], strict=True)
        return next(reason for reason, applies in cases if applies)
    own = fitted.point_labels_[fitted.point_labels_ != NOISE]
    own_pairs, group_pairs = ((np.bincount(labels) ** 2).sum() for labels in (own, groups))
    return _REASONS.get(fitted.title, ("", ""))[bool(own_pairs > group_pairs)]


def _other_count(fitted: Any, judge: Judge, count: int) -> Iterator[Remedy]:
    if fitted.takes("n_clusters") and fitted.get_params().get("centers") is None:
        support = judge.support(fitted.relabel(n_clusters=count).point_labels_)
        yield Remedy(f"Use {counted(count, 'Cluster')}", "n_clusters", count, support)


def _other_centers(fitted: Any, judge: Judge) -> Iterator[Remedy]:
    if fitted.takes("centers"):
        other = with_centers(fitted, suggested_centers(fitted, judge))
        yield Remedy("Use Suggested Centers", "centers", True, judge.support(other.point_labels_))


def _refits(
    fitted: Any, judge: Judge, asked: Any, judges_count: bool, adjustable: Container[str]
) -> Iterator[Remedy]:
    # With picked centers, the button would pick them anew, which a refit does not try.
    if fitted.get_params().get("centers") is not None:
        return
    n_points, tries = len(judge.points), list[tuple[str, dict[str, Any]]]()
    if "n_peels" in adjustable:
        tries += [(counted(number, "Peel"), {"n_peels": number}) for number in _PEELS]
    if "n_neighbors" in adjustable:
        sizes = fitted.values_to_try(n_points, _VALUES_TRIED)
        tries += [(counted(size, "Neighbor"), {"n_neighbors": size}) for size in sizes]
    if "percent" in adjustable:
        shares = fitted.values_to_try(n_points, _VALUES_TRIED)
        tries += [(f"{n:g}% of the Rows", {"percent": n, "cutoff": None}) for n in shares]
    is_open = judges_count and asked.get_params().get("n_clusters") is None
    for words, changes in tries[: affordable_fits(n_points) // 2]:
        other = clone(asked).set_params(**changes).fit_points(judge.points)
        parameter, value = next(iter(changes.items()))
        yield Remedy(f"Use {words}", parameter, value, judged(other, judge, is_open).support)

"""Say what was done with a table and with each of its columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from Orange.data import Variable

from ...core.arrays import Ints
from ...wording import counted, listed
from .categories import MISREAD, TOO_MANY, look_alikes, numbers_in_text_metas
from .examine import CONSTANT, Examination
from .options import AUTOMATIC, SCALINGS
from .plan import ColumnPlan, Use
from .preparation import Preparation

_SCALES = {**SCALINGS, "common": "kept in their common unit"}
_NAMES_LISTED = 6
_MOSTLY_ZEROS = "The table is mostly zeros"
_TREATMENTS = {
    Use.CATEGORY: "One-hot encoded",
    Use.LATITUDE: "Latitude on the globe",
    Use.LONGITUDE: "Longitude on the globe",
    Use.WEIGHT: "Weight of the row",
    Use.NONE: "Left out",
}


class ColumnAccount(NamedTuple):
    variable: Variable
    treatment: str
    reason: str
    is_used: bool
    is_special: bool  # worth a line in a report


@dataclass(frozen=True)
class Account:
    columns: tuple[ColumnAccount, ...]
    summary: str
    warnings: tuple[str, ...]
    n_totals: int = 0  # rows

    @classmethod
    def of(
        cls,
        found: Examination,
        preparation: Preparation | None,
        scale: str,
        read: Sequence[str] = (),
    ) -> Self:
        """`read` names the columns in which text for no value was taken as missing."""
        columns = tuple(_account(plan, scale) for plan in found.plans)
        summary = _summary(found, preparation, scale) if preparation else ""
        return cls(columns, summary, _warnings(found, read), int(found.totals.sum()))


def _account(plan: ColumnPlan, scale: str) -> ColumnAccount:
    if plan.use is Use.COUNT:  # there may be very many
        return ColumnAccount(plan.variable, "Weighted by tf-idf", _MOSTLY_ZEROS, True, False)
    reason = _reason(plan)
    is_special = bool(reason) and plan.reasons != [CONSTANT]
    is_used = plan.use is not Use.NONE
    return ColumnAccount(plan.variable, _treatment(plan, scale), reason, is_used, is_special)


def _names(plans: list[ColumnPlan]) -> str:
    return listed([plan.name for plan in plans], _NAMES_LISTED)


def _rows(rows: Ints) -> str:
    return f"row{'s' * (len(rows) > 1)} {listed(list(map(str, rows + 1)), _NAMES_LISTED)}"


def _treatment(plan: ColumnPlan, scale: str) -> str:
    if plan.use is Use.CIRCLE:
        text = f"Wraps at {plan.period:g}"
    elif plan.use is Use.NUMBER:
        scaled = _SCALES["common" if plan.is_planar else scale].replace("their", "the")
        text = (f"compressed, {scaled}" if plan.is_compressed else scaled).capitalize()
    else:
        text = _TREATMENTS[plan.use]
    return f"{text}, at {plan.influence:.0%} strength" if plan.influence < 1 else text


def _reason(plan: ColumnPlan) -> str:
    reasons = ["your choice"] if plan.role != AUTOMATIC else []
    if plan.role == AUTOMATIC and plan.is_compressed:
        reasons.append("it has a long tail")
    if plan.role == AUTOMATIC and plan.use in (Use.LATITUDE, Use.LONGITUDE):
        reasons.append("its name and values say so")
    reasons += plan.reasons
    if plan.suspects is not None:
        reasons.append(f"it looks mistyped or coded in {_rows(plan.suspects)}")
    if (n_missing := plan.n_missing - (0 if plan.suspects is None else len(plan.suspects))) > 0:
        reasons.append(f"{counted(n_missing, 'value')} missing")
    text = "; ".join(reasons)
    return text[:1].upper() + text[1:]


def _summary(found: Examination, preparation: Preparation, scale: str) -> str:
    numbers, unused = found.using(Use.NUMBER), found.using(Use.NONE)
    constant = [plan for plan in unused if plan.reasons == [CONSTANT]]
    n_axes = len(preparation.reduction.offset) if preparation.reduction else 0
    filled = "taken as the mean" if n_axes else "filled from the most similar row"
    done = [
        (len(numbers), "numeric feature", _SCALES[scale]),
        (sum(plan.is_compressed for plan in numbers), "long tail", "compressed"),
        (len(found.using(Use.CATEGORY)), "categorical feature", "one-hot encoded"),
        (len(found.using(Use.CIRCLE)), "feature", "wrapped around a circle"),
        (len(found.using(Use.COUNT)), "column", "of counts weighted by tf-idf"),
        (sum(plan.n_missing for plan in found.features), "missing or suspect value", filled),
        (len(constant), "constant or empty column", "ignored"),
    ]
    parts = [f"{counted(n, noun)} {what}" for n, noun, what in done if n]
    if position := found.using(Use.LATITUDE, Use.LONGITUDE):
        parts.insert(0, f"Distance on the globe from {_names(position)}")
    if n_axes:
        parts.append(f"reduced to {n_axes} principal ax{'is' if n_axes == 1 else 'es'}")
    if left_out := [plan for plan in unused if plan.reasons != [CONSTANT]]:
        parts.append(f"{_names(left_out)} left out")
    return "; ".join(parts) + "."


def _warnings(found: Examination, read: Sequence[str]) -> tuple[str, ...]:
    """Lost columns come first, since the status bar shows only one line."""
    warnings = []
    unused = found.using(Use.NONE)
    misread = [plan.name for plan in unused if plan.reasons == [MISREAD]]
    if misread := numbers_in_text_metas(found.table) + misread:
        warnings.append(
            f"Left out, because numbers or dates arrived as text: {listed(misread)}. "
            "Remove stray text and extra header lines from the file, or set its formats "
            "in CSV File Import."
        )
    if naming := [plan for plan in unused if plan.reasons == [TOO_MANY]]:
        warnings.append(
            f"Left out, because they have too many categories to form groups: {_names(naming)}."
        )
    pairs = [(plan.name, look_alikes(plan.variable.values)) for plan in found.using(Use.CATEGORY)]
    if typos := [f"{name} ({listed(pair)})" for name, pair in pairs if pair]:
        warnings.append(
            f"Categories that look alike count as different, such as in {listed(typos)}. "
            "If they are the same, merge them in Edit Domain."
        )
    if found.totals.any():
        warnings.append(f"No cluster for the totals in {_rows(np.flatnonzero(found.totals))}.")
    if suspects := [
        f"{plan.name} ({_rows(plan.suspects)})"
        for plan in found.features
        if plan.suspects is not None
    ]:
        warnings.append(
            f"Taken as missing, because they look mistyped or coded: "
            f"{listed(suspects, _NAMES_LISTED)}. To keep them, use the column as it is in Columns."
        )
    if read:
        warnings.append(
            f'Read as numeric features, with text such as "n/a" as missing: {listed(read)}. '
            "If they should not count, leave them out in Columns."
        )
    return tuple(warnings)

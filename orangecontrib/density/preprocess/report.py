"""Say what was done with a table and with each of its columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ..core.arrays import Ints
from ..wording import counted, listed
from .categories import look_alikes
from .kinds import Feature, Kind, TypedColumn
from .misread import numbers_in_texts
from .options import AUTOMATIC, DIFFERENCES, OUTCOME, PATTERN, SCALINGS
from .plan import Plan
from .preparation import Preparation
from .sheet import Header
from .transformers import Numbers

_SCALES = {**SCALINGS, "common": "kept in their common unit"}
_NAMES_LISTED = 6
_TREATMENTS = {
    Kind.CATEGORY: "One-hot encoded",
    Kind.LATITUDE: "Latitude on the globe",
    Kind.LONGITUDE: "Longitude on the globe",
}
_IN_VIEW = {
    PATTERN: "Compared with the row's level",
    DIFFERENCES: "Compared with the related columns",
    OUTCOME: "Counted by what it says of the target",
}
_REASONS = {
    Kind.KEY: "its name and whole numbers mark it as a key",
    Kind.NAME: "it has too many categories to form groups",
    Kind.MISREAD: "it holds numbers or dates that arrived as text",
    Kind.CHOICES: "each of its choices is a column of its own",
    Kind.CONSTANT: "it is constant or empty",
    Kind.LATITUDE: "its name and values say so",
    Kind.LONGITUDE: "its name and values say so",
}


class ColumnReport(NamedTuple):
    header: Header
    treatment: str = ""
    reason: str = ""
    is_used: bool = True
    is_special: bool = False  # worth a line in a printed report


@dataclass(frozen=True)
class Report:
    columns: tuple[ColumnReport, ...]
    summary: str
    warnings: tuple[str, ...]
    n_totals: int = 0  # rows
    brief: str = ""  # what must be said beside any result

    @classmethod
    def of(cls, plan: Plan, preparation: Preparation | None, n_missing: Mapping[str, int]) -> Self:
        compressed = {
            header.name
            for numbers in (preparation.of_type(Numbers) if preparation else ())
            for header in compress(numbers.headers, numbers.knee)
        }
        columns = tuple(
            _column_report(column, plan, column.name in compressed, n_missing.get(column.name, 0))
            for column in plan.description.columns
        )
        left_out = [column for column in _left_out(plan) if column.name not in plan.outside]
        summary, brief = "", f"Not used: {_names(left_out)}." * bool(left_out)
        if preparation:
            summary = _summary(plan, preparation, len(compressed), sum(n_missing.values()))
        return cls(columns, summary, _warnings(plan), int(plan.description.totals.sum()), brief)

    def as_frame(self) -> pd.DataFrame:
        lines = [(each.header.name, each.treatment, each.reason) for each in self.columns]
        return pd.DataFrame(lines, columns=["column", "treatment", "reason"]).set_index("column")


def _column_report(
    column: TypedColumn, plan: Plan, is_compressed: bool, n_missing: int
) -> ColumnReport:
    if column.kind is Kind.COUNT:  # there may be very many
        return ColumnReport(column.header, "Weighted by tf-idf", "The table is mostly zeros")
    feature = plan.weighed.get(column.name)
    reasons = ["your choice"] if column.role != AUTOMATIC else []
    if is_compressed and not reasons:
        reasons.append("it has a long tail")
    if (kind := feature.kind if feature else column.kind) in _REASONS and not (feature and reasons):
        is_numbering = kind is Kind.KEY and len(np.unique(column.known)) == len(column.known)
        reasons.append("it numbers the rows" if is_numbering else _REASONS[kind])
    if column.name in plan.outside:
        reasons = ["it is no part of this view"]
    elif feature and feature.partner:
        reasons.append(
            f"it goes {'only partly ' * int(feature.influence < 1)}with {feature.partner}"
        )
    elif feature and feature.partner is not None:
        reasons.append("no relation to the other columns was found")
    if column.block:
        reasons.append(
            f"it is one category with {_names([c for c in column.block if c is not column])}"
        )
    if column.kind is Kind.SCALE:
        reasons.append(f"its order is {' < '.join(column.header.categories or ())}")
    if not np.isnan(column.blank):
        reasons.append("a blank counts as an answer")
    if np.isfinite(column.caps).any():
        reasons.append("a few true extremes are capped, so that they do not squash the rest")
    if len(column.outliers):
        reasons.append(f"it looks mistyped or coded in {_rows(column.outliers)}")
    if (n_missing := n_missing - len(column.outliers)) > 0:
        reasons.append(f"{counted(n_missing, 'value')} missing")
    text, treatment = "; ".join(reasons), "Weight of the row" if kind is Kind.WEIGHT else "Left out"
    if feature and feature.influence:
        treatment = _IN_VIEW.get(plan.view.kind) or _treatment(feature, plan.scale, is_compressed)
    is_used = kind is Kind.WEIGHT or bool(feature and feature.influence)
    is_special = bool(text) and kind is not Kind.CONSTANT
    return ColumnReport(column.header, treatment, text[:1].upper() + text[1:], is_used, is_special)


def _treatment(feature: Feature, scale: str, is_compressed: bool) -> str:
    if feature.kind is Kind.ANGLE:
        text = f"Wraps at {feature.column.period:g}"
    elif feature.kind is Kind.NUMBER:
        scaled = _SCALES["common" if feature.column.is_planar else scale].replace("their", "the")
        text = (f"compressed, {scaled}" if is_compressed else scaled).capitalize()
    else:
        text = _TREATMENTS[feature.kind]
    return f"{text}, at {feature.influence:.0%} strength" if feature.influence < 1 else text


def _names(columns: Sequence[TypedColumn]) -> str:
    return listed([column.name for column in columns], _NAMES_LISTED)


def _rows(rows: Ints) -> str:
    return f"row{'s' * (len(rows) > 1)} {listed(list(map(str, rows + 1)), _NAMES_LISTED)}"


def _summary(plan: Plan, preparation: Preparation, n_compressed: int, n_missing: int) -> str:
    n_axes = len(preparation.reduction.offset) if preparation.reduction else 0
    filled = "taken as the mean" if n_axes else "filled from the most similar row"
    done = [
        (len(plan.of_kind(Kind.NUMBER)), "numeric feature", _SCALES[plan.scale]),
        (n_compressed, "long tail", "compressed"),
        (len(plan.of_kind(Kind.CATEGORY)), "categorical feature", "one-hot encoded"),
        (len(plan.of_kind(Kind.ANGLE)), "feature", "wrapped around a circle"),
        (len(plan.of_kind(Kind.COUNT)), "column", "of counts weighted by tf-idf"),
        (n_missing, "missing or suspect value", filled),
        (len(plan.description.of_kind(Kind.CONSTANT)), "constant or empty column", "ignored"),
    ]
    if treatment := _IN_VIEW.get(plan.view.kind):
        done[:5] = [
            (len(plan.features), "feature", treatment.lower().replace("it says", "each says"))
        ]
    parts = [f"{counted(n, noun)} {what}" for n, noun, what in done if n]
    if position := [feature.column for feature in plan.of_kind(Kind.LATITUDE, Kind.LONGITUDE)]:
        parts.insert(0, f"Distance on the globe from {_names(position)}")
    if n_axes:
        parts.append(f"reduced to {n_axes} principal ax{'is' if n_axes == 1 else 'es'}")
    if left_out := _left_out(plan):
        parts.append(f"{_names(left_out)} left out")
    return "; ".join(parts) + "."


def _left_out(plan: Plan) -> list[TypedColumn]:
    used = {column for feature in plan.features for column in feature.columns}
    unused = (column for column in plan.description.columns if column not in used)
    return [c for c in unused if c.kind not in (Kind.CONSTANT, Kind.WEIGHT, Kind.CHOICES)]


def _warnings(plan: Plan) -> tuple[str, ...]:
    """Lost columns come first, since the status bar shows only one line."""
    warnings, found = [], plan.description
    if misread := numbers_in_texts(found.sheet) + [c.name for c in found.of_kind(Kind.MISREAD)]:
        warnings.append(
            f"Left out, because numbers or dates arrived as text: {listed(misread)}. "
            "Remove stray text and extra header lines from the file, or set its formats "
            "in CSV File Import."
        )
    if naming := found.of_kind(Kind.NAME):
        warnings.append(
            f"Left out, because they have too many categories to form groups: {_names(naming)}."
        )
    headers = [feature.column.header for feature in plan.of_kind(Kind.CATEGORY)]
    pairs = [(header.name, look_alikes(header.categories or ())) for header in headers]
    if typos := [f"{name} ({listed(pair)})" for name, pair in pairs if pair]:
        warnings.append(
            f"Categories that look alike count as different, such as in {listed(typos)}. "
            "If they are the same, merge them in Edit Domain."
        )
    if found.totals.any():
        warnings.append(f"No cluster for the totals in {_rows(np.flatnonzero(found.totals))}.")
    used = (feature.column for feature in plan.features)
    if outliers := [f"{c.name} ({_rows(c.outliers)})" for c in used if len(c.outliers)]:
        warnings.append(
            f"Taken as missing, because they look mistyped or coded: "
            f"{listed(outliers, _NAMES_LISTED)}. To keep them, use the column as it is in Columns."
        )
    if found.read_as_numbers:
        warnings.append(
            f'Read as numeric features, with text such as "n/a" as missing: '
            f"{listed(found.read_as_numbers)}. If they should not count, leave them out in Columns."
        )
    return tuple(warnings)

"""Prepare a training table: the one way in for every widget, and for a DataFrame."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..core.arrays import Floats, Ints, has_values, marked
from ..core.gaps import fill_gaps
from ..core.limits import InputError
from ..core.parallel import serial_blas
from ..core.points import Points
from .description import Description
from .kinds import Kind
from .learn import learn
from .misread import layout_problem
from .options import DEFAULTS, FeatureOptions, View
from .plan import Plan
from .preparation import Preparation
from .report import Report
from .sheet import Sheet, row_keys


class NoFeaturesError(InputError):
    """Carries the report, so that the user can still overrule what left every column out."""

    def __init__(self, report: Report, cause: str | None) -> None:
        advice = (cause,) if cause else report.warnings
        advice = advice or (
            "Move a column with values to the features, or see Columns for why each was left out.",
            "If the file has lines above its header, delete them.",
        )
        super().__init__(" ".join(["The data has no usable features.", *advice]))
        self.report, self.cause = report, cause


@dataclass(frozen=True, eq=False)
class Prepared:
    plan: Plan
    preparation: Preparation
    report: Report
    rows: Ints  # those that are clustered; estimators count only these
    points: Points
    completeness: Floats  # per clustered row, the share of its features that are known

    @classmethod
    @serial_blas()
    def of(cls, sheet: Sheet, options: FeatureOptions = DEFAULTS) -> Self:
        return cls._planned(Plan(Description(sheet, options), options))

    @serial_blas()
    def in_view(self, view: View, rows: Ints | None = None) -> "Prepared":
        """Return the same table, or some of its rows, in another view."""
        options = replace(self.plan.options, view=view)
        if rows is not None:
            return Prepared.of(self.description.mended[rows], options)
        return self if view == self.plan.view else self._planned(Plan(self.description, options))

    @classmethod
    def _planned(cls, plan: Plan) -> Self:
        description, options = plan.description, plan.options
        # What is left of a misread file would give clusters that mean nothing.
        problem = layout_problem(description.sheet) if not options.overrides else None
        if not plan.features or (problem and description.automatic):
            raise NoFeaturesError(Report.of(plan, None, {}), problem)
        preparation, coordinates = learn(plan)
        is_clustered, n_gaps = has_values(coordinates), np.zeros(len(coordinates))
        n_missing = {}
        for feature in plan.features:
            if feature.kind is not Kind.COUNT:
                gaps = np.isnan(feature.values) & is_clustered
                n_missing[feature.column.name], n_gaps = int(np.count_nonzero(gaps)), n_gaps + gaps
        rows, weights = np.flatnonzero(is_clustered), description.weights
        filled = fill_gaps(marked(coordinates, is_clustered))
        points = Points.from_rows(
            filled, options.metric, None if weights is None else weights[rows]
        )
        report = Report.of(plan, preparation, n_missing)
        completeness = 1 - n_gaps / len(plan.features)
        return cls(plan, preparation, report, rows, points, completeness[rows])

    @property
    def description(self) -> Description:
        return self.plan.description

    @cached_property
    def sorted_keys(self) -> tuple[Ints, Ints]:
        """The hashes of the rows' columns in use, and a row for each."""
        keys = row_keys(self.preparation.select(self.description.sheet)[0].values)
        order = keys.argsort()
        return keys[order], order

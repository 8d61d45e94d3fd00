"""Cluster Profiles for a DataFrame."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from ..core.labels import NOISE
from ..core.limits import InputError
from ..core.parallel import serial_blas
from ..preprocess.frames import FrameReader
from ..preprocess.options import LEAVE_OUT, FeatureOptions, overrides_of
from ..preprocess.reading import selected
from . import summary
from .contrasts import Membership
from .describers import Describers, Roles
from .profiles import MOST_CLUSTERS, Profiles


class ClusterProfiler(FrameReader, BaseEstimator):
    """Say what each cluster of a DataFrame is, as the Cluster Profiles widget does.

    Parameters
    ----------
    outcome : str or None, default=None
        The column that matters most, such as "churn". It comes first and is in no rule.
    columns : dict or None, default=None
        The roles of columns, as in AutoPreprocessor. One that is left out still describes.

    Attributes
    ----------
    summary_ : DataFrame
        A row for each cluster, indexed by its label: name, description, rule, size and figures.
    headline_ : str
        The clusters in a sentence or two.
    importances_ : Series
        For each column, the share of the uncertainty about a row's cluster that it removes.
    unusual_ : DataFrame
        Up to 100 rows that stand out, by their index in X, with their cluster and the reason.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "outcome": [str, None],
        "columns": [Mapping, None],
    }

    def __init__(
        self, outcome: str | None = None, *, columns: Mapping[str, Any] | None = None
    ) -> None:
        self.outcome = outcome
        self.columns = columns

    @serial_blas()
    def fit(self, X: Any, y: Any) -> Self:
        """`y` has each row's cluster, as a number or a name; -1 or a gap is no cluster."""
        self._validate_params()
        describers, labels = self._describers(X), pd.Series(y)
        if len(labels) != np.shape(X)[0]:
            raise InputError(f"There are {np.shape(X)[0]:,} rows but {len(labels):,} labels.")
        codes, clusters = pd.factorize(labels.convert_dtypes().mask(labels == NOISE), sort=True)
        if not 0 < len(clusters) <= MOST_CLUSTERS:
            raise InputError(
                f"From 1 to {MOST_CLUSTERS} clusters can be described, not {len(clusters):,}."
            )
        profiles = Profiles(describers, Membership(codes, len(clusters), describers.weights))
        names = [name if isinstance(name, str) else f"Cluster {name}" for name in clusters]
        columns = {"Name": profiles.suggested_names(names), **summary.texts(profiles)}
        for header, values in (
            *summary.sizes_and_rules(profiles),
            *summary.column_figures(profiles),
        ):
            columns[header.name] = pd.to_datetime(values, unit="s") if header.is_time else values
        self.summary_ = pd.DataFrame(columns, pd.Index(list(clusters), name="Cluster"))
        self.headline_ = profiles.headline(names)
        self.importances_ = pd.Series(
            {d.name: c.importance for d, c in profiles.pairs}, dtype=float
        )
        rows, reasons = [row for row, _ in profiles.unusual], [why for _, why in profiles.unusual]
        index = X.index[rows] if isinstance(X, pd.DataFrame) else rows
        self.unusual_ = pd.DataFrame({"Cluster": labels.array[rows], "Why": reasons}, index)
        return self

    def _describers(self, X: Any) -> Describers:
        sheet = self._training_sheet(X)
        overrides = overrides_of(self.columns, sheet.names)
        if self.outcome is not None and self.outcome not in sheet.position:
            raise InputError(f"There is no column {self.outcome} of numbers or categories.")
        features = [header for header in sheet.headers if header.name != self.outcome]
        outcomes = [header for header in sheet.headers if header.name == self.outcome]
        sheets = [selected(sheet, features)[0], replace(selected(sheet, outcomes)[0], texts={})]
        unused = {self.outcome, *(each.column for each in overrides if each.role == LEAVE_OUT)}
        roles = Roles(set(sheet.names) - unused, [header.name for header in outcomes])
        return Describers(sheets, FeatureOptions(overrides=overrides), roles)

"""The Guided Cluster widget for a DataFrame or an array."""

import copy
import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from ..core.arrays import Floats, Ints
from ..core.labels import NOISE
from ..core.limits import InputError
from ..core.parallel import serial_blas
from ..preprocess.frames import FrameReader
from ..preprocess.labeler import RowLabeler
from ..preprocess.options import FeatureOptions, overrides_of
from ..preprocess.prepared import Prepared
from .guide import Guidance, Guide, answers_by_point
from .table_cluster import TableCluster


class GuidedCluster(FrameReader, ClusterMixin, BaseEstimator):
    """Find the groups that a few answered rows point to. With none, it equals TableCluster.

    Parameters
    ----------
    scaling, columns
        As in AutoPreprocessor.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The group of each row. Clusters that no answer has reached are numbered after the highest
        group, and a row without any value has -1.
    n_clusters_ : int
    next_row_ : int or None
        The position of the row whose answer would teach it most; None if no row is left.
    confidence_ : ndarray of shape (n_samples,)
        From 0 to 1, how sure it is of each row.
    doubted_rows_ : ndarray
        The answered rows that the other answers contradict.
    explanation_ : str
        What the widget says under its headline.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        name: TableCluster._parameter_constraints[name] for name in ("scaling", "columns")
    }

    def __init__(self, *, scaling: str = "auto", columns: Mapping[str, Any] | None = None) -> None:
        self.scaling = scaling
        self.columns = columns

    @serial_blas()
    def fit(self, X: Any, y: Any = None) -> Self:
        """`y` has a whole number from 0 for each answered row, and -1 or a gap for the others."""
        self._validate_params()
        sheet = self._training_sheet(X)
        groups = np.full(len(sheet), NOISE) if y is None else _as_groups(y)
        if len(groups) != len(sheet):
            raise InputError(f"There are {len(sheet):,} rows but {len(groups):,} values in y.")
        options = FeatureOptions(self.scaling, overrides=overrides_of(self.columns, sheet.names))
        self._guide = Guide(Prepared.of(sheet, options))
        self._prepared = prepared = self._guide.fit.prepared
        self._point_of_row = np.full(len(sheet), NOISE)
        self._point_of_row[prepared.rows] = prepared.points.of_row
        for note in prepared.report.warnings:
            warnings.warn(note, stacklevel=3)
        answers = answers_by_point(prepared.points.of_row, groups[prepared.rows])
        return self._follow(answers, len(answers))

    @serial_blas()
    def with_answer(self, row: int, group: int) -> Self:
        """Return a fitted copy that knows this row's group too. -1 takes an answer back."""
        check_is_fitted(self)
        if (point := int(self._point_of_row[row])) == NOISE:
            raise InputError(f"Row {row} has no usable value, so it cannot be in a group.")
        answers = dict(self._answers)
        n_known = self._n_known - (point in list(answers)[: self._n_known])
        answers.pop(point, None)
        if (number := int(_as_groups([group])[0])) != NOISE:
            answers[point] = number
        return copy.copy(self)._follow(answers, n_known)

    def _follow(self, answers: dict[int, int], n_known: int) -> Self:
        self._answers, self._n_known = answers, n_known
        self._guidance = found = Guidance(self._guide, answers, n_known)
        unnamed = found.groups.max(initial=-1) + 1 + np.arange(len(found.unnamed))
        self._numbers = np.concatenate([found.groups, unnamed, [NOISE]])
        self.labels_ = self._numbers[np.append(found.labels, NOISE)[self._point_of_row]]
        self.n_clusters_ = len(self._numbers) - 1
        return self

    @property
    @serial_blas()
    def next_row_(self) -> int | None:
        point, prepared = self._guidance.question(), self._prepared
        return None if point is None else int(prepared.rows[prepared.points.first_row[point]])

    @property
    def confidence_(self) -> Floats:
        return np.append(self._guidance.confidence, 0)[self._point_of_row]

    @property
    def doubted_rows_(self) -> Ints:
        return np.flatnonzero(np.isin(self._point_of_row, self._guidance.doubted))

    @property
    def explanation_(self) -> str:
        return self._guidance.explanation

    def fit_predict(self, X: Any, y: Any = None) -> Ints:
        return self.fit(X, y).labels_

    def predict(self, X: Any) -> Ints:
        """Label new rows as Apply Domain does. A far row gets -1."""
        check_is_fitted(self)
        labeler = RowLabeler.of(self._prepared, self._guidance.labels)
        return self._numbers[labeler.label(self._new_sheet(X, labeler.preparation))]


def _as_groups(given: Any) -> Ints:
    cells = pd.Series(np.ravel(given), dtype=object)
    numbers = pd.to_numeric(cells.mask(cells.isna(), NOISE), errors="coerce").to_numpy(float)
    if not (np.isfinite(numbers) & (numbers >= NOISE) & (numbers == numbers.round())).all():
        raise InputError(
            "Groups must be whole numbers from 0, with -1 for unknown. "
            "pandas.factorize turns names into such numbers."
        )
    return numbers.astype(np.intp)

"""The widgets' preparation as a scikit-learn transformer."""

import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.validation import check_is_fitted

from ..core.arrays import Floats
from ..core.gaps import donors_among, fill_from
from .frames import FrameReader
from .options import ALL, OUTCOME, SCALINGS, VIEWS, FeatureOptions, View, overrides_of
from .prepared import Prepared


class AutoPreprocessor(FrameReader, TransformerMixin, BaseEstimator):
    """Turn a DataFrame as it comes into coordinates, as the widgets prepare a table.

    Text, categories, dates and gaps are all fine. Keys and free text are left out.

    Parameters
    ----------
    scaling : {"auto", "range", "standard", "none"}, default="auto"
        The last three trust every value and use every column.
    view : {"all", "pattern", "groups", "differences", "outcome"}, default="all"
        How to look at the table. "outcome" needs `y`, which no other view reads.
    columns : dict or None, default=None
        The roles of the Columns window by column name, such as {"age": "leave out"} or
        {"hour": ("wraps", 24)}.

    Attributes
    ----------
    report_ : DataFrame
        For each column, what was done with it and why.
    notes_ : list of str
        What to know about the table. `fit` also issues them as warnings.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "scaling": [StrOptions(set(SCALINGS))],
        "view": [StrOptions(set(VIEWS))],
        "columns": [Mapping, None],
    }

    def __init__(
        self, scaling: str = "auto", *, view: str = ALL, columns: Mapping[str, Any] | None = None
    ) -> None:
        self.scaling = scaling
        self.view = view
        self.columns = columns

    def fit(self, X: Any, y: Any = None) -> Self:
        self._validate_params()
        sheet = self._training_sheet(X, y if self.view == OUTCOME else None)
        overrides = overrides_of(self.columns, sheet.names)
        options = FeatureOptions(self.scaling, overrides=overrides, view=View(self.view))
        prepared = Prepared.of(sheet, options)
        self.preparation_, self.report_ = prepared.preparation, prepared.report.as_frame()
        coordinates = self.preparation_.transform(prepared.description.sheet)
        self._donors = donors_among(coordinates[prepared.rows])
        self.notes_ = list(prepared.report.warnings)
        for note in self.notes_:
            warnings.warn(note, stacklevel=2)
        return self

    def transform(self, X: Any) -> Floats:
        """Gaps are filled from the most similar training row, so every row gets coordinates."""
        check_is_fitted(self)
        rows = self.preparation_.transform(self._new_sheet(X, self.preparation_))
        is_empty = np.isnan(rows).all(axis=1)
        if is_empty.any() and self.preparation_.reduction is None:
            rows[is_empty] = self.preparation_.with_typical(rows[is_empty])
        return fill_from(self._donors, rows)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(self.preparation_.axis_names, dtype=object)

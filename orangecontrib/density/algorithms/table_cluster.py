"""The Auto Cluster widget for a DataFrame."""

import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.validation import check_is_fitted

from ..core.arrays import Ints
from ..core.distances import COORDINATE_METRICS
from ..core.labels import NOISE
from ..core.parallel import serial_blas
from ..preprocess.frames import FrameReader
from ..preprocess.labeler import RowLabeler
from ..preprocess.options import AUTOMATIC, SCALINGS, VIEWS, FeatureOptions, View, overrides_of
from ..preprocess.prepared import Prepared
from .answers import with_shown
from .auto_cluster import AutoCluster
from .survey import Survey

_OWN = "n_clusters", "segments", "min_share", "mark_noise"


class TableCluster(FrameReader, ClusterMixin, BaseEstimator):
    """Cluster a DataFrame as it comes, exactly as the Auto Cluster widget clusters that table.

    Parameters
    ----------
    n_clusters, segments, min_share, mark_noise
        As in AutoCluster.
    view : {"auto", "all", "pattern", "groups", "differences", "outcome"}, default="auto"
        How to look at the table. "outcome" needs `y`, which no other view reads.
    scaling, columns
        As in AutoPreprocessor.
    metric : {"euclidean", "manhattan", "cosine"}, default="euclidean"

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The cluster of each row, from the largest down. -1 is no cluster.
    n_clusters_, support_, verdict_, view_
        The count, the support, the verdict in two words, and the view in use.
    explanation_ : str
        What the widget says under its headline.
    answers_ : DataFrame
        The widget's list.
    report_, notes_
        As in AutoPreprocessor.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **{name: AutoCluster._parameter_constraints[name] for name in _OWN},
        "view": [StrOptions({AUTOMATIC, *VIEWS})],
        "scaling": [StrOptions(set(SCALINGS))],
        "columns": [Mapping, None],
        "metric": [StrOptions(set(COORDINATE_METRICS))],
    }

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        view: str = AUTOMATIC,
        segments: bool = False,
        min_share: float | None = None,
        mark_noise: bool = False,
        scaling: str = "auto",
        columns: Mapping[str, Any] | None = None,
        metric: str = "euclidean",
    ) -> None:
        self.n_clusters = n_clusters
        self.view = view
        self.segments = segments
        self.min_share = min_share
        self.mark_noise = mark_noise
        self.scaling = scaling
        self.columns = columns
        self.metric = metric

    @serial_blas()
    def fit(self, X: Any, y: Any = None) -> Self:
        self._validate_params()
        sheet = self._training_sheet(X, y)
        options = FeatureOptions(self.scaling, self.metric, overrides_of(self.columns, sheet.names))
        survey = Survey(Prepared.of(sheet, options))
        view = None if self.view == AUTOMATIC else View(self.view)
        prepared, model, _ = survey.result(view, **{name: getattr(self, name) for name in _OWN})
        answers, place = with_shown(survey.answers(self.min_share), model, prepared)
        self.labels_ = np.full(len(sheet), NOISE)
        self.labels_[prepared.rows] = model.labels_
        self.n_clusters_, self.support_ = model.n_clusters_, model.support_
        self.verdict_, self.view_ = model.result_.verdict, prepared.plan.view.kind
        self.explanation_ = answers[place].explanation
        self.answers_ = pd.DataFrame(
            {
                "answer": a.title,
                "difference": a.difference,
                "view": a.view.kind,
                **vars(a.alternative),
            }
            for a in answers
        )
        self.report_, self.notes_ = (
            prepared.report.as_frame(),
            [*prepared.report.warnings, *model.notes_],
        )
        self._labeler = RowLabeler.of(prepared, model.point_labels_)
        for note in self.notes_:
            warnings.warn(note, stacklevel=3)
        return self

    def fit_predict(self, X: Any, y: Any = None) -> Ints:
        return self.fit(X, y).labels_

    def predict(self, X: Any) -> Ints:
        """Label new rows as Apply Domain does, in the same view. A far row gets -1."""
        check_is_fitted(self)
        return self._labeler.label(self._new_sheet(X, self._labeler.preparation))

"""What every estimator shares: validation, points, numbering, prediction and relabeling."""

import copy
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from inspect import signature
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClusterMixin, clone
from sklearn.utils import validation
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, has_fit_parameter

from ..core.arrays import Floats, Ints
from ..core.labels import NOISE, number_by_size
from ..core.limits import InputError, check_table, check_weights
from ..core.new_rows import label_by_nearest
from ..core.parallel import serial_blas
from ..core.points import METRICS, Points
from ..core.progress import portion
from ..judge.judge import Judge
from ..wording import counted
from .selection import USUAL_RANGE, choose, sizes_between
from .steps import Focus, Frame, Step

# Orange's installer has scikit-learn 1.5, where this is still a method.
validate_data = vars(validation).get("validate_data") or BaseEstimator._validate_data


def at_least(smallest: int) -> Interval:
    """A parameter constraint: a whole number from `smallest` up."""
    return Interval(Integral, smallest, None, closed="left")


class DensityClusterer(ClusterMixin, BaseEstimator, ABC):
    """A clusterer in two steps: `_analyze` does the slow work and `_label` the last stage.

    It describes itself to the widgets through `title`, `facts`, `row_results` and `steps`.

    Attributes
    ----------
    points_ : the distinct rows. Stages hold one entry per point; see `points_.of_row`.
    point_labels_ : cluster of each point.
    """

    #: The method's name as users see it.
    title: ClassVar[str]
    metric: str = "euclidean"
    # Results that only some methods have.
    n_neighbors_: int = 0
    suggested_n_clusters_: int = 0
    center_points_: Ints = np.empty(0, dtype=np.intp)
    #: Set after a fit on a prepared table. From the labels of the points, it makes a `predict`
    #: that takes rows in the table's own units.
    make_predictor_: Callable[[Ints], Callable[[Any], Ints]] | None = None
    _predictor: Callable[[Any], Ints] | None = None

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {"metric": [StrOptions(set(METRICS))]}
    #: The parameters that only `_label` reads.
    last_stage_params: ClassVar[frozenset[str]] = frozenset({"n_clusters"})
    #: What the paper picks with the labels, so that selection.py may pick it without them.
    open_setting: ClassVar[str] = "n_neighbors"
    #: Whether the method has a search of its own for that setting.
    finds_its_setting: ClassVar[bool] = False
    leaves_count_open: ClassVar[bool] = False

    @abstractmethod
    def _analyze(self, points: Points) -> None:
        """Run every stage but the last, and keep the results as attributes."""

    @abstractmethod
    def _label(self, points: Points) -> Ints:
        """Return a label for each point. Rebind attributes; never change them in place."""

    def _steps(self) -> Iterator[Step]:
        """Yield the steps that lead up to the result."""
        return iter(())

    def facts(self) -> dict[str, str]:
        """Return in words the values that the fit used or found."""
        return {"Neighbors": str(self.n_neighbors_)} if self.n_neighbors_ else {}

    def row_results(self) -> dict[str, np.ndarray]:
        """Return what the fit knows of each row beside its cluster, by column name."""
        return {}

    def focus_on(self, point: int) -> Focus:
        """Return what the method saw around a point."""
        return Focus(point)

    def steps(self) -> list[Step]:
        """Retell the fit step by step, up to its result."""
        steps, result = list(self._steps()), Step(*self.result_step())
        return steps if steps and steps[-1].title == result.title else [*steps, result]

    def result_step(self) -> tuple[str, str, Callable[[], Frame]]:
        """Return the last step's title, caption and frame, for a method that adds a working."""
        labels = self.point_labels_
        noise = ", and the gray points belong to none" if (labels == NOISE).any() else ""
        caption = f"The result is {counted(self.n_clusters_, 'cluster')}{noise}."
        return "Clusters", caption, partial(Frame, labels, marked=self.center_points_)

    def values_to_try(self, n_points: int, most: int) -> list[Any]:
        """Return up to `most` rising values of the `open_setting`."""
        usual = type(self)().get_params()["n_neighbors"] or 2 * USUAL_RANGE[0]
        low, high = USUAL_RANGE if most > 3 else (usual, usual * most)
        return list(sizes_between(low, high, n_points, most).tolist())

    def copies_with(self, values: Sequence[Any]) -> list[Self]:
        """Return a copy for each value of the `open_setting`, to fit once on the same points.

        They may share work, which pays if the last is fitted first.
        """
        return [clone(self).set_params(**{self.open_setting: value}) for value in values]

    def before_last_stage(self) -> Self:
        """Return an unfitted copy in which the `last_stage_params` have their defaults."""
        defaults = type(self)().get_params()
        return clone(self).set_params(**{name: defaults[name] for name in self.last_stage_params})

    @classmethod
    def takes(cls, parameter: str) -> bool:
        return parameter in signature(cls).parameters

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X, or with metric="precomputed" those of a distance matrix."""
        return self._fit(X, None)

    def _fit(self, X: ArrayLike, weights: Any) -> Self:
        self.fit_points(self.points_of(X, weights))
        for note in self.notes_:
            warnings.warn(note, stacklevel=3)
        return self

    def points_of(self, X: ArrayLike, weights: Any = None) -> Points:
        """Check the training rows, and return their points."""
        self._validate_params()
        rows = self._rows(X, reset=True)
        if weights is not None:
            weights = _check_sample_weight(weights, rows, dtype=np.float64)
            check_weights(weights)
        return Points.from_rows(rows, self.metric, weights)

    @serial_blas()
    def fit_points(self, points: Points) -> Self:
        """Cluster prepared points. Fits on the same points share one neighbor search."""
        self._validate_params()
        self.points_, self.make_predictor_ = points, None
        self.notes_: list[str] = []
        if points.given_weights is not None and not has_fit_parameter(self, "sample_weight"):
            self.notes_.append(f"{self.title} sees each distinct row once, and ignores weights.")
        self._analyze(points)
        self._analysis_notes = tuple(self.notes_)
        return self._finish()

    @serial_blas()
    def relabel(self, **params: Any) -> Self:
        """Return a fitted copy with other `last_stage_params`, repeating only the last stage."""
        check_is_fitted(self)
        if others := sorted(params.keys() - self.last_stage_params):
            raise ValueError(f"Changing {', '.join(others)} needs a new fit.")
        other = copy.copy(self).set_params(**params)
        other._validate_params()
        other.notes_ = list(self._analysis_notes)
        return other._finish()

    def predict(self, X: ArrayLike) -> Ints:
        """Give each row the label of its nearest training row, or -1 if even that one is far."""
        check_is_fitted(self)
        if self.make_predictor_:
            self._predictor = self._predictor or self.make_predictor_(self.point_labels_)
            return self._predictor(X)
        return label_by_nearest(self.points_, self.point_labels_, self._rows(X, reset=False))

    def _finish(self) -> Self:
        self._predictor = None
        self.point_labels_ = number_by_size(self._label(self.points_), self.points_.weights)
        self.labels_ = self.point_labels_[self.points_.of_row]
        self.n_clusters_ = int(self.point_labels_.max()) + 1
        return self

    def _rows(self, X: ArrayLike, reset: bool) -> Floats:
        rows = validate_data(self, X, reset=reset, dtype=np.float64, accept_sparse="csr")
        if issparse(rows):
            if self.metric == "precomputed":
                raise InputError(
                    "A sparse distance matrix is not supported: its absent entries would be "
                    "read as distances of 0. Pass the complete matrix."
                )
            check_table(*rows.shape)
            return rows.toarray()
        return rows

    def _neighbor_count(self, wanted: int | None, available: int) -> int:
        """Return the number of neighbors to use; for None, the best supported one."""
        if wanted is None:
            is_counted = self.get_params().get("n_clusters") is not None
            with portion(0.9):
                trial = choose(self.before_last_stage(), Judge.of(self.points_), is_counted)
            wanted = trial.estimator.get_params()["n_neighbors"]
        return self._usable(wanted, available, "neighbors")

    def _usable(self, wanted: int, available: int, things: str) -> int:
        """Lower a number of neighbors or clusters to what the data has, and say so."""
        if wanted > available and len(self.points_) > 1:
            self.notes_.append(
                f"The data has too few distinct rows for {wanted} {things}; using {available}."
            )
        return min(wanted, available)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags

    def _more_tags(self) -> dict[str, bool]:
        """The same for scikit-learn 1.5, which Orange's installer has."""
        return dict.fromkeys(["pairwise", "requires_positive_X"], self.metric == "precomputed")


class WeightedClusterer(DensityClusterer):
    """A method in which repeated rows count, and so do the weights in `points.weights`."""

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of X, or with metric="precomputed" those of a distance matrix.

        Whole weights count as so many copies of a row; others are scaled to a mean of 1.
        """
        return self._fit(X, sample_weight)

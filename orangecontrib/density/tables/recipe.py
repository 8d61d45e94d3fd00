"""How a Cluster column was made, in plain values that travel with it."""

from importlib import import_module
from typing import Any, NamedTuple, Self

import numpy as np

from ..algorithms.base import DensityClusterer
from ..preprocess.options import ALL, FeatureOptions, Override, View
from .dataset import Dataset

_PACKAGE = import_module("..", __package__)


class Recipe(NamedTuple):
    method: str  # the estimator's class
    params: dict[str, Any]
    scaling: str
    metric: str
    overrides: list[tuple[str, str, float]]
    n_rows: int
    view: str = ALL
    view_columns: tuple[str, ...] = ()

    @classmethod
    def of(cls, dataset: Dataset, estimator: DensityClusterer) -> Self | None:
        """Return None for a method that is not ours, and so cannot be found by its name."""
        method, params, options = type(estimator).__name__, estimator.get_params(), dataset.options
        if method not in _PACKAGE.METHODS:
            return None
        if params.pop("centers", None) is not None:  # other rows have no such centers
            params["n_clusters"] = max(1, estimator.n_clusters_)
        if params.get("n_neighbors", 0) is None and estimator.n_neighbors_:  # a sweep is slow
            params["n_neighbors"] = estimator.n_neighbors_
        plain = {name: np.asarray(value).tolist() for name, value in params.items()}
        overrides = [(column, role, period) for column, role, period in options.overrides]
        return cls(
            method,
            plain,
            options.scaling,
            options.metric,
            overrides,
            len(dataset.table),
            *options.view,
        )

    @property
    def options(self) -> FeatureOptions:
        overrides = tuple(Override(*override) for override in self.overrides)
        return FeatureOptions(
            self.scaling, self.metric, overrides, View(self.view, self.view_columns)
        )

    def estimator(self) -> DensityClusterer:
        """A later version may have dropped a parameter."""
        kind = getattr(_PACKAGE, self.method)
        return kind(**{name: value for name, value in self.params.items() if kind.takes(name)})

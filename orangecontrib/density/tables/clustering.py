"""A fitted estimator together with its data, and the tables that come of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Table, Variable
from Orange.data.util import get_unique_names

from ..algorithms.auto_cluster import Alternative
from ..algorithms.base import DensityClusterer
from ..algorithms.density_peaks import DensityPeakClusterer
from ..algorithms.selection import refit
from ..algorithms.steps import Focus
from ..core.arrays import Ints
from ..core.labels import NOISE, successors
from ..preprocess.options import ALL, SCALINGS, VIEWS
from ..wording import counted, listed
from .centroids import centroids
from .cluster_columns import ADDED_BY
from .dataset import Dataset
from .labeler import Labeler
from .recipe import Recipe
from .sheets import with_metas

_SIZES_LISTED = 8


@dataclass(frozen=True, eq=False)
class Clustering[Method: DensityClusterer]:
    """Labels, names and colors are its own, so they can differ from what the estimator proposed."""

    dataset: Dataset
    estimator: Method
    method: str
    labels: Ints  # per point
    names: tuple[str, ...]  # per cluster
    colors: np.ndarray  # an RGB row per cluster
    support: float | None = None  # if the judge was asked

    @cached_property
    def labeler(self) -> Labeler | None:
        """Labels new rows. A distance matrix gives no way to do so."""
        if self.dataset.preparation is None:
            return None
        return Labeler.of(self.dataset, self.labels, Recipe.of(self.dataset, self.estimator))

    @property
    def row_labels(self) -> Ints:
        """The label of each row in `dataset.rows`."""
        return self.labels[self.dataset.points.of_row]

    @property
    def title(self) -> str:
        """Names this clustering among others, as in Cluster Scores."""
        parts, dataset = [self.method], self.dataset
        if k := self.estimator.n_neighbors_:
            parts.append(counted(k, "neighbor"))
        if dataset.options.scaling in ("standard", "none"):
            parts.append(SCALINGS[dataset.options.scaling])
        if dataset.options.metric != "euclidean":
            parts.append(dataset.options.metric)
        if (view := dataset.options.view).kind != ALL:
            parts.append(VIEWS.get(view.kind, "").lower() or f"without {listed(view.columns)}")
        return ", ".join(parts)

    @property
    def verdict(self) -> str:
        found = getattr(self.estimator, "result_", None)
        if found is None and self.support is not None:
            found = Alternative(len(self.names), self.support, False)
        return f"{found.verdict}, with {found.support:.0%} support" if found else ""

    @cached_property
    def summary(self) -> str:
        """One sentence on the clusters, their sizes and the noise."""
        n_noise, *sizes = np.bincount(self.row_labels + 1).tolist()
        found = counted(len(sizes), "cluster")
        if len(sizes) > _SIZES_LISTED:
            extremes = dict.fromkeys(f"{size:,}" for size in (min(sizes), max(sizes)))
            found += f" of {' to '.join(extremes)} rows"
        elif sizes:
            found += f" of {listed([f'{size:,}' for size in sizes])} row{'s' * (sizes != [1])}"
        share = n_noise / len(self.dataset.rows)
        noise = f"; {counted(n_noise, 'row')} of noise ({share:.1%})" if n_noise else ""
        return f"{found}{noise}."

    @cached_property
    def table(self) -> Table:
        """The input with the Cluster column and the method's other metas."""
        source, labels = self.dataset.table, self.row_labels
        columns = {"Cluster": np.where(labels == NOISE, np.nan, labels), **self.row_results}
        # Orange would match a pattern against each of perhaps 30,000 names.
        names = (variable.name for variable in (*source.domain.variables, *source.domain.metas))
        taken = [name for name in names if name.startswith(tuple(columns))]
        name, *other_names = get_unique_names(taken, list(columns))
        cluster = DiscreteVariable(name, self.names, compute_value=self.labeler)
        cluster.attributes["method"] = self.title
        if self.verdict:  # for the report of Cluster Profiles
            cluster.attributes["verdict"] = self.verdict
        if not np.array_equal(self.colors, usual_colors(len(self.names))):
            shades = (f"#{bytes(rgb).hex()}" for rgb in self.colors.tolist())
            cluster.attributes["colors"] = dict(zip(self.names, shades, strict=False))
        variables = [cluster, *map(_variable, other_names, self.row_results.values())]
        for variable in variables[1:]:
            variable.attributes[ADDED_BY] = self.method
        values = [self.dataset.spread(column, np.nan) for column in columns.values()]
        return with_metas(source, variables, np.column_stack(values))

    @property
    def column(self) -> DiscreteVariable:
        return self.table.domain.metas[len(self.dataset.table.domain.metas)]

    @cached_property
    def centroids(self) -> Table | None:
        return centroids(self.dataset, self.labels, self.column) if self.names else None

    @cached_property
    def row_results(self) -> dict[str, np.ndarray]:
        results = self.estimator.row_results()
        if "Confidence" in results:  # a row that was partly filled in is less certain
            results["Confidence"] = results["Confidence"] * self.dataset.completeness
        return results

    def describe(self, point: int) -> list[str]:
        """Return lines on a point's row, its cluster and what else the method knows of it."""
        label, row = self.labels[point], self.dataset.points.first_row[point]
        return [
            *self.dataset.describe(point),
            "",
            "Noise" if label == NOISE else f"Cluster {self.names[label]}",
            *(f"{name}: {_text(values[row])}" for name, values in self.row_results.items()),
        ]

    def focus_on(self, point: int) -> Focus:
        return self.estimator.focus_on(point)

    def colored_like(self, previous: "Clustering | None") -> Self:
        """Let each cluster keep the color of the one with the same center, or else most rows."""
        if not (previous and previous.dataset is self.dataset and previous.names and self.names):
            return self
        weights = self.dataset.points.counts.astype(float)
        centers = np.intersect1d(self.estimator.center_points_, previous.estimator.center_points_)
        weights[centers] += weights.sum()
        heirs = successors(previous.labels, self.labels, weights)
        return replace(self, colors=inherited_colors(previous.colors, heirs, len(self.names)))


class PeakClustering(Clustering[DensityPeakClusterer]):
    """A clustering by a density-peak method, which has a decision graph and centers."""

    @cached_property
    def centers(self) -> Table:
        """The center rows as they came in, in the order of their clusters."""
        centers = self.table[self.dataset.rows[self.estimator.center_indices_]]
        centers.name = f"{self.dataset.table.name} centers"
        return centers


def fit_clustering[Method: DensityClusterer](
    dataset: Dataset, estimator: Method, method: str = "", previous: Clustering | None = None
) -> Clustering[Method]:
    """Fit the estimator, keeping what `previous` has computed, and its colors."""
    set_metric(estimator, dataset)
    fitted = refit(estimator, dataset.points, previous.estimator if previous else None)
    return clustering_of(dataset, fitted, method).colored_like(previous)


def clustering_of[Method: DensityClusterer](
    dataset: Dataset, fitted: Method, method: str = "", support: float | None = None
) -> Clustering[Method]:
    # Orange lets a link reach Decision Graph by the type of what it carries.
    kind: Any = PeakClustering if fitted.takes("centers") else Clustering
    names = tuple(f"C{number + 1}" for number in range(fitted.n_clusters_))
    own = fitted.point_labels_, names, usual_colors(len(names))
    if dataset.prepared:
        fitted.make_predictor_ = partial(_predictor, dataset)
    return kind(dataset, fitted, method or fitted.title, *own, support)


def _predictor(dataset: Dataset, labels: Ints) -> Callable[[Any], Ints]:
    return partial(Labeler.of(dataset, labels).predict, domain=dataset.table.domain)


def set_metric(estimator: DensityClusterer, dataset: Dataset) -> None:
    """The points do the measuring, but the estimator's parameters should say how."""
    if estimator.takes("metric"):
        estimator.set_params(metric=dataset.options.metric)


def usual_colors(n_values: int) -> np.ndarray:
    """Return the RGB rows that Orange gives to the values of a column."""
    from Orange.widgets.utils.colorpalettes import LimitedDiscretePalette  # loads QtWidgets

    return LimitedDiscretePalette(max(1, n_values)).palette[:n_values]


def inherited_colors(earlier: np.ndarray, heirs: Ints, n_clusters: int) -> np.ndarray:
    """Give each earlier color to its heir, if it has one, and other clusters unused colors."""
    kept = earlier[np.flatnonzero(heirs != NOISE)]
    usual, codes = usual_colors(n_clusters), [1 << 16, 1 << 8, 1]
    # Past a few hundred, colors repeat anyway.
    unused = np.vstack([usual[~np.isin(usual @ codes, kept @ codes)], usual])
    colors, is_new = usual.copy(), ~np.isin(np.arange(len(usual)), heirs)
    colors[heirs[heirs != NOISE]], colors[is_new] = kept, unused[: is_new.sum()]
    return colors


def _text(value: Any) -> str:
    return ("No", "Yes")[int(value)] if value.dtype == bool else f"{value:.6g}"


def _variable(name: str, column: np.ndarray) -> Variable:
    if column.dtype == bool:
        return DiscreteVariable(name, ("No", "Yes"))
    return ContinuousVariable(name, number_of_decimals=0 if column.dtype.kind in "iu" else None)

"""A fitted estimator together with its data, and the tables that come of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, Variable
from Orange.data.util import get_unique_names
from Orange.widgets.utils.colorpalettes import LimitedDiscretePalette

from ..algorithms.base import DensityClusterer
from ..algorithms.density_peaks import DensityPeakClusterer
from ..core.arrays import Ints
from ..core.labels import NOISE
from ..wording import counted, listed
from .dataset import Dataset
from .labeler import NearestCluster
from .options import SCALINGS

Method = TypeVar("Method", bound=DensityClusterer)

_SIZES_LISTED = 8


@dataclass(frozen=True, eq=False)
class Clustering(Generic[Method]):
    """Labels, names and colors are its own, so they can differ from what the estimator proposed."""

    dataset: Dataset
    estimator: Method
    method: str
    labels: Ints  # per point
    names: tuple[str, ...]  # per cluster
    colors: np.ndarray  # an RGB row per cluster

    @classmethod
    def proposed_by(cls, dataset: Dataset, estimator: Any, method: str) -> Self:
        count = estimator.n_clusters_
        names = tuple(f"C{number + 1}" for number in range(count))
        return cls(dataset, estimator, method, estimator.point_labels_, names, usual_colors(count))

    @property
    def row_labels(self) -> Ints:
        """The label of each row in `dataset.rows`."""
        return self.labels[self.dataset.points.of_row]

    def prepared(self) -> Self:
        """Compute what a widget will show and send, so that its GUI thread need not."""
        _ = self.dataset.picture, self.summary, self.table
        return self

    @property
    def title(self) -> str:
        """Names this clustering among others, as in Cluster Scores."""
        parts, dataset = [self.method], self.dataset
        if k := self.estimator.n_neighbors_:
            parts.append(counted(k, "neighbor"))
        if dataset.encoding and dataset.options.scaling != "range":
            parts.append(SCALINGS[dataset.options.scaling])
        if dataset.options.metric != "euclidean":
            parts.append(dataset.options.metric)
        return ", ".join(parts)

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
        columns = {
            "Cluster": np.where(labels == NOISE, np.nan, labels),
            **self.estimator.row_results(),
        }
        names = get_unique_names(source.domain, list(columns))
        cluster = DiscreteVariable(names[0], self.names)
        others = list(map(_variable, names[1:], list(columns.values())[1:]))

        table = source.transform(_with_metas(source.domain, cluster, *others))
        with table.unlocked(table.metas):
            for variable, column in zip([cluster, *others], columns.values(), strict=True):
                whole = np.full(len(table), np.nan)
                whole[self.dataset.rows] = column
                table.set_column(variable, whole)
        # Only now, or `transform` would have searched for the label of every row again.
        if encoding := self.dataset.encoding:
            labeler = NearestCluster(encoding, self.dataset.points, self.labels)
            cluster = cluster.copy(compute_value=labeler)
        cluster.attributes["method"] = self.title
        table.domain = _with_metas(source.domain, cluster, *others)
        return table

    def describe(self, point: int) -> list[str]:
        """Return lines that name a point's row and its cluster."""
        label = self.labels[point]
        return [
            *self.dataset.describe(point),
            "Noise" if label == NOISE else f"Cluster {self.names[label]}",
        ]


class PeakClustering(Clustering[DensityPeakClusterer]):
    """A clustering by a density-peak method, which has a decision graph and centers."""

    @cached_property
    def centers(self) -> Table:
        """The center rows as they came in, in the order of their clusters."""
        centers = self.table[self.dataset.rows[self.estimator.center_indices_]]
        centers.name = f"{self.dataset.table.name} centers"
        return centers


def fit_clustering(
    dataset: Dataset,
    estimator: Method,
    method: str = "",
    previous: Clustering[Method] | None = None,
) -> Clustering[Method]:
    """Fit the estimator; if `previous` differs only in the last stage, repeat only that."""
    # Orange lets a link reach Decision Graph by the type of what it carries.
    kind: Any = PeakClustering if estimator.takes("centers") else Clustering
    method = method or estimator.title
    if estimator.takes("metric"):
        estimator.set_params(metric=dataset.options.metric)
    if previous and previous.dataset is dataset and type(previous.estimator) is type(estimator):
        before = previous.estimator.get_params()
        changed = {k: v for k, v in estimator.get_params().items() if v != before[k]}
        if changed.keys() <= estimator.last_stage_params:
            return kind.proposed_by(dataset, previous.estimator.relabel(**changed), method)
    return kind.proposed_by(dataset, estimator.fit_points(dataset.points), method)


def usual_colors(n_values: int) -> np.ndarray:
    """Return the RGB rows that Orange gives to the values of a column."""
    return LimitedDiscretePalette(max(1, n_values)).palette[:n_values]


def _variable(name: str, column: np.ndarray) -> Variable:
    if column.dtype == bool:
        return DiscreteVariable(name, ("No", "Yes"))
    return ContinuousVariable(name, number_of_decimals=0 if column.dtype.kind in "iu" else None)


def _with_metas(domain: Domain, *metas: Variable) -> Domain:
    return Domain(domain.attributes, domain.class_vars, (*domain.metas, *metas))

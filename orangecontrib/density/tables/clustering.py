"""A fitted estimator together with its data, and the tables that come of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, Variable
from Orange.data.util import get_unique_names

from ..algorithms.base import DensityClusterer
from ..algorithms.density_peaks import DensityPeakClusterer
from ..core.labels import NOISE
from ..wording import counted, listed
from .dataset import Dataset
from .labeler import NearestCluster
from .scaling import SCALINGS

# An estimator's per-row results that become meta columns, where it has them.
_METAS = {
    "confidence_": "Confidence",
    "background_": "Background",
    "density_": "Density",
    "separation_": "Separation",
    "sub_cluster_": "Sub-cluster",
    "center_": "Center",
    "halo_": "Halo",
    "unreached_": "Reached No Center",
    "outlier_": "Outlier",
    "attached_": "Attached",
    "layer_": "Peel Layer",
    "noise_": "Noise",
}
_SIZES_LISTED = 8


@dataclass(frozen=True, eq=False)
class Clustering:
    dataset: Dataset
    estimator: Any  # a fitted DensityClusterer, whose attributes depend on the method
    method: str

    def prepared(self) -> Self:
        """Compute what a widget will show and send, so that its GUI thread need not."""
        _ = self.dataset.picture, self.summary, self.table
        return self

    @property
    def title(self) -> str:
        """Names this clustering among others, as in Cluster Scores."""
        parts, dataset = [self.method], self.dataset
        if k := getattr(self.estimator, "n_neighbors_", None):
            parts.append(counted(k, "neighbor"))
        if dataset.encoding and dataset.encoding.scale.scaling != "range":
            parts.append(SCALINGS[dataset.encoding.scale.scaling])
        if dataset.metric != "euclidean":
            parts.append(dataset.metric)
        return ", ".join(parts)

    @cached_property
    def summary(self) -> str:
        """One sentence on the clusters, their sizes and the noise."""
        n_noise, *sizes = np.bincount(self.estimator.labels_ + 1).tolist()
        found = counted(len(sizes), "cluster")
        if len(sizes) > _SIZES_LISTED:
            extremes = dict.fromkeys(f"{size:,}" for size in (sizes[-1], sizes[0]))
            found += f" of {' to '.join(extremes)} rows"
        elif sizes:
            found += f" of {listed([f'{size:,}' for size in sizes])} row{'s' * (sizes != [1])}"
        share = n_noise / len(self.dataset.rows)
        noise = f"{counted(n_noise, 'row')} of noise ({share:.1%})" if n_noise else "no noise"
        return f"{found}; {noise}."

    @cached_property
    def table(self) -> Table:
        """The input with the Cluster column and the method's other metas."""
        source, labels = self.dataset.table, self.estimator.labels_
        columns = {"Cluster": np.where(labels == NOISE, np.nan, labels), **self._method_columns()}
        names = get_unique_names(source.domain, list(columns))
        values = [f"C{number + 1}" for number in range(self.estimator.n_clusters_)]
        cluster = DiscreteVariable(names[0], values)
        others = list(map(_variable, names[1:], list(columns.values())[1:]))

        table = source.transform(_with_metas(source.domain, cluster, *others))
        with table.unlocked(table.metas):
            for variable, column in zip([cluster, *others], columns.values(), strict=True):
                whole = np.full(len(table), np.nan)
                whole[self.dataset.rows] = column
                table.set_column(variable, whole)
        # Only now, or `transform` would have searched for the label of every row again.
        if encoding := self.dataset.encoding:
            labeler = NearestCluster(encoding, self.dataset.points, self.estimator.point_labels_)
            cluster = cluster.copy(compute_value=labeler)
        cluster.attributes["method"] = self.title
        table.domain = _with_metas(source.domain, cluster, *others)
        return table

    def describe(self, point: int) -> list[str]:
        """Return lines that name a point's row and its cluster."""
        label = self.estimator.point_labels_[point]
        return [
            *self.dataset.describe(point),
            "Noise" if label == NOISE else f"Cluster C{label + 1}",
        ]

    def _method_columns(self) -> dict[str, np.ndarray]:
        found = {name: getattr(self.estimator, source, None) for source, name in _METAS.items()}
        return {name: column for name, column in found.items() if column is not None}


class PeakClustering(Clustering):
    """A clustering by a density-peak method, which has a decision graph and centers."""

    @cached_property
    def centers(self) -> Table:
        """The center rows as they came in, in the order of their clusters."""
        centers = self.table[self.dataset.rows[self.estimator.center_indices_]]
        centers.name = f"{self.dataset.table.name} centers"
        return centers


def fit_clustering(
    dataset: Dataset, estimator: DensityClusterer, method: str, previous: Clustering | None = None
) -> Clustering:
    """Fit the estimator; if `previous` differs only in the last stage, repeat only that."""
    kind = PeakClustering if isinstance(estimator, DensityPeakClusterer) else Clustering
    if previous and previous.dataset is dataset and type(previous.estimator) is type(estimator):
        before = previous.estimator.get_params()
        changed = {k: v for k, v in estimator.get_params().items() if v != before[k]}
        if changed.keys() <= estimator.last_stage_params:
            return kind(dataset, previous.estimator.relabel(**changed), method)
    return kind(dataset, estimator.fit_points(dataset.points), method)


def _variable(name: str, column: np.ndarray) -> Variable:
    if column.dtype == bool:
        return DiscreteVariable(name, ("No", "Yes"))
    return ContinuousVariable(name, number_of_decimals=0 if column.dtype.kind in "iu" else None)


def _with_metas(domain: Domain, *metas: Variable) -> Domain:
    return Domain(domain.attributes, domain.class_vars, (*domain.metas, *metas))

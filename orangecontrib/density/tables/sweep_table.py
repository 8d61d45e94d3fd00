"""Sweep a dataset against its class, and give the result as a table."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from ..algorithms.base import DensityClusterer
from ..algorithms.sweep import Sweep, sizes_to_sweep, sweep_neighbors
from .cluster_columns import known_classes, read_labels
from .dataset import Dataset


def sweep_dataset(
    dataset: Dataset,
    estimator: DensityClusterer,
    low: int,
    high: int,
    judges_count: bool,
    stages: list[Sweep],
) -> Sweep:
    """After each size, the sweep so far is added to `stages`, for another thread to show."""
    variable = known_classes(dataset.table.domain)
    classes = None if variable is None else read_labels(dataset.table, variable)[dataset.rows]
    sizes = sizes_to_sweep(low, high, len(dataset.points))
    for sweep in sweep_neighbors(estimator, dataset.judge, sizes, judges_count, classes):
        stages.append(sweep)
    return sweep


def sweep_table(sweep: Sweep) -> Table:
    columns = {
        ContinuousVariable("Neighbors", 0): sweep.sizes,
        ContinuousVariable("Clusters", 0): sweep.n_clusters,
        ContinuousVariable("Support", 3): sweep.support,
        ContinuousVariable("Agreement with Previous", 3): sweep.adjacent,
        ContinuousVariable("Agreement with All", 3): sweep.stability,
        ContinuousVariable("ARI", 3): sweep.scores,
        DiscreteVariable("Recommended", ("No", "Yes")): sweep.sizes == sweep.recommended,
    }
    if np.isnan(sweep.scores).all():
        del columns[ContinuousVariable("ARI")]
    table = Table.from_numpy(Domain(list(columns)), np.column_stack(list(columns.values())))
    table.name = "Neighbor sweep"
    return table

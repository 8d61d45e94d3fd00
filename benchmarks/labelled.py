"""The labelled public sets. They are not part of the project; DENSITY_DATA names their folder."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density import AutoCluster
from orangecontrib.density.algorithms.base import DensityClusterer
from orangecontrib.density.algorithms.survey import Survey
from orangecontrib.density.preprocess.options import DEFAULTS, FeatureOptions
from orangecontrib.density.tables.clustering import Clustering, clustering_of
from orangecontrib.density.tables.dataset import Dataset

FOLDER = Path(os.environ.get("DENSITY_DATA", Path(__file__).parents[2] / "shared" / "data"))


def table_of(frame: pd.DataFrame) -> Table:
    """Return a table as Orange reads it: text, and columns of 0 and 1, are categories."""
    variables, columns = [], []
    for name, column in frame.items():
        if column.dtype.kind in "iuf" and not column.dropna().isin([0, 1]).all():
            variables.append(ContinuousVariable(str(name)))
            columns.append(column.to_numpy(float))
        else:
            codes, values = pd.factorize(column, sort=True)
            variables.append(DiscreteVariable(str(name), list(map(str, values))))
            columns.append(np.where(codes < 0, np.nan, codes))
    return Table.from_numpy(Domain(variables), np.column_stack(columns))


def as_the_widget(dataset: Dataset, *counts: int) -> Iterator[Clustering[AutoCluster]]:
    """Yield what the Auto Cluster widget finds, unaided and then with each count."""
    survey = Survey(dataset.prepared)
    for count in (None, *counts):
        prepared, model, _ = survey.result(None, n_clusters=count)
        yield clustering_of(dataset.in_view(prepared), model)


def labels_in(clustering: Clustering) -> np.ndarray:
    """Return a label for each row of its table."""
    return clustering.dataset.spread(clustering.estimator.labels_, -1)


def labels_by(estimator: DensityClusterer, dataset: Dataset) -> np.ndarray:
    """Return a label for each row of the dataset's table."""
    return dataset.spread(estimator.fit_points(dataset.points).labels_, -1)


@dataclass(frozen=True)
class LabelledSet:
    name: str
    raw: np.ndarray
    labelings: list[np.ndarray]  # -1 marks reference noise
    features: pd.DataFrame

    def dataset(self, options: FeatureOptions = DEFAULTS) -> Dataset:
        """The set as a widget prepares it."""
        return Dataset.from_table(table_of(self.features), options)

    @property
    def scaled(self) -> np.ndarray:
        """Each column scaled to [0, 1]."""
        span = np.ptp(self.raw, axis=0)
        return (self.raw - self.raw.min(axis=0)) / np.where(span > 0, span, 1)

    @property
    def labels(self) -> np.ndarray:
        return self.labelings[0]

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1

    def score(self, found: np.ndarray) -> float:
        """Best ARI over the labelings, without reference noise; found noise is one cluster."""
        return max(
            adjusted_rand_score(labels[labels >= 0], found[labels >= 0])
            for labels in self.labelings
        )


def load(name: str) -> LabelledSet:
    """Read one set, such as "shapes/jain"."""
    path = next(FOLDER.glob(f"{name}.csv*"))
    frame = pd.read_csv(path, float_precision="round_trip", low_memory=False)
    labelings = [
        pd.factorize(frame[column].mask(frame[column] == "noise"))[0]
        for column in frame.filter(regex="^label")
    ]
    features = frame.drop(columns=frame.filter(regex="^label").columns)
    return LabelledSet(name, features.select_dtypes("number").to_numpy(float), labelings, features)


def load_folder(folder: str) -> list[LabelledSet]:
    paths = sorted((FOLDER / folder).glob("*.csv*"))
    return [load(f"{folder}/{path.name.split('.')[0]}") for path in paths]

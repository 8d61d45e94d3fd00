import numpy as np
import pandas as pd
import pytest
from Orange.data import DiscreteVariable, Table, table_from_frame
from Orange.distance import Euclidean
from scipy.sparse import csr_matrix

from orangecontrib.density.preprocess.options import WEIGHT, WRAPS, FeatureOptions, Override
from orangecontrib.density.tables.centroids import centroids
from orangecontrib.density.tables.dataset import Dataset
from tests.widgets.driver import table_of

CLUSTER = DiscreteVariable("Cluster", ("C1", "C2"))


def middles(dataset, labels):
    return centroids(dataset, np.asarray(labels)[dataset.point_rows], CLUSTER)


def of_columns(columns, labels, *overrides):
    table = table_from_frame(pd.DataFrame(columns), force_nominal=True)
    return middles(Dataset.from_table(table, FeatureOptions(overrides=overrides)), labels)


def test_means_and_commonest_categories_skip_gaps_and_noise_and_count_weights():
    columns = {"x": [1, 5, np.nan, 8, 10, 7], "color": ["red", None, "red", "blue", "tan", "blue"]}
    columns["n"] = [3, 1, 9, 1, 3, 50]
    found = of_columns(columns, [0, 0, 0, 1, 1, -1], Override("n", WEIGHT))
    assert [[str(row["color"]), row["x"], row["n"], row["Rows"]] for row in found] == [
        ["red", 2, 13, 3],
        ["tan", 9.5, 4, 2],
    ]
    assert [str(row["Cluster"]) for row in found] == ["C1", "C2"]


def test_angles_and_places_wrap_around():
    columns = {"hour": [23, 3, 10, 14], "lat": [10, -10, 50, 50], "lon": [179, -177, 8, 8]}
    found = of_columns(columns, [0, 0, 1, 1], Override("hour", WRAPS, 24))
    assert np.allclose(found.X, [[1, 0, -179], [12, 50, 8]], atol=1e-6)
    months = of_columns({"month": [11, 12, 1, 5, 7]}, [0, 0, 0, 1, 1], Override("month", WRAPS, 12))
    assert np.allclose(months.X, [[12], [6]])


def test_a_typing_error_and_a_key_are_not_averaged():
    ages = np.random.default_rng(0).normal(40, 5, 200)
    columns = {"id": np.arange(200), "age": [99_999, *ages[1:]]}
    found = of_columns(columns, np.arange(200) // 100)
    assert np.isnan(found.get_column("id")).all()
    assert found.get_column("age") == pytest.approx([ages[1:100].mean(), ages[100:].mean()])


def test_a_sparse_table_stays_sparse():
    counts, labels = np.random.default_rng(0).poisson(0.1, (60, 150)), np.arange(60) // 30
    table = Table.from_numpy(table_of(counts).domain, csr_matrix(counts.astype(float)))
    found = middles(Dataset.from_table(table), labels)
    assert np.allclose(found.X.toarray(), [counts[:30].mean(axis=0), counts[30:].mean(axis=0)])


def test_distances_give_the_most_central_rows():
    dataset = Dataset.from_distances(Euclidean(table_of([[0], [1], [5], [20], [28], [29]])))
    assert middles(dataset, [0, 0, 0, 1, 1, 1]).X.tolist() == [[1], [28]]

import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.density.tables.cluster_columns import (
    cluster_columns,
    distinct_names,
    known_classes,
    method_of,
    read_labels,
)

NUMBERED = ("C1", "C2")


def test_only_clusterings_are_found():
    flags = [DiscreteVariable(name, ("No", "Yes")) for name in ("Center", "Halo", "Noise")]
    domain = Domain(
        [DiscreteVariable("cabin", NUMBERED), DiscreteVariable("cluster_id", ("0", "1"))],
        DiscreteVariable("Class", NUMBERED),  # as Paint Data makes it
        [
            DiscreteVariable("Cluster"),
            *flags,
            ContinuousVariable("Sub-cluster"),
            DiscreteVariable("Cluster (1)", NUMBERED),
            DiscreteVariable("Segment", NUMBERED),
        ],
    )
    names = {column.name: method_of(column, domain) for column in cluster_columns(domain)}
    assert names == {
        "Cluster": "Cluster",
        "Cluster (1)": "Louvain or Hierarchical",
        "Segment": "Segment",
        "cluster_id": "cluster_id",
    }
    assert known_classes(domain) is domain.class_var


@pytest.mark.parametrize("name", ["Cluster", "Selected"])
def test_a_clustering_or_a_selection_is_no_known_class(name):
    assert known_classes(Domain([], DiscreteVariable(name, NUMBERED))) is None


@pytest.mark.parametrize(
    ("name", "values", "labels"),
    [("Cluster", ("C1", "Other"), [0, -1, -1]), ("Color", ("Red", "Other"), [0, 1, -1])],
)
def test_other_is_noise_only_in_a_clustering(name, values, labels):
    column = DiscreteVariable(name, values)
    table = Table.from_numpy(Domain([column]), np.array([[0], [1], [np.nan]]))
    assert read_labels(table, column).tolist() == labels


def test_equal_names_get_only_the_details_that_differ():
    details = [("iris", "1"), ("iris", "2"), ("iris", "3"), ("zoo", "4"), ("iris", "5")]
    assert distinct_names("aabbc", details) == ["a (1)", "a (2)", "b (iris)", "b (zoo)", "c"]

"""Tables and shortcuts for the tests of Cluster Profiles."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.density import SNNDPC
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.profiles.result import ProfileResult
from orangecontrib.density.tables.profiles.source import Source
from orangecontrib.density.tables.sheets import with_metas

CORNERS = np.array([(0, 0), (20, 0), (0, 20), (20, 20)])


def corners(sizes=(120, 100, 80, 60), seed=0):
    """Return a table of blobs in the corners of a square, and the blob of each row."""
    truth = np.repeat(np.arange(4), sizes)
    rows = CORNERS[truth] + np.random.default_rng(seed).normal(size=(len(truth), 2))
    return Table.from_numpy(Domain(list(map(ContinuousVariable, "xy"))), rows), truth


def clustered(table, estimator=None):
    return fit_clustering(Dataset.from_table(table), estimator or SNNDPC(4)).table


def with_labels(table, labels, name="Cluster", values=None):
    """Add a column as Louvain does: one that cannot label other rows."""
    column = DiscreteVariable(name, values or [f"C{i + 1}" for i in range(max(labels) + 1)])
    return with_metas(table, [column], np.where(labels < 0, np.nan, labels)[:, None])


def result_of(table, *edits, new=None, column="Cluster"):
    """Edits name their clusters by place, as a user does."""
    result = ProfileResult.of(Source(table, table.domain[column]), [], new)
    for kind, clusters, *names in edits:
        edit = kind, [result.segments.marks[i] for i in clusters], names
        result = ProfileResult.of(result.source, [*result.edits, edit], new, result)
    return result


def names_in(table, name="Cluster"):
    return [table.domain[name].str_val(value) for value in table.get_column(name)]

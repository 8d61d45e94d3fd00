"""Name the features that set a fresh clustering's clusters apart."""

import numpy as np
from Orange.data import DiscreteVariable, Table

from ...core.labels import NOISE
from ...core.profiles.contrasts import Membership
from ..clustering import Clustering
from ..preparation.features import with_features
from .describers import Describers
from .profiles import Profiles

_MOST_ROWS = 50_000


def telling_features(clustering: Clustering) -> list[str]:
    """The most telling come first. A distance matrix has none."""
    dataset = clustering.dataset
    if dataset.preparation is None or len(clustering.names) < 2:
        return []
    table, labels = dataset.table, dataset.spread(clustering.row_labels, NOISE)
    if len(table) > _MOST_ROWS:  # drawn by their content, so that their order does not matter
        rows = np.sort(np.argsort(dataset.row_keys, kind="stable")[:: 1 + len(table) // _MOST_ROWS])
        table, labels = table[rows], labels[rows]
    present, labels = np.unique(np.append(NOISE, labels), return_inverse=True)
    domain, column = dataset.preparation.domain, DiscreteVariable("Cluster")
    features = Table.from_numpy(domain, with_features(table, domain).X)
    found = Describers(features, column, dataset.options)
    return Profiles(found, Membership(labels[1:] - 1, len(present) - 1), column).telling

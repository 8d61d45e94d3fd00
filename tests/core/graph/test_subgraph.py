import numpy as np

from orangecontrib.density.core.graph import subgraph


def test_components_in_batches(monkeypatch):
    monkeypatch.setattr(subgraph, "_PAIRS_AT_ONCE", 2)
    groups = np.array([3, -1, 0, 1, 2, 4, 4, 5])
    first, second = np.array([[0, 5, 6, 2, 0], [7, 3, 4, 7, 2]])
    assert subgraph.components(groups, first, second).tolist() == [0, -1, 0, 1, 1, 1, 1, 0]

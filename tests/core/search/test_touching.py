import numpy as np
import pytest
from scipy.spatial.distance import cdist

from orangecontrib.density.core.points import Points
from orangecontrib.density.core.search.touching import touching_groups
from tests.data import blobs


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "precomputed"])
@pytest.mark.parametrize("n_columns", [2, 9])
def test_touching_groups_equal_their_definition(metric, n_columns):
    rng = np.random.default_rng(0)
    rows = blobs([800, 800], n_columns, gap=4)[0]
    points = Points.from_rows(cdist(rows, rows) if metric == "precomputed" else rows, metric)
    groups, origins = rng.integers(900, size=len(points)), np.arange(0, len(points), 20)
    d = points.distances(origins, np.tile(np.arange(len(points)), (len(origins), 1)))
    radii = np.sort(d)[np.arange(len(origins)), rng.integers(300, size=len(origins))]
    rows, targets = np.nonzero(d <= radii[:, None])
    expected = {
        (a, b) for a, b in zip(groups[origins[rows]], groups[targets], strict=True) if a != b
    }
    found = np.hstack(touching_groups(points.metric, points.values, groups, origins, radii))
    assert set(map(tuple, found.T)) == expected

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from orangecontrib.density.core.merging.single_linkage import single_linkage
from orangecontrib.density.core.points import Points
from orangecontrib.density.core.spanning import tree as spanning
from tests.data import awkward_rows
from tests.literal.merging import Forest


@given(
    rows=awkward_rows(),
    metric=st.sampled_from(["euclidean", "manhattan", "cosine", "precomputed"]),
    size=st.sampled_from([5, 1, 20]),
    few=st.sampled_from([200, 0.1]),
    width=st.sampled_from([1, 4]),
)
def test_single_linkage_equals_the_literal_version(rows, metric, size, few, width):
    points = Points.from_rows(cdist(rows, rows) if metric == "precomputed" else rows, metric)
    everyone = np.arange(len(points))
    groups = np.where(everyone % (size + 1) == size, -1, everyone // (size + 1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spanning, "_PAIRS_PER_POINT", few)
        points.neighbors(width, include_self=True)
        tree, gaps = single_linkage(points, groups)
    forest = Forest([everyone[groups == group] for group in range(groups.max() + 1)])
    d = points.distances(everyone, np.tile(everyone, (len(points), 1)))
    assert gaps.tolist() == forest.single_linkage(d)
    assert tree.merges.tolist() == forest.merges

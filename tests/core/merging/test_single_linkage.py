import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from orangecontrib.density.core.merging import single_linkage as linkage
from orangecontrib.density.core.merging.facing import facing_members
from orangecontrib.density.core.points import Points
from tests.data import awkward_rows, blobs
from tests.literal.merging import Forest


@given(
    rows=awkward_rows(),
    metric=st.sampled_from(["euclidean", "manhattan", "cosine", "precomputed"]),
    size=st.sampled_from([5, 1, 20]),
    few=st.sampled_from([200, 3]),
)
def test_single_linkage_equals_the_literal_version(rows, metric, size, few):
    points = Points.from_rows(cdist(rows, rows) if metric == "precomputed" else rows, metric)
    everyone = np.arange(len(points))
    groups = np.where(everyone % (size + 1) == size, -1, everyone // (size + 1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(linkage, "_FEW_GROUPS", few)
        tree, gaps = linkage.single_linkage(points, groups)
    forest = Forest([everyone[groups == group] for group in range(groups.max() + 1)])
    d = points.distances(everyone, np.tile(everyone, (len(points), 1)))
    assert gaps.tolist() == forest.single_linkage(d)
    assert tree.merges.tolist() == forest.merges


@pytest.mark.parametrize("n_columns", [2, 9])
@pytest.mark.parametrize("gap", [0, 5, 50])
@pytest.mark.parametrize("size", [40, 900])
def test_least_distance_between_large_sets(n_columns, gap, size):
    rows, blob = blobs([size, 3000], n_columns, gap)
    points = Points.from_rows(rows)
    found = linkage.least_distance(points, points.of_row[blob == 0], points.of_row[blob == 1])
    assert found == pytest.approx(cdist(rows[blob == 0], rows[blob == 1]).min(), rel=1e-12)


@pytest.mark.parametrize(("metric", "most"), [("euclidean", 30), ("manhattan", 1500)])
def test_far_apart_groups_face_each_other_with_a_few_points(metric, most):
    rows, blob = blobs([1000, 1000, 1000], 3, gap=200)
    points = Points.from_rows(rows, metric)
    groups = blob[points.first_row]
    assert 4 <= len(facing_members(points, np.arange(len(points)), groups, 3)) < most

from graphlib import TopologicalSorter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.labelled import FOLDER
from orangecontrib.density import MCMNN
from tests.data import awkward_rows, blobs, public_set, same_partition
from tests.literal import merging as literal
from tests.literal.common import distance_matrix, distinct

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@given(rows=awkward_rows(max_rows=130), t=st.sampled_from([None, 2, 3, 1, 4]))
def test_equals_the_literal_version(rows, t):
    fitted = MCMNN(n_neighbors=t).fit(rows)
    points, of_row, _ = distinct(rows)
    expected = literal.mc_mnn(distance_matrix(points), t)
    assert fitted.lonely_counts_.tolist() == expected.lonely
    assert np.array_equal(fitted.center_, np.isin(of_row, expected.centers))
    assert fitted.point_leaves_.tolist() == expected.leaves
    assert fitted.tree_.merges.tolist() == expected.merges
    assert fitted.merge_overlap_.tolist() == expected.overlaps
    assert fitted.merge_distance_.tolist() == expected.gaps
    assert fitted.merge_difficulty_.tolist() == expected.costs
    assert fitted.n_clusters_ == fitted.suggested_n_clusters_ == expected.count


@pytest.mark.parametrize(
    ("name", "t", "n_sub_clusters", "n_clusters", "score"),
    [
        ("mcmnn/gaussian", 9, 25, 4, 0.95),
        ("mcmnn/ids2", 13, 11, 5, 0.97),
        ("mcmnn/lithuanian", 20, 8, 2, 1),
        ("mcmnn/banana", 16, 7, 2, 1),
        ("shapes/aggregation", 5, 8, 7, 0.99),
        ("shapes/spiral", 2, 4, 3, 1),  # tied distances decide between 3 and 4 sub-clusters
    ],
)
def test_published_counts(name, t, n_sub_clusters, n_clusters, score):
    data = public_set(name)
    fitted = MCMNN().fit(data.raw)
    found = fitted.n_neighbors_, fitted.tree_.n_leaves, fitted.n_clusters_
    assert found == (t, n_sub_clusters, n_clusters)
    assert data.score(fitted.labels_) >= score


def test_sub_clusters_without_overlap_stay_apart_but_can_be_cut_lower():
    rows, blob = blobs([60, 60, 60], gap=30)
    rows[blob == 2, 0] += 50
    fitted = MCMNN(n_neighbors=30).fit(rows)
    assert same_partition(fitted.labels_, blob)
    assert fitted.tree_.clusters_after.tolist() == [2, 1]
    assert fitted.overlap_part_.tolist() == [1, 1]
    assert fitted.distance_part_ == pytest.approx([1 / 3, 1], abs=0.05)
    assert same_partition(fitted.relabel(n_clusters=2).labels_, blob // 2)


def test_the_worked_table_of_the_paper():
    if not FOLDER.is_dir():
        pytest.skip("the public data sets are absent")
    lists = np.loadtxt(FOLDER / "mcmnn" / "table1.csv", int, delimiter=",", skiprows=1)[:, 1:] - 1
    # The table has no distances, so find some that put every list in its order.
    sorter = TopologicalSorter()
    for point, near in enumerate(lists):
        for nearer, farther in pairwise(near):
            sorter.add(frozenset((point, farther)), frozenset((point, nearer)))
        for other in set(range(len(lists))) - {point, *near}:
            sorter.add(frozenset((point, other)), frozenset((point, near[-1])))
    matrix = np.zeros((len(lists), len(lists)))
    for distance, (one, other) in enumerate(sorter.static_order(), 1):
        matrix[one, other] = matrix[other, one] = distance

    fitted = MCMNN(metric="precomputed").fit(matrix)
    assert fitted.lonely_counts_.tolist() == [10, 2, 1, 0]
    assert (np.flatnonzero(fitted.center_) + 1).tolist() == [5, 8, 10, 11, 12, 14, 25, 26]
    assert (np.flatnonzero(fitted.attached_) + 1).tolist() == [1, 2, 4, 16, 17, 20, 23]
    members = np.flatnonzero(~fitted.attached_)
    assert same_partition(fitted.sub_cluster_[members], members + 1 > 18)


def test_a_search_that_does_not_settle_is_stopped_with_a_note(monkeypatch):
    monkeypatch.setattr("orangecontrib.density.algorithms.mc_mnn.MAX_NEIGHBORS", 10)
    with pytest.warns(UserWarning, match="stopped at 10"):
        fitted = MCMNN().fit(np.random.default_rng(0).standard_normal((500, 50)))
    assert fitted.n_neighbors_ == 10

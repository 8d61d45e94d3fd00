import numpy as np

from orangecontrib.density.core.merging.merge_tree import MergeTree


def test_a_tree_is_cut_at_the_nearest_count_it_has():
    tree = MergeTree(5, np.array([[1, 3], [0, 5]]))
    assert tree.clusters_after.tolist() == [4, 3]
    assert tree.cut(9).tolist() == [0, 1, 2, 3, 4]
    assert tree.cut(4).tolist() == [0, 3, 1, 3, 2]
    assert tree.cut(1).tolist() == [2, 2, 0, 2, 1]
    assert tree.roots_of(np.array([4, -1, 0])).tolist() == [1, -1, 2]
    finished = tree.followed_by(MergeTree(3, np.array([[1, 2], [0, 3]])))
    assert finished.merges.tolist() == [[1, 3], [0, 5], [4, 6], [2, 7]]

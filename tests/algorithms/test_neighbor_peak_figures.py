"""The scores that the manual gives for DPC-SFSKNN, FKNN-DPC and DPC-KNN."""

import pytest
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density import DPCKNN, DPCSFSKNN, FKNNDPC
from tests.data import public_set, same_partition

FIGURES = [  # method, set, ARI with 6 and with 8 neighbors, the best ARI, its neighbors
    (DPCSFSKNN, "shapes/jain", 0.515, 0.515, 0.515, 6),
    (DPCSFSKNN, "shapes/pathbased", 0.726, 0.726, 0.960, 5),
    (DPCSFSKNN, "shapes/flame", 0.967, 0.934, 0.983, 11),
    (DPCSFSKNN, "shapes/aggregation", 0.813, 0.998, 0.998, 8),
    (DPCSFSKNN, "real/iris", 0.447, 0.886, 0.904, 17),
    (DPCSFSKNN, "real/wine", 0.788, 0.713, 0.913, 30),
    (DPCSFSKNN, "real/seeds", 0.491, 0.767, 0.838, 7),
    (DPCSFSKNN, "real/wdbc", 0.755, 0.707, 0.805, 28),
    (DPCSFSKNN, "real/statlog", 0.584, 0.490, 0.591, 5),
    (FKNNDPC, "shapes/jain", 0.515, 0.044, 0.888, 34),
    (FKNNDPC, "shapes/pathbased", 0.613, 0.970, 0.970, 8),
    (FKNNDPC, "shapes/flame", 0.983, 0.967, 1.000, 5),
    (FKNNDPC, "shapes/aggregation", 0.988, 0.997, 0.997, 8),
    (FKNNDPC, "real/iris", 0.904, 0.904, 0.922, 7),
    (FKNNDPC, "real/wine", 0.852, 0.837, 0.865, 35),
    (FKNNDPC, "real/seeds", 0.574, 0.508, 0.777, 23),
    (FKNNDPC, "real/wdbc", 0.430, 0.430, 0.649, 4),
    (DPCKNN, "shapes/jain", 0.715, 0.715, 0.758, 36),
    (DPCKNN, "shapes/pathbased", 0.460, 0.480, 0.480, 7),
    (DPCKNN, "shapes/flame", 0.512, 0.512, 1.000, 4),
    (DPCKNN, "shapes/aggregation", 0.888, 0.916, 0.996, 20),
    (DPCKNN, "real/iris", 0.720, 0.720, 0.904, 18),
    (DPCKNN, "real/wine", 0.699, 0.699, 0.727, 16),
    (DPCKNN, "real/seeds", 0.716, 0.716, 0.740, 4),
    (DPCKNN, "real/wdbc", 0.455, 0.471, 0.517, 9),
]


@pytest.mark.parametrize(("kind", "name", "at_6", "at_8", "best", "best_k"), FIGURES)
def test_scores_with_the_true_count(kind, name, at_6, at_8, best, best_k):
    data = public_set(name)
    for k, expected in (6, at_6), (8, at_8), (best_k, best):
        labels = kind(data.n_clusters, n_neighbors=k).fit_predict(data.scaled)
        assert adjusted_rand_score(data.labels, labels) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("kind", "k"), [(DPCSFSKNN, 4), (DPCSFSKNN, 8), (DPCSFSKNN, 40), (FKNNDPC, 8), (DPCKNN, 11)]
)
def test_the_peak_of_each_arc_solves_jain(kind, k):
    jain = public_set("shapes/jain")
    fitted = kind(n_neighbors=k).fit(jain.scaled)
    decision = fitted.density_ * fitted.separation_
    peaks = [(decision * (jain.labels == arc)).argmax() for arc in (0, 1)]
    assert same_partition(fitted.relabel(centers=peaks).labels_, jain.labels)

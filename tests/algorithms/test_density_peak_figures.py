"""DPC, SNN-DPC and DPC-SNNACC against Tables 6 and 7 of the DPC-SNNACC paper."""

from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

from orangecontrib.density import DPC, DPCSNNACC, SNNDPC
from tests.data import public_set

# Scores are NMI, AMI, ARI, F-measure, purity and FMI.
DPC_ROWS = [  # set, percent, cutoff, halo rows, scores
    ("shapes/aggregation", 2, 0.061984, 314, (0.8941, 0.8596, 0.7548, 0.8477, 0.9543, 0.8072)),
    ("shapes/spiral", 2, 0.060549, 0, (1.0000, 1.0000, 1.0000, 1.0000, 1.0000, 1.0000)),
    ("shapes/jain", 1.5, 0.035905, 216, (0.6456, 0.6103, 0.7055, 0.9252, 0.9223, 0.8779)),
    ("shapes/r15", 2, 0.026812, 10, (0.9942, 0.9938, 0.9928, 0.9967, 0.9967, 0.9932)),
    ("shapes/flame", 2, 0.068605, 158, (0.4132, 0.4031, 0.3269, 0.7903, 0.7875, 0.6786)),
    ("shapes/compound", 2, 0.050312, 242, (0.7373, 0.6968, 0.5461, 0.7183, 0.8321, 0.6491)),
    ("shapes/pathbased", 1, 0.039166, 0, (0.5530, 0.5165, 0.4679, 0.7015, 0.7467, 0.6654)),
    ("shapes/d31", 1, 0.034647, 1148, (0.9577, 0.9556, 0.9364, 0.9683, 0.9684, 0.9384)),
    ("real/wine", 2, 0.416491, 112, (0.7104, 0.7065, 0.6724, 0.8775, 0.8820, 0.7835)),
    ("real/iris", 2, 0.098689, 44, (0.6586, 0.5740, 0.4531, 0.7095, 0.6667, 0.6856)),
    ("real/seeds", 2, 0.182281, 88, (0.7238, 0.7172, 0.7341, 0.8978, 0.9000, 0.8231)),
    ("real/wdbc", 1, 0.312862, 566, (0.0132, 0.0007, -0.0028, 0.6849, 0.6274, 0.7257)),
]
SNN_ROWS = [  # set, neighbors, clusters, scores
    ("shapes/aggregation", 15, 7, (0.9555, 0.9500, 0.9594, 0.9787, 0.9784, 0.9681)),
    ("shapes/spiral", 6, 3, (1.0000, 1.0000, 1.0000, 1.0000, 1.0000, 1.0000)),
    ("shapes/jain", 39, 2, (0.5605, 0.5212, 0.5935, 0.8928, 0.8874, 0.8272)),
    ("shapes/r15", 10, 15, (0.9942, 0.9938, 0.9928, 0.9967, 0.9967, 0.9932)),
    ("shapes/flame", 5, 2, (0.8994, 0.8975, 0.9502, 0.9875, 0.9875, 0.9768)),
    ("shapes/compound", 9, 6, (0.8526, 0.8451, 0.8348, 0.8603, 0.8747, 0.8752)),
    ("shapes/pathbased", 9, 3, (0.9013, 0.9001, 0.9294, 0.9767, 0.9767, 0.9529)),
    ("shapes/d31", 41, 31, (0.9659, 0.9642, 0.9509, 0.9758, 0.9758, 0.9525)),
    ("real/wine", 18, 3, (0.8782, 0.8735, 0.8992, 0.9661, 0.9663, 0.9330)),
    ("real/iris", 15, 3, (0.9144, 0.9124, 0.9222, 0.9733, 0.9733, 0.9479)),
    ("real/seeds", 71, 3, (0.7513, 0.7486, 0.7963, 0.9291, 0.9286, 0.8636)),
    ("real/wdbc", 12, 2, (0.7568, 0.7520, 0.8503, 0.9612, 0.9613, 0.9305)),
]
SNNACC_ROWS = [  # set, neighbors, clusters found, scores
    ("shapes/aggregation", 15, 16, (0.7826, 0.6134, 0.4444, 0.6338, 0.9911, 0.5799)),
    ("shapes/aggregation", 22, 7, (0.9754, 0.9705, 0.9783, 0.9901, 0.9898, 0.9830)),
    ("shapes/aggregation", 35, 9, (0.8815, 0.7987, 0.7398, 0.8359, 0.9772, 0.8015)),
    ("shapes/spiral", 6, 3, (1.0000, 1.0000, 1.0000, 1.0000, 1.0000, 1.0000)),
    ("shapes/jain", 10, 2, (0.5068, 0.4667, 0.5146, 0.8681, 0.8606, 0.7904)),
    ("shapes/r15", 10, 15, (0.9942, 0.9938, 0.9928, 0.9967, 0.9967, 0.9932)),
    ("shapes/flame", 5, 2, (0.8994, 0.8975, 0.9502, 0.9875, 0.9875, 0.9768)),
    ("shapes/compound", 16, 6, (0.8361, 0.8286, 0.8337, 0.8642, 0.8697, 0.8744)),
    ("shapes/pathbased", 9, 3, (0.9013, 0.9001, 0.9294, 0.9767, 0.9767, 0.9529)),
    ("shapes/d31", 41, 31, (0.9659, 0.9642, 0.9509, 0.9758, 0.9758, 0.9525)),
    ("real/wine", 18, 3, (0.8782, 0.8735, 0.8992, 0.9661, 0.9663, 0.9330)),
    ("real/iris", 15, 3, (0.9144, 0.9124, 0.9222, 0.9733, 0.9733, 0.9479)),
    ("real/seeds", 71, 3, (0.7513, 0.7486, 0.7963, 0.9291, 0.9286, 0.8636)),
    ("real/wdbc", 15, 2, (0.6927, 0.6895, 0.7992, 0.9474, 0.9473, 0.9054)),
]
# The paper queues centers in file order. Ours are sorted by value, which moves these rows.
SORTED_ARI = {
    ("shapes/aggregation", 16): 0.4462,
    ("shapes/aggregation", 9): 0.7459,
    ("shapes/d31", 31): 0.9391,
    ("real/wine", 3): 0.8819,
    ("real/seeds", 3): 0.7193,
}
SORTED_COMPOUND = {SNNDPC: 0.8382, DPCSNNACC: 0.8322}


def paper_scores(classes, labels):
    table = metrics.cluster.contingency_matrix(classes, labels)
    class_sizes = table.sum(axis=1, keepdims=True)
    best_f = (2 * table / (class_sizes + table.sum(axis=0))).max(axis=1)
    return (
        metrics.normalized_mutual_info_score(classes, labels, average_method="geometric"),
        metrics.adjusted_mutual_info_score(classes, labels, average_method="max"),
        metrics.adjusted_rand_score(classes, labels),
        np.average(best_f, weights=class_sizes.ravel()),
        table.max(axis=0).sum() / len(labels),
        metrics.fowlkes_mallows_score(classes, labels),
    )


@pytest.mark.parametrize(("name", "percent", "cutoff", "n_halo", "scores"), DPC_ROWS)
def test_dpc(name, percent, cutoff, n_halo, scores):
    data = public_set(name)
    fitted = DPC(data.n_clusters, percent=percent, halo=True).fit(data.scaled)
    assert fitted.cutoff_ == pytest.approx(cutoff, abs=1e-6)
    assert fitted.halo_.sum() == n_halo
    assert paper_scores(data.labels, fitted.labels_) == pytest.approx(scores, abs=6e-4)


@pytest.mark.parametrize(
    ("kind", "name", "k", "count", "scores"),
    [(SNNDPC, *row) for row in SNN_ROWS] + [(DPCSNNACC, *row) for row in SNNACC_ROWS],
)
def test_shared_neighbor_methods(kind, name, k, count, scores):
    data = public_set(name)
    fitted = kind(count if kind is SNNDPC else None, n_neighbors=k).fit(data.scaled)
    assert fitted.n_clusters_ == count
    ari = {**SORTED_ARI, ("shapes/compound", 6): SORTED_COMPOUND[kind]}.get(
        (name, count), scores[2]
    )
    assert paper_scores(data.labels, fitted.labels_)[2] == pytest.approx(ari, abs=6e-4)
    in_file_order = fitted.relabel(centers=sorted(fitted.center_indices_))
    assert paper_scores(data.labels, in_file_order.labels_) == pytest.approx(scores, abs=6e-4)


def test_the_manual_lists_these_settings():
    page = (Path(__file__).parents[2] / "doc" / "published-settings.md").read_text("utf-8").lower()
    snnacc = {name: k for name, k, *_ in SNNACC_ROWS} | {"shapes/aggregation": "not reproduced"}
    for (name, percent, *_), (_, k, count, _) in zip(DPC_ROWS, SNN_ROWS, strict=True):
        assert f"| {Path(name).name} | {count} | {percent} | {k} | {snnacc[name]} |" in page

import numpy as np
import pytest
from sklearn import metrics

from orangecontrib.density.core.labels import NOISE
from orangecontrib.density.core.scores.internal_scores import (
    SILHOUETTE_ROWS,
    cluster_counts,
    internal_scores,
)
from tests.data import blobs


@pytest.mark.parametrize("unit", [1, 1e300, 1e-300])
def test_internal_scores_equal_scikit_learn_without_noise(unit):
    rows, labels = blobs([40, 30, 20], gap=3)
    labels[::7] = NOISE
    kept = rows[labels != NOISE], labels[labels != NOISE]
    assert internal_scores(rows * unit, labels).values == pytest.approx(
        {
            "silhouette": metrics.silhouette_score(*kept),
            "davies_bouldin": metrics.davies_bouldin_score(*kept),
            "calinski_harabasz": metrics.calinski_harabasz_score(*kept),
        }
    )
    assert cluster_counts(labels).values == {"clusters": 3, "noise": 13 / 90}


def test_the_silhouette_sample_is_seeded_and_close():
    rows, labels = blobs([SILHOUETTE_ROWS, 1000], gap=4)
    found = internal_scores(rows, labels)
    assert found == internal_scores(rows, labels)
    exact = metrics.silhouette_score(rows, labels)
    assert found.values["silhouette"] == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize(
    ("column", "labels", "words"),
    [
        ([0, 1, 2], [NOISE] * 3, "All rows are noise"),
        ([0, 1, 2], [0, 0, NOISE], "one cluster"),
        ([0, 1, 2], [0, 1, 2], "its own cluster"),
        ([0.1, 0.1, 0.1], [0, 0, 1], "identical"),
        (range(2002), np.arange(2002) // 2, "at most 1,000"),
    ],
)
def test_undefined_internal_scores_are_explained(column, labels, words):
    found = internal_scores(np.array(column, float)[:, None], np.array(labels))
    assert not found.values
    assert words in found.notes[0]


def test_clusters_without_spread_have_no_calinski_harabasz():
    found = internal_scores(np.array([[0.0], [0], [1], [1]]), np.array([0, 0, 1, 1]))
    assert found.values == {"silhouette": 1, "davies_bouldin": 0}
    assert "infinite" in found.notes[0]

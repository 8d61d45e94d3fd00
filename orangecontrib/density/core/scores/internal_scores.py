"""How compact and how far apart the clusters are, judged from the rows alone."""

import numpy as np
from sklearn import config_context
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score, silhouette_score

from ..arrays import Floats, Ints
from ..labels import NOISE
from ..progress import checkpoint
from .external_scores import Scores

SILHOUETTE_ROWS = 5_000  # its time is quadratic
MAX_CLUSTERS = 1_000  # beyond this, the sample holds too few rows of each cluster


def cluster_counts(labels: Ints) -> Scores:
    """Return the number of clusters and the share of noise."""
    is_noise = labels == NOISE
    n_clusters = np.count_nonzero(np.bincount(labels[~is_noise]))
    return Scores({"clusters": int(n_clusters), "noise": float(is_noise.mean())})


def internal_scores(rows: Floats, labels: Ints) -> Scores:
    """Return the Euclidean silhouette, davies_bouldin and calinski_harabasz, without noise.

    Above SILHOUETTE_ROWS clustered rows, the silhouette is that of a seeded sample.
    """
    members = np.flatnonzero(labels != NOISE)
    _, first, labels = np.unique(labels[members], return_index=True, return_inverse=True)
    if problem := _why_undefined(len(first), len(members)):
        return Scores(notes=(problem,))
    rows = rows[members]
    # The scores ignore origin and unit; this keeps squares of extreme values in range.
    rows /= max(rows.max(), -rows.min()) or 1
    rows -= rows.mean(axis=0)
    if not (extent := max(rows.max(), -rows.min())) or (rows == rows[0]).all():
        return Scores(notes=("The clustered rows are all identical.",))
    rows /= extent

    values, notes = {}, []
    sample = np.random.default_rng(0).permutation(len(rows))[:SILHOUETTE_ROWS]
    checkpoint()
    if np.ptp(labels[sample]):
        with config_context(working_memory=8):
            values["silhouette"] = float(silhouette_score(rows[sample], labels[sample]))
    else:
        notes.append("The silhouette's sample holds only one cluster.")
    checkpoint()
    values["davies_bouldin"] = float(davies_bouldin_score(rows, labels))
    checkpoint()
    if np.array_equal(rows, rows[first][labels]):
        notes.append("Each cluster holds identical rows, so Calinski-Harabasz is infinite.")
    else:
        values["calinski_harabasz"] = float(calinski_harabasz_score(rows, labels))
    return Scores(values, tuple(notes))


def _why_undefined(n_clusters: int, n_rows: int) -> str | None:
    if n_clusters == 0:
        return "All rows are noise."
    if n_clusters == 1:
        return "There is only one cluster, so there is no separation to measure."
    if n_clusters == n_rows:
        return "Every row is its own cluster, so there is no compactness to measure."
    if n_clusters > MAX_CLUSTERS:
        return f"Compactness is measured for at most {MAX_CLUSTERS:,} clusters."
    return None

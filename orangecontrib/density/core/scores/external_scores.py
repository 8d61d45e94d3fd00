"""Agreement between a clustering and a reference labeling.

In both, NOISE marks a row with no group.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.special import gammaln
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from ..arrays import Ints
from ..labels import NOISE
from ..progress import checkpoint
from .contingency import agreement, count_pairs

NOISE_RULES = ("cluster", "singletons", "ignore")
#: How NMI and AMI combine the two entropies, by scikit-learn's names.
AVERAGES: dict[str, Callable[[float, float], float]] = {
    "arithmetic": lambda first, second: (first + second) / 2,
    "geometric": lambda first, second: (first * second) ** 0.5,
    "max": max,
    "min": min,
}
MAX_MATCHING_CELLS = 10_000_000


@dataclass(frozen=True)
class Scores:
    """Scores by name, without the undefined ones, and notes for the user on what is absent."""

    values: dict[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def adjusted_rand(reference: Ints, labels: Ints, noise: str = "cluster") -> float:
    """Return the ARI over the rows that have a reference group, or NaN when there are none."""
    reference, labels = _compared(reference, labels, noise)
    return agreement(reference, labels) if len(labels) else np.nan


def external_scores(
    reference: Ints,
    labels: Ints,
    noise: str = "cluster",
    nmi_average: str = "arithmetic",
    ami_average: str = "arithmetic",
) -> Scores:
    """Return ari, ami, nmi, fmi, f_measure, accuracy, purity and recall.

    Rows with no reference group are left out. Noise counts as one more "cluster", as
    "singletons", or not at all ("ignore").
    """
    reference, labels = _compared(reference, labels, noise)
    if not len(labels):
        return Scores(notes=("No row has both a reference value and a cluster.",))
    if not reference.any():
        return Scores(notes=("The compared rows all have the same reference value.",))
    table = count_pairs(reference, labels)
    class_sizes, cluster_sizes = table.sum(axis=1), table.sum(axis=0)
    cells = table.tocoo()
    f_of_class = np.zeros(len(class_sizes))
    f_of_cell = 2 * cells.data / (class_sizes[cells.row] + cluster_sizes[cells.col])
    np.maximum.at(f_of_class, cells.row, f_of_cell)
    pairs = (_n_pairs(class_sizes) * _n_pairs(cluster_sizes)) ** 0.5
    values = {
        "ari": agreement(reference, labels),
        "fmi": _n_pairs(cells.data) / pairs if pairs else 0.0,
        "f_measure": float(f_of_class @ class_sizes / len(labels)),
        "purity": float(table.max(axis=0).sum() / len(labels)),
        **_information_scores(table, nmi_average, ami_average),
    }
    checkpoint()
    if matching := _matching_scores(table):
        return Scores(values | matching)
    return Scores(values, ("There are too many classes and clusters to match them one to one.",))


def _compared(reference: Ints, labels: Ints, noise: str) -> tuple[Ints, Ints]:
    """Keep the rows that count, apply the noise rule, and number the groups from 0."""
    if noise not in NOISE_RULES:
        raise ValueError(f"noise must be one of {NOISE_RULES}, not {noise!r}.")
    kept = reference != NOISE
    if noise == "ignore":
        kept &= labels != NOISE
    reference, labels = reference[kept], labels[kept]
    if noise == "singletons":
        labels = np.where(labels == NOISE, NOISE - np.arange(len(labels)), labels)
    return np.unique(reference, return_inverse=True)[1], np.unique(labels, return_inverse=True)[1]


def _n_pairs(sizes: Ints) -> float:
    return float(sizes @ (sizes - 1)) / 2


def _information_scores(table: csr_array, nmi_average: str, ami_average: str) -> dict[str, float]:
    class_sizes, cluster_sizes = table.sum(axis=1), table.sum(axis=0)
    if len(cluster_sizes) == 1:
        return {"nmi": 0.0, "ami": 0.0}
    entropies = float(entropy(class_sizes)), float(entropy(cluster_sizes))
    mutual = float(mutual_info_score(None, None, contingency=table))
    nmi = mutual / AVERAGES[nmi_average](*entropies)
    if class_sizes.sum() in table.shape:
        # Against singletons every arrangement has the same information: none is above chance.
        return {"nmi": nmi, "ami": float(table.shape[0] == table.shape[1])}
    expected = _expected_information(class_sizes, cluster_sizes)
    return {"nmi": nmi, "ami": (mutual - expected) / (AVERAGES[ami_average](*entropies) - expected)}


def _expected_information(class_sizes: Ints, cluster_sizes: Ints) -> float:
    """Mean mutual information of random labelings with these group sizes.

    scikit-learn visits every possible count of every cell, for minutes and holding the GIL.
    Here groups of equal size are visited once, and only counts that are not vanishingly rare.
    """
    n = int(class_sizes.sum())
    log_factorial = gammaln(np.arange(1, n + 2))

    def log_choose(total: Ints | np.integer | int, part: Ints | int) -> np.ndarray:
        return log_factorial[total] - log_factorial[part] - log_factorial[total - part]

    sizes, n_clusters = np.unique(cluster_sizes, return_counts=True)
    total = 0.0
    for size, n_classes in zip(*np.unique(class_sizes, return_counts=True), strict=True):
        checkpoint()
        mean = size * sizes / n
        margin = 8 * np.sqrt(mean) + 20  # Bernstein's bound leaves under 1e-12 outside
        low = np.maximum(np.maximum(1, size + sizes - n), (mean - margin).astype(int))
        high = np.minimum(np.minimum(size, sizes), (mean + margin).astype(int))
        lengths = high - low + 1
        column = np.repeat(np.arange(len(sizes)), lengths)
        count = np.arange(len(column)) + (low + lengths - lengths.cumsum())[column]
        chance = np.exp(
            log_choose(size, count)
            + log_choose(n - size, sizes[column] - count)
            - log_choose(n, sizes)[column]
        )
        information = count / n * np.log(count / mean[column])
        total += n_classes * (n_clusters[column] * chance * information).sum()
    return float(total)


def _matching_scores(table: csr_array) -> dict[str, float]:
    """Accuracy and macro recall of the best one-to-one matching; nothing if it is too large."""
    cells = table.tocoo()
    recalls = cells.data / table.sum(axis=1)[cells.row]
    n_matches = min(table.shape)
    # The fractions sum to less than one row, so they only decide between equally good matchings.
    weights = cells.data + recalls / (n_matches + 1)
    few, many = cells.coords if table.shape[0] == n_matches else cells.coords[::-1]
    # A group loses at most n_matches - 1 partners to others, so its best n_matches are enough.
    order = np.lexsort((-weights, few))
    rank = np.arange(len(order)) - np.searchsorted(few[order], few[order])
    useful = order[rank < n_matches]
    partners, column = np.unique(many[useful], return_inverse=True)
    if n_matches * len(partners) > MAX_MATCHING_CELLS:
        return {}
    gains = np.zeros((n_matches, len(partners)))
    gains[few[useful], column] = weights[useful]
    partner_of = np.full(n_matches, -1)
    matched, chosen = linear_sum_assignment(gains, maximize=True)
    partner_of[matched] = chosen
    hits = useful[partner_of[few[useful]] == column]
    return {
        "accuracy": float(cells.data[hits].sum() / cells.data.sum()),
        "recall": float(recalls[hits].sum() / table.shape[0]),
    }

"""How many rows of each class fall in each cluster."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..arrays import Bools, Ints
from ..labels import NOISE

#: Stands for all the groups that are too small to get a line of their own.
REST = -2


def count_pairs(first: Ints, second: Ints) -> csr_array:
    """Cross-tabulate two labelings numbered from 0. Sparse, as every row may be its own group."""
    # Through COO, because csr_array of scipy 1.13.0 does not add up repeated cells.
    return coo_array((np.ones(len(first), np.int64), (first, second))).tocsr()


def agreement(first: Ints, second: Ints) -> float:
    """Return the adjusted Rand index of two labelings numbered from 0.

    scikit-learn's version spends longer on checking its input than on the sums.
    """
    table = count_pairs(first, second).astype(float)
    both, in_first, in_second = (
        sizes @ (sizes - 1) for sizes in (table.data, table.sum(axis=1), table.sum(axis=0))
    )
    if both == in_first == in_second:
        return 1.0
    return float(
        rand_of_shares(*np.divide([both, in_first, in_second], len(first) * (len(first) - 1)))
    )


def rand_of_shares(both: Any, first: Any, second: Any) -> Any:
    """The same from the shares of pairs kept together by both, by the first and by the second."""
    by_chance = first * second
    return (both - by_chance) / np.maximum((first + second) / 2 - by_chance, 1e-15)


def _lines(labels: Ints, limit: int) -> tuple[Ints, Ints]:
    """Return the groups to show, with REST and NOISE last, and the line of each row."""
    groups, of_row, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    is_noise = groups == NOISE
    named = np.flatnonzero(~is_noise)
    kept = np.sort(named[np.argsort(-sizes[named], kind="stable")[:limit]])
    shown = groups[kept].tolist() + [REST] * (len(named) > limit) + [NOISE] * bool(is_noise.any())
    line = np.where(is_noise, len(shown) - 1, len(kept))
    line[kept] = np.arange(len(kept))
    return np.array(shown), line[of_row]


@dataclass(frozen=True)
class Contingency:
    """A table small enough to draw. Rows with no class, and noise, have lines labelled NOISE."""

    classes: Ints
    clusters: Ints
    counts: Ints  # classes x clusters
    cell_of_row: Ints  # position in the flattened counts

    @classmethod
    def of(cls, reference: Ints, labels: Ints, limit: int = 200) -> Self:
        """Count the rows; groups beyond the `limit` largest are joined as REST.

        Clusters are ordered by their commonest class, so that agreement forms a diagonal.
        """
        classes, class_line = _lines(reference, limit)
        clusters, cluster_line = _lines(labels, limit)
        counts = count_pairs(class_line, cluster_line).toarray()
        order = np.argsort(np.where(clusters < 0, len(classes), counts.argmax(0)), kind="stable")
        cells = class_line * len(clusters) + np.argsort(order)[cluster_line]
        return cls(classes, clusters[order], counts[:, order], cells)

    def rows_in(self, cells: Bools) -> Ints:
        """Return the data rows in the marked cells, in their order."""
        return np.flatnonzero(cells.ravel()[self.cell_of_row])

"""A decision tree, in plain arrays, that overrules a first guess at a row's label."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from .arrays import Floats, Ints

_KEEP = -2
_LARGEST = 1e30  # trees compare in single precision


@dataclass(frozen=True, eq=False)
class Corrections:
    """One entry per node. It holds limits that lie between rows, and no row."""

    axes: Ints  # negative at a leaf
    thresholds: Floats
    below: Ints
    above: Ints
    labels: Ints  # at a leaf, or _KEEP

    @classmethod
    def of(cls, clues: Floats, guesses: Ints, labels: Ints) -> Self | None:
        if not (is_wrong := guesses != labels).any():
            return None
        model = DecisionTreeClassifier(criterion="entropy", random_state=0)
        tree = model.fit(_single(clues), np.where(is_wrong, labels, _KEEP)).tree_
        outcomes = model.classes_[tree.value[:, 0].argmax(axis=1)]
        nodes = tree.feature, tree.threshold, tree.children_left, tree.children_right, outcomes
        return cls(*map(np.array, nodes))

    def apply(self, clues: Floats, guesses: Ints) -> Ints:
        clues, nodes = _single(clues), np.zeros(len(clues), dtype=np.intp)
        while len(rows := np.flatnonzero(self.axes[nodes] >= 0)):
            at = nodes[rows]
            is_below = clues[rows, self.axes[at]] <= self.thresholds[at]
            nodes[rows] = np.where(is_below, self.below[at], self.above[at])
        return np.where(self.labels[nodes] == _KEEP, guesses, self.labels[nodes])


def _single(clues: Floats) -> np.ndarray:
    return clues.clip(-_LARGEST, _LARGEST).astype(np.float32)

"""A decision tree, in plain arrays, that overrules a first guess at a row's label."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from .arrays import Floats, Ints

_KEEP = -2
_STEP = 1 / 8  # guards are this coarse, so they give no row away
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
    def of(cls, clues: Floats, guesses: Ints, labels: Ints, n_guarded: int = 0) -> Self | None:
        """A correction holds only where the first `n_guarded` clues are like those it was made for.

        A tree alone would carry the exception for one row on to rows that are nothing like it.
        """
        if not (is_wrong := guesses != labels).any():
            return None
        clues = _single(clues)
        model = DecisionTreeClassifier(criterion="entropy", random_state=0)
        tree = model.fit(clues, np.where(is_wrong, labels, _KEEP)).tree_
        outcomes = model.classes_[tree.value[:, 0].argmax(axis=1)]
        parts = tree.feature, tree.threshold, tree.children_left, tree.children_right, outcomes
        nodes = [*zip(*parts, strict=True), (-1, 0, -1, -1, _KEEP)]
        keep, leaves = len(nodes) - 1, model.apply(clues)
        for leaf in np.unique(leaves[outcomes[leaves] != _KEEP]):
            steps = clues[leaves == leaf, :n_guarded] / _STEP
            at, correction = leaf, nodes[leaf]
            lows, highs = np.ceil(steps.min(axis=0)) - 1, np.floor(steps.max(axis=0)) + 1
            for axis, (low, high) in enumerate(zip(lows * _STEP, highs * _STEP, strict=True)):
                nodes[at] = axis, low, keep, len(nodes), _KEEP
                nodes += [(axis, high, len(nodes) + 1, keep, _KEEP), correction]
                at = len(nodes) - 1
        return cls(*map(np.array, zip(*nodes, strict=True)))

    def apply(self, clues: Floats, guesses: Ints) -> Ints:
        clues, nodes = _single(clues), np.zeros(len(clues), dtype=np.intp)
        while len(rows := np.flatnonzero(self.axes[nodes] >= 0)):
            at = nodes[rows]
            is_below = clues[rows, self.axes[at]] <= self.thresholds[at]
            nodes[rows] = np.where(is_below, self.below[at], self.above[at])
        return np.where(self.labels[nodes] == _KEEP, guesses, self.labels[nodes])


def _single(clues: Floats) -> np.ndarray:
    return clues.clip(-_LARGEST, _LARGEST).astype(np.float32)

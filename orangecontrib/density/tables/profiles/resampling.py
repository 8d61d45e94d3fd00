"""Cluster random parts of the rows again, and count how often each cluster comes back."""

import numpy as np
from Orange.data import Table

from ...core.arrays import Bools, Ints
from ...core.labels import NOISE
from ...core.limits import InputError
from ...core.progress import portion
from ...profiles.stability import MOST_DRAWN, N_RESAMPLES, SHARE_DRAWN, Stability, comes_back
from ..dataset import Dataset
from ..recipe import Recipe


class Resampling:
    """Repeats one clustering: the input's, or a split. Its runs outlive the corrections."""

    def __init__(self, features: Table, rows: Ints, recipe: Recipe) -> None:
        self._features, self._rows, self._recipe = features, rows, recipe
        self._runs: dict[int, tuple[Ints, Ints]] = {}

    @property
    def is_done(self) -> bool:
        return len(self._runs) == N_RESAMPLES

    def run(self) -> None:
        for seed in range(N_RESAMPLES):
            with portion(1 / (N_RESAMPLES - seed)):
                if seed not in self._runs:
                    self._runs[seed] = self._cluster_some(seed)

    def _cluster_some(self, seed: int) -> tuple[Ints, Ints]:
        size = min(round(SHARE_DRAWN * len(self._rows)), MOST_DRAWN)
        rows = np.sort(np.random.default_rng(seed).choice(self._rows, size, replace=False))
        try:
            dataset = Dataset.from_table(self._features[rows], self._recipe.options)
        except InputError:  # these rows have nothing to cluster on, so nothing comes back
            return rows, np.full(size, NOISE)
        labels = self._recipe.estimator().fit_points(dataset.points).labels_
        return rows, dataset.spread(labels, NOISE)

    def stability(self, inside: Bools, is_merged: bool) -> Stability | None:
        if not self.is_done:
            return None
        runs = self._runs.values()
        return Stability(sum(comes_back(inside[rows], labels, is_merged) for rows, labels in runs))

"""Latent classes: a mixture in which the columns are independent within each class.

It needs no distance, so the gaps between categories make no islands. With one class, it says that
the answers have nothing to do with each other.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr

from ..core.arrays import Floats, Ints
from .axes import most_variable
from .mixtures import cluster_sums, fitted_points
from .sample import Sample

COUNTS = range(2, 8)
_FEW_LEVELS, _BINS = 7, 5
_FITTED_POINTS = 1_200
_STARTS, _ROUNDS = 4, 25
_PRIOR = 0.3  # rows at each level of each class


def _variables(columns: Floats, shares: Floats) -> tuple[list[Ints], int]:
    """Return each variable's levels, and how many had few of their own and were not binned.

    Adjacent columns of two values that exclude each other are one category.
    """
    found: list[Ints] = []
    n_binned, is_open = 0, False
    for column in columns.T:
        values, levels = np.unique(column, return_inverse=True)
        if len(values) > _FEW_LEVELS:
            mass = np.bincount(levels, shares)
            bins = ((mass.cumsum() - mass / 2) * _BINS + 1e-9).astype(np.intp)
            levels, n_binned = np.unique(bins, return_inverse=True)[1][levels], n_binned + 1
        if len(values) == 2 and is_open and not (found[-1] * levels).any():
            found[-1] = found[-1] + levels * (found[-1].max() + 1)
        else:
            found.append(levels)
        is_open = len(values) == 2
    return [np.unique(levels, return_inverse=True)[1] for levels in found], len(found) - n_binned


@dataclass(frozen=True, eq=False)
class LatentClasses:
    answers: csr_array  # points x the levels of all variables, one-hot
    starts: Ints  # of each variable's levels
    shares: Floats
    n_rows: float
    share_with_levels: float  # of the variables

    @classmethod
    def of(cls, sample: Sample) -> Self | None:
        """Return None if every column is a measurement, which other methods model better."""
        variables, n_own = _variables(most_variable(sample.columns), sample.shares)
        if not n_own:
            return None
        levels = np.column_stack(variables)
        ends = (levels.max(axis=0) + 1).cumsum()
        starts = np.append(0, ends[:-1])
        cells = (levels + starts).ravel(), np.arange(0, levels.size + 1, len(variables))
        answers = csr_array((np.ones(levels.size), *cells))
        return cls(answers, starts, sample.shares, sample.rows.sum(), n_own / len(variables))

    @cached_property
    def _fitted(self) -> tuple[Ints, Floats, Floats]:
        chosen, shares = fitted_points(self.shares, _FITTED_POINTS)
        return chosen, self.answers[chosen].toarray(), shares

    @property
    def _n_rows_fitted(self) -> float:
        return self.n_rows * len(self._fitted[0]) / len(self.shares)

    @cached_property
    def _widths(self) -> Ints:
        return np.diff(self.starts, append=self.answers.shape[1])

    def _entropies(self, shares: Floats) -> Floats:
        """Sum -p log p over the levels of each variable."""
        return np.add.reduceat(entr(shares).reshape(-1, shares.shape[-1]).sum(axis=0), self.starts)

    def fit(self, start: Ints) -> tuple[Ints, float]:
        """Fit from these labels and from random ones. Return the best, and its log likelihood."""
        (chosen, answers, shares), count = self._fitted, start.max() + 1
        prior, widths = _PRIOR / self._n_rows_fitted, self._widths.repeat(self._widths)
        leanings = np.random.default_rng(0).standard_normal((_STARTS * count, answers.shape[1]))
        scores = (leanings @ answers.T).reshape(_STARTS, count, -1) / len(self.starts) ** 0.5
        scores[0] = 3.0 * (start[chosen] == np.arange(count)[:, None]) + 1e-3 * scores[0]
        for _ in range(_ROUNDS):
            members = np.exp((scores - (tops := scores.max(axis=1, keepdims=True))).clip(-30))
            totals = members.sum(axis=1, keepdims=True)
            members = (members * (shares / totals)).reshape(-1, len(shares))
            sizes = members.sum(axis=1, keepdims=True)
            factors = np.log((members @ answers + prior) / (sizes + prior * widths))
            factors += np.log(sizes) / len(self.starts)
            scores = (factors @ answers.T).reshape(scores.shape)
        likelihoods = ((tops + np.log(totals))[:, 0] @ shares).round(8)
        best = factors.reshape(_STARTS, count, -1)[likelihoods.argmax()]
        return (self.answers @ best.T).round(8).argmax(axis=1), float(likelihoods.max())

    def of_data(self, likelihoods: list[float]) -> dict[str, float]:
        """Measure the table, given the log likelihoods for the first of COUNTS."""
        _, answers, shares = self._fitted
        margins, n_rows = shares @ answers, self._n_rows_fitted
        alone, n_free = self._entropies(margins), self._widths - 1
        gains = np.array(likelihoods) + alone.sum()
        costs = np.arange(1, len(gains) + 1) * (n_free.sum() + 1) / n_rows
        # Pearson's mean square contingency, summed over all pairs of variables.
        expected = np.outer(margins, margins)
        excess = ((answers.T * shares) @ answers - expected) ** 2 / (expected + 1e-30)
        pairs = np.add.reduceat(np.add.reduceat(excess, self.starts), self.starts, axis=1)
        contingency = np.triu(pairs, 1).sum()
        freedom = np.triu(np.outer(n_free, n_free), 1).sum()
        return {
            "with levels": self.share_with_levels,
            "variables": np.log(len(self.starts)),
            "class gain": np.arcsinh(10 * (gains - costs).max()),
            "sure class gain": np.arcsinh(10 * (gains - costs * np.log(n_rows) / 2).max()),
            "dependence": np.log(contingency / (freedom + 1) + 1e-3),
            "sure dependence": np.arcsinh(
                (n_rows * contingency - freedom) / (2 * freedom + 1) ** 0.5
            ),
            "unused patterns": np.log1p(max(alone.sum() - entr(self.shares).sum(), 0)),
        }

    def of_clustering(self, labels: Ints) -> dict[str, float]:
        """Measure how much the clusters tell of the variables: of one, or of many."""
        chosen, answers, shares = self._fitted
        joint = cluster_sums(labels[chosen], shares, answers)
        own = entr(np.bincount(labels[chosen], shares)).sum()
        chance = (len(joint) - 1) * (self._widths - 1) / self._n_rows_fitted / 2
        told = self._entropies(joint.sum(axis=0)) + own - self._entropies(joint) - chance
        second, first = np.sort(np.append(told, 0))[-2:] / (own + 1e-3)
        return {
            "class likelihood": np.arcsinh(5 * (told.sum() - chance.sum() - own)),
            "told": np.arcsinh(told.sum() / (own + 1e-3)),
            "most told": first,
            "next most told": second,
        }


#: The same measures of a table of measurements.
NO_CLASSES = dict.fromkeys(
    [
        "with levels",
        "variables",
        "class gain",
        "sure class gain",
        "dependence",
        "sure dependence",
        "unused patterns",
    ],
    0.0,
)
NOTHING_TOLD = dict.fromkeys(["class likelihood", "told", "most told", "next most told"], 0.0)

"""Find a few conditions that pick out a cluster, and count how well they do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from .columns import Column
from .contrasts import Membership

MOST_CONDITIONS = 3
_ROWS_SAMPLED = 5_000  # of the cluster; twice as many of the rest
_CONDITION_COST = 0.02  # in F1, the harmonic mean of coverage and precision
_LONGER_COST = 0.01  # of a second limit or a "not", which are harder to read
_DIGIT_COST = 0.002  # so that of nearly equal limits the rounder one wins
_LEAST_FIT = 0.4


class Condition(NamedTuple):
    """The level is from `first` to `last`; or, if negated, is another known one."""

    column: int
    first: int
    last: int
    negated: bool = False

    def limits(self, column: Column) -> tuple[float, float]:
        """Return the least value that meets it, and the least above that does not."""
        if column.edges is None:
            return self.first, self.last + 1
        edges = np.concatenate([[-np.inf], column.edges, [np.inf]])
        return edges[self.first], edges[self.last + 1]

    def holds(self, column: Column, rows: Ints | slice = slice(None)) -> Bools:
        values, (low, high) = column.values[rows], self.limits(column)
        if self.negated:
            return (values < low) | (values >= high)
        return (values >= low) & (values < high)


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    coverage: float  # the share of the cluster's rows that meet all conditions
    precision: float  # the share of the rows that meet them which are in the cluster
    is_any: bool = False  # one condition is enough

    @property
    def fit(self) -> float:
        return 2 * self.coverage * self.precision / (self.coverage + self.precision or 1)


def find_rule(
    columns: Sequence[Column], members: Membership, cluster: int, words: Sequence[int] = ()
) -> Rule | None:
    """Search on a sample and count on all rows. Return None if no short rule fits.

    No text has all of its topic's `words`, so a rule on those columns may ask for any one.
    """
    inside = members.labels == cluster
    weights = np.ones(len(inside)) if members.weights is None else members.weights

    def counted(conditions: Sequence[Condition], is_any: bool = False) -> Rule:
        held = [each.holds(columns[each.column]) for each in conditions]
        met = np.any(held, axis=0) if is_any else np.all(held, axis=0)
        right, size = weights[met & inside].sum(), weights[inside].sum()
        return Rule(tuple(conditions), right / size, right / (weights[met].sum() or 1), is_any)

    conditions = _Search(columns, inside, weights).best()
    best = counted(conditions) if conditions else Rule((), 0, 0)
    either: tuple[Condition, ...] = ()
    for _ in range(min(MOST_CONDITIONS, len(words))):
        options = (counted((*either, Condition(word, 1, 1)), True) for word in words)
        rule = max(options, key=lambda option: option.fit)
        best, either = rule if rule.fit > best.fit + _CONDITION_COST else best, rule.conditions
    return best if best.fit >= _LEAST_FIT else None


class _Search:
    """Add the best condition, then let each earlier one be replaced, while that pays."""

    def __init__(self, columns: Sequence[Column], inside: Bools, weights: Floats) -> None:
        own, others = np.flatnonzero(inside), np.flatnonzero(~inside)
        self.columns, self.size, self.total = columns, weights[own].sum(), weights.sum()
        random = np.random.default_rng(0)
        samples = [
            rows if len(rows) <= most else random.choice(rows, most, replace=False, shuffle=False)
            for rows, most in ((own, _ROWS_SAMPLED), (others, 2 * _ROWS_SAMPLED))
        ]
        self.rows = np.concatenate(samples)
        is_other, self.weights = ~inside[self.rows], weights[self.rows]
        # What a sampled row of the cluster stands for, and one of the rest.
        masses = [[self.size], [self.total - self.size]]
        self.scales = np.divide(masses, [[weights[rows].sum() or 1] for rows in samples])
        self.cells = [c.levels[self.rows] + 1 + is_other * (c.n_levels + 1) for c in columns]

    def best(self) -> list[Condition]:
        found: list[Condition] = []
        fit: float = 2 * self.size / (self.size + self.total)
        while len(found) < min(MOST_CONDITIONS, len(self.columns)):
            longer = found.copy()
            for turn in range(2 * len(found) + 1):
                longer = longer[1:] if turn else longer
                better, condition = self._next(longer)
                longer.append(condition)
            if better < fit + _CONDITION_COST:
                break
            found, fit = longer, better
        return sorted(found)

    def _next(self, given: list[Condition]) -> tuple[float, Condition]:
        met = np.ones(len(self.rows), dtype=bool)
        for condition in given:
            met &= condition.holds(self.columns[condition.column], self.rows)
        rows, used = np.flatnonzero(met), {condition.column for condition in given}
        weights, unused = self.weights[rows], (i for i in range(len(self.columns)) if i not in used)
        options = (self._best_in(i, rows, weights) for i in unused)
        return max(options, key=lambda option: option[0])

    def _best_in(self, index: int, rows: Ints, weights: Floats) -> tuple[float, Condition]:
        n = self.columns[index].n_levels
        sampled = np.bincount(self.cells[index][rows], weights, 2 * (n + 1))
        counts = self.scales * sampled.reshape(2, -1)[:, 1:].astype(float)
        if not self.columns[index].is_numeric:
            others = counts.sum(axis=1, keepdims=True) - counts
            fits = np.stack([self._fit(counts), self._fit(others) - _LONGER_COST])
            negated, level = divmod(int(fits.argmax()), n)
            return fits.max(), Condition(index, level, level, bool(negated))
        up_to = counts.cumsum(axis=1)
        fits = self._fit(np.maximum(up_to[:, None] - (up_to - counts)[:, :, None], 0))
        fits[1:, :-1] -= _LONGER_COST
        digits = _DIGIT_COST * self.columns[index].edge_digits
        fits -= np.append(0, digits)[:, None] + np.append(digits, 0)
        fits[0, -1] = 0  # which is no condition at all
        return fits.max(), Condition(index, *divmod(int(fits.argmax()), n))

    def _fit(self, counts: Floats) -> Floats:
        return 2 * counts[0] / (counts[0] + counts[1] + self.size)

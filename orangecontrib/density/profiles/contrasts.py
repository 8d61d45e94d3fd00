"""How each cluster differs from the other rows in one column, and whether that is chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtrc, xlogy

from ..core.arrays import Bools, Floats, Ints
from ..core.progress import tracked
from .columns import Column, Spread

_CHANCE = 0.01  # of a false finding in any column
_RANGES_TRIED = 200  # picking the best of all ranges counts as this many tests
_ONE_SIDED = 0.6  # of a difference must point one way for the values to be high or low
# A cluster with a tenth of the other rows on each side is high or low only from this `lean`.
_A_SIDE, _PAST_MIDDLE = 0.1, 0.5
_ROWS_PER_CELL, _MOST_RANGES = 5, 24
_BESIDE_MOST_IMPORTANT = 0.2  # of the highest importance; less is not worth a mention
_WORDS_PER_CLUSTER, _WORDS_IN_ALL = (3, 20), 200
LOW, MEDIUM, HIGH, EXTREME = "low", "medium", "high", "low or high"


@dataclass(frozen=True, eq=False)
class Membership:
    """Arrays with a row per cluster have one more for noise, last, where NOISE indexes it."""

    labels: Ints
    n_clusters: int
    weights: Floats | None = None  # of the rows, all above 0

    @cached_property
    def places(self) -> Ints:
        return self.labels % (self.n_clusters + 1)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.places, minlength=self.n_clusters + 1)

    @cached_property
    def masses(self) -> Floats:
        """The sizes, with each row counted by its weight."""
        return np.bincount(self.places, self.weights, self.n_clusters + 1).astype(float)

    @cached_property
    def shares(self) -> Floats:
        return shares_of(self.masses)

    @cached_property
    def rows(self) -> list[Ints]:
        return np.split(np.argsort(self.places, kind="stable"), self.sizes.cumsum()[:-1])

    def count(self, levels: Ints, n_levels: int, by_weight: bool = True) -> np.ndarray:
        """Count the rows of each cluster at each known level."""
        cells = self.places * (n_levels + 1) + levels + 1
        counts = np.bincount(
            cells, self.weights if by_weight else None, len(self.sizes) * (n_levels + 1)
        )
        return counts.reshape(-1, n_levels + 1)[:, 1:]


@dataclass(frozen=True, eq=False)
class Contrast:
    """One column against all clusters. Shares are of the rows that have a value."""

    column: Column
    members: Membership
    n_columns: int  # that were tried

    @cached_property
    def counts(self) -> np.ndarray:
        return self.members.count(self.column.levels, self.column.n_levels)

    @cached_property
    def row_counts(self) -> Ints:
        return self.members.count(self.column.levels, self.column.n_levels, by_weight=False)

    @cached_property
    def known(self) -> Floats:
        """Per cluster, the share of its rows that have a value."""
        is_whole = self.row_counts.sum(axis=1) == self.members.sizes
        masses = np.where(is_whole, 1, self.members.masses)
        return np.where(is_whole, 1, self.counts.sum(axis=1) / masses)

    @cached_property
    def spreads(self) -> list[Spread]:
        return list(map(self.column.spread_of, self.members.rows))

    @cached_property
    def shares(self) -> Floats:
        return shares_of(self.counts)

    @cached_property
    def overall(self) -> Floats:
        return shares_of(self.counts.sum(axis=0))

    @cached_property
    def rest(self) -> Floats:
        return shares_of(self.counts.sum(axis=0) - self.counts)

    @cached_property
    def favored(self) -> Bools:
        """Per cluster, the category or the range in which it most exceeds the other rows.

        A range may wrap around, and so be both ends, as in Kuiper's test.
        """
        excess, levels = self.shares - self.rest, np.arange(self.column.n_levels)
        if not self.column.is_numeric:
            return levels == excess.argmax(axis=1)[:, None]
        running = excess.cumsum(axis=1)
        after, last = running.argmin(axis=1)[:, None], running.argmax(axis=1)[:, None]
        return (levels > after) ^ (levels > last) ^ (after > last)

    @cached_property
    def strength(self) -> Floats:
        """Per cluster, its share in the favored levels less that of the rest; 0 if by chance."""
        sides = np.stack([self.counts, self.counts.sum(axis=0) - self.counts], axis=1)
        hits = (sides * self.favored[:, None]).sum(axis=2)
        evidence = _g_statistic(np.stack([hits, sides.sum(axis=2) - hits], axis=2))
        n = self.column.n_levels
        tries = min(n * (n - 1) // 2, _RANGES_TRIED) if self.column.is_numeric else n
        is_real = chdtrc(1, evidence) * max(1, tries) * self.n_columns < _CHANCE
        return np.where(is_real, ((self.shares - self.rest) * self.favored).sum(axis=1), 0)

    @cached_property
    def lean(self) -> Floats:
        """Per cluster, Cliff's delta: 1 if all its rows are above all others, -1 if below."""
        return (self.shares * (2 * self.rest.cumsum(axis=1) - self.rest - 1)).sum(axis=1)

    @cached_property
    def salience(self) -> Floats:
        """The strength, but lower for middling values, which say less than high or low ones."""
        if not self.column.is_numeric:
            return self.strength
        return (self.strength + np.abs(self.lean) * (self.strength > 0)) / 2

    def side(self, cluster: int) -> str:
        """Say where a cluster's numbers lie among the others."""
        column, lean, favored = self.column, self.lean[cluster], self.favored[cluster]
        offset = column.typical(self.spreads[cluster]) - column.typical(column.spread)
        below = ~np.logical_or.accumulate(favored)
        beside = self.rest[cluster, below].sum(), self.rest[cluster, ~below & ~favored].sum()
        least = max(_ONE_SIDED * self.strength[cluster], _PAST_MIDDLE * (min(beside) > _A_SIDE))
        if abs(lean) >= least and lean * offset >= 0:
            return HIGH if lean > 0 else LOW
        ends = self.shares[cluster] * favored
        low_end = ends[: favored.argmin()].sum()
        return EXTREME if min(low_end, ends.sum() - low_end) > _A_SIDE else MEDIUM

    @cached_property
    def importance(self) -> float:
        """Mutual information with the clusters, less chance, as a share of their entropy."""
        counts = self.counts[:-1]
        if self.column.is_numeric:  # few rows cannot fill many ranges
            n_ranges = np.clip(counts.sum() // (_ROWS_PER_CELL * len(counts)), 3, _MOST_RANGES)
            middles = self.overall.cumsum() - self.overall / 2
            starts = np.unique((middles * n_ranges).astype(int), return_index=True)[1]
            if self.column.n_levels > n_ranges:
                counts = np.add.reduceat(counts, starts, axis=1)
        freedom = (counts.any(axis=0).sum() - 1) * (counts.any(axis=1).sum() - 1)
        if freedom < 1 or not counts.any():
            return 0.0
        evidence, most = _g_statistic(counts), _g_statistic(np.diag(counts.sum(axis=1)))
        if chdtrc(freedom, evidence) * self.n_columns >= _CHANCE or most <= freedom:
            return 0.0
        known_share = self.counts.sum() / self.members.masses.sum()
        return float((evidence - freedom) / (most - freedom) * known_share)


def shares_of(counts: np.ndarray) -> Floats:
    totals = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(totals > 0, totals, 1)


def share_in(shares: Floats, marked: Bools) -> Any:
    """Add up the shares of some levels, so that all of them give exactly 1."""
    return (shares @ marked).round(12)


def share_moves(before: Floats, after: Floats) -> tuple[Floats, Bools]:
    """Return how each group's share changed, and whether that is beyond chance."""
    shifts = share_shifts(before, before.sum(), after, after.sum(), len(before))
    return shares_of(after) - shares_of(before), shifts != 0


def share_shifts(hits: Any, total: Any, other_hits: Any, other_total: Any, n_tests: int) -> Floats:
    """Return Cohen's h from one share to the other, or 0 where chance would explain it."""
    cells = np.broadcast_arrays(hits, total - hits, other_hits, other_total - other_hits)
    tables = np.stack(cells, axis=-1).reshape(*cells[0].shape, 2, 2).clip(0)
    angles = 2 * np.arcsin(np.sqrt(shares_of(tables)[..., 0]))
    is_real = chdtrc(1, _g_statistic(tables)) * n_tests < _CHANCE
    return np.where(is_real, angles[..., 1] - angles[..., 0], 0)


def _g_statistic(counts: np.ndarray) -> Floats:
    """Twice the rows times the mutual information, of each table in the last two axes."""

    def total(*axes: int) -> Floats:
        sums = counts.sum(axis=axes, keepdims=True).clip(0)  # weights leave rounding errors
        return xlogy(sums, sums).sum(axis=(-2, -1))

    return np.maximum(2 * (total() - total(-1) - total(-2) + total(-2, -1)), 0)


def most_apart(values: Floats, members: Membership, count: int) -> Ints:
    """Return the columns with the largest share of their variance between the clusters."""
    with np.errstate(all="ignore"):
        centered = np.nan_to_num(values - np.nanmean(values, axis=0), copy=False)
        between = sum(centered[rows].sum(axis=0) ** 2 / len(rows) for rows in members.rows[:-1])
        return np.sort(np.argsort(-between / np.square(centered).sum(axis=0))[:count])


def importance_order(contrasts: Sequence[Contrast]) -> tuple[list[int], int]:
    """Return their places, the most important first, and how many set the clusters apart."""
    merits = [
        (c.importance, c.strength[:-1].max()) for c in tracked(contrasts, len(contrasts), 0.5)
    ]
    least = _BESIDE_MOST_IMPORTANT * max(merits, default=(0, 0))[0]
    order = sorted(range(len(merits)), key=merits.__getitem__, reverse=True)
    return order, sum(importance > least for importance, _ in merits)


def top_words(counts: csr_array, members: Membership) -> Ints:
    """Return the columns that some cluster's rows have most often beyond the other rows."""
    each = np.clip(_WORDS_IN_ALL // members.n_clusters, *_WORDS_PER_CLUSTER)
    n_rows, present = len(members.labels), (counts != 0).astype(float).tocsr()
    everywhere, found = present.sum(axis=0), []
    for rows in members.rows[:-1]:
        inside = present[rows].sum(axis=0)
        excess = inside / len(rows) - (everywhere - inside) / max(1, n_rows - len(rows))
        found.append(np.argsort(-excess, kind="stable")[:each])
    return np.unique(np.concatenate(found))

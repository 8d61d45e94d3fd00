"""Whether a column holds groups of its own, and how strongly it goes with another one."""

import numpy as np
from scipy.sparse import csr_array

from ..core.arrays import Floats, Ints
from ..core.density_curves import CHANCE_ERRORS, deepest_valley
from ..core.distinct import rank_rows
from .sheet import FEW_LEVELS, ROWS_SAMPLED
from .transformers import to_range

_N_BINS = 8
FULL_ASSOCIATION = 0.8  # one column all but tells the other


def has_few_levels(values: Floats) -> bool:
    """So few different numbers leave gaps, as categories do."""
    # A long column usually shows at its start that it has many.
    parts = (part[~np.isnan(part)] for part in (values[:99], values))
    return all(len(np.unique(part)) <= FEW_LEVELS for part in parts)


def levels_of(values: Floats, is_category: bool) -> Ints:
    """Return each row's category, level or bin; -1 where it has none."""
    known = values[~np.isnan(values)]
    if is_category or has_few_levels(known):
        edges = np.unique(known)
    else:
        edges = np.quantile(np.sort(known), np.arange(1, _N_BINS) / _N_BINS, method="lower")
    return np.where(np.isnan(values), -1, edges.searchsorted(values)).astype(np.int16)


def has_valley(values: Floats, sure: bool = False) -> bool:
    low, high = np.nanquantile(values, [0.01, 0.99])
    if not low / 2 < high / 2:
        return False
    unit = to_range(values[(low <= values) & (values <= high)], low, high / 2 - low / 2)
    return deepest_valley(unit, sure) is not None


def associations(levels: Ints) -> Floats:
    """Return the mean square contingency beyond chance of each pair of columns, from 0 to 1.

    `levels` has a category or bin for each row and column, or -1. Against a yes/no column, the
    result is the share of its variance that the other column explains.
    """
    if len(levels) > ROWS_SAMPLED:
        levels = levels[np.argsort(rank_rows(levels))[:: 1 + len(levels) // ROWS_SAMPLED]]
    rows, columns = np.nonzero(levels >= 0)
    n_levels = levels.max(axis=0, initial=0) + 1
    starts = n_levels.cumsum() - n_levels
    cells = rows, starts[columns] + levels[rows, columns]
    one_hot = csr_array((np.ones(len(rows)), cells), shape=(len(levels), n_levels.sum()))
    joint = (one_hot.T @ one_hot).toarray()

    # Each pair is counted on the rows that have both values.
    margins = np.add.reduceat(joint, starts, axis=1)
    spread = margins.repeat(n_levels, axis=1)
    shares = joint**2 / np.maximum(spread * spread.T, 1)
    contingency = np.add.reduceat(np.add.reduceat(shares, starts), starts, axis=1) - 1
    n_rows = np.maximum(np.add.reduceat(margins, starts), 1)
    n_free = np.maximum(np.add.reduceat(margins > 0, starts) - 1, 0)
    freedom = n_free * n_free.T
    beyond_chance = contingency - freedom / n_rows
    is_real = beyond_chance > CHANCE_ERRORS * np.sqrt(2 * freedom + 4) / n_rows
    np.fill_diagonal(is_real, False)
    return np.where(is_real, np.minimum(beyond_chance, 1), 0).round(9)

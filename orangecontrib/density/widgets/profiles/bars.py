"""A column's distribution in one cluster and in the other rows, as a few named bars."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...profiles.contrasts import shares_of
from ...profiles.profiles import Profiles

_MOST_CATEGORIES = 8
_RANGES = 18
_TAIL = 0.01  # on each side; its rows are counted in the outer bars


class Bars(NamedTuple):
    own: Floats  # shares of the rows that have a value
    rest: Floats
    labels: list[str]  # one for each bar, or for ranges one for each edge between two


def bars_of(profiles: Profiles, index: int, cluster: int | None) -> Bars:
    """Without a cluster, `own` is of all rows."""
    describer, counts = profiles.describers[index], profiles.contrasts[index].counts
    column = describer.column
    if column.is_numeric and column.few_values is None:
        values = column.usable
        edges = _edges(values[:: 1 + len(values) // 50_000], column.is_whole)
        levels = np.where(np.isnan(values), -1, edges.searchsorted(values, "right"))
        counts = profiles.members.count(levels, len(edges) + 1)
        labels = list(map(describer.exact, edges))
    else:
        used = np.flatnonzero(counts.any(axis=0))
        names = column.few_values[used] if column.few_values is not None else used
        counts, labels = counts[:, used], list(map(describer.exact, names.tolist()))
        if len(used) > _MOST_CATEGORIES and not column.is_numeric:
            order = np.argsort(-(counts.sum(axis=0) if cluster is None else counts[cluster]))
            kept, others = np.split(order, [_MOST_CATEGORIES - 1])
            counts = np.column_stack([counts[:, kept], counts[:, others].sum(axis=1)])
            labels = [*(labels[i] for i in kept), f"{len(others)} others"]
    own = counts.sum(axis=0) if cluster is None else counts[cluster]
    return Bars(shares_of(own), shares_of(counts.sum(axis=0) - own), labels)


def _edges(values: Floats, is_whole: bool) -> Floats:
    known = values[~np.isnan(values)]
    low, high = np.quantile(known, [_TAIL, 1 - _TAIL]) if len(known) else (0, 0)
    if not low < high:
        return np.array([low, np.nextafter(low, np.inf)])
    least = max((high / 2 - low / 2) / _RANGES * 2, float(is_whole))
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least))
    step = steps[steps >= least][0]
    edges = np.arange(np.floor(low / step) + 1, np.floor(high / step) + 1) * step
    return np.array([float(f"{edge:.12g}") for edge in edges])

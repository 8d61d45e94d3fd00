"""The place of a point in another's neighbor list, without making that list.

The bounds put nearly all other points before or behind it. Only the rest are measured.
"""

import numpy as np

from ..arrays import Floats, Ints
from ..distances import pair_distances
from .distance_bounds import upper_bound
from .screen_search import ScreenSearch, Tile


def ranks(search: ScreenSearch, owners: Ints, others: Ints, lengths: Floats) -> Ints:
    """Return the place of others[i] in the list of owners[i], from 1. They are lengths[i] apart."""
    origins, origin_of = np.unique(owners, return_inverse=True)
    radii = np.zeros(len(origins))
    np.maximum.at(radii, origin_of, lengths)
    by_origin = np.argsort(origin_of)
    starts = np.append(0, np.bincount(origin_of).cumsum())
    found = np.empty(len(owners), dtype=np.intp)

    def count(tile: Tile) -> None:
        sizes = starts[tile.rows + 1] - starts[tile.rows]
        rows = np.arange(len(sizes)).repeat(sizes)
        asked = by_origin[np.arange(len(rows)) + (starts[tile.rows + 1] - sizes.cumsum())[rows]]
        columns = tile.targets.searchsorted(others[asked])
        found[asked] = _ranks_in_tile(search, tile, origins[tile.rows], rows, columns)

    search.map_within(origins, radii, count, breaks_ties=True)
    return found


def _ranks_in_tile(
    search: ScreenSearch, tile: Tile, owners: Ints, rows: Ints, columns: Ints
) -> Ints:
    def upper(row: Ints, lower: Floats) -> Floats:
        return upper_bound(lower, tile.norms[row], tile.bounds.error)

    tile.lower[np.arange(len(owners)), tile.targets.searchsorted(owners)] = np.inf
    own_lower = tile.lower[rows, columns]
    own_upper, limits = upper(rows, own_lower), np.zeros(len(owners), dtype=np.float32)
    np.maximum.at(limits, rows, own_upper)

    # The entries that may come before some asked one, by row and then by lower bound.
    entries = np.flatnonzero(tile.lower <= limits[:, None])
    row, lower = entries // len(tile.targets), tile.lower.take(entries)
    order = (keys := _keys(row, lower)).argsort()
    entries, lower = entries[order], lower[order]
    # Only those from `first` to `stop` may be on either side of an asked entry.
    first = _keys(row, upper(row, lower)).searchsorted(_keys(rows, own_lower))
    stop = keys[order].searchsorted(_keys(rows, own_upper), "right")
    in_doubt, n_ends = stop - first > 1, len(entries) + 1
    opened, closed = (np.bincount(ends[in_doubt], minlength=n_ends) for ends in (first, stop))
    close = np.flatnonzero((opened - closed).cumsum())

    # Put in their exact order, the close entries leave every asked one in its right place.
    heads = tile.targets[entries[close] % len(tile.targets)]
    distances = pair_distances(search.metric, search.targets, owners[row[close]], heads)
    entries[close] = entries[close[np.lexsort((heads, distances, row[close]))]]
    places = np.empty(tile.lower.shape, dtype=np.int32)
    places.put(entries, np.arange(len(entries)))
    return places[rows, columns] - row.searchsorted(rows) + 1


def _keys(rows: Ints, bounds: Floats) -> Ints:
    """Return numbers that sort by row, then by bound. From 0 up, floats sort as their bits do."""
    return rows.astype(np.int64) << 32 | bounds.view(np.int32).clip(0)

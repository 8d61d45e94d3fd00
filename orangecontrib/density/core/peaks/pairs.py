"""Visit every pair of points, a tile at a time: quadratic time in linear memory."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..arrays import Floats
from ..parallel import blocks, parallel_map
from ..points import Points

_TILE_ROWS = 64
_TILE_COLUMNS = 1536
_TILES_AT_ONCE = 4096
_WORK_PER_TILE = 100_000_000  # keeps cancelling quick on very wide tables


def map_pairs[R](
    points: Points, visit: Callable[[slice, slice, Floats], R]
) -> Iterator[tuple[slice, slice, R]]:
    """Yield (rows, columns, visit(rows, columns, distances)) for tiles that hold each pair once.

    Entries that are no pair, or repeat one, are infinite. `visit` may overwrite the distances.
    """
    n_points, n_columns = points.values.shape
    width = max(_TILE_ROWS, min(_TILE_COLUMNS, _WORK_PER_TILE // (_TILE_ROWS * n_columns)))
    tiles = [
        (rows, slice(start, min(start + width, n_points)))
        for rows in blocks(n_points, _TILE_ROWS)
        for start in range(rows.start, n_points, width)
    ]

    def measure(tile: tuple[slice, slice]) -> tuple[slice, slice, R]:
        rows, columns = tile
        distances = points.metric.pairwise(points.values[rows], points.values[columns])
        if rows.start == columns.start:
            distances[np.tril_indices(len(distances))] = np.inf
        return rows, columns, visit(rows, columns, distances)

    for batch in blocks(len(tiles), _TILES_AT_ONCE):
        share = 0.6 * (batch.stop - batch.start) / (len(tiles) - 0.6 * batch.start)
        yield from parallel_map(measure, tiles[batch], share)


def pair_distance_at(points: Points, position: float) -> float:
    """Return the distance at a 0-based position among the sorted distances of all pairs of rows.

    Pairs of identical rows are not counted. A sample brackets the answer, and one pass over
    the pairs keeps only the distances inside the bracket.
    """
    counts = points.weights
    share = position / ((counts.sum() ** 2 - counts @ counts) / 2)
    sample = _sample_distances(points)
    margin = 4 * np.sqrt(len(sample) * share) + 8
    while True:
        low, high = int(share * len(sample) - margin), int(share * len(sample) + margin)
        below, values, weights = _distances_between(
            points,
            sample[low] * (1 - 1e-9) if low > 0 else 0,
            sample[high] * (1 + 1e-9) if high < len(sample) else np.finfo(float).max,
        )
        if below <= position < below + weights.sum():
            order = values.argsort()
            return float(values[order[np.argmax(below + weights[order].cumsum() > position)]])
        margin *= 4


def _sample_distances(points: Points) -> Floats:
    rng = np.random.default_rng(0)

    def measure(pairs: np.ndarray) -> Floats:
        return points.distances(*pairs[:, pairs[0] != pairs[1]])

    drawn = rng.choice(len(points), (2, 20 * len(points)), p=points.weights / points.weights.sum())
    size = 1_000_000 // points.values.shape[1]
    parts = parallel_map(measure, [drawn[:, part] for part in blocks(drawn.shape[1], size)], 0.01)
    return np.sort(np.concatenate(parts))


def _distances_between(points: Points, low: float, high: float) -> tuple[float, Floats, Floats]:
    """Count the pairs of rows below `low`; list the distances up to `high` with their counts."""

    def collect(rows: slice, columns: slice, distances: Floats) -> tuple[float, Floats, Any]:
        near = np.flatnonzero(distances <= high)
        row, column = np.divmod(near, distances.shape[1])
        values = distances.take(near)
        weights = points.weights[rows][row] * points.weights[columns][column]
        inside = values >= low
        # Keep each distance once: in rounded data, a large share of all pairs has the same one.
        distinct, which = np.unique(values[inside], return_inverse=True)
        return float(weights[~inside].sum()), distinct, np.bincount(which, weights[inside])

    below, values, weights = zip(*(part for _, _, part in map_pairs(points, collect)), strict=True)
    return sum(below), np.concatenate(values), np.concatenate(weights)

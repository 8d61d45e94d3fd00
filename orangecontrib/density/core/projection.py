"""Two coordinates per point, for drawing."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from .arrays import Floats, Ints
from .parallel import serial_blas
from .points import Points

_SAMPLED_VALUES = 1_000_000  # enough to find the directions; all points are then projected
_LANDMARKS = 200


@serial_blas()
def principal_components(values: Floats) -> tuple[Floats, float]:
    """Return the two coordinates, and the share of the variance that they keep."""
    sample = values[:: 1 + min(values.size // _SAMPLED_VALUES, len(values) // 200)]
    mean = sample.mean(axis=0)
    directions = np.zeros((2, values.shape[1]))
    _, strengths, found = randomized_svd(sample - mean, 2, n_iter=3, random_state=0)
    whole = np.square(sample - mean).sum()
    directions[: len(found)] = found
    share = strengths @ strengths / whole if whole else 1.0
    return values @ directions.T - directions @ mean, share


def landmark_scaling(points: Points, wanted: Ints | slice = slice(None)) -> Floats:
    """Classical multidimensional scaling of a few points; the others are placed from them."""
    values = points.values[wanted]
    step = 1 + len(values) // _LANDMARKS
    distances = points.metric.pairwise(values, values[::step])
    squared = (distances / (distances.max() or 1)) ** 2
    products = (squared[::step].mean(axis=0) - squared) / 2
    products -= products.mean(axis=1, keepdims=True)
    strengths, directions = np.linalg.eigh(products[::step])
    placed = np.zeros((len(values), 2))
    for axis, best in enumerate(np.flatnonzero(strengths > 1e-12)[:-3:-1]):
        placed[:, axis] = products @ directions[:, best] / np.sqrt(strengths[best])
    return placed * distances.max()

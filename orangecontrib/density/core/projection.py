"""Principal axes and classical scaling, for drawing, for reducing columns and for the judge."""

from typing import Any

import numpy as np
from scipy.linalg import qr, svd

from .arrays import Floats, Ints
from .parallel import serial_blas
from .points import Points
from .progress import tracked

_SAMPLED_VALUES = 1_000_000  # enough to find the directions; all points are then projected
_LANDMARKS = 300
_SPARE_AXES = 10
_POWER_STEPS = 4


def principal_directions(centered: Any, count: int) -> tuple[Floats, Floats]:
    """Return the leading singular values of a matrix or operator, and a column for each axis.

    A few more than `count` come back. By subspace iteration: scikit-learn's cannot center a sparse
    matrix, nor be cancelled.
    """
    count = min(count + _SPARE_AXES, *centered.shape)
    axes = np.random.default_rng(0).standard_normal((centered.shape[1], count), np.float32)
    n_steps = _POWER_STEPS if count < min(centered.shape) else 1
    for _ in tracked(range(n_steps), n_steps, 0.2 * (n_steps > 1)):
        axes = centered.T @ qr(centered @ axes, mode="economic")[0]
    axes, spreads, _ = svd(axes, full_matrices=False)
    signs = np.sign(axes[np.abs(axes).round(6).argmax(axis=0), np.arange(count)])
    return spreads.astype(float), axes * signs


@serial_blas()
def principal_components(values: Floats) -> tuple[Floats, float]:
    """Return the two coordinates, and the share of the variance that they keep."""
    sample = values[:: 1 + min(values.size // _SAMPLED_VALUES, len(values) // 200)]
    mean, directions = sample.mean(axis=0), np.zeros((values.shape[1], 2))
    spreads, found = principal_directions(sample - mean, 2)
    directions[:, : len(spreads)] = found[:, :2]
    whole = np.square(sample - mean).sum()
    share = spreads[:2] @ spreads[:2] / whole if whole else 1
    return values @ directions - mean @ directions, share


def landmark_scaling(points: Points, wanted: Ints | slice = slice(None), n_axes: int = 2) -> Floats:
    """Classical multidimensional scaling of a few points; the others are placed from them."""
    values = points.values[wanted]
    step = 1 + len(values) // _LANDMARKS
    distances = points.metric.pairwise(values, values[::step])
    squared = (distances / (distances.max() or 1)) ** 2
    products = (squared[::step].mean(axis=0) - squared) / 2
    products -= products.mean(axis=1, keepdims=True)
    strengths, directions = np.linalg.eigh(products[::step])
    best, placed = np.flatnonzero(strengths > 1e-10)[::-1][:n_axes], np.zeros((len(values), n_axes))
    placed[:, : len(best)] = products @ (directions[:, best] / np.sqrt(strengths[best]))
    return placed * distances.max()

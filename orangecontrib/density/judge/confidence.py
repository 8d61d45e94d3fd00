"""How firmly each point belongs to its cluster."""

import numpy as np
from scipy import ndimage

from ..core.arrays import Bools, Floats, Ints
from .bottlenecks import closeness
from .sample import Sample

_WALK_NEIGHBORS = 12
_WALK_STEPS = 3  # goes about one basin beyond a row's own neighbors
_BACKGROUND_SPACING = 2.5  # times the cluster's median: in the plane, a sixth of its density


def confidence_and_background(sample: Sample, labels: Ints) -> tuple[Floats, Bools]:
    """Return, for the labels of all points, a confidence from 0 to 1 and the sparse points."""
    if len(sample) == 1:
        return np.ones(1), np.zeros(1, dtype=bool)
    sparseness = _sparseness(sample, labels)
    # Falls with the density in the plane, and is a half where the background begins.
    belonging = np.minimum(0.5**0.5 / sparseness, 1) ** 2
    return belonging * _staying(sample, labels), sparseness > 1


def _staying(sample: Sample, labels: Ints) -> Floats:
    """The chance that a short random walk among neighbors never leaves the point's cluster."""
    near = sample.neighbors(_WALK_NEIGHBORS)
    heads, own = near.indices, labels[sample.chosen]
    steps = closeness(near) * sample.mass[heads]
    # Stepping to another copy of a repeated row stays in the cluster.
    repeats = sample.mass - 1
    total = repeats + steps.sum(axis=1)
    steps *= own[heads] == own[:, None]
    stays = np.ones(len(own))
    for _ in range(_WALK_STEPS):
        stays = (repeats * stays + (steps * stays[heads]).sum(axis=1)) / total
    return stays[sample.nearest]


def _sparseness(sample: Sample, labels: Ints) -> Floats:
    """The spacing around each point, in units of where its cluster's background begins."""
    landscape = sample.landscape
    stretch = np.maximum(sample.distance / landscape.radius[sample.nearest], 1)
    spacing = landscape.spacing[sample.nearest] * stretch
    typical = ndimage.median(spacing, labels, np.arange(labels.max() + 1))
    return spacing / (_BACKGROUND_SPACING * typical[labels])

"""A regularized diffusion map, in which groups that overlap in many columns draw together."""

import numpy as np
from scipy.linalg import qr

from ..core.arrays import Floats
from ..core.neighbors import Neighbors, arc_matrix
from .axes import nudged

_VECTORS = 28
_EXTRA_DEGREE = 0.1  # of the mean; without it, the leading vectors single out stray groups
_PASSES, _STEPS = 3, 10
_TIME = 16  # steps of the diffusion


def diffusion_map(graph: Neighbors) -> Floats:
    """Return a unit vector per point: the graph's leading eigenvectors, the rough ones damped.

    Subspace iteration takes a fixed time, while ARPACK stalls on a graph in several pieces.
    """
    arcs = arc_matrix(graph.indices, np.ones(graph.indices.shape, dtype=bool))
    arcs = arcs + arcs.T
    degrees = arcs.sum(axis=1)
    scale = (degrees + _EXTRA_DEGREE * degrees.mean()) ** -0.5
    walk = (arcs * scale * scale[:, None]).tocsr()
    vectors = np.random.default_rng(0).standard_normal((len(graph), _VECTORS))
    for _ in range(_PASSES):
        for _ in range(_STEPS):
            vectors = walk @ vectors + 0.2 * vectors  # the shift damps negative eigenvalues
        vectors = qr(vectors, mode="economic")[0]
    values, rotation = np.linalg.eigh(vectors.T @ (walk @ vectors))
    placed = vectors @ rotation * values.clip(0) ** _TIME
    return nudged(placed / (np.linalg.norm(placed, axis=1, keepdims=True) + 1e-6))

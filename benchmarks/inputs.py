"""Seeded inputs for the timings."""

import numpy as np


def mixture(n_rows: int, n_columns: int, seed: int = 0) -> np.ndarray:
    """Ten unit Gaussians with centers uniform in [-20, 20] along every column."""
    rng = np.random.default_rng(seed)
    centers = rng.uniform(-20, 20, (10, n_columns))
    return centers[rng.integers(10, size=n_rows)] + rng.standard_normal((n_rows, n_columns))

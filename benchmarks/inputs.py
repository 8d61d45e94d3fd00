"""Seeded inputs for the timings."""

from functools import partial

import numpy as np
from scipy import sparse
from sklearn.preprocessing import minmax_scale

from benchmarks import labelled


def mixture(
    n_rows: int, n_columns: int, seed: int = 0, n_groups: int = 10, extent: float = 20
) -> np.ndarray:
    """Unit Gaussians with centers uniform in [-extent, extent] along every column."""
    rng = np.random.default_rng(seed)
    centers = rng.uniform(-extent, extent, (n_groups, n_columns))
    return centers[rng.integers(n_groups, size=n_rows)] + rng.standard_normal((n_rows, n_columns))


def uniform(n_rows: int, n_columns: int) -> np.ndarray:
    return np.random.default_rng(0).random((n_rows, n_columns))


def tied(n_rows: int, n_columns: int) -> np.ndarray:
    """Answers on a ten-point scale."""
    return np.random.default_rng(0).integers(10, size=(n_rows, n_columns)).astype(float)


def levels(n_rows: int) -> np.ndarray:
    """A column of three levels beside a normal one: three parallel lines."""
    rng = np.random.default_rng(0)
    return minmax_scale(np.column_stack([rng.integers(3, size=n_rows), rng.normal(size=n_rows)]))


def one_hot(n_rows: int) -> np.ndarray:
    """Four categories in twenty columns, and two normal columns: 480 parallel sheets."""
    rng = np.random.default_rng(0)
    codes = [np.eye(count)[rng.integers(count, size=n_rows)] for count in (3, 4, 5, 8)]
    return minmax_scale(np.hstack([*codes, rng.normal(size=(n_rows, 2))]))


def lognormal(n_rows: int) -> np.ndarray:
    return minmax_scale(np.random.default_rng(0).lognormal(size=(n_rows, 5)))


def scattered() -> sparse.csr_matrix:
    return sparse.random(10_000, 1_000, 0.01, "csr", random_state=0)


def word_counts(n_rows: int, n_words: int) -> sparse.csr_matrix:
    """Texts of 100 words by Zipf's law, a third of them from one of eight topics."""
    rng = np.random.default_rng(0)
    texts = np.arange(n_rows).repeat(100)
    topical = (rng.random(len(texts)) < 0.3) * (texts % 8) * (n_words // 10)
    words = (rng.zipf(1.3, len(texts)) + topical) % n_words
    return sparse.csr_matrix((np.ones(len(texts)), (texts, words)), shape=(n_rows, n_words))


def public(name: str) -> np.ndarray:
    return labelled.load(name).raw


# The inputs that the speed targets are stated on; the largest last, since memory is a peak.
MIXTURES = {
    "100k x 2": partial(mixture, 100_000, 2),
    "100k x 10": partial(mixture, 100_000, 10),
    "100k x 50": partial(mixture, 100_000, 50),
    "1M x 2": partial(mixture, 1_000_000, 2),
}
OTHERS = {
    "1k x 2": partial(mixture, 1_000, 2, seed=1),
    "10k x 2": partial(mixture, 10_000, 2, seed=1),
    "uniform 2": partial(uniform, 100_000, 2),
    "uniform 10": partial(uniform, 100_000, 10),
    "close 20": partial(mixture, 100_000, 20, n_groups=30, extent=5),
    "5k x 2000": partial(mixture, 5_000, 2_000),
    "sparse": scattered,
    "sparse 0/1": lambda: scattered().sign(),
    "tied": partial(tied, 100_000, 5),
}
if labelled.FOLDER.is_dir():
    OTHERS |= {name: partial(public, f"large/{name}") for name in ("birch1", "birch2", "worms_2")}
GROWING = {
    f"{name}, {n_rows // 1000}k": partial(make, n_rows)
    for name, make in {"3 levels": levels, "one-hot": one_hot, "lognormal": lognormal}.items()
    for n_rows in (20_000, 200_000)
}
INPUTS = MIXTURES | OTHERS | GROWING

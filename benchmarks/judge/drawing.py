"""What all kinds of scene share: their type, and a few ways to draw at random."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

NOISE = -1


@dataclass(frozen=True)
class Scene:
    """A table as a user would bring it, and every right answer. Columns of text are categories."""

    table: pd.DataFrame
    labelings: list[np.ndarray]

    @classmethod
    def of(cls, rows: np.ndarray | pd.DataFrame, *labelings: np.ndarray) -> "Scene":
        return cls(pd.DataFrame(rows).rename(columns="x{}".format), list(labelings))

    @classmethod
    def whole(cls, rows: np.ndarray | pd.DataFrame) -> "Scene":
        return cls.of(rows, np.zeros(len(rows), dtype=int))


def between(rng: Generator, low: float, high: float, size: int | None = None) -> float:
    """Draw evenly on a logarithmic scale."""
    return np.exp(rng.uniform(np.log(low), np.log(high), size))


def count_between(rng: Generator, low: float, high: float) -> int:
    return int(between(rng, low, high + 1))


def one_of[T](rng: Generator, *options: T) -> T:
    return options[rng.integers(len(options))]


def rotation(rng: Generator, size: int) -> np.ndarray:
    q, r = np.linalg.qr(rng.normal(size=(size, size)))
    return q * np.sign(r.diagonal())


def class_labels(rng: Generator, n_rows: int, n_classes: int, least: int = 8) -> np.ndarray:
    """Return about `n_rows` labels, for classes of equal, unequal or very unequal size."""
    shares = np.exp(rng.normal(size=n_classes) * one_of(rng, 0, 0, 0.3, 0.6, 1.1))
    sizes = np.maximum(n_rows * shares / shares.sum(), least).astype(int)
    return np.repeat(np.arange(n_classes), sizes)


def stacked(parts: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.vstack(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])


def standardized(rows: np.ndarray) -> np.ndarray:
    return (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 1e-12)


def with_noise(rng: Generator, rows: np.ndarray, labels: np.ndarray, share: float) -> Scene:
    """Scatter rows of no group over the scene and a little beyond."""
    margin = np.ptp(rows, axis=0) * one_of(rng, 0, 0.05, 0.2, rng.uniform(0.3, 1.5))
    shape = (int(share * len(rows)), rows.shape[1])
    scattered = rng.uniform(rows.min(axis=0) - margin, rows.max(axis=0) + margin, shape)
    return Scene.of(np.vstack([rows, scattered]), np.append(labels, [NOISE] * shape[0]).astype(int))

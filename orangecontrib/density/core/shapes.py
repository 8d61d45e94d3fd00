"""Seeded two-dimensional data with known groups, for trying the methods out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from .arrays import Floats, Ints
from .labels import NOISE
from .limits import InputError

MIN_ROWS = 50  # enough for a row or two in every group of every shape
#: The shapes are drawn to be clearly apart at this noise, and to touch at about twice as much.
USUAL_NOISE = 0.25

Sample = tuple[Floats, Ints]


@dataclass(frozen=True)
class Shape:
    description: str
    draw: Callable[[int, float, Generator], Sample]  # rows, blur (1 is usual), random numbers
    suits: str = ""  # the method whose paper is about data of this kind
    n_rows: int | None = None  # if the shape has a size of its own


def make_shape(name: str, n_rows: int, noise: float = USUAL_NOISE, seed: int = 0) -> Sample:
    """Return shuffled rows and their groups; NOISE marks rows that belong to no group.

    `noise`, from 0 to 1, blurs the groups. With the same seed, it only moves the same rows.
    """
    if n_rows < MIN_ROWS:
        raise InputError(f"A sample needs at least {MIN_ROWS} rows.")
    rng, n_rows = np.random.default_rng(seed), SHAPES[name].n_rows or n_rows
    rows, labels = SHAPES[name].draw(n_rows, noise / USUAL_NOISE, rng)
    order = rng.permutation(n_rows)
    return rows[order], labels[order]


def _sizes(n_rows: int, weights: Sequence[float]) -> Ints:
    """Split the rows in proportion to the weights."""
    ends = np.cumsum([0, *weights]) / sum(weights) * n_rows
    return np.diff(ends.round().astype(int))


def _groups(n_rows: int, weights: Sequence[float]) -> Ints:
    return np.repeat(np.arange(len(weights)), _sizes(n_rows, weights))


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blurred(rows: Floats, spread: Floats | float, rng: Generator) -> Floats:
    return rows + np.reshape(spread, (-1, 1)) * rng.standard_normal(rows.shape)


def _blob_spread(blur: float) -> float:
    """Blobs keep some width without noise, or their rows would coincide."""
    return (1 + blur) / 2


def _moons(n_rows: int, blur: float, rng: Generator) -> Sample:
    from sklearn.datasets import make_moons  # kept out of Orange's start-up

    rows, labels = make_moons(tuple(_sizes(n_rows, [3, 1]).tolist()), shuffle=False)
    return _blurred(rows, blur * np.array([0.05, 0.07])[labels], rng), labels


def _spirals(n_rows: int, blur: float, rng: Generator) -> Sample:
    labels = _groups(n_rows, [1, 1, 1])
    # Even steps leave no gaps in an arm, which thins out as it widens.
    along = np.concatenate([np.linspace(0, 1, size) for size in np.bincount(labels)])
    radius = 0.2 + 0.8 * along**0.8
    rows = _polar(radius, 2 * np.pi * (1.2 * radius + labels / 3))
    return _blurred(rows, 0.015 * blur, rng), labels


def _rings(n_rows: int, blur: float, rng: Generator) -> Sample:
    from sklearn.datasets import make_circles  # kept out of Orange's start-up

    rows, labels = make_circles(tuple(_sizes(n_rows, [2, 1]).tolist()), shuffle=False, factor=0.5)
    return _blurred(rows, 0.045 * blur, rng), labels


def _bridges(n_rows: int, blur: float, rng: Generator) -> Sample:
    centers = np.array([[-1, 0], [0, 0.7], [1, 0]])
    n_in_blobs, *bridge_sizes = _sizes(n_rows, [23, 1, 1])
    blob = _groups(n_in_blobs, [1, 1, 1])
    rows, labels = [_blurred(centers[blob], 0.14 * _blob_spread(blur), rng)], [blob]
    for start, size in enumerate(bridge_sizes):
        along = np.linspace(0.2, 0.8, size)
        span = centers[start] + np.outer(along, centers[start + 1] - centers[start])
        rows.append(_blurred(span, 0.015 * blur, rng))
        labels.append(start + (along > 0.5))  # each half belongs to its nearer blob
    return np.vstack(rows), np.concatenate(labels)


def _ring_around_blobs(n_rows: int, blur: float, rng: Generator) -> Sample:
    labels = _groups(n_rows, [2, 1, 1])
    ring = _polar(1, np.linspace(0, 2 * np.pi, np.count_nonzero(labels == 0), endpoint=False))
    centers = np.array([[-0.36, 0], [0.36, 0]])[labels[len(ring) :] - 1]
    spread = np.where(labels == 0, 0.04 * blur, 0.1 * _blob_spread(blur))
    return _blurred(np.vstack([ring, centers]), spread, rng), labels


def _unbalanced(n_rows: int, blur: float, rng: Generator) -> Sample:
    labels = _groups(n_rows, [80, 10, 6, 4])
    centers = np.array([[-0.5, 0], [0.8, 0.5], [1.1, -0.05], [0.75, -0.55]])
    spread = np.array([0.25, 0.08, 0.06, 0.05]) * _blob_spread(blur)
    return _blurred(centers[labels], spread[labels], rng), labels


def _many_blobs(n_rows: int, blur: float, rng: Generator) -> Sample:
    labels = _groups(n_rows, [1] * 20)
    centers = np.column_stack(np.divmod(np.arange(20), 4)) + rng.uniform(-0.15, 0.15, (20, 2))
    return _blurred(centers[labels], 0.1 * _blob_spread(blur), rng), labels


def _background(n_rows: int, blur: float, rng: Generator) -> Sample:
    sizes = _sizes(n_rows, [36, 26, 23, 15])
    arc = _polar(0.42, np.linspace(0.5, 2 * np.pi - 1.5, sizes[0])) + np.array([-0.55, 0.3])
    along = np.linspace(-1, 1, sizes[1])
    wave = np.column_stack([0.95 * along, 0.12 * np.sin(5 * along) - 0.65])
    rows = [
        _blurred(np.vstack([arc, wave]), 0.025 * blur, rng),
        _blurred(np.tile([0.65, 0.35], (sizes[2], 1)), 0.1 * _blob_spread(blur), rng),
        rng.uniform([-1.25, -1], [1.25, 1], (sizes[3], 2)),
    ]
    return np.vstack(rows), np.repeat([0, 1, 2, NOISE], sizes)


def _no_structure(n_rows: int, blur: float, rng: Generator) -> Sample:
    return _blurred(rng.uniform(-1, 1, (n_rows, 2)), 0.03 * blur, rng), np.zeros(n_rows, int)


def _round_groups(n_rows: int, blur: float, rng: Generator) -> Sample:
    labels = _groups(n_rows, [1] * 5)
    centers = np.array([[0, 0], [1, 0.1], [2, -0.1], [0.45, 0.95], [1.55, 0.9]])
    return _blurred(centers[labels], 0.11 * _blob_spread(blur), rng), labels


def _touching_blobs(n_rows: int, blur: float, rng: Generator) -> Sample:
    sizes = _sizes(n_rows, [*[14] * 7, 2])
    labels = np.repeat([*range(7), NOISE], sizes)
    centers = np.vstack([[0, 0], _polar(1, np.arange(6) * np.pi / 3)])
    blobs = _blurred(centers[labels[labels != NOISE]], 0.17 * _blob_spread(blur), rng)
    strays = _polar(rng.uniform(2, 2.4, sizes[-1]), rng.uniform(0, 2 * np.pi, sizes[-1]))
    return np.vstack([blobs, strays]), labels


def _forty_points(n_rows: int, blur: float, rng: Generator) -> Sample:
    """Hundredths from 0 to 1 on both axes, which scaling leaves as they are."""
    labels = _groups(n_rows, [15, 13, 12])
    centers = np.array([[0, 0], [1, 0.25], [0.35, 1]])
    rows = _blurred(centers[labels], np.array([0.15, 0.13, 0.11])[labels] * _blob_spread(blur), rng)
    rows = ((rows - rows.min(axis=0)) / np.ptp(rows, axis=0)).round(2)
    are_distinct = len(np.unique(rows, axis=0)) == n_rows
    return (rows, labels) if are_distinct else _forty_points(n_rows, blur, rng)


SHAPES = {
    "Round groups": Shape("Five round groups, well apart: an easy start.", _round_groups),
    "Forty points": Shape(
        "Few enough to check by hand in Cluster Steps.",
        _forty_points,
        n_rows=40,
    ),
    "Moons": Shape("Two moons; one has three times as many rows as the other.", _moons, "MC-MNN"),
    "Spirals": Shape("Three arms wound around each other.", _spirals, "CPDD-ID"),
    "Rings": Shape("One ring inside another, equally dense.", _rings),
    "Bridged blobs": Shape("Three blobs joined by thin chains of rows.", _bridges),
    "Ring around blobs": Shape(
        "Two dense blobs inside a sparser ring.", _ring_around_blobs, "DPC-SFSKNN"
    ),
    "Unbalanced sizes": Shape("One large blob beside three small ones.", _unbalanced),
    "Many blobs": Shape("Twenty blobs of equal size.", _many_blobs, "DPC-SNNACC"),
    "Touching blobs": Shape(
        "Seven blobs whose borders touch, and a few stray rows.", _touching_blobs, "SANBP"
    ),
    "Shapes in noise": Shape("An arc, a wave and a blob; 15% of rows have no class.", _background),
    "No structure": Shape("Rows spread evenly over a square: a single group.", _no_structure),
}

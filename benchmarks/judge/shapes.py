"""Scenes in one to three columns, whose groups a person would see in a plot."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.spatial import KDTree

from .drawing import (
    NOISE,
    Scene,
    between,
    class_labels,
    count_between,
    one_of,
    rotation,
    stacked,
    with_noise,
)

_ALONG = np.linspace(0, 1, 200)
_TEXTURES = ("solid", "solid", "soft", "soft", "even", "painted")


def _polar(radius: np.ndarray | float, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _length(path: np.ndarray) -> float:
    return np.linalg.norm(np.diff(path, axis=0), axis=1).sum()


def _figure(rng: Generator, kind: str) -> tuple[np.ndarray, float]:
    """Return a path about 2 across, and the half width of the stroke along it."""
    width = one_of(rng, between(rng, 0.02, 0.3), rng.uniform(0.1, 0.35))
    if kind == "spot":
        path, width = np.outer(_ALONG, [one_of(rng, 0.001, 0.3, 0.8), 0]), between(rng, 0.2, 0.8)
    elif kind == "bar":
        path = np.outer(_ALONG, [between(rng, 1, 4), 0])
    elif kind == "ring":
        path = _polar(1, 2 * np.pi * _ALONG) * [1, rng.uniform(0.6, 1)]
    elif kind == "arc":
        path = _polar(1, rng.uniform(2, 5) * _ALONG)
    elif kind == "wave":
        path = np.column_stack([3 * _ALONG, rng.uniform(0.1, 0.6) * np.sin(8 * _ALONG)])
    else:  # a letter: straight strokes with sharp turns
        turns = rng.uniform(1, 2.5, 4) * rng.choice([-1, 1], 4)
        headings = turns.cumsum()[(_ALONG * 0.999 * rng.integers(2, 5)).astype(int)]
        path = _polar(0.02, headings).cumsum(axis=0)
    return (path - path.mean(axis=0)) @ rotation(rng, 2), width


def _stroke(rng: Generator, path: np.ndarray, width: float, size: int, texture: str) -> np.ndarray:
    """Draw about `size` rows along a path."""

    def along(places: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(places, _ALONG, column) for column in path.T])

    if texture == "painted":  # a brush that moves unevenly and leaves a few rows at each stop
        n_stops = int(max(size / one_of(rng, 1, 3, 8), 1.2 * _length(path) / width, 2))
        pace = np.exp(0.4 * np.sin(between(rng, 5, 40) * np.linspace(0, 1, n_stops)))
        stops = (pace * rng.uniform(0.6, 1.4, n_stops)).cumsum()
        places = (stops / stops[-1])[np.arange(size) * n_stops // size]
        return along(places) + rng.normal(0, width / 1.7, (size, 2))
    if texture == "soft":
        places = one_of(rng, rng.random(size), rng.beta(1.4, 1.4, size), np.linspace(0, 1, size))
        return along(places) + rng.normal(0, width / 1.8, (size, 2))
    area = 2 * width * _length(path) + np.pi * width**2
    spacing = np.sqrt(area / size)
    if texture == "even" and width < spacing:
        return along(np.linspace(0, 1, size)) + rng.normal(0, width / 5, (size, 2))
    low, high = path.min(axis=0) - width, path.max(axis=0) + width
    if texture == "even":
        grid = np.mgrid[low[0] : high[0] : spacing, low[1] : high[1] : spacing].reshape(2, -1).T
        rows = grid + rng.normal(0, spacing * one_of(rng, 0, 0.1, 0.25), grid.shape)
    else:
        rows = rng.uniform(low, high, (int(np.prod(high - low) / spacing**2) + 1, 2))
    inside = KDTree(path).query(rows, distance_upper_bound=width)[0] < width
    return np.vstack([rows[inside], path[:1]])


def _dressed(rng: Generator, rows: np.ndarray, labels: np.ndarray, noisy: float = 0.3) -> Scene:
    """Sometimes add a third column, rounding, stray rows or noise."""
    if rows.shape[1] == 2 and rng.random() < 0.08:
        depth = rng.normal(size=len(rows)) * rows.std() * between(rng, 0.02, 0.2)
        rows = np.column_stack([rows, depth]) @ rotation(rng, 3)
    if rng.random() < 0.08:
        step = np.ptp(rows, axis=0) / between(rng, 25, 150)
        rows = (rows / step).round()
    share = between(rng, 0.004, 0.25) if rng.random() < noisy else 0
    return with_noise(rng, rows, labels, share)


def _centers(rng: Generator, radii: np.ndarray, n_columns: int) -> np.ndarray:
    """Place balls at random so that none overlap, tightly or loosely."""
    side = radii.mean() * 2 * len(radii) ** (1 / n_columns) * rng.uniform(0.8, 1.6)
    centers = np.zeros((len(radii), n_columns))
    for position, radius in enumerate(radii):
        while True:
            centers[position] = rng.uniform(0, side, n_columns)
            apart = np.linalg.norm(centers[:position] - centers[position], axis=1)
            if (apart > radius + radii[:position]).all():
                break
            side *= 1.001
    return centers


def blobs(rng: Generator) -> Scene:
    """Round or oval groups, from far apart to much overlapping."""
    count = one_of(rng, rng.integers(2, 5), count_between(rng, 2, 12), count_between(rng, 5, 50))
    n_columns = one_of(rng, 2, 2, 2, 2, 2, 3, 3, 1 if count < 7 else 2)
    labels = class_labels(rng, min(count * count_between(rng, 14, 600), 10_000), count)
    spreads = np.exp(rng.normal(size=count) * one_of(rng, 0, 0.15, 0.5))
    reach = one_of(rng, rng.uniform(1.4, 2.4), between(rng, 1.8, 6))
    centers = _centers(rng, spreads * reach, n_columns)
    tail, flattest = one_of(rng, 4, 8, 100, 100, 100), one_of(rng, 1, 0.6, 0.3)
    rows = rng.normal(size=(len(labels), n_columns))
    rows /= np.sqrt(rng.chisquare(tail, (len(labels), 1)) / (tail - 1))
    if rng.random() < 0.12:
        rows = rng.uniform(-1.7, 1.7, rows.shape)
    for group in range(count):
        shape = between(rng, flattest, 1, n_columns)[:, None] * rotation(rng, n_columns)
        rows[labels == group] = rows[labels == group] @ shape / np.linalg.norm(shape, 2)
    return _dressed(rng, centers[labels] + rows * spreads[labels, None], labels, 0.3)


def many_blobs(rng: Generator) -> Scene:
    """Dozens of like groups: at random, on a grid, or strung along a curve."""
    count, reach = count_between(rng, 20, 160), one_of(rng, rng.uniform(1.9, 3), between(rng, 2, 9))
    labels = np.arange(min(count * count_between(rng, 15, 250), 10_000)) % count
    along, bend = np.arange(count), rng.uniform(0.02, 0.15) * count
    centers = one_of(
        rng,
        _centers(rng, np.full(count, 0.5), 2),
        np.column_stack(np.divmod(along, int(count**0.5))),
        np.column_stack([along, bend * np.sin(along / count * rng.uniform(3, 20))]),
    )
    return _dressed(
        rng, 2 * reach * centers[labels] + rng.normal(size=(len(labels), 2)), labels, 0.1
    )


def crowded_blobs(rng: Generator) -> Scene:
    """As many touching groups as a full sample can show, which from afar look like one shape."""
    count, apart = rng.integers(50, 140), rng.uniform(4, 7)
    along, labels = np.arange(count), np.arange(rng.integers(6_000, 10_000)) % count
    wave = count * rng.uniform(0.01, 0.06) * np.sin(along / count * rng.uniform(5, 30))
    grid = np.column_stack(np.divmod(along, int(count**0.5)))
    centers = one_of(rng, grid, np.column_stack([along, wave]), np.column_stack([along, wave]))
    return Scene.of(apart * centers[labels] + rng.normal(size=(len(labels), 2)), labels)


def small_beside_large(rng: Generator) -> Scene:
    """A few large groups, and small ones that lie well apart from them."""
    n_large, n_small, n_columns = (
        rng.integers(1, 4),
        count_between(rng, 1, 5),
        one_of(rng, 2, 2, 3, 8),
    )
    large = one_of(rng, count_between(rng, 200, 9500 / n_large), 9500 // n_large)
    sizes = [large] * n_large + [count_between(rng, 15, 15 + large / 15)] * n_small
    labels = np.repeat(np.arange(len(sizes)), sizes)
    centers = _centers(rng, rng.uniform([2.5] * n_large + [4] * n_small, 6), 2)
    rows = rng.normal(size=(len(labels), n_columns))
    rows[:, :2] += centers[labels]
    return Scene.of(rows, labels)


def nested_levels(rng: Generator) -> Scene:
    """Groups of groups. Both levels are right."""
    n_columns, reach = one_of(rng, 2, 2, 3), between(rng, 2.2, 5)
    inner = [
        _centers(rng, np.full(rng.integers(1, 5), reach), n_columns)
        for _ in range(rng.integers(2, 6))
    ]
    radii = np.array([np.ptp(centers, axis=0).max() / 2 + reach for centers in inner])
    outer = _centers(rng, radii * between(rng, 1.3, 3), n_columns)
    centers, parents = stacked([a - a.mean(axis=0) + b for a, b in zip(inner, outer, strict=True)])
    labels = class_labels(rng, len(centers) * count_between(rng, 25, 250), len(centers), 15)
    rows = centers[labels] + rng.normal(size=(len(labels), n_columns))
    return Scene.of(rows, labels, *[parents[labels]] * (rng.random() < 0.5))


def figures(rng: Generator) -> Scene:
    """Spots, bars, rings and letters, packed so that they interlock, some joined by thin lines."""
    count, texture = count_between(rng, 2, 11), one_of(rng, *_TEXTURES)
    kinds = rng.choice(["spot", "spot", "bar", "ring", "arc", "wave", "letter"], rng.integers(1, 7))
    size, contrast = min(count_between(rng, 60, 1500), 9000 // count), one_of(rng, 1, 1, 2, 4)
    margin, side = between(rng, 1.2, 5), 0.7
    placed: list[tuple[np.ndarray, float, float]] = []
    parts = []
    while len(placed) < count:
        path, width = _figure(rng, rng.choice(kinds))
        scale = between(rng, 0.4, 1.5)
        path, width = path * scale, width * scale
        area = 2 * width * _length(path) + np.pi * width**2
        wanted = int(
            max(size * area**0.6 * between(rng, 1 / contrast, contrast), 12 * _length(path), 25)
        )
        # Rows along a thin stroke leave wider chance gaps than rows that fill an area.
        spacing = max(np.sqrt(area / wanted), _length(path) / wanted * (1 + (texture != "even")))
        for _ in range(60):
            moved, side = path + rng.uniform(-side, side, 2), side * 1.002
            tree = KDTree(moved[::3])
            if all(
                tree.query(other[::3])[0].min() > width + wide + margin * np.sqrt(spacing * apart)
                for other, wide, apart in placed
            ):
                placed.append((moved, width, spacing))
                parts.append(_stroke(rng, moved, width, wanted, texture))
                break
    rows, labels = stacked(parts)
    if len(rows) > 1000 and rng.random() < 0.3:
        across = rng.uniform(-side, side, int(len(rows) * between(rng, 0.01, 0.06)))
        line = np.column_stack([across, np.sin(across * rng.uniform(0, 3)) * rng.uniform(0, 1)])
        line = line @ rotation(rng, 2) + rng.normal(0, 0.02, line.shape) + rows.mean(axis=0)
        rows, labels = np.vstack([rows, line]), np.append(labels, [NOISE] * len(line))
    return _dressed(rng, rows, labels, 0.45)


def winding(rng: Generator) -> Scene:
    """Rings within rings, spiral arms, moons or parallel waves."""
    kind, count = one_of(rng, "rings", "rings", "arms", "moons", "waves"), count_between(rng, 2, 4)
    if kind == "rings":
        radii = np.arange(count) + one_of(rng, 0.001, 0.001, 0.6, 1)
        paths = [_polar(radius, one_of(rng, 6.28, 6.28, 5) * _ALONG) for radius in radii]
        if rng.random() < 0.25:  # several spots within one ring
            spots = _polar(0.6 + 0.1 * count, 2 * np.pi * np.arange(count) / count)
            paths = [spot + 0.001 * paths[0] for spot in spots]
            paths.append(_polar(1.7 + 0.1 * count, rng.uniform(5, 6.28) * _ALONG))
    elif kind == "arms":
        angle = 2 * np.pi * rng.uniform(0.6, 5 / count) * _ALONG ** rng.uniform(0.5, 1)
        radius = 0.3 * count + angle * count / (2 * np.pi)
        paths = [_polar(radius, angle + 2 * np.pi * arm / count) for arm in range(count)]
    elif kind == "moons":
        moon = _polar(1.9, np.pi * _ALONG)
        paths = [moon, [1.9, rng.uniform(0.3, 0.95)] - moon]
    else:
        along, bend = rng.uniform(2, 10) * _ALONG, rng.uniform(0, 0.8)
        paths = [np.column_stack([along, 1.2 * at + bend * np.sin(along)]) for at in range(count)]
    texture, width = one_of(rng, *_TEXTURES), rng.uniform(0.04, 0.42)
    per_length, evenly = between(rng, 5 if texture == "even" else 12, 80), rng.random() < 0.5
    per_length *= 1 + 6 * width
    lengths = np.array([max(_length(path), 1.5) for path in paths])
    sizes = per_length * (lengths if evenly else lengths.max()) * between(rng, 0.8, 1.6, len(paths))
    sizes *= min(one_of(rng, 1500, 3000, 10_000) / sizes.sum(), one_of(rng, 1, 1, 1, 5))
    parts = [
        _stroke(rng, path, width if _length(path) > 0.1 else 0.35, int(size) + 15, texture)
        for path, size in zip(paths, sizes, strict=True)
    ]
    return _dressed(rng, *stacked(parts))


def touching(rng: Generator) -> Scene:
    """Filled spots that meet at a neck or nearly meet, with others further off."""
    count, texture = count_between(rng, 2, 8), one_of(rng, "even", "even", "solid")
    radii = between(rng, 1, one_of(rng, 1.01, 2.5), count)
    centers = np.zeros((count, 2))
    for position in range(1, count):
        while True:
            other = rng.integers(position)
            reach = (radii[other] + radii[position]) * one_of(rng, 0.98, 1.03, 1.1, 1.4)
            centers[position] = centers[other] + reach * rotation(rng, 2)[0]
            apart = np.linalg.norm(centers[:position] - centers[position], axis=1)
            if (apart > 0.97 * (radii[:position] + radii[position])).all():
                break
    sizes = (radii**2 / (radii**2).mean() * count_between(rng, 90, 500)).astype(int)
    parts = [
        _stroke(rng, np.outer(_ALONG, [1e-3, 0]) + center, radius, size, texture)
        for center, radius, size in zip(centers, radii, sizes, strict=True)
    ]
    return _dressed(rng, *stacked(parts), 0.1)


def overlaid(rng: Generator) -> Scene:
    """Groups that differ in spread or direction more than in place: cores in halos, crossings."""
    count, n_columns = rng.integers(2, 5), one_of(rng, 2, 2, 3)
    parts = []
    for group in range(count):
        spreads = np.full(n_columns, between(rng, 0.1, 0.4) if group else 1)
        if rng.random() < 0.4:
            spreads = np.append(1.2, between(rng, 0.04, 0.3, n_columns - 1))
        rows = rng.normal(size=(count_between(rng, 80, 500), n_columns)) * spreads
        parts.append(rows @ rotation(rng, n_columns) + rng.normal(0, 1.2, n_columns))
    return _dressed(rng, *stacked(parts), 0.2)


def solids(rng: Generator) -> Scene:
    """Shapes that need three columns or more: shells around cores, and linked rings."""
    count, size = one_of(rng, 2, 2, 3), count_between(rng, 150, 700)
    if rng.random() < 0.5:
        rows = rng.normal(size=(count, size, 3))
        rows *= (np.arange(count) + 0.1)[:, None, None] / np.linalg.norm(rows, axis=2)[..., None]
    else:
        rows = np.zeros((count, size, 3))
        for link in range(count):
            rows[link][:, [0, 1 + link % 2]] = _polar(1, rng.uniform(0, 7, size)) + np.array(
                [1.3 * link, 0]
            )
    rows, labels = stacked(rows + rng.normal(0, between(rng, 0.02, 0.12), rows.shape))
    return _dressed(rng, rows @ rotation(rng, 3), labels, 0.15)


def lifted(rng: Generator) -> Scene:
    """A scene of the plane, turned into more columns with a little noise in each."""
    flat = one_of(rng, figures, winding, winding, solids)(rng)
    rows, n_columns = flat.table.to_numpy(), count_between(rng, 4, 20)
    rows = rows @ rotation(rng, n_columns)[: rows.shape[1]] / rows.std(axis=0).mean()
    return Scene.of(rows + rng.normal(0, between(rng, 0.003, 0.05), rows.shape), *flat.labelings)


def islands(rng: Generator) -> Scene:
    """Lumpy groups of very different sizes, as in a map made by UMAP or t-SNE."""
    count = count_between(rng, 3, 14)
    labels = class_labels(rng, count_between(rng, 600, 3500), count, 20)
    radii = np.sqrt(np.bincount(labels) / len(labels))
    rows = _polar(np.sqrt(rng.random(len(labels))), rng.uniform(0, 2 * np.pi, len(labels)))
    rows = (
        _centers(rng, radii * between(rng, 0.7, 1.8, count), 2)[labels] + rows * radii[labels, None]
    )
    for wavelength in (0.5, 0.2, 0.07):
        waves = np.sin(rows @ rng.normal(size=(2, 6)) / wavelength + rng.uniform(0, 7, 6))
        rows = rows + waves @ rng.normal(size=(6, 2)) * wavelength * rng.uniform(0.05, 0.16)
    return _dressed(rng, rows + rng.normal(0, 0.01, rows.shape), labels, 0.1)


def globe(rng: Generator) -> Scene:
    """Events in zones around the world: long belts and towns, each with hot spots."""
    count = count_between(rng, 3, 18)
    labels = class_labels(rng, count_between(rng, 400, 10_000), count, 20)
    centers = _centers(rng, np.ones(count), 2)
    centers = (centers - centers.mean(axis=0)) / np.ptp(centers, axis=0).max()
    parts = []
    for center, size in zip(centers, np.bincount(labels), strict=True):
        path = _figure(rng, one_of(rng, "arc", "bar", "spot", "wave"))[0] * 0.2 / count**0.5
        spots = path[rng.integers(len(path), size=40)][
            rng.choice(40, size, p=rng.dirichlet([1] * 40))
        ]
        spread = between(rng, 0.01, 0.05) / count**0.5
        parts.append(center + spots + rng.standard_t(4, (size, 2)) * spread)
    scene = with_noise(rng, *stacked(parts), between(rng, 0.002, 0.1))
    degrees = scene.table.to_numpy() * [110, 280] * one_of(rng, 1, 1, 0.1)
    places = {"latitude": degrees[:, 0].clip(-89, 89), "longitude": degrees[:, 1].clip(-180, 180)}
    return Scene(pd.DataFrame(places), scene.labelings)


def plain_shape(rng: Generator) -> Scene:
    """One group in few columns: a cloud, a box, a lattice or a single figure."""
    size, n_columns = count_between(rng, 30, 10_000), one_of(rng, 1, 2, 2, 2, 2, 3)
    kind = one_of(rng, "normal", "normal", "tailed", "skewed", "box", "box", "lattice", "figure")
    if kind == "figure":
        path, width = _figure(rng, one_of(rng, "spot", "bar", "ring", "arc", "wave"))
        rows = _stroke(rng, path, width, size + 100, one_of(rng, *_TEXTURES))
    elif kind == "lattice":
        sides = size ** (1 / n_columns) * between(rng, 0.6, 1.4, n_columns)
        rows = np.indices(sides.astype(int) + 2).reshape(n_columns, -1).T.astype(float)
    elif kind == "box":
        rows = rng.random((size, n_columns))
    else:
        mixing = one_of(rng, np.eye(n_columns), rng.normal(size=(n_columns, n_columns)))
        rows = rng.standard_t(4 if kind == "tailed" else 1000, (size, n_columns)) @ mixing
        if kind == "skewed":
            rows = np.exp(rows / rows.std(axis=0) * rng.uniform(0.3, 1.2))
    if rng.random() < 0.1:
        rows = (rows / rows.std(axis=0) * between(rng, 1, 8)).round()
    return Scene.whole(rows)


def doodle(rng: Generator) -> Scene:
    """A small drawing: dabs of a few rows each, beside or within a stroke or two."""
    width, size = between(rng, 0.015, 0.06), count_between(rng, 25, 110)
    paths = [_polar(1, 2 * np.pi * _ALONG)] * (rng.random() < 0.6)
    n_dabs, n_parts = rng.integers(1, 5), len(paths) + one_of(rng, 0, 1, 1, 2)
    while len(paths) < n_parts + n_dabs:
        scale = rng.uniform(0.25, 0.55) if len(paths) < n_parts else 0.01
        path = _figure(rng, one_of(rng, "arc", "bar"))[0]
        path = path / np.abs(path).max() * scale + rng.uniform(-1, 1, 2) * one_of(rng, 0.5, 0.7, 2)
        gap = max(0.3, 7 * width, 18 / size)
        if all(KDTree(other).query(path)[0].min() > gap for other in paths):
            paths.append(path)
    parts = [
        _stroke(rng, path, width, int(size * _length(path) / 6) + 6, "even")
        if place < n_parts
        else path[0] + rng.normal(0, width, (count_between(rng, 6, 20), 2))
        for place, path in enumerate(paths)
    ]
    return Scene.of(*stacked(parts))


def touching_grid(rng: Generator) -> Scene:
    """Five to twelve round groups in rows, whose edges meet."""
    count, apart = rng.integers(5, 13), rng.uniform(3.4, 5.5)
    labels = class_labels(rng, count * count_between(rng, 40, 400), count, 25)
    row, column = np.divmod(np.arange(count), rng.integers(2, 5))
    centers = np.column_stack([row, column + one_of(rng, 0, 0, 0.5) * (row % 2)])
    centers = apart * (centers + rng.normal(0, one_of(rng, 0, 0.06), centers.shape))
    return _dressed(rng, centers[labels] + rng.normal(size=(len(labels), 2)), labels, 0.1)


def crossing_lines(rng: Generator) -> Scene:
    """Thin straight lines that run through each other."""
    count, turn = one_of(rng, 2, 2, 3, 4), rng.uniform(0, np.pi)
    size, width = count_between(rng, 60, 600), between(rng, 0.008, 0.06)
    parts = []
    for angle in turn + np.pi * (np.arange(count) + rng.uniform(-0.25, 0.25, count)) / count:
        along = one_of(rng, rng.uniform(-1, 1, size), rng.normal(0, 0.5, size))
        middle = rng.normal(0, one_of(rng, 0, 0.25), 2)
        parts.append(middle + _polar(along, np.full(size, angle)) + rng.normal(0, width, (size, 2)))
    return _dressed(rng, *stacked(parts), 0.1)

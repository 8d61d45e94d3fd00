"""Scenes in many columns, whose classes overlap and whose columns come as in real tables."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax

from .drawing import (
    Scene,
    between,
    class_labels,
    count_between,
    one_of,
    rotation,
    stacked,
    standardized,
    with_noise,
)


def _class_count(rng: Generator) -> int:
    return one_of(
        rng, 2, 3, count_between(rng, 2, 6), count_between(rng, 4, 12), count_between(rng, 4, 24)
    )


def _labels(rng: Generator, count: int) -> np.ndarray:
    most = one_of(rng, 600, 1000, 2500, 2500, 10_000)
    return class_labels(rng, max(count_between(rng, most / 12, most), 20 * count), count)


def centers_apart(rng: Generator, count: int, n_factors: int, apart: float) -> np.ndarray:
    """Return centers, often in families, whose nearest other is typically `apart` away."""
    centers = rng.normal(size=(count, n_factors))
    if count > 2 and rng.random() < 0.5:
        families = rng.integers(max(2, count // 2), size=count)
        centers += rng.normal(size=centers.shape)[families] * rng.uniform(0.5, 2)
    centers *= np.arange(1, n_factors + 1) ** -rng.uniform(0, 0.7)
    nearest = np.sort(cdist(centers, centers), axis=1)[:, 1]
    return centers * apart / np.median(nearest)


def _in_batches(rng: Generator, rows: np.ndarray, size: int) -> np.ndarray:
    """Make rows resemble a few others, as repeated measurements of one subject do."""
    own = rng.uniform(0.3, 0.8)
    leaders = rng.integers(max(len(rows) // size, min(len(rows), 8)), size=len(rows))
    return np.sqrt(1 - own**2) * rows[leaders] + own * rng.permutation(rows)


def _latent_classes(rng: Generator, labels: np.ndarray, n_factors: int, apart: float) -> np.ndarray:
    """Classes of unlike spread, bent, heavy-tailed, and with varieties of their own."""
    centers = centers_apart(rng, labels.max() + 1, n_factors, apart)
    tail, bend = one_of(rng, 4, 8, 20, 100), one_of(rng, 0, 0.2, 0.5)
    unlike, oblong, alike = rng.uniform(0, 0.45), rng.uniform(0.1, 0.7), rng.random()
    varied, batched = one_of(rng, 0, 0.3, 0.8), one_of(rng, 0, 0, 0, count_between(rng, 2, 25))

    def shape() -> np.ndarray:
        spreads = np.exp(rng.normal(size=n_factors) * oblong - oblong**2)
        turned = rotation(rng, n_factors)
        return turned.T * spreads @ turned

    rows, common = np.empty((len(labels), n_factors)), shape()
    for label, size in enumerate(np.bincount(labels)):
        own = rng.normal(size=(size, n_factors)) / np.sqrt(rng.chisquare(tail, (size, 1)) / tail)
        if rng.random() < varied:
            varieties = rng.normal(size=(count_between(rng, 2, 8), n_factors)) / n_factors**0.5
            shares = rng.dirichlet([2] * len(varieties))
            own = 0.8 * own + rng.choice(varieties, size, p=shares) * apart * rng.uniform(0.3, 0.6)
        if batched:
            own = _in_batches(rng, own, batched)
        own += (
            bend * (own[:, :1] ** 2 - 1).clip(max=6) * rng.normal(size=n_factors) / n_factors**0.5
        )
        own = own @ (alike * common + (1 - alike) * shape()) * np.exp(rng.normal() * unlike)
        rows[labels == label] = centers[label] + own
    if rng.random() < 0.4:  # a factor such as overall size or lighting, the same in all classes
        rows += rng.normal(size=(len(rows), 1)) * rotation(rng, n_factors)[0] * rng.uniform(1, 3)
    if rng.random() < 0.15:  # or one with two levels, such as sex or site
        rows += rng.integers(2, size=(len(rows), 1)) * rotation(rng, n_factors)[0] * apart / 2
    return rows


def _observed(rng: Generator, latent: np.ndarray, n_columns: int, noise: float) -> np.ndarray:
    """Return columns that each mix some of the factors, straight or through a saturating curve."""
    n_factors = latent.shape[1]
    loadings = rng.normal(size=(n_factors, n_columns))
    loadings *= rng.random(loadings.shape) < one_of(rng, 0.1, 0.3, 1)
    loadings[np.arange(n_columns) % n_factors, np.arange(n_columns)] += 1
    columns = standardized(latent @ loadings)
    if rng.random() < 0.3:
        columns = standardized(
            np.tanh(columns * rng.uniform(0.3, 1) + rng.normal(size=n_columns) * 0.7)
        )
    return columns + rng.normal(size=columns.shape) * noise * between(rng, 0.5, 2, n_columns)


def _as_recorded(rng: Generator, columns: np.ndarray, categories: float) -> pd.DataFrame:
    """Skew, floor, round or categorize some columns, and add a few unrelated categories."""
    skewed, floored, rounded = (
        one_of(rng, 0, 0.3, 0.9),
        one_of(rng, 0, 0, 0, 0.3),
        one_of(rng, 0, 0, 0.3, 1),
    )
    recorded = []
    for column in standardized(columns).T:
        if rng.random() < categories:
            recorded.append(_category(rng, column))
            continue
        if rng.random() < skewed:
            column = standardized(np.exp(column.clip(-5, 5) * rng.uniform(0.2, 1.2)))
        if rng.random() < floored:
            column = column.clip(np.quantile(column, rng.uniform(0.1, 0.85)))
        recorded.append((column * between(rng, 1, 5)).round() if rng.random() < rounded else column)
    for _ in range(one_of(rng, 0, 0, 0, 0, 1, 3)):
        recorded.append(_category(rng, rng.normal(size=len(columns))))
    return pd.DataFrame(dict(enumerate(recorded)))


def _category(rng: Generator, column: np.ndarray) -> np.ndarray:
    edges = np.quantile(column, np.sort(rng.uniform(0.08, 0.92, one_of(rng, 1, 1, 2, 4))))
    codes = np.searchsorted(edges, column)
    return codes if len(edges) == 1 and rng.random() < 0.5 else np.array(list("abcde"))[codes]


def measurements(rng: Generator) -> Scene:
    """The usual table: a few factors behind many columns, some of them unrelated."""
    labels, n_columns = _labels(rng, _class_count(rng)), count_between(rng, 4, 80)
    n_factors = count_between(rng, 2, min(n_columns, 25))
    latent = _latent_classes(rng, labels, n_factors, between(rng, 2.5, 9))
    columns = _observed(rng, latent, n_columns, between(rng, 0.04, 0.6))
    unrelated = np.flatnonzero(rng.random(n_columns - 2) < one_of(rng, 0, 0, 0.15, 0.4)) + 2
    columns[:, unrelated] = rng.normal(size=(len(labels), len(unrelated)))
    return Scene.of(_as_recorded(rng, columns, one_of(rng, 0, 0, 0, 0, 0.2, 0.5, 1)), labels)


def grades(rng: Generator) -> Scene:
    """Classes in a row or around a normal one, the later ones wider: stages, tiers, diagnoses."""
    count, n_columns = one_of(rng, 2, 2, 2, 3, 3, 4), count_between(rng, 3, 35)
    labels, n_factors = _labels(rng, count), count_between(rng, 2, min(n_columns, 12))
    labels = np.argsort(np.argsort(-np.bincount(labels)))[labels]
    spreads = np.append(1, between(rng, 1, one_of(rng, 1.1, 2, 3.5), count - 1))
    steps = rng.normal(size=(count, n_factors)) / n_factors**0.5 * one_of(rng, 0.2, 0.5, 3)
    steps[:, 0] += 1
    steps *= between(rng, 2, 5.5) / np.linalg.norm(steps, axis=1, keepdims=True)
    centers = (steps * (spreads + np.roll(spreads, 1))[:, None] / 2).cumsum(axis=0)
    tails = np.sqrt(rng.gamma(shape := one_of(rng, 2, 5, 50), 1 / shape, len(labels)))
    latent = (
        centers[labels]
        + rng.normal(size=(len(labels), n_factors)) * (spreads[labels] / tails)[:, None]
    )
    latent[:, 1:] += latent[:, :1] * one_of(rng, 0, 0.5)
    columns = _observed(rng, latent, n_columns, between(rng, 0.05, 0.5))
    return Scene.of(_as_recorded(rng, columns, one_of(rng, 0, 0, 0, 0.3)), labels)


def far_and_touching(rng: Generator) -> Scene:
    """One class far from the others, often a small one, must not hide that those differ too."""
    count, n_columns = one_of(rng, 2, 2, 3, 5), count_between(rng, 4, 20)
    labels = class_labels(rng, count * count_between(rng, 35, 300), count, 25)
    n_factors = count_between(rng, 2, min(n_columns, 6))
    near = _latent_classes(rng, labels, n_factors, between(rng, 3, 5.5))
    far = rng.normal(size=(max(int(len(labels) * between(rng, 0.02, 0.5)), 4), n_factors))
    way = one_of(rng, rotation(rng, n_factors)[0], np.linalg.svd(np.cov(near.T))[0][:, 0])
    far = far * between(rng, 0.4, 1) + way * ((near @ way).max() + between(rng, 3, 10))
    columns = _observed(rng, np.vstack([near, far]), n_columns, between(rng, 0.05, 0.35))
    return Scene.of(columns, np.append(labels, [count] * len(far)))


def sound_and_faulty(rng: Generator) -> Scene:
    """Sound cases keep to a narrow pattern, and the many faulty ones stray from it every way."""
    n_rows, n_columns = count_between(rng, 150, 1500), count_between(rng, 6, 50)
    labels = (rng.random(n_rows) < rng.uniform(0.25, 0.55)).astype(int)
    ways = rng.normal(size=(n_rows, n_ways := count_between(rng, 1, 4)))
    curves = np.sin(ways @ rng.normal(size=(n_ways, 6)) * between(rng, 0.3, 1) + rng.normal(size=6))
    sound = _observed(rng, curves, n_columns, between(rng, 0.1, 0.4))
    strays = rng.normal(size=sound.shape) * rng.lognormal(
        np.log(between(rng, 0.8, 2)), 0.4, (n_rows, 1)
    )
    faulty = sound * rng.uniform(0.3, 1) + strays + rng.normal(size=n_columns) * rng.uniform(0, 0.8)
    return Scene.of(np.where(labels[:, None], faulty, sound), labels)


def segments(rng: Generator) -> Scene:
    """Distinct kinds of customer, each with a usual choice in some categories, and exceptions."""
    count, n_columns = rng.integers(2, 7), count_between(rng, 2, 10)
    labels = class_labels(rng, count_between(rng, 200, 1500), count, 25)
    centers = centers_apart(rng, count, n_columns, between(rng, 5, 16))
    table = pd.DataFrame(centers[labels] + rng.normal(size=(len(labels), n_columns)))
    for position in range(rng.integers(1, 4)):
        choices = np.array(list("abcd"))[: rng.integers(2, 5)]
        loyal = rng.random(len(labels)) < rng.uniform(0.2, 0.9)
        usual, other = rng.choice(choices, count)[labels], rng.choice(choices, len(labels))
        table[n_columns + position] = np.where(loyal, usual, other)
    return Scene.of(table, labels)


def agreeing_categories(rng: Generator) -> Scene:
    """Kinds that show in several categories at once, beside numbers that show nothing."""
    labels = class_labels(rng, count_between(rng, 150, 1200), count := rng.integers(2, 6), 25)
    table = pd.DataFrame(rng.normal(size=(len(labels), count_between(rng, 1, 5))))
    choices, loyalty = np.array(list("abcde"))[:count], one_of(rng, 1, rng.uniform(0.8, 1))
    for _ in range(rng.integers(2, 6)):
        loyal, other = rng.random(len(labels)) < loyalty, rng.choice(choices, len(labels))
        table[table.shape[1]] = np.where(loyal, choices[labels], other)
    return Scene.of(table, labels)


def continuum(rng: Generator) -> Scene:
    """Classes that touch, seen through curved columns: areas, ratios and other derived measures."""
    count, n_factors = one_of(rng, 2, 3, 3, count_between(rng, 3, 10)), count_between(rng, 2, 7)
    labels = _labels(rng, count)
    latent = standardized(_latent_classes(rng, labels, n_factors, between(rng, 2.4, 5)))
    bent = latent @ rng.normal(size=(n_factors, 12)) / n_factors**0.5 + rng.normal(size=12)
    bent = one_of(rng, np.abs(bent), bent.clip(0), np.tanh(2 * bent), bent * np.roll(bent, 1, 1))
    factors = np.hstack([latent, standardized(bent) * between(rng, 0.2, 0.7)])
    n_columns = count_between(rng, 4, 50)
    columns = _observed(rng, factors, n_columns, between(rng, 0.03, 0.4))
    return Scene.of(_as_recorded(rng, columns, one_of(rng, 0, 0, 0, 0.2, 0.5)), labels)


def manifolds(rng: Generator) -> Scene:
    """Each class varies along a few curved directions, like handwriting or a turning object."""
    count, n_factors = count_between(rng, 3, 24), count_between(rng, 8, 30)
    labels, n_ways = _labels(rng, count), count_between(rng, 1, 6)
    latent = centers_apart(rng, count, n_factors, between(rng, 0.4, 1.8))[labels]
    common, alike = rng.normal(size=(12, n_factors)), rng.uniform(0, 0.7)
    pace, n_styles = between(rng, 0.5, 1.5), one_of(rng, 0, 0, 3, 10)
    for label, size in enumerate(np.bincount(labels)):
        ways = one_of(rng, rng.normal(size=(size, n_ways)), rng.uniform(-2, 2, (size, n_ways)))
        if n_styles:
            ways = 0.6 * ways + 0.8 * rng.choice(rng.normal(size=(n_styles, n_ways)), size)
        curves = np.sin(
            ways @ rng.normal(size=(n_ways, 12)) * pace / n_ways**0.5 + rng.uniform(0, 7, 12)
        )
        directions = alike * common + (1 - alike) * rng.normal(size=common.shape)
        latent[labels == label] += curves @ directions / (6 * n_factors) ** 0.5 * between(rng, 1, 2)
    n_columns = one_of(rng, count_between(rng, 10, 80), count_between(rng, 100, 250))
    return Scene.of(_observed(rng, latent, n_columns, between(rng, 0.05, 0.8)), labels)


def spheres(rng: Generator) -> Scene:
    """The textbook mixture: round groups, apart in all columns or in only one."""
    count, n_columns = _class_count(rng), count_between(rng, 4, 90)
    labels = _labels(rng, count)
    centers = centers_apart(
        rng, count, n_columns, one_of(rng, between(rng, 2.5, 8), between(rng, 4, 40))
    )
    if rng.random() < 0.2:
        centers = np.outer(np.arange(count), np.eye(n_columns)[0]) * between(rng, 3.5, 12)
    rows = rng.normal(size=(len(labels), n_columns))
    if rng.random() < 0.25:  # dense cores with long tails
        rows *= np.abs(rng.normal(size=(len(labels), 1))) ** rng.uniform(0.3, 1)
    spreads = np.exp(rng.normal(size=count) * one_of(rng, 0, 0, 0.3))
    rows = centers[labels] + rows * spreads[labels, None]
    return with_noise(rng, rows, labels, one_of(rng, 0, 0, 0, 0.02, 0.1))


def ellipsoids(rng: Generator) -> Scene:
    """Long, thin groups that point every way and pass close by each other."""
    count, n_columns = count_between(rng, 3, 110), count_between(rng, 5, 70)
    size = min(count_between(rng, 30, 350), 5000 // count)
    thin, room = between(rng, 0.03, 0.25), between(rng, 0.4, 2.5)
    parts = []
    for _ in range(count):
        n_rows, length = int(size * rng.uniform(0.2, 1.8)) + 8, between(rng, 0.6, 1.6)
        along = one_of(rng, rng.normal(size=(n_rows, 1)), rng.uniform(-2, 2, (n_rows, 1)))
        across = rng.normal(size=(n_rows, n_columns)) * thin * between(rng, 0.6, 1.6)
        start, direction = rng.normal(size=(2, n_columns))
        parts.append(room * start + length * along * direction + across)
    return Scene.of(*stacked(parts))


def subspaces(rng: Generator) -> Scene:
    """Each group is tight in some directions, and spread all over in the others."""
    count, n_columns = rng.integers(2, 7), count_between(rng, 3, 14)
    turned, tight, share = rng.random() < 0.35, between(rng, 0.008, 0.07), rng.uniform(0.3, 0.9)
    parts = []
    for size in np.bincount(class_labels(rng, count_between(rng, 200, 2200), count, 25)):
        rows = rng.uniform(-0.5, 0.5, (size, n_columns)) * one_of(rng, 1, 1, 0.6)
        held = rng.permutation(n_columns)[: max(rng.binomial(n_columns, share), 1)]
        rows[:, held] = rng.normal(rng.uniform(-0.4, 0.4, len(held)), tight, (size, len(held)))
        parts.append(rows @ rotation(rng, n_columns) if turned else rows)
    return with_noise(rng, *stacked(parts), one_of(rng, 0, 0, 0.05, 0.15))


def small_classes(rng: Generator) -> Scene:
    """Many classes of a few rows each, such as embeddings of faces."""
    count, n_columns = count_between(rng, 15, 120), count_between(rng, 8, 200)
    size = min(count_between(rng, 5, 60), 3500 // count)
    sizes = (size * rng.uniform(*one_of(rng, (1, 1), (0.4, 1.6)), count)).astype(int).clip(3)
    labels, n_factors = (
        np.repeat(np.arange(count), sizes),
        count_between(rng, n_columns / 2, n_columns),
    )
    centers = centers_apart(rng, count, n_factors, between(rng, 1, 2.5) * (3 + n_factors**0.5))
    spreads = np.exp(rng.normal(size=count) * one_of(rng, 0, 0.2))[labels, None]
    rows = centers[labels] + rng.normal(size=(len(labels), n_factors)) * spreads
    return Scene.of(rows @ rotation(rng, n_columns)[:n_factors], labels)


def wide_measurements(rng: Generator) -> Scene:
    """Hundreds of noisy columns, often on few rows: genes, pixels, spectra."""
    count = count_between(rng, 2, 14)
    labels = class_labels(rng, max(count_between(rng, 25, 1800), 10 * count), count, 5)
    latent = _latent_classes(rng, labels, count_between(rng, 4, 35), between(rng, 3, 11))
    columns = _observed(rng, latent, count_between(rng, 100, 400), between(rng, 0.2, 2.5))
    # Whatever else varies among the rows: a few strong causes and many weak ones.
    causes = rng.normal(size=(len(labels), 60)) * np.arange(1, 61) ** -rng.uniform(0.5, 1.2)
    columns += causes @ rng.normal(size=(60, columns.shape[1])) * one_of(rng, 0, 0.3, 0.6)
    if rng.random() < 0.3:
        columns = rng.poisson(
            np.exp(standardized(columns).clip(max=4) + rng.normal(size=columns.shape[1]))
        )
    return Scene.of(columns, labels)


def warped(rng: Generator) -> Scene:
    """Pictures or curves: each is its class's pattern, bent, shifted and lit in its own way."""
    count = count_between(rng, 2, 20)
    labels = class_labels(rng, max(count_between(rng, 100, 2200), 20 * count), count)
    shape = one_of(rng, (count_between(rng, 100, 200),), *[(rng.integers(10, 15),) * 2] * 2)
    grain = shape[0] / between(rng, 8, 14) / (3 - len(shape))

    def smooth(number: int, width: float) -> np.ndarray:
        fields = gaussian_filter(rng.normal(size=(number, *shape)), (0, *[width] * len(shape)))
        return fields / fields.std()

    n_styles = one_of(rng, 1, 1, 2, 4)
    patterns = smooth(count, grain) + smooth(count, grain)[rng.integers(count, size=count) // 2]
    patterns = patterns.repeat(n_styles, axis=0) + smooth(count * n_styles, grain) * rng.random()
    patterns += smooth(1, grain) * rng.uniform(0, 2.5)
    bend, stiffness = grain * between(rng, 0.5, 1.4), grain * between(rng, 1.5, 4)
    places = [axis + bend * smooth(len(labels), stiffness) for axis in np.indices(shape)]
    own = labels * n_styles + rng.integers(n_styles, size=len(labels))
    own = np.broadcast_to(own, places[0].T.shape).T
    rows = map_coordinates(patterns, [own, *places], order=1, mode="nearest") / patterns.std()
    rows += smooth(len(labels), stiffness) * between(rng, 0.1, 0.6)
    rows = one_of(rng, rows, expit(3 * rows - 1) * 3).reshape(len(labels), -1)
    return Scene.of(rows + rng.normal(size=rows.shape) * between(rng, 0.05, 0.6), labels)


def word_counts(rng: Generator) -> Scene:
    """Texts or baskets: each class has its own words, and topics within it."""
    count, n_words = count_between(rng, 2, 10), count_between(rng, 100, 700)
    labels, n_topics = _labels(rng, count), one_of(rng, 1, 3, 6, 12)

    def favored(*shape: int) -> np.ndarray:
        return rng.normal(size=(*shape, n_words)) ** 2 / 2

    usual = -np.log(np.arange(n_words) + 10) * rng.uniform(0.3, 1)
    tastes = favored(count, 1) * between(rng, 0.7, 1.4) + favored(count, n_topics) * between(
        rng, 0.4, 1.1
    )
    topics = softmax(usual + tastes.clip(max=4.5), axis=2).reshape(-1, n_words)
    own = np.repeat(np.eye(count), n_topics, axis=1)[labels]
    mix = (
        rng.gamma(own * between(rng, 0.5, 3) / n_topics + between(rng, 0.03, 0.4) / len(topics))
        + 1e-9
    )
    lengths = between(rng, 15, 120) * rng.lognormal(0, 0.5, (len(labels), 1))
    counts = rng.poisson(mix / mix.sum(axis=1, keepdims=True) @ topics * lengths)
    return Scene.of(counts.clip(max=one_of(rng, 1, 100, 100)), labels)


def stories(rng: Generator) -> Scene:
    """Articles in a few fields. Each tells one of its field's stories, in that story's words."""
    count, n_words = count_between(rng, 2, 8), count_between(rng, 400, 900)
    labels = class_labels(rng, count_between(rng, 300, 3000), count)
    n_stories, own = count_between(rng, 4, 25), rng.uniform(0.2, 0.5)
    fields = rng.dirichlet(np.full(n_words, 0.15), count)
    plots = rng.dirichlet(np.full(n_words, 0.03), (count, n_stories))
    common = 1 / (np.arange(n_words) + 10)
    told = rng.choice(n_stories, len(labels), p=rng.dirichlet(np.ones(n_stories)))
    topical = rng.beta(3, rng.uniform(2, 5), (len(labels), 1))
    focus = rng.beta(3 * own, 3 * (1 - own), (len(labels), 1))
    field = np.where(rng.random(len(labels)) < 0.1, rng.permutation(labels), labels)
    words = focus * plots[labels, told] + (1 - focus) * (fields[labels] + fields[field]) / 2
    words = topical * words + (1 - topical) * common / common.sum()
    lengths = between(rng, 25, 120) * rng.lognormal(0, 0.5, (len(labels), 1))
    return Scene.of(rng.poisson(words * lengths), labels)


def answers(rng: Generator) -> Scene:
    """A questionnaire with ratings, ticks or choices, answered by a few kinds of people."""
    count, n_columns = count_between(rng, 2, 7), count_between(rng, 5, 60)
    labels = class_labels(rng, max(count_between(rng, 80, 1500), 25 * count), count)
    leanings = centers_apart(rng, count, n_columns, between(rng, 3, 8))[labels]
    leanings += rng.normal(size=leanings.shape) + rng.normal(size=(len(labels), 1)) * rng.uniform(
        0, 0.5
    )
    return Scene.of(_answered(rng, leanings), labels)


def _answered(rng: Generator, leanings: np.ndarray) -> np.ndarray | pd.DataFrame:
    kind = one_of(rng, "ratings", "ratings", "ticks", "choices")
    if kind == "choices":
        return pd.DataFrame(dict(enumerate(_category(rng, column) for column in leanings.T)))
    levels = 2 if kind == "ticks" else one_of(rng, 5, 5, 7, 10)
    shifted = standardized(leanings) + rng.normal(0, 0.6, leanings.shape[1])
    return np.floor(levels * expit(1.3 * shifted))


def repeated_rows(rng: Generator) -> Scene:
    """A few distinct rows, each much repeated."""
    count, n_columns = count_between(rng, 2, 20), count_between(rng, 1, 12)
    labels = class_labels(rng, count * count_between(rng, 10, 300), count)
    return Scene.of(rng.normal(size=(count, n_columns))[labels], labels)


def few_rows(rng: Generator) -> Scene:
    """A table small enough to type."""
    count, n_columns = one_of(rng, 1, 2, 2, 3, 3, 4), one_of(rng, 1, 2, 2, 2, 3, 5, 10)
    labels = class_labels(rng, count * count_between(rng, 3, 25), count, 3)
    centers = centers_apart(rng, count + 1, n_columns, between(rng, 6, 16))
    return Scene.of(centers[labels] + rng.normal(size=(len(labels), n_columns)), labels)


def amounts(rng: Generator) -> Scene:
    """A few columns of money or counts with long tails: mostly one cloud, sometimes tiers."""
    count, n_columns = one_of(rng, 1, 1, 1, 1, 2, 3), rng.integers(2, 7)
    labels = class_labels(rng, count_between(rng, 80, 1200), count, 15)
    shared = rng.normal(size=(len(labels), 1)) * one_of(rng, 0, rng.uniform(0.3, 2))
    logs = standardized(shared + rng.normal(size=(len(labels), n_columns)))
    logs += centers_apart(rng, count + 1, n_columns, between(rng, 4, 8))[labels]
    return Scene.of(np.exp(standardized(logs) * rng.uniform(0.5, 1.6, n_columns)), labels)


def tiers(rng: Generator) -> Scene:
    """Amounts in tiers, of which the lowest may be nothing at all, beside unrelated columns."""
    labels = class_labels(rng, count_between(rng, 150, 1200), rng.integers(2, 5), 25)
    labels = np.argsort(np.argsort(-np.bincount(labels)))[labels]
    spread = rng.uniform(0.15, 0.45)
    spent = np.exp(rng.normal(labels * spread * between(rng, 6, 12), spread))
    spent[labels == 0] *= one_of(rng, 0, 0, 1)
    others = rng.normal(size=(len(labels), one_of(rng, 1, 1, 2)))
    return Scene.of(np.column_stack([spent, others]), labels)


def amounts_with_zeros(rng: Generator) -> Scene:
    """One cloud of amounts, many of them zero: at random, or where they would be small."""
    shape = count_between(rng, 150, 1500), rng.integers(2, 9)
    shared = rng.normal(size=(shape[0], 1)) * one_of(rng, 0, rng.uniform(0.3, 1.5))
    logs = standardized(shared + rng.normal(size=shape))
    spent = np.exp(logs * rng.uniform(0.6, 1.5, shape[1]))
    wanted = one_of(rng, logs, rng.normal(size=shape))
    return Scene.whole(spent * (wanted > rng.uniform(-1.3, 0.1, shape[1])))


def plain_table(rng: Generator) -> Scene:
    """One cloud in many columns, be they correlated, skewed, flat, rounded or categorical."""
    shape = (
        count_between(rng, 60, one_of(rng, 2000, 2000, 10_000)),
        one_of(rng, *[count_between(rng, 4, 40)] * 5, 150),
    )
    kind = one_of(rng, "independent", "independent", "factors", "factors", "answers")
    if kind == "independent":
        draw = one_of(
            rng, rng.normal, rng.normal, rng.uniform, rng.uniform, rng.exponential, rng.lognormal
        )
        return Scene.whole(draw(size=shape))
    n_factors = count_between(rng, 1, shape[1])
    columns = rng.normal(size=(shape[0], n_factors)) @ rng.normal(size=(n_factors, shape[1]))
    columns = standardized(columns) + rng.normal(size=shape) * between(rng, 0.3, 2)
    if kind == "answers":
        return Scene.whole(_answered(rng, columns + rng.normal(size=shape)))
    return Scene.whole(_as_recorded(rng, columns, 0))

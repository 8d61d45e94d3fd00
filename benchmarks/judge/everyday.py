"""Scenes of ordinary tables: few rows, whole numbers, answers, experiments and blanks."""

from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import softmax

from . import shapes, tables
from .drawing import NOISE, Scene, between, class_labels, count_between, one_of, standardized


def _drawn(rng: Generator, chances: np.ndarray) -> np.ndarray:
    """Draw a category for each row of chances."""
    codes = (rng.random((len(chances), 1)) > chances.cumsum(axis=1)).sum(axis=1)
    return np.array(list("abcdefghijklm"))[codes]


def _unrelated(rng: Generator, n_rows: int) -> np.ndarray:
    chances = rng.dirichlet([one_of(rng, 1, 3, 30)] * one_of(rng, 2, 2, 2, 3, 4, 5, 8))
    return _drawn(rng, np.tile(chances, (n_rows, 1)))


def _with_unrelated(rng: Generator, scene: Scene, count: int) -> Scene:
    extra = {f"extra{i}": _unrelated(rng, len(scene.table)) for i in range(count)}
    return Scene(scene.table.assign(**extra), scene.labelings)


def small_table(rng: Generator) -> Scene:
    """From 8 to 60 rows, often of whole numbers and with a category or two; mostly one cloud."""
    count, n_columns = one_of(rng, 1, 1, 1, 2, 2, 3), one_of(rng, 1, 1, 2, 2, 3, 4, 6, 10)
    labels = class_labels(rng, max(count_between(rng, 8, 60), 5 * count), count, 4)
    rows = rng.normal(size=(len(labels), n_columns))
    rows += rng.normal(size=(len(labels), 1)) * one_of(rng, 0, 0, rng.uniform(0.5, 3))
    rows = (
        standardized(rows)
        + tables.centers_apart(rng, count + 1, n_columns, between(rng, 5, 12))[labels]
    )
    if count == 1:
        rows = one_of(rng, rows, rows, np.exp(standardized(rows) * rng.uniform(0.3, 1)))
    if rng.random() < 0.5:
        rows = (rows * between(rng, 1, 8)).round()
    return _with_unrelated(rng, Scene.of(rows, labels), one_of(rng, 0, 0, 1, 2, 3))


def whole_numbers(rng: Generator) -> Scene:
    """Scores and counts. Their lattice has gaps everywhere, which are no boundaries."""
    count, n_columns = one_of(rng, 1, 1, 2, 3), one_of(rng, 1, 2, 2, 3, 4, 5)
    labels = class_labels(rng, count * count_between(rng, 30, 900), count, 12)
    rows = rng.normal(size=(len(labels), n_columns))
    rows += rng.normal(size=(len(labels), 1)) * one_of(rng, 0, rng.uniform(0, 1.5))
    rows = (
        standardized(rows)
        + tables.centers_apart(rng, count + 1, n_columns, between(rng, 4.5, 10))[labels]
    )
    fineness = between(rng, 0.7, one_of(rng, 2, 12), n_columns)
    if count == 1 and rng.random() < 0.3:
        return Scene.whole(rng.poisson(np.exp(0.4 * standardized(rows)) * fineness))
    return Scene.of((rows * fineness).round(), labels)


def experiment(rng: Generator) -> Scene:
    """Every combination of a few factors, with responses. Only a large effect makes groups."""
    sizes = [one_of(rng, 2, 2, 3, 4, 6, 10) for _ in range(rng.integers(2, 5))]
    design = np.array(list(product(*map(range, sizes))))[:3000]
    design = np.tile(
        design, (max(one_of(rng, 1, 1, 3, 8) * (len(design) < 300), 16 // len(design) + 1), 1)
    )
    effects = sum(
        rng.normal(size=size)[column] for size, column in zip(sizes, design.T, strict=True)
    )
    responses = rng.normal(size=(len(design), rng.integers(1, 4)))
    responses += standardized(effects)[:, None] * one_of(rng, 0, 0.5, 1)
    labels = np.zeros(len(design), dtype=int)
    if sizes[0] <= 4 and rng.random() < 0.35:
        labels = design[:, 0]
        responses += labels[:, None] * between(rng, 5, 10)
    factors = {
        f"factor{i}": one_of(rng, column, np.array(list("abcdefghij"))[column])
        for i, column in enumerate(design.T)
    }
    return Scene.of(pd.DataFrame(responses).assign(**factors), labels)


def independent_answers(rng: Generator) -> Scene:
    """Categories that have nothing to do with each other, perhaps beside a number or two."""
    n_rows, n_answers = count_between(rng, 30, 2500), count_between(rng, 2, 14)
    cloud = Scene.whole(rng.normal(size=(n_rows, one_of(rng, 0, 0, 0, 1, 3, 6))))
    if rng.random() < 0.3:
        flags = rng.random((n_rows, n_answers)) < rng.uniform(0.15, 0.85, n_answers)
        return Scene.whole(np.hstack([cloud.table, flags]))
    return _with_unrelated(rng, cloud, n_answers)


def latent_classes(rng: Generator) -> Scene:
    """Kinds of people or patients, each of which shows a little in many answers and numbers."""
    count, n_answers = one_of(rng, 2, 2, 2, 3, 3, 4, 6), count_between(rng, 4, 22)
    labels = class_labels(rng, max(count_between(rng, 90, 2000), 35 * count), count, 20)
    n_numbers = one_of(rng, 0, 0, 2, count_between(rng, 2, 9), count_between(rng, 2, 9))
    strength = between(rng, 2.8, 7.5) / (n_answers + n_numbers) ** 0.5
    # Whatever else the answers share within a class.
    trait = rng.normal(size=(len(labels), 1)) * one_of(rng, 0, 0.3, 0.7)
    columns = []
    for _ in range(n_answers):
        width = one_of(rng, 2, 2, 2, 3, 4, 5)
        own = rng.normal(size=(count, width)) * strength * between(rng, 0.4, 1.8)
        leanings = own[labels] + rng.normal(0, 0.7, width) + trait * rng.normal(size=width)
        columns.append(_drawn(rng, softmax(leanings, axis=1)))
    for _ in range(n_numbers):
        values = rng.normal(size=len(labels)) + trait[:, 0] * rng.normal()
        values += rng.normal(size=count)[labels] * strength * 0.7
        columns.append(one_of(rng, values, values, np.exp(values / 2), values.clip(0)))
    scene = Scene.of(pd.DataFrame(dict(enumerate(columns))), labels)
    return Scene(
        scene.table.mask(rng.random(scene.table.shape) < one_of(rng, 0, 0, 0.05)), [labels]
    )


def with_oddities(rng: Generator) -> Scene:
    """A few rows that are nearly alike, or stray, make no cluster of their own."""
    scene = one_of(rng, tables.plain_table, tables.plain_table, tables.answers, tables.grades)(rng)
    table, labels = scene.table.copy(), scene.labelings[0].copy()
    count = count_between(rng, 1, min(9, max(2, len(table) / 50)))
    odd, numeric = rng.choice(len(table), count, replace=False), table.select_dtypes("float")
    values, spreads = numeric.to_numpy(copy=True), numeric.std().to_numpy()
    if rng.random() < 0.6:  # such as people who give one answer to everything
        values[odd] = one_of(rng, values.min(axis=0), values.max(axis=0), values[odd[0]])
        swapped = rng.random(values[odd].shape) < 0.08
        values[odd] = np.where(swapped, rng.permutation(numeric.to_numpy())[:count], values[odd])
    else:
        values[odd] += rng.normal(size=values[odd].shape) * spreads * between(rng, 1.5, 4)
    table[numeric.columns] = values
    if labels.max():
        labels[odd] = NOISE
    return Scene(table, [labels])


def flat_rate(rng: Generator) -> Scene:
    """A dozen or more rows with the very same large values are a group, beside the usual ones."""
    scene = one_of(rng, shapes.plain_shape, whole_numbers, whole_numbers)(rng)
    rows, labels = scene.table.to_numpy(float)[:4000], scene.labelings[0][:4000]
    if rng.random() < 0.5:
        rows = (rows / (rows.std(axis=0) + 1e-9) * between(rng, 3, 15)).round()
    size = max(10, int(len(rows) * between(rng, 0.01, 0.3)))
    flat = rows.max(axis=0) + np.ptp(rows, axis=0) * between(rng, 1, 30)
    return Scene.of(np.vstack([rows, [flat] * size]), np.append(labels, [labels.max() + 1] * size))

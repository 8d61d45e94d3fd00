"""Find when another view should be taken unasked: python -m benchmarks.judge.views"""

import zlib
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.random import Generator
from scipy.special import softmax

from orangecontrib.density.algorithms.survey import Fit, Survey
from orangecontrib.density.core.scores.external_scores import adjusted_rand
from orangecontrib.density.preprocess.frames import sheet_of_frame
from orangecontrib.density.preprocess.prepared import Prepared

from . import everyday, tables
from .drawing import Scene, between, class_labels, count_between, one_of


def _labels(rng: Generator) -> np.ndarray:
    count = rng.integers(2, 5)
    return class_labels(rng, count * count_between(rng, 40, 200), count, 25)


def seasons(rng: Generator) -> Scene:
    """Curves that peak at different times, at any volume."""
    labels, steps = _labels(rng), np.linspace(0, 1, count_between(rng, 6, 36), endpoint=False)
    peaks = (np.arange(labels.max() + 1) / (labels.max() + 1) + rng.random())[labels, None]
    logs = between(rng, 0.2, 0.8) * np.cos(2 * np.pi * (steps - peaks))
    logs += rng.normal(0, between(rng, 0.04, 0.2), logs.shape)
    return Scene.of(np.exp(logs + rng.normal(5, between(rng, 0.5, 1.3), (len(logs), 1))), labels)


def shares_by_size(rng: Generator) -> Scene:
    """Counts that all grow with the size of their unit."""
    labels, n_columns = _labels(rng), rng.integers(4, 10)
    leanings = rng.normal(size=(labels.max() + 1, n_columns))[labels] * between(rng, 0.3, 0.8)
    shares = softmax(leanings + rng.normal(0, 0.1, leanings.shape), axis=1)
    sizes = rng.lognormal(7, between(rng, 0.6, 1.3), (len(labels), 1))
    return Scene.of(rng.poisson(shares * sizes), labels)


def rating_styles(rng: Generator) -> Scene:
    """Each person rates high or low throughout."""
    labels, n_columns = _labels(rng), count_between(rng, 8, 25)
    tastes = rng.normal(size=(labels.max() + 1, n_columns))[labels] * between(rng, 0.5, 1)
    levels = rng.normal(4, between(rng, 0.8, 1.4), (len(labels), 1))
    return Scene.of((levels + tastes + rng.normal(0, 0.6, tastes.shape)).round().clip(1, 7), labels)


def among_noise(rng: Generator) -> Scene:
    """A few columns with groups among many without."""
    labels, n_telling = _labels(rng), one_of(rng, 1, 2, 2, 3)
    telling = tables.centers_apart(rng, labels.max() + 1, n_telling, between(rng, 5, 10))[labels]
    noise = one_of(rng, rng.normal, rng.uniform)(size=(len(labels), count_between(rng, 8, 50)))
    return Scene.of(np.hstack([telling + rng.normal(size=telling.shape), noise]), labels)


def before_and_after(rng: Generator) -> Scene:
    """The groups lie in the difference between two measurements."""
    labels = _labels(rng)
    before = one_of(rng, rng.normal, rng.uniform)(size=len(labels)) * between(rng, 100, 1000)
    change = labels * between(rng, 5, 10) + rng.normal(size=len(labels))
    return Scene.of(np.column_stack([before, before + change]), labels)


#: Most tables need no other view, and some have a column with a valley that means nothing.
KINDS = {
    **dict.fromkeys([seasons, shares_by_size, rating_styles, among_noise, before_and_after], 12),
    **dict.fromkeys([tables.measurements, tables.grades, tables.continuum, tables.amounts], 30),
    **dict.fromkeys([tables.plain_table, tables.amounts_with_zeros, everyday.latent_classes], 20),
    **dict.fromkeys([everyday.small_table, everyday.experiment, tables.far_and_touching], 15),
}


def tried(draw, number: int) -> dict[str, object]:
    scene = draw(np.random.default_rng([zlib.crc32(draw.__name__.encode()), 10**6 + number]))
    kept = np.arange(len(scene.table))[:: 1 + len(scene.table) // 1_500]
    survey = Survey(Prepared.of(sheet_of_frame(scene.table.iloc[kept])))

    def score(fit: Fit) -> float:
        truths = (labels[kept][fit.rows] for labels in scene.labelings)
        return max(adjusted_rand(truth, fit.model.labels_) for truth in truths)

    usual, rival = survey.usual[-1], survey.rival
    trials = list(survey.trials_of(rival)) if rival else [None]
    return {
        "kind": draw.__name__,
        "support": usual.support,
        "all columns": score(usual),
        "other support": min(fit.support if fit else 0 for fit in trials),
        "other": score(survey.fit(rival.view) if rival else usual),
        "chosen": score(survey.automatic),
    }


def main() -> None:
    jobs = (delayed(tried)(draw, i) for draw, count in KINDS.items() for i in range(count))
    table = pd.DataFrame(Parallel(-1)(jobs))

    def mean_score(least: float, doubt: float) -> float:
        is_taken = table["other support"] >= np.maximum(least, 1 - doubt * (1 - table.support))
        return table.other.where(is_taken, table["all columns"]).mean()

    grid = product([0.5, 0.6, 0.7, 0.8, 0.9], [0.2, 0.35, 0.5, 0.65, 0.8])
    means = pd.Series({pair: mean_score(*pair) for pair in grid})
    print("Mean ARI by least support (rows) and most doubt:", means.unstack().round(3), sep="\n")
    print(table.groupby("kind", sort=False)[["all columns", "chosen"]].mean().round(2))


if __name__ == "__main__":
    main()

"""What do answers gain over Auto Cluster? python -m benchmarks.guided [FOLDER ...]"""

import sys
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.semi_supervised import LabelSpreading

from orangecontrib.density import AutoPreprocessor, GuidedCluster
from orangecontrib.density.core.parallel import serial_blas

from .labelled import LabelledSet, load_folder

ANSWERS = (0, 1, 2, 3, 5, 10, 20, 40)
MOST_ROWS = 3_000
Taught = tuple[list[int], GuidedCluster]  # with the rows that it was told


def taught(
    model: GuidedCluster, truth: np.ndarray, order: np.ndarray | None = None, errs: bool = False
) -> Iterator[Taught]:
    """Answer its questions, or the rows in `order`. If `errs`, answers 5, 15, ... are wrong."""
    rng, rows = np.random.default_rng(0), list[int]()
    for count in range(ANSWERS[-1] + 1):
        if count in ANSWERS:
            yield rows, model
        if (row := model.next_row_ if order is None else order[count]) is not None:
            slip = rng.integers(1, truth.max() + 1) if errs and count % 10 == 4 else 0
            rows, model = (
                [*rows, row],
                model.with_answer(row, (truth[row] + slip) % (truth.max() + 1)),
            )


def regression(x: np.ndarray, truth: np.ndarray, order: np.ndarray) -> Iterator[np.ndarray]:
    """Logistic regression that asks about its least sure row, once it knows two groups."""
    rows, chances = list[int](), np.ones((len(x), 1))
    for count in range(ANSWERS[-1] + 1):
        if len(set(truth[rows])) > 1:
            chances = LogisticRegression(C=0.5).fit(x[rows], truth[rows]).predict_proba(x)
        if count in ANSWERS:
            yield chances.argmax(axis=1)
        leads = np.ptp(np.sort(chances, axis=1)[:, -2:], axis=1)
        leads[rows] = np.inf
        rows.append(order[leads[order].argmin()])


def spreading(x: np.ndarray, truth: np.ndarray, order: np.ndarray) -> Iterator[np.ndarray]:
    for count in ANSWERS:
        known = np.where(np.isin(np.arange(len(x)), order[:count]), truth, -1)
        model = LabelSpreading("knn", n_neighbors=10, alpha=0.9)
        yield model.fit(x, known).transduction_ if count else known


def curves(data: LabelledSet) -> pd.DataFrame:
    kept = np.sort(np.random.default_rng(0).permutation(len(data.labels))[:MOST_ROWS])
    kept = kept[data.labels[kept] >= 0]
    frame, truth = data.features.iloc[kept], data.labels[kept]
    order, start = np.random.default_rng(1).permutation(len(kept)), GuidedCluster().fit(frame)
    order = order[start.labels_[order] >= 0]
    x = np.asarray(AutoPreprocessor().fit_transform(frame))
    x = (x - x.mean(axis=0)) / np.sqrt(x.var(axis=0).mean())
    asked = list(taught(start, truth))
    labelings = {
        "Guided Cluster": [model.labels_ for _, model in asked],
        "one answer in ten wrong": [model.labels_ for _, model in taught(start, truth, errs=True)],
        "random rows": [model.labels_ for _, model in taught(start, truth, order)],
        "Logistic regression, least sure rows": regression(x, truth, order),
        "Label spreading, random rows": spreading(x, truth, order),
    }
    scores = {
        name: [adjusted_rand_score(truth, labels) for labels in curve]
        for name, curve in labelings.items()
    }
    others = [
        [np.delete(values, rows) for values in (truth, model.labels_, model.confidence_)]
        for rows, model in asked
    ]
    scores["answered rows left out"] = [adjusted_rand_score(*each[:2]) for each in others]
    scores["their mean confidence"] = [confidence.mean() for *_, confidence in others]
    scores["their share in the right group"] = [
        np.mean((true == found) & np.isin(found, truth[rows]))
        for (true, found, _), (rows, _) in zip(others, asked, strict=True)
    ]
    return pd.DataFrame.from_dict(scores, "index", columns=ANSWERS)


@serial_blas()
def main() -> None:
    warnings.simplefilter("ignore")
    for folder in sys.argv[1:] or ["real", "tables", "wide"]:
        means = pd.concat(map(curves, load_folder(folder))).groupby(level=0, sort=False).mean()
        print(f"{folder}: mean ARI by number of answers")
        print(means.round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()

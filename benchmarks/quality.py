"""Score every estimator beside its peers on the labelled sets: python -m benchmarks.quality"""

import argparse
import warnings
from collections.abc import Callable, Iterable

import fast_hdbscan
import genieclust
import numpy as np
import pandas as pd
from sklearn.base import ClusterMixin
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import roc_auc_score, silhouette_score

from orangecontrib import density
from orangecontrib.density.core.scores.contingency import count_pairs

from .labelled import FOLDER, LabelledSet, load_folder

Method = Callable[[LabelledSet], float]

CONFIDENCE_BANDS = (0, 0.5, 0.8, 0.95, 1)


def kept_aside(sets: list[LabelledSet]) -> list[str]:
    """Every third set by name. doc/quality.md says how far AutoCluster was built without them."""
    return [data.name for data in sets[2::3]]


def k_means(n_clusters: int) -> KMeans:
    return KMeans(n_clusters, n_init=10, random_state=0)


def k_means_by_silhouette(data: LabelledSet) -> float:
    rows = data.scaled
    tried = [k_means(count).fit_predict(rows) for count in range(2, 9)]
    sample = {"sample_size": 5_000, "random_state": 0}
    return data.score(max(tried, key=lambda labels: silhouette_score(rows, labels, **sample)))


def unaided(make: Callable[[], ClusterMixin]) -> Method:
    # fast_hdbscan refuses arrays that are stored by column.
    return lambda data: data.score(make().fit_predict(np.ascontiguousarray(data.scaled)))


def told_the_count(make: Callable[[int], ClusterMixin]) -> Method:
    """A set with several labelings is tried with the count of each."""

    def score(data: LabelledSet) -> float:
        counts = {int(labels.max()) + 1 for labels in data.labelings}
        return max(data.score(make(count).fit_predict(data.scaled)) for count in counts)

    return score


def methods() -> dict[str, dict[str, Method]]:
    ours = {name: getattr(density, name) for name in density.__all__}
    counted = {name: kind for name, kind in ours.items() if "n_clusters" in kind().get_params()}
    counted |= {"Genie": genieclust.Genie, "k-means": k_means}
    return {
        "with default settings": {
            **{name: unaided(kind) for name, kind in ours.items()},
            "fast_hdbscan": unaided(fast_hdbscan.HDBSCAN),
            "sklearn-HDBSCAN": unaided(HDBSCAN),
            "k-means": k_means_by_silhouette,
        },
        "told the count": {name: told_the_count(make) for name, make in counted.items()},
    }


def score_table(sets: list[LabelledSet], chosen: dict[str, Method]) -> pd.DataFrame:
    """Return the ARI of each method on each set. A failure is NaN, and 0 in the means."""

    def attempt(name: str, data: LabelledSet) -> float:
        try:
            return chosen[name](data)
        except Exception as error:
            print(f"{name} failed on {data.name}: {error!r}\n")
            return np.nan

    table = pd.DataFrame({name: {d.name: attempt(name, d) for d in sets} for name in chosen})
    scores = table.fillna(0)
    table.loc["mean"] = scores.mean()
    table.loc["mean, kept aside"] = scores.loc[kept_aside(sets)].mean()
    return table


def confidence_table(sets: list[LabelledSet]) -> tuple[pd.DataFrame, float]:
    """Return AutoCluster's error rate by confidence, and the mean AUC of the sets with errors.

    A row is an error when its class is not the most common one in its cluster.
    """
    parts = []
    for data in sets:
        fitted = density.AutoCluster().fit(data.scaled)
        labels = max(data.labelings, key=lambda labels: _score_of(data, labels, fitted.labels_))
        known = labels >= 0
        found, classes = fitted.labels_[known], labels[known]
        wrong = count_pairs(found, classes).argmax(axis=1)[found] != classes
        parts.append(pd.DataFrame({"confidence": fitted.confidence_[known], "wrong": wrong}))
    rows = pd.concat(parts)
    bands = rows.wrong.groupby(pd.cut(rows.confidence, CONFIDENCE_BANDS, include_lowest=True))
    table = pd.DataFrame({"share of rows": bands.size() / len(rows), "error rate": bands.mean()})
    areas = [roc_auc_score(part.wrong, -part.confidence) for part in parts if part.wrong.any()]
    return table, float(np.mean(areas))


def _score_of(data: LabelledSet, labels: np.ndarray, found: np.ndarray) -> float:
    return LabelledSet(data.name, data.raw, [labels], data.features).score(found)


def markdown(table: pd.DataFrame) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    text = table.map(lambda value: "failed" if np.isnan(value) else f"{value:.3f}")
    body = "".join(line([str(name), *cells]) for name, cells in text.iterrows())
    return line(["", *table.columns]) + line(["---"] * (1 + len(table.columns))) + body


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folders", nargs="+", default=["shapes", "real"])
    parser.add_argument("--methods", nargs="+", help="names as in the tables; by default all")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for folder in options.folders:
        if not (sets := load_folder(folder)):
            parser.error(f"{FOLDER / folder} holds no sets; point DENSITY_DATA at the data.")
        for title, every in methods().items():
            if chosen := {name: every[name] for name in options.methods or every if name in every}:
                print(f"### {folder}, {title}\n")
                print(markdown(score_table(sets, chosen)), flush=True)
        if "AutoCluster" in (options.methods or density.__all__):
            table, area = confidence_table(sets)
            print(f"### {folder}, AutoCluster's confidence (mean AUC {area:.2f})\n")
            print(markdown(table))


if __name__ == "__main__":
    main()

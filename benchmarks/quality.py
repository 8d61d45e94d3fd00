"""Score the estimators beside their peers on the labelled sets: python -m benchmarks.quality"""

import argparse
import warnings
from collections.abc import Callable, Iterable, Iterator

import fast_hdbscan
import genieclust
import numpy as np
import pandas as pd
from sklearn.base import ClusterMixin
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from orangecontrib import density
from orangecontrib.density.preprocess.options import DEFAULTS, FeatureOptions
from orangecontrib.density.tables.dataset import Dataset

from . import auto_cluster
from .labelled import FOLDER, LabelledSet, as_the_widget, labels_in, load_folder

#: Gives the labels of a dataset's rows: first unaided, then for each given count.
Method = Callable[[Dataset, list[int]], Iterator[np.ndarray | None]]

FOLDERS = ("shapes", "synthetic", "real", "tables", "wide")


def ours(name: str) -> Method:
    def run(dataset: Dataset, counts: list[int]) -> Iterator[np.ndarray | None]:
        fitted = getattr(density, name)().fit_points(dataset.points)
        told = (fitted.relabel(n_clusters=n) for n in counts if fitted.takes("n_clusters"))
        yield from (dataset.spread(each.labels_, -1) for each in (fitted, *told))

    return run


def peer(
    unaided: Callable[[np.ndarray], np.ndarray] | None, told: Callable[[int], ClusterMixin] | None
) -> Method:
    def run(dataset: Dataset, counts: list[int]) -> Iterator[np.ndarray | None]:
        rows = dataset.points.values[dataset.points.of_row]
        yield dataset.spread(unaided(rows), -1) if unaided else None
        if told:
            yield from (dataset.spread(told(count).fit_predict(rows), -1) for count in counts)

    return run


def k_means(n_clusters: int) -> KMeans:
    return KMeans(n_clusters, n_init=10, random_state=0)


def k_means_by_silhouette(rows: np.ndarray) -> np.ndarray:
    tried = [k_means(count).fit_predict(rows) for count in range(2, 9)]
    sample = {"sample_size": 2_000, "random_state": 0}
    return max(tried, key=lambda labels: silhouette_score(rows, labels, **sample))


METHODS = {
    "widget": lambda dataset, counts: map(labels_in, as_the_widget(dataset, *counts)),
    **{name: ours(name) for name in density.METHODS},
    "fast_hdbscan": peer(lambda rows: fast_hdbscan.HDBSCAN().fit_predict(rows), None),
    "k-means": peer(k_means_by_silhouette, k_means),
    "Genie": peer(None, genieclust.Genie),
}


def scores(folders: list[str], methods: list[str], options: FeatureOptions) -> pd.DataFrame:
    """Return each method's ARI on each set, unaided and told the count. A failure scores 0."""
    found = []
    for folder in folders:
        for data in load_folder(folder):
            dataset = data.dataset(options)
            for name in methods:
                try:
                    unaided, told = _scored(METHODS[name], data, dataset)
                except Exception as error:
                    print(f"{name} failed on {data.name}: {error!r}\n")
                    unaided = told = 0.0
                found.append((folder, data.name, name, unaided, told))
    return pd.DataFrame(found, columns=["folder", "set", "method", "unaided", "told"])


def _scored(method: Method, data: LabelledSet, dataset: Dataset) -> tuple[float, float]:
    """A set with several labelings is tried with the count of each."""
    counts = sorted({int(labels.max()) + 1 for labels in data.labelings})
    unaided, *told = (
        np.nan if labels is None else data.score(labels) for labels in method(dataset, counts)
    )
    return unaided, max(told, default=np.nan)


def means(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.pivot_table(column, "method", "folder", sort=False)


def score_tables(options: argparse.Namespace) -> Iterator[tuple[str, pd.DataFrame]]:
    table = scores(options.folders, options.methods, DEFAULTS)
    for column, title in (("unaided", "With default settings"), ("told", "Told the count")):
        yield title, means(table, column)
        if options.each_set:
            yield f"{title}, set by set", table.pivot_table(column, "set", "method", sort=False)


def scaling_tables(options: argparse.Namespace) -> Iterator[tuple[str, pd.DataFrame]]:
    table = scores(options.folders, ["AutoCluster", "SNNDPC", "MCMNN"], FeatureOptions("range"))
    yield "Told the count, scaled to [0, 1]", means(table, "told")


PARTS = {
    "scores": score_tables,
    "scaling": scaling_tables,
    "support": lambda options: auto_cluster.support_tables(options.folders),
    "stability": lambda _: auto_cluster.stability_tables(),
    "cases": lambda _: auto_cluster.case_tables(),
    "outcomes": lambda _: auto_cluster.outcome_tables(),
}


def markdown(table: pd.DataFrame) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    text = table.map(lambda value: f"{value:.3f}" if isinstance(value, float) else str(value))
    body = "".join(line([str(name), *cells]) for name, cells in text.iterrows())
    return line(["", *table.columns]) + line(["---"] * (1 + len(table.columns))) + body


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--folders", nargs="+", default=FOLDERS)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--each-set", action="store_true", help="also print every set's scores")
    options = parser.parse_args()
    if not FOLDER.is_dir():
        parser.error(f"{FOLDER} does not exist; point DENSITY_DATA at the data.")
    warnings.simplefilter("ignore")
    for part in options.parts:
        for title, table in PARTS[part](options):
            print(f"### {title}\n\n{markdown(table)}", flush=True)


if __name__ == "__main__":
    main()

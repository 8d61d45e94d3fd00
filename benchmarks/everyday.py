"""Count Auto Cluster's faults on ordinary tables without labels: python -m benchmarks.everyday"""

import argparse
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from Orange.data import Domain, Table
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density.core.limits import InputError
from orangecontrib.density.tables.dataset import Dataset

from .labelled import FOLDER, as_the_widget


def clustered(table: Table) -> Table:
    return next(as_the_widget(Dataset.from_table(table))).table


def labels_in(table: Table) -> np.ndarray:
    return np.nan_to_num(table.get_column("Cluster"), nan=-1).astype(int)


def labels_with(table: Table, features: list) -> np.ndarray:
    try:
        return labels_in(clustered(table.transform(Domain(features, metas=table.domain.metas))))
    except InputError:
        return np.zeros(len(table), dtype=int)


def restates_a_column(table: Table, labels: np.ndarray) -> bool:
    """Whether the clusters equal a column's values, and are gone without that column."""
    features = table.domain.attributes
    for variable in features if labels.max() > 0 else ():
        values = pd.factorize(table.get_column(variable))[0]
        if adjusted_rand_score(values, labels) >= 0.95:
            others = labels_with(table, [each for each in features if each is not variable])
            if adjusted_rand_score(others, labels) < 0.3:
                return True
    return False


def faults(path: Path) -> dict[str, object]:
    warnings.simplefilter("ignore")
    table = Table(str(path))
    found, of_four = as_the_widget(Dataset.from_table(table), 4)
    labels = labels_in(found.table)
    sizes = np.bincount(found.row_labels)
    is_crumbs = np.median(sizes) < 3 or sizes.mean() < 4 or sizes.max() > 0.97 * sizes.sum()
    smallest = np.bincount(of_four.row_labels).min()
    reloaded = labels_in(table.transform(pickle.loads(pickle.dumps(found.table.domain))))
    kept = np.sort(np.random.default_rng(0).permutation(len(table))[: round(0.9 * len(table))])
    backward = labels_with(table, table.domain.attributes[::-1])
    return {
        "table": path.name.removesuffix(".csv.gz"),
        "rows": len(table),
        "clusters": len(sizes),
        "one group": len(sizes) == 1,
        "crumbs": len(sizes) > 1 and is_crumbs,
        "restated column": restates_a_column(table, labels),
        "tiny cluster of four": smallest < max(2, 0.02 * len(table)),
        "relabeled": np.mean(reloaded != labels) > 0.01,
        "column order": adjusted_rand_score(labels, backward) < 1,
        "stability": adjusted_rand_score(labels[kept], labels_in(clustered(table[kept]))),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csv", help="a file for the result of each table")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    paths = sorted((FOLDER / "everyday").glob("*.csv.gz"))
    table = pd.DataFrame(Parallel(options.jobs)(map(delayed(faults), paths))).set_index("table")
    if options.csv:
        table.to_csv(options.csv)
    print(f"Means over {len(table)} tables:", table.loc[:, "one group":].mean().round(3), sep="\n")


if __name__ == "__main__":
    main()

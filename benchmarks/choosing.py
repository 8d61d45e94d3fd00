"""What does choosing settings by support gain over each method's own defaults?

python -m benchmarks.choosing [FOLDER ...]
"""

import sys

import numpy as np

from benchmarks.labelled import labels_by, load_folder
from benchmarks.speed import print_table
from orangecontrib import density
from orangecontrib.density.algorithms.selection import choose

METHODS = ["DPC", "DPCKNN", "FKNNDPC", "SNNDPC", "DPCSNNACC", "DPCSFSKNN", "CPDDID", "MCMNN"]


def mean_scores(folder: str) -> np.ndarray:
    """Return for each method its mean ARI with its defaults, and with chosen settings."""
    scores = []
    for data in load_folder(folder):
        dataset = data.dataset()
        for name in METHODS:
            kind = getattr(density, name)
            chosen = choose(kind(), dataset.judge).estimator
            both = labels_by(kind(), dataset), dataset.spread(chosen.labels_, -1)
            scores.append([data.score(labels) for labels in both])
    return np.reshape(scores, (-1, len(METHODS), 2)).mean(axis=0)


def main() -> None:
    folders = sys.argv[1:] or ["shapes", "real"]
    means = [mean_scores(folder) for folder in folders]
    rows = (
        [getattr(density, name).title, *("{:.2f} → {:.2f}".format(*part[i]) for part in means)]
        for i, name in enumerate(METHODS)
    )
    print_table("Mean ARI, own defaults → chosen by support", folders, rows)


if __name__ == "__main__":
    main()

"""Does Neighbor Sweep's recommendation beat each method's default number of neighbors?

Run with `python -m benchmarks.neighbor_choice`.
"""

import numpy as np

from benchmarks.labelled import load_folder
from orangecontrib import density
from orangecontrib.density.algorithms.sweep import recommend_neighbors
from orangecontrib.density.core.points import Points

METHODS = [
    "SNNDPC",
    "DPCSNNACC",
    "DPCSFSKNN",
    "DPCKNN",
    "FKNNDPC",
    "CPDDID",
    "MCMNN",
    "BorderPeeling",
]


def main() -> None:
    sets = load_folder("shapes") + load_folder("real")
    print("| Method | Default | Recommended | Gain | Standard error |\n|---|---|---|---|---|")
    for name in METHODS:
        kind, scores = getattr(density, name), []
        for data in sets:
            points = Points.from_rows(data.scaled)
            both = kind(), kind(n_neighbors=recommend_neighbors(kind(), points))
            scores.append([data.score(estimator.fit_points(points).labels_) for estimator in both])
        default, recommended = np.mean(scores, axis=0)
        error = np.diff(scores).std(ddof=1) / np.sqrt(len(sets))
        figures = f"{default:.3f} | {recommended:.3f} | {recommended - default:+.3f} | {error:.3f}"
        print(f"| {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()

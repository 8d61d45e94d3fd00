"""Time every estimator and widget beside the peers, and print the tables as Markdown.

    pip install -e ".[qt,benchmark]"
    python -m benchmarks.speed [--only SNNDPC fast_hdbscan] [--parts mixtures widgets]

Each contestant gets its own process and a warm-up. Memory is read from /proc, so this needs Linux.
"""

import argparse
import multiprocessing
import re
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import issparse
from scipy.spatial import cKDTree
from sklearn.cluster import HDBSCAN
from sklearn.neighbors import NearestNeighbors

from benchmarks.inputs import GROWING, INPUTS, MIXTURES, OTHERS, mixture
from orangecontrib import density
from orangecontrib.density.core.points import Points

TIME_LIMIT = 60  # seconds per measurement
EXACT = "fast_hdbscan, exact"
PEERS = ["fast_hdbscan", "Genie", "scikit-learn HDBSCAN", "pydpc"]
SEARCHES = ["ours", "cKDTree", "scikit-learn brute force"]
# Quadratic methods are spared the inputs on which they would only run into a limit.
MOST_ROWS = {"DPC": 10_000, "pydpc": 10_000, "scikit-learn HDBSCAN": 10_000}
ALSO_RUN = {("DPC", "100k x 2"), ("scikit-learn HDBSCAN", "100k x 2")}


def contestant(name: str) -> Callable[[np.ndarray], object]:
    if name in density.METHODS:
        return lambda rows: getattr(density, name)().fit(rows)
    if name in SEARCHES:
        return {
            "ours": lambda rows: Points.from_rows(rows).neighbors(15),
            "cKDTree": lambda rows: cKDTree(rows).query(rows, 16, workers=-1),
            "scikit-learn brute force": lambda rows: (
                NearestNeighbors(n_neighbors=15, algorithm="brute").fit(rows).kneighbors()
            ),
        }[name]
    import fast_hdbscan
    import genieclust
    import pydpc

    fit = {
        "fast_hdbscan": lambda rows: fast_hdbscan.HDBSCAN().fit(rows),
        # With weights, it keeps to its tree in any number of columns.
        EXACT: lambda rows: fast_hdbscan.HDBSCAN().fit(rows, sample_weight=np.ones(len(rows))),
        "Genie": lambda rows: genieclust.Genie(10).fit(rows),
        "scikit-learn HDBSCAN": lambda rows: HDBSCAN(n_jobs=-1).fit(rows),
        "pydpc": lambda rows: pydpc.Cluster(rows, autoplot=False),
    }[name]
    return lambda rows: fit(np.ascontiguousarray(rows.toarray() if issparse(rows) else rows))


def megabytes(field: str) -> float:
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


@cache
def warmed_up(name: str) -> tuple[Callable[[np.ndarray], object], float]:
    warnings.simplefilter("ignore")
    fit = contestant(name)
    for n_columns in (2, 10, 50):
        fit(mixture(2_000, n_columns))
    fit(mixture(5_000, 300))
    if name == "fast_hdbscan":  # it compiles other code for very wide rows
        fit(mixture(5_000, 2_000, seed=1))
    return fit, megabytes("VmRSS")


def measure(name: str, input_name: str | None) -> tuple[float, float] | None:
    """Return the best of up to five runs in seconds, and the peak memory beyond the warm-up."""
    fit, idle = warmed_up(name)
    if input_name is None:
        return None
    rows = INPUTS[input_name]()
    if rows.shape[0] > MOST_ROWS.get(name, np.inf) and (name, input_name) not in ALSO_RUN:
        return None
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    times: list[float] = []
    while len(times) < 5 and sum(times) < (2 if input_name in MIXTURES else 1):
        start = time.perf_counter()
        fit(rows)
        times.append(time.perf_counter() - start)
    return min(times), megabytes("VmHWM") - idle


def cells(name: str, inputs: Iterable[str], memory: bool) -> Iterator[str]:
    pool = None
    for input_name in inputs:
        if pool is None:
            pool = multiprocessing.get_context("spawn").Pool(1)
            pool.apply(measure, (name, None))
        try:
            found = pool.apply_async(measure, (name, input_name)).get(TIME_LIMIT)
        except multiprocessing.TimeoutError:
            pool.terminate()
            pool = None
            yield f"> {TIME_LIMIT}"
        else:
            yield "–" if found is None else f"{found[0]:.3g}" + f" ({found[1]:,.0f} MB)" * memory
    if pool:
        pool.terminate()


def print_table(title: str, columns: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    columns = list(columns)
    print(f"\n{title}\n\n| | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    parts = ["mixtures", "others", "growth", "neighbors", "widgets"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--only", nargs="+", help="estimators, peers or widgets, by name")
    arguments = parser.parse_args()
    everyone = [*PEERS, *density.METHODS]
    searched = ["100k x 2", "100k x 10", "100k x 50", "uniform 10", "5k x 2000", "tied"]
    tables = {
        "mixtures": ("Seconds (peak memory)", [EXACT, *everyone], MIXTURES, True),
        "others": ("Seconds on other inputs", everyone, OTHERS, False),
        "growth": (
            "Seconds for ten times the rows",
            ["fast_hdbscan", *density.METHODS],
            GROWING,
            False,
        ),
        "neighbors": ("Seconds for 15 exact neighbors", SEARCHES, searched, False),
    }
    for part, (title, names, inputs, memory) in tables.items():
        if part in arguments.parts:
            names = [name for name in names if name in (arguments.only or names)]
            print_table(title, inputs, ([name, *cells(name, inputs, memory)] for name in names))
    if "widgets" in arguments.parts:
        from benchmarks.widget_speed import widget_tables

        for table in widget_tables(arguments.only):
            print_table(*table)


if __name__ == "__main__":
    main()

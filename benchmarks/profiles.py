"""Time Cluster Profiles on 100,000 rows, and on as many new ones: python -m benchmarks.profiles"""

import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from Orange.data import DiscreteVariable, Domain, Table, table_from_frame

from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.labeler import Labeler
from orangecontrib.density.tables.profiles.result import ProfileResult
from orangecontrib.density.tables.profiles.source import Source
from orangecontrib.density.tables.sheets import with_metas

N_ROWS, N_GROUPS = 100_000, 6


def customers(n_numbers: int, n_categories: int, seed: int) -> tuple[Table, np.ndarray]:
    """Groups in numbers and categories, with a key and an outcome."""
    centers = np.random.default_rng(0).normal(0, 3, (N_GROUPS, n_numbers))
    random = np.random.default_rng(seed)
    groups = random.integers(N_GROUPS, size=N_ROWS)
    frame = pd.DataFrame(random.normal(centers[groups])).add_prefix("x")
    for i in range(n_categories):
        codes = np.where(random.random(N_ROWS) < 0.7, (groups + i) % 4, random.choice(4, N_ROWS))
        frame[f"kind{i}"] = pd.Categorical.from_codes(codes, list("abcd"))
    frame["customer id"] = random.permutation(N_ROWS)
    frame["left"] = pd.Categorical(np.where(random.random(N_ROWS) < groups / 20, "yes", "no"))
    table = table_from_frame(frame)
    *features, outcome = table.domain.attributes
    return table.transform(Domain(features, outcome)), groups


def timed(work: Callable[[], Any]) -> tuple[Any, str]:
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), f"{time.perf_counter() - wall:.2f} ({time.process_time() - cpu:.2f})"


def measure(n_numbers: int, n_categories: int) -> Iterator[str]:
    (data, groups), (new, _) = (customers(n_numbers, n_categories, seed) for seed in (1, 2))
    dataset = Dataset.from_table(data)
    labeler = Labeler.of(dataset, groups[dataset.point_rows])
    column = DiscreteVariable("Cluster", list("ABCDEF"), compute_value=labeler)
    source = Source(with_metas(data, [column], groups[:, None] * 1.0), column)
    yield f"{n_numbers} numbers, {n_categories} categories"
    result, seconds = timed(lambda: ProfileResult.of(source, [], None))
    yield seconds
    yield timed(lambda: ProfileResult.of(source, [], new, result))[1]


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Could not infer format")  # Orange tries texts as dates
    print("| 100,000 rows; seconds (CPU seconds) | Profiles | New rows |\n|---|---|---|")
    for shape in ((2, 0), (10, 5), (50, 0)):
        print("|", " | ".join(measure(*shape)), "|", flush=True)

"""Fit Auto Cluster's judge on generated scenes: python -m benchmarks.judge"""

import argparse

import numpy as np
import pandas as pd
from joblib import Memory, Parallel, delayed

from orangecontrib.density.core.parallel import serial_blas
from orangecontrib.density.judge.network import FITTED, Network

from .cases import Case, generated_case
from .fitting import fit
from .scenes import KINDS

ROUNDS, TEST_ROUNDS = 35, 3


def scenes_of(rounds: range) -> list[tuple[str, int]]:
    return [
        (draw.__name__, number)
        for draw, count in KINDS.items()
        for number in range(rounds.start * count, rounds.stop * count)
    ]


def outcome(network: Network, case: Case) -> dict[str, float]:
    """A scene of one group scores 1 if it is left whole."""
    belief = network(case.inputs)
    supports, divides = case.agreements @ belief.credit, max(case.true_counts) > 1
    if belief.finds_one_group:
        ari, support = float(not divides), 1 - belief.chance_of_groups
    else:
        ari, support = case.ari[supports.argmax()], supports.max()
    return {"ARI": ari, "support": support, "best in the pool": case.ari.max() if divides else 1}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", help="a folder for the measured scenes; empty it if they change")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    measured = delayed(Memory(options.cache, verbose=0).cache(generated_case))
    run = Parallel(options.jobs, verbose=1)
    cases = run(measured(*scene) for scene in scenes_of(range(ROUNDS)))
    with serial_blas():
        FITTED.write_text(fit(cases).to_text(), encoding="utf-8")
    network = Network.from_text(FITTED.read_text(encoding="utf-8"))
    fresh = scenes_of(range(ROUNDS, ROUNDS + TEST_ROUNDS))
    table = pd.DataFrame(outcome(network, case) for case in run(measured(*at) for at in fresh))
    print(f"Fitted on {len(cases):,} scenes. On {len(fresh):,} others:")
    print(
        table.groupby(np.array(fresh)[:, 0], sort=False).mean().round(2),
        table.mean().round(3),
        sep="\n",
    )


if __name__ == "__main__":
    main()

"""Fit Auto Cluster's judge on generated scenes: python -m benchmarks.judge"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from orangecontrib.density.core.parallel import serial_blas
from orangecontrib.density.judge.network import FITTED, Network

from .cases import Case, cached_case, fingerprint
from .fitting import fit
from .scenes import KINDS

ROUNDS, TEST_ROUNDS = 35, 3
SEEDS = range(3)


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


def fitted(cases: list[Case], seed: int, mark: np.ndarray) -> Network:
    """Return the network with the digits that are stored."""
    with serial_blas():
        return Network.from_text(replace(fit(cases, seed), fingerprint=mark).to_text())


def averaged(networks: list[Network]) -> Network:
    """Return one wider network whose logits are the mean of theirs."""
    first = np.hstack([each.first for each in networks])
    weights, biases = (
        [each.second[:-1] for each in networks],
        [each.second[-1] for each in networks],
    )
    second = np.vstack([*weights, sum(biases)]) / len(networks)
    return Network.from_text(replace(networks[0], first=first, second=second).to_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cache", type=Path, help="a folder for measured scenes and each seed's fit"
    )
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    run, mark, fresh = (
        Parallel(options.jobs, verbose=1),
        fingerprint(),
        scenes_of(range(ROUNDS, ROUNDS + TEST_ROUNDS)),
    )
    cases, tests = (
        run(delayed(cached_case)(options.cache, mark, *scene) for scene in scenes)
        for scenes in (scenes_of(range(ROUNDS)), fresh)
    )
    networks = [fitted(cases, seed, mark) for seed in SEEDS]
    networks.append(averaged(networks))
    names = [*(f"seed-{seed}" for seed in SEEDS), "average"]
    tables = [pd.DataFrame(outcome(network, case) for case in tests) for network in networks]
    # Seeds differ by less than the scenes can tell, so none is picked.
    FITTED.write_text(networks[-1].to_text(), encoding="utf-8")
    for name, network, table in zip(names, networks, tables, strict=True):
        print(f"{name}: mean ARI {table.ARI.mean():.3f} on {len(fresh):,} other scenes")
        if options.cache:
            (options.cache / f"{name}.txt").write_text(network.to_text(), encoding="utf-8")
    print(f"Fitted on {len(cases):,} scenes. The average:")
    print(tables[-1].groupby(np.array(fresh)[:, 0], sort=False).mean().round(2))


if __name__ == "__main__":
    main()

"""The labelled public sets. They are not part of the project; DENSITY_DATA names their folder."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

FOLDER = Path(os.environ.get("DENSITY_DATA", Path(__file__).parents[2] / "shared" / "data"))


@dataclass(frozen=True)
class LabelledSet:
    name: str
    raw: np.ndarray
    labelings: list[np.ndarray]  # -1 marks reference noise

    @property
    def scaled(self) -> np.ndarray:
        """Each column scaled to [0, 1]."""
        span = np.ptp(self.raw, axis=0)
        return (self.raw - self.raw.min(axis=0)) / np.where(span > 0, span, 1)

    @property
    def labels(self) -> np.ndarray:
        return self.labelings[0]

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1

    def score(self, found: np.ndarray) -> float:
        """Best ARI over the labelings, without reference noise; found noise is one cluster."""
        return max(
            adjusted_rand_score(labels[labels >= 0], found[labels >= 0])
            for labels in self.labelings
        )


def load(name: str) -> LabelledSet:
    """Read one set, such as "shapes/jain"."""
    path = next(FOLDER.glob(f"{name}.csv*"))
    frame = pd.read_csv(path, float_precision="round_trip", low_memory=False)
    labelings = [
        pd.factorize(frame[column].mask(frame[column] == "noise"))[0]
        for column in frame.filter(regex="^label")
    ]
    return LabelledSet(name, frame.filter(regex=r"^x\d").to_numpy(float), labelings)


def load_folder(folder: str) -> list[LabelledSet]:
    paths = sorted((FOLDER / folder).glob("*.csv*"))
    return [load(f"{folder}/{path.name.split('.')[0]}") for path in paths]

"""A scene as the judge meets it, with how right each clustering of the pool really is."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import joblib
import numpy as np

from orangecontrib.density.core.parallel import serial_blas
from orangecontrib.density.core.points import Points
from orangecontrib.density.core.scores.contingency import rand_of_shares
from orangecontrib.density.judge.judge import Evidence, sample_to_judge
from orangecontrib.density.preprocess.options import FeatureOptions
from orangecontrib.density.tables.dataset import Dataset

from ..labelled import table_of
from .drawing import Scene, one_of
from .scenes import KINDS

_MATRIX_SHARE, _MATRIX_ROWS = 0.05, 2_000
_DRAWING = {"cases", "drawing", "everyday", "scenes", "shapes", "tables"}
_PROBES = [
    ("doodle", 0),
    ("amounts", 1),
    ("segments", 0),
    ("latent_classes", 1),
    ("wide_measurements", 0),
    ("with_empty_cells", 1),
]


@dataclass(frozen=True)
class Case:
    inputs: dict[str, np.ndarray]
    agreements: np.ndarray
    counts: np.ndarray
    true_counts: list[int]
    ari: np.ndarray
    balanced_ari: np.ndarray  # as if all true groups were equally large
    gathers_noise: np.ndarray  # whether some cluster is mostly noise


@serial_blas()
def generated_case(kind: str, number: int) -> Case:
    """Draw a scene, and prepare it as a user might. Its seed is its kind and number."""
    rng = np.random.default_rng([zlib.crc32(kind.encode()), number])
    scene = {draw.__name__: draw for draw in KINDS}[kind](rng)
    scaling = one_of(rng, *["auto"] * 7, "range", "standard", "none")
    return case_of(scene, FeatureOptions(scaling), rng.random() < _MATRIX_SHARE)


def fingerprint() -> np.ndarray:
    """Sum up what the judge sees of a few scenes. Preparation, pool and measures move it."""
    sums = []
    for kind, number in _PROBES:
        inputs = generated_case(kind, number).inputs
        sums.append(sum(float(np.abs(values).mean()) for values in inputs.values()))
    return np.round(sums, 3)


def cached_case(cache: Path | None, mark: np.ndarray, kind: str, number: int) -> Case:
    """The cache starts afresh with each fingerprint, and with each change of the scenes' code."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    drawing = [path.read_text("utf-8") for path in sources if path.stem in _DRAWING]
    folder = cache and cache / joblib.hash((mark.tolist(), drawing))
    return joblib.Memory(folder, verbose=0).cache(generated_case)(kind, number)


def case_of(scene: Scene, options: FeatureOptions, as_matrix: bool = False) -> Case:
    dataset = Dataset.from_table(table_of(scene.table), options)
    points = dataset.points
    if as_matrix and points.n_rows <= _MATRIX_ROWS:
        rows = points.values[points.of_row]
        points = Points.from_rows(points.metric.pairwise(rows, rows), "precomputed")
    sample = sample_to_judge(points)
    evidence = Evidence.of(sample)
    found = evidence.pool.labelings[:, sample.nearest[points.of_row]]
    truths = [labels[dataset.rows] for labels in scene.labelings]
    ari, balanced_ari = np.max([_rightness(truth, found) for truth in truths], axis=0)
    return Case(
        {name: values.astype(np.float32) for name, values in evidence.inputs.items()},
        evidence.pool.agreements.astype(np.float32),
        evidence.pool.counts,
        [len(np.unique(truth[truth >= 0])) for truth in truths],
        ari,
        balanced_ari,
        np.array([_gathers_noise(truths[0], labels) for labels in found]),
    )


def _gathers_noise(truth: np.ndarray, labels: np.ndarray) -> bool:
    return bool((2 * np.bincount(labels, truth < 0) > np.bincount(labels)).any())


def _rightness(truth: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Return the plain and the balanced ARI of each labeling, without the scene's noise."""
    classes = np.unique(truth[truth >= 0], return_inverse=True)[1]
    sizes, scores = np.bincount(classes), []
    for labels in found[:, truth >= 0]:
        cells = np.bincount(
            labels * len(sizes) + classes, minlength=(labels.max() + 1) * len(sizes)
        )
        counts = cells.reshape(-1, len(sizes))
        scores.append([_table_ari(counts), _table_ari(counts / sizes)])
    return np.array(scores).T


def _table_ari(table: np.ndarray) -> float:
    shares = table / table.sum()
    parts = shares, shares.sum(0), shares.sum(1)
    return max(0.0, rand_of_shares(*(np.sum(part**2) for part in parts)))

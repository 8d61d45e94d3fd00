"""Save points of a dataset as marks of their rows, and find them in another."""

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from ..core.arrays import Ints
from ..core.labels import NOISE
from ..core.points import Points
from .dataset import Dataset
from .row_marks import Columns, Recognizer, RowMarks, some_of

_WITNESSES = 32
_DISTANCES = 3
_recognizers = WeakKeyDictionary[Dataset, Recognizer]()


def recognizer_of(dataset: Dataset) -> Recognizer:
    if dataset not in _recognizers:
        _recognizers[dataset] = Recognizer(dataset.table, partial(_distances, dataset.points))
    return _recognizers[dataset]


def witnesses(dataset: Dataset) -> Ints:
    """Return some points without which a few rows could match unrelated data by chance."""
    return some_of(np.arange(len(dataset.points)), _WITNESSES)


def marked_points(dataset: Dataset, points: Ints, tags: Ints) -> str:
    """The other witnesses are added, with the tag 0."""
    others = np.setdiff1d(witnesses(dataset), points)
    rows = dataset.point_rows[np.append(points, others)]
    return recognizer_of(dataset).mark(rows, np.append(tags, 0 * others)).text


def points_marked(dataset: Dataset, text: str) -> list[tuple[int, Ints]] | None:
    """Return each mark's tag and its points here, or None if this is other data."""
    marks = RowMarks.read(text)
    if (found := recognizer_of(dataset).find(marks)) is None:
        return None
    of_row = dataset.spread(dataset.points.of_row, NOISE)
    points = (np.unique(of_row[rows]) for rows in found)
    return [(tag, own[own != NOISE]) for tag, own in zip(marks.tags.tolist(), points, strict=True)]


def _distances(points: Points) -> Columns:
    """A matrix without labels has only its distances to tell its rows by."""
    nearest = points.nearest(np.arange(len(points)), 1 + _DISTANCES).distances[points.of_row]
    return {f"distance {rank}": values for rank, values in enumerate(nearest.T)}

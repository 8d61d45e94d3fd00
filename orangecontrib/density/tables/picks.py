"""Save picked points so that they mean the same rows later, and never land on other data."""

import hashlib
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, has_values
from ..core.points import Points
from ..preprocess.misread import has_units
from ..preprocess.options import LEAVE_OUT, Override
from .dataset import Dataset
from .point_marks import marked_points, points_marked

_BY_ROWS, _BY_MARKS = "rows:", "marks:"
_STAND_INS = 4  # nearest points, for a pick whose row is dropped
_MOST_WITH_STAND_INS = 100


class Picks(NamedTuple):
    points: Ints
    n_moved: int = 0  # to a point nearby
    n_lost: int = 0


def saved_picks(dataset: Dataset, points: Ints) -> str:
    count = _STAND_INS if 0 < len(points) <= _MOST_WITH_STAND_INS else 0
    near = list(dataset.points.neighbors_of(points, count).indices.T) if count else []
    tags = np.tile(np.arange(len(points)) + 1, 1 + len(near))
    return _BY_MARKS + marked_points(dataset, np.concatenate([points, *near]), tags)


def restored_picks(dataset: Dataset, picks: list[int], picked_on: str) -> Picks | None:
    """Return None if they were picked on other data. Only older versions saved `picks`."""
    if not picked_on.startswith(_BY_MARKS):
        points = _older_picks(dataset, picks, picked_on)
        return None if points is None else Picks(points)
    if (found := points_marked(dataset, picked_on.removeprefix(_BY_MARKS))) is None:
        return None
    count, chosen = max(tag for tag, _ in found), dict[int, int]()
    for tag, points in found:
        if tag and len(points):
            chosen.setdefault(tag, points[0])
    if count and not chosen:
        return None
    n_moved = len(chosen) - sum(len(points) > 0 for _, points in found[:count])
    return Picks(np.unique(np.array([*chosen.values()], np.intp)), n_moved, count - len(chosen))


def older_data_key(dataset: Dataset) -> str:
    """How version 0.2.0 knew a table in any order of its rows, or a distance matrix."""
    if dataset.preparation is None:
        return _points_hash(dataset.points)
    return _BY_ROWS + dataset.fingerprint


def _older_picks(dataset: Dataset, picks: list[int], picked_on: str) -> Ints | None:
    """Version 0.2.0 saved a hash of each picked row, and for a distance matrix point numbers."""
    if dataset.preparation is None:
        return np.array(picks, dtype=np.intp) if picked_on == older_data_key(dataset) else None
    if picked_on == older_data_key(dataset):
        keys: Ints = np.array(picks, dtype=np.int64)
    elif picked_on.startswith(_BY_ROWS) or (rows := _first_rows(dataset, picks, picked_on)) is None:
        return None
    else:
        keys = dataset.row_keys[rows]
    return np.unique(dataset.points.of_row[np.isin(dataset.row_keys[dataset.rows], keys)])


def _first_rows(dataset: Dataset, picks: list[int], picked_on: str) -> Ints | None:
    """Version 0.1.0 saved point numbers. It filled gaps with means, ignored weights, and left out
    over ten categories such as "1 GB".
    """
    if dataset.options.scaling == "auto":
        return None
    table = dataset.table.from_table_rows(dataset.table, ...)
    with table.unlocked_reference():
        table.W = np.empty((len(table), 0))
    sizes = [
        v
        for v in table.domain.attributes
        if v.is_discrete and v.values[10:] and has_units(v.values)
    ]
    options = replace(dataset.options, overrides=tuple(Override(v.name, LEAVE_OUT) for v in sizes))
    prepared = Dataset.from_table(table, options).prepared
    assert prepared
    preparation = prepared.preparation
    values = preparation.transform(prepared.description.sheet)
    rows = np.flatnonzero(has_values(values))
    points = Points.from_rows(preparation.with_typical(values[rows]), options.metric)
    return rows[points.first_row[picks]] if picked_on == _points_hash(points) else None


def _points_hash(points: Points) -> str:
    content: Floats = points.values
    if not points.has_coordinates:
        content = points.metric.pairwise(content[:2], content)
    return hashlib.sha256((content + 0.0).data).hexdigest()

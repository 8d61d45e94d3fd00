"""Save picked points so that they mean the same rows later, and never land on other data."""

import hashlib
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.points import Points
from ..preprocess.misread import has_units
from ..preprocess.options import LEAVE_OUT, Override
from .dataset import Dataset

_BY_ROWS = "rows:"


def data_key(dataset: Dataset) -> str:
    """Return a hash of the table in any order of its rows, or of the distance matrix."""
    if dataset.preparation is None:
        return _points_hash(dataset.points)
    return _BY_ROWS + dataset.fingerprint


def saved_picks(dataset: Dataset, points: Ints) -> tuple[list[int], str]:
    """Return a hash of each picked row's features, and the data's key.

    A distance matrix has no features, so there the picks are point numbers.
    """
    picks = points if dataset.preparation is None else dataset.row_keys[dataset.point_rows[points]]
    return picks.tolist(), data_key(dataset)


def restored_picks(dataset: Dataset, picks: list[int], picked_on: str) -> Ints | None:
    """Return the picked points, or None if they were picked on other data."""
    if dataset.preparation is None:
        return np.array(picks, dtype=np.intp) if picked_on == data_key(dataset) else None
    if picked_on == data_key(dataset):
        keys = np.array(picks, dtype=np.int64)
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
    rows = np.flatnonzero(~np.isnan(values).all(axis=1))
    points = Points.from_rows(preparation.with_typical(values[rows]), options.metric)
    return rows[points.first_row[picks]] if picked_on == _points_hash(points) else None


def _points_hash(points: Points) -> str:
    content: Floats = points.values
    if not points.has_coordinates:
        content = points.metric.pairwise(content[:2], content)
    return hashlib.sha256((content + 0.0).data).hexdigest()

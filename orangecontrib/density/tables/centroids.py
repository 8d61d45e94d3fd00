"""The middle of each cluster, in the input's own columns and units."""

from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.data.util import get_unique_names
from scipy.sparse import csr_array, csr_matrix, issparse

from ..core.arrays import Bools, Floats, Ints
from ..core.labels import NOISE
from ..core.parallel import CACHED_VALUES, blocks
from ..core.points import Points
from ..preprocess.description import Description
from ..preprocess.kinds import Kind, TypedColumn
from ..preprocess.sheet import TICKS
from ..preprocess.transformers import on_circle, on_sphere
from .dataset import Dataset
from .sheets import with_metas

_LABELS = (Kind.KEY, Kind.NAME, Kind.MISREAD)  # which have no middle


def centroids(dataset: Dataset, labels: Ints, cluster: DiscreteVariable) -> Table:
    """Return a row per cluster, with its value of `cluster` and its size. Labels are per point."""
    table, numbers = dataset.table, np.arange(len(cluster.values))
    of_row = dataset.spread(labels[dataset.points.of_row], NOISE)
    rows = np.flatnonzero(of_row != NOISE)
    if dataset.prepared is None:
        middles = table[dataset.point_rows[[_medoid(dataset.points, labels == n) for n in numbers]]]
    else:
        description = dataset.prepared.description
        weights = np.ones(len(table)) if description.weights is None else description.weights
        members = csr_array((weights[rows], (of_row[rows], rows)), (len(numbers), len(table)))
        targets = np.empty((len(numbers), len(table.domain.class_vars)))
        for place, target in enumerate(table.domain.class_vars):
            middle = _mode if target.is_discrete else _mean
            targets[:, place] = middle(members, table.get_column(target))
        domain = Domain(table.domain.attributes, table.domain.class_vars)
        middles = Table.from_numpy(domain, _features(members, table, description), targets)
    size = ContinuousVariable(get_unique_names(table.domain, "Rows"), number_of_decimals=0)
    values = np.column_stack([numbers, np.bincount(of_row[rows])]).astype(float)
    middles = with_metas(middles, [cluster, size], values)
    middles.name = f"{table.name} centroids"
    return middles


def _medoid(points: Points, is_member: Bools) -> int:
    """Return the member with the least sum of distances to the others."""
    members = np.flatnonzero(is_member)
    values, weights = points.values[members], points.weights[members]
    parts = blocks(len(members), CACHED_VALUES // len(members))
    sums = [points.metric.pairwise(values[part], values) @ weights for part in parts]
    return int(members[np.concatenate(sums).argmin()])


def _features(members: csr_array, table: Table, description: Description) -> Any:
    """One product serves the plain columns, of which there may be 30,000."""
    is_sparse = issparse(table.X)
    matrix = csr_array(table.X).tocsc() if is_sparse else table.X
    sums = members @ matrix
    middles = (sums.toarray() if is_sparse else sums) / members.sum(axis=1)[:, None]
    typed = {column.name: column for column in description.columns}
    for place, variable in enumerate(table.domain.attributes):
        column, found = typed[variable.name], middles[:, place]
        categories = tuple(variable.values) if variable.is_discrete else ()
        is_special = len(column.outliers) or column.kind in (Kind.ANGLE, Kind.WEIGHT)
        if column.kind in _LABELS:
            found[:] = np.nan
        elif is_special or len(categories) > 2 or not np.isfinite(found).all():
            values = matrix[:, [place]].toarray()[:, 0] if is_sparse else matrix[:, place]
            found[:] = _middle(members, values.astype(float), column, categories)
        elif categories:
            found[:] = found > 0.5
    if place_columns := description.of_kind(Kind.LATITUDE, Kind.LONGITUDE):
        latitude, longitude = place_columns
        x, y, z = (_mean(members, a) for a in on_sphere(latitude.values, longitude.values, 1).T)
        middles[:, table.domain.index(latitude.name)] = np.degrees(np.arctan2(z, np.hypot(x, y)))
        middles[:, table.domain.index(longitude.name)] = _angle(x, y, 360, longitude.values)
    return csr_matrix(middles) if is_sparse else middles  # Orange takes no csr_array


def _middle(members: csr_array, values: Floats, column: TypedColumn, categories: tuple) -> Floats:
    if column.kind is Kind.WEIGHT:
        return members.sum(axis=1)
    if column.kind is Kind.COUNT and not categories:
        return _mean(members, np.nan_to_num(values, posinf=0, neginf=0))
    is_blank = np.isnan(values) * float(categories in TICKS or not np.isnan(column.blank))
    values[column.outliers] = np.nan
    if categories:
        found = _mode(members, values)
    elif column.kind is Kind.ANGLE:
        x, y = (_mean(members, axis) for axis in on_circle(column.values, column.period, 1).T)
        found = _angle(x, y, column.period, column.values)
    else:
        found = _mean(members, values)
    return np.where(_mean(members, is_blank) > 0.5, np.nan, found)  # a blank may be an answer


def _mean(members: csr_array, values: Floats) -> Floats:
    is_known = np.isfinite(values)
    weights = members @ is_known
    return members @ np.where(is_known, values, 0) / np.where(weights, weights, np.nan)


def _mode(members: csr_array, codes: Floats) -> Floats:
    rows = np.flatnonzero(~np.isnan(codes))
    places = rows, codes[rows].astype(np.intp)
    shape = len(codes), places[1].max(initial=0) + 1
    votes = members @ csr_array((np.ones(len(rows)), places), shape)
    votes.sort_indices()  # so that the first category wins a tie
    return np.where(votes.sum(axis=1) > 0, np.ravel(votes.argmax(axis=1)), np.nan)


def _angle(x: Floats, y: Floats, period: float, values: Floats) -> Floats:
    """Give each direction in the turn that the values use: -180 to 180, 0 to 24, or 1 to 12."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    start = -period / 2 if low < 0 else low / 2 if high >= period else 0
    return (np.arctan2(y, x) / (2 * np.pi) * period - start) % period + start

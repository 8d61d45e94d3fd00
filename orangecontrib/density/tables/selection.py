"""A selection has a group for each point: 0 for none, or else 1, 2, ... as in Orange's plots."""

import zlib
from base64 import b64decode, b64encode

import numpy as np
from Orange.data import DiscreteVariable, Table
from Orange.data.util import get_unique_names

from ..core.arrays import Ints
from .dataset import Dataset
from .picks import data_key
from .sheets import sheet_of, with_metas

MOST_GROUPS = 255
_CELL_BITS = 10


def selected_tables(dataset: Dataset, table: Table, groups: Ints) -> tuple[Table, Table | None]:
    """Return the table with a Selected column, and its selected rows. With none, it is as it is."""
    if not groups.any():
        return table, None
    of_row, n_groups = dataset.spread(groups[dataset.points.of_row], 0), int(groups.max())
    name = get_unique_names(table.domain, "Selected")
    if n_groups == 1:
        variable, values = DiscreteVariable(name, ("No", "Yes")), of_row
    else:
        names = [*(f"G{group + 1}" for group in range(n_groups)), "Unselected"]
        variable, values = DiscreteVariable(name, names), (of_row - 1) % len(names)
    annotated = with_metas(table, [variable], values[:, None].astype(float))
    return annotated, (table if n_groups == 1 else annotated)[np.flatnonzero(of_row)]


def saved_selection(dataset: Dataset, groups: Ints) -> str:
    """Return text that names the data, and packs the group of each of its rows."""
    if not groups.any():
        return ""
    if dataset.preparation is not None:
        groups = dataset.spread(groups[dataset.points.of_row], 0)[_saving_order(dataset)]
    packed = zlib.compress(groups.astype(np.uint8).tobytes())
    return f"{data_key(dataset)} {b64encode(packed).decode()}"


def restored_selection(dataset: Dataset, saved: str) -> Ints:
    """Return the group of each point. On other data, nothing is selected."""
    key, _, packed = saved.partition(" ")
    groups = np.zeros(len(dataset.points), dtype=np.intp)
    if not saved or key != data_key(dataset):
        return groups
    stored = np.frombuffer(zlib.decompress(b64decode(packed)), dtype=np.uint8).astype(np.intp)
    if dataset.preparation is None:
        return stored
    of_row = np.empty_like(stored)
    of_row[_saving_order(dataset)] = stored
    np.maximum.at(groups, dataset.points.of_row, of_row[dataset.rows])
    return groups


def _saving_order(dataset: Dataset) -> Ints:
    """Order the rows by their values alone, and near ones together, so that a region packs well."""
    keys = dataset.row_keys.view(np.uint64)
    n_columns = min(2, len(dataset.table.domain.attributes))
    for column in np.nan_to_num(sheet_of(dataset.table).dense(range(n_columns))).T / 2:
        cells = (column - column.min()) / (np.ptp(column) or 1) * (2**_CELL_BITS - 1)
        keys = keys >> _CELL_BITS | cells.astype(np.uint64) << 64 - _CELL_BITS
    return keys.argsort()

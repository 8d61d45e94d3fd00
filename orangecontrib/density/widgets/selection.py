"""A selection has a group for each point: 0 for none, or else 1, 2, ... as in Orange's plots."""

import zlib
from base64 import b64decode, b64encode
from typing import NamedTuple

import numpy as np
from Orange.data import DiscreteVariable, Table
from Orange.data.util import get_unique_names
from sklearn.tree import DecisionTreeClassifier

from ..core.arrays import Floats, Ints
from ..tables.dataset import Dataset
from ..tables.picks import older_data_key
from ..tables.point_marks import marked_points, points_marked, recognizer_of, witnesses
from ..tables.row_marks import RowMarks, some_of
from ..tables.sheets import sheet_of, with_metas
from .projection import Projection, projection_of

MOST_GROUPS = 255
_CELL_BITS = 10
_EVERY_ROW, _OUTLINE = "marks", "outline"
_MOST_MARKED = 3_000  # points; of more, only an outline is marked
_POINTS_TRIED, _ROUNDS, _PER_ROUND = 20_000, 6, 150
_FARTHEST = 1e30  # trees work in single precision
_ELSEWHERE = "Your selection was made on other data. It is kept until you select again."
_ESTIMATED = "The data has changed, so your selection is approximate."


class Selection(NamedTuple):
    groups: Ints
    note: str = ""


def selected_tables(
    dataset: Dataset, table: Table, groups: Ints, always_marks: bool = False
) -> tuple[Table, Table | None]:
    """Return the table with a Selected column if it is wanted, and the selected rows if any."""
    if not (groups.any() or always_marks):
        return table, None
    of_row, n_groups = dataset.spread(groups[dataset.points.of_row], 0), int(groups.max())
    name = get_unique_names(table.domain, "Selected")
    if n_groups <= 1:
        variable, values = DiscreteVariable(name, ("No", "Yes")), of_row
    else:
        names = [*(f"G{group + 1}" for group in range(n_groups)), "Unselected"]
        variable, values = DiscreteVariable(name, names), (of_row - 1) % len(names)
    annotated = with_metas(table, [variable], values[:, None].astype(float))
    source = table if n_groups == 1 else annotated
    return annotated, source[np.flatnonzero(of_row)] if n_groups else None


def saved_selection(dataset: Dataset, groups: Ints, shown: Projection | None = None) -> str:
    """Return text that packs the group of each of just these rows, and has marks for other ones."""
    if not groups.any():
        return ""
    kind = _EVERY_ROW
    points: Ints = np.flatnonzero(groups)
    if len(points) > _MOST_MARKED:
        kind, points = _OUTLINE, _outline(dataset, shown, groups)
    marks = marked_points(dataset, points, groups[points])
    order, key = recognizer_of(dataset).order(RowMarks.read(marks).grid)
    of_row = dataset.spread(groups[dataset.points.of_row], 0)[order]
    packed = b64encode(zlib.compress(of_row.astype(np.uint8).tobytes())).decode()
    return f"{kind} {marks} {key} {packed}"


def restored_selection(dataset: Dataset, saved: str, shown: Projection | None = None) -> Selection:
    """On other data, nothing is selected."""
    groups = np.zeros(len(dataset.points), dtype=np.intp)
    if not saved:
        return Selection(groups)
    if is_older(saved):
        key, packed = saved.split()
        if key != older_data_key(dataset):
            return Selection(groups, _ELSEWHERE)
        order = dataset.point_rows if dataset.preparation is None else _older_order(dataset)
        return Selection(_unpacked(dataset, packed, order))
    kind, marks, key, packed = saved.split()
    order, own_key = recognizer_of(dataset).order(RowMarks.read(marks).grid)
    if key == own_key:
        return Selection(_unpacked(dataset, packed, order))
    is_known = np.zeros(len(groups), dtype=bool)
    found = points_marked(dataset, marks) or []
    for group, points in found:
        groups[points], is_known[points] = np.maximum(groups[points], group), True
    if not groups.any():
        return Selection(groups, _ELSEWHERE)
    if kind == _EVERY_ROW:
        has_grown = np.count_nonzero(groups) > sum(group > 0 for group, _ in found)
        return Selection(groups, _ESTIMATED if has_grown else "")
    known = np.flatnonzero(is_known)
    groups[~is_known] = _guessed(dataset, shown, groups, known, np.flatnonzero(~is_known))
    return Selection(groups, _ESTIMATED)


def is_older(saved: str) -> bool:
    """Whether version 0.2.0 saved it, as the data's key and the group of each row."""
    return saved.count(" ") == 1


def _outline(dataset: Dataset, shown: Projection | None, groups: Ints) -> Ints:
    """Return few points from which the group of nearly every other can be guessed."""
    parts = np.flatnonzero(groups), np.flatnonzero(groups == 0)
    tried = np.concatenate([some_of(part, _POINTS_TRIED // 2) for part in parts])
    kept = np.union1d(some_of(tried, _PER_ROUND), witnesses(dataset))
    for _ in range(_ROUNDS - 1):
        wrong = tried[_guessed(dataset, shown, groups, kept, tried) != groups[tried]]
        kept = np.union1d(kept, some_of(wrong, _PER_ROUND))
    return kept


def _guessed(
    dataset: Dataset, shown: Projection | None, groups: Ints, known: Ints, asked: Ints
) -> Ints:
    """Selections are boxes in the picture or in two columns, and a tree finds such boxes."""
    spaces = [
        (shown or projection_of(dataset)).positions,
        *[dataset.points.values] * dataset.points.has_coordinates,
    ]

    def places(points: Ints) -> Floats:
        return np.hstack([space[points] for space in spaces]).clip(-_FARTHEST, _FARTHEST)

    tree = DecisionTreeClassifier(random_state=0).fit(places(known), groups[known])
    return tree.predict(places(asked)) if len(asked) else asked


def _unpacked(dataset: Dataset, packed: str, order: Ints) -> Ints:
    of_row, groups = (np.zeros(len(part), np.intp) for part in (dataset.table, dataset.points))
    of_row[order] = np.frombuffer(zlib.decompress(b64decode(packed)), dtype=np.uint8)
    np.maximum.at(groups, dataset.points.of_row, of_row[dataset.rows])
    return groups


def _older_order(dataset: Dataset) -> Ints:
    keys = dataset.row_keys.view(np.uint64)
    n_columns = min(2, len(dataset.table.domain.attributes))
    for column in np.nan_to_num(sheet_of(dataset.table).dense(range(n_columns))).T / 2:
        cells = (column - column.min()) / (np.ptp(column) or 1) * (2**_CELL_BITS - 1)
        keys = keys >> _CELL_BITS | cells.astype(np.uint64) << 64 - _CELL_BITS
    return keys.argsort()

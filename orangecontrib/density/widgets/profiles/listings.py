"""The results as rows of plain cells, for the lists, the clipboard and the workbook."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ...core.arrays import Ints
from ...profiles.cells import Cell
from ...profiles.comparisons import Change
from ...profiles.describer import Describer
from ...tables.profiles.result import ProfileResult
from ...wording import inert

NO_CLUSTER, ALL_ROWS = "In no cluster", "All rows"
CHANGE_TITLES = ["Cluster", "Column", "Figure", "Before", "New rows", "Change"]
_NUMBER = re.compile(r"-?[\d,.]+")
Line = Sequence[str | float | Cell]


def name_of(result: ProfileResult, cluster: int | None) -> str:
    return ALL_ROWS if cluster is None else [*result.segments.names, NO_CLUSTER][cluster]


def grid(result: ProfileResult) -> list[Line]:
    profiles, clusters = result.profiles, [None, *range(len(result.segments.names))]
    sizes = [len(result.segments.labels), *profiles.members.sizes[:-1].tolist()]
    lines: list[Line] = [["Column", "Figure", *(name_of(result, c) for c in clusters)]]
    lines.append(["Rows", "count", *sizes])
    for index in profiles.shown:
        describer = profiles.describers[index]
        lines.append(
            [describer.name, describer.measure, *(profiles.cell(index, c) for c in clusters)]
        )
    return lines


def change_line(result: ProfileResult, change: Change) -> Line:
    cluster, describer, before, after, _ = change
    figures = (Cell(each.text, 0, "", each.value) for each in (before, after))
    return [name_of(result, cluster), describer.name, before.measure, *figures, change.amount]


def who(result: ProfileResult, rows: Ints, is_whole: bool = False) -> dict[str, list[str]]:
    """Return the columns that say which rows these are."""
    names = np.array([*result.segments.names, NO_CLUSTER], dtype=object)
    columns = [("Cluster", list(names[result.segments.labels[rows]]))]
    identity = result.profiles.identity
    for labels in filter(None, (identity.labels, identity.document)):
        title = labels.title + " " * (labels.title in ("Cluster", "Row", "Why"))
        columns.append((title, labels.whole(rows) if is_whole else labels.short(rows)))
    return dict(columns)


def own_columns(result: ProfileResult, places: Iterable[int]) -> list[Describer]:
    """Leave out what was derived, and what `who` has."""
    labels, found = (
        result.profiles.identity.labels,
        map(result.profiles.describers.__getitem__, places),
    )
    named = labels.names if labels else ()
    return [each for each in found if (each.typed or each.is_word) and each.name not in named]


def written(entry: str | float | Cell) -> str:
    return " ".join((entry.text if isinstance(entry, Cell) else str(entry)).split())


def as_text(lines: Iterable[Line]) -> str:
    """Return tab-separated cells, as spreadsheets paste them."""

    def safe(text: str) -> str:
        # A leading quote would make a spreadsheet read on into the next cells.
        return text if _NUMBER.fullmatch(text) else " " * text.startswith('"') + inert(text)

    return "".join("\t".join(safe(written(entry)) for entry in line) + "\n" for line in lines)

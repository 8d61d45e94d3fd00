"""An Excel workbook that can be sent as it is."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from AnyQt.QtCore import QObject
from AnyQt.QtCore import pyqtSignal as Signal
from Orange.widgets.utils.concurrent import ConcurrentMixin
from xlsxwriter import Workbook

from ...core.arrays import Ints
from ...core.parallel import blocks
from ...core.progress import tracked
from ...profiles import summary
from ...profiles.cells import Cell
from ...profiles.describer import Describer
from ...tables.profiles.result import ProfileResult
from ...wording import counted, listed
from ..background import work_with_progress
from . import listings, page
from .listings import Line, name_of, written
from .style import shade_color

_SHEET_ROWS = 1_000_000  # Excel holds little more
_TITLE = {"bold": True, "bottom": 1, "text_wrap": True, "valign": "bottom"}
_LINE_HEIGHT, _MOST_LINES = 15, 20  # in points, and in a cell
_WIDEST_PAGE, _WIDEST_COLUMN = 220, 40  # characters; a fuller page could not be read
_ROWS_MEASURED = 200
_FILL = 0.85  # of a cell's width is used by wrapped text


class _Sheet:
    """Writes line after line. A text is always written as one, so none becomes a formula."""

    def __init__(self, book: Workbook, name: str, widths: Sequence[int]) -> None:
        self.sheet, self._widths, self._row = book.add_worksheet(name), widths, 0
        self._format = cache(
            lambda **style: book.add_format({"align": "left", "valign": "top", **style})
        )
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)
        self.sheet.hide_gridlines(2)
        self.sheet.set_landscape()
        self.sheet.set_footer("&C&A, page &P")
        self.sheet.fit_to_pages(1 + sum(widths) // _WIDEST_PAGE, 0)

    def say(self, *texts: str, bold: bool = False) -> None:
        """Write each text across the first columns."""
        widths = self._widths[:8]
        for text in filter(None, texts):
            style = self._format(text_wrap=True, bold=bold)
            self.sheet.set_row(
                self._row, _LINE_HEIGHT * (1 + int(len(text) / (_FILL * sum(widths))))
            )
            self.sheet.merge_range(self._row, 0, self._row, len(widths) - 1, "", style)
            self.sheet.write_string(self._row, 0, text, style)
            self._row += 1

    def table(
        self, titles: Line, lines: Iterable[Line], fixed: int = 0, wraps: bool = True
    ) -> None:
        """With `fixed` columns, these and the titles stay in view, and are on every page."""
        self._row += 1
        self._write(titles, _TITLE)
        if fixed:
            self.sheet.freeze_panes(self._row, fixed)
            self.sheet.repeat_rows(self._row - 1)
            self.sheet.repeat_columns(0, fixed - 1)
        for line in lines:
            self._write(line, {"text_wrap": wraps})
        self._row += 1

    def add_filter(self, n_lines: int) -> None:
        self.sheet.autofilter(self._row - n_lines - 2, 0, self._row - 2, len(self._widths) - 1)

    def _write(self, line: Line, style: dict[str, Any]) -> None:
        if style["text_wrap"]:  # LibreOffice would not make room by itself
            lengths = (
                len(written(e)) / (_FILL * w) for e, w in zip(line, self._widths, strict=False)
            )
            self.sheet.set_row(self._row, _LINE_HEIGHT * min(int(max(lengths)) + 1, _MOST_LINES))
        for column, entry in enumerate(line):
            value, own = (entry, style) if not isinstance(entry, Cell) else _styled(entry)
            if isinstance(value, str):
                self.sheet.write_string(self._row, column, value, self._format(**own))
            elif np.isfinite(value):
                self.sheet.write_number(self._row, column, value, self._format(**own))
        self._row += 1


def _styled(cell: Cell) -> tuple[str | float, dict[str, Any]]:
    """A figure is a number that shows as in the window."""
    style: dict[str, Any] = {"text_wrap": True}
    if cell.shade:
        *color, alpha = shade_color(cell).getRgbF()
        style["bg_color"] = "#" + bytes(round(255 * (1 - alpha + alpha * c)) for c in color).hex()
    if np.isnan(cell.value) or "e" in cell.text:
        return cell.text.replace("\n", ", "), style
    decimals = "0" * len(cell.text.rstrip("%").partition(".")[2]) + "0" * (cell.text[0] in "<>")
    number = ("#,##0" if "," in cell.text else "0") + f".{decimals}" * bool(decimals)
    return cell.value, style | {"num_format": number + "%" * cell.text.endswith("%")}


def _share(share: float) -> Cell:
    return Cell(f"{share:.1%}", 0, "", share)


def _summary(book: Workbook, result: ProfileResult) -> None:
    profiles, segments, texts = result.profiles, result.segments, summary.texts(result.profiles)
    sheet = _Sheet(book, "Summary", [22, 8, 8, *[48, 32, 24][: len(texts)], 9, 9, 11])
    sheet.say(result.headline, bold=True)
    held = f"This workbook holds the data: Members lists all {counted(len(segments.labels), 'row')}"
    sheet.say(f"Data: {result.source.table.name}. {result.origin}", result.verdict, f"{held}.")
    stabilities = list(map(segments.stability, range(len(segments.names))))
    titles = ["Cluster", "Rows", "Share", *texts, "Rule covers", "Rule is right"]
    sizes, shares, covers, right = (values for _, values in summary.sizes_and_rules(profiles))
    columns = [segments.names, sizes.tolist(), map(_share, shares), *texts.values()]
    columns += [[_share(s) if s == s else "" for s in fits] for fits in (covers, right)]
    if any(stabilities):
        titles.append("Stability")
        columns.append([each.verdict if each else "" for each in stabilities])
    sheet.table(titles, zip(*columns, strict=True))
    sheet.say(page.RULE_NOTE)


def _grid(book: Workbook, result: ProfileResult) -> None:
    titles, *lines = listings.grid(result)
    sheet = _Sheet(book, "Grid", [28, 22, *[18] * (len(titles) - 2)])
    sheet.say(
        page.shading_note([entry for line in lines for entry in line if isinstance(entry, Cell)])
    )
    sheet.table(titles, lines, fixed=3)
    describers = map(result.profiles.describers.__getitem__, result.profiles.shown)
    if unused := [each.name for each in describers if not each.is_used]:
        sheet.say(f"Not used to find the clusters: {listed(unused, 8)}.")


def _values(describer: Describer, rows: Ints) -> list[Any]:
    values = describer.column.values[rows].tolist()
    if describer.header.is_number and not describer.is_word:
        return list(values)
    return [describer.exact(value) if value == value else value for value in values]


def _width(title: str, values: Iterable[Any]) -> int:
    """Leave room for the filter's button beside the title."""
    texts = (value if isinstance(value, str) else f"{value:.11g}" for value in values)
    return min(max(len(title) + 5, *(len(text) + 3 for text in texts)), _WIDEST_COLUMN)


def _members(book: Workbook, result: ProfileResult) -> None:
    profiles = result.profiles
    everyone = np.concatenate([*profiles.ranked_rows, profiles.members.rows[-1]])
    describers = [d for d in listings.own_columns(result, profiles.shown) if not d.is_word]
    names = list(listings.who(result, everyone[:0]))
    titles = [*names, "Row", *(describer.name for describer in describers)]

    def lines(rows: Ints, share: float = 0.9) -> Iterator[Line]:
        parts = blocks(len(rows), 1 + 20_000 // len(titles))
        for some in (rows[part] for part in tracked(parts, len(parts), share)):
            columns = [*listings.who(result, some, is_whole=True).values(), (some + 1).tolist()]
            yield from zip(*columns, *(_values(each, some) for each in describers), strict=True)

    sample = zip(*lines(everyone[:: 1 + len(everyone) // _ROWS_MEASURED], 0.01), strict=True)
    widths = list(map(_width, titles, sample))
    for number, part in enumerate(blocks(len(everyone), _SHEET_ROWS), 1):
        sheet = _Sheet(book, "Members" + f" {number}" * (number > 1), widths)
        sheet.say("Each cluster's rows, the most typical first.")
        sheet.table(titles, lines(everyone[part]), fixed=len(names[:2]), wraps=False)
        sheet.add_filter(part.stop - part.start)


def _changes(book: Workbook, result: ProfileResult) -> None:
    if not (new := result.new_rows):
        return
    sheet = _Sheet(book, "Changes", [34, 34, 34, 12, 12, 14])
    sheet.say(page.new_summary(result), page.changes_summary(result))
    if new.changes:
        sheet.table(listings.CHANGE_TITLES, (listings.change_line(result, c) for c in new.changes))
    shares = zip(result.segments.members.shares, new.shares, new.sizes, new.is_real, strict=True)
    sheet.table(
        ["Cluster", "Share before", "Share of new rows", "New rows", "Beyond chance"],
        (
            [name_of(result, i), _share(before), _share(after), size, "yes" if is_real else "no"]
            for i, (before, after, size, is_real) in enumerate(shares)
        ),
    )
    if new.migration:
        sheet.say(page.migration_summary(result))
        movers = (
            [name, name_of(result, before), name_of(result, after)]
            for before, after, rows in new.migration.flows
            for name in result.profiles.identity.names(rows)
        )
        sheet.table(["Who", "From", "To"], movers)


def write_workbook(result: ProfileResult, path: Path) -> None:
    """A file at `path` is replaced only once the whole workbook is ready."""
    with Workbook(content := BytesIO(), {"constant_memory": True}) as book:
        for add in (_summary, _grid, _members, _changes):
            add(book, result)
    path.write_bytes(content.getvalue())


class WorkbookWriter(QObject, ConcurrentMixin):
    """Writes beside the widget's own work, so that neither cancels the other."""

    ended = Signal(str)  # with the problem, if there was one

    def __init__(self) -> None:
        QObject.__init__(self)
        ConcurrentMixin.__init__(self)

    def write(self, result: ProfileResult, path: Path) -> None:
        self.start(work_with_progress, lambda: write_workbook(result, path))

    def on_done(self, _: Any) -> None:
        self.ended.emit("")

    def on_exception(self, error: Exception) -> None:
        self.ended.emit(getattr(error, "strerror", None) or str(error))

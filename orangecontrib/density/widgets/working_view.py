"""A point's working as text."""

import re
from html import escape

from AnyQt.QtWidgets import QTextBrowser

from ..algorithms.steps import Working, mentioned, with_rows
from ..tables.dataset import Dataset

_MOST_COLUMNS = 40
_MOST_NAMED = 16
_GRID = "border-collapse: collapse; border-color: gray; white-space: pre"
_LEAD = "Click any point to see its own numbers. Distances are measured after scaling."


class WorkingView(QTextBrowser):
    def show_working(self, working: Working, dataset: Dataset, is_example: bool) -> list[int]:
        """Show the working in the dataset's terms. Return the first points that it names."""
        lines = "".join(_line(name, list(cells)) for name, cells in working.table.items() if cells)
        table = f'<table border="1" cellpadding="3" style="{_GRID}">{lines}</table>' * bool(lines)
        # A line must not break inside brackets.
        result = re.sub(r"\([^()]*\)", lambda part: part[0].replace(" ", "\xa0"), working.result)
        parts = escape(working.text, False), f"<b>{escape(result, False)}</b>", table
        html = "".join(f'<div style="margin-bottom: 5px">{part}</div>' for part in parts)
        axes = dataset.preparation.axis_names if dataset.preparation else []
        numbered = with_rows(html, dataset.point_rows)
        self.html = re.sub(r"@(\d+)", lambda axis: escape(axes[int(axis[1])]), numbered)
        self.setHtml(f"<i>{_LEAD * is_example}</i>{self.html}")
        return mentioned(html)[:_MOST_NAMED]


def _line(name: str, cells: list[str]) -> str:
    shown = cells[:_MOST_COLUMNS] + ["…"] * (len(cells) > _MOST_COLUMNS)
    return f"<tr><td>{name}</td>{''.join(f'<td align=right>{cell}</td>' for cell in shown)}</tr>"

"""Render the manual as the widgets' offline help.

setup.py calls this for every build, and a checkout calls it at the first F1 of a run. So it uses
commonmark, which comes with Orange, and adds the tables and anchors that commonmark lacks.
"""

import re
from html import escape
from pathlib import Path

from commonmark import commonmark

DOC = Path(__file__).parent
PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/><title>{title}</title><style>
:root {{ color-scheme: light dark }}
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 54em; margin: 2em auto; padding: 0 1em }}
img {{ max-width: 100% }}
table {{ border-collapse: collapse }}
td, th {{ border: 1px solid #8886; padding: .25em .6em; text-align: left }}
pre {{ background: #8882; padding: .8em; overflow-x: auto }}
</style></head><body><nav><a href="{index}">Density Clustering</a></nav>
{body}
</body></html>
"""
_TABLE = re.compile(r"^(\|.*)\n\|[-:| ]+\n((?:\|.*\n?)+)", re.MULTILINE)
_HEADING = re.compile(r"<(h\d)>(.*)</\1>")


def _row(line: str, tag: str) -> str:
    cells = (cell.replace(r"\|", "|").strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1])
    # Inside a tag of its own, a cell such as "1." or "-" does not start a list.
    spans = (commonmark(f"<span>{cell}</span>").strip()[3:-4] for cell in cells)
    return "<tr>" + "".join(f"<{tag}>{span}</{tag}>" for span in spans) + "</tr>"


def _table(match: re.Match[str]) -> str:
    rows = [_row(match[1], "th"), *(_row(line, "td") for line in match[2].splitlines())]
    return f"<table>{''.join(rows)}</table>\n\n"


def _anchored(match: re.Match[str]) -> str:
    anchor = re.sub(r"<.*?>|&\w+;|[^\w -]", "", match[2]).lower().replace(" ", "-")
    return f'<{match[1]} id="{anchor}">{match[2]}</{match[1]}>'


def build_help(target: Path) -> None:
    """Touch only what changed, since another process may be reading or building it too."""
    files = {target / "images" / path.name: path.read_bytes() for path in DOC.glob("images/*")}
    for source in DOC.rglob("*.md"):
        text, page = source.read_text(encoding="utf-8"), source.relative_to(DOC)
        linked = re.sub(r"(\]\([\w./-]+)\.md\b", r"\1.html", text)
        html = PAGE.format(
            title=escape(text.splitlines()[0].lstrip("# ")),
            index="../" * (len(page.parts) - 1) + "index.html",
            body=_HEADING.sub(_anchored, commonmark(_TABLE.sub(_table, linked))),
        )
        files[(target / page).with_suffix(".html")] = html.encode()
    for stale in set(target.rglob("*.*")) - files.keys():
        stale.unlink(missing_ok=True)
    for path, content in files.items():
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

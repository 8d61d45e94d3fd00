"""Render the manual as the widgets' offline help. setup.py calls this for every build."""

import re
import shutil
from html import escape
from pathlib import Path

from markdown import markdown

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


def build_help(target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(DOC / "images", target / "images")
    for source in DOC.rglob("*.md"):
        text, page = source.read_text(encoding="utf-8"), source.relative_to(DOC)
        linked = re.sub(r"(\]\([\w./-]+)\.md\b", r"\1.html", text)
        html = PAGE.format(
            title=escape(text.splitlines()[0].lstrip("# ")),
            index="../" * (len(page.parts) - 1) + "index.html",
            body=markdown(linked, extensions=["tables", "fenced_code", "md_in_html", "toc"]),
        )
        (target / page).parent.mkdir(exist_ok=True)
        (target / page).with_suffix(".html").write_text(html, encoding="utf-8")

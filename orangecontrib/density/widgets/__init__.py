"""The Density Clustering category of Orange's toolbox."""

from pathlib import Path
from runpy import run_path

_PACKAGE = Path(__file__).parents[1]
# An installed package holds its icons and help. A checkout has their sources at its top level.
_CHECKOUT = _PACKAGE.parents[1]
_INSTALLED = (_PACKAGE / "icons").is_dir()


def icon_path(name: str) -> str:
    return str((_PACKAGE if _INSTALLED else _CHECKOUT) / "icons" / f"{name}.svg")


def __getattr__(name: str) -> list[tuple[str, None]]:
    # Orange asks for this at the first F1, so a checkout's help follows doc/ and delays no start.
    if name != "WIDGET_HELP_PATH":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if not _INSTALLED:
        run_path(str(_CHECKOUT / "doc" / "build_help.py"))["build_help"](_PACKAGE / "help")
    return [(str(_PACKAGE / "help" / "index.html"), None)]


NAME = "Density Clustering"
DESCRIPTION = "Find clusters of any shape, and see why."
ICON = icon_path("Category")
BACKGROUND = "#B8E0D2"
PRIORITY = 100

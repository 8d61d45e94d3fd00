"""The Density Clustering category of Orange's toolbox."""

from importlib.resources import files


def icon_path(name: str) -> str:
    return str(files("orangecontrib.density.icons") / f"{name}.svg")


NAME = "Density Clustering"
DESCRIPTION = "Find clusters of any shape, and see why."
ICON = icon_path("Category")
BACKGROUND = "#B8E0D2"
PRIORITY = 100
WIDGET_HELP_PATH = ((str(files("orangecontrib.density") / "help" / "index.html"), None),)

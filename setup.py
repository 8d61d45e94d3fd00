from pathlib import Path
from runpy import run_path

from setuptools import find_namespace_packages, setup
from setuptools.command.build_py import build_py

PACKAGE = "orangecontrib.density"
ICONS = f"{PACKAGE}.icons"
ROOT = Path(__file__).parent

# For Orange's Add-ons dialog, which shows no tables and cannot follow links into the project.
DESCRIPTION = """\
Find groups of any shape in your data, and see why they were chosen.

- **Auto Cluster** finds the clusters and their number, with nothing to set.
- Published methods: DPC-SNNACC, DPC-SFSKNN, CPDD-ID, MC-MNN, SANBP and those they build on.
- Widgets to pick centers, compare results and teach with.

After Orange restarts, the widgets are under *Density Clustering*. Connect a File widget to Auto
Cluster, or look under Help > Example Workflows. Press F1 in a widget for its manual.
"""
# The MDS of Orange 3.40 fails on scikit-learn 1.10. Only the extras that set up a new Orange say
# so, because adding us to an existing Orange must replace nothing.
NEW_ORANGE = ["PyQt6", "scikit-learn<1.10"]


class BuildWithHelp(build_py):
    def run(self) -> None:
        super().run()
        build_help = run_path(str(ROOT / "doc" / "build_help.py"))["build_help"]
        build_help(Path(self.build_lib, "orangecontrib", "density", "help"))


setup(
    name="Orange3-Density",
    version="0.3.0",
    description="Density-based clustering for Orange: clusters of any shape, and why.",
    long_description=DESCRIPTION,
    long_description_content_type="text/markdown",
    license="GPL-3.0-or-later",
    keywords=["orange3 add-on", "clustering", "density peaks"],
    python_requires=">=3.12",
    packages=[*find_namespace_packages(include=[f"{PACKAGE}*"], exclude=["*.help*"]), ICONS],
    package_dir={ICONS: "icons"},
    cmdclass={"build_py": BuildWithHelp},
    package_data={"": ["*.svg", "*.ows", "*.csv", "*.txt", "*.json"]},
    install_requires=[
        "AnyQt",
        "commonmark",
        "joblib",
        "numpy>=2.0",
        "orange-widget-base>=4.25",
        "orange-canvas-core>=0.2.7",
        "Orange3>=3.40",
        "pyqtgraph",
        "scikit-learn>=1.5",
        "scipy>=1.13",
        "threadpoolctl",
        "xlsxwriter",
    ],
    extras_require={
        "qt": NEW_ORANGE,
        "app": [*NEW_ORANGE, "PyQt6-WebEngine"],  # Orange shows its reports in a web view
        "test": ["hypothesis", "pytest", "pytest-qt", "pytest-xdist"],
        "lint": ["mypy", "ruff"],
        "benchmark": ["fast_hdbscan", "genieclust", "pydpc", "pynndescent"],
    },
    entry_points={
        "orange3.addon": [f"density = {PACKAGE}"],
        "orange.widgets": [f"Density Clustering = {PACKAGE}.widgets"],
        "orange.widgets.tutorials": [f"density = {PACKAGE}.tutorials"],
        "orange.canvas.help": [f"html-index = {PACKAGE}.widgets:WIDGET_HELP_PATH"],
    },
)

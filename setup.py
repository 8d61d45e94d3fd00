from pathlib import Path

from setuptools import find_namespace_packages, setup

PACKAGE = "orangecontrib.density"
# Top-level folders that install inside the package.
FOLDERS = {f"{PACKAGE}.icons": "icons"}

setup(
    name="Orange3-Density",
    version="0.1.0",
    description="Density-based clustering for Orange: clusters of any shape, and why.",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="GPL-3.0-or-later",
    keywords=["orange3 add-on", "clustering", "density peaks"],
    python_requires=">=3.11",
    packages=[*find_namespace_packages(include=[f"{PACKAGE}*"]), *FOLDERS],
    package_dir=FOLDERS,
    package_data={"": ["*.svg", "*.ows"]},
    install_requires=[
        "AnyQt",
        "joblib",
        "numpy>=2.0",
        "orange-widget-base>=4.30",
        "Orange3>=3.40",
        "pyqtgraph",
        "scikit-learn>=1.6",
        "scipy>=1.13",
        "threadpoolctl",
    ],
    extras_require={
        "qt": ["PyQt6"],
        "test": ["hypothesis", "pytest", "pytest-qt", "pytest-xdist"],
        "lint": ["mypy", "ruff"],
        "benchmark": ["fast_hdbscan", "genieclust", "pydpc", "pynndescent"],
    },
    entry_points={
        "orange3.addon": [f"density = {PACKAGE}"],
        "orange.widgets": [f"Density Clustering = {PACKAGE}.widgets"],
        "orange.widgets.tutorials": [f"density = {PACKAGE}.tutorials"],
    },
)

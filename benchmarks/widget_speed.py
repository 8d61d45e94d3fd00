"""The widgets' part of `python -m benchmarks.speed`: from input to output, drawing included."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any
from unittest.mock import patch

import numpy as np
from AnyQt.QtCore import QEvent, QEventLoop, QTimer
from AnyQt.QtWidgets import QApplication
from Orange.data import ContinuousVariable, Domain, Table
from Orange.widgets.utils.concurrent import TaskState
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline

from benchmarks.inputs import MIXTURES, OTHERS, mixture, word_counts
from orangecontrib.density.core.shapes import make_shape
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.samples import sample_table

WIDGETS = {
    "AutoCluster": ("AutoCluster", {}),
    "DPCKNN": ("DensityPeaks", {"variant": "dpc-knn"}),
    "FKNNDPC": ("DensityPeaks", {"variant": "fknn-dpc"}),
    **{name: (name, {}) for name in ("SNNDPC", "DPCSNNACC", "DPCSFSKNN", "CPDDID", "MCMNN")},
    "SANBP": ("SANBP", {}),
    "DensityLevels": ("DensityLevels", {}),
    "BorderPeeling": ("SANBP", {"auto_n_neighbors": False}),
}
INPUTS = {
    "2k x 10": lambda: mixture(2_000, 10),
    **MIXTURES,
    **{name: OTHERS[name] for name in ("5k x 2000", "sparse")},
}
IMPORT_SCRIPT = """
import importlib, pkgutil, time
import Orange.widgets.unsupervised.owkmeans, Orange.widgets.visualize.owscatterplot
start = time.perf_counter()
import orangecontrib.density.widgets as package
for module in pkgutil.iter_modules(package.__path__):
    importlib.import_module(f"{package.__name__}.{module.name}")
print(f"{time.perf_counter() - start:.2f}")
"""


def table_of(rows: Any) -> Table:
    domain = Domain([ContinuousVariable(f"x{i + 1}") for i in range(rows.shape[1])])
    return Table.from_numpy(domain, rows)


def open_widget(name: str, **settings: Any) -> Any:
    kind = getattr(import_module(f"orangecontrib.density.widgets.ow{name.lower()}"), f"OW{name}")
    widget = kind.__new__(kind, stored_settings=settings)
    widget.__init__()
    widget.show()
    QApplication.processEvents()
    return widget


def remove(widget: Any) -> None:
    """As the canvas does. Left to the garbage collector, its plots would go in any order."""
    widget.close()
    widget.onDeleteWidget()
    widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)


def timed(widget: Any, action: Callable[[], Any]) -> tuple[float, float]:
    """Return the seconds until the result is drawn, and the GUI thread's longest pause."""
    ticks, loop = [time.perf_counter()], QEventLoop()

    def tick() -> None:
        ticks.append(time.perf_counter())
        if not widget.isInvalidated():
            loop.quit()

    timer = QTimer(timeout=tick)
    action()
    timer.start(5)
    loop.exec()
    timer.stop()
    QApplication.processEvents()  # the repaint
    ticks.append(time.perf_counter())
    return ticks[-1] - ticks[0], float(np.diff(ticks).max())


def seconds(work: Callable[[Any], Any], given: Any) -> str:
    start = time.perf_counter()
    work(given)
    return f"{time.perf_counter() - start:.2f}"


def connect(widget: Any, table: Table | None) -> None:
    widget.set_data(table)
    widget.handleNewSignals()


def timed_with_cancel(widget: Any, table: Table) -> tuple[tuple[float, float], float]:
    """Also return the longest stretch of the run in which it would not notice a cancel."""
    ticks = [time.perf_counter()]
    with patch.object(
        TaskState, "is_interruption_requested", lambda _: ticks.append(time.perf_counter())
    ):
        run = timed(widget, lambda: connect(widget, table))
    return run, float(np.diff([*ticks, ticks[0] + run[0]]).max())


def typed_seconds(name: str, chosen: Any, table: Table) -> str:
    """Time a run with the chosen neighbors and count typed in, which waits for no judge."""
    if chosen.support is None or not chosen.estimator.takes("n_clusters"):
        return "–"
    typed = {"n_neighbors": chosen.estimator.n_neighbors_, "n_clusters": len(chosen.names)}
    fixed = {f"auto_{setting}": False for setting in typed}
    widget = open_widget(WIDGETS[name][0], **WIDGETS[name][1], **typed, **fixed)
    taken = timed(widget, lambda: connect(widget, table))[0]
    remove(widget)
    return f"{taken:.3g}"


def algorithm_row(name: str, tables: dict[str, Table]) -> list[str]:
    widget = open_widget(WIDGETS[name][0], **WIDGETS[name][1])
    runs, cancels, typed, recolor = {}, {}, "–", "–"
    for size, table in tables.items():
        runs[size], cancels[size] = timed_with_cancel(widget, table)
        if size == "100k x 2" and widget.has_count:
            typed = typed_seconds(name, widget.clustering, table)
            recolors = (timed(widget, lambda n=n: widget.count.fix(n))[0] for n in (5, 12))
            recolor = f"{max(recolors):.2f}"
            widget.count.automatic.setChecked(True)
        connect(widget, None)
    remove(widget)
    pause = max(run[1] for size, run in runs.items() if size != "1M x 2")
    times = (f"{run[0]:.3g}" for run in runs.values())
    return [name, *times, typed, f"{pause:.2f}", recolor, f"{cancels['1M x 2']:.2f}"]


def other_rows(tables: dict[str, Table]) -> Iterator[list[str]]:
    def row(title: str, widget: Any, action: Callable[[], Any]) -> list[str]:
        return [title, *(f"{taken:.2f}" for taken in timed(widget, action))]

    source, graph = open_widget("SNNDPC"), open_widget("DecisionGraph")
    timed(source, lambda: connect(source, tables["100k x 2"]))
    source.close()
    yield row("Decision Graph, 100k x 2", graph, lambda: graph.set_clustering(source.clustering))
    point = source.clustering.estimator.peaks_.ranking[20]
    yield row("Decision Graph, a new center", graph, lambda: graph.toggle(point))
    steps = open_widget("ClusterSteps")
    yield row("Cluster Steps, 100k x 2", steps, lambda: steps.set_clustering(source.clustering))
    sweep = open_widget("NeighborSweep")
    yield row("Neighbor Sweep, 100k x 2", sweep, lambda: connect(sweep, tables["100k x 2"]))
    peaks = open_widget("DensityPeaks")
    yield row("Classic DPC, 2k x 10", peaks, lambda: connect(peaks, tables["2k x 10"]))
    yield row("Classic DPC, 10k x 2", peaks, lambda: connect(peaks, tables["100k x 2"][:10_000]))

    shapes = open_widget("SampleShapes", shape="Many blobs")
    yield row("Sample Shapes, 1M", shapes, lambda: shapes.controls.n_rows.setValue(1_000_000))
    labelled = sample_table("Many blobs", *make_shape("Many blobs", 1_000_000))
    timed(source, lambda: connect(source, labelled))
    scores = open_widget("ClusterScores")
    scores.insert_data(0, source.clustering.table)
    yield row("Cluster Scores, 1M x 2", scores, scores.handleNewSignals)

    auto, profiles = (
        open_widget("AutoCluster"),
        open_widget("ClusterProfiles", tests_stability=False),
    )
    timed(auto, lambda: connect(auto, tables["100k x 50"]))
    yield row(
        "Cluster Profiles, 100k x 50", profiles, lambda: connect(profiles, auto.clustering.table)
    )
    words = table_of(word_counts(20_000, 30_000))
    yield row("Auto Cluster, 20k x 30k word counts", auto, lambda: connect(auto, words))
    usual = make_pipeline(TfidfTransformer(), TruncatedSVD(50), KMeans(8))
    yield ["scikit-learn's tf-idf, SVD and k-means on those", seconds(usual.fit, words.X), "–"]
    rows = mixture(1_000_000, 10)
    rows[np.random.default_rng(0).random(rows.shape) < 0.05] = np.nan
    yield ["Preparing 1M x 10, 5% empty", seconds(Dataset.from_table, table_of(rows)), "–"]
    imported = subprocess.check_output([sys.executable, "-c", IMPORT_SCRIPT], text=True)
    yield ["Importing all widgets", imported.strip(), "–"]


def widget_tables(only: list[str] | None) -> Iterator[tuple[str, list[str], Iterator[list[str]]]]:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    _application = QApplication(["benchmark"])
    tables = {name: table_of(make()) for name, make in INPUTS.items()}
    names = [name for name in WIDGETS if name in (only or WIDGETS)]
    columns = [*tables, "Typed, 100k x 2", "Longest pause", "New count", "Cancel"]
    yield "Seconds in the widget", columns, (algorithm_row(name, tables) for name in names)
    if not only or "others" in only:
        yield "The other widgets", ["Seconds", "Longest pause"], other_rows(tables)

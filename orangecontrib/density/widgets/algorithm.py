"""The base of every widget that clusters its input."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from AnyQt.QtWidgets import QWidget
from Orange.data import Table
from Orange.misc import DistMatrix
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import Input, Msg, OWWidget

from ..algorithms.advice import Advice, Remedy
from ..preprocess.options import ALL, VIEWS, FeatureOptions, View
from ..preprocess.prepared import NoFeaturesError
from ..tables.chooser import Chooser
from ..tables.clustering import Clustering
from ..tables.dataset import Dataset
from ..wording import counted
from .advice_bar import AdviceBar
from .columns_view import ColumnsView
from .controls import (
    CHOICE_TIP,
    MAX_CLUSTERS,
    MAX_NEIGHBORS,
    SCALING_LABELS,
    SCALING_TIP,
    AutoOrFixed,
    form_box,
    named_combo,
    plain_label,
)
from .plots.cluster_plots import DecisionPlot, RankingPlot
from .result import Method, ResultWidget, prepared

_METRICS = {"euclidean": "Euclidean", "manhattan": "Manhattan", "cosine": "Cosine"}
_VIEW_TIP = (
    "Pattern, not level: for curves, counts and ratings that rise together.\n"
    "Columns with groups: only those whose values fall into groups.\n"
    "Differences: for closely related measurements, such as a start and an end.\n"
    "By the target: each column counts by what it says of the target."
)


class AlgorithmWidget(ResultWidget[Method], openclass=True):
    """Owns the inputs and their preparation, and repeats only the stages that a change affects.

    A subclass supplies `add_controls` and `make_estimator`, and may add `diagnostics`.
    """

    class Inputs:
        data = Input("Data", Table, default=True)
        distances = Input("Distances", DistMatrix)
        subset = Input("Data Subset", Table)

    class Warning(ResultWidget.Warning):
        foreign_subset = Msg("Data Subset has {} that the data lacks.")

    class Information(OWWidget.Information):
        poor = Msg("{}")
        repeated_key = Msg("{}")

    scaling: str = Setting("auto")
    distance: str = Setting("euclidean")
    column_roles: list[tuple[str, str, float]] = Setting([], schema_only=True)
    view: str = Setting(ALL, schema_only=True)
    n_clusters: int = Setting(3)
    auto_n_clusters: bool = Setting(True)
    judge_count: bool = Setting(True)
    suggest_centers: bool = Setting(False, schema_only=True)
    auto_apply: bool = Setting(True)
    settings_version = 2

    view_labels = VIEWS
    sets_apart = True
    offers_distances = True
    has_count = False
    neighbors: AutoOrFixed | None = None

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self.distances: DistMatrix | None = None
        self.subset: Table | None = None
        self._has_new_rows = False
        self._dataset: Callable[[], Dataset] | None = None
        self.chooser = Chooser()
        self.advice: Advice | None = None
        self.key_note = plain_label(self.details.parentWidget())  # a warning would cover a message
        self.key_note.hide()
        self.advice_bar = AdviceBar(self.details.parentWidget(), self.follow)
        self.add_controls()
        form = form_box(self.controlArea, "Features")
        form.addRow(
            "View:", named_combo(self, "view", self.view_labels, self.view_changed, _VIEW_TIP)
        )
        form.addRow(
            "Scaling:",
            named_combo(self, "scaling", SCALING_LABELS, self.features_changed, SCALING_TIP),
        )
        if self.offers_distances:
            tip = "Straight-line distance, the sum of the differences, or the angle between rows."
            form.addRow(
                "Distance:", named_combo(self, "distance", _METRICS, self.features_changed, tip)
            )
        self.columns = ColumnsView(self, self.features_changed)
        form.addRow(self.columns.button)
        self._features_box = form.parentWidget()
        gui.rubber(self.controlArea)
        gui.auto_apply(self.buttonsArea, self, "auto_apply")
        self.arrange(self.cluster_plot, *self.diagnostics())

    def add_controls(self) -> None:
        raise NotImplementedError

    def add_count(self, can_judge: bool = True, has_centers: bool = False) -> None:
        tip = "Let the widget find how many clusters there are, or set the number."
        self.has_count = True
        self.count = AutoOrFixed(
            self, "Number of Clusters", "n_clusters", (1, MAX_CLUSTERS), self.settings_changed, tip
        )
        if can_judge:
            tip = "Cut where the method's own plot falls most. Automatic takes the best support."
            self.count.add_way("Largest drop", "judge_count", False, tip)
        if has_centers:
            tip = (
                "The papers have a person pick the centers by eye.\n"
                "This picks the best point in each group that Auto Cluster finds."
            )
            self.count.add_way("Suggested centers", "suggest_centers", True, tip)

    def follow(self, remedy: Remedy) -> None:
        """Set what the advice tried."""
        if remedy.parameter == "centers":
            self.controls.suggest_centers.click()
        for box in vars(self).values():
            if isinstance(box, AutoOrFixed) and box.setting == remedy.parameter:
                box.fix(remedy.value)
                return

    def add_neighbors(self, least: int, itself: str, automatic: str = CHOICE_TIP) -> QWidget:
        """Add a box for `n_neighbors` and `auto_n_neighbors`."""
        tip = f"How many nearest points each point looks at, itself {itself}.\n{automatic}"
        self.neighbors = AutoOrFixed(
            self, "Neighbors", "n_neighbors", (least, MAX_NEIGHBORS), self.settings_changed, tip
        )
        return self.neighbors.box

    @property
    def chooses_setting(self) -> bool:
        """Whether the method's open setting is picked by support, in place of the typed value."""
        return self.neighbors is not None and self.neighbors.value is None

    @property
    def adjustable(self) -> set[str]:
        """The parameters that advice may try anew: they have a control, and were not yet swept."""
        return {"n_neighbors"} if self.neighbors and not self.chooses_setting else set()

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        if version == 1:  # nothing was judged then, so a saved workflow keeps its clusters
            settings["judge_count"] = False
            for name in ("auto_n_neighbors", "auto_percent"):
                if hasattr(cls, name):
                    settings.setdefault(name, False)

    def diagnostics(self) -> list[Any]:
        """Return the method's own plots. Every method with centers has a decision graph."""
        if self.make_estimator().takes("centers"):
            return [DecisionPlot(), RankingPlot(self.count.fix)]
        return []

    def make_estimator(self) -> Method:
        """Return an unfitted estimator with the current settings."""
        raise NotImplementedError

    @property
    def method(self) -> str:
        return self.make_estimator().title

    @property
    def feature_options(self) -> FeatureOptions:
        measures = self.make_estimator().takes("metric")
        metric = self.distance if measures else "euclidean"
        return FeatureOptions(self.scaling, metric, self.columns.overrides, View(self.view))

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data, self._has_new_rows = data, True

    @Inputs.distances
    def set_distances(self, distances: DistMatrix | None) -> None:
        self.distances, self._has_new_rows = distances, True

    @Inputs.subset
    @check_sql_input
    def set_subset(self, subset: Table | None) -> None:
        self.subset = subset
        self.panel.show_subset(subset)
        self._check_subset()

    def _check_subset(self) -> None:
        self.Warning.foreign_subset.clear()
        if self.subset and self.clustering:
            is_own = np.isin(self.subset.ids, self.clustering.dataset.table.ids)
            n_foreign = int((~is_own).sum())
            self.Warning.foreign_subset(counted(n_foreign, "row"), shown=n_foreign > 0)

    def handleNewSignals(self) -> None:
        if self._has_new_rows:
            self._has_new_rows = False
            self.rows_changed()

    def rows_changed(self) -> None:
        self._features_box.setEnabled(self.distances is None)
        self.columns.show_features(self.data.domain.attributes if self.data is not None else ())
        self.clear()
        self._prepare()
        self.commit.now()

    def _prepare(self) -> None:
        """Plan the dataset. The first run that needs it builds it, and later runs reuse it."""
        self.chooser = Chooser()
        if self.distances is not None:
            self._dataset = cache(partial(Dataset.from_distances, self.distances, self.data))
        elif self.data is not None:
            self._dataset = cache(partial(Dataset.from_table, self.data, self.feature_options))
        else:
            self._dataset = None

    def features_changed(self) -> None:
        self._prepare()
        self.settings_changed()

    def view_changed(self) -> None:
        self.features_changed()

    def settings_changed(self) -> None:
        self.commit.deferred()

    @gui.deferred
    def commit(self) -> None:
        if self._dataset is None:
            self.cancel()
            self.Error.failed.clear()
            return
        dataset, job = self._dataset, self.job()
        self.run(lambda: job(dataset()), partial(self.chooser.advice, self.adjustable))

    def job(self) -> Callable[[Dataset], Any]:
        """Return the work for the background thread, with the current settings bound to it."""
        cluster = partial(
            self.chooser.cluster,
            estimator=self.make_estimator(),
            method=self.method,
            chooses=self.chooses_setting,
            judges_count=self.judge_count,
            suggests_centers=self.suggest_centers and self.auto_n_clusters,
        )
        previous = self.clustering
        return lambda dataset: prepared(cluster(dataset), previous)

    def facts(self, clustering: Clustering[Method]) -> dict[str, str]:
        if clustering.support is None:
            return super().facts(clustering)
        return super().facts(clustering) | {"Support": f"{clustering.support:.0%}"}

    def show_clustering(self, clustering: Clustering[Method] | None) -> None:
        super().show_clustering(clustering)
        if clustering:
            self.columns.show_report(clustering.dataset.report)
            self.advice_bar.setEnabled(False)  # it keeps its place, so that the plots do not jump
        else:
            self.show_afterwards(None)
        note = clustering.dataset.key_note if clustering else ""
        self.key_note.setText(note)
        self.key_note.setVisible(bool(note))
        self.Information.repeated_key(note, shown=bool(note))
        self._check_subset()
        if self.neighbors:
            self.neighbors.show_used(clustering.estimator.n_neighbors_ if clustering else None)
        if self.has_count:
            self.count.show_found(self.automatic_count(clustering) if clustering else None)

    def show_afterwards(self, advice: Advice | None) -> None:
        self.advice = advice
        self.advice_bar.show_advice(advice)
        self.Information.poor(advice and advice.text, shown=advice is not None)

    def automatic_count(self, clustering: Clustering[Method]) -> int | None:
        """Return what Automatic gives. A judged count is known only while it is in use."""
        if self.suggest_centers or (self.judge_count and clustering.estimator.leaves_count_open):
            return len(clustering.names) if self.auto_n_clusters else None
        return clustering.estimator.suggested_n_clusters_

    def on_exception(self, error: Exception) -> None:
        if isinstance(error, NoFeaturesError):
            self.columns.show_report(error.report)
        super().on_exception(error)

    def send_report(self) -> None:
        super().send_report()
        if self.clustering:
            if self.advice:
                self.report_paragraph(self.advice.text)
            self.columns.report()

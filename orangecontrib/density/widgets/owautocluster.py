"""The Auto Cluster widget."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from AnyQt.QtCore import QSignalBlocker
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..algorithms.answers import Answer
from ..algorithms.auto_cluster import AutoCluster
from ..preprocess.options import ALL, ALL_COLUMNS, AUTOMATIC, VIEWS, WITHOUT, FeatureOptions, View
from ..tables.auto_chooser import AutoChooser, Listing
from ..tables.clustering import Clustering
from ..tables.dataset import Dataset
from . import icon_path
from .algorithm import AlgorithmWidget
from .answer_list import AnswerList
from .controls import spin
from .plots.cluster_plots import ConfidencePlot
from .result import prepared


class OWAutoCluster(AlgorithmWidget[AutoCluster]):
    name = "Auto Cluster"
    description = "Find clusters of any shape, or handy segments, with nothing to set."
    icon = icon_path("AutoCluster")
    priority = 10
    keywords = "clustering, automatic, density, hdbscan, segments, k-means, no parameters"

    mark_noise: bool = Setting(False)
    min_percent: int = Setting(0, schema_only=True)  # 0 is automatic
    # With the fixed count, these three are a pick from the list.
    view: str = Setting(AUTOMATIC, schema_only=True)
    left_out: list[str] = Setting([], schema_only=True)
    segments: bool = Setting(False, schema_only=True)
    settings_version = 3

    view_labels = {AUTOMATIC: "Automatic", **VIEWS, WITHOUT: "Without a column"}

    def __init__(self) -> None:
        super().__init__()
        self._auto_chooser, self._shown = AutoChooser(), list[Answer]()
        self.controls.view.view().setRowHidden(len(self.view_labels) - 1, True)  # only picked
        self.resize(1200, 680)

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        super().migrate_settings(settings, version)
        if version in (1, 2):  # there was no other view
            settings["view"] = ALL

    def add_controls(self) -> None:
        self.choices = AnswerList(self._pick)
        box = gui.vBox(self.controlArea, "Answers")
        box.layout().addWidget(self.choices)
        self.controlArea.layout().setStretchFactor(box, 1000)
        self.add_count(can_judge=False)
        tip = "The least share of the rows. Automatic allows a tiny cluster only if it lies apart."
        smallest = spin(self, "min_percent", (0, 50), self.settings_changed, tip)
        smallest.setSuffix("%")
        smallest.setSpecialValueText("Automatic")
        grid = self.count.box.layout()
        grid.addWidget(gui.widgetLabel(None, "Smallest cluster:"), 2, 0)
        grid.addWidget(smallest, 2, 1)
        tip = "Leave rows that lie in much sparser space than their cluster without one."
        label, changed = "Mark sparse background", self.settings_changed
        grid.addWidget(
            gui.checkBox(None, self, "mark_noise", label, callback=changed, tooltip=tip), 3, 0, 1, 2
        )

    def diagnostics(self) -> list[Any]:
        return [ConfidencePlot()]

    def make_estimator(self) -> AutoCluster:
        return AutoCluster(
            self.count.value,
            segments=self.segments and not self.auto_n_clusters,
            min_share=self.min_percent / 100 or None,
            mark_noise=self.mark_noise,
        )

    @property
    def feature_options(self) -> FeatureOptions:
        return replace(super().feature_options, view=ALL_COLUMNS)

    def _prepare(self) -> None:
        super()._prepare()
        self._auto_chooser = AutoChooser()

    def view_changed(self) -> None:
        self.settings_changed()

    def settings_changed(self) -> None:
        self.segments &= not self.auto_n_clusters
        super().settings_changed()

    def job(self) -> Callable[[Dataset], Listing]:
        view = View(self.view, tuple(self.left_out) * (self.view == WITHOUT))
        cluster = partial(
            self._auto_chooser.cluster,
            view=None if self.view == AUTOMATIC else view,
            estimator=self.make_estimator(),
        )
        previous = self.clustering

        def work(dataset: Dataset) -> Listing:
            found = cluster(dataset)
            return found._replace(clustering=prepared(found.clustering, previous))

        return work

    def _pick(self, place: int) -> None:
        """The first answer is the automatic one. Another is kept by its view and its count."""
        view, count, self.segments = self.choices.answers[place].key
        self.view, self.left_out = view.kind if place else AUTOMATIC, list(view.columns)
        with QSignalBlocker(self.controls.view):
            self.controls.view.setCurrentIndex(list(self.view_labels).index(self.view))
        self.count.set_quietly(count if place else None)
        self.settings_changed()

    def show_result(self, result: Any) -> None:
        clustering, answers, place = result
        self._shown = answers[place : place + 1]
        self.choices.show_answers(answers, place, clustering.colors)
        self.show_clustering(clustering)

    def clear(self) -> None:
        self._shown = []
        self.choices.show_answers((), 0, ())
        super().clear()

    def facts(self, clustering: Clustering[AutoCluster]) -> dict[str, str]:
        return {"Verdict": self.explanation(clustering)} | super().facts(clustering)

    def explanation(self, clustering: Clustering[AutoCluster]) -> str:
        return self._shown[0].explanation

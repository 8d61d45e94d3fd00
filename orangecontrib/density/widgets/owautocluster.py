"""The Auto Cluster widget."""

from collections.abc import Callable
from typing import Any

from AnyQt.QtCore import QSignalBlocker, Qt
from AnyQt.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg

from ..algorithms.advice import POOR_SUPPORT
from ..algorithms.auto_cluster import AutoCluster
from ..core.labels import NOISE
from ..profiles.differences import differences
from ..tables.clustering import Clustering
from ..tables.dataset import Dataset
from ..wording import listed
from . import icon_path
from .algorithm import AlgorithmWidget
from .plots.cluster_plots import ConfidencePlot


class OWAutoCluster(AlgorithmWidget[AutoCluster]):
    name = "Auto Cluster"
    description = "Find clusters of any shape, and how many there are, with nothing to set."
    icon = icon_path("AutoCluster")
    priority = 10
    keywords = "clustering, automatic, density, hdbscan, no parameters"

    class Information(AlgorithmWidget.Information):
        weak = Msg(
            "The structure is weak: other groupings in the list may serve as well, or the clusters "
            "may shade into each other."
        )
        faint = Msg(
            "The structure is very weak: take these clusters as one handy way to divide the rows, "
            "not as natural groups."
        )
        none = Msg(
            "No cluster structure found: the rows look like one group. "
            "To divide it anyway, pick segments from the list."
        )
        segments = Msg("These are segments of one group: handy parts with no gaps between them.")

    mark_noise: bool = Setting(False)
    needs_judge = False  # it has its own

    def add_controls(self) -> None:
        self._important: list[str] = []
        self.choices = QTreeWidget(
            rootIsDecorated=False,
            horizontalScrollBarPolicy=Qt.ScrollBarAlwaysOff,
            toolTip="Good clusterings, the best first. \n"
            "Support is the agreement to expect with the true groups.",
        )
        self.choices.setHeaderLabels(["Clusters", "Support"])
        self.choices.header().setStretchLastSection(False)
        self.choices.header().setSectionResizeMode(QHeaderView.Stretch)
        self.choices.header().setDefaultAlignment(Qt.AlignCenter)
        self.choices.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)
        self.choices.setFixedHeight(8 * self.fontMetrics().lineSpacing())
        self.choices.itemSelectionChanged.connect(self._pick)
        gui.vBox(self.controlArea, "Good Clusterings").layout().addWidget(self.choices)
        self.add_count(can_judge=False)
        gui.checkBox(
            gui.vBox(self.controlArea, "Noise"),
            self,
            "mark_noise",
            "Mark sparse background",
            callback=self.settings_changed,
            tooltip="Leave rows that lie in much sparser space than their cluster without one.",
        )

    def diagnostics(self) -> list[Any]:
        return [ConfidencePlot()]

    def make_estimator(self) -> AutoCluster:
        return AutoCluster(self.count.value, mark_noise=self.mark_noise)

    def job(self) -> Callable[[Dataset], tuple[Clustering, list[str]]]:
        cluster = super().job()
        return lambda dataset: (found := cluster(dataset), _important_columns(found))

    def show_result(self, result: Any) -> None:
        clustering, self._important = result
        self.show_clustering(clustering)

    def facts(self, clustering: Clustering[AutoCluster]) -> dict[str, str]:
        apart = {"Set apart most by": listed(self._important[:3])} if self._important else {}
        return apart | super().facts(clustering)

    def _pick(self) -> None:
        """A listed clustering is known by its count, so picking one fixes that count."""
        if self.clustering and (items := self.choices.selectedItems()):
            if rank := self.choices.indexOfTopLevelItem(items[0]):
                self.count.fix(self.clustering.estimator.alternatives_[rank].n_clusters)
            else:
                self.count.automatic.setChecked(True)

    def show_clustering(self, clustering: Clustering[AutoCluster] | None) -> None:
        super().show_clustering(clustering)
        estimator = clustering.estimator if clustering else None
        verdict = estimator.structure_ if estimator and estimator.shows_best else None
        is_poor = estimator is not None and estimator.support_ < POOR_SUPPORT
        self.Information.weak(shown=verdict == "weak" and not is_poor)
        self.Information.faint(shown=verdict == "weak" and is_poor)
        self.Information.none(shown=verdict == "none")
        is_cut = estimator is not None and estimator.structure_ == "none" and verdict is None
        self.Information.segments(shown=is_cut)
        with QSignalBlocker(self.choices):
            self.choices.clear()
            for choice in estimator.alternatives_ if estimator else ():
                texts = [f"{choice.n_clusters:,}", f"{choice.support:.0%}"]
                item = QTreeWidgetItem(self.choices, texts)
                for column in range(len(texts)):
                    item.setTextAlignment(column, Qt.AlignCenter)
                if estimator and choice.n_clusters == estimator.n_clusters_:
                    self.choices.setCurrentItem(item)


def _important_columns(clustering: Clustering) -> list[str]:
    dataset = clustering.dataset
    labels = dataset.spread(clustering.row_labels, NOISE)
    return differences(dataset.prepared.description, labels).columns if dataset.prepared else []

"""The Decision Graph widget: choose the centers of a density-peak clustering by hand."""

import numpy as np
from AnyQt.QtCore import QSignalBlocker
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg, OWWidget

from ..algorithms.density_peaks import DensityPeakClusterer
from ..algorithms.selection import suggested_centers, with_centers
from ..core.arrays import Ints
from ..tables.chooser import SUGGESTED
from ..tables.clustering import Clustering, PeakClustering, clustering_of
from ..tables.picks import Picks, restored_picks, saved_picks
from ..wording import counted
from . import icon_path
from .controls import MAX_CLUSTERS, form_box, plain_label, spin
from .outputs import PeakOutputs
from .plots.cluster_plots import RankingPlot
from .plots.threshold_plot import ThresholdPlot
from .result import ResultWidget, prepared

_HOW_TO = (
    "Centers lie at the upper right: crowded, and far from any denser point.\n\n"
    "Click a point to add or remove it, or drag the dashed lines. Dragging elsewhere selects rows."
)


class OWDecisionGraph(ResultWidget[DensityPeakClusterer]):
    name = "Decision Graph"
    description = "See why a density-peak method chose its centers, and choose others."
    icon = icon_path("DecisionGraph")
    priority = 200
    keywords = "density peaks, centers, rho, delta, gamma"

    class Inputs:
        clustering = Input("Clustering", PeakClustering)

    Outputs = PeakOutputs

    class Warning(ResultWidget.Warning):
        lost_picks = Msg("Left out: {} whose rows are not in this data.")

    class Information(OWWidget.Information):
        other_data = Msg("Your centers were picked on other data. Showing the proposed ones.")
        moved_picks = Msg("Moved to a row nearby: {} whose own row is not in this data.")
        densest_left_out = Msg("The densest point is not a center, so it joined cluster {}.")

    # "proposed", "suggested", "count" or "picked". tables/picks.py reads `picks` and `picked_on`.
    choice: str = Setting("proposed", schema_only=True)
    n_centers: int = Setting(3, schema_only=True)
    picks: list[int] = Setting([], schema_only=True)  # only from older versions
    picked_on: str = Setting("", schema_only=True)
    log_density: bool = Setting(False)
    log_separation: bool = Setting(False)
    log_decision: bool = Setting(False)

    waiting_text = "Connect a density-peak widget, such as SNN-DPC."

    def __init__(self) -> None:
        super().__init__()
        self.proposed: PeakClustering | None = None
        self._picked: Picks | None = None  # the saved picks, if they fit the data

        form = form_box(self.controlArea, "Centers")
        tip = "Take this many points with the largest density × separation."
        self.count = spin(self, "n_centers", (0, MAX_CLUSTERS), self._choose_count, tip)
        form.addRow("Number:", self.count)
        tip = "Pick the best point in each group that Auto Cluster finds."
        self.suggest_button = gui.button(
            None, self, "Suggest Centers", self.suggest, autoDefault=False, tooltip=tip
        )
        form.addRow(self.suggest_button)
        self.reset_button = gui.button(
            None, self, "Reset to Proposed", self.reset, autoDefault=False
        )
        form.addRow(self.reset_button)
        box = gui.vBox(self.controlArea, "Logarithmic Axes")
        for setting, label in (
            ("log_density", "Density"),
            ("log_separation", "Separation"),
            ("log_decision", "Decision values"),
        ):
            gui.checkBox(box, self, setting, label, callback=self.redraw)
        plain_label(gui.vBox(self.controlArea, "How to Choose")).setText(_HOW_TO)
        gui.rubber(self.controlArea)

        self.decision_plot = ThresholdPlot(self.pick_above)
        self.ranking_plot = RankingPlot(self._cut_at)
        self.arrange(self.decision_plot, self.cluster_plot, self.ranking_plot)
        for plot in self.plots:
            plot.on_point_click(self.toggle)
        self.redraw()

    @Inputs.clustering
    def set_clustering(self, clustering: PeakClustering | None) -> None:
        self.proposed, self._picked = clustering, None
        if clustering and self.picked_on:
            self._picked = restored_picks(clustering.dataset, self.picks, self.picked_on)
            if self._picked and self.picks:
                self.picks = []
                self.picked_on = saved_picks(clustering.dataset, self._picked.points)
        self.cancel()
        self.clear()
        self._assign()

    def reset(self) -> None:
        self.choice, self.picks, self.picked_on = "proposed", [], ""
        self._assign()

    def suggest(self) -> None:
        self.choice = "suggested"
        self._assign()

    def toggle(self, point: int) -> None:
        """Make a point a center, or stop it being one."""
        self._pick(np.setxor1d(self._wanted_centers(), [point]))

    def pick_above(self, density: float, separation: float) -> None:
        if self.proposed:
            peaks = self.proposed.estimator.peaks_
            centers = np.sort(peaks.above(density, separation)[:MAX_CLUSTERS])
            if not np.array_equal(centers, np.sort(self._wanted_centers())):
                self._pick(centers)

    def _pick(self, points: Ints) -> None:
        if self.proposed:
            self.choice, self._picked = "picked", Picks(points)
            self.picks, self.picked_on = [], saved_picks(self.proposed.dataset, points)
            self._assign()

    def _choose_count(self) -> None:
        self.choice = "count"
        self._assign()

    def _cut_at(self, count: int) -> None:
        """After picks by hand, the same count may still mean other centers."""
        if (self.choice, self.n_centers) != ("count", count):
            self.n_centers = count
            self._choose_count()

    def _wanted_centers(self) -> Ints:
        """The centers by the settings, which may be ahead of the clustering on screen."""
        assert self.proposed is not None
        if self.choice == "picked" and self._picked is not None:
            return self._picked.points
        if self.choice == "count":
            return self.proposed.estimator.peaks_.ranking[: self.n_centers]
        shown = self.clustering if self.choice == "suggested" else None
        return (shown or self.proposed).estimator.center_points_

    def _assign(self) -> None:
        self.Information.other_data.clear()
        _, n_moved, n_lost = self._picked if self._picked and self.choice == "picked" else (0, 0, 0)
        self.Information.moved_picks(counted(n_moved, "center"), shown=bool(n_moved))
        self.Warning.lost_picks(counted(n_lost, "picked center"), shown=bool(n_lost))
        self.reset_button.setEnabled(self.choice != "proposed")
        if (proposed := self.proposed) is None:
            return
        stale = self.choice == "picked" and self._picked is None
        self.Information.other_data(shown=stale)
        if stale or self.choice == "proposed":
            self.run(lambda: proposed)
            return
        picked = None if self.choice == "suggested" else self._wanted_centers()
        shown, dataset, fitted = self.clustering or proposed, proposed.dataset, proposed.estimator
        method = proposed.method.removesuffix(SUGGESTED)

        def work() -> Clustering:
            centers = suggested_centers(fitted, dataset.judge) if picked is None else picked
            title = method + (SUGGESTED if picked is None else " by hand")
            found = clustering_of(dataset, with_centers(fitted, centers), title)
            return prepared(found, shown, sets_apart=False)

        self.run(work)

    def show_clustering(self, clustering: Clustering[DensityPeakClusterer] | None) -> None:
        super().show_clustering(clustering)
        if clustering:
            with QSignalBlocker(self.count):
                self.count.setValue(clustering.estimator.n_clusters_)
        self.Information.densest_left_out.clear()
        if clustering and clustering.estimator.n_clusters_:
            estimator = clustering.estimator
            densest = estimator.peaks_.order[0]
            if densest not in estimator.center_points_:
                self.Information.densest_left_out(clustering.names[clustering.labels[densest]])

    def facts(self, clustering: Clustering[DensityPeakClusterer]) -> dict[str, str]:
        source = "as proposed" if clustering is self.proposed else "chosen here"
        return {"Centers": source, **super().facts(clustering)}

    def redraw(self) -> None:
        self.decision_plot.log_axes = (self.log_density, self.log_separation)
        self.ranking_plot.log_axis = self.log_decision
        super().redraw()

"""What the density-peak widgets share."""

from typing import Any

from Orange.data import Table
from Orange.widgets.widget import Output

from ..tables.clustering import PeakClustering
from .algorithm import CountingWidget
from .plots.cluster_plots import DecisionPlot, RankingPlot
from .result import ResultWidget


class CentersWidget(ResultWidget, openclass=True):
    """A widget whose clusterings have centers, which it sends too."""

    class Outputs:
        data = Output("Data", Table, default=True)
        centers = Output("Centers", Table)
        clustering = Output("Clustering", PeakClustering, dynamic=False)

    clustering: PeakClustering | None

    def send_outputs(self) -> None:
        super().send_outputs()
        self.Outputs.centers.send(self.clustering.centers if self.clustering else None)


class PeakWidget(CentersWidget, CountingWidget, openclass=True):
    """An algorithm widget with a decision graph."""

    Inputs = CountingWidget.Inputs

    def diagnostics(self) -> list[Any]:
        self.decision_plot, self.ranking_plot = DecisionPlot(), RankingPlot(self.count.fix)
        return [self.decision_plot, self.ranking_plot]

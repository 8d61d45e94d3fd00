"""The outputs of the widgets that make a clustering."""

from html import escape

from Orange.data import Table
from Orange.widgets.widget import Output
from orangewidget.utils.signals import PartialSummary, summarize

from ..tables.clustering import Clustering, PeakClustering


@summarize.register
def _summarize(clustering: Clustering) -> PartialSummary:
    details = f"{clustering.title}: {clustering.summary}"
    return PartialSummary(str(len(clustering.names)), escape(details))


class RowOutputs:
    data = Output("Data", Table, default=True)
    selected_data = Output("Selected Data", Table)

    def send_rows(self, annotated: Table | None, selected: Table | None) -> None:
        self.data.send(annotated)
        self.selected_data.send(selected)


class DataOutputs(RowOutputs):
    """Subclasses declare `clustering`, because its type decides what it can be linked to."""

    centroids = Output("Centroids", Table, dynamic=False)
    clustering: Output

    def send(self, clustering: Clustering | None) -> None:
        self.centroids.send(clustering.centroids if clustering else None)
        self.clustering.send(clustering)


class ClusterOutputs(DataOutputs):
    clustering = Output("Clustering", Clustering, dynamic=False)


class PeakOutputs(DataOutputs):
    centers = Output("Centers", Table)
    clustering = Output("Clustering", PeakClustering, dynamic=False)

    def send(self, clustering: Clustering | None) -> None:
        super().send(clustering)
        self.centers.send(clustering.centers if isinstance(clustering, PeakClustering) else None)

"""A method needs only its own module and one registration to work in the shared widgets."""

import sys

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib import density
from orangecontrib.density.algorithms.base import DensityClusterer
from orangecontrib.density.algorithms.steps import Frame, Step
from orangecontrib.density.core.graph.subgraph import components
from orangecontrib.density.widgets.owclusterscores import OWClusterScores
from orangecontrib.density.widgets.owclustersteps import OWClusterSteps
from orangecontrib.density.widgets.owneighborsweep import OWNeighborSweep


class Islands(DensityClusterer):
    title = "Islands"
    last_stage_params = frozenset()

    def __init__(self, n_neighbors=5, metric="euclidean"):
        self.n_neighbors = n_neighbors
        self.metric = metric

    def _analyze(self, points):
        self.n_neighbors_ = self._neighbor_count(self.n_neighbors, len(points) - 1)
        self.graph_ = points.neighbors(self.n_neighbors_)

    def _label(self, points):
        each = np.arange(len(points))
        return components(each, each.repeat(self.graph_.k), self.graph_.indices.ravel())

    def facts(self):
        return super().facts() | {"Arcs": str(self.graph_.indices.size)}

    def row_results(self):
        return {"Radius": self.graph_.distances[self.points_.of_row, -1]}

    def _steps(self):
        yield Step("Arcs", "Neighbors join.", lambda: Frame(self.point_labels_))


@pytest.fixture
def registered(monkeypatch):
    module = f"{density.__name__}.algorithms.islands"
    monkeypatch.setitem(sys.modules, module, sys.modules[__name__])
    monkeypatch.setitem(density._MODULES, "Islands", "islands")


def test_a_new_method_is_swept_retold_and_scored(registered, drive):
    sweep = drive(OWNeighborSweep, low=8, high=12)
    sweep.choose("algorithm", "Islands")
    assert "Radius" in sweep.send(Table("iris")).output().domain
    assert "Arcs: " in sweep.widget.details.text()

    steps = drive(OWClusterSteps).send(sweep.output("Clustering"))
    assert [step.title for step in steps.widget.steps] == ["Arcs", "Clusters"]

    scores = drive(OWClusterScores).send(sweep.output(), key=0).output("Scores")
    assert scores.metas[0, 0].startswith("Islands")
    assert scores.get_column("ARI")[0] == pytest.approx(0.568, abs=1e-3)  # setosa and the rest

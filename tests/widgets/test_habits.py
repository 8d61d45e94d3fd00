"""What users of Orange's own widgets expect: Centroids, a Data Subset and a Selected column."""

import numpy as np
import pytest
from orangecanvas.scheme import Scheme

from orangecontrib.density.headless import widget_registry
from orangecontrib.density.widgets.owneighborsweep import OWNeighborSweep
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC
from tests.widgets.test_every_algorithm import FEW, IRIS, WIDGETS


@pytest.mark.parametrize("name", WIDGETS)
def test_every_algorithm_has_them(drive, name):
    kind, settings = WIDGETS[name]
    ui = drive(kind, **settings).send(FEW)
    data, centroids, clustering = ui.output(), ui.output("Centroids"), ui.widget.clustering
    assert centroids.domain["Cluster"] is data.domain["Cluster"]
    means = [FEW.X[ui.labels == label].mean(axis=0) for label in range(ui.labels.max() + 1)]
    assert np.allclose(centroids.X, means)
    assert data.domain["Selected"].values == ("No", "Yes")
    assert not data.get_column("Selected").any()

    ui.send(FEW[:4], "Data Subset")
    assert ui.widget.clustering is clustering and ui.output() is data
    marked = clustering.dataset.point_rows[ui.widget.cluster_plot.dots.subset]
    assert sorted(marked) == [0, 1, 2, 3]
    assert ui.send(None).output("Centroids") is None


def test_a_subset_may_come_first_be_foreign_and_go(drive):
    ui = drive(OWSNNDPC).send(IRIS[:10], "Data Subset").send(FEW).show()
    dots, marked = ui.widget.cluster_plot.dots, ui.widget.figure.grab().toImage()
    assert dots.subset.sum() == 2
    assert "Data Subset has 8 rows that the data lacks" in ui.messages
    ui.send(None, "Data Subset")
    assert dots.subset is None and "Subset" not in ui.messages
    assert ui.widget.figure.grab().toImage() != marked


def test_a_subset_keeps_the_sweep(drive):
    ui = drive(OWNeighborSweep, high=8).send(FEW)
    sweep = ui.widget.sweep
    ui.send(FEW[:4], "Data Subset").widget.commit.now()
    assert ui.wait().widget.sweep is sweep


@pytest.mark.parametrize("kind", {kind.name: kind for kind, _ in WIDGETS.values()}.values())
def test_new_links_carry_data_without_a_dialog(qapp, kind):
    scheme, orange = Scheme(), "Orange.widgets.data."
    names = f"{orange}owfile.OWFile", f"{kind.__module__}.{kind.__name__}", f"{orange}owsave.OWSave"
    nodes = [scheme.new_node(widget_registry().widget(name)) for name in names]
    for ends in nodes[:2], nodes[1:]:
        (output, to, weight), (*_, next_weight), *_ = scheme.propose_links(*ends)
        assert (output.name, to.name) == ("Data", "Data") and weight > next_weight

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from orangecontrib.density.core.discriminant import neighbor_agreement
from orangecontrib.density.widgets.owdecisiongraph import OWDecisionGraph
from orangecontrib.density.widgets.owdensitylevels import OWDensityLevels
from orangecontrib.density.widgets.owdensitypeaks import OWDensityPeaks
from tests.widgets.driver import table_of

SETTINGS = {"scaling": "none", "auto_n_clusters": False, "n_clusters": 2}


def two_groups(gap):
    """They differ in the last column, and the first two spread more unless the gap is wide."""
    rows = np.random.default_rng(0).normal(size=(400, 4)) * [3, 3, 0.1, 0.1]
    rows[::2, 3] += gap
    return table_of(rows)


@pytest.fixture
def ui(drive):
    ui = drive(OWDensityPeaks, **SETTINGS).send(two_groups(4.5))
    assert neighbor_agreement(two_groups(4.5).X, ui.labels) > 0.95
    return ui


def test_hidden_clusters_are_set_apart_and_principal_components_stay_a_choice(ui):
    plot, labels = ui.widget.cluster_plot, ui.widget.clustering.labels
    assert neighbor_agreement(plot.positions, labels) > 0.95
    assert "flatter" in ui.widget.panel.legend.note
    # A circle around a point holds all that are within its radius.
    drawn = pdist(plot.positions / plot.projection.units)
    assert (drawn <= pdist(ui.widget.clustering.dataset.points.values) + 1e-9).all()
    ui.pick("x_axis", "Principal components")
    assert neighbor_agreement(plot.positions, labels) < 0.8
    assert "flatter" not in ui.widget.panel.legend.note


def test_axes_that_still_serve_hold_still(ui):
    before = ui.widget.cluster_plot.projection
    ui.widget.commit.now()
    assert ui.wait().widget.cluster_plot.projection is before


def test_principal_components_stay_where_they_serve_or_distances_matter(ui, drive):
    for other in (
        drive(OWDensityPeaks, **SETTINGS).send(two_groups(30)),
        drive(OWDensityLevels, scaling="none").send(two_groups(4.5)),
        drive(OWDecisionGraph).send(ui.output("Clustering")),
    ):
        assert other.widget.cluster_plot.projection.is_principal

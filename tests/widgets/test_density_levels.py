import numpy as np
import pytest
from AnyQt.QtCore import Qt
from Orange.data import ContinuousVariable, Domain, Table
from scipy import ndimage
from sklearn.metrics.pairwise import haversine_distances

from orangecontrib.density.core.shapes import make_shape
from orangecontrib.density.widgets.owdensitylevels import OWDensityLevels
from tests.algorithms.test_density_levels import cores_of_dbscan
from tests.data import same_partition
from tests.widgets.driver import table_of

BRIDGED = table_of(make_shape("Bridged blobs", 600)[0])
TOWNS = [(60, 179.9, 0.05, 60), (-10, 20, 0.3, 150), (35, -100, 0.15, 90)]


@pytest.fixture
def ui(drive):
    return drive(OWDensityLevels).show().send(BRIDGED)


def places():
    rng = np.random.default_rng(0)
    rows = np.vstack(
        [rng.normal((north, east), spread, (n, 2)) for north, east, spread, n in TOWNS]
    )
    rows[:, 1] = (rows[:, 1] + 180) % 360 - 180
    domain = Domain([ContinuousVariable("Latitude"), ContinuousVariable("Longitude")])
    return Table.from_numpy(domain, rows)


def test_the_islands_follow_the_water_at_once_and_the_outputs_when_it_is_let_go(ui):
    tree, sent, seen = ui.widget.clustering.estimator.tree_, ui.output(), []

    def look():
        output = ui.signals.outputs[ui.widget, "Data"]
        seen.append((np.mean(ui.widget.cluster_plot.dots.labels >= 0), output is sent))

    ui.widget.tree_plot.water.sigDragged.connect(look)
    ui.drag(ui.widget.tree_plot, (3, 80), (3, 60), (3, 30), (3, 100))
    assert seen[:3] == [(pytest.approx(share, abs=0.03), True) for share in (0.6, 0.3, 1)]
    assert ui.widget.controls.percent.value() > 99
    assert ui.labels.max() == 0
    assert ui.widget.headline.parentWidget().minimumHeight() == 0
    assert ui.widget.clustering.estimator.tree_ is tree


def test_a_share_or_a_radius_is_typed_and_neither_erases_the_other(ui, drive, qtbot):
    ui.type_into(ui.widget.controls.percent, 50)
    assert np.mean(ui.labels >= 0) == pytest.approx(0.5, abs=0.01)
    assert f"Radius: {ui.widget.controls.radius.value():g}." in ui.widget.details.text()
    ui.choose("scaling", "Not scaled")
    ui.type_into(ui.widget.controls.radius, 0.1)
    reopened = drive(OWDensityLevels, **ui.settings).send(BRIDGED)
    assert same_partition(reopened.labels, cores_of_dbscan(BRIDGED.X, 0.1, 10))
    reopened.widget.ways.button(0).click()
    assert np.mean(reopened.labels >= 0) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("name", ["iris", "zoo"])
def test_the_land_of_a_small_table_ends_in_a_shore_on_every_side(drive, name):
    sea = drive(OWDensityLevels).send(Table(name)[::3]).widget.cluster_plot.sea
    is_land = sea.terrain.levels <= sea.level
    assert is_land.any()
    assert is_land.sum() == is_land[1:-1, 1:-1].sum()


@pytest.mark.parametrize("percent", [50, 80, 100])
def test_each_cluster_is_one_island_of_the_land_and_one_mountain(drive, percent):
    widget = drive(OWDensityLevels, percent=percent).send(BRIDGED).widget
    sea, labels = widget.cluster_plot.sea, widget.clustering.labels
    islands = ndimage.label(sea.terrain.levels <= sea.level * 1.05, np.ones((3, 3)))[0]
    places = (widget.cluster_plot.positions - sea.terrain.low) / (
        sea.terrain.high - sea.terrain.low
    )
    x, y = (places * len(islands)).astype(int)[labels >= 0].T
    assert same_partition(islands[y, x], labels[labels >= 0])
    along, depth = widget.tree_plot.positions.T
    assert np.array_equal(depth <= widget.tree_plot.water.value(), labels >= 0)
    in_line = labels[along.argsort()]
    assert np.count_nonzero(np.diff(in_line[in_line >= 0])) == labels.max()


def test_hot_spots_are_ranked_and_measured_in_kilometers(drive):
    table = places()
    ui = drive(OWDensityLevels, by_radius=True, radius=45.0).send(table)
    assert "Radius: 45 km" in ui.widget.details.text()
    apart = 6371 * haversine_distances(np.radians(table.X))
    assert same_partition(ui.labels, cores_of_dbscan(apart, 45, 10, "precomputed"))
    ranked, radii = ui.output("Clusters"), np.sort(apart)[:, 9]
    assert ranked.get_column("Latitude") == pytest.approx([60, 35, -10], abs=0.5)
    for cluster in ranked:
        members, peak = ui.labels == int(cluster["Cluster"]), int(cluster["Densest Row"]) - 1
        median = np.quantile(radii[members], 0.5, method="lower")
        assert cluster["Rows"] == members.sum()
        assert radii[peak] == pytest.approx(radii[members].min())
        expected = [median, apart[peak, members].max(), 10_000 / (np.pi * median**2)]
        assert cluster.x[1:4] == pytest.approx(expected, rel=1e-5)


def test_a_high_density_is_written_out(drive):
    street = Table.from_numpy(places().domain, 40 + BRIDGED.X[::6] / 1000)
    assert str(drive(OWDensityLevels).send(street).output("Clusters")[0][3]).isdigit()


def test_too_high_water_says_what_to_do(ui):
    ui.type_into(ui.widget.controls.percent, 0.5)
    assert ui.output("Clusters") is None
    assert "Keep more rows" in ui.messages


def test_selecting_a_mountain_selects_its_island(ui):
    plot, labels = ui.widget.tree_plot, ui.widget.clustering.labels
    x = plot.positions[labels == 1, 0]
    ui.drag(plot, (x.min() - 3, 0), (x.mean(), 40), (x.max() + 3, 70), keys=Qt.NoModifier)
    assert set(ui.output("Selected Data").get_column("Cluster")) == {1}


def test_automatic_values_are_shown_and_a_saved_workflow_keeps_its_numbers(drive):
    table = table_of(BRIDGED.X[np.r_[:200, [0] * 14]])
    ui = drive(OWDensityLevels).send(table)
    assert "Neighbors: 16. Smallest cluster: 16." in ui.widget.details.text()
    assert ui.widget.held.found.text() == "16"
    saved = {"percent": 80.0, "min_samples": 10, "min_cluster_size": 10, "__version__": 2}
    estimator = drive(OWDensityLevels, **saved).widget.make_estimator()
    assert (estimator.share, estimator.min_samples, estimator.min_cluster_size) == (0.8, 10, 10)

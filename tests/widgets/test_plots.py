"""What every plot of points does."""

import ast

import numpy as np
import pytest
from AnyQt.QtCore import QPointF, Qt
from AnyQt.QtWidgets import QToolButton
from Orange.data import Table
from Orange.distance import Euclidean
from scipy.spatial.distance import cdist
from sklearn.manifold import trustworthiness

from orangecontrib.density.core.points import Points
from orangecontrib.density.core.shapes import make_shape
from orangecontrib.density.tables.clustering import usual_colors
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.widgets.owdecisiongraph import OWDecisionGraph
from orangecontrib.density.widgets.owdensitypeaks import OWDensityPeaks
from orangecontrib.density.widgets.owsampleshapes import OWSampleShapes
from orangecontrib.density.widgets.owsanbp import OWSANBP
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC
from orangecontrib.density.widgets.plots.plot import GRAY
from orangecontrib.density.widgets.projection import projection_of, tsne_projection
from tests.data import blobs
from tests.widgets.driver import HANG, clusters_of, table_of

ROWS, TRUTH = blobs([120, 90, 60])
TABLE, IRIS = table_of(ROWS), Table("iris")
FIXED = {"auto_n_clusters": False, "auto_n_neighbors": False, "n_neighbors": 12}


@pytest.fixture
def ui(drive):
    return drive(OWSNNDPC, **FIXED).show().send(TABLE)


def drag_over(ui, blob, keys=Qt.NoModifier):
    x, y = ROWS[blob == TRUTH].T
    start, end = (x.mean(), y.max()), (x.max() + 0.2, y.min() - 0.1)
    ui.drag(ui.widget.cluster_plot, (x.min() - 0.2, y.max() + 0.1), start, end, keys=keys)


def press(ui, tip):
    next(b for b in ui.widget.panel.bar.findChildren(QToolButton) if b.toolTip() == tip).click()


def legend(ui):
    return [text for text, _ in ui.widget.panel.legend.entries]


def test_dragging_selects_with_oranges_modifiers_in_every_plot(ui):
    clustering = ui.output("Clustering")
    assert ui.output("Selected Data") is None
    drag_over(ui, 1)
    assert np.array_equal(ui.output("Selected Data").ids, TABLE.ids[TRUTH == 1])
    assert np.array_equal(clusters_of(ui.output(), "Selected"), TRUTH == 1)
    assert np.array_equal(ui.labels, TRUTH)
    assert ui.widget.plots[1].dots.groups.sum() == 90
    drag_over(ui, 2, Qt.ControlModifier)
    assert len(ui.output("Selected Data")) == 150
    drag_over(ui, 0, Qt.ShiftModifier)
    assert np.array_equal(clusters_of(ui.output(), "Selected"), TRUTH == 0)
    drag_over(ui, 1, Qt.AltModifier)
    assert ui.output().domain["Selected"].values == ("G1", "G2", "Unselected")
    assert np.array_equal(clusters_of(ui.output(), "Selected"), np.array([1, 2, 0])[TRUTH])
    ui.click(ui.widget.cluster_plot, 6, 0)
    assert ui.output("Selected Data") is None
    assert ui.output("Clustering") is clustering


def test_a_click_selects_a_point_in_a_plot_or_a_cluster_in_the_legend(ui, qtbot):
    ranking = ui.widget.plots[2]
    ui.click(ranking, *ranking.positions[0])
    assert ui.output("Selected Data").ids[0] in ui.output("Centers").ids
    key, figure = ui.widget.panel.legend, ui.widget.figure
    where = figure.mapFromScene(key.mapToScene(key.boxes[2].center()))
    qtbot.mouseClick(figure.viewport(), Qt.LeftButton, pos=where)
    assert np.array_equal(ui.output("Selected Data").ids, TABLE.ids[TRUTH == 2])


def test_the_buttons_pan_zoom_and_reset(ui):
    plot = ui.widget.cluster_plot
    ui.scene_position(plot, 0, 0)
    whole = plot.viewRect()
    press(ui, "Pan")
    ui.drag(plot, (6, 0), (8, 0), (12, 0))
    assert plot.viewRect().left() == pytest.approx(whole.left() - 6, abs=0.3)
    press(ui, "Zoom")
    drag_over(ui, 0)
    assert plot.viewRect().height() == pytest.approx(np.ptp(ROWS[TRUTH == 0, 1]), abs=0.4)
    press(ui, "Reset zoom")
    ui.scene_position(plot, 0, 0)
    assert plot.viewRect().width() == pytest.approx(whole.width(), rel=0.05)
    assert ui.output("Selected Data") is None


def test_a_selection_survives_new_settings_and_reopening_but_not_other_data(ui, drive):
    drag_over(ui, 1)
    ui.choose("scaling", "Not scaled")
    assert len(ui.output("Selected Data")) == 90
    reopened = drive(OWSNNDPC, **ast.literal_eval(repr(ui.settings)))
    assert reopened.send(table_of(ROWS + 1)).output("Selected Data") is None
    assert "made on other data" in reopened.widget.panel.legend.note
    selected = reopened.send(table_of(ROWS[::-1])).output("Selected Data")
    assert np.array_equal(selected.X[::-1], ROWS[TRUTH == 1])


@pytest.mark.parametrize("scaling", ["auto", "range", "standard", "none"])
def test_distances_on_screen_are_those_that_the_method_measures(drive, scaling):
    ui = drive(OWSNNDPC, scaling=scaling, **FIXED).show().send(table_of(ROWS * [1, 7]))
    plot, points = ui.widget.cluster_plot, ui.widget.clustering.dataset.points
    ui.scene_position(plot, 0, 0)
    drawn = [plot.vb.mapViewToScene(QPointF(*xy)) for xy in plot.positions]
    pixels = np.array([np.hypot((at - drawn[0]).x(), (at - drawn[0]).y()) for at in drawn[1:]])
    ratios = pixels / np.linalg.norm(points.values[1:] - points.values[0], axis=1)
    assert ratios.max() < 1.01 * ratios.min()


def test_the_legend_has_names_and_sizes_and_many_clusters_are_named_on_the_plot(ui):
    assert legend(ui) == ["C1 (120)", "C2 (90)", "C3 (60)"]
    ui.widget.count.fix(20)
    ui.send(table_of(make_shape("Many blobs", 600)[0]))
    plot = ui.widget.cluster_plot
    assert len(plot.tags.names) == 20
    for name, place in zip(plot.tags.names, plot.tags.positions, strict=True):
        assert name == f"C{plot.dots.labels[(plot.positions == place).all(axis=1)][0] + 1}"


def test_axes_and_colors_are_any_columns_and_are_kept_for_their_data(ui, drive):
    ui.send(IRIS)
    assert "96% of the variance" in ui.widget.panel.legend.note
    ui.pick("x_axis", "petal length")
    ui.pick("y_axis", "sepal width")
    ui.pick("color", "iris")
    assert legend(ui) == ["iris:", *(f"{name} (50)" for name in IRIS.domain.class_var.values)]
    ui.pick("color", "petal width")
    reopened = drive(OWSNNDPC, **ui.settings).send(TABLE)
    assert legend(reopened)[0] == "C1 (120)"
    assert legend(reopened.send(IRIS)) == ["petal width:", "0.1", "", "2.5"]
    rows = reopened.widget.clustering.dataset.point_rows
    assert np.array_equal(reopened.widget.cluster_plot.positions, IRIS.X[rows][:, [2, 1]])


def test_every_column_of_a_mixed_table_can_be_drawn(ui):
    ui.send(Table("heart_disease"))
    for variable in ui.output().domain.attributes[-3:] + ui.output().domain.metas:
        ui.pick("x_axis", variable.name)
        ui.pick("color", variable.name)
        plot = ui.widget.cluster_plot
        hidden = np.isnan(plot.positions[:, 0]).sum()
        assert ("not drawn" in ui.widget.panel.legend.note) == (hidden > 0)
        ui.scene_position(plot, 0, 0)
        assert len(plot.dots.within(plot.viewRect())) == len(plot.positions) - hidden


@pytest.mark.parametrize("channel", ["Data", "Distances"])
def test_tsne_keeps_neighbors_and_does_not_hold_up_the_outputs(drive, qtbot, channel):
    ui = drive(OWSNNDPC, **FIXED)
    output = ui.send(IRIS[::3] if channel == "Data" else Euclidean(IRIS[::3]), channel).output()
    ui.pick("x_axis", "t-SNE")
    assert not ui.widget.isInvalidated()
    qtbot.waitUntil(lambda: "Working" not in ui.widget.panel.legend.note, timeout=HANG)
    assert "sizes, gaps" in ui.widget.panel.legend.note
    rows = ui.widget.clustering.dataset.point_rows
    assert trustworthiness(IRIS.X[::3][rows], ui.widget.cluster_plot.positions) > 0.9
    assert ui.output() is output


def test_a_center_keeps_its_color_here_and_downstream(ui, drive):
    graph = drive(OWDecisionGraph).send(ui.output("Clustering"))

    def colors():
        centers = graph.output("Centers")
        shown = centers.domain["Cluster"].colors
        assert np.array_equal(shown, graph.widget.clustering.colors)
        return dict(zip(centers.ids, map(tuple, shown), strict=True))

    ranking = graph.wait().widget.clustering.estimator.peaks_.ranking
    for point in ranking[[0, 3, 4, 1, 0, 5]]:
        before = colors()
        graph.widget.toggle(point)
        after = colors()
        assert all(before[row] == after[row] for row in before.keys() & after.keys())
        assert len(set(after.values())) == len(after)


def test_clusters_keep_their_colors_when_the_count_changes(ui):
    def center_colors():
        clustering = ui.wait().widget.clustering
        centers = clustering.estimator.center_points_
        return {point: tuple(clustering.colors[clustering.labels[point]]) for point in centers}

    before = center_colors()
    ui.widget.count.fix(7)
    assert before.items() < center_colors().items()
    assert not np.array_equal(ui.widget.clustering.colors, usual_colors(7))


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_pointing_shows_the_cutoff_circle_and_the_denser_point_in_every_plot(drive, distance):
    ui = drive(OWDensityPeaks, distance=distance).show().send(TABLE)
    plot, graph, _ = ui.widget.plots
    estimator = ui.widget.clustering.estimator
    ui.point_at(plot, *plot.positions[40])
    point = int(np.flatnonzero((plot.positions == plot.pointer.point).all(axis=1))[0])
    for each in (plot, graph):
        assert np.array_equal(each.pointer.point[0], each.positions[point])
        assert np.array_equal(
            each.pointer.arrows[1], each.positions[estimator.peaks_.parents[point]]
        )
    preparation, points = ui.widget.clustering.dataset.preparation, estimator.points_
    rim = points.metric.pairwise(preparation.encode(plot.pointer.outline), points.values[[point]])
    assert rim == pytest.approx(estimator.cutoff_, rel=1e-6)
    text = ui.widget.figure.tooltip_at(ui.scene_position(plot, *plot.positions[point]))
    assert f"Density: {estimator.peaks_.density[point]:.6g}" in text
    assert "x1: " in text
    ui.point_at(plot, 6, 0)
    assert not len(graph.pointer.point)


def test_a_large_selection_is_drawn_and_saved_in_little_room(drive):
    ui = drive(OWSampleShapes, n_rows=100_000).show().wait()
    rows, before = ui.output().X, ui.widget.figure.grab().toImage()
    ui.drag(ui.widget.plot, (-0.5, 1), (0, 0.5), (1, 0))
    selected = ui.output("Selected Data")
    assert len(selected) == pytest.approx(np.all((rows > [-0.5, 0]) & (rows < 1), 1).sum(), 0.05)
    assert ui.widget.figure.grab().toImage() != before
    assert len(repr(ui.settings)) < 15_000
    assert np.array_equal(
        drive(OWSampleShapes, **ui.settings).output("Selected Data").X, selected.X
    )


def test_the_report_image_fits_the_page(ui):
    ui.widget.create_report_html()
    assert 'style="max-width: 100%" src="data:image/png' in ui.widget.report_html


@pytest.mark.parametrize("n_rows", [1, 2, 4, 5, 300])
def test_tsne_places_every_point_of_few_or_of_more_than_it_samples(monkeypatch, n_rows):
    monkeypatch.setattr("orangecontrib.density.widgets.projection._TSNE_POINTS", 60)
    rows, truth = blobs([100, 100, 100], 5)
    points = Points.from_rows(rows[:n_rows])
    placed = tsne_projection(points).positions[points.of_row]
    assert np.isfinite(placed).all()
    nearest = (cdist(placed, placed) + 1e9 * np.eye(n_rows)).argmin(axis=1)
    assert np.array_equal(truth[nearest], truth[:n_rows])


def test_different_rows_of_categories_do_not_hide_beneath_one_dot():
    projection = projection_of(Dataset.from_table(Table("titanic")))
    assert len(np.unique(projection.positions.round(3), axis=0)) == 14
    assert "spread a little" in projection.caveat
    assert "spread" not in projection_of(Dataset.from_table(Table("iris"))).caveat


def test_dots_get_a_size_and_labels_that_are_saved(drive):
    zoo = Table("zoo")
    ui = drive(OWSANBP).show().send(zoo)
    ui.pick("label", "name")
    ui.widget.panel.size.setValue(4)
    ui = drive(OWSANBP, **ui.settings).show().send(zoo)
    plot, rows = ui.widget.cluster_plot, ui.widget.clustering.dataset.point_rows
    ui.click(plot, *plot.positions[7])
    assert plot.labels.names == [zoo[rows[7]]["name"].value]
    assert plot.dots.growth == 4
    ui.pick("label", "Row number")
    assert plot.labels.names == [str(rows[7] + 1)]
    assert not ui.send(None).widget.cluster_plot.labels.names


def test_a_dashed_curve_leaves_room_for_one_beneath(drive):
    plot = drive(OWSNNDPC).widget.cluster_plot
    dash, gap = plot.curve([0, 1], [0, 1], GRAY, style=Qt.DashLine).opts["pen"].dashPattern()
    assert gap >= dash

import ast

import numpy as np
import pytest
from AnyQt.QtCore import QPoint, Qt
from AnyQt.QtGui import QImage
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.distance import Euclidean
from Orange.preprocess.transformation import Identity
from Orange.widgets.tests.utils import simulate
from Orange.widgets.unsupervised.owdbscan import OWDBSCAN
from Orange.widgets.unsupervised.owhierarchicalclustering import OWHierarchicalClustering
from Orange.widgets.unsupervised.owkmeans import OWKMeans
from orangewidget.io import PngFormat, SvgFormat
from sklearn import metrics
from sklearn.preprocessing import minmax_scale, scale

from orangecontrib.density.widgets.owclusterscores import OWClusterScores
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC

IRIS = Table("iris")
BY_PETAL = np.digitize(IRIS.X[:, 2], [2.5, 4.8]).astype(float)  # 50 | 44 + 1 | 6 + 49


def clustered(table, labels, method="Mine"):
    labels = np.asarray(labels, dtype=float)
    n_clusters = int(np.nanmax(labels, initial=-1)) + 1
    column = DiscreteVariable("Cluster", [f"C{i + 1}" for i in range(n_clusters)])
    column.attributes["method"] = method
    return table.add_column(column, labels, to_metas=True)


def grouped(n_rows, n_groups, names="k{}"):
    groups = np.arange(n_rows) % n_groups
    kind = DiscreteVariable("kind", [names.format(i) for i in range(n_groups)])
    column = groups + np.random.default_rng(0).random(n_rows) / 10
    table = Table.from_numpy(Domain([ContinuousVariable("x")], kind), column[:, None], groups)
    return clustered(table, groups)


@pytest.fixture
def ui(drive):
    return drive(OWClusterScores, show_pictures=False, all_scores=True)


def score(ui, *tables):
    """Send the tables to the first inputs, and return the Scores output by column."""
    for key, table in enumerate(tables):
        ui.send(table, key=key)
    table = ui.output("Scores")
    assert not ui.widget.Error.failed.is_shown()
    columns = (*table.domain.attributes, *table.domain.metas) if table else ()
    return {column.name: table.get_column(column).tolist() for column in columns}


def test_rows_and_clusters_that_the_agreement_leaves_out_are_counted(ui):
    classes = np.where(np.arange(150) < 120, IRIS.Y, np.nan)
    labels = np.where(np.isnan(classes), 3 + np.arange(150) % 10, classes)
    table = Table.from_numpy(IRIS.domain, IRIS.X, classes)
    scores = score(ui, clustered(IRIS, BY_PETAL), clustered(table, labels, "=Many"))
    assert (scores["ARI"][1], scores["Rows Compared"]) == (1, [1, 0.8])
    assert scores["Clustering"][1] == " =Many"
    ui.widget.create_report_html()
    said = "30 of 150 rows, which lack a value in iris, and with them 10 of 13 clusters."
    assert all(said in text for text in (ui.messages, scores["Notes"][1], ui.widget.report_html))


def choose(ui, combo, text):
    simulate.combobox_activate_item(combo, text)
    return score(ui)


def selected(ui):
    return ui.output("Selected Data")


def cell(ui, row, column):
    return ui.show().scene_position(ui.widget.heat_map, column + 0.5, row + 0.5)


def click_cell(ui, row, column, modifier=Qt.NoModifier):
    figure = ui.widget.figure
    position = figure.mapFromScene(cell(ui, row, column))
    ui.qtbot.mouseClick(figure.viewport(), Qt.LeftButton, modifier, position)


def click_row(ui, row):
    view = ui.widget.view
    position = view.visualRect(view.model().index(row, 0)).center()
    ui.qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=position)


def test_scores_equal_scikit_learn_in_the_named_space(ui):
    found = score(ui, clustered(IRIS, BY_PETAL))
    silhouette = metrics.silhouette_score(minmax_scale(IRIS.X), BY_PETAL)
    assert found["ARI"] == pytest.approx([metrics.adjusted_rand_score(IRIS.Y, BY_PETAL)])
    assert found["Accuracy"] == pytest.approx([143 / 150])
    assert found["Silhouette"] == pytest.approx([silhouette])
    assert "scaled to [0, 1]" in ui.widget.details.text()
    found = choose(ui, ui.widget.controls.scaling, "Standardized")
    silhouette = metrics.silhouette_score(scale(IRIS.X), BY_PETAL)
    assert found["Silhouette"] == pytest.approx([silhouette])
    assert "standardized" in found["Space"][0]


def test_nmi_and_ami_are_normalized_separately(ui):
    labels = BY_PETAL > 0
    score(ui, clustered(IRIS, labels))
    choose(ui, ui.widget.controls.nmi_average, "Geometric")
    found = choose(ui, ui.widget.controls.ami_average, "Maximum")
    nmi = metrics.normalized_mutual_info_score(IRIS.Y, labels, average_method="geometric")
    ami = metrics.adjusted_mutual_info_score(IRIS.Y, labels, average_method="max")
    assert found["NMI"] + found["AMI"] == pytest.approx([nmi, ami])


def test_the_noise_rule_can_be_chosen(ui):
    found = score(ui, clustered(IRIS, np.where(np.arange(150) % 5, IRIS.Y, np.nan)))
    assert found["Noise"] + found["Accuracy"] + found["Clusters"] == [0.2, 0.8, 3]
    assert choose(ui, ui.widget.controls.noise, "Left out")["Accuracy"] == [1]


def test_real_widgets_are_told_apart(ui, drive, tmp_path):
    def output_of(kind, data, **settings):
        channel = kind.get_signals("inputs")[0].name
        return drive(kind, **settings).send(data, channel).output(kind.Outputs.annotated_data.name)

    k_means = output_of(OWKMeans, IRIS)
    twice = output_of(OWDBSCAN, k_means)
    tree = output_of(OWHierarchicalClustering, Euclidean(IRIS), selection_method=2).get_value()
    ours = drive(OWSNNDPC).send(IRIS).output()
    k_means.save(path := str(tmp_path / "saved.tab"))
    saved = Table(path)
    assert score(ui, twice, tree, ours, ours, saved)["Clustering"] == [
        "k-Means, k = 3 (iris)",
        "DBSCAN",
        "Hierarchical",
        ours.domain["Cluster"].attributes["method"] + " (input 3)",
        ours.domain["Cluster"].attributes["method"] + " (input 4)",
        "k-Means, k = 3 (saved)",
    ]


def test_degenerate_clusterings_give_blanks_with_reasons(ui):
    labelings = [np.zeros(150), np.full(150, np.nan), np.arange(150)]
    found = score(ui, *(clustered(IRIS, labels) for labels in labelings))
    assert found["Clusters"] == [1, 0, 150]
    assert found["ARI"] == [0, 0, 0]
    assert np.isnan(found["Silhouette"]).all()
    model = ui.widget.view.model()
    for row, words in enumerate(["only one cluster", "All rows are noise", "its own cluster"]):
        click_row(ui, row)
        blank = model.item(row, model.columnCount() - 1)
        assert not blank.text()
        assert words in blank.toolTip()
        assert words in ui.widget.details.text()


def test_awkward_tables(ui):
    heart, titanic = Table("heart_disease").copy(), Table("titanic")
    with heart.unlocked():
        heart.Y[::3] = heart.X[5] = np.nan
    featureless = IRIS.transform(Domain([], IRIS.domain.class_var))
    found = score(
        ui,
        clustered(heart, np.nan_to_num(heart.Y)),
        clustered(titanic, titanic.Y),
        clustered(IRIS, IRIS.Y).to_sparse(sparse_metas=True),
        clustered(featureless, IRIS.Y),
        clustered(IRIS[:1], [0]),
    )
    assert found["ARI"][:4] == [1] * 4
    assert np.isfinite(found["Silhouette"]).tolist() == [True] * 3 + [False] * 2
    assert "no usable features" in found["Notes"][3]
    assert ui.widget.Information.other_rows.is_shown()


def test_a_clustering_among_the_features_does_not_vouch_for_itself(ui):
    table = clustered(IRIS, BY_PETAL)
    moved = table.transform(Domain([*IRIS.domain.attributes, table.domain["Cluster"]]))
    first, second = score(ui, table, moved)["Silhouette"]
    assert first == second


def test_inputs_without_clusters_are_named(ui):
    assert not score(ui, IRIS, None, clustered(IRIS, BY_PETAL)[:0])
    assert "input 1 and input 3" in str(ui.widget.Warning.no_clusters)
    click_cell(ui, 0, 0)
    assert selected(ui) is None


def test_without_a_class_pictures_replace_the_map_unless_a_selection_was_saved_in_it(ui, drive):
    housing = Table("housing")
    assert "ARI" not in score(ui, clustered(housing, housing.Y > 20))
    assert ui.widget.figure is ui.widget.panel.figure
    assert ui.widget.gallery.plots[0].dots.labels.sum() == (housing.Y > 20).sum()
    saved = drive(
        OWClusterScores, __version__=2, picked=(0, "Cluster"), selection=[("All rows", "C2")]
    )
    score(saved, clustered(housing, housing.Y > 20))
    assert len(selected(saved)) == (housing.Y > 20).sum()


def test_the_reference_outlasts_data_that_lacks_it(ui):
    zoo = Table("zoo")
    by_milk = clustered(zoo, zoo.get_column("milk"))
    score(ui, by_milk)
    assert choose(ui, ui.widget.reference_combo, "milk")["ARI"] == [1]
    assert "no categorical column milk" in score(ui, clustered(IRIS, BY_PETAL))["Notes"][0]
    assert score(ui, by_milk)["ARI"] == [1]
    assert "ARI" not in choose(ui, ui.widget.reference_combo, "None")


def test_clicks_select_rows_with_their_ids(ui):
    score(ui, clustered(IRIS, BY_PETAL))
    click_cell(ui, 1, 2)
    assert np.array_equal(selected(ui).ids, IRIS.ids[(IRIS.Y == 1) & (BY_PETAL == 2)])
    click_cell(ui, 0, 0, Qt.ControlModifier)
    assert len(selected(ui)) == 56
    click_cell(ui, 2, 1)
    assert len(selected(ui)) == 1
    click_cell(ui, 2, 1)
    assert selected(ui) is None


def test_dragging_selects_a_block_among_a_hundred_clusters(ui):
    ui.widget.setStyleSheet("font-size: 12px")  # offscreen, Qt 5 and Qt 6 default to other sizes
    assert score(ui, grouped(6000, 100))["Clusters"] == [100]
    assert "sample of 5,000 rows" in ui.widget.details.text()
    ui.show().drag(ui.widget.heat_map, (10.5, 10.5), (20, 40), (29.5, 60.5))
    assert set(selected(ui).Y) == set(range(10, 30))
    assert not ui.widget.view.horizontalScrollBar().isVisible()


def test_sorting_keeps_rows_and_maps_together(ui):
    tables = clustered(IRIS, BY_PETAL > 0, "Poor"), clustered(IRIS, IRIS.Y, "Good")
    score(ui, *tables)
    ui.widget.show()
    header = ui.widget.view.horizontalHeader()
    on_ari = QPoint(header.sectionViewportPosition(3) + 20, 10)
    ui.qtbot.mouseClick(header.viewport(), Qt.LeftButton, pos=on_ari)
    click_row(ui, 0)
    assert ui.widget.current.name == "Good"
    score(ui, *tables)
    assert [row[0] for row in ui.widget.view.texts()] == ["Clustering", "Good", "Poor"]
    assert ui.widget.current.name == "Good"
    assert ui.widget.view.selectionModel().selectedRows()[0].data() == "Good"


def test_a_selection_survives_reopening_and_a_smaller_table(ui, drive):
    tables = clustered(IRIS, IRIS.Y), clustered(IRIS, BY_PETAL)
    score(ui, *tables)
    click_row(ui, 1)
    click_cell(ui, 1, 2)
    ui = drive(OWClusterScores, **ast.literal_eval(repr(ui.settings)))
    score(ui, tables[0])
    assert selected(ui) is None
    score(ui, *tables)
    assert len(selected(ui)) == 6
    score(ui, tables[0], tables[1][60:80])
    assert np.array_equal(selected(ui).ids, IRIS.ids[[70, 72, 76, 77]])
    closed = ui.widget.Inputs.data.closing_sentinel
    score(ui, closed)
    assert len(selected(ui)) == 4


def test_disconnecting_in_the_middle_of_a_run_clears_everything(ui):
    ui.send(grouped(20_000, 31), wait=False, key=0)
    assert not score(ui, ui.widget.Inputs.data.closing_sentinel)
    assert not ui.widget.view.texts()


def test_users_text_stays_text(ui):
    table = grouped(30, 3, "<i>{}")
    table.domain["Cluster"].attributes["method"] = "<i>mine"
    score(ui, table)
    tooltip = ui.widget.figure.tooltip_at(cell(ui, 1, 1))
    assert "10 rows" in tooltip
    for html in tooltip, ui.widget.view.model().item(0, 0).toolTip():
        assert "&lt;i&gt;" in html
    ui.widget.create_report_html()
    assert "&lt;i&gt;mine" in ui.widget.report_html
    assert "<i>" not in ui.widget.report_html
    assert "<img" in ui.widget.report_html


def test_the_map_is_saved_as_an_image(ui, tmp_path):
    score(ui, clustered(IRIS, BY_PETAL))
    graph = getattr(ui.show().widget, ui.widget.graph_name)
    PngFormat.write(str(tmp_path / "map.png"), graph)
    assert QImage(str(tmp_path / "map.png")).width() > 300
    SvgFormat.write(str(tmp_path / "map.svg"), graph)
    assert "Iris-setosa" in (tmp_path / "map.svg").read_text()


def test_a_reference_that_was_a_feature_is_warned_of(drive):
    iris = Table("iris")
    clustered = drive(OWSNNDPC).send(iris.transform(Domain(iris.domain.variables))).output()
    ui = drive(OWClusterScores, reference="column:iris").send(clustered, key=0)
    assert "iris was a feature" in ui.messages
    moved = Domain(iris.domain.attributes, iris.domain.class_var, clustered.domain.metas)
    assert "iris was a feature" in ui.send(clustered.transform(moved), key=0).messages
    assert not ui.send(drive(OWSNNDPC).send(iris).output(), key=0).messages


@pytest.mark.parametrize("place", ["attributes", "class_vars", "metas"])
@pytest.mark.parametrize("is_ours", [True, False])
def test_a_renamed_cluster_column_is_found(drive, place, is_ours):
    table = drive(OWSNNDPC, n_clusters=2, auto_n_clusters=False).send(Table("iris")).output()
    source = table.domain["Cluster"]
    segment = DiscreteVariable("Segment", ("large", "small"), compute_value=Identity(source))
    segment.attributes.update(source.attributes if is_ours else {})
    parts = {"attributes": list(table.domain.attributes), "class_vars": [], "metas": []}
    parts[place].append(segment)
    scores = drive(OWClusterScores).send(table.transform(Domain(**parts)), key=0).output("Scores")
    assert scores.get_column("Clusters").tolist() == [2]


def test_pictures_show_the_clusterings_of_the_same_rows_and_select_in_all(ui, drive):
    petals_only = IRIS.transform(Domain(IRIS.domain.attributes[2:], IRIS.domain.class_var))
    score(ui, clustered(IRIS, IRIS.Y), clustered(petals_only, BY_PETAL, "Other"), grouped(60, 3))
    assert not ui.widget.gallery.plots
    ui.show().widget.controls.show_pictures.click()
    first, second = ui.widget.gallery.plots
    rows = ui.widget.panel.dataset.point_rows
    assert first.positions is second.positions
    assert np.array_equal(second.dots.labels, BY_PETAL[rows])
    setosa = first.positions[IRIS.Y[rows] == 0]
    low, high = setosa.min(axis=0) - 0.03, setosa.max(axis=0) + 0.03
    ui.drag(second, low, setosa.mean(axis=0), high)
    assert np.array_equal(selected(ui).ids, IRIS.ids[:50])
    assert np.array_equal(first.dots.groups, IRIS.Y[rows] == 0)
    assert "Mine (iris): C1<br>Other: C1" in ui.widget.figure.tooltip_at(
        ui.scene_position(first, *setosa[0])
    )
    reopened = drive(OWClusterScores, **ast.literal_eval(repr(ui.settings)))
    score(reopened, clustered(IRIS, IRIS.Y), clustered(petals_only, BY_PETAL, "Other"))
    assert len(selected(reopened)) == 50
    click_row(ui, 2)
    assert [len(plot.positions) for plot in ui.widget.gallery.plots] == [60]
    assert selected(ui) is None


def test_it_opens_with_a_few_scores_and_pictures_in_matching_colors(drive):
    iris = Table("iris")
    tables = [clustered(iris, (iris.Y.astype(int) + turn) % 3) for turn in range(3)]
    ui = drive(OWClusterScores).show().send(tables[0], key=0, wait=False)
    assert ui.widget.details.text() == "Working…"
    for key in (1, 2):
        ui.send(tables[key], key=key)
    assert ui.widget.view.texts()[0][1:] == ["Clusters", "Noise", "ARI", "Support", "Silhouette"]
    first, *others = (plot.dots.colors[plot.dots.labels] for plot in ui.widget.gallery.plots)
    assert [np.array_equal(first, other) for other in others] == [True, True]
    ui.widget.controls.all_scores.click()
    assert "Purity" in ui.widget.view.texts()[0]
    assert ui.widget.width() <= 1280 and ui.widget.minimumSizeHint().height() <= 640
    assert drive(OWClusterScores, __version__=2).widget.all_scores

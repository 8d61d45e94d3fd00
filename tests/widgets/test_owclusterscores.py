import ast
import tempfile
from pathlib import Path

import numpy as np
import pytest
from AnyQt.QtCore import QEvent, QPoint, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtWidgets import QApplication
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.distance import Euclidean
from Orange.widgets.tests.base import WidgetTest
from Orange.widgets.tests.utils import simulate
from Orange.widgets.unsupervised.owdbscan import OWDBSCAN
from Orange.widgets.unsupervised.owhierarchicalclustering import OWHierarchicalClustering
from Orange.widgets.unsupervised.owkmeans import OWKMeans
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


class TestClusterScores(WidgetTest):
    @pytest.fixture(autouse=True)
    def _mouse(self, qtbot):
        self.qtbot = qtbot

    def setUp(self):
        self.widget = self.create_widget(OWClusterScores)

    def score(self, *tables):
        for key, table in enumerate(tables):
            self.send_signal(self.widget.Inputs.data, table, key, widget=self.widget)
        return self.scores()

    def scores(self):
        table = self.get_output(self.widget.Outputs.scores, widget=self.widget)
        assert not self.widget.Error.failed.is_shown()
        columns = (*table.domain.attributes, *table.domain.metas) if table else ()
        return {column.name: table.get_column(column).tolist() for column in columns}

    def selected(self):
        return self.get_output(self.widget.Outputs.selected_data, widget=self.widget)

    def choose(self, combo, text):
        simulate.combobox_activate_item(combo, text)
        return self.scores()

    def output_of(self, widget_type, data, output="annotated_data", **settings):
        other = self.create_widget(widget_type, stored_settings=settings)
        self.send_signal(other.get_signals("inputs")[0].name, data, widget=other)
        return self.get_output(getattr(other.Outputs, output), widget=other)

    def cell(self, row, column):
        self.widget.show()
        self.widget.resize(self.widget.sizeHint())
        self.widget.grab()
        position = self.widget.heat_map.vb.mapViewToScene(QPointF(column + 0.5, row + 0.5))
        return self.widget.figure.mapFromScene(position)

    def click_cell(self, row, column, modifier=Qt.NoModifier):
        position = self.cell(row, column)
        self.qtbot.mouseClick(self.widget.figure.viewport(), Qt.LeftButton, modifier, position)

    def click_row(self, row):
        view = self.widget.view
        position = view.visualRect(view.model().index(row, 0)).center()
        self.qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=position)

    def test_scores_equal_scikit_learn_in_the_named_space(self):
        found = self.score(clustered(IRIS, BY_PETAL))
        silhouette = metrics.silhouette_score(minmax_scale(IRIS.X), BY_PETAL)
        assert found["ARI"] == pytest.approx([metrics.adjusted_rand_score(IRIS.Y, BY_PETAL)])
        assert found["Accuracy"] == pytest.approx([143 / 150])
        assert found["Silhouette"] == pytest.approx([silhouette])
        assert "scaled to [0, 1]" in self.widget.details.text()
        found = self.choose(self.widget.controls.scaling, "Standardized")
        silhouette = metrics.silhouette_score(scale(IRIS.X), BY_PETAL)
        assert found["Silhouette"] == pytest.approx([silhouette])
        assert "standardized" in found["Space"][0]

    def test_nmi_and_ami_are_normalized_separately(self):
        labels = BY_PETAL > 0
        self.score(clustered(IRIS, labels))
        self.choose(self.widget.controls.nmi_average, "Geometric")
        found = self.choose(self.widget.controls.ami_average, "Maximum")
        nmi = metrics.normalized_mutual_info_score(IRIS.Y, labels, average_method="geometric")
        ami = metrics.adjusted_mutual_info_score(IRIS.Y, labels, average_method="max")
        assert found["NMI"] + found["AMI"] == pytest.approx([nmi, ami])

    def test_the_noise_rule_can_be_chosen(self):
        found = self.score(clustered(IRIS, np.where(np.arange(150) % 5, IRIS.Y, np.nan)))
        assert found["Noise"] + found["Accuracy"] + found["Clusters"] == [0.2, 0.8, 3]
        assert self.choose(self.widget.controls.noise, "Left out")["Accuracy"] == [1]

    def test_real_widgets_are_told_apart(self):
        k_means = self.output_of(OWKMeans, IRIS)
        twice = self.output_of(OWDBSCAN, k_means)
        tree = self.output_of(OWHierarchicalClustering, Euclidean(IRIS), selection_method=2)
        ours = self.output_of(OWSNNDPC, IRIS, "data")
        with tempfile.TemporaryDirectory() as folder:
            k_means.save(path := str(Path(folder, "saved.tab")))
            saved = Table(path)
        assert self.score(twice, tree, ours, ours, saved)["Clustering"] == [
            "k-Means, k = 3 (iris)",
            "DBSCAN",
            "Hierarchical",
            ours.domain["Cluster"].attributes["method"] + " (input 3)",
            ours.domain["Cluster"].attributes["method"] + " (input 4)",
            "k-Means, k = 3 (saved)",
        ]

    def test_degenerate_clusterings_give_blanks_with_reasons(self):
        labelings = [np.zeros(150), np.full(150, np.nan), np.arange(150)]
        found = self.score(*(clustered(IRIS, labels) for labels in labelings))
        assert found["Clusters"] == [1, 0, 150]
        assert found["ARI"] == [0, 0, 0]
        assert np.isnan(found["Silhouette"]).all()
        model = self.widget.view.model()
        for row, words in enumerate(["only one cluster", "All rows are noise", "its own cluster"]):
            self.click_row(row)
            blank = model.item(row, model.columnCount() - 1)
            assert not blank.text()
            assert words in blank.toolTip()
            assert words in self.widget.details.text()

    def test_awkward_tables(self):
        heart, titanic = Table("heart_disease").copy(), Table("titanic")
        with heart.unlocked():
            heart.Y[::3] = heart.X[5] = np.nan
        featureless = IRIS.transform(Domain([], IRIS.domain.class_var))
        found = self.score(
            clustered(heart, np.nan_to_num(heart.Y)),
            clustered(titanic, titanic.Y),
            clustered(IRIS, IRIS.Y).to_sparse(sparse_metas=True),
            clustered(featureless, IRIS.Y),
            clustered(IRIS[:1], [0]),
        )
        assert found["ARI"][:4] == [1] * 4
        assert np.isfinite(found["Silhouette"]).tolist() == [True] * 3 + [False] * 2
        assert "no usable features" in found["Notes"][3]
        assert self.widget.Warning.other_rows.is_shown()

    def test_a_clustering_among_the_features_does_not_vouch_for_itself(self):
        table = clustered(IRIS, BY_PETAL)
        moved = table.transform(Domain([*IRIS.domain.attributes, table.domain["Cluster"]]))
        first, second = self.score(table, moved)["Silhouette"]
        assert first == second

    def test_inputs_without_clusters_are_named(self):
        assert not self.score(IRIS, None, clustered(IRIS, BY_PETAL)[:0])
        assert "input 1 and input 3" in str(self.widget.Warning.no_clusters)
        self.click_cell(0, 0)
        assert self.selected() is None

    def test_without_a_class_the_map_shows_sizes(self):
        housing = Table("housing")
        assert "ARI" not in self.score(clustered(housing, housing.Y > 20))
        self.click_cell(0, 1)
        assert len(self.selected()) == (housing.Y > 20).sum()

    def test_the_reference_outlasts_data_that_lacks_it(self):
        zoo = Table("zoo")
        by_milk = clustered(zoo, zoo.get_column("milk"))
        self.score(by_milk)
        assert self.choose(self.widget.reference_combo, "milk")["ARI"] == [1]
        assert "no categorical column milk" in self.score(clustered(IRIS, BY_PETAL))["Notes"][0]
        assert self.score(by_milk)["ARI"] == [1]
        assert "ARI" not in self.choose(self.widget.reference_combo, "None")

    def test_clicks_select_rows_with_their_ids(self):
        self.score(clustered(IRIS, BY_PETAL))
        self.click_cell(1, 2)
        assert np.array_equal(self.selected().ids, IRIS.ids[(IRIS.Y == 1) & (BY_PETAL == 2)])
        self.click_cell(0, 0, Qt.ControlModifier)
        assert len(self.selected()) == 56
        self.click_cell(2, 1)
        assert len(self.selected()) == 1
        self.click_cell(2, 1)
        assert self.selected() is None

    def test_dragging_selects_a_block_among_a_hundred_clusters(self):
        assert self.score(grouped(6000, 100))["Clusters"] == [100]
        assert "sample of 5,000 rows" in self.widget.details.text()
        start, end, viewport = self.cell(10, 10), self.cell(60, 29), self.widget.figure.viewport()
        self.qtbot.mousePress(viewport, Qt.LeftButton, pos=start)
        self.qtbot.wait(20)  # pyqtgraph drops moves that follow each other too closely
        move = QMouseEvent(
            QEvent.MouseMove,
            QPointF(end),
            QPointF(viewport.mapToGlobal(end)),
            Qt.NoButton,
            Qt.LeftButton,
            Qt.NoModifier,
        )
        QApplication.sendEvent(viewport, move)
        self.qtbot.mouseRelease(viewport, Qt.LeftButton, pos=end)
        assert set(self.selected().Y) == set(range(10, 30))
        assert not self.widget.view.horizontalScrollBar().isVisible()

    def test_sorting_keeps_rows_and_maps_together(self):
        tables = clustered(IRIS, BY_PETAL > 0, "Poor"), clustered(IRIS, IRIS.Y, "Good")
        self.score(*tables)
        self.widget.show()
        header = self.widget.view.horizontalHeader()
        on_ari = QPoint(header.sectionViewportPosition(3) + 20, 10)
        for _ in range(2):
            self.qtbot.mouseClick(header.viewport(), Qt.LeftButton, pos=on_ari)
        self.click_row(0)
        assert self.widget.current.name == "Good"
        self.score(*tables)
        assert [row[0] for row in self.widget.view.texts()] == ["Clustering", "Good", "Poor"]
        assert self.widget.current.name == "Good"
        assert self.widget.view.selectionModel().selectedRows()[0].data() == "Good"

    def test_a_selection_survives_reopening_and_a_smaller_table(self):
        tables = clustered(IRIS, IRIS.Y), clustered(IRIS, BY_PETAL)
        self.score(*tables)
        self.click_row(1)
        self.click_cell(1, 2)
        stored = self.widget.settingsHandler.pack_data(self.widget)
        self.widget = self.create_widget(OWClusterScores, ast.literal_eval(repr(stored)))
        self.score(tables[0])
        assert self.selected() is None
        self.score(*tables)
        assert len(self.selected()) == 6
        self.score(tables[0], tables[1][60:80])
        assert np.array_equal(self.selected().ids, IRIS.ids[[70, 72, 76, 77]])
        closed = self.widget.Inputs.data.closing_sentinel
        self.score(closed)
        assert len(self.selected()) == 4

    def test_disconnecting_in_the_middle_of_a_run_clears_everything(self):
        self.send_signal(self.widget.Inputs.data, grouped(20_000, 31), 0)
        assert not self.score(self.widget.Inputs.data.closing_sentinel)
        assert not self.widget.view.texts()

    def test_users_text_stays_text(self):
        table = grouped(30, 3, "<i>{}")
        table.domain["Cluster"].attributes["method"] = "<i>mine"
        self.score(table)
        tooltip = self.widget.figure.tooltip_at(self.widget.figure.mapToScene(self.cell(1, 1)))
        assert "10 rows" in tooltip
        for html in tooltip, self.widget.view.model().item(0, 0).toolTip():
            assert "&lt;i&gt;" in html
        self.widget.create_report_html()
        assert "&lt;i&gt;mine" in self.widget.report_html
        assert "<i>" not in self.widget.report_html
        assert "<img" in self.widget.report_html

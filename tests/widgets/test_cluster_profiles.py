"""Cluster Profiles, as a user drives it."""

import ast
import csv
import io
from html import escape

import numpy as np
import pytest
from AnyQt.QtCore import QPoint, Qt
from AnyQt.QtWidgets import QInputDialog
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from orangecanvas.scheme.readwrite import literal_dumps
from orangewidget.io import PngFormat, SvgFormat

from orangecontrib.density import SNNDPC
from orangecontrib.density.headless import opened, settle
from orangecontrib.density.tables.profiles.resampling import Resampling
from orangecontrib.density.tutorials import EXAMPLES, customers
from orangecontrib.density.widgets.owautocluster import OWAutoCluster
from orangecontrib.density.widgets.owclusterprofiles import OWClusterProfiles
from tests.segments import clustered, corners, names_in, with_labels
from tests.widgets.driver import HANG, table_of

TABLE, TRUTH = corners()
LABELED = with_labels(TABLE, TRUTH)


@pytest.fixture
def profiles(drive):
    return drive(OWClusterProfiles).send(LABELED).show()


def click(driver, cluster, row=0, keys=Qt.NoModifier):
    grid = driver.widget.view.grid
    place = grid.visualRect(grid.model().index(row, cluster + 1)).center()
    driver.qtbot.mouseClick(grid.viewport(), Qt.LeftButton, keys, place)


def press(driver, text):
    driver.qtbot.mouseClick(driver.widget.buttons[text], Qt.LeftButton)
    return driver.wait()


def values(driver):
    return driver.output().domain["Cluster"].values


def report_of(widget):
    widget.create_report_html()
    return widget.report_html


def test_it_describes_at_once_and_passes_the_table_on(profiles):
    view = profiles.widget.view
    assert view.headline.text().startswith("4 clusters in 360 rows. They differ in")
    assert "120 rows (33%)" in view.card.toPlainText()
    assert profiles.output() is LABELED
    assert profiles.output("Profiles").get_column("Rows").tolist() == [120, 100, 80, 60]
    assert not profiles.messages
    assert profiles.widget.width() <= 1366
    assert profiles.widget.height() <= 700


def test_cells_and_headers_select_clusters_and_open_distributions(profiles):
    view = profiles.widget.view
    click(profiles, 2, row=1)
    assert set(names_in(profiles.output("Selected Data"))) == {"C3"}
    assert view.caption.text().startswith(f"{view.grid.model().headerData(1, Qt.Vertical)}: ")
    assert view.card.toPlainText().startswith("■ C3")
    header = view.grid.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(1) + 20, 20)
    profiles.qtbot.mouseClick(header.viewport(), Qt.LeftButton, Qt.ControlModifier, place)
    assert set(names_in(profiles.output("Selected Data"))) == {"C1", "C3"}
    click(profiles, -1)
    assert profiles.output("Selected Data") is None
    assert not profiles.widget.buttons["Split"].isEnabled()


def test_long_names_push_no_cell_under_the_header(profiles, monkeypatch):
    grid, name = profiles.widget.view.grid, "A very long name for a cluster " * 4
    low = grid.horizontalHeader().height()
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: (name, True))
    press(profiles, "Rename…")
    assert low < grid.horizontalHeader().geometry().bottom() < grid.viewport().y()


def test_auto_cluster_names_the_features_that_set_its_clusters_apart(drive):
    rows = np.random.default_rng(0).normal(size=(200, 3))
    rows[:100, 1] += 30
    table = with_labels(table_of(rows), np.arange(200) // 100, "Known", ["a", "b"])
    driver = drive(OWAutoCluster, auto_n_clusters=False, n_clusters=2).send(table)
    assert driver.widget.details.text().endswith("They differ most in x2.")
    assert "They differ most in x2" in report_of(driver.widget)
    driver.widget.count.fix(1)
    assert "differ most" not in driver.wait().widget.details.text()


def test_listed_rows_can_be_sent_on(profiles):
    view = profiles.widget.view
    view.tabs.setCurrentWidget(view.typical)
    table, index = view.typical.table, view.typical.model.index(5, 1)
    profiles.qtbot.mouseClick(table.viewport(), Qt.LeftButton, pos=table.visualRect(index).center())
    (row,) = profiles.output("Selected Data")
    assert row.id == LABELED.ids[int(index.data()) - 1]
    assert np.abs(row.x - (20, 0)).max() < 0.5


def test_merge_split_set_aside_and_undo(profiles):
    click(profiles, 1, keys=Qt.ControlModifier)
    assert values(press(profiles, "Merge")) == ("C1 + C2", "C3", "C4")
    assert len(profiles.output("Selected Data")) == 220
    assert values(press(profiles, "Split")) == ("C1 + C2.1", "C1 + C2.2", "C3", "C4")
    click(profiles, 3)
    assert press(profiles, "Set Aside").labels.tolist() == np.where(TRUTH == 3, -1, TRUTH).tolist()
    assert "with 60 (17%) in none" in profiles.widget.view.headline.text()
    assert "corrected by 1 merge, 1 split and 1 removal" in report_of(profiles.widget)
    assert len(values(press(profiles, "Undo"))) == 4
    assert len(values(press(profiles, "Undo"))) == 3
    assert press(profiles, "Discard All").output() is LABELED
    assert not profiles.widget.buttons["Undo"].isEnabled()


def test_a_name_is_suggested_and_a_typed_one_is_kept(profiles, monkeypatch):
    offers = []
    monkeypatch.setattr(
        QInputDialog, "getText", lambda *a: (offers.append(a[-1]) or " Home ", True)
    )
    press(profiles, "Rename…")
    assert offers[0] in ("Low x, low y", "Low y, low x")
    names = values(press(profiles, "Suggest Names"))
    assert names[0] == "Home"
    assert names[3] in ("High x, high y", "High y, high x")


def test_saved_edits_come_back_and_keep_off_other_data(profiles, drive):
    click(profiles, 1, keys=Qt.ControlModifier)
    press(press(press(profiles, "Merge"), "Split"), "Suggest Names")
    click(profiles, 2)
    saved = {name: value for name, value in profiles.settings.items() if "Geometry" not in name}
    reopened = drive(OWClusterProfiles, **ast.literal_eval(literal_dumps(saved)))
    other = with_labels(corners(seed=3)[0], TRUTH)
    assert names_in(reopened.send(LABELED).output()) == names_in(profiles.output())
    assert len(reopened.output("Selected Data")) == 80
    assert reopened.send(other).output() is other
    assert "Merge C1 and C2, Split C1 + C2, Name" in reopened.messages
    assert reopened.widget.waiting.list.count() == 6
    assert reopened.output("Selected Data") is None
    assert names_in(reopened.send(None).send(LABELED).output()) == names_in(profiles.output())
    assert not reopened.messages
    assert drive(OWClusterProfiles).widget.edits == {}


def test_the_selected_cluster_follows_its_rows(profiles):
    click(profiles, 2)
    selected = profiles.send(with_labels(TABLE, 3 - TRUTH)[::2]).output("Selected Data")
    assert np.array_equal(selected.X, TABLE.X[TRUTH == 2][::2])


def test_edits_without_a_cluster_are_listed_and_can_be_attached_or_discarded(drive, qtbot):
    older = [("rename", [1, 2], ["Home", "Away"]), ("merge", [3, 4], [])]
    driver = drive(OWClusterProfiles, edits={"Cluster": older}).send(LABELED).show()
    box = driver.widget.waiting

    def titles():
        return [box.list.item(row).text() for row in range(driver.wait() and box.list.count())]

    assert titles() == ['Name "Home"', 'Name "Away"', "Merge clusters"]
    assert driver.widget.height() <= 700
    click(driver, 2)
    qtbot.mouseClick(box.attach, Qt.LeftButton)
    assert values(driver) == ("C1", "C2", "Home", "C4")
    press(driver, "Undo")
    assert titles() == ['Name "Away"', "Merge clusters", 'Name "Home"']
    qtbot.mouseClick(box.discard, Qt.LeftButton)
    assert titles() == ["Merge clusters", 'Name "Home"']
    assert not box.attach.isEnabled()
    click(driver, 3, keys=Qt.ControlModifier)
    for _ in range(2):
        qtbot.mouseClick(box.attach, Qt.LeftButton)
        driver.wait()
    assert values(driver.send(LABELED[5:])) == ("C1", "C2", "Home")
    assert not driver.messages
    assert not box.box.isVisible()


def test_the_latest_clustering_is_the_default_and_any_column_can_be_chosen(drive):
    iris = with_labels(
        with_labels(Table("iris"), np.arange(150) % 2), np.arange(150) % 5, "Cluster (1)"
    )
    driver = drive(OWClusterProfiles).send(iris)
    combo = driver.widget.column_combo
    assert len(driver.output("Profiles")) == 5
    combo.activated.emit(combo.findText("iris"))
    assert driver.output("Profiles").metas[0, 0] == "Iris-setosa"
    assert len(driver.send(iris[:100]).output("Profiles")) == 2


def test_stability_arrives_after_the_outputs(drive, qtbot):
    driver = drive(OWClusterProfiles).send(clustered(TABLE, SNNDPC(4)))
    assert driver.output() is not None
    qtbot.waitUntil(lambda: "Came Back" in driver.output("Profiles").domain, timeout=HANG)
    assert "Solid. It came back in 10 of 10 runs" in driver.widget.view.card.toPlainText()
    assert "10&nbsp;of&nbsp;10" in report_of(driver.widget)


def test_a_failed_resampling_leaves_the_profiles(drive, qtbot, monkeypatch):
    monkeypatch.setattr(Resampling, "run", lambda _: 1 / 0)
    driver = drive(OWClusterProfiles).send(clustered(TABLE))
    qtbot.waitUntil(lambda: "could not be tested" in driver.messages)
    assert len(driver.output("Profiles")) == 4


def test_new_data_is_labeled_or_its_missing_column_named(profiles):
    new, truth = corners((10, 10, 10, 70), seed=1)
    labeled = profiles.send(new, "New Data").output("Labeled New Data")
    assert labeled.get_column("Cluster").tolist() == truth.tolist()
    assert "+53.3 points" in profiles.widget.view.new_rows.toPlainText()
    assert "went from 16.7% to 70.0%" in report_of(profiles.widget)
    assert profiles.send(new[:, 1:], "New Data").output("Labeled New Data") is None
    assert "lacks x" in profiles.messages
    assert profiles.output() is LABELED


def test_the_report_shows_the_class_however_little_it_tells(drive):
    random = np.random.default_rng(0)
    features = table_of(TRUTH[:, None] + random.normal(size=(360, 12)))
    domain = Domain(features.domain.attributes, DiscreteVariable("Churn", ("No", "Yes")))
    table = Table.from_numpy(domain, features.X, random.integers(0, 2, 360))
    assert "Churn*" in report_of(drive(OWClusterProfiles).send(with_labels(table, TRUTH)).widget)


def test_users_text_stays_text(drive):
    tag = "<img src=x>&amp;"
    kinds = DiscreteVariable(f"k{tag}", (f"a{tag}", f"b{tag}", f"c{tag}"))
    domain = Domain([ContinuousVariable(f"x{tag}"), kinds], metas=[StringVariable(f"id{tag}")])
    rows = np.column_stack([np.append(1e9, TABLE.X[1:, 0]), TRUTH.clip(max=2)])
    table = Table.from_numpy(domain, rows, metas=np.full((360, 1), tag, dtype=object))
    table = with_labels(table, TRUTH, f"Cluster{tag}", [f"{i}{tag}" for i in range(4)])
    table.name = tag
    driver = drive(OWClusterProfiles).send(table).send(table[:150], "New Data")
    view, model = driver.widget.view, driver.widget.view.grid.model()
    tips = [model.headerData(1, way, Qt.ToolTipRole) for way in (Qt.Horizontal, Qt.Vertical)]
    tips += [
        model.index(0, 1).data(Qt.ToolTipRole),
        view.unusual.model.index(0, 3).data(Qt.ToolTipRole),
    ]
    for html in (report_of(driver.widget), *tips):
        assert escape(tag) in html
        assert "<img" not in html
    for text in (view.card, view.words, view.new_rows):
        assert tag in text.toPlainText()
        assert "<img" not in text.toHtml()
    assert view.headline.textFormat() == view.caption.textFormat() == Qt.PlainText


ODD_TABLES = {
    "one row": LABELED[:1],
    "one cluster": with_labels(TABLE, TRUTH * 0),
    "one cluster and noise": with_labels(TABLE, -(TRUTH > 0).astype(int)),
    "no other column": LABELED.transform(Domain([], metas=LABELED.domain.metas)),
    "constant": with_labels(table_of(np.ones((360, 2))), TRUTH),
    "empty column": with_labels(table_of(np.full((360, 1), np.nan)), TRUTH),
    "empty in a cluster": with_labels(table_of(np.where(TABLE.X < 9, np.nan, TABLE.X)), TRUTH),
    "huge": with_labels(table_of(TABLE.X * 1e300), TRUTH),
    "tiny": with_labels(table_of(TABLE.X * 1e-300), TRUTH),
    "a cluster for each row": with_labels(TABLE[:40], np.arange(40)),
    "categories": with_labels(Table("titanic")[::9], np.arange(245) // 90),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("table", ODD_TABLES.values(), ids=ODD_TABLES)
def test_odd_tables_are_shown_reported_and_edited(drive, table):
    driver = (
        drive(OWClusterProfiles, tests_stability=False).send(table).send(table, "New Data").show()
    )
    for text in ("Suggest Names", "Split", "Set Aside"):
        press(driver, text)
        for tab in range(driver.widget.view.tabs.count()):
            driver.widget.view.tabs.setCurrentIndex(tab)
            driver.widget.grab()
        assert not driver.widget.Error.active
        assert len(driver.output()) == len(table)
        assert "nan" not in report_of(driver.widget)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE, "Cluster it first"),
        (with_labels(TABLE, TRUTH * 0 - 1, values=["C1"]), "No row has a value in Cluster"),
        (with_labels(TABLE, np.arange(360)), "at most 300"),
        (LABELED[:0], ""),
        (None, ""),
    ],
)
def test_input_without_clusters_clears_everything_and_says_why(profiles, table, message):
    profiles.send(table)
    assert message in profiles.messages
    assert bool(profiles.messages) == bool(message)
    assert not any(profiles.signals.outputs.values())
    assert not any(button.isEnabled() for button in profiles.widget.buttons.values())


@pytest.mark.parametrize("kind", [PngFormat, SvgFormat])
def test_the_grid_can_be_saved_as_an_image(profiles, tmp_path, kind):
    path = tmp_path / f"grid{kind.EXTENSIONS[0]}"
    kind.write(str(path), profiles.widget.view.picture)
    assert path.stat().st_size > 2_000


def test_the_shipped_customers_are_the_generated_ones():
    for name, rows in customers.tables().items():
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows([customers.HEADER, *rows])
        assert EXAMPLES[0].with_name(name).read_text(encoding="utf-8") == text.getvalue()


def test_the_lesson_goes_as_its_answers_say(qapp):
    with opened(next(path for path in EXAMPLES if "segments" in path.name)) as workflow:
        node = next(node for node in workflow.nodes if node.title == "Cluster Profiles")
        widget = workflow.widget_for_node(node)
        widget.tests_stability = False
        settle(workflow)
        result, profiles = widget.current, widget.current.profiles
        assert result.segments.members.sizes.tolist() == [340, 260, 180, 120, 0]
        names = [describer.name for describer in profiles.describers]
        assert (names[-1], profiles.contrasts[-1].importance) == ("Region", 0)
        assert [profiles.cell(names.index("Renewed"), i).text for i in (1, None)] == ["44%", "72%"]
        assert profiles.clusters[2].conditions.startswith("Age is at least")
        assert min(profiles.clusters[2].rule[1:3]) > 0.97
        odd = profiles.identity.labels.short([row for row, _ in profiles.unusual[:3]])
        assert odd == ["1412", "1703", "1058"]
        assert result.new_rows.sizes[-1] == 5
        assert result.new_rows.sizes[1] / 300 == pytest.approx(0.44, abs=0.01)


def test_resampling_stays_off_where_an_older_workflow_turned_it_off(drive):
    assert not drive(OWClusterProfiles, tests_trust=False, __version__=1).widget.tests_stability

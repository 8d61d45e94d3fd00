"""The views of Cluster Profiles that only some tables get, and what it hands over."""

import gc
import re

import numpy as np
import pytest
from AnyQt.QtCore import QPointF, Qt
from AnyQt.QtWidgets import QApplication, QFileDialog, QLabel
from openpyxl import load_workbook

from orangecontrib.density import AutoCluster
from orangecontrib.density.widgets.owclusterprofiles import OWClusterProfiles
from orangecontrib.density.widgets.profiles import rows_view, workbook
from orangecontrib.density.widgets.profiles.grid import Grid
from orangecontrib.density.widgets.profiles.workbook import write_workbook
from tests.profiles.test_kinds_of_table import LABELS, documents, loads, staff, survey, table_with
from tests.segments import clustered, corners, with_labels
from tests.widgets.test_cluster_profiles import click, report_of

PEOPLE = staff().assign(name=["=1+1", *(f"Person {i}" for i in range(1, 600))])


@pytest.fixture
def show(drive):
    def show(frame, outcome=None):
        table = with_labels(table_with(frame, outcome), LABELS)
        return drive(OWClusterProfiles).send(table).show()

    return show


def save(driver, monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    driver.qtbot.mouseClick(driver.widget.save_button, Qt.LeftButton)
    driver.qtbot.waitUntil(driver.widget.save_button.isEnabled, timeout=60_000)


def test_curves_get_a_tab_and_a_picture_only_where_there_are_some(show):
    driver = show(loads())
    view = driver.widget.view
    place = view.tabs.indexOf(view.curves)
    assert view.tabs.isTabVisible(place)
    (plot,) = view.curves.figure.grid.items
    view.tabs.setCurrentIndex(place)
    view.grab()
    assert plot.tooltip(plot.vb.mapViewToScene(QPointF(8, 20)))[0] == "08:00"
    assert "<img" in report_of(driver.widget)
    driver.send(with_labels(table_with(staff()), LABELS))
    assert not view.tabs.isTabVisible(place)
    assert "<img" not in report_of(driver.widget)


def test_new_rows_get_a_tab_only_while_there_are_some(show):
    view = (driver := show(staff())).widget.view
    assert not view.tabs.isTabVisible(place := view.tabs.indexOf(view.new_rows))
    driver.send(table_with(staff(seed=1)), "New Data")
    assert view.tabs.isTabVisible(place)
    assert view.distribution.lines_of("Strongly disagree", 30) == ["Strongly", "disagree"]


def test_members_follow_the_selected_cluster_and_can_be_searched(show, qtbot, monkeypatch):
    monkeypatch.setattr(rows_view, "_SEARCHED_AT_ONCE", 50)
    driver = show(PEOPLE)
    members = driver.widget.view.members
    click(driver, 1)
    assert sorted(members.model.rows) == list(range(1, 600, 3))
    qtbot.keyClicks(members.search, "SON 59")
    qtbot.waitUntil(lambda: "so far" not in members.note.text())
    assert sorted(members.model.rows) == [592, 595, 598]
    members.table.selectAll()
    assert np.array_equal(driver.output("Selected Data").ids, driver.output().ids[592::3])


def test_a_typical_document_can_be_read_whole(show):
    typical = show(frame := documents()).widget.view.typical
    typical.table.selectRow(6)
    assert typical.reader.toPlainText() == frame["text"][typical.model.rows[6]]
    assert show(PEOPLE).widget.view.typical.reader.isHidden()


def test_the_workbook_has_it_all_and_text_stays_text(show, monkeypatch, tmp_path):
    monkeypatch.setattr(workbook, "_SHEET_ROWS", 400)
    old = PEOPLE.rename(columns={"pay": "{=A1}"})
    new = old.assign(age=old["age"].where(old.index > 0, 50), left=staff((0.8, 0.8, 0.8))["left"])
    driver = show(old, "left").send(table_with(new, "left"), "New Data")
    save(driver, monkeypatch, tmp_path / "staff")
    book = load_workbook(tmp_path / "staff.xlsx")
    assert book.sheetnames == ["Summary", "Grid", "Members", "Members 2", "Changes"]
    lines = {sheet.title: list(sheet.values) for sheet in book}
    assert lines["Summary"][0][0] == driver.widget.view.headline.text()
    assert "Members lists all 600 rows" in str(lines["Summary"])
    assert ("left", 'share of "yes"', 0.2, 0.3, 0.2, 0.1) in lines["Grid"]
    assert book["Grid"]["D5"].fill.fgColor.rgb != book["Grid"]["F5"].fill.fgColor.rgb
    names = [line[1] for title in ("Members", "Members 2") for line in lines[title][3:]]
    assert sorted(names) == sorted(PEOPLE["name"])
    assert book["Members"].print_title_rows == "$3:$3"
    assert len("Person 599") < book["Members"].column_dimensions["B"].width < 20
    assert ("C3", "left", 'share of "yes"', 0.1) in [line[:4] for line in lines["Changes"]]
    assert lines["Changes"][-1][:3] == ("=1+1", "C1", "C3")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


def test_a_workbook_that_cannot_be_written_says_so(show, monkeypatch, tmp_path):
    save(driver := show(PEOPLE), monkeypatch, tmp_path / "absent" / "staff.xlsx")
    assert "The workbook was not saved" in driver.messages


def test_copy_gives_the_cells_of_the_grid_or_of_the_selected_rows(show):
    widget = show(PEOPLE, "left").widget
    widget.copy_to_clipboard()
    lines = QApplication.clipboard().text().splitlines()
    assert lines[0] == "Column\tFigure\tAll rows\tC1\tC2\tC3"
    assert lines[2] == 'left\tshare of "yes"\t20%\t30%\t20%\t10%'
    widget.view.tabs.setCurrentWidget(members := widget.view.members)
    members.search.setText("=")
    members.table.selectRow(0)
    widget.copy_to_clipboard()
    assert QApplication.clipboard().text().splitlines()[1].startswith("C1\t1\t =1+1\tyes")


def test_the_saved_image_has_the_whole_grid_and_its_legend(show):
    picture = show(survey(True)[0].join(loads())).widget.view.picture
    picture.grab()
    grid = picture.findChild(Grid)
    assert grid.viewport().rect().contains(grid.visualRect(grid.model().index(35, 3)))
    assert (
        grid.geometry().bottom() < picture.findChild(QLabel).geometry().bottom() < picture.height()
    )


def test_the_report_carries_the_verdict_and_says_where_few_values_are_known(drive, show):
    driver = drive(OWClusterProfiles, tests_stability=False)
    driver.send(clustered(corners()[0], AutoCluster()))
    assert re.search(r"Verdict: natural groups, with \d+% support\.", report_of(driver.widget))
    report = report_of(show(PEOPLE.assign(age=PEOPLE["age"][:90])).widget)
    assert "30 known" in report
    assert "rests on only that many known values" in report


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_the_error_of_an_unwritten_workbook_is_freed_quietly(show, tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        write_workbook(show(PEOPLE).widget.current, tmp_path / "absent" / "staff.xlsx")
    caught.value.cycle = caught  # as a background task holds it
    del caught
    gc.collect()

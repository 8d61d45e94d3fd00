"""The promises that hold for every widget that clusters its input."""

import ast
import gc
import threading
import weakref
from unittest.mock import MagicMock

import numpy as np
import pytest
from AnyQt.QtWidgets import QDialog
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.data.sql.table import SqlTable
from Orange.data.table import get_sample_datasets_dir
from Orange.misc import DistMatrix
from orangewidget.io import PngFormat, SvgFormat
from orangewidget.utils.signals import PartialSummary
from scipy.sparse import csr_matrix

from orangecontrib.density.core.progress import checkpoint
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.widgets.owautocluster import OWAutoCluster
from orangecontrib.density.widgets.owcpddid import OWCPDDID
from orangecontrib.density.widgets.owdensitylevels import OWDensityLevels
from orangecontrib.density.widgets.owdensitypeaks import OWDensityPeaks
from orangecontrib.density.widgets.owdpcsfsknn import OWDPCSFSKNN
from orangecontrib.density.widgets.owdpcsnnacc import OWDPCSNNACC
from orangecontrib.density.widgets.owmcmnn import OWMCMNN
from orangecontrib.density.widgets.owneighborsweep import OWNeighborSweep
from orangecontrib.density.widgets.owsanbp import OWSANBP
from orangecontrib.density.widgets.owsnndpc import OWSNNDPC
from tests.data import blobs, same_partition
from tests.widgets.driver import clusters_of, table_of

IRIS = Table("iris")
FEW = IRIS[::5]
WIDGETS = {
    "auto": (OWAutoCluster, {}),
    "levels": (OWDensityLevels, {}),
    "dpc": (OWDensityPeaks, {"halo": True}),
    "dpc-knn": (OWDensityPeaks, {"variant": "dpc-knn"}),
    "fknn": (OWDensityPeaks, {"variant": "fknn-dpc"}),
    "snn": (OWSNNDPC, {}),
    "snnacc": (OWDPCSNNACC, {}),
    "sfsknn": (OWDPCSFSKNN, {}),
    "cpdd": (OWCPDDID, {}),
    "mcmnn": (OWMCMNN, {}),
    "sanbp": (OWSANBP, {}),
    "peeling": (OWSANBP, {"auto_n_neighbors": False}),
    "sweep": (OWNeighborSweep, {"high": 8}),
}


@pytest.fixture(params=WIDGETS)
def ui(request, drive):
    kind, settings = WIDGETS[request.param]
    return drive(kind, **settings)


def awkward_tables():
    yield from map(Table, ["zoo", "titanic"])
    yield from (Table(name)[::3] for name in ["heart_disease", "brown-selected", "housing"])
    yield from (IRIS[:n_rows] for n_rows in (1, 2, 3))
    yield table_of(IRIS.X[:, :1])
    yield table_of(np.ones((20, 3)))
    yield table_of(FEW.X * [1e300, 1e-300, 1, -1e307])
    yield Table.from_numpy(Domain(IRIS.domain.attributes), csr_matrix(IRIS.X.round() - 3))
    yield Table.from_numpy(Domain([DiscreteVariable("yes", ("n", "y"))]), IRIS.Y[:, None] > 0)


def test_real_and_awkward_tables_keep_their_rows_and_gain_clusters(ui):
    for table in awkward_tables():
        output = ui.send(table).output()
        assert not ui.widget.Error.failed.is_shown(), ui.messages
        assert np.array_equal(output.ids, table.ids)
        assert output.domain.attributes == table.domain.attributes
        assert np.array_equal(output.Y, table.Y, equal_nan=True)
        values = output.domain["Cluster"].values
        assert values == tuple(f"C{i + 1}" for i in range(ui.labels.max() + 1))
        assert np.array_equal(clusters_of(table.transform(output.domain)), ui.labels)
        assert not ui.widget.figure.grab().isNull()


@pytest.mark.parametrize("scaling", ["standard", "none"])
@pytest.mark.parametrize("distance", ["manhattan", "cosine"])
def test_other_scalings_and_distances_take_extreme_values(ui, scaling, distance):
    ui.widget.scaling = scaling
    if ui.widget.offers_distances:
        ui.widget.distance = distance
    for factor in (1e300, 1e-300):
        assert len(ui.send(table_of(FEW.X[:, :2] * factor)).output()) == len(FEW)
        assert not ui.widget.figure.grab().isNull()


def test_bad_input_gets_a_message_and_clears_the_output(ui):
    no_features = IRIS.transform(Domain([], IRIS.domain.class_var))
    for table, message in [
        (IRIS[:0], "no rows"),
        (no_features, "no usable features"),
        (table_of(np.full((5, 2), np.nan)), "no usable features"),
    ]:
        assert ui.send(FEW).output() is not None
        assert ui.send(table).output() is None
        assert message in ui.messages
    assert ui.send(None).messages == ""


def test_units_row_order_and_earlier_clusters_change_nothing(ui):
    first = ui.send(IRIS).output()
    order = np.random.default_rng(0).permutation(150)
    assert np.array_equal(
        ui.send(table_of(IRIS.X[order] * [2.54, 1, 1000, 1])).labels, clusters_of(first)[order]
    )
    again = ui.send(first).output()
    assert np.array_equal(clusters_of(again, "Cluster (1)"), clusters_of(again))


def test_distances(ui):
    towns = DistMatrix.from_file(f"{get_sample_datasets_dir()}/slovenian-towns.dst")
    output = ui.send(towns, "Distances").output()
    if not ui.widget.offers_distances:
        assert "needs coordinates" in ui.messages
        return
    assert "Ljubljana" in output.metas[:, 0]
    assert ui.widget.cluster_plot.dots.x_values.std() > 0
    lopsided = DistMatrix(np.triu(np.ones((4, 4)), 1))
    assert ui.send(lopsided, "Distances").output() is None
    assert "not symmetric" in ui.messages


def test_a_large_sql_table_gets_oranges_usual_message(ui, monkeypatch):
    monkeypatch.setattr("orangewidget.utils.signals.summarize", lambda _: PartialSummary())
    table = MagicMock(spec=SqlTable)
    table.approx_len = table.__len__ = lambda *_: 10**7  # Orange 3.40 asks the first
    ui.send(table)
    assert ui.output() is None
    assert "sample" in ui.messages.lower()


def test_typed_values_survive_new_data_and_reopening_as_plain_text(ui, drive):
    ui.send(IRIS)
    for setting, text in [("n_neighbors", 7), ("n_clusters", 4), ("n_peels", 2)]:
        if setting in vars(ui.widget.controls):
            ui.type_into(getattr(ui.widget.controls, setting), text)
    ui.choose("scaling", "Standardized")
    labels, settings = ui.labels, ui.settings
    assert ui.send(Table("zoo")).send(None).settings == settings
    reopened = drive(type(ui.widget), **ast.literal_eval(repr(settings)))
    assert np.array_equal(reopened.send(IRIS).labels, labels)
    assert not [name for name in settings if hasattr(QDialog, name)]


def test_report_and_images_keep_users_text_as_text(ui, tmp_path):
    names = [ContinuousVariable("<b>x</b>"), ContinuousVariable("y & z")]
    ui.send(Table.from_numpy(Domain(names), IRIS.X[:, :2])).show()
    assert ui.widget.cluster_plot.getAxis("bottom").label.toPlainText().strip() == "<b>x</b>"
    ui.widget.create_report_html()
    assert ui.widget.clustering.summary in ui.widget.report_html
    for writer in (PngFormat, SvgFormat):
        path = tmp_path / f"plot{writer.EXTENSIONS[0]}"
        writer.write(str(path), ui.widget.figure)
        assert path.stat().st_size > 1000
    smallest = ui.widget.minimumSizeHint()
    assert smallest.width() < 800
    assert smallest.height() < 700


@pytest.mark.parametrize("ending", ["disconnect", "replace", "delete"])
def test_a_run_is_cancelled_and_its_result_never_sent(drive, monkeypatch, ending):
    started, stopped, prepare = threading.Event(), threading.Event(), Dataset.from_table

    def endless_on_iris(table, *options):
        if table is not IRIS:
            return prepare(table, *options)
        started.set()
        try:
            while not stopped.wait(0.005):
                checkpoint()
        finally:
            stopped.set()

    monkeypatch.setattr(Dataset, "from_table", endless_on_iris)
    ui = drive(OWSNNDPC).send(IRIS, wait=False)
    assert started.wait(30)
    if ending == "delete":
        ui.widget.onDeleteWidget()
    elif ending == "replace":
        assert len(ui.send(IRIS[:40]).output()) == 40
    else:
        assert ui.send(None).output() is None
    assert stopped.wait(30)


def test_quick_changes_in_several_widgets_end_at_the_last_setting(drive):
    rows, truth = blobs([900, 600, 300], 8)
    uis = [drive(kind, scaling="none") for kind in (OWSNNDPC, OWDPCSFSKNN, OWCPDDID)]
    for ui in uis:
        ui.send(table_of(rows), wait=False)
    for count in (7, 2, 9, 3):
        for ui in uis:
            ui.widget.count.fix(count)
    assert all(same_partition(ui.labels, truth) for ui in uis)


@pytest.mark.parametrize("kind", [OWSNNDPC, OWCPDDID])
def test_new_data_frees_the_last_result_without_a_search_for_garbage(drive, kind):
    gc.disable()
    try:
        ui = drive(kind).send(FEW)
        points = weakref.ref(ui.widget.clustering.dataset.points)
        ui.send(IRIS)
        assert points() is None
    finally:
        gc.enable()


def test_without_auto_apply_a_change_waits_for_the_button(drive):
    ui = drive(OWSNNDPC, auto_apply=False).send(IRIS)
    before = ui.output()
    ui.widget.count.fix(5)
    assert ui.output() is before
    ui.widget.commit.now()
    assert ui.labels.max() == 4

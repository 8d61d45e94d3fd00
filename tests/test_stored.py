"""What users saved with a release still opens, and means the same."""

import ast
import json
import pickle
import sys
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from Orange.data import Domain, Table
from Orange.distance import Euclidean

from orangecontrib.density.headless import opened, settle
from orangecontrib.density.preprocess.options import FeatureOptions
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.picks import restored_picks
from tests.widgets.driver import clusters_of

STORED = Path(__file__).parent / "stored"
PICKS = json.loads((STORED / "0.1.0" / "picks.json").read_text())
RENAMED = {"tests_trust": "tests_stability"}
SAVED_ON_LINUX = pytest.mark.xfail(
    sys.platform == "win32",
    reason="formats 1 and 2 hash exact values, and the last bits of generated moons differ here",
    strict=True,
)


def unmarked(settings):
    """Leave out the hashes of rows, which are converted, and tested by the rows they mean."""
    left_out = {"__version__", "picks", "picked_on", "edits", "selection", "answers"}
    kept = {RENAMED.get(name, name): v for name, v in settings.items() if name not in left_out}
    panel = unmarked(kept.pop("panel")) if "panel" in kept else {}
    return kept | {f"panel.{name}": value for name, value in panel.items()}


@pytest.mark.parametrize(
    "release", [*(pytest.param(old, marks=SAVED_ON_LINUX) for old in ("0.1.0", "0.2.0")), "0.3.0"]
)
def test_every_saved_setting_comes_back(qapp, release):
    path = STORED / release / "every-widget.ows"
    saved = [ast.literal_eval(entry.text) for entry in ElementTree.parse(path).iter("properties")]
    with opened(path) as workflow:
        settle(workflow)
        widgets = {node.title: workflow.widget_for_node(node) for node in workflow.nodes}
        for widget, settings in zip(widgets.values(), saved, strict=True):
            packed = widget.settingsHandler.pack_data(widget)
            assert unmarked(settings).items() <= unmarked(packed).items(), widget.name
            assert not widget.Error.failed.is_shown()
        graph = widgets["Decision Graph"]
        assert sorted(graph.clustering.estimator.center_points_) == [20, 150]


@pytest.mark.parametrize("release", [pytest.param("0.2.0", marks=SAVED_ON_LINUX), "0.3.0"])
def test_a_saved_selection_edits_and_answers_apply_to_the_same_rows(qapp, release):
    with opened(STORED / release / "every-widget.ows") as workflow:
        settle(workflow)
        widgets = {node.title: workflow.widget_for_node(node) for node in workflow.nodes}
        assert np.flatnonzero(widgets["SNN-DPC"].panel.graph.groups).tolist() == list(range(30))
        assert widgets["Cluster Profiles"].current.segments.names == ["Upper moon", "C2", "C3 + C4"]
        if guided := widgets.get("Guided Cluster"):
            answered = guided.clustering.table.get_column("Answered")
            assert np.flatnonzero(answered).tolist() == list(range(6))
            assert {"Upper", "Lower"} <= set(guided.clustering.names)
        source, graph = widgets["Sample Shapes"], widgets["Decision Graph"]
        centers, table = graph.clustering.centers.X, source.panel.table
        selected = widgets["SNN-DPC"].panel.tables()[1].X
        source.Outputs.data.send(Table.from_numpy(table.domain, table.X[::-1] + 1e-12, table.Y))
        settle(workflow)  # so they were converted
        assert np.allclose(graph.clustering.centers.X, centers)
        assert np.allclose(widgets["SNN-DPC"].panel.tables()[1].X[::-1], selected)
        assert widgets["Cluster Profiles"].current.segments.names == ["Upper moon", "C2", "C3 + C4"]


@SAVED_ON_LINUX
def test_saved_renames_a_merge_and_a_split_give_the_same_segments(qapp):
    with opened(STORED / "0.2.0" / "edits.ows") as workflow:
        settle(workflow)
        segments = workflow.widget_for_node(workflow.nodes[-1]).current.segments
        assert segments.names == ["First", "Second + C3.1", "A part"]
        assert segments.members.sizes.tolist() == [186, 77, 37, 0]


@pytest.mark.parametrize(
    ("release", "name"),
    [
        *product(["0.2.0"], ["edited", "edited-foreign"]),
        *product(["0.3.0"], ["all", "pattern", "differences", "outcome", "edited"]),
    ],
)
def test_a_pickled_column_labels_new_rows_as_it_did(release, name):
    new_rows = Table(str(STORED / release / "new-rows.tab"))
    domain = Table(str(STORED / release / f"{name}.pkl")).domain
    assert np.array_equal(clusters_of(new_rows.transform(domain)), clusters_of(new_rows, name))


@pytest.mark.parametrize("path", STORED.glob("*/*.pkl"), ids=lambda path: path.name)
def test_a_pickled_table_still_labels_rows(path):
    table = Table(str(path))
    bare = table.transform(Domain(table.domain.attributes))
    assert np.array_equal(clusters_of(bare.transform(table.domain)), clusters_of(table))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("scaling", ["range", "standard", "none"])
def test_a_table_of_the_first_release_labels_new_rows_as_it_did(scaling, metric):
    new_rows = Table(str(STORED / "0.1.0" / "new-rows.tab"))
    domain = Table(str(STORED / "0.1.0" / f"{scaling}-{metric}.pkl")).domain
    expected = clusters_of(new_rows, f"{scaling}-{metric}")
    assert np.array_equal(clusters_of(new_rows.transform(domain)), expected)


def test_a_table_of_the_first_release_drops_its_rows_when_saved_again():
    table = Table(str(STORED / "0.1.0" / "range-euclidean.pkl"))
    saved = pickle.dumps(table[:3])
    assert b"core.points" not in saved
    assert len(pickle.loads(saved).domain["Cluster"].compute_value.rows.prototypes.places) <= 20


@pytest.mark.parametrize("case", PICKS)
def test_centers_picked_in_the_first_release_are_the_same_rows(case):
    source, kind = case.split("-")
    if source == "distances":
        dataset = Dataset.from_distances(Euclidean(Table(kind)))
    else:
        dataset = Dataset.from_table(Table("heart_disease"), FeatureOptions(source, kind))
    points = restored_picks(dataset, PICKS[case]["picks"], PICKS[case]["picked_on"]).points
    assert sorted(dataset.point_rows[points]) == sorted(PICKS[case]["rows"])

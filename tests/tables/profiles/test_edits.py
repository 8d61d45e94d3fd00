"""Corrections, their saved column, stability and new rows."""

import pickle

import numpy as np
import pytest
from Orange.clustering import KMeans
from Orange.data import DiscreteVariable, Domain, Table
from scipy.sparse import csr_matrix, issparse
from scipy.spatial.distance import cdist

from orangecontrib.density import DPC, SNNDPC, AutoCluster
from orangecontrib.density.preprocess.options import FeatureOptions, Override
from orangecontrib.density.tables.cluster_columns import labeler_of, method_of
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.profiles import segments
from orangecontrib.density.tables.profiles.result import ProfileResult
from orangecontrib.density.tables.profiles.source import Source
from tests.segments import CORNERS, clustered, corners, names_in, result_of, with_labels
from tests.tables.test_labeler import contents
from tests.widgets.driver import table_of

TABLE, TRUTH = corners()
NEW, NEW_TRUTH = corners((10, 20, 30, 40), seed=1)
EDITS = ("merge", [0, 1, 2]), ("split", [0]), ("rename", [0], "Home"), ("set aside", [3])
EDITED = np.array(["Home", "C1 + C2 + C3.2", "C1 + C2 + C3.3", "?"])


def by_k_means(table):
    model = KMeans(4, init=CORNERS, n_init=1, preprocessors=[]).get_model(table)
    column = DiscreteVariable("Cluster", ("C1", "C2", "C3", "C4"), compute_value=model)
    return table.add_column(column, model.labels, to_metas=True)


@pytest.fixture(scope="module", params=["ours", "k-means", "louvain"])
def table(request):
    make = {"ours": clustered, "k-means": by_k_means, "louvain": lambda t: with_labels(t, TRUTH)}
    return make[request.param](TABLE)


def again(result, table):
    return ProfileResult.of(Source(table, table.domain["Cluster"]), result.edits, None)


def test_the_column_carries_every_edit_also_to_new_rows_and_after_saving(table):
    result = result_of(table, *EDITS, new=NEW)
    edited = result.segments.table
    assert names_in(edited) == EDITED[TRUTH].tolist()
    assert np.array_equal(edited.ids, table.ids)
    assert names_in(table)[0] == "C1"
    assert names_in(table.transform(edited.domain)) == names_in(edited)
    saved = pickle.loads(pickle.dumps(edited.domain))
    assert saved == edited.domain
    for found in (result.new_rows.table, NEW.transform(edited.domain), NEW.transform(saved)):
        assert np.mean(names_in(found) == EDITED[NEW_TRUTH]) >= 0.98


def test_a_saved_edited_column_holds_no_other_row(table):
    arrays, names = contents(result_of(table, *EDITS).segments.table[:3].domain)
    stored = "orangecontrib.density.tables.stored"
    assert names == {f"{stored}.restore", f"{stored}.restore_edits"}
    own = Dataset.from_table(TABLE).points.values, Dataset.from_table(TABLE[:300]).points.values
    for array in arrays:
        assert array.ndim == 0 or len(array) <= len(TABLE) / 3
        if array.ndim == 2 and array.shape[1] == 2 and len(array):
            assert cdist(array, np.vstack([TABLE.X, *own])).min() > 1e-6


def test_edits_follow_their_rows_through_shuffling_and_renumbering():
    result = result_of(with_labels(TABLE, TRUTH), ("rename", [1], "East"), ("set aside", [3]))
    order = np.random.default_rng(0).permutation(len(TABLE))
    found = again(result, with_labels(TABLE, 3 - TRUTH)[order])
    assert (
        names_in(found.segments.table) == np.array(["C4", "East", "C2", "?"])[TRUTH[order]].tolist()
    )


def test_an_edit_that_a_workflow_saved_still_finds_its_cluster():
    table = with_labels(table_of([[1, 2], [3, 4], [50, 60]]), np.array([0, 0, 1]))
    saved = [("rename", [-2991297650840787148], ["Small"])]
    result = ProfileResult.of(Source(table, table.domain["Cluster"]), saved, None)
    assert result.segments.names == ["Small", "C2"]


def test_edits_wait_while_their_clusters_are_not_there():
    result = result_of(with_labels(TABLE, TRUTH), ("rename", [0], "Home"), ("merge", [2, 3]))
    other = with_labels(corners(seed=5)[0], TRUTH)
    assert again(result, other).segments.table is other
    found = again(result, with_labels(TABLE, np.where(TRUTH == 0, np.arange(360) % 3 + 4, TRUTH)))
    assert (found.applied, found.segments.names[:2]) == ([1], ["C2", "C3 + C4"])
    assert [each.title for each in found.waiting] == ['Name "Home"']


def test_a_small_cluster_takes_no_large_one_with_it():
    result = result_of(with_labels(TABLE, TRUTH), ("set aside", [3]), ("merge", [1, 2]))
    found = again(result, with_labels(TABLE, np.array([0, 1, 1, 0])[TRUTH]))
    assert found.segments.members.sizes.tolist() == [180, 180, 0]
    assert [each.title for each in found.waiting] == ["Set aside C4"]


def test_a_name_given_meanwhile_does_not_replace_an_earlier_one():
    table = with_labels(TABLE, TRUTH)
    edits = [result_of(table, ("rename", [0], name)).edits[0] for name in ("Early", "Late")]
    found = ProfileResult.of(Source(table, table.domain["Cluster"]), edits, None)
    assert (found.segments.names[0], found.waiting[0].title) == ("Early", 'Name "Late"')
    assert not result_of(table, ("rename", [0], "Early"), ("rename", [0], "Late")).waiting


def test_a_saved_split_keeps_its_named_parts_when_the_count_would_differ(monkeypatch):
    table = with_labels(TABLE, (TRUTH == 3).astype(int))
    result = result_of(table, ("split", [0]), ("rename", [0, 1, 2], "a", "b", "c"))
    monkeypatch.setattr(segments, "AutoCluster", lambda count=2: AutoCluster(count))
    found = again(result, table[10:])
    assert names_in(found.segments.table) == names_in(result.segments.table)[10:]


def test_every_row_of_a_split_cluster_keeps_a_cluster():
    strays = [(10, 90), (-12, 0), (1e6, 0), (np.nan, np.nan)]
    zones = "Zone", ["South", "North"]
    table = with_labels(table_of([*TABLE.X, *strays]), np.append(TRUTH // 2, [0] * 4), *zones)
    new = with_labels(table_of([(20, -500), (-500, 0)]), np.array([0, 0]), *zones)
    edited = result_of(table, ("split", [0]), column="Zone").segments.table
    assert "?" not in names_in(edited, "Zone")
    for domain in (edited.domain, pickle.loads(pickle.dumps(edited.domain))):
        assert "?" not in names_in(new.transform(domain), "Zone")
    assert names_in(edited, "Zone")[-3] == names_in(edited, "Zone")[0]


class Tokenized(Table):
    """As a Corpus, it hands on what it carries in `from_table` alone."""

    @classmethod
    def from_table(cls, domain, source, row_indices=...):
        table = super().from_table(domain, source, row_indices)
        table.tokens = getattr(source, "tokens", None)
        return table


def test_the_output_keeps_what_a_subclass_carries():
    table = Tokenized.from_table_rows(with_labels(TABLE, TRUTH), ...)
    table.tokens = ["kept"]
    assert result_of(table, ("rename", [0], "Home")).segments.table.tokens == ["kept"]
    assert names_in(table)[0] == "C1"


def test_another_tables_cluster_column_is_not_taken_for_this_one():
    result = result_of(with_labels(TABLE, TRUTH), ("rename", [0], "Home"))
    found = names_in(with_labels(NEW, 3 - NEW_TRUTH).transform(result.segments.table.domain))
    assert found[:10] == ["Home"] * 10


@pytest.mark.parametrize("place", ["feature", "class", "sparse feature"])
def test_any_categorical_column_is_corrected_in_its_place(place):
    zone = DiscreteVariable("Zone", ("a", "b", "unused", "c", "d"))
    rows = np.column_stack([TABLE.X, TRUTH + (TRUTH > 1)])
    if place == "class":
        table = Table.from_numpy(Domain(TABLE.domain.attributes, zone), rows[:, :2], rows[:, 2])
    else:
        domain = Domain([*TABLE.domain.attributes, zone])
        table = Table.from_numpy(domain, csr_matrix(rows) if "sparse" in place else rows)
    result = result_of(table, ("merge", [1, 2]), column="Zone", new=NEW)
    edited, expected = result.segments.table, np.array(["a", "b + c", "b + c", "d"])
    assert edited.domain.index("Zone") == table.domain.index("Zone")
    assert names_in(edited, "Zone") == expected[TRUTH].tolist()
    assert names_in(result.new_rows.table, "Zone") == expected[NEW_TRUTH].tolist()


def test_names_stay_distinct_and_colors_stay_put():
    plain = result_of(with_labels(TABLE, TRUTH))
    result = result_of(plain.source.table, ("rename", [1], "C4"), ("set aside", [0]))
    assert result.segments.names == ["C4 (1)", "C3", "C4"]
    assert np.array_equal(result.segments.variable.colors, plain.segments.variable.colors[1:])


def test_identical_rows_cannot_be_split():
    result = result_of(with_labels(table_of(TRUTH[:, None]), TRUTH), ("split", [0]))
    assert result.refusal == "The rows of C1 are all alike, so it cannot be split."
    assert result.edits == ()


def returns(result):
    result.resample()
    stabilities = map(result.segments.stability, range(len(result.segments.names)))
    return [stability and stability.n_returns for stability in stabilities]


def test_real_clusters_come_back_and_cuts_through_one_do_not():
    result = result_of(clustered(TABLE), ("merge", [2, 3]))
    assert result.segments.stability(0) is None
    assert returns(result) == [10, 10, 10]
    cloud = table_of(np.random.default_rng(0).normal(size=(300, 5)))
    assert np.mean(returns(result_of(clustered(cloud, SNNDPC(5))))) < 5


def test_only_a_whole_clustering_of_ours_or_a_split_is_resampled():
    assert returns(result_of(clustered(TABLE)[:200])) == [None, None]
    assert returns(result_of(clustered(TABLE, SNNDPC(1)))) == [None]
    result = result_of(with_labels(TABLE, TRUTH // 2), ("split", [0]))
    assert returns(result) == [10, 10, None]


def test_a_split_of_one_group_is_made_but_not_stable():
    result = result_of(with_labels(TABLE, TRUTH), ("split", [3]))
    assert result.segments.names[3:5] == ["C4.1", "C4.2"]
    assert max(returns(result)[3:]) < 5


def test_the_recipe_travels_with_the_column_through_edits_and_saving():
    options = FeatureOptions("standard", "manhattan", (Override("x", "as is"),))
    made = fit_clustering(Dataset.from_table(TABLE, options), DPC(centers=np.array([0, 130, 350])))
    edited = pickle.loads(pickle.dumps(result_of(made.table, ("rename", [0], "A")).segments.table))
    recipe = labeler_of(edited.domain["Cluster"]).recipe
    assert recipe.options == options
    assert recipe.estimator().get_params() == DPC(3, metric="manhattan").get_params()
    assert method_of(edited.domain["Cluster"], edited.domain) == f"{made.title}, edited"


def test_new_rows_say_how_well_they_fit():
    rows = np.vstack([NEW.X, [(300, 300), (np.nan, 20)]])
    result = result_of(clustered(TABLE), new=Table.from_numpy(TABLE.domain, rows))
    found, confidence = result.new_rows, result.new_rows.table.get_column("Neighbor Vote")
    assert found.sizes[[0, 1, -1]].tolist() == [10, 20, 1]
    assert found.is_real[[0, 3]].all()
    assert np.mean(confidence[:-2] == 1) > 0.97
    assert confidence[-2:].tolist() == [0, 0.5]
    assert found.table.domain["Cluster"] is result.segments.table.domain["Cluster"]


def test_a_missing_column_is_named(table):
    result = result_of(table, new=NEW[:, :1])
    assert result.new_rows is None
    assert "because it lacks y." in result.new_problem


def test_a_typed_name_survives_a_merge_as_typed_and_renaming_stores_no_colors():
    table, named = clustered(corners()[0]), ("rename", [0], "Students")
    assert "colors" not in result_of(table, named).segments.variable.attributes
    merged = result_of(table, named, ("merge", [0, 3]), ("merge", [1, 2])).segments.segments
    assert [(each.name, each.is_named) for each in merged] == [
        ("Students + C4", True),
        ("C2 + C3", False),
    ]


@pytest.mark.parametrize("place", ["meta", "class", "feature"])
def test_sparse_new_data_with_clusters_of_its_own_stays_sparse(place):
    def labeled(table, labels):
        zone, features = DiscreteVariable("Zone", tuple("abcd")), table.domain.attributes
        if place == "meta":
            domain = Domain(features, metas=[zone])
            return Table.from_numpy(domain, csr_matrix(table.X), metas=labels[:, None] * 1.0)
        if place == "class":
            return Table.from_numpy(Domain(features, zone), csr_matrix(table.X), labels * 1.0)
        rows = csr_matrix(np.column_stack([labels, table.X]))
        return Table.from_numpy(Domain([zone, *features]), rows)

    new = labeled(NEW, NEW_TRUTH)
    found = result_of(labeled(TABLE, TRUTH), column="Zone", new=new).new_rows.table
    assert issparse(found.X)
    assert np.array_equal(found.X.toarray(), NEW.X)
    assert np.array_equal(found.ids, new.ids)
    assert [meta.name for meta in found.domain.metas] == ["Zone", "Neighbor Vote"]
    assert names_in(found, "Zone") == np.array(list("abcd"))[NEW_TRUTH].tolist()

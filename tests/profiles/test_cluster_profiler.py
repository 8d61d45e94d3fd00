"""Profiles from Python."""

import pickle

import numpy as np
import pandas as pd
import pytest
from Orange.data import Domain, table_from_frame
from scipy.sparse import csr_array
from sklearn.base import clone

from orangecontrib.density import ClusterProfiler
from orangecontrib.density.tables.profiles.export import profiles_table
from tests.profiles.test_descriptions import planted
from tests.segments import result_of, with_labels


def test_it_says_what_the_widget_says():
    frame, labels = planted()
    frame["left"] = pd.Categorical(np.where(np.arange(900) % (2 + 3 * labels), "no", "yes"))
    labels[::50] = -1
    table = table_from_frame(frame)
    *features, outcome = table.domain.attributes
    table = with_labels(table.transform(Domain(features, outcome)), labels, values=list("abc"))
    result = result_of(table)
    sent, names = profiles_table(result), np.array([*"abc", None])[labels]
    found = ClusterProfiler("left").fit(frame, names)
    assert found.headline_ == result.headline
    assert found.summary_["Name"].tolist() == result.suggestions
    assert (
        found.summary_.reset_index()[["Cluster", "Description", "Rule", "Typical"]]
        .to_numpy()
        .tolist()
        == sent.metas.tolist()
    )
    assert found.summary_.columns[4:].tolist() == [v.name for v in sent.domain.attributes]
    assert found.summary_.iloc[:, 4:].to_numpy() == pytest.approx(sent.X)


def test_it_takes_a_frame_as_it_comes():
    frame, labels = planted()
    frame = frame.astype({"plan": str}).set_axis([f"row {i}" for i in range(900)])
    frame["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(366 * labels, "D")
    frame.loc["row 7", "income"] = 9_999_999
    found = pickle.loads(pickle.dumps(clone(ClusterProfiler()).fit(frame, 10 * labels)))
    assert found.summary_["Rows"].to_dict() == {0: 300, 10: 300, 20: 300}
    assert found.summary_.filter(regex="^joined .[am]").iloc[1, 0] == pd.Timestamp("2021-01-01")
    assert found.importances_.idxmax() == "joined"
    assert found.unusual_.index[0] == "row 7"


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_it_takes_arrays(form):
    labels = np.arange(60) % 3 - 1
    found = ClusterProfiler().fit(form(np.eye(3)[labels] * 5), labels)
    assert found.summary_["Rows"].to_dict() == {0: 20, 1: 20}


@pytest.mark.parametrize(
    ("outcome", "labels", "message"),
    [
        ("churn", np.zeros(900), "no column churn"),
        (None, [0, 1], "900 rows but 2 labels"),
        (None, np.full(900, -1), "not 0"),
        (None, np.arange(900), "not 900"),
    ],
)
def test_bad_input_says_what_is_wrong(outcome, labels, message):
    with pytest.raises(ValueError, match=message):
        ClusterProfiler(outcome).fit(planted()[0], labels)


def test_a_column_of_zeros_and_ones_is_said_as_yes_or_no():
    labels = np.arange(60) % 2
    summary = ClusterProfiler().fit(pd.DataFrame({"aquatic": labels}), labels).summary_
    assert summary.Description.tolist() == ["aquatic: no (100%).", "aquatic: yes (100%)."]

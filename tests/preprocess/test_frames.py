"""A DataFrame is prepared as the same table is in a widget."""

import pickle

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from orangecontrib.density import AutoCluster, AutoPreprocessor
from orangecontrib.density.tables.dataset import Dataset
from tests.process import python

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def customers(seed=0, n_rows=240):
    rng, group = np.random.default_rng(seed), np.arange(n_rows) % 3
    frame = pd.DataFrame(
        {
            "id": np.arange(n_rows),
            "name": [f"person {i}" for i in range(n_rows)],
            "spend": rng.normal(10 * group, 1).round(2),
            "visits": rng.poisson(5 + 20 * group),
            "plan": np.array(["free", "home", "pro"])[group],
            "member": group == 2,
            "flag": (group == 1).astype(int),
            "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(300 * group + 7, "D"),
        }
    )
    frame.loc[:5, "spend"], frame.loc[9:12, "plan"] = np.nan, None
    return frame


@pytest.mark.parametrize("form", ["native", "read again", "all text", "nullable"])
def test_a_frame_gives_the_coordinates_of_its_file_in_orange(tmp_path, form):
    frame, path = customers(), tmp_path / "saved.csv"
    frame.to_csv(path, index=False)
    frame = {
        "native": frame.astype({"plan": "category"}),
        "read again": pd.read_csv(path),
        "all text": pd.read_csv(path, dtype=str),
        "nullable": frame.convert_dtypes(),
    }[form]
    points = Dataset.from_table(Table(str(path))).points
    assert np.array_equal(AutoPreprocessor().fit_transform(frame), points.values[points.of_row])


def test_a_pipeline_is_cloned_pickled_and_labels_new_rows_by_column_name():
    model = clone(make_pipeline(AutoPreprocessor(), AutoCluster(3))).fit(customers())
    new = customers(1).iloc[:6, ::-1].drop(columns="id")
    labels = pickle.loads(pickle.dumps(model)).predict(new)
    assert labels.tolist() == model[-1].labels_[:6].tolist()
    with pytest.raises(ValueError, match="lack visits"):
        model.predict(new.drop(columns="visits"))


def test_roles_names_and_the_report():
    model = AutoPreprocessor(columns={"visits": ("wraps", 60), "plan": "leave out"})
    names = model.set_output(transform="pandas").fit_transform(customers()).columns
    assert {"spend", "visits (sine)"} <= set(names)
    assert model.report_.treatment[["id", "plan"]].tolist() == ["Left out"] * 2
    with pytest.raises(ValueError, match="no column vists"):
        AutoPreprocessor(columns={"vists": "as is"}).fit(customers())


def test_every_row_of_an_array_gets_coordinates():
    rows = np.random.default_rng(0).random((30, 3))
    rows[0] = rows[1, 0] = np.nan
    assert np.isfinite(AutoPreprocessor().fit_transform(rows)).all()


def test_the_public_names_load_neither_orange_nor_qt():
    code = (
        "import sys; from orangecontrib.density import *; "
        "print([name for name in sys.modules if name.startswith(('Orange', 'PyQt', 'AnyQt'))])"
    )
    assert python("-c", code).stdout.strip() == "[]"


def test_a_fit_on_an_array_forgets_the_names_of_the_frame_before():
    frame = customers()[["spend", "visits"]]
    fitted = AutoPreprocessor().fit(frame)
    assert list(fitted.feature_names_in_) == ["spend", "visits"]
    assert not hasattr(fitted.fit(frame.to_numpy()), "feature_names_in_")

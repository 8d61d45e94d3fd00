"""A file with "n/a" among its numbers gives what the same file with blanks gives."""

import pickle

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.density import SNNDPC
from orangecontrib.density.preprocess.options import FeatureOptions
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from tests.data import blobs
from tests.segments import result_of
from tests.widgets.driver import clusters_of

ROWS = blobs([60, 50, 40])[0].round(3)


@pytest.fixture
def typed(tmp_path):
    def read(gap, n_rows=150, name="income"):
        lines = [[f"p{i}", y, round(x / 4), x] for i, (x, y) in enumerate(ROWS[:n_rows])]
        lines[3][2] = lines[5][3] = gap
        path = tmp_path / "typed.csv"
        texts = (",".join(map(str, line)) for line in [["person", "age", "kids", name], *lines])
        path.write_text("\n".join(texts), encoding="utf-8")
        return Table(str(path))

    return read


@pytest.mark.parametrize("gap", ["n/a", "N/A", "n.a.", "NULL", "-", "#DIV/0!", "#N/A", "unknown"])
def test_text_for_no_value_is_a_missing_value(typed, gap):
    table = typed(gap)
    assert not table.domain["income"].is_continuous and not table.domain["kids"].is_continuous
    dataset, clean = Dataset.from_table(table), Dataset.from_table(typed(""))
    assert dataset.table.domain == clean.table.domain
    assert np.array_equal(dataset.points.values, clean.points.values)
    assert np.array_equal(dataset.table.ids, table.ids)
    assert np.array_equal(dataset.table.metas, clean.table.metas)
    assert ["as missing: kids and income" in text for text in dataset.warnings] == [True]


@pytest.mark.parametrize("trained_on", ["", "n/a"])
@pytest.mark.parametrize("n_rows", [8, 150])
def test_new_rows_may_have_such_text_or_not(typed, trained_on, n_rows):
    table = fit_clustering(Dataset.from_table(typed(trained_on)), SNNDPC(3)).table
    for domain in (table.domain, pickle.loads(pickle.dumps(table.domain))):
        for gap in ("", "n/a"):
            labels = clusters_of(typed(gap, n_rows).transform(domain))
            assert np.array_equal(labels, clusters_of(table)[:n_rows])
    blank, text = (result_of(table, new=typed(gap, n_rows)).new_rows.table for gap in ("", "n/a"))
    assert np.array_equal(blank.get_column("Neighbor Vote"), text.get_column("Neighbor Vote"))
    assert text.domain["income"] == table.domain["income"]


def test_other_text_keys_and_fixed_scalings_are_left_as_they_came(typed):
    assert "arrived as text: kids and income" in Dataset.from_table(typed("about 3")).warnings[0]
    keyed = Dataset.from_table(typed("n/a", name="Store Code"))
    assert keyed.table.domain["Store Code"].is_string
    table = typed("n/a")
    assert Dataset.from_table(table, FeatureOptions("range")).table is table

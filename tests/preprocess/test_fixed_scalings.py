import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    StringVariable,
    Table,
    TimeVariable,
)
from scipy.sparse import csr_matrix
from scipy.spatial.distance import pdist

from orangecontrib.density.core import limits
from orangecontrib.density.core.limits import InputError
from orangecontrib.density.preprocess.options import FeatureOptions
from orangecontrib.density.tables.dataset import Dataset
from tests.widgets.driver import table_of

IRIS = Table("iris")


def prepared(table, scaling="range", metric="euclidean"):
    return Dataset.from_table(table, FeatureOptions(scaling, metric))


def learned(table):
    return prepared(table).report


def encoded(table, *options):
    points = prepared(table, *options).points
    return points.values[points.of_row]


def with_column(variable, values, table=IRIS):
    domain = Domain([*table.domain.attributes, variable])
    return Table.from_numpy(domain, np.column_stack([table.X, values]))


@pytest.mark.parametrize("scaling", ["auto", "range", "standard"])
@given(
    factor=st.sampled_from([2.54, 1000, 1 / 3, 1e300, 1e-300, 1.8]),
    column=st.integers(0, 3),
    seed=st.integers(0, 99),
)
def test_units_and_row_order_change_nothing_even_with_missing_values(scaling, factor, column, seed):
    rng = np.random.default_rng(seed)
    rows = IRIS.X.copy()
    rows[rng.integers(150, size=9), rng.integers(4, size=9)] = np.nan
    order = rng.permutation(150)
    converted = rows[order] * np.where(np.arange(4) == column, factor, 1)
    expected = encoded(table_of(rows), scaling)[order]
    assert np.array_equal(encoded(table_of(converted), scaling), expected)


def test_the_three_scalings_and_no_cluster_for_what_is_missing_or_infinite():
    table = table_of([[2], [4], [12], [np.nan], [0]])
    with table.unlocked():
        table.X[4] = np.inf
    assert encoded(table, "range").ravel() == pytest.approx([0, 0.2, 1])
    assert encoded(table, "none").ravel() == pytest.approx([2, 4, 12])
    assert encoded(table, "standard").std() == pytest.approx(1)
    assert prepared(table).rows.tolist() == [0, 1, 2]


@pytest.mark.parametrize(("metric", "name"), [("euclidean",) * 2, ("manhattan", "cityblock")])
@pytest.mark.parametrize("n_values", [2, 3, 7])
def test_any_two_categories_are_as_far_apart_as_a_numeric_range(metric, name, n_values):
    domain = Domain([DiscreteVariable("kind", list("abcdefg"))])
    table = Table.from_numpy(domain, np.arange(n_values)[:, None])
    assert pdist(encoded(table, "range", metric), name) == pytest.approx(1)


@pytest.mark.parametrize("values", [np.ones(150), np.full(150, np.nan)])
def test_constant_and_empty_columns_are_ignored(values):
    table = with_column(ContinuousVariable("extra"), values)
    assert np.array_equal(encoded(table), encoded(IRIS))
    assert "1 constant or empty column ignored" in learned(table).summary


def test_sparse_and_time_columns_are_ordinary_numbers():
    sparse = Table.from_numpy(Domain(IRIS.domain.attributes), csr_matrix(IRIS.X))
    assert np.array_equal(encoded(sparse), encoded(IRIS))
    timed = with_column(TimeVariable("day"), 1.7e9 + 86400 * np.arange(150))
    assert encoded(timed)[:, 4] == pytest.approx(np.linspace(0, 1, 150))


def test_an_identifier_is_named_and_left_out():
    numbers = table_of(np.arange(5000)[:, None])
    customer = DiscreteVariable("customer", [f"id-{i}" for i in range(4000)])
    table = with_column(customer, np.arange(5000) % 4000, numbers)
    assert encoded(table).shape == (5000, 1)
    assert "customer" in learned(table).warnings[0]


def test_a_spreadsheet_csv_gives_the_clean_rows_or_names_the_columns_left_out(tmp_path):
    lines = ["größe;höhe;année;note"]
    lines += [
        f"{i % 17};{i * 0.37:.2f};{i * i % 23};{i % 3}.5".replace(".", ",") for i in range(90)
    ]
    path = tmp_path / "saved.csv"
    path.write_text("\r\n".join([*lines, ";;;", ";;;"]), encoding="utf-8")
    dataset = prepared(Table(str(path)))
    assert dataset.points.n_rows == 90
    assert dataset.preparation.axis_names == ["größe", "année"]
    assert "arrived as text: höhe and note" in dataset.warnings[0]


def test_spaces_and_unicode_forms_do_not_split_a_category_and_typos_are_named():
    def towns(*values):
        return with_column(DiscreteVariable("town", values), np.arange(150) % 4)

    same = encoded(towns("Zürich", "Bern", "Zu\u0308rich ", "Basel"))[:, 4:]
    assert same.shape[1] == 3
    assert np.array_equal(same[0], same[2])
    assert "town (Bern and bern.)" in learned(towns("Bern", "Chur", "bern.", "Sion")).warnings[0]


@pytest.mark.parametrize("pattern", ["{}/03/2024", "2024/03/{}", "{} Mar 2024", "March {}, 2024"])
def test_dates_that_arrived_as_text_are_named(pattern):
    days = DiscreteVariable("day", [pattern.format(day) for day in range(10, 30)])
    assert "as text: day" in learned(with_column(days, np.arange(150) % 20)).warnings[0]


@pytest.mark.parametrize("name", ["zoo", "titanic", "heart_disease", "housing", "brown-selected"])
def test_ordinary_tables_raise_no_warning(name):
    assert Dataset.from_table(Table(name)).warnings == ()


def test_limits_are_checked_before_anything_is_allocated(monkeypatch):
    wide = Domain([ContinuousVariable(f"word{i}") for i in range(3000)])
    diagonal = (np.ones(3000), (np.arange(3000), np.arange(3000)))
    table = Table.from_numpy(wide, csr_matrix(diagonal, shape=(100_000, 3000)))
    with pytest.raises(InputError, match="fewer columns"):
        prepared(table)
    monkeypatch.setattr(limits, "MAX_ARCS", 1000)
    with pytest.raises(InputError, match="at most 2 neighbors"):
        Dataset.from_table(IRIS).points.neighbors(20)
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    with pytest.raises(InputError, match="Cluster a sample"):
        Dataset.from_table(IRIS)


@pytest.mark.parametrize("scaling", ["auto", "range"])
def test_sizes_with_units_are_categories(scaling):
    sizes = [f"{2**power * odd} GB" for power in range(9) for odd in (1, 3)]
    by_petal = IRIS.X[:, 2].argsort().argsort() * len(sizes) // 150
    dataset = prepared(with_column(DiscreteVariable("memory", sizes), by_petal), scaling)
    assert "memory" in dataset.used
    assert not dataset.warnings


@pytest.mark.parametrize(
    ("name", "last", "warns"),
    [("ID", "17-A", False), ("ticket", "00917", False), ("income", "unknown", True)],
)
def test_text_of_digits_is_a_key_unless_stray_text_spoiled_it(name, last, warns):
    texts = np.array([[f"{i:05}"] for i in range(149)] + [[last]], dtype=object)
    domain = Domain(IRIS.domain.attributes, metas=[StringVariable(name)])
    assert bool(prepared(Table.from_numpy(domain, IRIS.X, metas=texts)).warnings) == warns

"""What each column is taken for. Values decide, and no guess throws evidence away."""

import pickle

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from Orange.preprocess import Continuize
from scipy.spatial.distance import pdist

from orangecontrib.density import SNNDPC
from orangecontrib.density.preprocess.answers import listed_choices, scale_order
from orangecontrib.density.preprocess.frames import sheet_of_frame
from orangecontrib.density.preprocess.kinds import Kind
from orangecontrib.density.preprocess.options import FeatureOptions, Override
from orangecontrib.density.preprocess.prepared import Prepared
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from tests.widgets.driver import clusters_of

GROUPS = np.arange(300) % 3
AGREEMENT = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def prepared(columns, *roles, metric="euclidean"):
    options = FeatureOptions(metric=metric, overrides=tuple(Override(*role) for role in roles))
    return Prepared.of(sheet_of_frame(pd.DataFrame(columns)), options)


def typed(found):
    return {column.name: column for column in found.description.columns}


def influences(found):
    return {name: feature.influence for name, feature in found.plan.weighed.items()}


def rows_of(found):
    return found.points.values[found.points.of_row]


def nearest_is_alike(found, groups=GROUPS):
    """The share of the points whose nearest other one is of their group."""
    own = groups[found.rows][found.points.first_row]
    return np.mean(own[found.points.neighbors(1).indices[:, 0]] == own)


@pytest.mark.parametrize("name", ["Lines of code", "minutes on phone", "ID score", "Atomic number"])
def test_a_measurement_is_kept_whatever_its_name(rng, name):
    values = rng.normal(120 * 2**GROUPS, 12).round()
    assert typed(prepared({name: values, "x": rng.random(300)}))[name].kind is Kind.NUMBER


@pytest.mark.parametrize("names", [("accel_lat", "accel_long"), ("lat pulldown", "jump long")])
def test_what_only_sounds_like_a_place_is_none(rng, names):
    values = rng.normal(0.3, 0.2, (2, 300)) if "accel" in names[0] else rng.normal(60, 9, (2, 300))
    assert {c.kind for c in typed(prepared(dict(zip(names, values, strict=True)))).values()} == {
        Kind.NUMBER
    }


@pytest.mark.parametrize(("flat", "n_rows"), [(99, 100), (2500, 6), (77, 60)])
def test_a_value_that_many_rows_share_is_no_code_or_typo(rng, flat, n_rows):
    price = np.append([flat] * n_rows, rng.integers(5, 16, 300 - n_rows))
    assert not prepared({"price": price, "minutes": rng.normal(60, 9, 300)}).report.warnings


def test_extremes_that_another_column_confirms_are_capped_and_a_lone_one_is_a_typo(rng):
    orders = np.append(rng.normal(30, 4, 298), [170, 260])
    found = prepared({"orders": orders, "spend": orders * rng.normal(300, 20, 300)})
    assert not found.report.warnings
    assert rows_of(found)[-2:] == pytest.approx(1)
    assert rows_of(found)[:-2].max(axis=0) == pytest.approx(1)
    assert (
        "orders (rows 299 and 300)"
        in prepared({"orders": orders, "spend": rng.random(300)}).report.warnings[0]
    )


def test_questions_that_agree_are_kept_beside_a_column_that_stands_alone(rng):
    answers = {
        f"q{i}": (rng.normal(1.5 + 1.5 * ((GROUPS + i) % 3), 0.6)).round().clip(1, 5)
        for i in range(8)
    }
    weights = influences(prepared({**answers, "day": rng.normal(rng.choice([0, 90], 300), 3)}))
    assert min(weights.values()) > 0.5


def test_an_unrelated_number_with_few_values_counts_less_but_is_never_dropped(rng):
    found = prepared(
        {"x": rng.normal(8 * GROUPS), "y": rng.normal(size=300), "kids": rng.integers(4, size=300)}
    )
    assert 0 < influences(found)["kids"] < 0.2


def test_questions_that_did_not_apply_set_their_rows_apart(rng):
    columns = {"mode": np.array(["car", "bus", "bike"])[GROUPS], "age": rng.normal(50, 9, 300)}
    columns |= {
        f"q{i}": np.where(i % 3 == GROUPS, rng.normal(50, 9, 300), np.nan) for i in range(9)
    }
    found = prepared(columns)
    assert nearest_is_alike(found) == found.completeness.min() == 1


def test_blocks_of_blanks_drawn_by_lot_mean_nothing_and_make_no_clumps(rng):
    values, lot = rng.normal(size=(300, 9)), rng.integers(3, size=300)
    values[:, 3:][np.arange(6) % 3 != lot[:, None]] = np.nan
    found = prepared(values)
    assert all(np.isnan(column.blank) for column in typed(found).values())
    assert found.points.neighbors(1).distances.min() > 0.05


def test_yes_or_blank_is_a_category(rng):
    found = prepared({"x": rng.normal(8 * GROUPS), "left": np.where(GROUPS == 2, "yes", None)})
    assert influences(found)["left"] == found.completeness.min() == 1


@pytest.mark.parametrize("drop_first", [False, True])
def test_dummies_give_the_distances_of_their_category(rng, drop_first):
    frame = pd.DataFrame({"x": rng.normal(5 * GROUPS), "y": rng.normal(size=300)})
    frame = frame.assign(plan=np.array(list("pqr"))[GROUPS], pays=rng.choice(list("abcd"), 300))
    dummies = pd.get_dummies(frame, drop_first=drop_first, dtype=int)
    assert pdist(rows_of(prepared(dummies))) == pytest.approx(pdist(rows_of(prepared(frame))))


def test_continuize_in_front_changes_no_distance():
    heart = Table("heart_disease")
    heart = heart[~np.isnan(heart.X).any(axis=1)]
    before, after = (Dataset.from_table(table).prepared for table in (heart, Continuize()(heart)))
    assert pdist(rows_of(after)) == pytest.approx(pdist(rows_of(before)))


@pytest.mark.parametrize("separator", [";", ", ", "|"])
def test_cells_that_list_choices_become_a_column_for_each(rng, tmp_path, separator):
    tools = np.array([f"tool {letter}" for letter in "abcdefghijkl"])
    picked = rng.random((300, 12)) < 0.04 + 0.7 * (np.arange(12) % 3 == GROUPS[:, None])
    pd.DataFrame(
        {"tools": [separator.join(tools[row]) or "tool a" for row in picked], "n": 1}
    ).to_csv(tmp_path / "survey.tab", sep="\t", index=False)
    table = Table(str(tmp_path / "survey.tab"))
    dataset = Dataset.from_table(table)
    assert sorted(dataset.preparation.axis_names) == [f"tools: {tool} = yes" for tool in tools]
    output = fit_clustering(dataset, SNNDPC(3)).table
    again = table.transform(pickle.loads(pickle.dumps(output.domain)))
    assert np.array_equal(clusters_of(again), clusters_of(output))


@pytest.mark.parametrize(
    "cells",
    [
        [
            "Paris, France",
            "Lyon, France",
            "Paris, Texas",
            "Lyon, Texas",
            "Nice, France",
            "Nice, Texas",
        ],
        ["3,5", "3", "5,5", "5,3"],
    ],
)
def test_addresses_and_decimal_commas_are_no_lists(cells):
    assert listed_choices(cells) is None


@pytest.mark.parametrize(
    "order",
    [
        AGREEMENT,
        ("Very dissatisfied", "Somewhat dissatisfied", "Somewhat satisfied", "Very satisfied"),
        ("Not important", "Important", "Very important"),
        ("never", "rarely", "sometimes", "often", "always"),
        ("Low", "Medium", "High", "Very_High"),
        ("1 - Bad", "2 - So-so", "3 - Fine", "4 - Great"),
        ("Neutral", "Agree", "Strongly agree"),
        ("Very dissatisfied", "Dissatisfied", "Neutral"),
    ],
)
def test_scales_in_words_are_put_in_order(order):
    assert scale_order(sorted(order)) == scale_order([*order, "Don't know"]) == order
    assert scale_order(["married", "unmarried", "widowed", "divorced"]) is None


def test_a_scale_counts_as_its_numbers_and_can_be_declared_or_undone(rng):
    ratings = pd.DataFrame(rng.integers(5, size=(300, 4))).add_prefix("q")
    words, letters = (ratings.map(list(names).__getitem__) for names in (AGREEMENT, "abcde"))
    assert np.array_equal(rows_of(prepared(words)), rows_of(prepared(ratings)))
    declared = prepared(letters, *((name, "ordered") for name in letters))
    assert np.array_equal(rows_of(declared), rows_of(prepared(ratings)))
    assert typed(prepared(words, ("q0", "as is")))["q0"].kind is Kind.CATEGORY


@pytest.mark.parametrize("n_columns", [4, 120])
def test_the_order_of_the_columns_changes_no_bit(rng, n_columns):
    frame = pd.DataFrame(rng.integers(6, size=(300, n_columns)) + GROUPS[:, None]).add_prefix("q")
    frame = frame.mask(rng.random(frame.shape) < 0.05).assign(plan=np.array(list("pqr"))[GROUPS])
    assert np.array_equal(rows_of(prepared(frame.iloc[:, ::-1])), rows_of(prepared(frame)))


@pytest.mark.parametrize("n_columns", [96, 100, 300])
def test_cosine_distance_sees_the_shape_of_curves_in_any_number_of_columns(rng, n_columns):
    waves = 1.2 + np.cos(np.linspace(0, 6.3, n_columns) - 2 * GROUPS[:, None])
    curves = rng.lognormal(3, 1, (300, 1)) * waves * rng.lognormal(0, 0.05, waves.shape)
    rows = rows_of(prepared(curves, metric="cosine"))
    within, between = (
        pdist(rows[GROUPS == 0]),
        np.linalg.norm(rows[GROUPS == 0] - rows[GROUPS == 1], axis=1),
    )
    assert np.quantile(within, 0.9) < np.quantile(between, 0.1)

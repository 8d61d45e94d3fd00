"""Tables as analysts bring them, each kind from its own generator and on several draws."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from scipy.sparse import csr_array, csr_matrix, diags
from scipy.sparse import random as sparse_random
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist
from scipy.stats import skew, spearmanr
from sklearn.metrics.pairwise import haversine_distances
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import minmax_scale

from benchmarks.labelled import table_of
from orangecontrib.density import AutoCluster
from orangecontrib.density.core.limits import InputError
from orangecontrib.density.core.shapes import SHAPES, make_shape
from orangecontrib.density.preprocess.reduction import Reduction
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.widgets.projection import projection_of
from tests.data import blobs
from tests.ordinary import (
    CENTERS,
    GROUPS,
    KINDS,
    TOWNS,
    TYPOS,
    WIDE,
    counted_prices,
    few_wide_rows,
    long_tail,
    places,
    prepared,
    three_groups,
    wide,
    word_counts,
)
from tests.widgets.driver import clusters_of


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def coordinates(dataset):
    """Return them by name, since the preparation orders them by content."""
    order = np.argsort(dataset.preparation.axis_names)
    return dataset.points.values[dataset.points.of_row][:, order]


def used(dataset):
    return [variable.name for variable in dataset.used.attributes]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_each_group_comes_out_in_one_piece_and_apart_from_the_others(kind, seed):
    dataset, truth = KINDS[kind](seed)
    truth, points = truth[dataset.rows], dataset.points
    rows, truth = points.values[points.of_row][truth >= 0], truth[truth >= 0]
    links = kneighbors_graph(rows, min(10, len(rows) // 6))
    tails, heads = links.nonzero()
    assert np.mean(truth[tails] == truth[heads]) > 0.95
    for is_member in truth == np.unique(truth)[:, None]:
        pieces = connected_components(links[is_member][:, is_member], directed=False)[1]
        assert np.bincount(pieces).max() > 0.95 * len(pieces)


@pytest.mark.parametrize("shape", SHAPES)
def test_clean_shapes_are_only_scaled_to_the_unit_range(shape):
    rows = make_shape(shape, 800)[0]
    assert coordinates(prepared(rows)) == pytest.approx(minmax_scale(rows), abs=1e-9)


@pytest.mark.parametrize("sizes", [[900, 100], [990, 10], [500, 480, 20]])
def test_a_small_far_group_is_neither_a_tail_nor_a_typo(sizes):
    rows = blobs(sizes, 3, gap=25)[0]
    assert coordinates(prepared(rows)) == pytest.approx(minmax_scale(rows), abs=1e-9)


@pytest.mark.parametrize(("value", "n_rows"), TYPOS)
def test_typos_and_codes_are_named_and_squash_nothing(rng, value, n_rows):
    frame = three_groups(rng)
    frame.loc[: n_rows - 1, "a"] = value
    dataset = prepared(frame)
    assert "a (row" in dataset.warnings[0]
    assert ("row 1)" if n_rows == 1 else "rows 1") in dataset.warnings[0]
    assert projection_of(dataset).positions[:, 0].min() > 10
    assert not prepared(frame, ("a", "as is")).warnings


def test_a_negative_code_is_found_among_large_amounts(rng):
    income = np.append(rng.lognormal(10, 0.4, 400), [-999] * 20)
    assert "rows 401, 402" in prepared({"income": income, "age": rng.random(420)}).warnings[0]


@pytest.mark.parametrize("source", ["normal", "exponential", "lognormal", "uniform"])
@pytest.mark.parametrize("n_rows", [30, 1000])
def test_ordinary_extremes_are_rarely_suspect(source, n_rows):
    draw = getattr(np.random.default_rng(0), source)
    assert sum(bool(prepared(draw(size=(n_rows, 4))).warnings) for _ in range(20)) <= 1


@pytest.mark.parametrize("centered", [False, True])
def test_a_totals_row_gets_no_cluster(rng, centered):
    frame = three_groups(rng) - centered * CENTERS.mean(axis=0)
    frame.loc[450] = frame.sum()
    dataset = prepared(frame)
    assert np.array_equal(coordinates(dataset), coordinates(prepared(frame[:450])))
    assert dataset.warnings == ("No cluster for the totals in row 451.",)


@pytest.mark.parametrize("n_columns", [2, 3, 6])
def test_a_long_tail_is_compressed(rng, n_columns):
    dataset = long_tail(rng, n_columns).dataset
    assert "compressed" in dataset.report.summary
    assert np.abs(skew(coordinates(dataset))).max() < 1.5  # from about 5


def test_rows_with_empty_cells_get_less_confidence(rng):
    frame = three_groups(rng)
    frame.loc[:19, "b"] = np.nan
    confidence = fit_clustering(prepared(frame), AutoCluster()).table.get_column("Confidence")
    assert confidence[:20].max() <= 0.5 < np.median(confidence[20:])


def test_row_numbers_and_keys_are_left_out_and_measurements_stay(rng):
    frame = three_groups(rng)
    keys = {
        "n": np.arange(450) + 1,
        "Feature 1": np.sort(rng.choice(700, 450, replace=False)),
        "CustomerID": rng.integers(10**5, 10**5 + 300, 450),
        "account_no": rng.choice(10**9, 450, replace=False),
        "Store Code": rng.choice([101, 102, 205, 777], 450),
        "InvoiceNo": rng.integers(200, size=450),
        "userid": rng.integers(200, size=450),
        "zip": rng.integers(10_000, 99_999, 450),
    }
    measurements = {
        "salary": rng.choice(90_000, 450, replace=False),
        "year": 1550 + np.arange(450),
        "price index": rng.random(450),
        "number of visits": rng.poisson(20, 450),
        **{name: rng.choice(90_000, 450) for name in ("Total Paid", "2023", "Phone calls")},
        "Savings account": rng.choice(90_000, 450),
    }
    assert used(prepared(frame.assign(**keys, **measurements))) == ["a", "b", *measurements]
    assert "n" in used(prepared(frame.assign(**keys), ("n", "as is")))
    assert used(prepared({"n": keys["n"]})) == ["n"]


@pytest.mark.parametrize("names", [("lat", "lon"), ("pickup_latitude", "Pickup Longitude")])
@pytest.mark.parametrize("towns", TOWNS)
def test_places_are_measured_on_the_globe(rng, names, towns):
    angles = places(rng, towns)
    frame = pd.DataFrame(np.degrees(angles), columns=names).assign(depth=rng.random(450))
    dataset = prepared(frame)
    surface = haversine_distances(angles[:60])[np.triu_indices(60, 1)]
    assert spearmanr(pdist(coordinates(dataset)[:60]), surface)[0] > 0.999999
    assert projection_of(dataset).titles == names[::-1]


def test_a_map_does_not_part_a_cluster_at_the_date_line(rng):
    east = (rng.normal(180, 1, 200) + 180) % 360 - 180
    projection = projection_of(prepared({"lat": rng.normal(60, 1, 200), "lon": east}))
    assert np.ptp(projection.positions[:, 0]) < 10
    assert projection.aspect == pytest.approx(0.5, abs=0.02)


def test_declared_coordinates_in_meters_keep_their_proportions(rng):
    rows = rng.normal(size=(50, 2)) * [9000, 200] + 5e5
    dataset = prepared(rows, ("0", "coordinate"), ("1", "coordinate"))
    assert np.ptp(pdist(coordinates(dataset)) / pdist(rows)) < 1e-10


@pytest.mark.parametrize("scaling", ["auto", "none"])
def test_a_declared_logarithm_makes_equal_ratios_equal_steps(scaling):
    dataset = prepared({"size": 10.0 ** np.arange(6)}, ("size", "logarithm"), scaling=scaling)
    steps = np.diff(coordinates(dataset).ravel())
    assert steps == pytest.approx(steps[-1], rel=1e-3)


@pytest.mark.parametrize("given", ["column", "table"])
def test_weights_make_the_density(rng, given):
    price, weights, _ = counted_prices(rng)
    table = table_of(pd.DataFrame({"x": price}))
    with table.unlocked():
        table.set_weights(weights)
    declared = prepared({"x": price, "count": weights}, ("count", "weight"))
    dataset = declared if given == "column" else prepared(table)
    assert np.array_equal(dataset.points.weights, weights)
    with pytest.raises(InputError, match="negative"):
        prepared({"x": price, "count": weights - 2}, ("count", "weight"))


@pytest.mark.parametrize("kind", WIDE)
def test_wide_tables_are_reduced(rng, kind):
    assert wide(rng, kind).dataset.points.values.shape[1] <= 40


def test_few_wide_rows_keep_few_axes(rng):
    assert few_wide_rows(rng).dataset.points.values.shape[1] == 9


def test_reduction_damps_the_strong_axes_of_measurements_only(rng):
    spreads = np.array([16, 4, 1])
    factors = rng.normal(size=(300, 3))
    factors = np.linalg.qr(factors - factors.mean(axis=0))[0]
    rows = factors * spreads @ np.linalg.qr(rng.normal(size=(120, 3)))[0].T + 0.1
    for given, variances in ((rows, spreads), (csr_array(rows), spreads**2)):
        placed = Reduction.of(given).apply(given)
        assert placed.var(axis=0) == pytest.approx(variances / variances.sum(), rel=1e-3)


def test_sparse_counts_give_the_dense_result_in_any_row_order(rng):
    rows, order = word_counts(rng, 600, 25), rng.permutation(450)
    domain = Domain([ContinuousVariable(f"w{i}") for i in range(600)])
    dense = prepared(Table.from_numpy(domain, rows))
    sparse = prepared(Table.from_numpy(domain, csr_matrix(rows[order], dtype=float)))
    assert np.array_equal(coordinates(sparse), coordinates(dense)[order])


def test_a_sparse_table_too_large_to_make_dense_is_prepared():
    domain = Domain([ContinuousVariable(f"w{i}") for i in range(30_000)])
    counts = sparse_random(10_000, 30_000, 0.0005, "csr", random_state=np.random.default_rng(0))
    counts = counts @ diags(np.arange(30_000) % 50.0)  # some words never occur
    table = Table.from_numpy(domain, counts)
    tracemalloc.start()
    dataset = prepared(table)
    assert len(dataset.prepared.sorted_keys[0]) == 10_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert dataset.points.values.shape[1] == 40
    assert peak < 300e6  # dense, it would take 2.4 GB


def test_dummies_beside_amounts_are_no_baskets(rng):
    dummies = {f"d{i}": 1 * (rng.random(450) < 0.1) for i in range(30)}
    frame = pd.DataFrame(dummies).assign(amount=three_groups(rng).a.round())
    assert "amount" in used(prepared(frame))


def messy(rng):
    frame = three_groups(rng).assign(
        id=np.arange(450),
        spend=rng.lognormal(3 + GROUPS, 1),
        plan=np.array(list("pqr"))[(GROUPS + (rng.random(450) < 0.2)) % 3],
        hour=rng.random(450) * 24,
    )
    frame.loc[5, "a"], frame.loc[10:30, "b"], frame.loc[25:40, "plan"] = 9e5, np.nan, None
    return frame


def test_row_order_and_units_change_nothing_in_a_messy_table(rng):
    frame, order = messy(rng), rng.permutation(450)
    other = frame.assign(a=frame.a * 2.54, spend=frame.spend * 1000).iloc[order]
    assert np.array_equal(coordinates(prepared(other)), coordinates(prepared(frame))[order])


def test_new_rows_get_the_training_tables_treatment(rng):
    trained = fit_clustering(prepared(messy(rng), ("hour", "wraps", 24)), AutoCluster(3)).table
    new = table_of(messy(rng).drop(columns="id"))
    found = clusters_of(new.transform(trained.domain))
    assert np.flatnonzero(found < 0).tolist() == [5]  # its typo may as well be a far value
    assert np.mean(found == clusters_of(trained)) > 0.85


@pytest.mark.parametrize(
    ("above", "cause"),
    [
        ("sep=,\n", "sep="),
        ("# Export\n# of March\n", 'starting with "#"'),
        ("# Export,,\n", 'starting with "#"'),
        ("Customers 2026,,\n,,\n", "title above its header"),
        ("Customers 2026\nExported in March\n\n", "above its header"),
    ],
)
def test_lines_above_the_header_are_named(tmp_path, above, cause):
    frame = three_groups(np.random.default_rng(0)).assign(town=np.array(list("pqr"))[GROUPS])
    (tmp_path / "saved.csv").write_text(above + frame.to_csv(index=False))
    with pytest.raises(InputError, match=cause):
        prepared(Table(str(tmp_path / "saved.csv")))


def test_the_wrong_sheet_is_named(tmp_path):
    notes = {"Field": list("abcde"), "Meaning": list("fghij"), "Unit": ["", "kg", "", "", ""]}
    pd.DataFrame(notes).to_excel(tmp_path / "book.xlsx", index=False)
    with pytest.raises(InputError, match="another sheet"):
        prepared(Table(str(tmp_path / "book.xlsx")))


def test_a_typo_is_found_above_a_few_high_earners(rng):
    income = np.concatenate([rng.normal(5e4, 2e4, 2200), rng.normal(1.6e5, 3e3, 7), [666_000]])
    dataset = prepared(pd.DataFrame(rng.normal(size=(2208, 15))).assign(income=income))
    assert "income (row 2208)" in dataset.warnings[0]


@pytest.mark.parametrize("codes", [(998, 999), (-999, -99), (9999, 1e7), (-1,), (997,)])
def test_several_codes_in_a_column_are_all_found(rng, codes):
    frame = three_groups(rng)
    n_rows = [1 if code == 1e7 else 20 for code in codes]
    frame.loc[: sum(n_rows) - 1, "a"] = np.repeat(codes, n_rows)
    assert prepared(frame).completeness.tolist().count(0.5) == sum(n_rows)


def test_a_price_of_999_is_a_price(rng):
    price = np.where(GROUPS == 2, 999, 199 + 200 * GROUPS + rng.choice([0, 10, 20, 30], 450))
    assert not prepared({"price": price, "grams": rng.normal(180, 10, 450)}).warnings


def test_categories_that_go_only_with_each_other_do_not_outvote_groups_in_the_numbers(rng):
    city = rng.integers(8, size=450)
    frame = three_groups(rng).assign(city=city.astype(str), region=(city // 3).astype(str))
    assert used(prepared(frame)) == ["a", "b"]


def test_a_position_of_zero_zero_is_named_and_far_places_squash_nothing(rng):
    frame = pd.DataFrame(
        {
            "long_calls": rng.normal(10, 3, 450) + 2 * GROUPS,
            "lat": rng.normal(40.7 + 0.05 * GROUPS, 0.005),
            "lon": rng.normal(-74, 0.005, 450),
        }
    )
    frame.loc[:1, ["lat", "lon"]], frame.loc[2, "lat"] = 0, 4.07
    dataset = prepared(frame)
    assert "lat (rows 1 and 2)" in dataset.warnings[0]
    assert coordinates(dataset)[3:, :3].var(axis=0).sum() == pytest.approx(2, rel=0.1)


def test_a_column_with_groups_stays_beside_a_position(rng):
    income = rng.normal(2e4 + 4e4 * GROUPS, 3e3)
    frame = {"lat": rng.normal(40, 0.1, 450), "lon": rng.normal(-74, 0.1, 450), "income": income}
    assert "income" in used(prepared(frame))


@pytest.mark.parametrize("most", [1, 5])
def test_baskets_may_have_blanks_for_zeros(rng, tmp_path, most):
    bought = rng.random((450, 60)) < 0.02 + 0.4 * (np.arange(60) % 3 == GROUPS[:, None])
    frame = pd.DataFrame(bought * rng.integers(1, most + 1, (450, 60))).add_prefix("item ")
    frame.replace(0, np.nan).to_csv(tmp_path / "pivot.csv", index=False)
    dataset = prepared(Table(str(tmp_path / "pivot.csv")))
    assert coordinates(dataset) == pytest.approx(
        coordinates(prepared(frame))[dataset.rows], abs=0.1
    )


def test_numbers_that_are_all_metas_and_a_bare_corpus_are_told_what_to_do():
    class Corpus(Table):
        text_features = ()

    texts, numbers = StringVariable("text"), ContinuousVariable("spend")
    cells = np.array([[f"note {i}", i] for i in range(20)], dtype=object)
    with pytest.raises(InputError, match="such as spend, are not features"):
        prepared(Table.from_numpy(Domain([], metas=[texts, numbers]), cells[:, :0], metas=cells))
    with pytest.raises(InputError, match="Bag of Words"):
        prepared(Corpus.from_numpy(Domain([], metas=[texts]), cells[:, :0], metas=cells[:, :1]))

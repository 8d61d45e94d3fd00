"""What is said of the clusters is found, and is true."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from Orange.data import ContinuousVariable, Domain, Table, table_from_frame
from scipy.sparse import csr_matrix

from benchmarks import labelled
from orangecontrib.density import SNNDPC, estimators
from orangecontrib.density.preprocess.options import FeatureOptions, Override
from orangecontrib.density.profiles.contrasts import Membership
from orangecontrib.density.profiles.differences import differences
from orangecontrib.density.profiles.phrases import percent
from orangecontrib.density.profiles.profiles import Profiles
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tables.profiles.export import profiles_table
from orangecontrib.density.tables.profiles.source import Source
from orangecontrib.density.widgets.profiles.bars import bars_of
from tests.segments import clustered, corners, result_of, with_labels


def planted(seed=0, n_rows=900, shift=4.0):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.arange(n_rows) % 3)
    plans = np.where(
        random.random(n_rows) < 0.2 * shift * (labels == 2), 2, random.choice(2, n_rows)
    )
    frame = pd.DataFrame(
        {
            "Customer ID": np.argsort(np.argsort(labels)) + 1,
            "noise": random.lognormal(size=n_rows),
            "region": pd.Categorical(random.choice(list("NESW"), n_rows)),
            "income": (50_000 + 8_000 * random.normal(shift * (labels == 0))).round(),
            "visits": random.normal(10 - shift / 2 * (labels == 1)).round(2),
            "kids": random.integers(0, 3, n_rows),
            "plan": pd.Categorical.from_codes(plans, ["Basic", "Plus", "Family"]),
        }
    )
    frame.loc[random.choice(n_rows, n_rows // 30), "income"] = np.nan
    return frame, labels


def result_of_frame(frame, labels):
    return result_of(with_labels(table_from_frame(frame), labels))


def test_planted_differences_come_first_and_unrelated_columns_are_never_named():
    result = result_of_frame(*planted())
    profiles = result.profiles
    assert result.headline == "3 clusters in 900 rows. They differ in income, plan and visits."
    assert [c.importance for c in profiles.contrasts[3:]] == [0, 0, 0]
    assert [name.split(",")[0] for name in result.suggestions] == [
        "High income",
        "Low visits",
        "Family",
    ]
    said = " ".join(each.sentence + each.conditions for each in profiles.clusters)
    assert not re.search("noise|region|kids|ID", said)
    assert not any(profiles.cell(i, cluster).shade for i in (3, 4, 5) for cluster in range(3))


def meets(frame, text):
    """Read a rule as its user would."""
    met = np.ones(len(frame), dtype=bool)
    for condition in re.split(", | and ", text):
        name, claim = condition.split(" is ")
        values = frame[name]
        numbers = [float(n.replace(",", "")) for n in re.findall(r"-?\d[\d,.]*", claim)]
        form = re.sub(r"-?\d[\d,.]*|\".*\"", "#", claim)
        if '"' in claim:
            is_it = values == claim.split('"')[1]
            met &= is_it if form == "#" else ~is_it & values.notna()
        elif form in ("#", "# or #"):
            met &= values.isin(numbers)
        elif form == "# to #":
            met &= values.between(*numbers)
        else:
            assert form in ("at least #", "under #", "at least # but under #")
            met &= values >= numbers[0] if "least" in form else True
            met &= values < numbers[-1] if "under" in form else True
    return met.to_numpy()


@given(st.integers(0, 10_000), st.sampled_from([60, 400, 21_000]), st.sampled_from([1.5, 4.0]))
def test_every_stated_figure_is_true(seed, n_rows, shift):
    frame, labels = planted(seed, n_rows, shift)
    frame["income"] += 30_000 * (labels == 0) + 20_000 * (labels == 2) * (seed % 2)
    frame["kids"] += (labels == 1) * (seed % 3)
    labels[::17], frame.loc[3, "income"] = -1, 9_999_999
    result = result_of_frame(frame, labels)
    assert result.profiles.clusters[0].rule
    for cluster, (_, _, text, rule) in enumerate(result.profiles.clusters):
        if rule:
            met, inside = meets(frame, text), labels == cluster
            assert len(rule.conditions) <= 3
            assert rule.coverage == pytest.approx(met[inside].mean())
            assert rule.precision == pytest.approx(inside[met].mean())
    table, groups = profiles_table(result), frame[labels >= 0].groupby(labels[labels >= 0])
    assert table.get_column("Rows").tolist() == groups.size().tolist()
    assert table.get_column("visits (median)") == pytest.approx(groups["visits"].median())
    assert table.get_column("kids (average)") == pytest.approx(groups["kids"].mean())
    shares = groups["plan"].apply(lambda plans: (plans == "Plus").mean())
    assert table.get_column('plan (share of "Plus")') == pytest.approx(shares)


def test_bars_count_the_rows_between_their_labels():
    frame, labels = planted()
    profiles = result_of_frame(frame, labels).profiles
    own, rest, texts = bars_of(profiles, 0, 1)
    edges = [-np.inf, *(float(text.replace(",", "")) for text in texts), np.inf]
    for shares, rows in ((own, labels == 1), (rest, labels != 1)):
        counts = np.histogram(frame["income"][rows].dropna(), edges)[0]
        assert shares == pytest.approx(counts / counts.sum())


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.005, "<1%"), (0.999, ">99%"), (1, "100%")]
)
def test_only_all_is_a_hundred_percent(share, text):
    assert percent(share) == text


def test_the_class_and_metas_describe_but_make_no_rule():
    result = result_of(clustered(Table("iris"), estimators()[2](3)))
    used = {each.name: each.is_used for each in result.profiles.describers}
    assert used == {variable.name: variable.is_continuous for variable in Table("iris").domain}
    assert any('iris is always "Iris-setosa"' in each.sentence for each in result.profiles.clusters)
    assert not any("iris" in each.conditions for each in result.profiles.clusters)


@pytest.mark.parametrize("kind", estimators(), ids=lambda kind: kind.__name__)
def test_no_methods_own_columns_describe_and_each_can_be_resampled(kind):
    result = result_of(clustered(corners([40] * 4)[0], kind()))
    assert sorted(describer.name for describer in result.profiles.describers) == ["x", "y"]
    assert type(result.source.recipe.estimator().fit(corners()[0].X)) is kind


def test_clusters_that_repeat_a_column_are_called_so():
    frame, _ = planted()
    result = result_of_frame(frame, frame["region"].cat.codes.to_numpy())
    assert "They merely repeat region, which alone gives the cluster of 100%" in result.headline
    blurred = np.where(np.arange(900) % 10, frame["region"].cat.codes, 0)
    assert "They largely repeat region" in result_of_frame(frame, blurred).headline
    unrelated = result_of_frame(frame.drop(columns="Customer ID"), np.arange(900) % 2)
    assert unrelated.headline.endswith("No single column sets them apart.")
    frame["region"] = pd.Categorical([f"r{row % 30}" for row in range(900)])
    assert "repeat" not in result_of_frame(frame, np.arange(900) % 30 // 10).headline


@pytest.mark.parametrize("is_sparse", [True, False])
def test_texts_are_described_by_their_top_words(is_sparse):
    random, labels = np.random.default_rng(0), np.arange(300) % 3
    counts = (random.random((300, 1_000)) < 0.02).astype(float)
    for topic in range(3):
        counts[labels == topic, 10 * topic : 10 * topic + 6] += random.poisson(0.8, (100, 6))
    domain = Domain([ContinuousVariable(f"word{i}") for i in range(1_000)])
    table = Table.from_numpy(domain, csr_matrix(counts) if is_sparse else counts)
    result = result_of(with_labels(table, labels), ("rename", [0], "Sports"))
    for topic, profile in enumerate(result.profiles.clusters):
        said = {
            int(word): text for word, text in re.findall(r"word(\d+) \((.*?)\)", profile.sentence)
        }
        words = range(10 * topic, 10 * topic + 6)
        assert said == {i: percent((counts[labels == topic, i] > 0).mean()) for i in words}
        asked = [int(word) for word in re.findall(r"(?:has|or) word(\d+)", profile.conditions)]
        met = counts[:, asked].any(axis=1)
        assert len(set(asked) & set(words)) == 3
        assert profile.rule[1:3] == (met[labels == topic].mean(), (labels == topic)[met].mean())
    assert result.segments.table.is_sparse() == is_sparse


def test_a_code_that_a_cluster_shares_is_named_and_not_called_high():
    frame, labels = planted()
    frame["kids"] = np.where(labels == 0, 2, frame["kids"])
    assert "kids is always 2" in result_of_frame(frame, labels).profiles.clusters[0].sentence


def test_a_large_clustering_names_its_important_columns_from_a_sample():
    frame, _ = planted(n_rows=51_000)
    dataset = Dataset.from_table(table_from_frame(frame[["noise", "visits"]]))
    labels = (frame["visits"].to_numpy() > 9).astype(int)
    assert differences(dataset.prepared.description, labels) == ["visits"]
    assert differences(dataset.prepared.description, 0 * labels) == []


def test_dates_and_years_are_written_as_such():
    labels = np.arange(200) // 100
    joined = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(200) + 400 * labels, "D")
    frame = pd.DataFrame({"joined": joined, "born": 1950 + np.arange(200) % 19 + 30 * labels})
    first = result_of_frame(frame, labels).profiles.clusters[0]
    assert re.fullmatch(
        r"Early joined \(2020-02-19.*\) and low born \(1958\.?5?\)\.", first.sentence
    )


def test_a_place_across_the_date_line_is_named_and_has_no_strays():
    random, labels = np.random.default_rng(0), np.arange(900) % 3
    north, east = np.array([(-20, 179), (40, -100), (10, 30)])[labels].T + random.uniform(
        -3, 3, (2, 900)
    )
    frame = pd.DataFrame({"Longitude": (east + 180) % 360 - 180, "Latitude": north})
    result = result_of_frame(frame, labels)
    assert result.suggestions == ["20°S, 179°E", "40°N, 100°W", "10°N, 30°E"]
    assert result.profiles.unusual == []


def test_the_roles_that_the_user_gave_hold_here_too():
    random, labels = np.random.default_rng(0), np.arange(600) % 2
    hours = (random.uniform(-2, 2, 600) + np.where(labels, 12, 23)) % 24
    frame = pd.DataFrame({"hour": hours, "spent": np.append(1e6, random.uniform(1, 2, 599))})
    options = FeatureOptions(overrides=(Override("hour", "wraps", 24), Override("spent", "as is")))
    found = fit_clustering(Dataset.from_table(table_from_frame(frame), options), SNNDPC(2))
    source = Source(found.table, found.table.domain["Cluster"])
    profiles = Profiles(source.describers, Membership(labels, 2))
    assert re.fullmatch(r"hour around (22\.[89]|23\.[012])\.", profiles.clusters[0].sentence)
    assert "mistyped" not in profiles.unusual[0][1]


def test_typos_lead_the_unusual_rows_but_a_common_code_does_not_flood_them():
    frame, labels = planted()
    frame.loc[700, "income"], frame.loc[:99, "visits"] = 9_999_999, -999
    frame.loc[np.flatnonzero(labels == 1)[-1], "income"] = 95_000  # usual in another cluster
    reasons = [
        why for _, why in result_of_frame(frame.drop(columns="noise"), labels).profiles.unusual
    ]
    assert reasons[0].startswith("income is 9,999,999, which looks mistyped")
    assert reasons[1].startswith("income is 95,000 (in its cluster usually")
    assert "-999" not in "".join(reasons)


def test_the_marketing_tables_impossible_customers_are_among_the_top_twenty():
    if not labelled.FOLDER.is_dir():
        pytest.skip("the public data sets are absent")
    table = Table(str(labelled.FOLDER / "business" / "marketing_campaign.csv"))
    wrong = (table.get_column("Income") == 666_666) | (table.get_column("Year_Birth") < 1901)
    top = [row for row, _ in result_of(clustered(table, estimators()[0]())).profiles.unusual[:20]]
    assert wrong[top].sum() == wrong.sum() == 4


@pytest.mark.parametrize("by_column", [False, True])
def test_a_weight_counts_as_so_many_copies(by_column):
    frame, _ = planted()
    frame = frame[["visits", "kids", "plan"]].assign(n=1 + 5 * (frame["visits"] > 10))
    options = FeatureOptions("range", overrides=(Override("n", "weight"),))
    table = table_from_frame(frame if by_column else frame.drop(columns="n"))
    if not by_column:
        with table.unlocked_reference():
            table.W = frame["n"].to_numpy(float)
    table = fit_clustering(Dataset.from_table(table, options), SNNDPC(3)).table
    labels, copied = table.get_column("Cluster").astype(int), frame.index.repeat(frame["n"])
    result = result_of(table, new=table)
    copies = result_of_frame(
        frame.loc[copied].drop(columns="n").reset_index(drop=True), labels[copied]
    )
    own, expected = profiles_table(result), profiles_table(copies)
    assert own.get_column("Rows").tolist() == np.bincount(labels).tolist()
    for column in expected.domain.attributes[1:]:
        assert own.get_column(column.name) == pytest.approx(expected.get_column(column))
    assert own.get_column("New Share") == pytest.approx(expected.get_column("Share"))
    assert own.metas.tolist() == expected.metas.tolist()
    assert "900 weighted rows" in result.headline


def test_fractional_weights_and_a_cluster_without_any_keep_figures_true():
    frame, labels = planted()
    table = with_labels(table_from_frame(frame), labels)
    with table.unlocked_reference():
        table.W = np.random.default_rng(0).random(900) / 1000 * (labels != 1)
    found = profiles_table(result_of(table))
    assert found.get_column("Share") == pytest.approx(
        np.bincount(labels, table.W) / table.W.sum(), abs=1e-6
    )
    kids = np.average(frame["kids"], weights=table.W * (labels == 0))
    assert found.get_column("kids (average)")[0] == pytest.approx(kids)


@pytest.mark.parametrize("is_sparse", [False, True])
def test_of_very_many_columns_the_planted_ones_are_named(is_sparse):
    random, labels = np.random.default_rng(0), np.arange(300) % 3
    rows = random.poisson(0.1, (300, 400)) if is_sparse else random.normal(size=(300, 400))
    rows[:, 0] = 0
    rows[:, [7, 250, 399]] += 5 * np.eye(3, dtype=int)[labels]
    domain = Domain([ContinuousVariable(f"x{i}") for i in range(400)])
    dataset = Dataset.from_table(Table.from_numpy(domain, csr_matrix(rows) if is_sparse else rows))
    found = differences(dataset.prepared.description, labels)
    assert sorted(found) == ["x250", "x399", "x7"]


def test_a_methods_own_columns_never_describe_whatever_they_are_called(monkeypatch, tmp_path):
    monkeypatch.setattr(SNNDPC, "row_results", lambda fit: {"Novel": 1.5 * fit.labels_})
    clustered(corners()[0]).save(path := str(tmp_path / "saved.tab"))
    assert sorted(each.name for each in result_of(Table(path)).profiles.describers) == ["x", "y"]


def test_a_share_of_few_known_values_says_so_and_names_nothing():
    labels, is_known = np.arange(300) // 100, np.arange(300) % 100 < 30
    reasons = pd.Categorical.from_codes(np.where(is_known, labels, -1), ["price", "moved", "help"])
    result = result_of_frame(pd.DataFrame({"reason": reasons}), labels)
    profiles, table = result.profiles, profiles_table(result)
    assert profiles.clusters[0].sentence == 'reason is "price" in 100% of the 30 rows with a value.'
    assert profiles.cell(0, 0).text == "price\n100% of 30"
    assert "100% of the 30 rows with a value are" in profiles.cell(0, 0).comparison
    assert result.suggestions == ["C1", "C2", "C3"]
    assert table.get_column("reason (share known)").tolist() == [0.3] * 3
    assert table.get_column('reason (share of "price" where known)').tolist() == [1, 0, 0]


def test_no_cluster_is_named_after_a_minority_of_its_rows():
    labels, place = np.arange(400) // 200, np.arange(400) % 200
    codes = np.where(labels == 1, 3, np.digitize(place, [86, 146]))
    regions = pd.Categorical.from_codes(codes, ["Americas", "Asia", "Europe", "Africa"])
    result = result_of_frame(pd.DataFrame({"region": regions}), labels)
    assert '"Americas" (43%)' in result.profiles.clusters[0].sentence
    assert result.suggestions == ["C1", "Africa"]


def test_typical_rows_are_typical_in_the_other_columns_too():
    labels, values = np.arange(400) % 2, np.random.default_rng(0).normal(size=400)
    frame = pd.DataFrame({"plan": pd.Categorical.from_codes(labels, ["a", "b"]), "x": values})
    assert np.abs(values[result_of_frame(frame, labels).profiles.typical]).max() < 0.3


@pytest.mark.parametrize(("name", "first"), [("built", 1750), ("Year", 1100), ("YearBuilt", 1100)])
def test_years_have_no_comma(name, first):
    years = first + np.random.default_rng(0).integers(200, size=200)
    profiles = result_of_frame(pd.DataFrame({name: years}), (years > first + 99) * 1).profiles
    assert not re.search(r"\d,\d", profiles.cell(0, 0).comparison + profiles.clusters[0].conditions)


def test_no_text_becomes_a_formula_in_a_spreadsheet(tmp_path):
    frame, labels = planted()
    table = table_from_frame(frame.rename(columns={"income": "=SUM(A1)", "plan": "{=A1}"}))
    result = result_of(with_labels(table, labels), ("rename", [0], "=1+1"), ("merge", [1, 2]))
    for output in (profiles_table(result), result.segments.table[:, "Cluster"]):
        output.save(str(path := tmp_path / "saved.xlsx"))
        cells = [cell for row in load_workbook(path).active for cell in row]
        assert " =1+1" in [cell.value for cell in cells]
        assert not [cell.value for cell in cells if cell.data_type == "f"]


@pytest.mark.parametrize("tick", ["yes", "x", 1])
def test_a_column_of_yes_or_blank_shows_its_share_of_all_rows(tick):
    labels = np.arange(300) // 100
    ticks = pd.Series([tick] * 300).where(np.arange(300) % 100 < np.array([8, 8, 78])[labels])
    frame = pd.DataFrame({"churned": ticks if tick == 1 else ticks.astype("category")})
    result = result_of_frame(frame, labels)
    assert [result.profiles.cell(0, i).text for i in range(3)] == ["8%", "8%", "78%"]
    assert result.suggestions[0] == "No churned"


def test_a_key_describes_if_it_was_clustered_on():
    table = table_from_frame(planted()[0][["Customer ID", "visits"]])
    for scaling, expected in (("range", ["Customer ID", "visits"]), ("auto", ["visits"])):
        found = fit_clustering(Dataset.from_table(table, FeatureOptions(scaling)), SNNDPC(3))
        assert sorted(d.name for d in result_of(found.table).profiles.describers) == expected


def test_each_choice_of_a_list_describes():
    labels, others = np.arange(200) % 2, np.arange(200) // 2 % 3
    cells = np.array([["Excel", "Excel;SQL", "Excel;SQL;Git"], ["R;Git", "R;SQL", "R;SQL;Git"]])
    frame = pd.DataFrame({"tools": pd.Categorical(cells[labels, others])})
    assert (
        'tools: Excel is always "yes"'
        in result_of_frame(frame, labels).profiles.clusters[0].sentence
    )

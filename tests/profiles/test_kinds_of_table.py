"""Outcomes, curves, dates, texts, surveys, names, odd combinations and changes."""

import re

import numpy as np
import pandas as pd
import pytest
from Orange.data import Domain, table_from_frame

from orangecontrib.density import ClusterProfiler
from orangecontrib.density.profiles.comparisons import Change, Figure
from tests.segments import result_of, with_labels

LABELS = np.arange(600) % 3
HOURS = [f"{hour:02}:00" for hour in range(24)]
TOPICS = [("goal", "match", "coach"), ("bank", "loan", "rate"), ("vote", "party", "law")]
ANSWERS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def table_with(frame, outcome=None):
    table = table_from_frame(frame)
    domain = table.domain
    features = [variable for variable in domain.attributes if variable.name != outcome]
    return table.transform(Domain(features, outcome and domain[outcome], domain.metas))


def described(frame, outcome=None, labels=LABELS, new=None):
    table = with_labels(table_with(frame, outcome), labels)
    return result_of(table, new=None if new is None else table_with(new, outcome))


def shown(result):
    return [result.profiles.describers[index].name for index in result.profiles.shown]


def staff(rates=(0.3, 0.2, 0.1), seed=0):
    random, has_left = (
        np.random.default_rng(seed),
        np.arange(600) // 3 < 200 * np.array(rates)[LABELS],
    )
    frame = pd.DataFrame(
        {"age": random.normal(30 + 10 * LABELS), "pay": random.normal(100, 10, 600)}
    )
    return frame.assign(left=pd.Categorical(np.where(has_left, "yes", "no")))


def loads():
    random, hours = np.random.default_rng(0), np.arange(24)
    away = np.abs((hours - np.array([8, 18, 0])[LABELS, None] + 12) % 24 - 12)
    return pd.DataFrame(random.normal(10 + 5 * np.maximum(3 - away, 0), 0.5), columns=HOURS)


def documents():
    random = np.random.default_rng(0)
    filler = [
        "the",
        "report",
        "on",
        "this",
        "from",
        "last",
        "week",
        "is",
        "here",
        "and",
        "it",
        "has",
        "news",
    ]
    texts = [" ".join([*random.choice(filler, 30), *random.choice(TOPICS[i], 4)]) for i in LABELS]
    axes = random.normal(random.normal(size=(3, 40))[LABELS])
    return pd.DataFrame(axes).add_prefix("Dim").assign(text=texts)


def survey(in_words):
    codes = np.random.default_rng(0).binomial(4, np.array([0.3, 0.5, 0.7])[LABELS], (12, 600))
    codes[:, 7] = 4
    answers = [pd.Categorical(np.array(ANSWERS)[row]) if in_words else row + 1 for row in codes]
    return pd.DataFrame({f"Q{i}": column for i, column in enumerate(answers)}), codes


def test_the_outcome_is_on_top_and_leads_the_headline():
    result = described(staff(), "left")
    assert shown(result) == ["left", "age", "pay"]
    assert result.headline.startswith(
        'left is "yes" 3 times as often in C1 as in C3 (30% against 10%).'
    )
    assert result.profiles.clusters[0].sentence.startswith('left: 30% are "yes", against 20%')


def test_a_numeric_outcome_is_compared_by_its_figure():
    frame = staff().assign(pay=np.arange(600) // 3 + 100 * LABELS + 0.5)
    lead = "pay is higher in C3 than in C1 (median 300 against 100)."
    assert described(frame, "pay").headline.startswith(lead)


def test_an_outcome_that_chance_explains_makes_no_headline():
    frames = (staff().assign(left=np.random.default_rng(s).random(600) < 0.2) for s in range(40))
    labels = np.arange(600) % 12
    headlines = [ClusterProfiler("left").fit(frame, labels).headline_ for frame in frames]
    assert sum(headline.startswith("left") for headline in headlines) <= 1


def test_a_curve_keeps_its_order_and_is_told_by_ranges_and_peaks():
    frame = loads()
    result = described(frame[sorted(HOURS, key=lambda name: name[::-1])])
    assert shown(result) == HOURS
    assert "the curve from 00:00 to 23:00" in result.headline
    first, _, night = (each.sentence for each in result.profiles.clusters)
    assert re.search(r"igh from 06:00 to 10:00.* a peak at 08:00 \(2[45]", first)
    assert "igh from 22:00 to 02:00" in night
    assert len(result.profiles.describers[0].quoted(np.pi / 100)) == len("0.03142")
    assert "alone" not in described(frame[LABELS < 2], labels=LABELS[LABELS < 2]).headline
    (curve,) = result.profiles.curves.values()
    assert curve.lines[..., 1] == pytest.approx(frame.groupby(LABELS).median().to_numpy())


def test_a_date_describes_by_weekend_and_season_only_where_they_matter():
    days = pd.DataFrame({"Date": pd.date_range("2020-01-01", periods=1_000)})
    dates = days["Date"].dt
    result = described(days, labels=(dates.weekday > 4).to_numpy(int))
    assert result.profiles.clusters[1].sentence == "Date is always on a weekend."
    assert "They differ in the day of the week." in result.headline
    assert "Date: season" not in shown(result)
    labels = np.where(dates.weekday == 0, 0, np.where(dates.month.isin([12, 1, 2]), 1, 2))
    names = described(days, labels=labels).suggestions
    assert [name.split(",")[0] for name in names[:2]] == ["Monday", "Dec–Feb"]


def test_clusters_of_embeddings_are_named_by_their_words():
    result = described(frame := documents())
    assert [set(name.split(", ")) for name in result.suggestions] == list(map(set, TOPICS))
    assert "Dim" not in str([result.headline, shown(result), result.profiles.clusters[0][1:3]])
    share = frame["text"][LABELS == 0].str.contains("goal").mean()
    assert f"goal ({share:.0%})" in result.profiles.clusters[0].sentence


@pytest.mark.parametrize(("in_words", "answer"), [(True, '"Strongly agree"'), (False, "5")])
def test_a_survey_shows_who_agrees_and_who_gives_one_answer(in_words, answer):
    frame, codes = survey(in_words)
    profiles = described(frame).profiles
    index = [describer.name for describer in profiles.describers].index("Q0")
    assert profiles.cell(index, 2).value == pytest.approx((codes[0, LABELS == 2] > 2).mean())
    measure = "share that agrees" if in_words else "share of 4 or higher"
    assert profiles.describers[index].measure == measure
    assert profiles.unusual[0] == (7, f"Gives one answer, {answer}, to all 12 questions.")


def test_a_cluster_of_people_with_one_answer_is_described_so():
    frame, _ = survey(False)
    frame.loc[:59] = 1 + np.arange(60)[:, None] % 5 + np.zeros(12, int)
    result = described(frame, labels=(np.arange(600) < 60).astype(int))
    assert result.profiles.clusters[1].sentence.endswith(
        'One answer to everything is always "yes".'
    )
    assert "one answer" not in str(result.profiles.unusual)


NUMBERS = np.arange(600)
MAKES, MODELS = [f"Make{i % 5}" for i in NUMBERS], [f"M{i}x" for i in NUMBERS]


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        ({}, "Row 2"),
        ({"Customer ID": NUMBERS + 1_000}, "Customer ID 1001"),
        ({"id": NUMBERS, "city": [f"Town {i}" for i in NUMBERS]}, "Town 1"),
        ({"Make": pd.Categorical(MAKES), "Model": MODELS}, "Make1 M1x"),
        ({"Model": MODELS, "Car": [f"The {model}" for model in MODELS]}, "The M1x"),
        ({"day": pd.date_range("2020-01-01", periods=600)}, "2020-01-02"),
    ],
)
def test_rows_go_by_what_identifies_them(columns, name):
    profiles = described(staff().assign(**columns)).profiles
    assert profiles.identity.names([1]) == [name]
    first = profiles.identity.names(profiles.typical[0])[0]
    assert profiles.examples[0].startswith(first) == bool(columns)


def test_odd_combinations_of_ordinary_values_are_unusual():
    random = np.random.default_rng(0)
    applied, height = random.integers(500, 5_000, 600), random.uniform(150, 190, 600).round()
    accepted, weight = (
        (applied * random.uniform(0.5, 1, 600)).round(),
        height - 100 + random.normal(0, 2, 600).round(),
    )
    sex = np.where(NUMBERS // 3 % 2, "f", "m")
    frame = pd.DataFrame(
        {"applied": applied, "accepted": accepted, "height": height, "weight": weight}
    )
    frame = frame.assign(
        sex=pd.Categorical(sex), title=pd.Categorical(np.where(sex == "f", "Ms", "Mr"))
    )
    assert not described(frame).profiles.unusual
    frame.loc[0, ["applied", "accepted"]], frame.loc[1, ["height", "weight"]] = (
        (2_000, 2_300),
        (185, 55),
    )
    frame.loc[2, "title"] = "Ms"
    reasons = dict(described(frame).profiles.unusual)
    assert reasons[0] == "accepted is 2,300, more than applied (2,000), as in only 1 of 600 rows."
    assert {"height is 185", "weight is 55"} == set(re.findall(r"\w+ is \d+", reasons[1]))
    assert re.match("height is 185, which is high|weight is 55, which is low", reasons[1])
    assert {'sex is "m"', 'title is "Ms"'} == set(re.findall(r'\w+ is "\w+"', reasons[2]))
    assert len(reasons) == 3


def test_a_column_that_repeats_another_is_not_said_twice():
    frame = staff()
    result = described(frame.assign(months=12 * frame["age"]))
    for text in (result.headline, result.suggestions[0], result.profiles.clusters[0].sentence):
        assert ("age" in text) != ("months" in text)
    assert {"age", "months"} <= set(shown(result))


def test_a_change_in_points_adds_up_as_written():
    figures = (Figure(share, "", "", True) for share in (0.156, 0.543))
    assert Change(0, None, *figures, 1).amount == "+38 points"


def test_real_changes_are_listed_with_the_largest_first():
    assert not described(staff(), "left", new=staff(seed=1)).new_rows.changes
    new = staff((0.3, 0.2, 0.6), seed=1)
    new["pay"] += 25 * (LABELS == 0)
    found = described(staff(), "left", new=new).new_rows
    changes, labels = found.changes, found.table.get_column("Cluster")
    own = [(c.cluster, c.describer.name) for c in changes if c.cluster is not None]
    assert own == [(0, "pay"), (2, "left")]
    left = next(change for change in changes if change.cluster == 2)
    assert (left.before.text, left.after.text, left.amount) == ("10%", "60%", "+50 points")
    assert changes[0].after.value == pytest.approx(new["pay"][labels == 0].median())


def test_a_shared_key_shows_who_moved():
    old = staff().assign(name=[f"Person {i}" for i in NUMBERS])
    new = old.copy()
    new.loc[[0, 3], "age"] = 50
    result = described(old, "left", new=new[::-1][10:].reset_index(drop=True))
    migration = result.new_rows.migration
    assert (migration.key, len(migration.rows)) == ("name", 590)
    assert [(old, new, sorted(rows)) for old, new, rows in migration.flows] == [(0, 2, [0, 3])]
    assert not described(old, "left", new=new.assign(name=new["name"] + "!")).new_rows.migration

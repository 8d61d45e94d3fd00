"""Views, segments and the list of answers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks.judge import views
from orangecontrib.density import AutoCluster, AutoPreprocessor, TableCluster
from tests.data import blobs

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def customers(seed=0, n_rows=500):
    """No groups, but one column of yes or no, and an outcome that two columns raise."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n_rows, 10))).add_prefix("usage ")
    has_mail = rng.random(n_rows) < 0.3
    frame = frame.assign(
        mail=np.where(has_mail, "yes", "no"), messages=has_mail * rng.integers(20, 40, n_rows)
    )
    risk = 0.05 + 0.6 * (frame["usage 0"] > 1) + 0.3 * (frame["usage 1"] < -1)
    return frame, pd.Series(np.where(rng.random(n_rows) < risk, "left", "stayed"), name="churn")


@pytest.mark.parametrize(
    ("draw", "view"),
    [
        (views.seasons, "pattern"),
        (views.shares_by_size, "pattern"),
        (views.among_noise, "groups"),
        (views.before_and_after, "differences"),
    ],
)
def test_groups_that_only_another_view_shows_are_mostly_found_unasked(draw, view):
    scenes = [draw(np.random.default_rng(seed)) for seed in range(4)]
    fits = [TableCluster().fit(scene.table) for scene in scenes]
    scores = [
        adjusted_rand_score(s.labelings[0], f.labels_) for s, f in zip(scenes, fits, strict=True)
    ]
    assert sum(score > 0.8 for score in scores) >= 3
    assert view in {fit.view_ for fit in fits}


def test_the_steps_of_a_coarse_column_are_no_difference():
    days = np.random.default_rng(0).uniform(0, 3650, 400)
    model = TableCluster().fit(pd.DataFrame({"day": days, "year": 2000 + days // 365}))
    assert "differences" not in model.answers_["view"].tolist()


def test_a_quirk_of_two_columns_among_many_is_listed_but_not_taken():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 5))).assign(start=rng.uniform(0, 900, 300))
    frame["end"] = frame.start + rng.choice([5, 20], 300) + rng.normal(size=300)
    model = TableCluster().fit(frame)
    assert model.view_ == "all"
    assert "2 clusters, by differences" in model.answers_.answer.tolist()


def test_new_rows_are_labeled_in_the_view():
    scene = views.seasons(np.random.default_rng(0))
    model = TableCluster(view="pattern").fit(scene.table)
    assert np.mean(model.predict(scene.table * 1.5) == model.labels_) > 0.97
    lines = scene.table.groupby(scene.labelings[0]).median()
    peaks = [name for name in lines if name in lines.idxmax(axis=1).tolist()]
    said = model.answers_.difference[model.answers_["view"] == "pattern"].iloc[0]
    assert said == f"peak in {', '.join(peaks[:-1])} or {peaks[-1]}"


def test_columns_that_are_no_curve_have_no_peak():
    scene = views.shares_by_size(np.random.default_rng(1))
    assert " They lean to " in TableCluster(view="pattern").fit(scene.table).explanation_


@pytest.mark.parametrize("seed", range(2))
def test_segments_are_not_listed_again_as_clusters(seed):
    fitted = AutoCluster().fit(blobs([120] * 3, 4, gap=3, seed=seed)[0])
    *clusters, segments = fitted.alternatives_
    assert segments.is_segments
    for other in clusters:
        assert adjusted_rand_score(fitted.labels_of(other), fitted.labels_of(segments)) < 0.85


def test_plain_clouds_stay_whole_and_are_offered_in_segments():
    rngs = map(np.random.default_rng, range(6))
    clouds = [
        rng.normal(size=(300, 6)) + rng.normal(size=(300, 1)) * i / 2 for i, rng in enumerate(rngs)
    ]
    fits = [TableCluster().fit(cloud) for cloud in clouds]
    assert sum(fit.verdict_ == "one group" for fit in fits) >= 5
    for fit in fits:
        segments = fit.answers_.query("is_segments and view == 'all'")
        assert len(segments) and segments.n_clusters.between(3, 6).all()


def test_clusters_that_only_repeat_a_column_are_listed_but_not_taken():
    frame, _ = customers()
    model = TableCluster().fit(frame)
    assert adjusted_rand_score(frame.mail, model.labels_) < 0.1
    assert "only repeats mail and messages" in model.answers_.difference.tolist()
    assert adjusted_rand_score(frame.mail, TableCluster(view="all").fit_predict(frame)) == 1


def test_a_column_that_the_others_confirm_is_no_fault():
    rows, labels = blobs([80, 80, 80], 3)
    model = TableCluster().fit(pd.DataFrame(rows).assign(kind=np.array(list("abc"))[labels]))
    assert (model.view_, adjusted_rand_score(labels, model.labels_)) == ("all", 1)


def test_the_target_is_offered_but_never_taken_and_its_segments_hold_on_other_rows():
    (frame, churn), (new, left) = customers(0, 1500), customers(1, 1500)
    model = TableCluster().fit(frame, churn)
    assert np.array_equal(model.labels_, TableCluster().fit_predict(frame))
    assert model.answers_.answer.str.endswith("made for churn").sum() == 1

    def explained(model):
        has_left = (left == "left").astype(float)
        return has_left.groupby(model.predict(new)).transform("mean").var() / has_left.var()

    aimed, plain = TableCluster(5, view="outcome"), TableCluster(5, segments=True)
    assert explained(aimed.fit(frame, churn)) > 2 * explained(plain.fit(frame))


@pytest.mark.parametrize(
    ("view", "need"), [("outcome", "a target"), ("groups", "fall into groups")]
)
def test_a_view_that_cannot_be_had_says_what_it_needs(view, need):
    with pytest.raises(ValueError, match=need):
        AutoPreprocessor(view=view).fit(blobs([200])[0])


@pytest.mark.parametrize("seed", range(4))
def test_a_fixed_count_gives_clusters_of_substance_despite_stray_rows(seed):
    rows = np.random.default_rng(seed).standard_t(2, (400, 5))
    fitted = AutoCluster(4).fit(rows)
    assert fitted.n_clusters_ == 4
    assert np.bincount(fitted.labels_).min() >= 8
    for count in (3, 6):
        assert np.bincount(fitted.relabel(n_clusters=count, segments=True).labels_).min() >= 20


def test_a_small_group_that_lies_apart_stays_unless_the_smallest_cluster_forbids_it():
    fitted = AutoCluster(4).fit(blobs([700, 700, 15], gap=14)[0])
    assert np.bincount(fitted.labels_).min() == 15
    for count in (None, 2, 3):
        assert np.bincount(fitted.relabel(n_clusters=count, min_share=0.1).labels_).min() >= 141
    crowded = fitted.relabel(n_clusters=5, min_share=0.3)
    assert crowded.n_clusters_ <= 3
    assert "large enough" in crowded.notes_[0]

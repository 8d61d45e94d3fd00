import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from benchmarks.labelled import labels_by
from orangecontrib.density import AutoCluster
from orangecontrib.density.core.shapes import make_shape
from orangecontrib.density.judge import judge
from tests.data import awkward_rows, blobs, public_set, same_partition
from tests.ordinary import KINDS


def agreement(rows, labels, **params):
    return adjusted_rand_score(labels, AutoCluster(**params).fit_predict(rows))


@pytest.mark.parametrize("n_columns", [2, 10])
@pytest.mark.parametrize("source", ["normal", "uniform"])
def test_one_cloud_is_one_cluster(source, n_columns):
    draw = getattr(np.random.default_rng(0), source)
    fits = [AutoCluster().fit(draw(size=(500, n_columns))) for _ in range(10)]
    assert sum(fit.n_clusters_ == 1 and fit.structure_ == "none" for fit in fits) >= 9


@pytest.mark.parametrize("n_rows", [2_000, 200_000])
def test_more_rows_keep_the_moons(n_rows):
    assert agreement(*make_moons(n_rows, noise=0.08, random_state=0)) > 0.99


def test_a_group_of_half_a_percent_is_found():
    rows, labels = blobs([100_000, 99_000, 1_000], gap=9)
    fitted = AutoCluster().fit(rows)
    assert fitted.n_clusters_ == 3
    assert np.mean(fitted.labels_[labels == 2] == 2) > 0.99


def test_a_small_distant_group_does_not_hide_the_others():
    rows, labels = blobs([2_000, 2_000, 2_000, 40], 10, gap=6)
    rows[labels == 3] += [-12, 15, *[0] * 8]
    assert AutoCluster().fit(rows).n_clusters_ == 4
    assert agreement(rows, labels) > 0.95


def test_sparse_spiral_arms_are_parted_by_their_gaps():
    along, arm = np.tile(np.linspace(0, 1, 100), 3), np.arange(3).repeat(100)
    angle = 2 * np.pi * (1.2 * along + arm / 3)
    rows = np.column_stack([np.cos(angle), np.sin(angle)]) * (0.25 + along[:, None])
    assert agreement(rows, arm) == agreement(rows, arm, n_clusters=3) == 1


@pytest.mark.parametrize("name", ["Spirals", "Rings", "Many blobs"])
def test_well_separated_shapes_are_called_clear(name):
    rows, labels = make_shape(name, 900)
    fitted = AutoCluster().fit(rows)
    assert fitted.structure_ == "clear"
    assert adjusted_rand_score(labels, fitted.labels_) > 0.99


@pytest.mark.parametrize("source", ["exponential", "lognormal"])
def test_a_skewed_cloud_in_many_columns_is_one_cluster(source):
    rows = getattr(np.random.default_rng(0), source)(size=(600, 8))
    assert AutoCluster().fit(rows).structure_ == "none"


def test_a_wide_gap_does_not_hide_a_narrow_one():
    rows, labels = blobs([300] * 3, gap=5)
    rows[labels == 2, 0] += 15
    assert agreement(rows, labels) > 0.95


@pytest.mark.parametrize(("size", "n_columns"), [(15, 2), (300, 1)])
def test_groups_are_found_in_few_rows_or_one_column(size, n_columns):
    rows, labels = blobs([size] * 3, n_columns, gap=7)
    fitted = AutoCluster().fit(rows)
    assert fitted.structure_ == "clear"
    assert adjusted_rand_score(labels, fitted.labels_) > 0.95


def test_many_groups_in_many_columns_are_not_joined():
    labels = np.arange(25).repeat(60)
    rng = np.random.default_rng(0)
    assert (
        agreement(rng.normal(0, 1.3, (25, 30))[labels] + rng.normal(size=(1500, 30)), labels) > 0.9
    )


def test_iris_told_three_follows_its_bottleneck():
    data = public_set("real/iris")
    assert data.score(AutoCluster(3).fit_predict(data.scaled)) > 0.85


def test_background_rows_get_low_confidence():
    rows, labels = make_shape("Shapes in noise", 900)
    fitted = AutoCluster().fit(rows)
    assert fitted.confidence_[fitted.background_].max() <= 0.5
    assert np.median(fitted.confidence_[labels < 0]) < 0.3
    assert np.median(fitted.confidence_[labels >= 0]) > 0.95


def test_shapes_survive_extra_columns():
    rows, labels = make_circles(800, noise=0.04, factor=0.4, random_state=0)
    rows = np.hstack([rows, np.random.default_rng(0).normal(0, 0.04, (800, 4))])
    assert agreement(rows, labels) == agreement(rows, labels, n_clusters=2) == 1


def test_overlapping_groups_in_many_columns_are_found_and_their_support_is_their_agreement():
    draws = [blobs([500, 500], 40, gap=4, seed=seed) for seed in range(4)]
    fits = [AutoCluster().fit(rows) for rows, _ in draws]
    scores = [adjusted_rand_score(draws[0][1], fit.labels_) for fit in fits]
    assert sum(score > 0.8 for score in scores) >= 3
    assert np.mean([fit.support_ for fit in fits]) == pytest.approx(np.mean(scores), abs=0.1)


def is_right(dataset, truth):
    found = labels_by(AutoCluster(), dataset)
    known = (truth >= 0) & (found >= 0)
    return found.max() == truth.max() and adjusted_rand_score(truth[known], found[known]) >= 0.9


@pytest.mark.xfail(strict=True, reason="four clusters for three")
def test_a_hard_draw_of_few_baskets_is_right():
    assert is_right(*KINDS["wide few baskets"](2))


def test_nearly_all_kinds_of_ordinary_table_are_right():
    wrong = [kind for seed, kind in enumerate(KINDS) if not is_right(*KINDS[kind](seed))]
    assert len(wrong) <= len(KINDS) // 20, wrong


@pytest.mark.parametrize("sample_size", [20_000, 200])
@pytest.mark.parametrize("n_columns", [2, 6])
def test_repeating_every_row_changes_nothing(monkeypatch, n_columns, sample_size):
    monkeypatch.setattr(judge, "SAMPLE_SIZE", sample_size)
    rows = blobs([150, 100, 80], n_columns, gap=4)[0]
    once, often = AutoCluster().fit(rows), AutoCluster().fit(np.tile(rows, (10, 1)))
    assert once.alternatives_ == often.alternatives_
    assert np.array_equal(np.tile(once.labels_, 10), often.labels_)
    assert np.array_equal(np.tile(once.confidence_, 10), often.confidence_)


def test_uneven_repeats_count_as_density():
    grid = np.indices((21, 11)).reshape(2, -1).T
    bumps = np.exp(-cdist(grid, [[5, 5], [15, 5]], "sqeuclidean") / 8).sum(axis=1)
    rows = grid.repeat(1 + (100 * bumps).astype(int), axis=0)
    assert AutoCluster().fit(grid).n_clusters_ == 1
    assert agreement(rows, rows[:, 0] > 10) > 0.95


@settings(max_examples=40)
@given(
    rows=awkward_rows(),
    share=st.floats(0, 1),
    metric=st.sampled_from(["euclidean", "manhattan", "cosine", "precomputed"]),
    mark_noise=st.booleans(),
)
@pytest.mark.filterwarnings("error")
def test_any_possible_count_is_met_exactly(rows, share, metric, mark_noise):
    fitted = AutoCluster(metric=metric).fit(cdist(rows, rows) if metric == "precomputed" else rows)
    count = max(1, round(share**2 * len(fitted.points_)))
    result = fitted.relabel(n_clusters=count, mark_noise=mark_noise)
    assert len(set(result.labels_) - {-1}) == result.n_clusters_ == count
    assert ((result.confidence_ >= 0) & (result.confidence_ <= 1)).all()
    supports = [option.support for option in fitted.alternatives_]
    assert all(0 <= support <= 1 for support in supports)
    groups = [option.support for option in fitted.alternatives_[1:] if not option.is_segments]
    assert groups == sorted(groups, reverse=True)


@pytest.mark.parametrize(("count", "size", "n_columns"), [(20, 60, 30), (60, 5, 64), (100, 12, 40)])
def test_many_small_classes_in_many_columns_are_counted(count, size, n_columns):
    rng, labels = np.random.default_rng(0), np.arange(count).repeat(size)
    rows = rng.normal(0, 2, (count, n_columns))[labels] + rng.normal(size=(len(labels), n_columns))
    assert same_partition(AutoCluster().fit_predict(rows), labels)


@pytest.mark.parametrize(("count", "n_columns"), [(2, 2), (3, 1), (5, 4), (12, 3)])
def test_a_few_much_repeated_rows_are_each_a_cluster(count, n_columns):
    rng = np.random.default_rng(0)
    labels = rng.integers(count, size=100 * count)
    assert same_partition(AutoCluster().fit_predict(rng.random((count, n_columns))[labels]), labels)


def test_more_tight_groups_than_the_sample_can_show_are_found():
    labels = np.arange(1_600).repeat(40)
    rows = np.random.default_rng(0).normal(20 * np.column_stack(np.divmod(labels, 40)))
    fitted = AutoCluster().fit(rows)
    assert same_partition(fitted.labels_, labels)
    assert fitted.structure_ == "clear"
    assert np.median(fitted.confidence_) > 0.95


def test_one_cloud_is_still_offered_in_usable_segments():
    fitted = AutoCluster().fit(np.random.default_rng(0).normal(size=(600, 4)))
    assert fitted.structure_ == "none"
    segments = fitted.relabel(alternative=1)
    assert 2 <= segments.n_clusters_ <= 8
    assert np.bincount(segments.labels_).min() >= 30
    assert segments.support_ == fitted.alternatives_[1].support < 0.3


def test_alternatives_differ_in_substance_from_coarse_to_fine():
    fitted = AutoCluster().fit(blobs([80] * 6, gap=5)[0])
    best, *others = [fitted.relabel(alternative=at) for at in range(len(fitted.alternatives_))]
    counts = [other.n_clusters_ for other in others]
    assert min(counts) < best.n_clusters_ == 6 < max(counts)
    assert all(adjusted_rand_score(best.labels_, other.labels_) < 0.86 for other in others)


def test_the_steps_show_each_kind_of_proposer_and_then_the_result():
    *proposed, result = AutoCluster().fit(blobs([60, 50, 40], 5)[0]).steps()
    assert [step.title for step in proposed] == [
        "k-means",
        "Gaussians",
        "Gaps",
        "Bottlenecks",
        "Diffusion",
    ]
    assert all("has 3 clusters" in step.caption for step in proposed)
    assert np.array_equal(proposed[0].frame().labels, result.frame().labels)


def test_a_count_may_exceed_the_sample(monkeypatch):
    monkeypatch.setattr(judge, "SAMPLE_SIZE", 100)
    assert len(set(AutoCluster(150).fit_predict(blobs([200, 200])[0]))) == 150


def test_impossible_requests_are_explained():
    with pytest.warns(UserWarning, match="too few distinct rows for 5 clusters"):
        assert AutoCluster(5).fit([[0], [0], [1], [4]]).n_clusters_ == 3
    with pytest.warns(UserWarning, match="no such alternative"):
        assert AutoCluster(alternative=9).fit(blobs([60, 60])[0]).n_clusters_ == 2


def test_too_few_clusters_join_the_nearest_groups():
    rows, labels = blobs([300, 300, 100], gap=20)
    rows[labels == 2, 0] += 100
    assert same_partition(AutoCluster(2).fit_predict(rows), labels // 2)


@pytest.mark.xfail(strict=True, reason="two clusters are not among the first three alternatives")
def test_alternatives_offer_both_levels_of_nested_groups():
    rows, labels = blobs([150] * 4, gap=5.5)
    rows[labels >= 2, 1] += 30
    fitted = AutoCluster().fit(rows)
    counts = [option.n_clusters for option in fitted.alternatives_]
    assert fitted.structure_ == "clear"
    assert set(counts[:3]) >= {2, 4}
    for position, count in enumerate(counts):
        picked = fitted.relabel(alternative=position)
        assert picked.n_clusters_ == count
        assert picked.alternatives_ == fitted.alternatives_
    assert fitted.relabel(alternative=1, n_clusters=7).n_clusters_ == 7


def test_low_confidence_goes_with_errors():
    rows, labels = blobs([900, 700], gap=4)
    fitted = AutoCluster().fit(rows)
    assert roc_auc_score(fitted.labels_ != labels, -fitted.confidence_) > 0.8


def test_sparse_background_can_be_marked_as_noise():
    dense = blobs([500, 500])[0]
    scattered = np.random.default_rng(1).uniform([-15, -20], [27, 20], (100, 2))
    fitted = AutoCluster().fit(np.vstack([dense, scattered]))
    assert fitted.labels_.min() == 0
    assert fitted.background_[:1000].mean() < 0.12
    assert fitted.background_[1000:].mean() > 0.9
    assert np.array_equal(fitted.relabel(mark_noise=True).labels_ == -1, fitted.background_)


@pytest.mark.parametrize(
    ("metric", "unit"), [("euclidean", 1e-300), ("euclidean", 1e300), ("precomputed", 1e300)]
)
@pytest.mark.filterwarnings("error")
def test_the_unit_does_not_matter(metric, unit):
    rows, labels = blobs([80, 60, 50], 5)
    given = cdist(rows, rows) if metric == "precomputed" else rows
    assert agreement(given * unit, labels, metric=metric) == 1


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("shapes/a2", 0.95),
        ("shapes/chameleon_t4_8k", 0.98),
        ("shapes/flame", 0.95),
        ("shapes/jain", 0.99),
        ("shapes/spiral", 0.99),
        ("real/breast", 0.8),
        ("real/seeds", 0.8),
        ("real/wine", 0.85),
        ("large/birch1", 0.95),
        ("large/birch2", 0.98),
    ],
)
def test_public_sets(name, least):
    data = public_set(name)
    assert data.score(AutoCluster().fit_predict(data.scaled)) >= least

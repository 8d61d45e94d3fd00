"""DPC-KNN, FKNN-DPC and DPC-SFSKNN against their literal versions."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from orangecontrib.density import DPCKNN, DPCSFSKNN, FKNNDPC
from tests.data import awkward_rows, blobs, same_partition
from tests.literal import neighbor_peaks

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
each_kind = pytest.mark.parametrize("kind", [DPCKNN, FKNNDPC, DPCSFSKNN])
cases = given(rows=awkward_rows(min_rows=2), k=st.integers(2, 9), seed=st.integers(0, 999))


def fit_both(kind, rows, k, seed):
    """Fit an estimator and its literal version with the same random centers."""
    assume(len(np.unique(rows, axis=0)) > 1)
    rng = np.random.default_rng(seed)
    picked = rng.integers(len(rows), size=rng.integers(1, 7))
    fitted = kind(centers=picked, n_neighbors=k).fit(rows)
    literal = getattr(neighbor_peaks, kind.__name__)(rows, k)
    literal.link(fitted.peaks_.order)  # rounding may order equal densities either way
    return fitted, literal, literal.assign(list(fitted.center_points_))[literal.of_row]


@each_kind
@settings(max_examples=60)
@cases
def test_equals_the_literal_version(kind, rows, k, seed):
    fitted, literal, labels = fit_both(kind, rows, k, seed)
    assert np.allclose(fitted.density_, literal.density[literal.of_row], rtol=1e-9, atol=1e-300)
    falling = literal.density[literal.order]
    assert (falling[1:] <= falling[:-1] * (1 + 1e-9)).all()
    assert np.allclose(fitted.separation_, literal.separation[literal.of_row], rtol=1e-12, atol=0)
    assert same_partition(fitted.labels_, labels)


@settings(max_examples=30)
@cases
def test_searches_with_better_paths_come_in_earlier_waves(rows, k, seed):
    fitted, literal, _ = fit_both(DPCSFSKNN, rows, k, seed)
    assert np.array_equal(fitted.unreached_, literal.unreached[literal.of_row])
    waves = fitted.assignment_waves()
    assert set(np.flatnonzero(waves == 0)) == set(fitted.center_points_)
    in_turn = np.argsort(waves)[len(fitted.center_points_) :]
    assert list(literal.unreached[in_turn]) == sorted(literal.unreached[in_turn])
    worst = [literal.worst_arcs[i] for i in in_turn if not literal.unreached[i]]
    assert worst == sorted(worst)


@settings(max_examples=30)
@cases
def test_waves_follow_the_fuzzy_votes(rows, k, seed):
    fitted, literal, _ = fit_both(FKNNDPC, rows, k, seed)
    assert np.array_equal(fitted.outlier_, literal.outlier[literal.of_row])
    waves = fitted.assignment_waves()
    assert set(np.flatnonzero(waves == 0)) == set(fitted.center_points_)
    assert (np.diff(waves[literal.voted]) == 1).all()


def test_a_group_without_a_center_is_unreached_and_stays_together():
    rows, blob = blobs([200, 200, 200], gap=40)
    fitted = DPCSFSKNN(centers=[0, 200]).fit(rows)
    assert np.array_equal(fitted.unreached_, blob == 2)
    assert len(set(fitted.labels_[blob == 2])) == 1
    assert fitted.relabel(centers=[]).unreached_.all()
    assert not fitted.relabel(centers=[0, 200, 400]).unreached_.any()
    assert np.array_equal(fitted.unreached_, blob == 2)


@pytest.mark.parametrize("kind", [DPCKNN, FKNNDPC])
def test_densities_that_underflow_still_order_the_points(kind):
    fitted = kind(2).fit(np.array([[0], [4], [7], [9], [10], [12]]) * 1e6)
    assert not fitted.density_.any()
    assert fitted.peaks_.order[-1] == 0
    assert fitted.n_clusters_ == 2


@each_kind
@pytest.mark.parametrize("n_rows", [1, 2, 3])
def test_tiny_tables_use_the_neighbors_that_exist(kind, n_rows):
    fitted = kind(1).fit(np.arange(n_rows)[:, None])
    assert fitted.n_neighbors_ == n_rows - 1
    assert not fitted.labels_.any()
    assert np.count_nonzero(fitted.assignment_waves()) == n_rows - 1

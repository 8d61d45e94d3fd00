import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.density import DPC, DPCSNNACC, SNNDPC
from orangecontrib.density.algorithms.dpc_snnacc import knee_count
from orangecontrib.density.core.limits import InputError
from orangecontrib.density.core.peaks import voting
from tests.data import awkward_rows, blobs, same_partition
from tests.literal import common
from tests.literal import density_peaks as literal

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@given(
    awkward_rows(min_rows=2, max_rows=150),
    st.sampled_from([2, 0.1, 20, 100]),
    st.sampled_from(["gaussian", "cutoff"]),
    st.integers(1, 5),
)
def test_dpc_equals_the_literal_version(rows, percent, kernel, count):
    rows = (rows * 1024).round() / 1024  # sums of squares are then exact in any order
    fitted = DPC(count, percent=percent, kernel=kernel, halo=True).fit(rows)
    cutoff, density = literal.dpc_density(rows, percent, kernel)
    assert fitted.cutoff_ == cutoff
    assert np.allclose(fitted.density_, density, rtol=1e-9, atol=1e-280)
    # The order of summation decides between tied densities, so go on from the fitted ones.
    points, of_row, _ = common.distinct(rows)
    delta, labels, halo = literal.dpc(points, fitted.peaks_.density, count, cutoff)
    assert np.array_equal(fitted.separation_, delta[of_row])
    assert same_partition(fitted.labels_, labels[of_row])
    assert np.array_equal(fitted.halo_, halo[of_row])


@pytest.mark.parametrize("kind", [SNNDPC, DPCSNNACC])
@given(rows=awkward_rows(max_rows=120), k=st.integers(2, 12), count=st.integers(1, 5))
def test_shared_neighbor_methods_equal_the_literal_version(kind, rows, k, count):
    fitted = kind(count if kind is SNNDPC else None, n_neighbors=k).fit(rows)
    points, of_row, _ = common.distinct(rows)
    d, k = common.distance_matrix(points), min(k, len(points))
    density = fitted.peaks_.density
    assert np.allclose(density, literal.snn_density(d, k) ** (1 if kind is SNNDPC else 2))
    delta = literal.snn_separation(d, k, density)
    assert np.array_equal(fitted.separation_, delta[of_row])
    count = count if kind is SNNDPC else literal.knee(density * delta)
    centers = sorted(common.top_centers(common.density_order(density), density * delta, count))
    assert same_partition(fitted.labels_, literal.snn_assignment(d, k, centers)[of_row])


def test_snn_worked_example():
    fitted = SNNDPC(2, n_neighbors=3).fit(np.array([[0, 1, 3, 7, 20, 22, 27, 35]]).T)
    density = [2.285714, 2.410714, 2.125, 0, 0.991071, 1.036184, 0.902256, 0]
    assert fitted.density_ == pytest.approx(density, abs=1e-6)
    assert fitted.separation_.tolist() == [7, 264, 16, 60, 32, 210, 95, 264]
    assert fitted.center_indices_.tolist() == [1, 5]


def test_knee_worked_example():
    assert knee_count(np.array([100, 90, 80, 10, 9, 8, 7]), 49) == 3


def test_a_far_group_without_center_gets_the_same_labels_by_either_route(monkeypatch):
    rows = blobs([100, 100, 300], gap=60)[0]
    widened = SNNDPC(centers=[0, 100]).fit(rows)
    points, of_row, _ = common.distinct(rows)
    expected = literal.snn_assignment(common.distance_matrix(points), 12, list(of_row[[0, 100]]))
    assert same_partition(widened.labels_, expected[of_row])
    monkeypatch.setattr(voting, "MAX_STRANDED", 10)
    monkeypatch.setattr(voting, "_MAX_WIDENED_ARCS", 20_000)
    assert np.array_equal(SNNDPC(centers=[0, 100]).fit_predict(rows), widened.labels_)


@pytest.mark.parametrize("kind", [DPC, SNNDPC])
class TestCenters:
    rows, truth = blobs([120, 90, 60])

    def test_the_count_is_suggested(self, kind):
        fitted = kind().fit(self.rows)
        assert np.array_equal(fitted.labels_, self.truth)
        assert fitted.labels_[fitted.center_indices_].tolist() == [0, 1, 2]

    def test_no_center_leaves_every_row_unassigned(self, kind):
        fitted = kind(centers=[]).fit(self.rows)
        assert (fitted.labels_ == -1).all()
        assert "No center" in fitted.notes_[0]

    def test_the_densest_point_need_not_be_a_center(self, kind):
        fitted = kind().fit(self.rows)
        others = [row for row in fitted.center_indices_ if row != fitted.density_.argmax()]
        relabeled = fitted.relabel(centers=others * 2)
        assert set(relabeled.labels_) == {0, 1}
        assert np.flatnonzero(relabeled.assignment_waves() == 0).size == 2

    @pytest.mark.parametrize("centers", [[270], [-1], [0.5]])
    def test_centers_must_be_rows(self, kind, centers):
        with pytest.raises(InputError, match="row numbers"):
            kind(centers=centers).fit(self.rows)


def test_heavy_duplication_keeps_the_cutoff_positive():
    fitted = DPC().fit(np.repeat([[0.0], [1], [5]], 100, axis=0))
    assert fitted.cutoff_ == 1
    assert np.isfinite(fitted.density_).all()


def test_more_pairs_than_a_32_bit_integer_holds():
    rows, truth = blobs([30_000, 20_000])
    assert np.array_equal(SNNDPC(2).fit_predict(rows), truth)


def test_classic_dpc_refuses_what_would_take_minutes():
    with pytest.raises(InputError, match="100,000"):
        DPC().fit(np.arange(100_001.0)[:, None])

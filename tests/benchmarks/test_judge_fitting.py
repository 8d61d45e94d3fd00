import numpy as np
import pytest

from benchmarks.judge import fitting
from benchmarks.judge.__main__ import outcome
from benchmarks.judge.cases import fingerprint, generated_case
from benchmarks.judge.scenes import KINDS
from orangecontrib.density.judge.network import fitted_network


@pytest.mark.parametrize("draw", KINDS, ids=lambda draw: draw.__name__)
def test_a_scene_follows_from_its_seed_and_labels_every_row(draw):
    first, second = (draw(np.random.default_rng(1)) for _ in range(2))
    assert first.table.equals(second.table)
    assert {len(labels) for labels in first.labelings} == {len(first.table)}


def test_the_shipped_judge_was_fitted_on_todays_preparation_pool_and_measures():
    """If this fails, fit again: python -m benchmarks.judge"""
    assert fingerprint() == pytest.approx(fitted_network().fingerprint, abs=0.005)


def test_fitting_learns_to_pick_and_has_the_inputs_of_the_shipped_judge(monkeypatch):
    cases = [generated_case("nested_levels", number) for number in range(6)]
    monkeypatch.setattr(fitting, "BATCH", 4)

    def after(steps):
        monkeypatch.setattr(fitting, "STEPS", steps)
        network = fitting.fit(cases)
        assert network.names == fitted_network().names
        return np.mean([outcome(network, case)["ARI"] for case in cases])

    assert after(0) < 0.9 < 0.95 < after(200)

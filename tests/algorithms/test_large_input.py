"""Inputs that tempt a method into quadratic memory, at sizes where n x n cannot be allocated."""

import subprocess
import sys

import numpy as np
import pytest

from orangecontrib import density

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

UNDER_A_MEMORY_CAP = """
import resource, warnings
import numpy as np
from orangecontrib import density

warnings.simplefilter("ignore")
resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2)
for kind in density.estimators():
    print(kind.__name__)
    assert len(set(kind().fit_predict(np.ones((100_000, 3))))) == 1
    side = 100 if kind is density.DPC else 300
    assert len(kind().fit_predict(np.indices((side, side)).reshape(2, -1).T)) == side**2
    if "centers" in kind().get_params():
        rows = np.random.default_rng(0).standard_normal((side**2 * 2 // 3, 2))
        rows[1000:2000] += 20
        rows[2000:] += 1000  # a large, far group without a center
        assert set(kind(centers=[0, 1000]).fit_predict(rows)) == {0, 1}
    try:
        kind().fit(np.broadcast_to(1.0, (6_000_000, 1)))
    except ValueError as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap needs Linux")
def test_repeats_a_grid_a_far_group_and_too_many_rows_under_a_memory_cap(monkeypatch):
    for threads in ("LOKY_MAX_CPU_COUNT", "OPENBLAS_NUM_THREADS"):  # each reserves memory
        monkeypatch.setenv(threads, "2")
    done = subprocess.run(
        [sys.executable, "-c", UNDER_A_MEMORY_CAP], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("Cluster a sample") == len(density.METHODS)


@pytest.mark.parametrize("name", density.METHODS)
def test_shuffling_a_grid_with_repeats_changes_nothing(name):
    rng = np.random.default_rng(0)
    rows = np.indices((40, 40)).reshape(2, -1).T[rng.integers(1600, size=3000)]
    order, kind = rng.permutation(3000), getattr(density, name)
    assert np.array_equal(kind().fit_predict(rows[order]), kind().fit_predict(rows)[order])

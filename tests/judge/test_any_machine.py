"""Rounding differs from one kind of CPU to the next, and must decide nothing."""

import platform

import pytest

from tests.process import python

SURVEYS = """
import hashlib, numpy as np
from orangecontrib.density import TableCluster
for seed in range(6):
    rng = np.random.default_rng(seed)
    kinds = rng.random((3, 8))[rng.integers(3, size=150)] if seed % 2 else 0.5
    answers = np.where(rng.random((150, 8)) < seed / 100, np.nan, rng.random((150, 8)) < kinds)
    for count in (None, 4):
        print(hashlib.sha256(TableCluster(count).fit_predict(answers)).hexdigest())
"""


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="names an x86 kernel")
def test_surveys_full_of_ties_get_the_same_clusters_with_other_blas_kernels():
    own, old = python("-c", SURVEYS), python("-c", SURVEYS, OPENBLAS_CORETYPE="Nehalem")
    assert len(own.stdout.split()) == 12, own.stderr
    assert own.stdout == old.stdout

import threading

import pytest
from threadpoolctl import threadpool_info

from orangecontrib.density.core.parallel import serial_blas


def threads(api=None):
    return [info["num_threads"] for info in threadpool_info() if api in (None, info["user_api"])]


def test_blas_and_openmp_are_serial_inside():
    import sklearn.cluster  # noqa: F401 - loads OpenMP

    with serial_blas():
        assert set(threads()) == {1}


@pytest.mark.parametrize("first_leaves_first", [True, False])
def test_overlapping_fits_give_the_threads_back(first_leaves_first):
    before, inside, leave = threads(), threading.Event(), threading.Event()
    left, end = threading.Event(), threading.Event()

    def first_fit():
        with serial_blas():
            inside.set()
            leave.wait(30)
        left.set()
        end.wait(30)  # a widget's thread outlives its fit

    worker = threading.Thread(target=first_fit)
    worker.start()
    inside.wait(30)
    with serial_blas():
        if first_leaves_first:
            leave.set()
            left.wait(30)
        assert set(threads("blas")) == {1}
    leave.set()
    left.wait(30)
    after = threads()
    end.set()
    worker.join()
    assert after == before

import threading
from types import SimpleNamespace

import pytest
from threadpoolctl import ThreadpoolController

from orangecontrib.density.core import parallel
from orangecontrib.density.core.parallel import MOST_THREADS, parallel_map, serial_blas


class Library:
    """A threaded library, whose limit is kept in `scope`."""

    filepath = prefix = internal_api = "library"
    user_api = "blas"

    def __init__(self, scope):
        self.scope = scope

    def info(self, **_):
        return {"filepath": "library", "num_threads": getattr(self.scope, "limit", 4)}

    def set_num_threads(self, limit):
        self.scope.limit = limit


@pytest.fixture(params=["installed", "a limit per process", "a limit per thread"])
def threads(request, monkeypatch):
    """Return a function that lists the threads that each library would use."""
    import sklearn.cluster  # noqa: F401 - loads OpenMP

    controller = ThreadpoolController()
    if request.param != "installed":
        scope = threading.local() if "thread" in request.param else SimpleNamespace()
        controller.lib_controllers = [Library(scope)]
    monkeypatch.setattr(parallel, "_controller", lambda: controller)
    return lambda: [library["num_threads"] for library in controller.info()]


def test_libraries_are_serial_inside_and_in_every_worker(threads):
    before = threads()
    with serial_blas():
        assert set(threads()) == {1}
    assert parallel_map(lambda _: set(threads()), range(20)) == [{1}] * 20
    assert threads() == before


def test_many_cores_get_a_few_threads_even_for_work_within_work(monkeypatch):
    monkeypatch.setattr(parallel, "_n_cores", lambda: 64)
    all_busy = threading.Barrier(MOST_THREADS, timeout=30)

    def work(_):
        all_busy.wait()
        return parallel_map(lambda _: threading.current_thread(), range(3))

    used = parallel_map(work, range(8 * MOST_THREADS))
    assert len({thread for inner in used for thread in inner}) == MOST_THREADS


@pytest.mark.parametrize("first_leaves_first", [True, False])
def test_overlapping_fits_give_the_threads_back(threads, first_leaves_first):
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
        assert set(threads()) == {1}
    leave.set()
    left.wait(30)
    after = threads()
    end.set()
    worker.join()
    assert after == before

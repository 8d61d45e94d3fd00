"""Work in blocks on all cores. numpy and scipy release the GIL, so threads are enough."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from .progress import tracked

T = TypeVar("T")
R = TypeVar("R")

CACHED_VALUES = 131_072  # doubles that fit the cache of one core

_n_cores = cache(cpu_count)
_controller = cache(ThreadpoolController)
_blas_lock = threading.Lock()
_blas_limit = ExitStack()
_n_users = 0


def _in_passing_thread(action: Callable[[], object]) -> None:
    """threadpoolctl lets no other thread change BLAS while the one that last did so lives."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(action).result()


def _limit_blas() -> None:
    # A limit that someone else has set is theirs to lift.
    blas = _controller().select(user_api="blas")
    threaded = [library["filepath"] for library in blas.info() if library["num_threads"] > 1]
    _blas_limit.enter_context(blas.select(filepath=threaded).limit(limits=1))


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS and OpenMP to one thread: theirs fight ours, and crawl on a busy machine.

    The limit on BLAS is process-wide, so the last user lifts it. That on OpenMP is per thread.
    """
    global _n_users
    with _blas_lock:
        if not _n_users:
            _in_passing_thread(_limit_blas)
        _n_users += 1
    try:
        with _controller().select(user_api="openmp").limit(limits=1):
            yield
    finally:
        with _blas_lock:
            _n_users -= 1
            if not _n_users:
                _in_passing_thread(_blas_limit.close)


def blocks(total: int, size: int) -> list[slice]:
    """Cut range(total) into slices of `size` items, at least one each."""
    size = max(1, size)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def parallel_map(work: Callable[[T], R], tasks: Sequence[T], share: float = 0.1) -> list[R]:
    """Return work(task) for every task. Cancelling waits for running tasks: keep them short."""
    if len(tasks) <= 1:
        return [work(task) for task in tracked(tasks, 1, share)]
    with serial_blas():
        pool = ThreadPoolExecutor(_n_cores())
        try:
            return list(tracked(pool.map(work, tasks), len(tasks), share))
        finally:
            pool.shutdown(cancel_futures=True)

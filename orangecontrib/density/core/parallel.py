"""Work in blocks on several cores. numpy and scipy release the GIL, so threads are enough."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from .progress import tracked

CACHED_VALUES = 131_072  # doubles that fit the cache of one core
MOST_THREADS = 8  # each needs scratch space, and more would mostly wait for the GIL

_n_cores = cache(cpu_count)
_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_shared_limits = ExitStack()
_n_users = 0
_this_thread = threading.local()


def _in_passing_thread(action: Callable[[], object]) -> None:
    """Change only the limits that all threads share; those of the thread itself end with it.

    Also, threadpoolctl lets no other thread change OpenBLAS while the one that last did so lives.
    """
    with ThreadPoolExecutor(1) as thread:
        thread.submit(action).result()


def _limit_libraries(limits: ExitStack) -> None:
    # A limit that someone else has set is theirs to lift.
    threaded = [entry["filepath"] for entry in _controller().info() if entry["num_threads"] > 1]
    if threaded:
        limits.enter_context(_controller().select(filepath=threaded).limit(limits=1))


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS and OpenMP to one thread: theirs fight ours, and crawl on a busy machine.

    Some limits hold for the process (OpenBLAS, Microsoft's OpenMP), so the first user sets them and
    the last lifts them. What is unlimited after that has a limit per thread (MKL, other OpenMPs).
    """
    global _n_users
    own_limits = ExitStack()
    with _lock:
        if not _n_users:
            _in_passing_thread(lambda: _limit_libraries(_shared_limits))
        _limit_libraries(own_limits)
        _n_users += 1
    try:
        yield
    finally:
        with _lock:
            own_limits.close()
            _n_users -= 1
            if not _n_users:
                _in_passing_thread(_shared_limits.close)


def _start_worker() -> None:
    _this_thread.is_worker = True
    with _lock:
        _limit_libraries(_shared_limits)


def blocks(total: int, size: int) -> list[slice]:
    """Cut range(total) into slices of `size` items, at least one each."""
    size = max(1, size)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def parallel_map[T, R](work: Callable[[T], R], tasks: Sequence[T], share: float = 0.1) -> list[R]:
    """Return work(task) for every task. Cancelling waits for running tasks: keep them short."""
    if len(tasks) <= 1 or hasattr(_this_thread, "is_worker"):  # pools in a pool would multiply
        return [work(task) for task in tracked(tasks, len(tasks), share)]
    with serial_blas():
        pool = ThreadPoolExecutor(min(_n_cores(), MOST_THREADS), initializer=_start_worker)
        try:
            return list(tracked(pool.map(work, tasks), len(tasks), share))
        finally:
            pool.shutdown(cancel_futures=True)

"""Progress and cancellation, without an extra argument on every stage."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class _Meter:
    callback: Callable[[float], None]
    done: float = 0.0


_meter: ContextVar[_Meter | None] = ContextVar("meter", default=None)


@contextmanager
def reporting(callback: Callable[[float], None]) -> Iterator[None]:
    """Send this thread's progress, from 0 to 1, to `callback`, which cancels by raising."""
    token = _meter.set(_Meter(callback))
    try:
        yield
    finally:
        _meter.reset(token)


def checkpoint() -> None:
    """Give the listener a chance to cancel."""
    if meter := _meter.get():
        meter.callback(meter.done)


def tracked[T](items: Iterable[T], total: int, share: float = 0.1) -> Iterator[T]:
    """Yield `items` while the progress covers `share` of what is left.

    A share of the remainder needs no plan of the stages that are still to come.
    """
    meter = _meter.get()
    for position, item in enumerate(items):
        if meter:
            meter.done += (1 - meter.done) * share / max(total - share * position, 1)
            meter.callback(meter.done)
        yield item


@contextmanager
def portion(share: float) -> Iterator[None]:
    """Confine the progress of everything inside to `share` of what is left."""
    meter = _meter.get() or _Meter(lambda _: None)
    start, width = meter.done, (1 - meter.done) * share
    with reporting(lambda done: meter.callback(start + width * done)):
        yield
    meter.done = start + width

"""The pictures and captions by which a fitted method retells its steps."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..core.arrays import Bools, Floats, Ints

_MOST_LINKS = 6_000
BLUE, RED = 0, 1


@dataclass(frozen=True, eq=False)
class Frame:
    """What to draw, per point: a cluster label, a role, or a shade from 0 to 1. -1 is gray."""

    labels: Ints | None = None
    roles: Ints | None = None  # BLUE or RED
    shades: Floats | None = None
    links: Ints = field(default_factory=lambda: np.empty((0, 2), dtype=np.intp))
    marked: Ints | None = None


@dataclass(frozen=True)
class Step:
    title: str
    caption: str
    frame: Callable[[], Frame]  # built when it is shown


def links_to(heads: Ints, wanted: Bools | None = None) -> Ints:
    """Pair points with their one or several heads; of too many, an even sample."""
    heads = heads.reshape(len(heads), -1)
    tails = np.arange(len(heads)) if wanted is None else np.flatnonzero(wanted)
    tails = tails[:: 1 + len(tails) * heads.shape[1] // _MOST_LINKS]
    return np.column_stack([tails.repeat(heads.shape[1]), heads[tails].ravel()])

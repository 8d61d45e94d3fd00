"""The pictures and captions by which a fitted method retells its steps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.labels import NOISE
from ..core.points import Points

_MOST_LINKS = 6_000
BLUE, RED, GREEN = range(3)


@dataclass(frozen=True, eq=False)
class Focus:
    """One point, and what a method saw around it."""

    point: int
    neighbors: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    parent: int | None = None
    outline: Floats = field(default_factory=lambda: np.empty((0, 2)))  # as offsets from the point


def focus_within(points: Points, point: int, radius: float) -> Focus:
    """Return the points within a radius, and the circle, or diamond, that it makes in a plane."""
    distances = points.metric.pairwise(points.values[[point]], points.values)[0]
    near = distances < radius
    near[point] = False
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    if points.values.shape[1] == 2:
        directions /= points.metric.pairwise(directions, np.zeros((1, 2)))
    return Focus(point, np.flatnonzero(near), outline=radius * directions)


@dataclass(frozen=True, eq=False)
class Frame:
    """What to draw, per point: a cluster label, a role, or a shade from 0 to 1. -1 is gray."""

    labels: Ints | None = None
    roles: Ints | None = None  # BLUE, RED or GREEN
    shades: Floats | None = None
    links: Ints = field(default_factory=lambda: np.empty((0, 2), dtype=np.intp))
    marked: Ints | None = None
    stressed: Bools | None = None  # the others fade
    focus: Focus | None = None
    close_up: Ints | None = None  # the points to zoom in on
    cuts: Sequence[Floats] = ()  # per coordinate
    # For the legend: the names of the roles, of gray, and of the two ends of the shades.
    names: Sequence[str] = ()
    gray: str = ""
    ends: tuple[str, str] = ("Low", "High")


@dataclass(frozen=True)
class Step:
    title: str
    caption: str
    frame: Callable[[], Frame]  # built when it is shown


def focus_frame(points: Points, focus: Focus, name: str) -> Frame:
    """Show one point with its neighbors, which the legend gives this name."""
    roles = np.full(len(points), NOISE)
    roles[focus.neighbors] = BLUE
    return Frame(roles=roles, focus=focus, names=[name])


def links_to(heads: Ints, wanted: Bools | None = None) -> Ints:
    """Pair points with their one or several heads; of too many, an even sample."""
    heads = heads.reshape(len(heads), -1)
    tails = np.arange(len(heads)) if wanted is None else np.flatnonzero(wanted)
    tails = tails[:: 1 + len(tails) * heads.shape[1] // _MOST_LINKS]
    return np.column_stack([tails.repeat(heads.shape[1]), heads[tails].ravel()])

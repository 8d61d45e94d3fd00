"""The pictures, captions and workings by which a fitted method retells its steps."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.points import Points

_MOST_LINKS = 6_000
_MOST_TERMS = 6
_MENTION = re.compile(r"#(\d+)")
BLUE, RED, GREEN = range(3)


def _no_links() -> Ints:
    return np.empty((0, 2), dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Focus:
    """One point, and what a method saw around it."""

    point: int
    neighbors: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    parent: int | None = None
    outline: Floats = field(default_factory=lambda: np.empty((0, 2)))  # as offsets from the point
    links: Ints = field(default_factory=_no_links)  # arrows between any points


def focus_within(points: Points, point: int, radius: float) -> Focus:
    """Return the points within a radius, and the circle, or diamond, that it makes in a plane."""
    distances = points.metric.pairwise(points.values[[point]], points.values)[0]
    near = distances < radius
    near[point] = False
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    if points.values.shape[1] == 2:
        directions /= points.metric.pairwise(directions, np.zeros((1, 2)))
    nearest_first = np.flatnonzero(near)[distances[near].argsort(kind="stable")]
    return Focus(point, nearest_first, outline=radius * directions)


@dataclass(frozen=True, eq=False)
class Frame:
    """What to draw, per point: a cluster label, a role, or a shade from 0 to 1. -1 is gray."""

    labels: Ints | None = None
    roles: Ints | None = None  # BLUE, RED or GREEN
    shades: Floats | None = None
    links: Ints = field(default_factory=_no_links)
    marked: Ints | None = None
    stressed: Bools | None = None  # the others fade
    cuts: Sequence[Floats] = ()  # per coordinate
    # For the legend: the names of the roles, of gray, and of the two ends of the shades.
    names: Sequence[str] = ()
    gray: str = ""
    ends: tuple[str, str] = ("Sparsest", "Densest")


@dataclass(frozen=True, eq=False)
class Working:
    """One point's own figures at one step. "#7" stands for point 7, and "@2" for coordinate 2."""

    focus: Focus
    text: str
    table: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by the lines' names
    result: str = ""  # the formula, filled in
    frame: Frame | None = None  # for the close-up, in place of the step's
    around: Iterable[int] = ()  # more points that the close-up must show


class Chart(Enum):
    """What can stand beside a step's picture."""

    DECISION = auto()
    KNEE = auto()
    CURVES = auto()
    SIMILARITY = auto()
    DIFFICULTY = auto()
    SEARCH = auto()
    LAYERS = auto()


@dataclass(frozen=True)
class Step:
    title: str
    caption: str
    frame: Callable[[], Frame]  # built when it is shown
    working: Callable[[int], Working] | None = None
    example: Callable[[], Any] = int  # the point to explain until the user clicks one
    chart: Chart | None = None
    mark: int = 0  # the step's place along the chart


def links_to(heads: Ints, wanted: Bools | None = None) -> Ints:
    """Pair points with their one or several heads; of too many, an even sample."""
    heads = heads.reshape(len(heads), -1)
    tails = np.arange(len(heads)) if wanted is None else np.flatnonzero(wanted)
    tails = tails[:: 1 + len(tails) * heads.shape[1] // _MOST_LINKS]
    return np.column_stack([tails.repeat(heads.shape[1]), heads[tails].ravel()])


def mentions(points: Iterable[int]) -> list[str]:
    return [f"#{point}" for point in points]


def mentioned(text: str) -> list[int]:
    return [int(point) for point in dict.fromkeys(_MENTION.findall(text))]


def with_rows(text: str, point_rows: Ints) -> str:
    """Replace each mention of a point by the number of its row."""
    return _MENTION.sub(lambda mention: f"{point_rows[int(mention[1])] + 1}", text)


def figure(value: float) -> str:
    """Four digits are enough to check a step by hand."""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"


def figures(values: Iterable[float]) -> list[str]:
    return [figure(value) for value in values]


def added(terms: Floats) -> str:
    """Write a sum out, shortened if it is long."""
    if len(terms) > _MOST_TERMS:
        return " + ".join([*figures(terms[:3]), "…", figure(terms[-1])])
    return " + ".join(figures(terms)) or "0"


def summed(terms: Floats) -> str:
    """Write a sum out with its value, which a lone term does not repeat."""
    return f"{added(terms)} = " * (len(terms) > 1) + figure(terms.sum())

"""Steps on neighbors that several methods share."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.graph.mutual import mutual_arcs
from ...core.points import Points
from ...wording import counted
from ..steps import BLUE, RED, Chart, Focus, Frame, Step, Working, figures, links_to, mentions


def distances_from(points: Points, point: int, others: Ints) -> Floats:
    return points.distances(np.array([point]), others[None])[0]


def neighbor_lines(points: Points, point: int, others: Ints) -> dict[str, list[str]]:
    """Return the first two lines of most tables."""
    return {"Row": mentions(others), "Distance": figures(distances_from(points, point, others))}


def lists_around(points: Points, point: int, k: int) -> tuple[Ints, Ints]:
    """Return a point's k neighbors and theirs, without a table of all points."""
    near = points.neighbors_of(np.array([point]), k).indices[0]
    return near, points.neighbors_of(near, k).indices


def mutual_working(points: Points, k: int, verdict: Callable[[int], str], point: int) -> Working:
    """`verdict` words what the number of mutual neighbors means."""
    near, theirs = lists_around(points, point, k)
    mutual = (theirs == point).any(axis=1)
    back = np.column_stack([near[mutual], np.full(mutual.sum(), point)])
    return Working(
        Focus(point, near, links=back),
        f"Row #{point} lists its {counted(k, 'nearest neighbor')}. "
        "An arrow comes from each one that lists it too.",
        neighbor_lines(points, point, near)
        | {"Lists it too": ["yes" if flag else "no" for flag in mutual]},
        f"Mutual neighbors: {mutual.sum()} of {k}. {verdict(int(mutual.sum()))}",
    )


def search_steps(points: Points, lonely_counts: Ints, name: str) -> Iterator[Step]:
    """Show the first rounds of the search for the number of neighbors."""

    def lonely(k: int) -> Bools:
        return mutual_arcs(points.neighbors(k)).sum(axis=1) == 0

    def frame(k: int) -> Frame:
        graph = points.neighbors(k)
        own = np.where(mutual_arcs(graph), graph.indices, np.arange(len(points))[:, None])
        roles = np.where(lonely(k), RED, BLUE)
        return Frame(roles=roles, links=links_to(own), names=[f"Has a {name}", "Alone"])

    def verdict(n_mutual: int) -> str:
        return "So it is not alone." if n_mutual else "So it is still alone."

    last = len(lonely_counts)
    for k in range(1, min(last, 3) + 1):
        caption = (
            f"Round {k}: each point lists its {counted(k, 'nearest neighbor')}. Two points that "
            f"list each other are {name}s. Still alone: {counted(lonely_counts[k - 1], 'point')}."
        )
        yield Step(
            f"{name.capitalize()}s, round {k}",
            caption,
            partial(frame, k),
            partial(mutual_working, points, k, verdict),
            # One point can be followed through the rounds.
            lambda: int(lonely(min(last, 2)).argmax()),
            Chart.SEARCH,
            k,
        )

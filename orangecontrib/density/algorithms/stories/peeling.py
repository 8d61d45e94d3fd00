"""The story of Border Peeling and SANBP."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.arrays import Bools
from ...core.graph.subgraph import neighbors_among
from ...core.labels import NOISE
from ...core.peeling.layers import search_width
from ...wording import counted
from ..steps import (
    BLUE,
    RED,
    Chart,
    Focus,
    Frame,
    Step,
    Working,
    figure,
    figures,
    focus_within,
    links_to,
    mentions,
    summed,
)
from .neighbors import mutual_working, neighbor_lines, search_steps

if TYPE_CHECKING:
    from ..border_peeling import PeelingClusterer

_LINKINGS_SHOWN = 3


@dataclass
class PeelingStory:
    method: "PeelingClusterer"

    def __post_init__(self) -> None:
        self.points, self.layers = self.method.points_, self.method.layers_
        self.layer, self.peeling = self.layers.layer, self.method.peeling_

    def steps(self) -> Iterator[Step]:
        yield from self.search_steps()
        layer, labels, n_peels = self.layer, self.method.point_labels_, self.method.n_peels_

        def peeled(number: int) -> Frame:
            roles = np.select([self.lasts(number + 1), layer == number], [BLUE, RED], NOISE)
            return Frame(roles=roles, names=["Remaining", "This peel"], gray="Peeled before")

        def linked_back(number: int) -> Frame:
            back = self.lasts(number)
            links = links_to(self.peeling.parents, back & (layer > 0))
            return Frame(np.where(back, labels, NOISE), links=links, gray="Waiting, or noise")

        def step(title: str, caption: str, number: int, frame: Any, working: Any) -> Step:
            return Step(title, caption, frame, working, (layer == number).argmax, Chart.LAYERS)

        for number, size in enumerate(np.bincount(layer)[1:].tolist(), 1):
            caption = (
                "Each point gives some density to its neighbors. Border points get the least. "
                f"Peel {number} removes the lowest tenth: {counted(size, 'red point')}."
            )
            working = partial(self.density, number)
            yield step(f"Peel {number}", caption, number, partial(peeled, number), working)
        caption = (
            f"Peeling stopped because {self.method.stop_reason_}. The points that are left are "
            "the cores, and those close together form a cluster."
        )
        yield step("Cores", caption, 0, partial(linked_back, n_peels + 1), self.linking)
        shown = np.unique(np.linspace(1, n_peels, min(n_peels, _LINKINGS_SHOWN)).round())
        for number in shown[::-1].astype(int):
            caption = (
                "The peeled points come back, the last peel first. Each follows the nearest point "
                "that stayed longer, unless that is too far."
            )
            frame = partial(linked_back, number)
            yield step(f"Linking back to peel {number}", caption, number, frame, self.linking)
        yield Step(*self.method.result_step(), self.linking, (layer == 1).argmax, Chart.LAYERS)

    def search_steps(self) -> Iterator[Step]:
        counts, k = self.method.lonely_counts_, self.method.n_neighbors_
        if not len(counts):
            return
        yield from (rounds := list(search_steps(self.points, counts, "natural neighbor")))
        patience = math.ceil(math.log(len(self.points)))
        is_stable = k > patience and counts[-1] == counts[-1 - patience]
        reason = f"the number of points alone has not changed for {counted(patience, 'round')}"

        def verdict(n_mutual: int) -> str:
            return f"So it gives density to its {counted(max(1, n_mutual), 'nearest point')}."

        yield replace(
            rounds[-1],
            title="The search ends",
            caption=f"The search ends at round {k}, as {reason if is_stable else 'it must'}. "
            "Points deep inside a group have the most natural neighbors.",
            frame=partial(Frame, shades=self.method.n_votes_ / k, ends=("None", f"{k} neighbors")),
            working=partial(mutual_working, self.points, k, verdict),
            mark=k,
        )

    def lasts(self, number: int) -> Bools:
        """Which points are still there when a peel starts."""
        return (self.layer == 0) | (self.layer >= number)

    def density(self, number: int, point: int) -> Working:
        live, k = self.lasts(number), self.method.n_neighbors_
        if not live[point]:
            return Working(Focus(point), f"Row #{point} went in peel {self.layer[point]}.")
        graph = neighbors_among(self.points, live, k, search_width(self.points, k))
        givers, places = np.nonzero(graph.indices == point)
        gives = places < self.method.n_votes_[givers]
        givers, distances = givers[gives], graph.distances[givers, places][gives]
        order = distances.argsort(kind="stable")
        givers, widths = givers[order], graph.distances[givers[order], -1]
        terms = np.exp(-((distances[order] / widths) ** 2))
        verdict = "so it is peeled" if self.layer[point] == number else "so it stays"
        return Working(
            Focus(point, links=np.column_stack([givers, np.full(len(givers), point)])),
            f"Row #{point} gets density from {counted(len(givers), 'row')}. Each gives "
            "exp(−(distance / radius)²), where the radius is the distance to its last neighbor.",
            neighbor_lines(self.points, point, givers)
            | {"Its radius": figures(widths), "Gives": figures(terms)},
            f"Density = {summed(terms)}. "
            f"This peel takes all up to {figure(self.layers.limits[number - 1])}, {verdict}.",
        )

    def linking(self, point: int) -> Working:
        parents, reach = self.peeling.parents, self.peeling.reach[point]
        inward, gap = int(self.layers.inward[point]), figure(self.layers.gap[point])
        text = f"Row #{point} is a core."
        if self.layer[point]:
            text = (
                f"Row #{point} went in peel {self.layer[point]}. "
                f"The nearest point that stayed, row #{inward}, is {gap} away."
            )
        size = self.points.weights[self.peeling.components == self.peeling.components[point]].sum()
        result = f"Its group has {counted(round(size), 'row')}."
        if size < self.method.min_cluster_size_:
            result += f" A cluster needs {self.method.min_cluster_size_:,}, so it is noise."
        if parents[point] != point:
            return Working(Focus(point, parent=inward), f"{text} It follows that row.", {}, result)
        focus = focus_within(self.points, point, reach)
        joined = focus.neighbors[parents[focus.neighbors] == focus.neighbors]
        text += f" It joins the cores and unlinked points within {figure(reach)}."
        table = {"Row": mentions(joined)}
        return Working(replace(focus, neighbors=joined), text, table, result)

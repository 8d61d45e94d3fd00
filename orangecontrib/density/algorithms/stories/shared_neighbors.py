"""The stories of the density-peak methods that compare two points' neighbors."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.graph.spreading import spread_parents
from ...core.labels import NOISE
from ...core.neighbors import Neighbors
from ...core.peaks.cluster_count import knee_bends
from ...core.peaks.widest_paths import best_first_search
from ...wording import counted
from ..steps import (
    BLUE,
    GREEN,
    RED,
    Chart,
    Focus,
    Frame,
    Step,
    Working,
    added,
    figure,
    figures,
    mentions,
)
from .peaks import PeakStory

if TYPE_CHECKING:
    from ..density_peaks import DensityPeakClusterer
    from ..dpc_sfsknn import DPCSFSKNN  # noqa: F401
    from ..snn_dpc import SNNDPC  # noqa: F401

_SEARCH_STAGES = (1, 4)  # links
_MOST_LISTED = 100


class SharingStory[Method: "DensityPeakClusterer"](PeakStory[Method]):
    sharing_idea: str
    lists_itself: bool

    @cached_property
    def graph(self) -> Neighbors:
        return self.points.neighbors(self.method.n_neighbors_, self.lists_itself)

    def shared(self, point: int, other: int) -> tuple[Ints, Floats]:
        """Return the points that both list, and a line of distances to them from each."""
        lists = self.graph[np.array([point, other])]
        both, *places = np.intersect1d(*lists.indices, return_indices=True)
        return both, np.take_along_axis(lists.distances, np.array(places), axis=1)

    def neighbor_steps(self) -> Iterator[Step]:
        (step,) = super().neighbor_steps()
        yield step
        yield self.step("Shared neighbors", self.sharing_idea, step.frame, self.sharing)

    def sharing(self, point: int) -> Working:
        raise NotImplementedError

    def pair(self, point: int, other: int) -> Working:
        both, lengths = self.shared(point, other)
        own, theirs = self.graph.indices[[point, other]]
        roles = np.full(len(self.points), NOISE)
        roles[own], roles[theirs], roles[both] = BLUE, RED, GREEN
        names = [f"Of #{point}", f"Of #{other}", "Shared"]
        return Working(
            Focus(point, own, parent=other),
            f"Rows #{point} and #{other} share {len(both)} of their {self.graph.k} neighbors.",
            {
                "Shared row": mentions(both),
                f"Distance to #{point}": figures(lengths[0]),
                f"Distance to #{other}": figures(lengths[1]),
            },
            frame=Frame(roles=roles, names=names, stressed=roles != NOISE),
            around=theirs,
        )


class SNNStory(SharingStory["SNNDPC"]):
    lists_itself = True
    sharing_idea = (
        "Two points that list each other are similar if they share many neighbors, "
        "and those are near."
    )
    density_idea = "A point is dense if it is very similar to its neighbors."
    separation_idea = (
        "Each point links to a denser point nearby. The link is multiplied by both points' summed "
        "distances to their neighbors. This helps the peaks of sparse groups."
    )
    spreading_idea = "A cluster passes on to each neighbor that shares at least half of a list."
    squared = False

    def mutual(self, point: int) -> Ints:
        others = self.graph.indices[point, 1:]
        return others[(self.graph.indices[others] == point).any(axis=1)]

    def sharing(self, point: int) -> Working:
        if not len(mutual := self.mutual(point)):
            text = f"No neighbor of row #{point} lists it too, so all its similarities are 0."
            return replace(self.neighbors(point), text=text)
        both, lengths = self.shared(point, mutual[-1])
        total, value = figures([lengths.sum(), len(both) ** 2 / lengths.sum()])
        result = f"Similarity = shared² / sum of these distances = {len(both)}² / {total} = {value}"
        return replace(self.pair(point, mutual[-1]), result=result)

    def density(self, point: int) -> Working:
        mutual = self.mutual(point)
        pairs = [self.shared(point, other) for other in mutual]
        counts = np.array([len(both) for both, _ in pairs])
        sums = np.array([lengths.sum() for _, lengths in pairs])
        terms = counts**2 / sums
        return Working(
            Focus(point, mutual),
            f"Row #{point} adds up its similarity to each neighbor that lists it too.",
            {
                "Row": mentions(mutual),
                "Shared": figures(counts),
                "Sum of distances": figures(sums),
                "Similarity": figures(terms),
            },
            self.density_is(point, f"({added(terms)})²" if self.squared else added(terms)),
        )

    def cost(self, point: int, parent: int, distance: str) -> str:
        sums = added(self.graph.distances[[point, parent]].sum(axis=1))
        return f"distance × (both sums) = {distance} × ({sums})"

    @cached_property
    def givers(self) -> Ints:
        """The point that passed its cluster on to each; the point itself if none did."""
        return spread_parents(self.method.inevitable_, self.centers)

    def joining(self, point: int) -> Working:
        if (giver := self.givers[point]) != point:
            pair = self.pair(point, giver)
            passes = f"That is at least half, so row #{giver} passes its cluster on."
            return replace(pair, text=f"{pair.text} {passes}")
        heads, waves = self.graph.indices, self.waves
        text = f"No row passed its cluster on to row #{point}, so it takes the most common one"
        waited = np.flatnonzero((self.givers == np.arange(len(waves))) & (waves <= waves[point]))
        waited = waited[waves[waited] > 0]
        if (waves[heads[waited]] >= waves[waited, None]).all(axis=1).any():
            return Working(Focus(point), f"{text} nearby. The lists had to grow to find one.")
        earlier = heads[point][waves[heads[point]] < waves[point]]
        center_of = self.centers[self.labels[self.centers].argsort()]
        table = {"Row": mentions(earlier), "Its center": mentions(center_of[self.labels[earlier]])}
        return Working(Focus(point, earlier), f"{text} among its neighbors.", table)


class KneeStory(SNNStory):
    density_idea = (
        "A point is dense if it is very similar to its neighbors. "
        "The sum is squared, so that peaks stand out more."
    )
    squared = True

    def center_steps(self) -> Iterator[Step]:
        count, blue = self.method.suggested_n_clusters_, np.full(len(self.points), BLUE)
        caption = (
            "Sort the points by decision value: density × separation. The knee is the last sharp "
            f"bend. The points up to it are the centers, and there are at least 2: here {count}."
        )
        if len(self.centers) != count:
            caption += f" Your settings give {len(self.centers)} instead."
        chosen = self.peaks.ranking[:count]
        frame = partial(Frame, roles=blue, marked=chosen)
        yield self.step(
            "The knee", caption, frame, self.bend, example=lambda: chosen[-1], chart=Chart.KNEE
        )
        yield from super().center_steps()

    def bend(self, point: int) -> Working:
        values, bends = knee_bends(self.peaks.decision[self.peaks.ranking], len(self.points))
        rank, own = int((self.peaks.ranking == point).argmax()), self.decision(point)
        if rank >= len(bends):
            return replace(own, text=f"{own.text} Only the first {len(bends)} have a bend.")
        first, second, third = figures(values[rank : rank + 3])
        verdict = "sharp" if bends[rank] >= min(bends.mean(), bends.max()) else "not sharp"
        return Working(
            Focus(point),
            f"Row #{point} is number {rank + 1}. A bend uses one value and the next two. "
            f"It is sharp if it is at least the mean bend, {figure(bends.mean())}.",
            {
                "Number": figures(range(1, len(values) + 1)),
                "Decision value": figures(values),
                "Bend": figures(bends),
            },
            f"Bend = |{first} − 2 × {second} + {third}| = {figure(bends[rank])}: {verdict}",
        )


class SearchStory(SharingStory["DPCSFSKNN"]):
    lists_itself = False
    sharing_idea = (
        "A link from a point to its neighbor is strong if the two share many neighbors. "
        "Of equal links, the one with nearer shared neighbors is stronger."
    )
    density_idea = "A point is dense if its links are strong and its neighbors lie close together."
    separation_idea = (
        "Each point finds a denser point nearby. Both points' mean distances to their neighbors "
        "are added. This helps the peaks of sparse groups."
    )
    spreading_idea = "Every point searches like this. Those with the strongest paths show first."

    def sharing(self, point: int) -> Working:
        if not self.graph.k:
            return self.neighbors(point)
        both, lengths = self.shared(point, other := self.graph.indices[point, -1])
        result = f"Similarity = {len(both)} / {self.graph.k}"
        if len(both):
            mean = f"{figure(lengths.sum())} / {len(both)} = {figure(lengths.sum() / len(both))}"
            result += f". Shared distance = {mean}"
        return replace(self.pair(point, other), result=result)

    def density(self, point: int) -> Working:
        near, means = self.graph.indices[point], self.graph.distances
        counts = np.array([len(self.shared(point, other)[0]) for other in near])
        own, *theirs = means[[point, *near]].sum(axis=1) / max(1, self.graph.k)
        terms = counts / np.add(own, theirs)
        return Working(
            Focus(point, near),
            f"Row #{point} lies {figure(own)} from its neighbors on average. "
            f"Each adds shared / ({figure(own)} + its own mean distance).",
            {
                "Row": mentions(near),
                "Shared": figures(counts),
                "Mean distance": figures(theirs),
                "Adds": figures(terms),
            },
            self.density_is(point, added(terms)),
        )

    def cost(self, point: int, parent: int, distance: str) -> str:
        means = added(self.graph.distances[[point, parent]].mean(axis=1))
        return f"distance + both means = {distance} + {means}"

    def assignment_steps(self) -> Iterator[Step]:
        start = int(np.argsort(self.waves, kind="stable")[4 * len(self.waves) // 5])
        ideas = (
            "The similarity-first search: a point looks for a center. It takes its strongest link.",
            "It goes on with the strongest link from any point that it has visited.",
            "It stops at the first center that it meets, and joins that cluster.",
        )
        for most, idea in zip((*_SEARCH_STAGES, None), ideas, strict=True):
            title = f"Search, {counted(most, 'link') if most else 'to the end'}"
            working = partial(self.joining, most=most) if most else self.assignment
            frame = partial(self.labeled_by, 0)
            yield self.step(title, idea, frame, working, example=lambda: start)
        yield from super().assignment_steps()

    def joining(self, point: int, most: int | None = None) -> Working:
        if point in self.centers:
            return self.assignment(point)
        links = best_first_search(self.method.arcs_, point, self.centers)[:most]
        text = f"The search from row #{point} has taken {counted(len(links), 'link')}"
        if np.isin(links, self.centers).any():
            text += " and met a center."
        elif len(links) == most:
            text += " so far."
        else:
            text += " and met no center. Its densest point follows a denser point instead."
        listed = links[:_MOST_LISTED]
        table = {
            "From": mentions(listed[:, 0]),
            "To": mentions(listed[:, 1]),
            "Shared": [str(len(self.shared(*link)[0])) for link in listed],
        }
        return Working(Focus(point, links=links), text, table)

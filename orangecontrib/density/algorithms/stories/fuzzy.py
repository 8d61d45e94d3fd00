"""The story of FKNN-DPC: cores grow first, and weighted votes assign the rest."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...core.arrays import Ints
from ..steps import Focus, Working, added, figure, figures, mentions, summed
from .neighbors import distances_from, neighbor_lines
from .peaks import PeakStory

if TYPE_CHECKING:
    from ..fknn_dpc import FKNNDPC  # noqa: F401


class FuzzyStory(PeakStory["FKNNDPC"]):
    spreading_idea = "A core grows around each center. Then neighbors vote; near ones count more."

    def density(self, point: int) -> Working:
        near = self.neighbors(point)
        terms = np.exp(-distances_from(self.points, point, near.focus.neighbors))
        text = f"Each neighbor adds exp(−distance) to row #{point}."
        table = {**near.table, "Adds": figures(terms)}
        return Working(near.focus, text, table, self.density_is(point, added(terms)))

    @cached_property
    def stages(self) -> tuple[Ints, Ints, Ints]:
        return self.method.assignment_stages()

    def joining(self, point: int) -> Working:
        steps, turns, links = self.stages
        if steps[point]:
            return self.in_core(point)
        if turns[point]:
            return self.voted(point)
        text = f"Row #{point} got no vote. It follows row #{links[point]}, which has a cluster."
        return Working(Focus(point, parent=int(links[point])), text)

    def in_core(self, point: int) -> Working:
        graph, steps = self.method.neighbor_table(), self.stages[0]
        givers = np.flatnonzero((graph.indices == point).any(axis=1))
        givers = givers[self.labels[givers] == self.labels[point]]
        givers = givers[self.waves[givers] == steps[point] - 1]
        distances = distances_from(self.points, point, givers)
        giver = int(givers[distances.argmin()])
        focus = Focus(point, links=np.array([[giver, point]]))
        if steps[point] == 1:
            return Working(focus, f"Row #{point} is a neighbor of a center, so it is in its core.")
        own = graph.distances[point]
        return Working(
            focus,
            f"Row #{giver} is in a core, and lists row #{point}. That row is no outlier, so it "
            "joins if it is no farther away than its own neighbors are on average.",
            neighbor_lines(self.points, point, graph.indices[point]),
            f"Mean distance = ({added(own)}) / {len(own)} = {figure(own.mean())}. "
            f"Row #{giver} lies only {figure(distances.min())} away.",
        )

    def voted(self, point: int) -> Working:
        """Core points vote through the point's own list, and later ones through their own."""
        graph, (steps, turns, _) = self.method.neighbor_table(), self.stages
        near = graph.indices[point]
        cores = near[(steps[near] > 0) | np.isin(near, self.centers)]
        later = np.flatnonzero((graph.indices == point).any(axis=1))
        later = later[(turns[later] > 0) & (turns[later] < turns[point])]
        voters, lists = np.append(cores, later), np.append(np.full(len(cores), point), later)
        weights = 1 / (1 + distances_from(self.points, point, voters))
        sums = (1 / (1 + graph.distances[lists])).sum(axis=1)
        votes, wins = weights**2 / sums, self.labels[voters] == self.labels[point]
        rival = np.bincount(self.labels[voters], votes * ~wins).max()
        return Working(
            Focus(point, voters[wins]),
            f"These rows vote to take row #{point} into their cluster. "
            "Weight = 1 / (1 + distance). "
            "Vote = weight² / the sum of all weights in the list that links the two rows.",
            {
                "Row": mentions(voters[wins]),
                "Weight": figures(weights[wins]),
                "Sum": figures(sums[wins]),
                "Vote": figures(votes[wins]),
            },
            f"Votes = {summed(votes[wins])}, against {figure(rival)} for the next cluster.",
        )

"""Peel off the points that get the fewest votes from their neighbors, layer by layer."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..graph.neighbor_lists import NeighborLists
from ..parallel import parallel_map
from ..points import Points
from ..progress import checkpoint

PEELED_SHARE = 0.1
STOP_JUMP = 0.15
LEAST_LIVE_SHARE = 0.01
TOLERANCE = 1e-9  # keeps rounding from splitting equal values
_LEAST_TASK = 250_000  # list entries


@dataclass(frozen=True, eq=False)
class Layers:
    """The outcome of peeling, with one entry per point."""

    layer: Ints  # the peel that removed the point, from 1; 0 for the cores
    inward: Ints  # the nearest point that outlasted it; a core has itself
    gap: Floats  # the distance to that point
    limits: list[float]  # per peel, the most influence that it took
    stop_reason: str

    @property
    def n_peels(self) -> int:
        return int(self.layer.max())


def search_width(points: Points, k: int) -> int:
    """Return how many neighbors to search for, so that k of them outlast several peels."""
    wanted = k + 4 + k // 2 if points.has_few_columns else k + 40
    return max(k + 1 + k // 8, min(wanted, points.roomy_width))


def peel(points: Points, k: int, n_votes: Ints, n_peels: int | None) -> Layers:
    """Peel `n_peels` times, or with None until the border's influence jumps.

    Each live point votes for its `n_votes` nearest live points, at most k.
    """
    n_points = len(points)
    layer, inward, gap = np.zeros(n_points, np.intp), np.arange(n_points), np.zeros(n_points)
    remaining = _LivePoints(points, k, n_votes)
    border_means: list[float] = []
    limits: list[float] = []
    for number in count(1):
        live = np.flatnonzero(remaining.live)
        if n_peels is not None and number > n_peels:
            reason = "the chosen number of peels was reached"
            break
        if len(live) < max(2, LEAST_LIVE_SHARE * n_points):
            reason = "too few points were left"
            break
        influence = remaining.influence()[live]
        position = int(PEELED_SHARE * len(live))
        on_border = influence <= np.partition(influence, position)[position] + TOLERANCE
        if on_border.all():
            reason = "the remaining points were equally dense"
            break
        border_means.append(float(influence[on_border].mean()))
        if n_peels is None and _jumped(border_means):
            reason = "the next layer was much denser"
            break
        border = live[on_border]
        layer[border] = number
        limits.append(float(influence[on_border].max()))
        remaining.remove(border, inward, gap)
    return Layers(layer, inward, gap, limits, reason)


def _jumped(means: list[float]) -> bool:
    if len(means) < 4 or 0 in means[-3:-1]:
        return False
    return means[-1] / means[-2] - means[-2] / means[-3] > STOP_JUMP


class _LivePoints:
    """The points not yet peeled. Each has its neighbor list in exactly one of the `batches`."""

    def __init__(self, points: Points, k: int, n_votes: Ints) -> None:
        self.points, self.k, self.n_votes = points, k, n_votes
        self.live: Bools = np.ones(len(points), dtype=bool)
        self.batches = [NeighborLists.of_all(points, search_width(points, k))]

    def influence(self) -> Floats:
        """Return the sum of the votes that each point receives."""
        influence, voted = self._collect(self.batches)
        if len(short := np.flatnonzero(self.live & ~voted)):
            # These points lose neighbors the fastest, so their new lists are longer.
            width = search_width(self.points, self.k) + self.k // 2
            renewed = NeighborLists.search(self.points, short, width, self.live)
            influence += self._collect([renewed])[0]
            self._keep(voted)
            self.batches.append(renewed)
        return influence

    def remove(self, border: Ints, inward: Ints, gap: Floats) -> None:
        """Remove points, and fill in the nearest remaining point of each and its distance."""
        self.live[border] = False
        for batch in self.batches:
            for part in batch[~self.live[batch.owners]].split(_LEAST_TASK):
                checkpoint()
                inward[part.owners], gap[part.owners] = part.first_live(self.live)
        if len(cut_off := border[~self.live[inward[border]]]):
            found = self.points.nearest(cut_off, among=np.flatnonzero(self.live))
            inward[cut_off], gap[cut_off] = found.indices[:, 0], found.distances[:, 0]
        self._keep(self.live)

    def _keep(self, wanted: Bools) -> None:
        for position, batch in enumerate(self.batches):
            checkpoint()
            kept = batch[wanted[batch.owners]]
            # `Points` keeps the first table anyway, so trimming it would free nothing.
            self.batches[position] = kept.trimmed() if position else kept
        self.batches[1:] = [batch for batch in self.batches[1:] if len(batch.owners)]

    def _collect(self, batches: list[NeighborLists]) -> tuple[Floats, Bools]:
        """Return the votes received, and whose list was long enough for voting."""
        k = min(self.k, int(np.count_nonzero(self.live)) - 1)
        gets_vote = np.tri(k + 1, k, -1)  # row v marks the first v neighbors
        voted = np.zeros(len(self.live), dtype=bool)

        def vote(task: list[NeighborLists]) -> Floats:
            received = np.zeros(len(self.live))
            for batch in task:
                voters, heads, votes = batch.live_squares(self.live, k)
                # A Gaussian kernel as wide as the voter's own neighborhood.
                votes *= -1 / votes[:, -1:]
                np.exp(votes, out=votes)
                votes *= gets_vote.take(self.n_votes[voters], axis=0, mode="clip")
                np.add.at(received, heads.ravel(), votes.ravel())
                voted[voters] = True
            return received

        # Each task needs a tally of its own, so there are few, with an even share of the work.
        parts = [part for batch in batches for part in batch.split()]
        n_entries = k * sum(len(batch.owners) for batch in batches)
        n_tasks = min(1 + n_entries // _LEAST_TASK, 2 * (1 + n_entries // (16 * len(self.live))))
        tallies = parallel_map(vote, [parts[first::n_tasks] for first in range(n_tasks)], 0.01)
        return sum(tallies[1:], tallies[0]), voted

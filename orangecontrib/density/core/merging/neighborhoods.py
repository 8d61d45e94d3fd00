"""Questions about mutual neighbors when there may be hundreds of them.

In many dimensions, a table of all the neighbors would be slow to fill and too large to keep.
A point lists another if that lies within its radius, the distance to its k-th neighbor. So bounds
on the radii answer most questions, and exact lists are needed only for the few others.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..distances import pair_distances
from ..graph.mutual import lonely_counts, mutual_arcs
from ..graph.subgraph import crossings
from ..labels import NOISE
from ..neighbors import Neighbors
from ..parallel import blocks
from ..points import Points
from ..progress import checkpoint
from ..search.radius_bounds import RadiusBounds
from ..search.ranks import ranks
from ..search.screen_search import ScreenSearch, Tile
from .single_linkage import single_linkage

_TABLE_WIDTH = 32
_MANY_POINTS = 3000
_LEAST_BOUNDED = 1024  # bounds up to this rank cost little more than those for a lower one
_LEVELS = 64
_SAMPLE_SIZES = (12, 48)
_ENTRIES_AT_ONCE = 2_000_000


def neighborhoods(points: Points) -> "Neighborhoods":
    """Return the fastest exact way for these points."""
    search = points.search
    if (
        isinstance(search, ScreenSearch)
        and len(points) > _MANY_POINTS
        and not search.suits_tree(points.values, _TABLE_WIDTH)
    ):
        return BoundedNeighborhoods(points, search)
    return Neighborhoods(points)


class Neighborhoods:
    """Answers from the table of all neighbors."""

    def __init__(self, points: Points) -> None:
        self.points = points

    def lonely_counts(self) -> Iterator[int]:
        """Yield how many points have no mutual neighbor among their nearest 1, 2, ..., n - 1."""
        return lonely_counts(self.points)

    def all_mutual(self, k: int) -> tuple[Ints, Ints]:
        """Return the points whose k neighbors all list them too, and those, in any order."""
        graph = self.points.neighbors(k)
        found = np.flatnonzero(mutual_arcs(graph).all(axis=1))
        return found, graph.indices[found]

    def arcs_between(self, groups: Ints, k: int) -> tuple[Ints, Ints]:
        """Return the tails and heads of the arcs from one group to another. NOISE is no group."""
        arcs = crossings(groups, self.points.neighbors(k))
        arcs = arcs[(groups[arcs.tails] != NOISE) & (groups[arcs.heads] != NOISE)]
        return arcs.tails, arcs.heads


class BoundedNeighborhoods(Neighborhoods):
    """The same answers from a narrow table and bounds on the radii."""

    def __init__(self, points: Points, search: ScreenSearch) -> None:
        super().__init__(points)
        self.search = search
        self._known: RadiusBounds | None = None

    def lonely_counts(self) -> Iterator[int]:
        done, lonely = _TABLE_WIDTH, np.arange(len(self.points))
        for k in range(1, done + 1):
            lonely = lonely[~mutual_arcs(self.points.neighbors(done)[:, :k], lonely).any(axis=1)]
            yield len(lonely)
        while done < len(self.points) - 1:
            k = min(done * (4 if done < _LEAST_BOUNDED // 2 else 2), len(self.points) - 1)
            rounds = self._first_mutual_rounds(lonely, k)
            yield from (int((rounds > turn).sum()) for turn in range(done + 1, k + 1))
            lonely, done = lonely[rounds > k], k

    def all_mutual(self, k: int) -> tuple[Ints, Ints]:
        if k <= _TABLE_WIDTH:
            return super().all_mutual(k)
        bounds, everyone = self._bounds(k), np.arange(len(self.points))
        high = bounds.high(everyone, int(bounds.ranks.searchsorted(k)))
        low = bounds.low(everyone, int(bounds.ranks.searchsorted(k, "right")) - 1)

        def is_possible(lists: Neighbors) -> Bools:
            return np.asarray((lists.distances <= high[lists.indices]).all(axis=1))

        found, near = [], []
        candidates = np.flatnonzero(is_possible(self.points.neighbors(_TABLE_WIDTH)))
        # A point is ruled out by any one neighbor that does not list it back. Look for such a
        # neighbor in a sample of the points first, which is cheap to search.
        for size in _SAMPLE_SIZES:
            seen = self.points.nearest(candidates, size, among=everyone[:: 1 + k // size])
            one_way = (high[seen.indices] < seen.distances) & (
                seen.distances < low[candidates, None]
            )
            candidates = candidates[~one_way.any(axis=1)]
        for owners in _batches(candidates, k):
            lists = self.search.rough_lists(owners, k, low)
            mutual = is_possible(lists)
            row, slot = np.nonzero(mutual[:, None] & (lists.distances >= low[lists.indices]))
            back = ranks(
                self.search, lists.indices[row, slot], owners[row], lists.distances[row, slot]
            )
            mutual[row[back > k]] = False
            found.append(owners[mutual])
            near.append(lists.indices[mutual])
        return np.concatenate(found), np.concatenate(near)

    def arcs_between(self, groups: Ints, k: int) -> tuple[Ints, Ints]:
        if k <= _TABLE_WIDTH:
            return super().arcs_between(groups, k)
        # Only a point whose radius spans the gap to another group can have an arc to one. Single
        # linkage gives those gaps, since a group's first merge is with the nearest other group.
        tree, gaps = single_linkage(self.points, groups)
        to_other_group = np.full(2 * tree.n_leaves, np.inf)
        to_other_group[tree.merges] = gaps[:, None]
        members, bounds = np.flatnonzero(groups != NOISE), self._bounds(k)
        high = bounds.high(members, int(bounds.ranks.searchsorted(k)))
        arcs = [np.empty((2, 0), dtype=np.intp)]
        for owners in _batches(members[high >= to_other_group[groups[members]]], k):
            lists = self.points.neighbors_of(owners, k)
            seen = groups[lists.indices]
            row, slot = np.nonzero((seen != groups[owners, None]) & (seen != NOISE))
            arcs.append(np.stack([owners[row], lists.indices[row, slot]]))
        tails, heads = np.concatenate(arcs, axis=1)
        return tails, heads

    def _bounds(self, k: int) -> RadiusBounds:
        """Return bounds at closely spaced ranks, from the table's width to at least k."""
        if self._known is None or self._known.ranks[-1] < k:
            last = min(max(k, _LEAST_BOUNDED), len(self.points) - 1)
            levels = np.unique(np.geomspace(_TABLE_WIDTH, last, _LEVELS).round().astype(np.intp))
            self._known = RadiusBounds(self.search, levels)
        return self._known

    def _first_mutual_rounds(self, owners: Ints, k: int) -> Ints:
        """Return the fewest neighbors that give each owner a mutual one; k + 1 if k do not."""
        rounds = np.full(len(owners), k + 1)
        if not len(owners):
            return rounds
        bounds = self._bounds(k)
        high = bounds.high(np.arange(len(self.points)), int(bounds.ranks.searchsorted(k)))

        def open_pairs(tile: Tile) -> tuple[Ints, Ints, Floats, Ints, Ints]:
            """Lower `rounds` to what the bounds prove. Return the pairs that may lower it more."""
            near = tile.within(high[owners[tile.rows], None]) & tile.within(high[tile.targets])
            place, column = np.divmod(np.flatnonzero(near), len(tile.targets))
            row, heads = tile.rows[place], tile.targets[column]
            ends = np.stack([owners[row], heads])
            lengths = pair_distances(self.points.metric, self.points.values, *ends)
            first, last = bounds.rank_range(ends, lengths)
            last[:, ends[0] == ends[1]] = first[:, ends[0] == ends[1]] = k + 1
            np.minimum.at(rounds, row, last.max(axis=0))
            kept = first.max(axis=0) < rounds[row]
            return row[kept], ends[:, kept], lengths[kept], first[:, kept], last[:, kept]

        found = self.search.map_within(owners, high[owners], open_pairs)
        row, ends, lengths, places, last = map(np.hstack, zip(*found, strict=True))
        side, pair = np.nonzero(last > places.max(axis=0))  # only the later place counts
        places[side, pair] = ranks(
            self.search, ends[side, pair], ends[1 - side, pair], lengths[pair]
        )
        np.minimum.at(rounds, row, places.max(axis=0))
        return rounds


def _batches(owners: Ints, k: int) -> Iterator[Ints]:
    for block in blocks(len(owners), _ENTRIES_AT_ONCE // k):
        checkpoint()
        yield owners[block]

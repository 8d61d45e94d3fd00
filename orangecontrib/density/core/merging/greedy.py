"""Greedy merging: join the best pair of touching groups, score again, and repeat."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..distinct import distinct
from ..graph.subgraph import pair_codes
from ..progress import tracked
from .merge_tree import MergeTree

#: A merge that a group proposes: (-score, any tie-breakers, the partner). The least goes first.
Offer = tuple[Any, ...]

_MERGED = -1


class Merger(ABC):
    """Subclasses supply the score in `_best_offer`, and keep what it needs current in `_absorb`.

    The score of a pair may depend on anything about its two groups, but on no third group.

    Two groups that touch have a contact, numbered c. It has two sides, one for each direction,
    numbered 2c and 2c + 1. `contacts[a][b]` is the side that leads from a to b, so `side ^ 1` leads
    back and `side >> 1` is the contact. Subclasses keep their figures in plain lists, by side or
    by contact, which Python reads far faster than arrays or an object per pair.
    A union lives on under the index of its larger part; `nodes` has its number in the tree.
    """

    def __init__(self, sizes: Ints | Floats, first: Ints, second: Ints) -> None:
        """The different groups first[i] and second[i] touch. Pairs may repeat."""
        self.sizes = sizes.tolist()
        self.nodes = list(range(len(sizes)))
        self._codes = distinct(pair_codes(first, second))
        self.n_contacts = len(self._codes)
        ends = np.column_stack(np.divmod(self._codes, 1 << 32))
        sides = split_by(ends.ravel(), np.arange(ends.size), len(sizes))
        others = split_by(ends.ravel(), ends[:, ::-1].ravel(), len(sizes))
        self.contacts: list[dict[int, int]] = list(map(dict, map(zip, others, sides)))

    def sides(self, tails: Ints, heads: Ints) -> Ints:
        """Return the side that leads from each group in `tails` to the one in `heads`."""
        return 2 * np.searchsorted(self._codes, pair_codes(tails, heads)) + (tails > heads)

    @abstractmethod
    def _best_offer(self, group: int) -> Offer | None:
        """Return the least offer among the group's contacts, or None if none may merge.

        Contacts with a higher node may be skipped, as they make that offer themselves.
        """

    @abstractmethod
    def _absorb(self, kept: int, gone: int, doubled: list[tuple[int, int]]) -> None:
        """Add `gone` to `kept`. Sizes, nodes and contacts are already those of the union.

        For each group that touched both, `doubled` has the side that stays and the one that goes.
        """

    def run(self) -> tuple[MergeTree, list[Offer]]:
        """Merge until no offer is left. Return the tree and the offer behind each merge.

        The heap holds one offer per group. That is enough, since a pair changes only when one
        of its groups does, and the new group then looks at all of its contacts.
        """
        nodes, n_leaves = self.nodes, len(self.nodes)
        heap: list[Offer] = []
        merges: list[int] = []
        taken: list[Offer] = []

        def offer(group: int) -> None:
            if best := self._best_offer(group):
                heappush(heap, (*best, nodes[best[-1]], group, nodes[group]))

        for group in tracked(range(n_leaves), n_leaves, 0.05):
            offer(group)
        for node in tracked(range(n_leaves, 2 * n_leaves - 1), n_leaves, 0.5):
            while heap:
                entry = heappop(heap)
                partner, partner_node, group, group_node = entry[-4:]
                if nodes[group] == group_node:
                    if nodes[partner] == partner_node:
                        break
                    offer(group)
            else:
                break
            merges += group_node, partner_node
            taken.append(entry[:-3])
            offer(self._merge(group, partner, node))
        pairs = np.sort(np.array(merges, dtype=np.intp).reshape(-1, 2))
        return MergeTree(n_leaves, pairs), taken

    def _merge(self, kept: int, gone: int, node: int) -> int:
        sizes, contacts = self.sizes, self.contacts
        if sizes[kept] < sizes[gone]:
            kept, gone = gone, kept
        sizes[kept] += sizes[gone]
        self.nodes[kept], self.nodes[gone] = node, _MERGED
        own, moving = contacts[kept], contacts[gone]
        del own[gone], moving[kept]
        doubled = []
        for other, side in moving.items():
            theirs = contacts[other]
            back = theirs.pop(gone)
            if other in own:
                doubled.append((own[other], side))
            else:
                own[other], theirs[kept] = side, back
        moving.clear()
        self._absorb(kept, gone, doubled)
        return kept


def split_by(groups: Ints, values: Ints, n_groups: int) -> Iterator[list[int]]:
    """Yield the values of each group, in their order."""
    ordered = values[np.argsort(groups, kind="stable")].tolist()
    stops = np.bincount(groups, minlength=n_groups).cumsum().tolist()
    for start, stop in tracked(pairwise([0, *stops]), n_groups, 0.01):
        yield ordered[start:stop]

"""MC-MNN: sub-clusters around centers whose neighbors are all mutual, merged by their overlap."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, ClassVar, Literal

import numpy as np
from sklearn.utils._param_validation import StrOptions

from ..core.arrays import Floats, Ints
from ..core.graph.subgraph import components, renumber
from ..core.labels import NOISE
from ..core.merging.greedy import Offer, split_by
from ..core.merging.merge_tree import MergeTree
from ..core.merging.neighborhoods import neighborhoods
from ..core.merging.reach_merging import ReachMerger
from ..core.merging.single_linkage import least_distance, single_linkage
from ..core.points import Points
from ..wording import counted
from .base import at_least
from .merge_clusterer import MergeClusterer
from .steps import BLUE, Frame, Step

MAX_NEIGHBORS = 1000  # in very many columns, some points stay lonely until nearly all are neighbors


class MCMNN(MergeClusterer):
    """Multi-center clustering based on mutual nearest neighbors.

    Time is about n log n in a few dimensions; memory is n times the neighbors found.

    Parameters
    ----------
    n_clusters : number of clusters; None stops before the largest rise in difficulty.
    n_neighbors : nearest neighbors per point, the point itself not counted. None searches as the
        paper does; "sweep" takes the most stable of many sizes, which is slower but often better.
    metric : "euclidean", "manhattan", "cosine" or "precomputed".

    Attributes
    ----------
    center_ : whether all neighbors of a row list it too.
    lonely_counts_ : points without a mutual neighbor in rounds 1 to `n_neighbors_` of the search;
        empty if `n_neighbors` was given.
    merge_overlap_, merge_distance_ : per merge, the overlap and the least distance of the pair.
    merge_difficulty_ : per merge, the sum of `overlap_part_` and `distance_part_`, each from 0
        to 1. If no sub-clusters overlap, the overlap part is 1 throughout.
    """

    title = "MC-MNN"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **MergeClusterer._parameter_constraints,
        "n_neighbors": [at_least(1), StrOptions({"sweep"}), None],
    }

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        n_neighbors: int | Literal["sweep"] | None = None,
        metric: str = "euclidean",
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.metric = metric

    def _grow_tree(self, points: Points) -> tuple[Ints, MergeTree]:
        wanted, graph = self.n_neighbors, neighborhoods(points)
        if wanted == "sweep":
            wanted = self._neighbor_count(None, len(points) - 1)
        counts = [] if wanted else _until_stable(islice(graph.lonely_counts(), MAX_NEIGHBORS))
        if len(counts) == MAX_NEIGHBORS:
            self.notes_.append(
                f"The search for neighbors was stopped at {MAX_NEIGHBORS:,}. "
                "Fix a smaller number, or use fewer columns."
            )
        self.lonely_counts_ = np.array(counts, dtype=np.intp)
        t = self._usable(wanted or len(counts), len(points) - 1, "neighbors")
        centers, claimed = graph.all_mutual(t)
        self.n_neighbors_, self.center_ = t, np.isin(points.of_row, centers)
        leaves = _sub_clusters(len(points), centers, claimed)

        tree, offers = _OverlapMerger(points, leaves, *graph.arcs_between(leaves, t)).run()
        top, gaps = single_linkage(points, tree.roots_of(leaves))  # where nothing overlaps
        overlaps = np.concatenate([[-offer[0] for offer in offers], np.zeros(len(gaps))])
        distances = np.concatenate([[offer[1] for offer in offers], gaps])

        self.merge_overlap_ = overlaps
        self.merge_distance_ = distances
        self.overlap_part_ = 1 - _share_of_largest(overlaps)
        self.distance_part_ = _share_of_largest(distances)
        self.merge_difficulty_ = self.overlap_part_ + self.distance_part_
        return leaves, tree.followed_by(top)

    def _suggest_count(self) -> int:
        """Eq. 10: stop before the largest rise in difficulty."""
        if self.tree_.n_leaves <= 2 or not self.merge_overlap_.any():
            return self.tree_.n_leaves
        return int(self.tree_.clusters_after[np.diff(self.merge_difficulty_).argmax()])

    def row_results(self) -> dict[str, np.ndarray]:
        return super().row_results() | {"Center": self.center_}

    def _steps(self) -> Iterator[Step]:
        roles = np.where(self.center_[self.points_.first_row], BLUE, NOISE)
        caption = "A blue point is a center: each of its nearest neighbors lists it in return."
        yield Step("Centers", caption, lambda: Frame(roles=roles))
        yield from super()._steps()

    def _sub_cluster_caption(self) -> str:
        found = counted(self.tree_.n_leaves, "sub-cluster")
        return f"Centers join their neighbors and each other, which gives {found}."

    def _merge_reason(self, merge: int) -> str | None:
        overlap = self.merge_overlap_[merge]
        return "the two groups whose neighborhoods overlap most" if overlap else None


def _until_stable(lonely_counts: Iterable[int]) -> list[int]:
    """Eq. 1: stop when no point is lonely, or their number has long stayed the same."""
    counts: list[int] = []
    repeats = 0
    for lonely in lonely_counts:
        repeats = repeats + 1 if counts and lonely == counts[-1] else 0
        counts.append(lonely)
        if not lonely or repeats >= math.isqrt(len(counts) - repeats):
            break
    return counts


def _sub_clusters(n_points: int, centers: Ints, claimed: Ints) -> Ints:
    """Algorithm 2: a center and its neighbors belong together. Other points get NOISE."""
    component = components(np.arange(n_points), centers.repeat(claimed.shape[1]), claimed.ravel())
    return renumber(component, np.isin(component, component[centers]))


def _share_of_largest(values: Floats) -> Floats:
    return values / (values.max(initial=0) or 1)


class _OverlapMerger(ReachMerger):
    """Merges by overlap. Ties go to the closer pair, then to the one with the lower leaves."""

    def __init__(self, points: Points, leaves: Ints, tails: Ints, heads: Ints) -> None:
        # The points of a group that see another are those that its reversed arcs reach.
        super().__init__(leaves, heads, tails)
        self.points = points
        members = np.flatnonzero(leaves != NOISE)
        self.members = list(map(np.array, split_by(leaves[members], members, len(self.sizes))))
        self.first_leaf = list(range(len(self.sizes)))
        self.distances: dict[frozenset[int], float] = {}

    def _best_offer(self, group: int) -> Offer | None:
        sizes, seeing, first_leaf = self.sizes, self.reached, self.first_leaf
        overlaps = {
            other: (seeing[side] + seeing[side ^ 1]) / min(sizes[group], sizes[other])
            for other, side in self.contacts[group].items()
            if self.nodes[other] < self.nodes[group]
        }
        best = max(overlaps.values(), default=0)
        offers = (
            (
                -best,
                self._distance(group, other),
                sorted((first_leaf[group], first_leaf[other])),
                other,
            )
            for other, overlap in overlaps.items()
            if overlap == best
        )
        return min(offers, default=None)

    def _distance(self, one: int, other: int) -> float:
        pair = frozenset((self.nodes[one], self.nodes[other]))
        if pair not in self.distances:
            self.distances[pair] = least_distance(
                self.points, self.members[one], self.members[other]
            )
        return self.distances[pair]

    def _pool(self, kept: int, gone: int, doubled: list[tuple[int, int]]) -> None:
        super()._pool(kept, gone, doubled)
        self.members[kept] = np.concatenate([self.members[kept], self.members[gone]])
        self.members[gone] = np.empty(0, dtype=np.intp)
        self.first_leaf[kept] = min(self.first_leaf[kept], self.first_leaf[gone])

"""MC-MNN: sub-clusters around centers whose neighbors are all mutual, merged by their overlap."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, ClassVar, Literal

import numpy as np
from sklearn.utils._param_validation import StrOptions

from ..core.arrays import Floats, Ints
from ..core.graph.subgraph import components, renumber
from ..core.merging.boundary_merging import merge_by_overlap
from ..core.merging.merge_tree import MergeTree
from ..core.merging.neighborhoods import neighborhoods
from ..core.merging.single_linkage import single_linkage
from ..core.points import Points
from .base import at_least
from .docstrings import with_shared_entries
from .merge_clusterer import MergeClusterer
from .steps import Step
from .stories.merging import OverlapStory

MAX_NEIGHBORS = 1000  # in very many columns, some points stay lonely until nearly all are neighbors


def overlap(listing_a: int, listing_b: int, size_a: int, size_b: int) -> float:
    """How much the groups A and B overlap. It can exceed 1.

    `listing_a` counts the points of A that have a neighbor in B, and `listing_b` the reverse.
    """
    return (listing_a + listing_b) / min(size_a, size_b)


@with_shared_entries
class MCMNN(MergeClusterer):
    """Multi-center clustering based on mutual nearest neighbors.

    Time is about n log n in a few dimensions; memory is n times the neighbors found.

    Parameters
    ----------
    n_clusters : int or None, default=None
        The number of clusters. None stops merging before the largest rise in difficulty.
    n_neighbors : int, "sweep" or None, default=None
        Neighbors per point, without itself. None searches as the paper does. "sweep" takes the
        best supported of many numbers, which is slower but often better.
    {metric}

    Attributes
    ----------
    {results}
    {n_neighbors_}
    {merge_results}
    center_ : ndarray of shape (n_samples,)
        Whether all neighbors of a row list it too.
    lonely_counts_ : ndarray of int
        The points without a mutual neighbor in each round of the search for `n_neighbors_`.
        Empty unless `n_neighbors` is None.
    merge_overlap_, merge_distance_ : ndarray of shape (n_merges,)
        The overlap and the least distance of each merged pair.
    merge_difficulty_, overlap_part_, distance_part_ : ndarray of shape (n_merges,)
        Each merge's difficulty, and the two parts from 0 to 1 that add up to it. If no
        sub-clusters overlap, the overlap part is 1 throughout.

    References
    ----------
    "A multi-center clustering algorithm based on mutual nearest neighbors for arbitrarily
    distributed data".
    """

    title = "MC-MNN"
    finds_its_setting = True
    overlap = staticmethod(overlap)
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

        arcs = graph.arcs_between(leaves, t)
        tree, overlaps, distances = merge_by_overlap(points, leaves, arcs, overlap)
        top, gaps = single_linkage(points, tree.roots_of(leaves))  # where nothing overlaps

        self.merge_overlap_ = np.append(overlaps, np.zeros(len(gaps)))
        self.merge_distance_ = np.append(distances, gaps)
        self.overlap_part_ = 1 - _share_of_largest(self.merge_overlap_)
        self.distance_part_ = _share_of_largest(self.merge_distance_)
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
        return OverlapStory(self).steps()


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

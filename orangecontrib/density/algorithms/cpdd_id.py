"""CPDD-ID: cells between the density peaks of each column, merged by their interaction degree."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions

from ..core.arrays import Bools, Floats, Ints
from ..core.graph.subgraph import Crossings, components, crossings, neighbors_among, renumber
from ..core.labels import NOISE
from ..core.limits import InputError
from ..core.merging.density_curves import DensityCurve, density_curve
from ..core.merging.greedy import Offer
from ..core.merging.merge_tree import MergeTree
from ..core.merging.reach_merging import ReachMerger
from ..core.merging.single_linkage import single_linkage
from ..core.parallel import parallel_map
from ..core.points import Points
from ..core.progress import tracked
from ..wording import counted, rows_where
from .base import at_least
from .merge_clusterer import MergeClusterer

FENCE = 1.5  # interquartile ranges
_MAX_FRAGMENT_SIZE = 10
_MAX_FRAGMENT_SHARE = 20  # a fragment has at most one row in this many
_MAX_SUGGESTED = 50
_CLEAR_DROP = 10
_MANY_ATTACHED = 0.25
_SPARE_NEIGHBORS = 2  # take the place of fragments in most lists


class CPDDID(MergeClusterer):
    """Clustering by the detection of density peaks and the interaction degree between clusters.

    Time is about n log n in a few dimensions; memory is n times `n_neighbors`.

    Parameters
    ----------
    n_clusters : number of clusters; None takes `suggested_n_clusters_`, which is only a hint.
    n_neighbors : nearest neighbors per point, the point itself not counted.
    smoothing : a factor on the paper's bandwidth. Less gives more and smaller cells.
    outliers : "merge" makes each outlier a cell; "aside" attaches it last, as the paper does.
    fragment_size : isolated groups of up to this many distinct rows join their nearest cluster.
        None is `n_neighbors`, but at most 10; 0 keeps them all.

    Attributes
    ----------
    outlier_ : whether a row lies outside the quartile fences of some column.
    curves_ : per column, the density of the other rows, with its peaks and cuts.
    fragment_size_ : the size used.
    merge_stage_ : per merge, 1 (by similarity), 2 (with twice the neighbors) or 3 (by distance).
    merge_similarity_ : per merge, the similarity within its stage; 0 in stage 3.
    least_similarity_ : per merge, the running minimum of stage 1; 0 in the later stages.
    """

    title = "CPDD-ID"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "n_clusters": MergeClusterer._parameter_constraints["n_clusters"],
        "n_neighbors": [at_least(1), None],
        "smoothing": [Interval(Real, 0, None, closed="neither")],
        "outliers": [StrOptions({"merge", "aside"})],
        "fragment_size": [at_least(0), None],
    }
    _finer_advice = "Try less smoothing or fewer neighbors."

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        n_neighbors: int | None = 10,
        smoothing: float = 1.0,
        outliers: str = "merge",
        fragment_size: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.smoothing = smoothing
        self.outliers = outliers
        self.fragment_size = fragment_size

    def _grow_tree(self, points: Points) -> tuple[Ints, MergeTree]:
        if not points.has_coordinates:
            raise InputError(
                "CPDD-ID needs coordinates, since it looks at each feature on its own. "
                "Give it the data instead of distances."
            )
        cells = self._partition(points)
        active = cells != NOISE
        k = self.n_neighbors_ = self._neighbor_count(self.n_neighbors, int(active.sum()) - 1)
        width = 2 * k + _SPARE_NEIGHBORS
        arcs = crossings(cells, neighbors_among(points, active, k, width))
        # Whatever the order of the merges, they end at the components of the mutual links.
        islands = components(cells, arcs.tails[arcs.mutual], arcs.heads[arcs.mutual])
        core = self._without_fragments(points, islands)
        leaves = renumber(cells, core)

        tree, first = _merge_similar(leaves, arcs[core[arcs.tails] & core[arcs.heads]])
        islands = tree.roots_of(leaves)
        arcs = crossings(islands, neighbors_among(points, core, 2 * k, width))
        top, second = _merge_similar(islands, arcs)
        tree = tree.followed_by(top)
        top, third = single_linkage(points, tree.roots_of(leaves))

        self.merge_stage_ = np.repeat([1, 2, 3], [len(first), len(second), len(third)])
        self.merge_similarity_ = np.concatenate([first, second, np.zeros(len(third))])
        self.least_similarity_ = np.minimum.accumulate(
            self.merge_similarity_ * (self.merge_stage_ == 1)
        )
        return leaves, tree.followed_by(top)

    def _partition(self, points: Points) -> Ints:
        """Return the cell of each point: the inliers that share their peak in every column."""
        inlier = _within_fences(points)
        self.outlier_ = ~inlier[points.of_row]
        inliers, counts = np.flatnonzero(inlier), points.counts[inlier]
        columns = parallel_map(lambda column: column[inliers], list(points.values.T), 0.01)
        n_varying = max(1, sum(column.min() < column.max() for column in columns))
        factor = self.smoothing * 0.9 * float(counts.sum()) ** (-1 / (n_varying + 2))

        def split(column: Floats) -> tuple[DensityCurve, Ints]:
            rows = column.repeat(counts)
            low, high = _quartiles(rows)
            spread = min(rows.std(), (high - low) / 8) if low < high else rows.std()  # Eq. 4
            curve = density_curve(rows, factor * float(spread))
            return curve.scaled(points.exponent), curve.nearest_peak(column)

        curves, peaks = zip(*parallel_map(split, columns, 0.05), strict=True)
        self.curves_: list[DensityCurve] = list(curves)
        cells = np.full(len(points), NOISE)
        cells[inlier] = _number_combinations(peaks)
        if self.outliers == "merge":
            cells[~inlier] = cells.max() + 1 + np.arange(len(points) - len(inliers))
        return cells

    def _without_fragments(self, points: Points, islands: Ints) -> Bools:
        """Return the points of the islands that are large enough to be clusters."""
        size = self.fragment_size
        self.fragment_size_ = min(self.n_neighbors_, _MAX_FRAGMENT_SIZE) if size is None else size
        active = islands != NOISE
        n_points = np.bincount(islands[active])
        n_rows = np.bincount(islands[active], points.counts[active])
        large = (n_points > self.fragment_size_) | (_MAX_FRAGMENT_SHARE * n_rows > points.n_rows)
        core = active & large[islands] if large.any() else active
        if (share := points.counts[active & ~core].sum() / points.n_rows) > _MANY_ATTACHED:
            self.notes_.append(
                f"{share:.0%} of the rows lie in tiny isolated groups and just joined the "
                "nearest cluster. Try more neighbors."
            )
        return core

    def _suggest_count(self) -> int:
        """Stop before the least similarity so far falls most, if the islands are no clearer."""
        least = self.least_similarity_[self.merge_stage_ == 1]
        n_islands = self.tree_.n_leaves - len(least)
        most = min(_MAX_SUGGESTED, math.isqrt(self.points_.n_rows))
        last = least[::-1][: max(0, most - n_islands + 1)]  # on reaching n_islands, ..., most
        drops = last[1:] / last[:-1]
        if not len(drops) or (n_islands > 1 and drops.max() <= _CLEAR_DROP):
            return n_islands
        return n_islands + 1 + int(drops.argmax())

    def facts(self) -> dict[str, str]:
        return super().facts() | {"Outliers": rows_where(self.outlier_)}

    def row_results(self) -> dict[str, np.ndarray]:
        return super().row_results() | {"Outlier": self.outlier_}

    def _sub_cluster_caption(self) -> str:
        found = counted(self.tree_.n_leaves, "sub-cluster")
        return f"Cuts between the density peaks of each feature divide the rows into {found}."

    def _merge_reason(self, merge: int) -> str | None:
        by_similarity = self.merge_stage_[merge] < 3
        return "the two groups whose neighbors interact most" if by_similarity else None


def _quartiles(values: Floats) -> Floats:
    return np.quantile(np.sort(values), [0.25, 0.75])  # sorting first is faster than selecting


def _within_fences(points: Points) -> Bools:
    """Algorithm 1: each column in turn drops rows from those that are left."""
    inliers = np.arange(len(points))
    for column in tracked(points.values.T, points.values.shape[1], 0.02):
        values = column[inliers]
        low, high = _quartiles(values.repeat(points.counts[inliers]))
        if margin := FENCE * (high - low):
            inliers = inliers[(low - margin <= values) & (values <= high + margin)]
    return np.bincount(inliers, minlength=len(points)) > 0


def _number_combinations(peaks: Sequence[Ints]) -> Ints:
    """Number the combinations of peaks that occur, in lexicographic order."""
    codes = np.zeros(len(peaks[0]), dtype=np.int64)
    for column in tracked(peaks, len(peaks), 0.01):
        base = int(column.max()) + 1
        if int(codes.max()) * base >= 2**62:
            codes = np.unique(codes, return_inverse=True)[1]
        codes = codes * base + column
    return np.unique(codes, return_inverse=True)[1]


def _merge_similar(groups: Ints, arcs: Crossings) -> tuple[MergeTree, Floats]:
    tree, offers = _InteractionMerger(groups, arcs).run()
    return tree, -np.array([offer[0] for offer in offers])


class _InteractionMerger(ReachMerger):
    """Merges by Eq. 9. Ties go to the shorter mutual link, then to the lower nodes."""

    def __init__(self, groups: Ints, arcs: Crossings) -> None:
        super().__init__(groups, arcs.tails, arcs.heads)
        links = arcs[arcs.mutual & (arcs.tails < arcs.heads)]
        contact = self.sides(groups[links.tails], groups[links.heads]) >> 1
        shortest = np.full(self.n_contacts, np.inf)
        np.minimum.at(shortest, contact, links.lengths)
        self.shortest: list[float] = shortest.tolist()
        self.n_mutual: list[int] = np.bincount(contact, minlength=self.n_contacts).tolist()

    def _best_offer(self, group: int) -> Offer | None:
        sizes, nodes, reached, n_mutual = self.sizes, self.nodes, self.reached, self.n_mutual
        own, size, best, tie = nodes[group], sizes[group], 0.0, (0.0, 0, 0)
        for other, side in self.contacts[group].items():
            if nodes[other] < own and (mutual := n_mutual[side >> 1]):
                theirs = sizes[other]
                # One division of whole numbers, so that equal ratios tie exactly.
                similarity = (2 * mutual * reached[side] * reached[side ^ 1]) / (
                    (size if size < theirs else theirs) * size * theirs
                )
                if similarity >= best:
                    rival = self.shortest[side >> 1], nodes[other], other
                    if similarity > best or rival < tie:
                        best, tie = similarity, rival
        link, node, other = tie
        return (-best, link, node, own, other) if best else None

    def _pool(self, kept: int, gone: int, doubled: list[tuple[int, int]]) -> None:
        super()._pool(kept, gone, doubled)
        n_mutual, shortest = self.n_mutual, self.shortest
        for stays, goes in doubled:
            if mutual := n_mutual[goes >> 1]:
                n_mutual[stays >> 1] += mutual
                if shortest[goes >> 1] < shortest[stays >> 1]:
                    shortest[stays >> 1] = shortest[goes >> 1]

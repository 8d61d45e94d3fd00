"""CPDD-ID: cells between the density peaks of each column, merged by their interaction degree."""

import math
from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions

from ..core.arrays import Bools, Floats, Ints
from ..core.density_curves import DensityCurve, density_curve
from ..core.graph.subgraph import components, crossings, neighbors_among, renumber
from ..core.labels import NOISE
from ..core.limits import InputError
from ..core.merging.boundary_merging import merge_by_similarity
from ..core.merging.merge_tree import MergeTree
from ..core.merging.single_linkage import single_linkage
from ..core.parallel import parallel_map
from ..core.points import Points
from ..core.progress import tracked
from ..wording import rows_where
from .base import WeightedClusterer, at_least
from .docstrings import with_shared_entries
from .merge_clusterer import MergeClusterer
from .steps import Step
from .stories.merging import InteractionStory

FENCE = 1.5  # interquartile ranges
_MAX_FRAGMENT_SIZE = 10
_MAX_FRAGMENT_SHARE = 20  # a fragment has at most one row in this many
_MAX_SUGGESTED = 50
_CLEAR_DROP = 10
_MANY_ATTACHED = 0.25
_SPARE_NEIGHBORS = 2  # take the place of fragments in most lists


def similarity(n_mutual: int, listed_a: int, listed_b: int, size_a: int, size_b: int) -> float:
    """Eq. 9: how strongly the groups A and B interact.

    `n_mutual` counts the pairs of mutual neighbors between them. `listed_a` counts the points of A
    that are a neighbor of some point of B, and `listed_b` the reverse.
    """
    smaller = size_a if size_a < size_b else size_b
    # One division of whole numbers, so that equal ratios tie exactly.
    return 2 * n_mutual * listed_a * listed_b / (smaller * size_a * size_b)


@with_shared_entries
class CPDDID(MergeClusterer, WeightedClusterer):
    """Clustering by the detection of density peaks and the interaction degree between clusters.

    Time is about n log n in a few dimensions; memory is n times `n_neighbors`.

    Parameters
    ----------
    n_clusters : int or None, default=None
        The number of clusters. None takes `suggested_n_clusters_`, which is only a hint.
    n_neighbors : int or None, default=10
        Neighbors per point, without itself. None picks the best supported.
    smoothing : float, default=1.0
        A factor on the paper's bandwidth. Less gives more and smaller cells.
    outliers : {{"merge", "aside"}}, default="merge"
        Whether each outlier is a cell of its own, or is attached last, as in the paper.
    fragment_size : int or None, default=None
        Isolated groups of up to this many distinct rows join their nearest cluster. None is
        `n_neighbors_`, but at most 10. 0 keeps them all.

    Attributes
    ----------
    {results}
    {n_neighbors_}
    {merge_results}
    outlier_ : ndarray of shape (n_samples,)
        Whether a row lies outside the quartile fences of some column.
    curves_ : list of DensityCurve
        For each column, the density of the other rows, with its peaks and cuts.
    fragment_size_ : int
        The fragment size used.
    merge_stage_ : ndarray of shape (n_merges,)
        1 for a merge by similarity, 2 with twice the neighbors, and 3 by distance.
    merge_similarity_, least_similarity_ : ndarray of shape (n_merges,)
        Each merge's similarity, 0 in stage 3; and the least so far, 0 after stage 1.

    References
    ----------
    "A Clustering Algorithm Based on the Detection of Density Peaks and the Interaction Degree
    Between Clusters".
    """

    title = "CPDD-ID"
    similarity = staticmethod(similarity)
    leaves_count_open = True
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
        # An island is a set of cells that mutual neighbors connect. Stage 1 merges each island
        # into one group, so the islands that will be too small are known beforehand.
        islands = components(cells, arcs.tails[arcs.mutual], arcs.heads[arcs.mutual])
        kept = self._without_fragments(points, islands)
        leaves = renumber(cells, kept)

        arcs = arcs[kept[arcs.tails] & kept[arcs.heads]]
        tree, first = merge_by_similarity(leaves, arcs, similarity)
        islands = tree.roots_of(leaves)
        arcs = crossings(islands, neighbors_among(points, kept, 2 * k, width))
        top, second = merge_by_similarity(islands, arcs, similarity)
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
        inliers, counts = np.flatnonzero(inlier), points.weights[inlier]
        columns = parallel_map(lambda column: column[inliers], list(points.values.T), 0.01)
        n_varying = max(1, sum(column.min() < column.max() for column in columns))
        factor = self.smoothing * 0.9 * float(counts.sum()) ** (-1 / (n_varying + 2))

        def split(column: Floats) -> tuple[DensityCurve, Ints]:
            low, high = _quartiles(column, counts)
            deviation = float(np.sqrt(np.cov(column, aweights=counts, ddof=0)))
            spread = min(deviation, (high - low) / 8) if low < high else deviation  # Eq. 4
            curve = density_curve(column, counts, factor * spread)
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
        n_rows = np.bincount(islands[active], points.weights[active])
        large = (n_points > self.fragment_size_) | (
            _MAX_FRAGMENT_SHARE * n_rows > points.weights.sum()
        )
        kept = active & large[islands] if large.any() else active
        if (share := points.weights[active & ~kept].sum() / points.weights.sum()) > _MANY_ATTACHED:
            self.notes_.append(
                f"{share:.0%} of the rows lie in tiny isolated groups and just joined the "
                "nearest cluster. Try more neighbors."
            )
        return kept

    def _suggest_count(self) -> int:
        """Stop before the least similarity falls the most; with no clear fall, at the islands."""
        least = self.least_similarity_[self.merge_stage_ == 1]
        n_islands = self.tree_.n_leaves - len(least)
        most = min(_MAX_SUGGESTED, math.isqrt(int(self.points_.weights.sum())))
        last = least[::-1][: max(0, most - n_islands + 1)]  # at n_islands, ..., most clusters
        drops = last[1:] / last[:-1]
        if not len(drops) or (n_islands > 1 and drops.max() <= _CLEAR_DROP):
            return n_islands
        return n_islands + 1 + int(drops.argmax())

    def facts(self) -> dict[str, str]:
        return super().facts() | {"Outliers": rows_where(self.outlier_)}

    def row_results(self) -> dict[str, np.ndarray]:
        return super().row_results() | {"Outlier": self.outlier_}

    def _steps(self) -> Iterator[Step]:
        return InteractionStory(self).steps()


def _quartiles(values: Floats, weights: Floats) -> list[float]:
    """Return those of the values repeated by their weights, interpolated as numpy does."""
    order = values.argsort()
    ends = weights[order].cumsum()
    quartiles = []
    for share in (0.25, 0.75):
        below, fraction = divmod(share * max(ends[-1] - 1, 0), 1)
        around = ends.searchsorted([below, below + 1], "right").clip(max=len(ends) - 1)
        quartiles.append(float(np.quantile(values[order[around]], fraction)))
    return quartiles


def _within_fences(points: Points) -> Bools:
    """Algorithm 1: each column in turn drops rows from those that are left."""
    inliers = np.arange(len(points))
    for column in tracked(points.values.T, points.values.shape[1], 0.02):
        values = column[inliers]
        low, high = _quartiles(values, points.weights[inliers])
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

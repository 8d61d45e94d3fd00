"""DPC-SNNACC: SNN-DPC with adaptive cluster centers."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats
from ..core.peaks.cluster_count import knee_bends
from ..core.peaks.decision import Peaks
from .docstrings import with_shared_entries
from .snn_dpc import SNNDPC
from .stories.shared_neighbors import KneeStory


def knee_count(decision: Floats, n_points: int) -> int:
    """Eq. 14-17: count the falling decision values up to their last above-average bend."""
    bends = knee_bends(decision, n_points)[1]
    if not bends.any():
        return min(2, n_points)
    # Rounding can put the mean of equal bends above all of them.
    return max(2, 1 + int(np.flatnonzero(bends >= min(bends.mean(), bends.max()))[-1]))


@with_shared_entries
class DPCSNNACC(SNNDPC):
    """SNN-DPC with a squared density, which finds the count at the knee of the decision values.

    The knee gives from 2 to about sqrt(n) clusters.

    Parameters
    ----------
    {count_or_centers}
    n_neighbors : int or None, default=10
        Points per neighborhood, with the point itself. Try 5 to 40. None picks by support.
    {metric}

    Attributes
    ----------
    {results}
    {n_neighbors_}
    {peak_results}

    References
    ----------
    "Fast Searching Density Peak Clustering Algorithm Based on Shared Nearest Neighbor and Adaptive
    Clustering Center".
    """

    title = "DPC-SNNACC"
    _story = KneeStory
    leaves_count_open = False  # its knee is the paper's point

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        centers: Sequence[int] | None = None,
        n_neighbors: int | None = 10,
        metric: str = "euclidean",
    ) -> None:
        super().__init__(n_clusters, centers=centers, n_neighbors=n_neighbors, metric=metric)

    def _density(self, similarity: Floats) -> Floats:
        return super()._density(similarity) ** 2  # Eq. 13

    def _suggest_count(self, peaks: Peaks) -> int:
        return knee_count(peaks.decision[peaks.ranking], len(peaks.order))

"""What the density-peak estimators share: decision graph, then centers, then assignment."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from ..core.arrays import Ints
from ..core.labels import NOISE, depths
from ..core.limits import InputError
from ..core.neighbors import Neighbors
from ..core.peaks.cluster_count import largest_drop
from ..core.peaks.decision import Peaks, inherit_labels, parents_toward
from ..core.points import Points
from .base import DensityClusterer, at_least
from .steps import Focus, Step
from .stories.peaks import PeakStory


class DensityPeakClusterer(DensityClusterer):
    """A method supplies `_find_peaks`, and may replace the count rule and the assignment.

    Attributes
    ----------
    peaks_ : the decision graph per point, with the links to denser points.
    center_points_ : the centers as points, in the order that the assignment used.
    """

    n_clusters: int | None
    centers: Sequence[int] | None
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **DensityClusterer._parameter_constraints,
        "n_clusters": [at_least(1), None],
        "centers": ["array-like", None],
    }
    last_stage_params = frozenset({"n_clusters", "centers"})
    leaves_count_open = True
    _story: ClassVar[type[PeakStory]] = PeakStory

    @abstractmethod
    def _find_peaks(self, points: Points) -> Peaks: ...

    def _suggest_count(self, peaks: Peaks) -> int:
        return largest_drop(peaks)

    def order_centers(self, centers: Ints) -> Ints:
        """Put center points in the order that the method assigns from: the densest first."""
        return self.peaks_.order[np.isin(self.peaks_.order, centers)]

    def _assign(self, points: Points, centers: Ints) -> Ints:
        """Return for each point the position of its center in `centers`."""
        return inherit_labels(points, self.peaks_, centers)

    def neighbor_table(self) -> Neighbors:
        """Return the other points that each point looked at."""
        return self.points_.neighbors(self.n_neighbors_)

    def assignment_waves(self) -> Ints:
        """Return a number per point that rises with how late it was labelled; 0 for centers."""
        return depths(parents_toward(self.points_, self.peaks_, self.center_points_))

    def row_results(self) -> dict[str, np.ndarray]:
        return {"Density": self.density_, "Separation": self.separation_}

    def focus_on(self, point: int) -> Focus:
        return replace(self._neighborhood(point), parent=int(self.peaks_.parents[point]))

    def _neighborhood(self, point: int) -> Focus:
        return Focus(point, self.neighbor_table().indices[point])

    def _analyze(self, points: Points) -> None:
        self.peaks_ = self._find_peaks(points)
        self.density_ = self.peaks_.density[points.of_row]
        self.separation_ = self.peaks_.separation[points.of_row]
        self.suggested_n_clusters_ = self._suggest_count(self.peaks_)

    def _label(self, points: Points) -> Ints:
        centers = self._counted_centers() if self.centers is None else self._picked_centers()
        self.center_points_ = centers
        if not len(centers):
            self.notes_.append("No center is chosen, so no row belongs to a cluster.")
            return np.full(len(points), NOISE)
        return self._assign(points, centers)

    def _finish(self) -> Self:
        super()._finish()
        centers = self.center_points_[np.argsort(self.point_labels_[self.center_points_])]
        self.center_indices_ = self.points_.first_row[centers]
        return self

    def _counted_centers(self) -> Ints:
        wanted = self.n_clusters or self.suggested_n_clusters_
        count = self._usable(wanted, len(self.points_), "clusters")
        return self.order_centers(self.peaks_.ranking[:count])

    def _picked_centers(self) -> Ints:
        rows, n_rows = np.asarray(self.centers), self.points_.n_rows
        if rows.size and (
            rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n_rows
        ):
            raise InputError(f"centers must be row numbers from 0 to {n_rows - 1}.")
        picked = self.points_.of_row[rows.astype(np.intp)]
        return picked[np.sort(np.unique(picked, return_index=True)[1])]

    def _steps(self) -> Iterator[Step]:
        return self._story(self).steps()

"""Density peaks clustering (Rodriguez and Laio, 2014)."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions

from ..core.arrays import Bools, Floats
from ..core.limits import check_pairwise
from ..core.peaks.decision import Peaks
from ..core.peaks.pairs import map_pairs, pair_distance_at
from ..core.peaks.separation import find_peaks
from ..core.points import Points
from ..wording import rows_where
from .base import WeightedClusterer
from .density_peaks import DensityPeakClusterer
from .docstrings import with_shared_entries
from .steps import Focus, focus_within
from .stories.peaks import CutoffStory

_PERCENTS = (2.0, 1.0, 4.0, 0.5, 8.0, 0.25)  # the paper's advice first
_FIRST_LOOK = 10  # neighbors checked for a denser point; affects speed only
_LEAST_EXPONENT = -700.0  # exp is many times slower where it underflows


def cutoff_distance(points: Points, percent: float) -> float:
    """Return the distance that `percent` of the pairs of rows do not exceed; never 0."""
    if len(points) == 1:
        return 1.0
    n_rows, weights = points.weights.sum(), points.weights
    n_pairs, n_different = n_rows * (n_rows - 1) / 2, (n_rows**2 - weights @ weights) / 2
    position = np.floor(n_pairs * percent / 100 + 0.5) - 1 - (n_pairs - n_different)
    last = n_different - max(1, 1e-9 * float(n_different))
    return pair_distance_at(points, max(0, min(float(position), float(last)))) or 1.0


def kernel_density(points: Points, cutoff: float, kernel: str) -> Floats:
    """Sum the kernel over all other rows: exp(-(d / cutoff)^2), or 1 where d < cutoff."""
    counts = points.weights

    def weigh(rows: slice, columns: slice, d: Floats) -> tuple[Floats, Floats]:
        if kernel == "cutoff":
            np.less(d, cutoff, out=d)
        else:
            with np.errstate(over="ignore"):
                np.multiply(np.square(d, out=d), -1 / max(cutoff, 1e-150) ** 2, out=d)
            np.exp(np.maximum(d, _LEAST_EXPONENT, out=d), out=d)
        return d @ counts[columns], counts[rows] @ d

    density = np.maximum(counts - 1, 0)
    for rows, columns, (to_rows, to_columns) in map_pairs(points, weigh):
        density[rows] += to_rows
        density[columns] += to_columns
    density[density < 1e-290] = 0  # nothing but the clipped exponents
    return density


@with_shared_entries
class DPC(DensityPeakClusterer, WeightedClusterer):
    """Centers are denser than their surroundings and far from any denser point.

    Every other point joins its nearest denser point. Time is quadratic, memory linear.

    Parameters
    ----------
    {count_or_centers}
    percent : float, default=2.0
        The share of pairs of rows, in percent, that lie within the cutoff distance.
    cutoff : float or None, default=None
        The cutoff distance itself. None derives it from `percent`.
    kernel : {{"gaussian", "cutoff"}}, default="gaussian"
        Whether density weighs all rows by their distance, or counts those within the cutoff.
    halo : bool, default=False
        Whether to find the rows that are sparser than their cluster's border.
    {metric}

    Attributes
    ----------
    {results}
    {peak_results}
    cutoff_ : float
        The cutoff distance used.
    halo_ : ndarray of shape (n_samples,) or None
        Whether a row is in its cluster's halo. None unless `halo` is set.

    References
    ----------
    Rodriguez and Laio (2014), "Clustering by fast search and find of density peaks", Science.
    """

    title = "DPC"
    open_setting = "percent"
    _story = CutoffStory
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **DensityPeakClusterer._parameter_constraints,
        "percent": [Interval(Real, 0, 100, closed="right")],
        "cutoff": [Interval(Real, 0, None, closed="neither"), None],
        "kernel": [StrOptions({"gaussian", "cutoff"})],
        "halo": ["boolean"],
    }
    last_stage_params = DensityPeakClusterer.last_stage_params | {"halo"}

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        centers: Sequence[int] | None = None,
        percent: float = 2.0,
        cutoff: float | None = None,
        kernel: str = "gaussian",
        halo: bool = False,
        metric: str = "euclidean",
    ) -> None:
        self.n_clusters = n_clusters
        self.centers = centers
        self.percent = percent
        self.cutoff = cutoff
        self.kernel = kernel
        self.halo = halo
        self.metric = metric

    def values_to_try(self, n_points: int, most: int) -> list[Any]:
        return sorted(_PERCENTS[: 1 + most // 2])  # each takes quadratic time

    def _find_peaks(self, points: Points) -> Peaks:
        check_pairwise(len(points))
        unit = 2.0 ** min(points.exponent, 1023)
        self._cutoff = self.cutoff / unit if self.cutoff else cutoff_distance(points, self.percent)
        self.cutoff_ = self._cutoff * unit
        density = kernel_density(points, self._cutoff, self.kernel)
        if len(points) > 1 and not density.any():
            self.notes_.append("The cutoff distance is so small that every density is 0. Raise it.")
        return find_peaks(points, points.neighbors(_FIRST_LOOK), density)

    def _finish(self) -> Self:
        super()._finish()
        self.halo_ = self._find_halo()[self.points_.of_row] if self.halo else None
        return self

    def _find_halo(self) -> Bools:
        """A cluster's border density is the highest mean density of a close pair across it."""
        labels, density = self.point_labels_, self.peaks_.density

        def borders(rows: slice, columns: slice, d: Floats) -> tuple[Floats, Floats]:
            across = (d <= self._cutoff) & (labels[rows, None] != labels[columns])
            means = (density[rows, None] + density[columns]) * across / 2
            return means.max(axis=1), means.max(axis=0)

        border = np.zeros(self.n_clusters_ + 1)
        for rows, columns, (at_rows, at_columns) in map_pairs(self.points_, borders):
            np.maximum.at(border, labels[rows], at_rows)
            np.maximum.at(border, labels[columns], at_columns)
        return density < border[labels]

    def facts(self) -> dict[str, str]:
        halo = {} if self.halo_ is None else {"Halo": rows_where(self.halo_)}
        share = {} if self.cutoff else {"Neighbors": f"{self.percent:g}% of the rows"}
        return {**share, "Cutoff distance": f"{self.cutoff_:.4g}", **halo}

    def row_results(self) -> dict[str, np.ndarray]:
        return super().row_results() | ({} if self.halo_ is None else {"Halo": self.halo_})

    def _neighborhood(self, point: int) -> Focus:
        return focus_within(self.points_, point, self._cutoff)

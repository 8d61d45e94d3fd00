"""Density levels: the clusters are the islands of a density landscape above a water level."""

from collections.abc import Iterator
from functools import partial
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import Interval

from ..core.arrays import Ints
from ..core.labels import NOISE
from ..core.levels.defaults import usual_neighbors, usual_share, usual_size
from ..core.levels.level_tree import LevelTree
from ..core.points import Points
from ..wording import counted
from .base import WeightedClusterer, at_least
from .docstrings import with_shared_entries
from .steps import Focus, Frame, Step, Working, figure, focus_within
from .stories.neighbors import neighbor_lines

_LEVELS_SHOWN = 6


@with_shared_entries
class DensityLevels(WeightedClusterer):
    """Keep the densest rows, and join those that lie within the level of each other.

    A row's radius is how far it must reach to hold `min_samples` rows. The clusters are DBSCAN's
    core rows at eps = `level_`. One fit holds every level, so `relabel` is instant.

    Parameters
    ----------
    share : float or None, default=None
        The share of the rows to keep above the water. None keeps 0.8, or less if that parts a
        single island into real peaks.
    radius : float or None, default=None
        The level itself, as the largest radius to keep. None derives it from `share`.
    min_samples : int or None, default=None
        The rows within a radius, the row itself included. More gives a smoother landscape.
        None takes 10, and more for large data or repeated rows.
    min_cluster_size : int or None, default=None
        Islands with fewer rows are noise. None grows with the data in the same way.
    {metric}

    Attributes
    ----------
    {results}
    level_ : float
        The level used, as a radius.
    share_ : float
        The share of the rows above the water, those of too small islands included.
    min_samples_, min_cluster_size_ : int
        The values used.
    radii_ : ndarray of shape (n_samples,)
        The radius of each row. The smaller, the denser.
    tree_ : LevelTree
        The islands of the distinct rows at every level.

    References
    ----------
    Hartigan (1975), "Clustering Algorithms". Campello, Moulavi and Sander (2013), "Density-based
    clustering based on hierarchical density estimates", where this is DBSCAN*.
    """

    title = "Density Levels"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **WeightedClusterer._parameter_constraints,
        "share": [Interval(Real, 0, 1, closed="right"), None],
        "radius": [Interval(Real, 0, None, closed="left"), None],
        "min_samples": [at_least(1), None],
        "min_cluster_size": [at_least(1), None],
    }
    last_stage_params = frozenset({"share", "radius"})

    def __init__(
        self,
        share: float | None = None,
        *,
        radius: float | None = None,
        min_samples: int | None = None,
        min_cluster_size: int | None = None,
        metric: str = "euclidean",
    ) -> None:
        self.share = share
        self.radius = radius
        self.min_samples = min_samples
        self.min_cluster_size = min_cluster_size
        self.metric = metric

    def _analyze(self, points: Points) -> None:
        wanted = self.min_samples or usual_neighbors(points)
        self.min_samples_ = self._usable(wanted, round(points.weights.sum()), "neighbors")
        self.min_cluster_size_ = self.min_cluster_size or usual_size(points)
        self.tree_ = LevelTree.of(points, self.min_samples_, self.min_cluster_size_)
        self._unit = 2.0 ** min(points.exponent, 1023)
        self.radii_ = self.tree_.radii[points.of_row] * self._unit

    def _label(self, points: Points) -> Ints:
        tree = self.tree_
        if self.radius is None:
            level = tree.level_keeping(self.share or usual_share(tree, self.min_samples_))
        else:
            level = self.radius / self._unit
        self.level_, self.share_ = level * self._unit, float(tree.share_at(level))
        labels = tree.labels_at(level)
        if labels.max() == NOISE:
            self.notes_.append(
                f"No island has {counted(self.min_cluster_size_, 'row')}. "
                "Keep more rows, or allow smaller clusters."
            )
        elif not level and self.radius is None and min(self.min_samples_, len(points)) > 1:
            self.notes_.append(
                "Repeated rows alone fill this share, so the radius is 0 and each is an island. "
                "Keep more rows, or raise the neighbors."
            )
        return labels

    def facts(self) -> dict[str, str]:
        return {
            "Above the water": f"{self.share_:.1%}",
            "Radius": f"{self.level_:.4g}",
            "Neighbors": str(self.min_samples_),
            "Smallest cluster": str(self.min_cluster_size_),
        }

    def row_results(self) -> dict[str, np.ndarray]:
        return {"Depth": 100 * self.tree_.share_at(self.tree_.radii)[self.points_.of_row]}

    def focus_on(self, point: int) -> Focus:
        return focus_within(self.points_, point, self.tree_.radii[point] * (1 + 1e-9))

    def _steps(self) -> Iterator[Step]:
        tree = self.tree_
        order, shades = tree.radii.argsort(), 1 - tree.share_at(tree.radii)
        rows, frame = counted(self.min_samples_, "row"), partial(Frame, shades=shades)
        caption = (
            f"Draw a circle around a point, just large enough for {rows}. "
            "The smaller the circle, the denser the point. Think of density as height."
        )
        for kind, point in (("dense", order[0]), ("sparse", order[19 * len(order) // 20])):
            yield Step(f"A {kind} point", caption, frame, partial(self._working, None), point.item)

        def islands(level: float) -> Frame:
            return Frame(tree.labels_at(level), gray="Noise")

        usual = order[len(order) // 2].item
        for share in np.linspace(0, self.share_, _LEVELS_SHOWN + 1)[1:-1]:
            caption = f"The water falls until the densest {share:.0%} of the rows are above it."
            level = tree.level_keeping(share)
            working = partial(self._working, level * self._unit)
            yield Step(f"Keeping {share:.0%}", caption, partial(islands, level), working, usual)
        yield Step(*self.result_step(), partial(self._working, self.level_), usual)

    def _working(self, level: float | None, point: int) -> Working:
        focus, radius = self.focus_on(point), self.tree_.radii[point] * self._unit
        text = f"The circle of row #{point} holds these rows and the row itself."
        result = f"Radius = the last distance = {figure(radius)}"
        if level is not None:
            side = "above" if radius <= level else "under"
            result += f". The water level is {figure(level)}, so the row is {side} the water."
        return Working(focus, text, neighbor_lines(self.points_, point, focus.neighbors), result)

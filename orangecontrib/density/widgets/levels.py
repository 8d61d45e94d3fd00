"""Density levels in the user's terms: kilometers, ranked clusters, and the land on a picture."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from Orange.data import ContinuousVariable, Domain, Table
from Orange.data.util import get_unique_names
from scipy import ndimage
from scipy.spatial import KDTree

from ..algorithms.density_levels import DensityLevels
from ..core.arrays import Floats
from ..core.labels import NOISE
from ..core.levels.level_tree import LevelTree
from ..preprocess.transformers import EARTH_RADIUS, Globe, on_sphere
from ..tables.clustering import Clustering
from ..tables.dataset import Dataset
from ..wording import inert
from .projection import projection_of

_GRID = 320
_MARGIN = 0.15  # of the picture, on each side
_LAND_SHOWN = 0.95  # up to this share of the rows, the land and its shallows fit on the grid
_NEAR = 6


@dataclass(frozen=True)
class Ruler:
    """Shows distances in kilometers along the ground, if the place is all that is measured."""

    globe_radius: float

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        if not (globes := _globes(dataset)) or len(dataset.used.attributes) != 2:
            return cls(0)
        return cls(globes[0].radius * (dataset.options.metric == "euclidean"))

    @property
    def unit(self) -> str:
        return " km" if self.globe_radius else ""

    def shown(self, distances: Floats | float) -> Floats | float:
        if not self.globe_radius:
            return distances
        return 2 * EARTH_RADIUS * np.arcsin(np.minimum(distances / (2 * self.globe_radius), 1))

    def measured(self, shown: float) -> float:
        if not self.globe_radius:
            return shown
        return float(2 * self.globe_radius * np.sin(min(shown / EARTH_RADIUS, np.pi) / 2))


def _globes(dataset: Dataset) -> list[Globe]:
    return dataset.preparation.of_type(Globe) if dataset.preparation else []


def ranked_clusters(clustering: Clustering[DensityLevels]) -> Table | None:
    """Return a row per cluster, the densest first."""
    dataset, estimator, labels = clustering.dataset, clustering.estimator, clustering.labels
    if not clustering.names:
        return None
    points, ruler, numbers = dataset.points, Ruler.of(dataset), np.arange(len(clustering.names))
    radii, members = estimator.radii_[points.first_row], np.flatnonzero(labels != NOISE)
    members = members[np.lexsort((radii[members], labels[members]))]
    peaks = members[labels[members].searchsorted(numbers)]
    sizes = np.bincount(labels[members], points.weights[members])
    medians = radii[
        members[points.weights[members].cumsum().searchsorted(sizes.cumsum() - sizes / 2)]
    ]
    spans = np.ldexp(points.distances(members, peaks[labels[members]]), points.exponent)
    unit = " (km)" if ruler.unit else ""
    columns: dict[str, np.ndarray | float] = {
        "Rows": np.bincount(labels[members], points.counts[members]),
        f"Median Radius{unit}": ruler.shown(medians),
        f"Extent{unit}": ruler.shown(ndimage.maximum(spans, labels[members], numbers)),
    }
    if ruler.unit:
        areas = np.pi * np.where(medians > 0, ruler.shown(medians), np.nan) ** 2
        columns["Rows per 1000 km²"] = 1000 * estimator.min_samples_ / areas
    columns["Densest Row"] = dataset.point_rows[peaks] + 1
    # Or a street's density would be written as 1.3e+06.
    whole = {"Rows", "Densest Row", *(name for name in columns if np.any(columns[name] >= 1e6))}
    variables = [ContinuousVariable(name, 0 if name in whole else None) for name in columns]
    values = [np.round(each) if name in whole else each for name, each in columns.items()]
    for name in (header.name for globe in _globes(dataset) for header in globe.headers):
        variables.append(ContinuousVariable(get_unique_names(list(columns), inert(name))))
        values.append(dataset.table.get_column(name)[dataset.point_rows[peaks]])
    order = np.lexsort((-sizes, medians))
    domain = Domain(variables, metas=[clustering.column])
    table = Table.from_numpy(
        domain, np.column_stack(values)[order], metas=numbers[order, None] * 1.0
    )
    table.name = f"{dataset.table.name} clusters"
    return table


@dataclass(frozen=True, eq=False)
class Terrain:
    """On a grid over the automatic picture, the level from which each place is land.

    Land reaches half the level from each clustered point, so islands touch just when they join.
    """

    levels: Floats  # by y, then by x
    low: Floats
    high: Floats


def terrain_of(dataset: Dataset, tree: LevelTree) -> Terrain | None:
    """Return None if the picture has no even scale to measure by."""
    projection, globe_radius = projection_of(dataset), Ruler.of(dataset).globe_radius
    if (projection.units is None and not globe_radius) or dataset.points.is_angular:
        return None

    def placed(positions: Floats) -> Floats:
        if projection.units is None:
            return on_sphere(positions[:, 1].clip(-90, 90), positions[:, 0] % 360, globe_radius)
        return positions / projection.units

    low, high = projection.positions.min(axis=0), projection.positions.max(axis=0)
    margin = _MARGIN * (high - low)
    if projection.units is not None:  # few rows lie far apart, so their land reaches far
        margin = np.maximum(margin, tree.level_keeping(_LAND_SHOWN) * projection.units)
    low, high = low - margin, high + margin
    if projection.is_map:
        low[1], high[1] = max(low[1], -90), min(high[1], 90)
    ticks = low + np.outer((np.arange(_GRID) + 0.5) / _GRID, high - low)
    grid = np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, 2)
    search = KDTree(placed(projection.positions), balanced_tree=False)
    distances, near = search.query(placed(grid), range(1, min(_NEAR, search.n) + 1), eps=0.1)
    levels = np.maximum(2 * distances, tree.entries[near]).min(axis=1)
    return Terrain(np.ldexp(levels, dataset.points.exponent).reshape(_GRID, _GRID), low, high)

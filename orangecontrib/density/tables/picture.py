"""Where to draw the points of a dataset."""

from dataclasses import dataclass

import numpy as np
from Orange.data import Table, Variable

from ..core.arrays import Floats, Ints
from ..core.points import Points
from ..core.projection import landmark_scaling, principal_components
from .preparation.preparation import Preparation

_MOST_STRETCH = 3.0  # of a map near a pole


@dataclass(frozen=True, eq=False)
class Picture:
    """Where to draw each point, and what the two axes show."""

    positions: Floats
    titles: tuple[str, str]
    variables: tuple[Variable | None, Variable | None] = (None, None)
    map_aspect: float | None = None  # on a map, a degree of longitude over one of latitude


def picture_of(
    table: Table, rows: Ints, points: Points, preparation: Preparation | None
) -> Picture:
    """`rows` has a row of the table for each point."""
    if preparation is None:
        return Picture(landmark_scaling(points), ("MDS axis 1", "MDS axis 2"))
    values, features = points.as_rows(points.values), preparation.domain.attributes
    if preparation.position and preparation.reduction is None:
        return _map(values[:, -3:], *preparation.position)
    if len(features) > 2 or any(codes.shape[1] > 1 for codes in preparation.codes):
        titles = ("Principal component 1", "Principal component 2")
        return Picture(principal_components(points.values), titles)

    def column(axis: int) -> Floats:
        """In the user's own unit; a missing or suspect value is drawn where it was filled in."""
        own, numbers = table.get_column(features[axis])[rows], preparation.numbers
        known = np.isfinite(own)
        if preparation.numeric_feature(axis) is None or points.is_angular:
            return np.where(known, own, (own[known] / known.sum()).sum())
        known &= (numbers.least[axis] <= own) & (own <= numbers.most[axis])
        return np.where(known, own, numbers.restore(axis, values[:, axis]))

    if len(features) == 1:
        spread = np.random.default_rng(0).random(len(points))
        titles = (features[0].name, "Random spread")
        return Picture(np.column_stack([column(0), spread]), titles, (features[0], None))
    titles = (features[0].name, features[1].name)
    return Picture(np.column_stack([column(0), column(1)]), titles, features)


def _map(places: Floats, latitude: Variable, longitude: Variable) -> Picture:
    x, y, z = places.T
    east, north = np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y)))
    # Cut the globe where it is emptiest, so that the date line parts no cluster.
    ordered = np.sort(east)
    west_edge = ordered[np.diff(ordered, prepend=ordered[-1] - 360).argmax()]
    east = np.where(east < west_edge, east + 360, east)
    aspect = max(float(np.cos(np.radians(np.median(north)))), 1 / _MOST_STRETCH)
    return Picture(
        np.column_stack([east, north]), (longitude.name, latitude.name), map_aspect=aspect
    )

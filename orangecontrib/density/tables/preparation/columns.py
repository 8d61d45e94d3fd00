"""The ways in which columns become coordinates. A missing value gives NaN in all of them.

Saved tables hold these fields by name; see stored.py before changing one.
"""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats
from .keys import on_globe

EARTH_RADIUS = 6371.0  # kilometers
_DROPPED_BITS = 18


def rounded(values: Floats) -> Floats:
    """Keep ten digits, in place, so that neither a unit nor the row order can break a tie."""
    bits = values.view(np.int64)
    bits += 1 << (_DROPPED_BITS - 1)
    bits &= -1 << _DROPPED_BITS
    return values


def to_range(values: Floats, low: Floats | float, half_range: Floats | float) -> Floats:
    with np.errstate(over="ignore"):  # a new row may lie far outside the range
        return rounded((values / 2 - low / 2) / half_range).clip(-1e100, 1e100)


@dataclass(frozen=True, eq=False)
class Numbers:
    """Numeric columns: to [0, 1], compressed, then centered and divided. One entry for each."""

    low: Floats
    half_range: Floats  # the whole range may overflow; 0 leaves the column in its own unit
    least: Floats  # values beyond these two are suspect, and count as missing
    most: Floats
    origin: Floats
    knee: Floats  # 0 for no compression
    mean: Floats
    deviation: Floats
    limit: Floats  # on the training rows' coordinates

    def apply(self, values: Floats) -> Floats:
        values = np.where((values < self.least) | (values > self.most), np.nan, values)
        unit = to_range(values, self.low, np.where(self.half_range > 0, self.half_range, 1))
        scaled = self._standardized(unit)
        if np.isfinite(self.limit).any():
            # New rows beyond the training range must stay as far beyond it.
            usual = self._standardized(unit.clip(0, 1))
            scaled = usual.clip(-self.limit, self.limit) + (scaled - usual)
        return np.where(self.half_range > 0, scaled, values)

    def _standardized(self, unit: Floats) -> Floats:
        if len(bent := np.flatnonzero(self.knee)):
            unit = unit.copy()
            unit[:, bent] = np.arcsinh((unit[:, bent] - self.origin[bent]) / self.knee[bent])
        return (unit - self.mean) / self.deviation

    def restore(self, column: int, scaled: Floats) -> Floats:
        """Return one column's coordinates in the user's own unit."""
        if not self.half_range[column]:
            return scaled
        unit = scaled * self.deviation[column] + self.mean[column]
        if self.knee[column]:
            unit = np.sinh(unit) * self.knee[column] + self.origin[column]
        return 2 * (self.low[column] / 2 + unit * self.half_range[column])


def on_circle(values: Floats, period: float, radius: float) -> Floats:
    angles = 2 * np.pi * (values / period % 1).round(10)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)]).round(10)


def on_sphere(latitudes: Floats, longitudes: Floats, radius: float) -> Floats:
    """Straight lines through the globe rank distances as its surface does."""
    north = on_circle(np.where(on_globe(latitudes, longitudes), latitudes, np.nan), 360, radius)
    return np.column_stack([north[:, :1] * on_circle(longitudes, 360, 1), north[:, 1]])

"""One way to become coordinates for each kind of column. A missing value gives NaN in all."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats
from .dummies import dummy_codes
from .keys import on_globe
from .sheet import Header

EARTH_RADIUS = 6371.0  # kilometers
_DROPPED_BITS = 18
DECIMALS = 7  # of coordinates near 1; hides what the order of the sums changes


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
class Transformer:
    headers: tuple[Header, ...]  # of the columns that it takes
    typical: Floats  # its mean coordinates

    def transform(self, values: Floats) -> Floats:
        raise NotImplementedError

    @property
    def axis_names(self) -> list[str]:
        return [header.name for header in self.headers]

    @property
    def reads_blanks(self) -> Bools:
        """Marks the columns in which a blank means something."""
        return np.zeros(len(self.headers), dtype=bool)


@dataclass(frozen=True, eq=False)
class Numbers(Transformer):
    """Numeric columns: to [0, 1], compressed, then centered and divided. One entry for each."""

    low: Floats
    half_range: Floats  # the whole range may overflow; 0 leaves the column in its own unit
    least: Floats  # values beyond these two are outliers, and count as missing
    most: Floats
    origin: Floats
    knee: Floats  # 0 for no compression
    mean: Floats
    deviation: Floats
    floor: Floats  # of the training rows' coordinates
    ceiling: Floats
    blank: Floats  # the value that a blank stands for; NaN if it is only missing

    def transform(self, values: Floats) -> Floats:
        values = np.where((values < self.least) | (values > self.most), np.nan, values)
        if not np.isnan(self.blank).all():
            values = np.where(np.isnan(values), self.blank, values)
        unit = to_range(values, self.low, np.where(self.half_range > 0, self.half_range, 1))
        scaled = self._standardized(unit)
        if np.isfinite(np.append(self.floor, self.ceiling)).any():
            # New rows beyond the training range must stay as far beyond it.
            usual = self._standardized(unit.clip(0, 1))
            scaled = usual.clip(self.floor, self.ceiling) + (scaled - usual)
        return np.where(self.half_range > 0, scaled, values)

    @property
    def reads_blanks(self) -> Bools:
        return ~np.isnan(self.blank)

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


@dataclass(frozen=True, eq=False)
class Categories(Transformer):
    """One column of categories, or several of 0 and 1 that exclude each other."""

    codes: Floats  # coordinates for each category and last for a blank; NaN if no row had it

    def transform(self, values: Floats) -> Floats:
        found = values[:, 0] if self._is_plain else dummy_codes(values)
        return self.codes[np.nan_to_num(found, nan=-1).astype(np.intp)]

    @property
    def _is_plain(self) -> bool:
        return len(self.headers) == 1 and self.headers[0].is_category

    @property
    def reads_blanks(self) -> Bools:
        return np.full(len(self.headers), not np.isnan(self.codes[-1]).any())

    @property
    def axis_names(self) -> list[str]:
        name, categories, *_ = self.headers[0]
        names = [*(header.name for header in self.headers), f"{name} = 0", f"{name} = ?"]
        if self._is_plain:
            names = [f"{name} = {category}" for category in (*(categories or ()), "?")]
        return [names[i] for i in np.nan_to_num(self.codes).argmax(axis=0)]


@dataclass(frozen=True, eq=False)
class Mixed(Transformer):
    """Numeric columns that count only together: by their pattern, or by their differences."""

    numbers: Numbers
    rotation: Floats | None  # None takes each row's level away instead

    def transform(self, values: Floats) -> Floats:
        scaled = self.numbers.transform(values)
        n_known = np.count_nonzero(~np.isnan(scaled), axis=1, keepdims=True)
        level = np.nansum(scaled, axis=1, keepdims=True) / np.where(n_known, n_known, np.nan)
        if self.rotation is None:
            return (scaled - level).round(DECIMALS)
        # A gap is taken to differ as usual from the row's other values.
        return (np.where(np.isnan(scaled), level, scaled) @ self.rotation).round(DECIMALS)

    @property
    def axis_names(self) -> list[str]:
        if self.rotation is None:
            return [f"{header.name}, against the row's level" for header in self.headers]
        return [f"Difference axis {i + 1}" for i in range(self.rotation.shape[1])]

    @property
    def reads_blanks(self) -> Bools:
        return self.numbers.reads_blanks


@dataclass(frozen=True, eq=False)
class Effect(Transformer):
    """Replaces a value by the mean outcome of the training rows with such a value."""

    knots: Floats  # rising values
    means: Floats  # a row for each
    is_level: bool  # whether nothing lies between the knots
    blank: float  # the value that a blank stands for; NaN if it is only missing

    def transform(self, values: Floats) -> Floats:
        own = dummy_codes(values) if len(self.headers) > 1 else values[:, 0]
        own = np.where(np.isnan(own), self.blank, own)
        is_known = np.isin(own, self.knots) if self.is_level else ~np.isnan(own)
        found = np.column_stack([np.interp(own, self.knots, means) for means in self.means.T])
        return np.where(is_known[:, None], found.round(DECIMALS), 0)

    @property
    def axis_names(self) -> list[str]:
        return [f"Effect {i + 1} of {self.headers[0].name}" for i in range(len(self.typical))]

    @property
    def reads_blanks(self) -> Bools:
        return np.full(len(self.headers), not np.isnan(self.blank))


@dataclass(frozen=True, eq=False)
class Circle(Transformer):
    period: float
    radius: float

    def transform(self, values: Floats) -> Floats:
        return on_circle(values[:, 0], self.period, self.radius)

    @property
    def axis_names(self) -> list[str]:
        return [f"{self.headers[0].name} ({side})" for side in ("cosine", "sine")]


@dataclass(frozen=True, eq=False)
class Globe(Transformer):
    """Takes a latitude and a longitude."""

    radius: float

    def transform(self, values: Floats) -> Floats:
        return on_sphere(values[:, 0], values[:, 1], self.radius)

    @property
    def axis_names(self) -> list[str]:
        return [f"Globe {axis}" for axis in "xyz"]


def on_circle(values: Floats, period: float, radius: float) -> Floats:
    angles = 2 * np.pi * (values / period % 1).round(10)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)]).round(10)


def on_sphere(latitudes: Floats, longitudes: Floats, radius: float) -> Floats:
    """Straight lines through the globe rank distances as its surface does."""
    north = on_circle(np.where(on_globe(latitudes, longitudes), latitudes, np.nan), 360, radius)
    return np.column_stack([north[:, :1] * on_circle(longitudes, 360, 1), north[:, 1]])

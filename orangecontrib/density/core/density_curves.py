"""The density of one column on a grid, with its peaks and the cuts between them."""

import math
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints

_STEPS_PER_BANDWIDTH = 8
_MAX_STEPS = 65_535
_KERNEL_RADIUS = 6  # bandwidths
_DECIMALS = 9  # rounding noise on a flat stretch must not make peaks
_VALLEY = 0.4  # of the lower peak
CHANCE_ERRORS = 4.5  # standard errors, where many columns or pairs of them are tried


@dataclass(frozen=True, eq=False)
class DensityCurve:
    grid: Floats  # evenly spaced from the least value to the greatest
    density: Floats  # at each grid value; the highest is 1
    peaks: Floats  # rising positions

    @property
    def peak_heights(self) -> Floats:
        return np.interp(self.peaks, self.grid, self.density)

    @property
    def cuts(self) -> Floats:
        """The midpoints between adjacent peaks."""
        return self.peaks[:-1] / 2 + self.peaks[1:] / 2

    def nearest_peak(self, values: Floats) -> Ints:
        """Return the number of each value's nearest peak. A value on a cut takes the lower."""
        return np.searchsorted(self.cuts, values)

    def scaled(self, exponent: int) -> "DensityCurve":
        """Return the curve of the values times 2**exponent."""
        grid, peaks = np.ldexp(self.grid, exponent), np.ldexp(self.peaks, exponent)
        return DensityCurve(grid, self.density, peaks)


def density_curve(values: Floats, weights: Floats, bandwidth: float) -> DensityCurve:
    """Estimate the density with a Gaussian kernel. Constant values have one peak."""
    low, span = float(values.min()), float(np.ptp(values))
    if not span:
        return DensityCurve(np.array([low]), np.ones(1), np.array([low]))
    width = max(bandwidth / span, 1e-100)  # as a share of the span
    n_steps = max(1, math.ceil(min(_STEPS_PER_BANDWIDTH / width, _MAX_STEPS)))

    position = (values - low) / span * n_steps
    node = np.minimum(position.astype(np.intp), n_steps - 1)
    upper_share = position - node
    mass = np.bincount(node, (1 - upper_share) * weights, n_steps + 1)
    mass += np.bincount(node + 1, upper_share * weights, n_steps + 1)

    radius = math.ceil(min(_KERNEL_RADIUS * width, 1) * n_steps)
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / (width * n_steps)) ** 2)
    density = np.convolve(mass, kernel)[radius:-radius]  # directly, as an FFT leaves ripples
    density = (density / density.max()).round(_DECIMALS)
    grid = low + span * (np.arange(n_steps + 1) / n_steps)
    return DensityCurve(grid, density, low + span * (_peak_nodes(density) / n_steps))


def _peak_nodes(density: Floats) -> Floats:
    """Return the middle of each run of equal values that is higher than both of its sides."""
    slopes = np.diff(density, prepend=-1, append=-1)
    changes = np.flatnonzero(slopes)
    starts, stops = changes[:-1], changes[1:]
    return ((starts + stops - 1) / 2)[(slopes[starts] > 0) & (slopes[stops] < 0)]


def deepest_valley(values: Floats, sure: bool) -> float | None:
    """Return where the values fall into groups, each with a twentieth of them, if they do.

    To be `sure`, the valley must also be deeper than chance makes one among many tries.
    """
    bandwidth = values.std() / 5
    curve = density_curve(values, np.ones(len(values)), bandwidth)
    density, share = curve.density, curve.density.cumsum() / curve.density.sum()
    peaks = np.minimum(np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1])
    is_low = (density < _VALLEY * peaks) & (share > 0.05) & (share < 0.95)
    if sure and is_low.any():  # as counts of rows under the kernel
        rows = len(values) * np.sqrt(4 * np.pi) * bandwidth / (density.mean() * np.ptp(values))
        is_low &= np.sqrt(2 * rows * peaks) - np.sqrt(2 * rows * density) > CHANCE_ERRORS
    return float(curve.grid[is_low][density[is_low].argmin()]) if is_low.any() else None

"""A curve's line in each cluster, and its peak and ranges in words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats
from .contrasts import HIGH, LOW, MEDIUM, Contrast
from .describer import Describer
from .phrases import CurveTrait


@dataclass(frozen=True, eq=False)
class Curve:
    describers: list[Describer]  # in the curve's order
    contrasts: list[Contrast]

    @cached_property
    def lines(self) -> Floats:
        """By cluster and point: the low end of the usual range, the figure, and the high end."""
        found = [
            [(spread.low, c.column.typical(spread), spread.high) for spread in c.spreads[:-1]]
            for c in self.contrasts
        ]
        return np.array(found).swapaxes(0, 1)

    def traits(self, cluster: int, least_salience: float) -> list[CurveTrait]:
        """Return the longest high and low ranges, the longer first, and then the peak."""
        sides = np.array(
            [
                c.side(cluster) if c.salience[cluster] >= least_salience else ""
                for c in self.contrasts
            ]
        )
        named = [side for side in (HIGH, LOW) if side in sides] or [MEDIUM] * (MEDIUM in sides)
        ranges = sorted((self._longest(sides == side) for side in named), key=len, reverse=True)
        found = []
        for points in ranges:
            first, last = points[0], points[-1]
            start, end = self.describers[first].name, self.describers[last].name
            where = f"from {start} to {end}" if len(points) > 1 else f"at {start}"
            text = f"{sides[first]} {where}"
            found.append(self._trait(cluster, first, text, text))
        peak = int(np.nanargmax(self.lines[cluster, :, 1]))
        usual = np.argmax([each.column.typical(each.column.spread) for each in self.describers])
        text = f"a peak at {self.describers[peak].name}"
        figure = self.describers[peak].rounded(self.lines[cluster, peak, 1])
        label = text.removeprefix("a ") if peak != usual else ""
        return [*found, self._trait(cluster, peak, label, f"{text} ({figure})")]

    def _trait(self, cluster: int, point: int, label: str, phrase: str) -> CurveTrait:
        return CurveTrait(self.describers[point], self.contrasts[point], cluster, label, phrase)

    def _longest(self, flags: Bools) -> list[int]:
        """Return the points of the longest stretch, which may run past the end of a cycle."""
        run = self.describers[0].curve
        laps = np.tile(flags, 2 if run and run.is_cyclic and not flags.all() else 1)
        starts, ends = np.flatnonzero(np.diff(laps, prepend=False, append=False)).reshape(-1, 2).T
        best = (ends - starts).argmax()
        return [point % len(flags) for point in range(starts[best], ends[best])]

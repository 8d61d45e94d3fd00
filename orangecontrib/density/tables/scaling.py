"""Scale numeric features. Pickled tables hold NumericScale, so its fields are a stored format."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats

_DROPPED_BITS = 18


def rounded(values: Floats) -> Floats:
    """Keep ten digits, in place, so that neither a unit nor the row order can break a tie."""
    bits = values.view(np.int64)
    bits += 1 << (_DROPPED_BITS - 1)
    bits &= -1 << _DROPPED_BITS
    return values


@dataclass(frozen=True, eq=False)
class NumericScale:
    """Per numeric feature: its least value, half its range, and statistics on that range."""

    scaling: str
    low: Floats
    half_range: Floats  # the whole range may overflow
    mean: Floats
    deviation: Floats

    def to_range(self, values: Floats) -> Floats:
        return rounded((values / 2 - self.low / 2) / self.half_range)

    def restore(self, column: int, scaled: Floats) -> Floats:
        """Return one column's scaled values in the user's own unit."""
        if self.scaling == "none":
            return scaled
        if self.scaling == "standard":
            scaled = scaled * self.deviation[column] + self.mean[column]
        return 2 * (self.low[column] / 2 + scaled * self.half_range[column])

    def apply(self, values: Floats) -> Floats:
        missing = np.isnan(values)
        if self.scaling == "none":
            return np.where(missing, 2 * (self.low / 2 + self.mean * self.half_range), values)
        with np.errstate(over="ignore"):  # a new row may lie far outside the range
            scaled = np.where(missing, self.mean, self.to_range(values).clip(-1e100, 1e100))
        return (scaled - self.mean) / self.deviation if self.scaling == "standard" else scaled

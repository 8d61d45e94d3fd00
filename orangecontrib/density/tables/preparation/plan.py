"""What is to be done with one column, and why, in the words that the user sees."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np
from Orange.data import Variable

from ...core.arrays import Floats, Ints

_NO_VALUES = np.empty(0)


class Use(Enum):
    NUMBER = "numeric feature"
    CATEGORY = "categorical feature"
    CIRCLE = "wrapping feature"
    LATITUDE = "latitude"
    LONGITUDE = "longitude"
    COUNT = "count"
    WEIGHT = "weight"
    NONE = "left out"


@dataclass(eq=False)
class ColumnPlan:
    """Filled in while the table is examined, and only read afterwards."""

    variable: Variable
    index: int  # among the table's features
    role: str  # as the user chose it
    period: float
    use: Use
    reasons: list[str] = field(default_factory=list)
    fences: tuple[float, float] = (-np.inf, np.inf)
    suspects: Ints | None = None  # the rows beyond the fences
    n_missing: int = 0
    is_compressed: bool = False
    is_planar: bool = False  # a coordinate in some other unit than degrees
    influence: float = 1.0
    values: Floats = field(default_factory=lambda: _NO_VALUES)  # with suspects as missing

    @property
    def name(self) -> str:
        return str(self.variable.name)

    @property
    def known(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    def leave_out(self, reason: str) -> None:
        self.use, self.reasons = Use.NONE, [reason]

"""What a column can be."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints
from .dummies import dummy_codes
from .sheet import Header

_NO_VALUES, _NO_ROWS = np.empty(0), np.empty(0, dtype=np.intp)


class Kind(Enum):
    NUMBER = auto()
    SCALE = auto()  # ordered categories
    CATEGORY = auto()
    DUMMY = auto()  # 0 or 1; alone, or in a block that makes one category
    ANGLE = auto()  # anything that wraps around
    LATITUDE = auto()
    LONGITUDE = auto()
    COUNT = auto()  # one of many that are mostly zeros
    WEIGHT = auto()
    CHOICES = auto()  # cells such as "a;b;c"; each choice is a column of its own
    KEY = auto()
    NAME = auto()  # categories that name rows
    MISREAD = auto()  # numbers or dates that arrived as text
    CONSTANT = auto()
    IGNORED = auto()  # by the user's choice


#: The kinds with one value in each row that says something of it.
PLAIN_KINDS = (Kind.NUMBER, Kind.SCALE, Kind.CATEGORY, Kind.DUMMY, Kind.ANGLE)
FEATURE_KINDS = (*PLAIN_KINDS, Kind.LATITUDE, Kind.LONGITUDE, Kind.COUNT)


@dataclass(eq=False)
class TypedColumn:
    """Filled in while its table is described, and only read afterwards."""

    header: Header
    index: int  # in the sheet
    role: str  # as the user chose it
    period: float
    kind: Kind
    values: Floats = field(default_factory=lambda: _NO_VALUES)  # outliers as missing; no counts
    fences: tuple[float, float] = (-np.inf, np.inf)
    outliers: Ints = field(default_factory=lambda: _NO_ROWS)  # rows that look mistyped or coded
    caps: tuple[float, float] = (-np.inf, np.inf)  # for true extremes, which would squash the rest
    blank: float = np.nan  # the value that a blank stands for, if it means something
    block: tuple["TypedColumn", ...] = ()  # of dummies
    is_planar: bool = False  # a coordinate in some other unit than degrees

    @property
    def name(self) -> str:
        return self.header.name

    @property
    def known(self) -> Floats:
        return self.values[~np.isnan(self.values)]


@dataclass(eq=False)
class Feature:
    """What becomes coordinates: a column, or a block of dummies."""

    columns: tuple[TypedColumn, ...]
    kind: Kind  # as which it is treated
    influence: float = 1.0
    partner: str | None = None  # the column that it goes with most; "" if with none

    @property
    def column(self) -> TypedColumn:
        return self.columns[0]

    @cached_property
    def values(self) -> Floats:
        """With the blanks that mean something filled in, and extremes capped."""
        values, blank, caps = self.column.values, self.column.blank, self.column.caps
        values = values if np.isinf(caps).all() else values.clip(*caps)
        values = values if np.isnan(blank) else np.where(np.isnan(values), blank, values)
        if self.column.kind is not Kind.DUMMY:
            return values
        return dummy_codes(np.column_stack([values, *(each.values for each in self.columns[1:])]))

"""What the user can choose about the preparation of features."""

from dataclasses import dataclass
from typing import NamedTuple

SCALINGS = {
    "auto": "automatic",
    "range": "scaled to [0, 1]",
    "standard": "standardized",
    "none": "not scaled",
}
AUTOMATIC, AS_IS, LOGARITHM, LEAVE_OUT = "auto", "as is", "logarithm", "leave out"
COORDINATE, WRAPS, WEIGHT = "coordinate", "wraps", "weight"
ROLES = {
    AUTOMATIC: "Automatic",
    AS_IS: "Use as it is",
    LOGARITHM: "Logarithm",
    LEAVE_OUT: "Leave out",
    COORDINATE: "Coordinate",
    WRAPS: "Wraps at a period",
    WEIGHT: "Weight of the row",
}
CATEGORY_ROLES = (AUTOMATIC, AS_IS, LEAVE_OUT)


class Override(NamedTuple):
    """The role that the user gave to a column."""

    column: str
    role: str
    period: float = 360.0  # for WRAPS


@dataclass(frozen=True)
class FeatureOptions:
    scaling: str = "auto"
    metric: str = "euclidean"
    overrides: tuple[Override, ...] = ()


DEFAULTS = FeatureOptions()

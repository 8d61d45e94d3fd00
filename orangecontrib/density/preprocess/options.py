"""What the user can choose about the preparation of features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core.limits import InputError

SCALINGS = {
    "auto": "automatic",
    "range": "scaled to [0, 1]",
    "standard": "standardized",
    "none": "not scaled",
}
AUTOMATIC, AS_IS, LOGARITHM, LEAVE_OUT = "auto", "as is", "logarithm", "leave out"
COORDINATE, WRAPS, WEIGHT = "coordinate", "wraps", "weight"
ORDERED = "ordered"
ROLES = {
    AUTOMATIC: "Automatic",
    AS_IS: "Use as it is",
    ORDERED: "Ordered scale",
    LOGARITHM: "Logarithm",
    LEAVE_OUT: "Leave out",
    COORDINATE: "Coordinate",
    WRAPS: "Wraps at a period",
    WEIGHT: "Weight of the row",
}
CATEGORY_ROLES = (AUTOMATIC, AS_IS, ORDERED, LEAVE_OUT)
ALL, PATTERN, GROUPS, DIFFERENCES = "all", "pattern", "groups", "differences"
OUTCOME, WITHOUT = "outcome", "without"
VIEWS = {
    ALL: "All columns",
    PATTERN: "Pattern, not level",
    GROUPS: "Columns with groups",
    DIFFERENCES: "Differences",
    OUTCOME: "By the target",
}


class Override(NamedTuple):
    """The role that the user gave to a column."""

    column: str
    role: str
    period: float = 360.0  # for WRAPS


class View(NamedTuple):
    """A way to look at a table."""

    kind: str
    #: Those that it takes, if they are settled; for WITHOUT, those that it leaves out.
    columns: tuple[str, ...] = ()


ALL_COLUMNS = View(ALL)


@dataclass(frozen=True)
class FeatureOptions:
    scaling: str = "auto"
    metric: str = "euclidean"
    overrides: tuple[Override, ...] = ()
    view: View = ALL_COLUMNS


DEFAULTS = FeatureOptions()


def overrides_of(roles: Mapping[str, Any] | None, names: Sequence[str]) -> tuple[Override, ...]:
    """Read the roles that a Python user gave, each a name or a name and a period."""
    found = tuple(
        Override(str(name), *([role] if isinstance(role, str) else role))
        for name, role in (roles or {}).items()
    )
    for column, role, _ in found:
        if column not in names:
            raise InputError(f"There is no column {column}.")
        if role not in ROLES:
            raise InputError(f"The role of {column} must be one of {list(ROLES)}, not {role!r}.")
    return found

"""How a Cluster column's labeler is saved, and how each released format is read.

Pickles call `restore` and `restore_edits` by these names, with plain values and Orange's own
variables. None may change: for a new format, raise VERSION and convert the older ones there.
"""

import sys
from dataclasses import asdict
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.distances import COORDINATE_METRICS
from ..core.labels import NOISE
from ..core.limits import InputError
from ..core.new_rows import Prototypes
from .edited_labeler import EditedLabeler, Relabeling
from .labeler import Labeler
from .preparation.columns import Numbers
from .preparation.preparation import Preparation
from .preparation.reduction import Reduction
from .recipe import Recipe

VERSION = 2


def stored(labeler: Labeler) -> tuple[Any, ...]:
    """Return what `__reduce__` must."""
    preparation, recipe = labeler.preparation, labeler.recipe and tuple(labeler.recipe)
    reduction = preparation.reduction and vars(preparation.reduction)
    fields = vars(preparation) | {"numbers": vars(preparation.numbers), "reduction": reduction}
    return restore, (VERSION, fields, asdict(labeler.prototypes), labeler.identity, recipe)


def restore(
    version: int, fields: dict[str, Any], places: dict[str, Any], identity: str, recipe: Any
) -> Labeler:
    _check(version)
    reduction = fields["reduction"] and Reduction(**fields["reduction"])
    parts: Any = fields | {"numbers": Numbers(**fields["numbers"]), "reduction": reduction}
    return Labeler(
        Preparation(**parts),
        lambda: Prototypes(**places),
        identity,
        recipe=recipe and Recipe(*recipe),
    )


def stored_edits(labeler: EditedLabeler) -> tuple[Any, ...]:
    return restore_edits, (VERSION, vars(labeler) | {"steps": list(map(tuple, labeler.steps))})


def restore_edits(version: int, fields: dict[str, Any]) -> EditedLabeler:
    _check(version)
    parts: Any = fields | {"steps": tuple(map(Relabeling._make, fields["steps"]))}
    return EditedLabeler(**parts)


def _check(version: int) -> None:
    if version > VERSION:
        raise InputError("This table was saved by a newer Orange3-Density. Upgrade the add-on.")


class FirstLabeler(Labeler):
    """Version 0.1.0 saved all rows. It filled gaps with means, and took the nearest row's label."""

    InheritEq = True

    def __setstate__(self, state: dict[str, Any]) -> None:
        points, labels = self._points, self._labels = state["points"], state["labels"]
        metric = next(name for name, known in COORDINATE_METRICS.items() if known == points.metric)
        preparation = _first_preparation(state["encoding"])
        super().__init__(
            preparation, lambda: Prototypes.of(points, labels, metric), state["identity"]
        )

    def _label_new(self, rows: Floats) -> Ints:
        nearest = self._points.locate(self.preparation.with_typical(rows))[0]
        return np.where(np.isnan(rows).all(axis=1), NOISE, self._labels[nearest])


def _first_preparation(encoding: Any) -> Preparation:
    scale, zeros = encoding.scale, np.zeros(len(encoding.scale.low))
    half_range, mean, deviation, typical = {
        "range": (scale.half_range, zeros, zeros + 1, scale.mean),
        "standard": (scale.half_range, scale.mean, scale.deviation, zeros),
        "none": (zeros, zeros, zeros + 1, 2 * (scale.low / 2 + scale.mean * scale.half_range)),
    }[scale.scaling]
    endless = zeros + np.inf
    numbers = Numbers(
        scale.low, half_range, -endless, endless, zeros, zeros, mean, deviation, endless
    )
    typical = np.concatenate([typical, *(codes[-1] for codes in encoding.codes)])
    codes = tuple(codes[:-1] for codes in encoding.codes)
    return Preparation(
        encoding.domain, numbers, codes, np.empty((0, 2)), 0, zeros[:0], 1, typical, None
    )


# The other two classes in those pickles only carry fields.
for _module, _name in (("encoding", "Encoding"), ("scaling", "NumericScale")):
    sys.modules[f"{__package__}.{_module}"] = ModuleType(_module)
    setattr(sys.modules[f"{__package__}.{_module}"], _name, SimpleNamespace)

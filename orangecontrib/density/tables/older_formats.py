"""Read the labelers that versions 0.1.0 and 0.2.0 saved."""

import sys
from itertools import islice
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.distances import COORDINATE_METRICS
from ..core.labels import NOISE
from ..core.new_rows import Prototypes
from ..core.points import Points
from ..preprocess.labeler import RowLabeler
from ..preprocess.preparation import Preparation
from ..preprocess.reduction import Counts, Reduction
from ..preprocess.transformers import Categories, Circle, Globe, Numbers, Transformer
from . import labeler
from .edited_labeler import EditedLabeler, Relabeling
from .labeler import Labeler
from .recipe import Recipe
from .sheets import header_of

_NUMBERS = "low", "half_range", "least", "most", "origin", "knee", "mean", "deviation"


def second_labeler(old: dict[str, Any], means: dict[str, Any], identity: str, made: Any) -> Labeler:
    """Version 0.2.0 listed the columns, and their typical coordinates, kind after kind."""
    headers, typical = map(header_of, old["domain"].attributes), iter(old["typical"])

    def taken(n_columns: int, n_axes: int) -> tuple[Any, Floats]:
        return tuple(islice(headers, n_columns)), np.array(list(islice(typical, n_axes)))

    found: list[Transformer] = []
    if count := len(old["numbers"]["low"]):
        scales, limit = [old["numbers"][key] for key in _NUMBERS], old["numbers"]["limit"]
        scales += [-limit, limit, np.full(count, np.nan)]
        found.append(Numbers(*taken(count, count), *scales))
    found += [Categories(*taken(1, codes.shape[1]), _with_blank(codes)) for codes in old["codes"]]
    found += [Circle(*taken(1, 2), period, radius) for period, radius in old["circles"]]
    if old["globe_radius"]:
        found.append(Globe(*taken(2, 3), old["globe_radius"]))
    counts = Counts(tuple(headers), old["idf"], old["count_unit"]) if len(old["idf"]) else None
    axes = old["reduction"]
    reduction = axes and Reduction(axes["axes"], axes["offset"], axes["longest"])
    prototypes = Prototypes(means["places"], means["labels"], means["limits"], means["metric"])
    rows = RowLabeler(Preparation(tuple(found), counts, reduction), lambda: prototypes)
    return Labeler(old["domain"], rows, identity, made and Recipe(*made))


def _with_blank(codes: Floats) -> Floats:
    return np.vstack([codes, np.full(codes.shape[1], np.nan)])


def second_edits(old: dict[str, Any]) -> EditedLabeler:
    steps = tuple(Relabeling(*step) for step in old["steps"])
    return EditedLabeler(old["source"], steps, old["identity"], old["stand_in"], old["is_portable"])


class _NearestRow(RowLabeler):
    """Version 0.1.0 saved all rows. It filled gaps with means, and took the nearest row's label."""

    def __init__(self, preparation: Preparation, points: Points, labels: Ints) -> None:
        metric = next(name for name, known in COORDINATE_METRICS.items() if known == points.metric)
        super().__init__(preparation, lambda: Prototypes.of(points, labels, metric))
        self._points, self._labels = points, labels

    def _label_new(self, rows: Floats) -> Ints:
        nearest = self._points.locate(self.preparation.with_typical(rows))[0]
        return np.where(np.isnan(rows).all(axis=1), NOISE, self._labels[nearest])


class FirstLabeler(Labeler):
    InheritEq = True

    def __setstate__(self, state: dict[str, Any]) -> None:
        rows = _NearestRow(_first_preparation(state["encoding"]), state["points"], state["labels"])
        super().__init__(state["encoding"].domain, rows, state["identity"])


def _first_preparation(encoding: Any) -> Preparation:
    scale, zeros = encoding.scale, np.zeros(len(encoding.scale.low))
    half_range, mean, deviation, typical = {
        "range": (scale.half_range, zeros, zeros + 1, scale.mean),
        "standard": (scale.half_range, scale.mean, scale.deviation, zeros),
        "none": (zeros, zeros, zeros + 1, 2 * (scale.low / 2 + scale.mean * scale.half_range)),
    }[scale.scaling]
    headers, endless = tuple(map(header_of, encoding.domain.attributes)), zeros + np.inf
    parts = scale.low, half_range, -endless, endless, zeros, zeros, mean, deviation
    categories = zip(headers[len(zeros) :], encoding.codes, strict=True)
    return Preparation(
        (
            Numbers(headers[: len(zeros)], typical, *parts, -endless, endless, zeros + np.nan),
            *(
                Categories((header,), codes[-1], _with_blank(codes[:-1]))
                for header, codes in categories
            ),
        )
    )


# Where the pickles of 0.1.0 look for their classes. The last two only carry fields.
vars(labeler)["NearestCluster"] = FirstLabeler
for _module, _name in (("encoding", "Encoding"), ("scaling", "NumericScale")):
    sys.modules[f"{__package__}.{_module}"] = ModuleType(_module)
    setattr(sys.modules[f"{__package__}.{_module}"], _name, SimpleNamespace)

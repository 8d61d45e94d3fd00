"""How a Cluster column's labeler is saved, and how each released format is read.

Pickles call `restore` and `restore_edits` by these names, with plain values and Orange's own
variables. None may change: for a new format, raise VERSION and convert the older ones in
older_formats.py.
"""

import copyreg
from dataclasses import fields, is_dataclass
from typing import Any

from ..core.limits import InputError
from ..core.new_rows import Corrections, Prototypes
from ..preprocess.labeler import RowLabeler
from ..preprocess.preparation import Preparation
from ..preprocess.reduction import Counts, Reduction
from ..preprocess.sheet import Header
from ..preprocess.transformers import Categories, Circle, Effect, Globe, Mixed, Numbers
from .edited_labeler import EditedLabeler, Relabeling
from .labeler import Labeler
from .older_formats import FirstLabeler, second_edits, second_labeler
from .recipe import Recipe

VERSION = 3
#: The statistics of fewer rows would give the rows themselves away.
LEAST_ROWS_STORED = 10

#: Each record's class, and the stored names of its fields, in the order of the class. These names
#: are the format, whatever the fields are called.
_RECORDS: dict[str, tuple[Any, str]] = {
    "header": (Header, "name categories has_date has_clock is_ordered choice"),
    "numbers": (
        Numbers,
        "headers typical low half_range least most origin knee mean deviation floor ceiling blank",
    ),
    "categories": (Categories, "headers typical codes"),
    "mixed": (Mixed, "headers typical numbers rotation"),
    "effect": (Effect, "headers typical knots means is_level blank"),
    "circle": (Circle, "headers typical period radius"),
    "globe": (Globe, "headers typical radius"),
    "counts": (Counts, "headers idf unit"),
    "reduction": (Reduction, "axes offset longest"),
    "preparation": (Preparation, "transformers counts reduction"),
    "prototypes": (Prototypes, "places labels limits metric stretch corrections"),
    "corrections": (Corrections, "axes thresholds below above labels"),
    "recipe": (Recipe, "method params scaling metric overrides n_rows view view_columns"),
    "relabeling": (Relabeling, "lookup parent splitter first_part"),
    "edits": (EditedLabeler, "source steps identity stand_in is_portable"),
}
_RECORD_OF = {kind: name for name, (kind, _) in _RECORDS.items()}


def _written(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_written, value))
    if (name := _RECORD_OF.get(type(value))) is None:
        return value
    parts = [getattr(value, part.name) for part in fields(value)] if is_dataclass(value) else value
    return {
        "record": name,
        **dict(zip(_RECORDS[name][1].split(), map(_written, parts), strict=True)),
    }


def _read(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_read, value))
    if not (isinstance(value, dict) and "record" in value):
        return value
    kind, keys = _RECORDS[value["record"]]
    return kind(*(_read(value[key]) for key in keys.split()))


def _stored(labeler: Labeler) -> tuple[Any, ...]:
    rows = labeler.rows
    if rows and rows.seen and len(rows.seen[0]) < LEAST_ROWS_STORED:
        rows = None
    parts = {
        "domain": labeler.domain,
        "identity": labeler.identity,
        "recipe": _written(labeler.recipe),
        "preparation": rows and _written(rows.preparation),
        "prototypes": rows and _written(rows.prototypes),
    }
    return restore, (VERSION, parts)


def restore(version: int, parts: dict[str, Any], *more: Any) -> Labeler:
    _check(version)
    if version == 2:
        return second_labeler(parts, *more)
    preparation, prototypes = _read(parts["preparation"]), _read(parts["prototypes"])
    rows = preparation and RowLabeler(preparation, lambda: prototypes)
    return Labeler(parts["domain"], rows, parts["identity"], _read(parts["recipe"]))


def restore_edits(version: int, parts: dict[str, Any]) -> EditedLabeler:
    _check(version)
    return second_edits(parts) if version == 2 else _read(parts)


def _check(version: int) -> None:
    if version > VERSION:
        raise InputError("This table was saved by a newer Orange3-Density. Upgrade the add-on.")


copyreg.pickle(Labeler, _stored)
copyreg.pickle(FirstLabeler, _stored)
copyreg.pickle(EditedLabeler, lambda edits: (restore_edits, (VERSION, _written(edits))))

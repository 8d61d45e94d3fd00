"""Name the columns that set clusters apart, quickly enough for each entry of a list."""

from weakref import WeakKeyDictionary

import numpy as np

from ..core.arrays import Ints
from ..core.labels import NOISE
from ..core.points import as_copies
from ..preprocess.description import Description
from ..preprocess.kinds import Kind
from ..preprocess.sheet import row_keys
from .contrasts import Contrast, Membership, importance_order, most_apart
from .describers import describer_of, word_describers

_MOST_ROWS, _MOST_VALUES, _MOST_NUMBERS = 10_000, 2_500_000, 50
_samples = WeakKeyDictionary[Description, Ints]()


def differences(description: Description, labels: Ints) -> list[str]:
    """Return the most important first. `labels` has one per row of the description, or NOISE."""
    rows, features = _sample(description), description.features
    present, labels = np.unique(np.append(NOISE, labels[rows]), return_inverse=True)
    if len(present) < 3:
        return []
    weights = None if description.weights is None else as_copies(description.weights)[rows]
    members = Membership(labels[1:] - 1, len(present) - 1, weights)
    numbers, words = description.of_kind(Kind.NUMBER), description.of_kind(Kind.COUNT)
    others = [typed for typed in features if typed.kind not in (Kind.NUMBER, Kind.COUNT)]
    if len(numbers) > _MOST_NUMBERS:
        values = np.column_stack([typed.values[rows] for typed in numbers])
        numbers = [numbers[i] for i in most_apart(values, members, _MOST_NUMBERS)]
    describers = [describer_of(typed, description, rows) for typed in numbers + others]
    if words:
        counts = description.sheet[rows].sparse([word.index for word in words])
        describers += word_describers([word.header for word in words], counts, members)
    order, count = importance_order(
        [Contrast(d.column, members, len(features)) for d in describers]
    )
    return list(dict.fromkeys(describers[i].header.source for i in order[:count]))


def _sample(description: Description) -> Ints:
    """Choose rows by their content, so that their order does not matter."""
    if description not in _samples:
        sheet, n_dense = description.sheet, sum(len(c.values) > 0 for c in description.features)
        step = 1 + len(sheet) // min(_MOST_ROWS, 1 + _MOST_VALUES // max(1, n_dense))
        rows = row_keys(sheet.values).argsort()[::step] if step > 1 else np.arange(len(sheet))
        _samples[description] = np.sort(rows[~description.is_unused[rows]])
    return _samples[description]

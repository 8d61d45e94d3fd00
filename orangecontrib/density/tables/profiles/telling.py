"""Name the features that set a fresh clustering's clusters apart."""

import numpy as np

from ...core.labels import NOISE
from ...core.profiles.columns import Column
from ...core.profiles.contrasts import Contrast, Membership, most_apart, telling_order, top_words
from ...preprocess.kinds import Kind
from ..clustering import Clustering
from .describers import column_of

_MOST_ROWS, _MOST_VALUES = 50_000, 2_500_000
_MOST_NUMBERS = 100


def telling_features(clustering: Clustering) -> list[str]:
    """The most telling come first. A distance matrix has none."""
    dataset = clustering.dataset
    if (prepared := dataset.prepared) is None or len(clustering.names) < 2:
        return []
    plan, found = prepared.plan, prepared.description
    numbers, words = ([f.column for f in plan.of_kind(kind)] for kind in (Kind.NUMBER, Kind.COUNT))
    others = [f.column for f in plan.features if f.kind not in (Kind.NUMBER, Kind.COUNT)]
    most = min(_MOST_ROWS, 1 + _MOST_VALUES // max(1, len(numbers + others)))
    # By content, so that the order of the rows does not matter.
    rows = np.sort(prepared.sorted_keys[1][:: 1 + len(found.sheet) // most])
    weights = found.sheet.row_copies(dataset.options)
    labels = dataset.spread(clustering.row_labels, NOISE)[rows]
    present, labels = np.unique(np.append(NOISE, labels), return_inverse=True)
    members = Membership(
        labels[1:] - 1, len(present) - 1, None if weights is None else weights[rows]
    )

    if len(numbers) > _MOST_NUMBERS:
        values = np.column_stack([column.values[rows] for column in numbers])
        numbers = [numbers[i] for i in most_apart(values, members, _MOST_NUMBERS)]
    columns = {typed.name: column_of(typed, found, rows) for typed in numbers + others}
    if words:
        counts = found.sheet[rows].sparse([word.index for word in words])
        top = top_words(counts, members)
        for word, column in zip(top, counts[:, top].toarray("F").T, strict=True):
            columns[words[word].name] = Column.of_presence(column)
    contrasts = [Contrast(column, members, len(plan.features)) for column in columns.values()]
    order, n_telling = telling_order(contrasts)
    names = list(columns)
    return [names[place] for place in order[:n_telling]]

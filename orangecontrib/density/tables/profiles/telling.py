"""Name the features that set a fresh clustering's clusters apart."""

import numpy as np

from ...core.labels import NOISE
from ...core.profiles.columns import Column
from ...core.profiles.contrasts import Contrast, Membership, most_apart, telling_order, top_words
from ..clustering import Clustering
from ..preparation.features import dense_columns, row_copies, sparse_columns

_MOST_ROWS, _MOST_VALUES = 50_000, 2_500_000
_MOST_NUMBERS = 100


def telling_features(clustering: Clustering) -> list[str]:
    """The most telling come first. A distance matrix has none."""
    dataset = clustering.dataset
    if (preparation := dataset.preparation) is None or len(clustering.names) < 2:
        return []
    table, labels = dataset.table, dataset.spread(clustering.row_labels, NOISE)
    weights = row_copies(table, dataset.options)
    features, n_plain = preparation.domain.attributes, preparation.n_plain
    if (step := 1 + len(table) // min(_MOST_ROWS, 1 + _MOST_VALUES // max(1, n_plain))) > 1:
        rows = np.sort(dataset.used_keys[1][::step])  # by content, so their order does not matter
        table, labels = table[rows], labels[rows]
        weights = None if weights is None else weights[rows]
    present, labels = np.unique(np.append(NOISE, labels), return_inverse=True)
    members = Membership(labels[1:] - 1, len(present) - 1, weights)

    values = dense_columns(table, dataset.columns[:n_plain])
    numbers = values[:, : len(preparation.numbers.low)]
    numbers[(numbers < preparation.numbers.least) | (numbers > preparation.numbers.most)] = np.nan
    columns = {
        i: Column.of_categories(values[:, i], len(features[i].values))
        if features[i].is_discrete
        else Column.of_numbers(values[:, i])
        for i in (*most_apart(numbers, members, _MOST_NUMBERS), *range(numbers.shape[1], n_plain))
    }
    if n_plain < len(features):
        counts = sparse_columns(table, dataset.columns[n_plain:])
        words = top_words(counts, members)
        for word, column in zip(words, counts[:, words].toarray("F").T, strict=True):
            columns[n_plain + word] = Column.of_presence(column)
    contrasts = [Contrast(column, members, len(features)) for column in columns.values()]
    order, n_telling = telling_order(contrasts)
    names = [features[i].name for i in columns]
    return [names[place] for place in order[:n_telling]]

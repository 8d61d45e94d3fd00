"""Turn a table's features into numbers: impute, scale, and encode the categories.

Pickled tables hold Encoding, so its fields are a stored format.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from Orange.data import Domain, Table, Variable

from ..core.arrays import Bools, Floats, Ints
from ..core.limits import check_table
from .features import map_features
from .options import FeatureOptions
from .scaling import NumericScale
from .survey import ColumnProfile
from .unusable import first_spellings


class Encoded(NamedTuple):
    values: Floats  # one row for each row of the table
    known: Bools  # rows with at least one known value; the others get no cluster


@dataclass(frozen=True, eq=False)
class Encoding:
    """What was learned from the training table, so that new rows are treated alike."""

    domain: Domain  # the features in use: numeric, then categorical
    scale: NumericScale
    codes: tuple[Floats, ...]  # per categorical feature: a row per value, the last for missing
    summary: str
    warnings: tuple[str, ...]

    @classmethod
    def fit(cls, table: Table, options: FeatureOptions) -> Self:
        """Learn from the table's features. The class and the metas are never used."""
        survey = ColumnProfile(table)
        features = table.domain.attributes
        # Two different categories are then as far apart as the two ends of a numeric range.
        weight = 0.5 if options.metric == "manhattan" else 0.5**0.5
        n_used = [int(np.count_nonzero(counts)) for counts in survey.frequencies.values()]
        check_table(len(table), len(survey.numeric) + sum(n if n > 2 else 1 for n in n_used))
        return cls(
            Domain([features[i] for i in (*survey.numeric, *survey.frequencies)]),
            survey.numeric_scale(options.scaling),
            tuple(
                _one_hot(counts, weight)[[*first_spellings(features[i].values), -1]]
                for i, counts in survey.frequencies.items()
            ),
            survey.summary(options.scaling),
            survey.warnings(),
        )

    @property
    def column_names(self) -> list[str]:
        features, n_numeric = self.domain.attributes, len(self.scale.low)
        names = [variable.name for variable in features[:n_numeric]]
        for variable, codes in zip(features[n_numeric:], self.codes, strict=True):
            names += [f"{variable.name} = {variable.values[i]}" for i in codes[:-1].argmax(axis=0)]
        return names

    def numeric_feature(self, column: int) -> Variable | None:
        return self.domain.attributes[column] if column < len(self.scale.low) else None

    def restore(self, column: int, values: Floats) -> Floats:
        """Undo the scaling of an encoded column. That of a category runs from 0 to 1."""
        if column < len(self.scale.low):
            return self.scale.restore(column, values)
        weights = [weight for codes in self.codes for weight in codes.max(axis=0)]
        return values / weights[column - len(self.scale.low)]

    def apply(self, table: Table) -> Encoded:
        n_numeric = len(self.scale.low)
        n_columns = n_numeric + sum(codes.shape[1] for codes in self.codes)
        check_table(len(table), n_columns)
        encoded = Encoded(np.empty((len(table), n_columns)), np.empty(len(table), dtype=bool))

        def encode(rows: slice, raw: Floats) -> None:
            encoded.known[rows] = ~np.isnan(raw).all(axis=1)
            categories = np.nan_to_num(raw[:, n_numeric:], nan=-1).astype(np.intp).T
            parts = [codes[found] for codes, found in zip(self.codes, categories, strict=True)]
            np.concatenate([self.scale.apply(raw[:, :n_numeric]), *parts], 1, encoded.values[rows])

        map_features(table.transform(self.domain), np.arange(len(self.domain.attributes)), encode)
        return encoded


def _one_hot(frequencies: Ints, weight: float) -> Floats:
    """Missing values, and categories that the training table lacks, get the mean code."""
    used = np.flatnonzero(frequencies)
    known = np.eye(len(used))
    known = known * weight if len(used) > 2 else known[:, -1:]
    mean = frequencies[used] / frequencies.sum() @ known
    codes = np.tile(mean, (len(frequencies) + 1, 1))
    codes[used] = known
    return codes

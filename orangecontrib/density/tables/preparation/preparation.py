"""What was learned from the training table, so that any rows become coordinates alike."""

from dataclasses import dataclass
from itertools import filterfalse

import numpy as np
from Orange.data import Domain, Table, Variable
from scipy.sparse import csr_array

from ...core.arrays import Bools, Floats
from .columns import Numbers, on_circle, on_sphere
from .features import converted_columns, dense_columns, sparse_columns, with_features
from .reduction import Reduction, tf_idf
from .suspects import is_code


@dataclass(frozen=True, eq=False)
class Preparation:
    """The features in `domain` come in the order of the fields that treat them."""

    domain: Domain
    numbers: Numbers
    codes: tuple[Floats, ...]  # per categorical feature, a row of coordinates for each value
    circles: Floats  # per feature that wraps, its period and the radius of its circle
    globe_radius: float  # for a latitude and a longitude; 0 without them
    idf: Floats  # per column of counts
    count_unit: float
    typical: Floats  # the mean coordinates of all but the counts, before any reduction
    reduction: Reduction | None  # of the counts if there are any, or else of all the rest

    @property
    def n_plain(self) -> int:
        """The number of features that are not counts."""
        return len(self.domain.attributes) - len(self.idf)

    @property
    def position(self) -> tuple[Variable, ...]:
        """The latitude and the longitude, if there are any."""
        return self.domain.attributes[self.n_plain - 2 : self.n_plain] if self.globe_radius else ()

    def apply(self, table: Table) -> Floats:
        """Return coordinates, with NaN for what is missing. A reduction leaves no gaps."""
        table, columns = with_features(table, self.domain), np.arange(len(self.domain.attributes))
        plain = converted_columns(table, columns[: self.n_plain], self.encode)
        counts = sparse_columns(table, columns[self.n_plain :]) if len(self.idf) else None
        return self.reduce(plain, counts)

    def reduce(self, encoded: Floats, counts: csr_array | None) -> Floats:
        if self.reduction is None:
            return encoded
        known, plain = np.count_nonzero(~np.isnan(encoded), axis=1) > 0, self.with_typical(encoded)
        if counts is None:
            return np.where(known[:, None], self.reduction.apply(plain), np.nan)
        known |= np.diff(counts.indptr) > 0
        reduced = self.reduction.apply(tf_idf(counts, self.count_unit, self.idf))
        return np.where(known[:, None], np.hstack([plain, reduced]), np.nan)

    def is_out_of_range(self, table: Table) -> Bools:
        """Mark new rows with a value that is suspect but no known code. It may be truly far."""
        numbers, marked = self.numbers, np.zeros(len(table), dtype=bool)
        table = with_features(table, self.domain)
        for column in np.flatnonzero(np.isfinite(numbers.least) | np.isfinite(numbers.most)):
            values = dense_columns(table, [column])[:, 0]
            beyond = values[(values < numbers.least[column]) | (values > numbers.most[column])]
            marked |= np.isin(values, list(filterfalse(is_code, np.unique(beyond))))
        return marked

    def with_typical(self, encoded: Floats) -> Floats:
        """Fill gaps with the training table's means."""
        gaps = np.isnan(encoded)
        return np.where(gaps, self.typical, encoded) if gaps.any() else encoded

    def encode(self, raw: Floats) -> Floats:
        """Turn the values of all features but the counts into coordinates."""
        n_numbers = len(self.numbers.low)
        parts, others = [self.numbers.apply(raw[:, :n_numbers])], iter(raw.T[n_numbers:])
        for codes in self.codes:
            found = next(others)
            part = codes[np.nan_to_num(found).astype(np.intp)]
            parts.append(np.where(np.isnan(found)[:, None], np.nan, part))
        parts += [on_circle(next(others), period, radius) for period, radius in self.circles]
        if self.globe_radius:
            parts.append(on_sphere(next(others), next(others), self.globe_radius))
        return np.hstack(parts)

    @property
    def axis_names(self) -> list[str]:
        """Name each coordinate."""
        features, n_numbers = self.domain.attributes, len(self.numbers.low)
        names = [variable.name for variable in features[:n_numbers]]
        for variable, codes in zip(features[n_numbers:], self.codes, strict=False):
            values = np.nan_to_num(codes).argmax(axis=0)
            names += [f"{variable.name} = {variable.values[i]}" for i in values]
        for variable in features[n_numbers + len(self.codes) :][: len(self.circles)]:
            names += [f"{variable.name} (cosine)", f"{variable.name} (sine)"]
        names += [f"Globe {axis}" for axis in "xyz" if self.globe_radius]
        if self.reduction is None:
            return names
        axes = [f"Principal axis {i + 1}" for i in range(len(self.reduction.offset))]
        return names + axes if len(self.idf) else axes

    def numeric_feature(self, axis: int) -> Variable | None:
        """Return the feature that a coordinate is a scaled copy of."""
        is_reduced = self.reduction is not None and not len(self.idf)
        return None if is_reduced or axis >= len(self.numbers.low) else self.domain.attributes[axis]

    def restore(self, axis: int, values: Floats) -> Floats:
        """Return a coordinate in its feature's own unit, if it has one."""
        return values if self.numeric_feature(axis) is None else self.numbers.restore(axis, values)

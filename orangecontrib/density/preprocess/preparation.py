"""What was learned from the training table, so that any rows become coordinates alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, filterfalse

import numpy as np
from scipy.sparse import csr_array, issparse

from ..core.arrays import Bools, Floats, has_values
from .outliers import is_code
from .reading import selected
from .reduction import Counts, Reduction
from .sheet import Header, Sheet
from .transformers import Numbers, Transformer

_BATCH = 50  # rows; in so many, a column without any value was lost on the way


@dataclass(frozen=True, eq=False)
class Preparation:
    """The transformers' coordinates stand side by side, and those of the counts come last."""

    transformers: tuple[Transformer, ...]
    counts: Counts | None = None
    reduction: Reduction | None = None  # of the counts if there are any, or else of all the rest

    @cached_property
    def _plain(self) -> tuple[Header, ...]:
        return tuple(header for each in self.transformers for header in each.headers)

    @cached_property
    def headers(self) -> tuple[Header, ...]:
        return self._plain + (self.counts.headers if self.counts else ())

    def select(self, sheet: Sheet) -> tuple[Sheet, list[str]]:
        """Return the columns in use, and name those that are absent, empty or unreadable."""
        sheet, absent = selected(sheet, self.headers)
        if absent or len(sheet) < _BATCH or issparse(sheet.values):
            return sheet, absent
        is_empty = ~np.isfinite(sheet.values[:, : len(self._plain)]).any(axis=0)
        is_empty &= ~np.concatenate(
            [is_empty[:0], *(each.reads_blanks for each in self.transformers)]
        )
        return sheet, list(
            dict.fromkeys(header.source for header in compress(self._plain, is_empty))
        )

    def transform(self, sheet: Sheet) -> Floats:
        """Return coordinates, with NaN for what is missing. A reduction leaves no gaps.

        The sheet must store its columns as `headers` says; `select` sees to that.
        """
        return self.reduce(*self.encoded(sheet))

    def encoded(self, sheet: Sheet) -> tuple[Floats, csr_array | None]:
        """Return the coordinates before any reduction, and the weighted counts."""
        plain = sheet.converted([sheet.position[h.name] for h in self._plain], self.encode)
        if not self.counts:
            return plain, None
        counts = sheet.sparse([sheet.position[header.name] for header in self.counts.headers])
        return plain, self.counts.transform(counts)

    def encode(self, raw: Floats) -> Floats:
        """Turn the values of all columns but the counts into coordinates."""
        ends = np.cumsum([len(each.headers) for each in self.transformers], dtype=int)
        parts = zip(self.transformers, np.split(raw, ends, axis=1), strict=False)
        return np.hstack([raw[:, :0], *(each.transform(part) for each, part in parts)])

    def reduce(self, encoded: Floats, counts: csr_array | None) -> Floats:
        if self.reduction is None:
            return encoded
        known, plain = has_values(encoded), self.with_typical(encoded)
        if counts is None:
            return np.where(known[:, None], self.reduction.apply(plain), np.nan)
        known |= np.diff(counts.indptr) > 0
        return np.where(known[:, None], np.hstack([plain, self.reduction.apply(counts)]), np.nan)

    def with_typical(self, encoded: Floats) -> Floats:
        """Fill gaps with the training table's means."""
        if not (gaps := np.isnan(encoded)).any():
            return encoded
        return np.where(gaps, np.concatenate([each.typical for each in self.transformers]), encoded)

    def is_out_of_range(self, sheet: Sheet) -> Bools:
        """Mark new rows with an outlier that is no known code. Such a row may be truly far."""
        marked = np.zeros(len(sheet), dtype=bool)
        for numbers in self.of_type(Numbers):
            for i in np.flatnonzero(np.isfinite(numbers.least) | np.isfinite(numbers.most)):
                values = sheet.column(numbers.headers[i].name)
                beyond = values[(values < numbers.least[i]) | (values > numbers.most[i])]
                marked |= np.isin(values, list(filterfalse(is_code, np.unique(beyond))))
        return marked

    def of_type[T: Transformer](self, kind: type[T]) -> list[T]:
        return [each for each in self.transformers if isinstance(each, kind)]

    def placed(self) -> Iterator[tuple[Transformer, slice]]:
        """Yield the transformers whose coordinates are not reduced, and where those lie."""
        start = 0
        for each in self.transformers if self.counts or not self.reduction else ():
            yield each, slice(start, start := start + len(each.typical))

    @property
    def axis_names(self) -> list[str]:
        n_reduced = len(self.reduction.offset) if self.reduction else 0
        names = [name for each, _ in self.placed() for name in each.axis_names]
        return names + [f"Principal axis {i + 1}" for i in range(n_reduced)]

    @cached_property
    def number_axes(self) -> dict[int, "NumberAxis"]:
        """The coordinates that are a scaled copy of one numeric column."""
        return {
            axes.start + i: NumberAxis(each, i)
            for each, axes in self.placed()
            if isinstance(each, Numbers)
            for i, header in enumerate(each.headers)
            if not header.is_category
        }


@dataclass(frozen=True)
class NumberAxis:
    numbers: Numbers
    place: int

    @property
    def name(self) -> str:
        return self.numbers.headers[self.place].name

    def restore(self, coordinates: Floats) -> Floats:
        """Return them in the column's own unit."""
        return self.numbers.restore(self.place, coordinates)

    def trusts(self, values: Floats) -> Bools:
        return (self.numbers.least[self.place] <= values) & (
            values <= self.numbers.most[self.place]
        )

    @property
    def unit(self) -> float:
        """How much of the column makes a distance of 1; NaN if that differs along it."""
        numbers, at = self.numbers, self.place
        if numbers.knee[at]:
            return np.nan
        return float(numbers.half_range[at]) * 2 * float(numbers.deviation[at]) or 1.0

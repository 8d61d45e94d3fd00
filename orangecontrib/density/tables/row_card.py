"""One row as a person would read it: its name, its texts, its picture and what stands out."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..preprocess.keys import is_key_name
from .dataset import Dataset
from .row_marks import some_of
from .sheets import sheet_of

_TEXTS, _TEXT_LENGTH, _NAME_LENGTH, _VALUES = 3, 280, 40, 6
_ROWS_COMPARED, _VALUES_COMPARED = 2_000, 2_000_000
_FAR_OUT = 0.2  # a value is high or low if at most this share of the rows goes as far


class Card(NamedTuple):
    title: str
    texts: list[str]
    values: list[tuple[str, str]]  # by column, the rarest first
    picture: Path | None


class RowCards:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._sheet = dataset, sheet_of(dataset.table)
        domain, self._features = dataset.table.domain, dataset.used.attributes
        self._places = [self._sheet.position[variable.name] for variable in self._features]
        self._is_category = np.array([variable.is_discrete for variable in self._features], bool)
        self._are_counts = bool(dataset.preparation and dataset.preparation.counts)
        count = min(_ROWS_COMPARED, _VALUES_COMPARED // max(1, len(self._places)))
        self._others = self._sheet[some_of(dataset.rows, count)].dense(self._places)
        strings = [meta for meta in domain.metas if meta.is_string]
        self._pictures = [meta for meta in strings if meta.attributes.get("type") == "image"]
        keys = [v for v in (*domain.metas, *domain.attributes) if is_key_name(v.name)]
        texts = [v for v in dict.fromkeys(strings + keys) if v not in self._pictures]
        self._texts = [v for v in texts if v not in self._features][:_TEXTS]

    def title(self, point: int) -> str:
        row, names = self._row(point), self._words(point)[:1]
        return ": ".join([f"Row {row + 1:,}", *(n for n in names if len(n) <= _NAME_LENGTH)])

    def card(self, point: int) -> Card:
        title, row, table = self.title(point), self._row(point), self._dataset.table
        texts = [text for text in self._words(point) if not title.endswith(f": {text}")]
        texts = [text[:_TEXT_LENGTH] + "…" * (len(text) > _TEXT_LENGTH) for text in texts]
        files = (Path(v.attributes.get("origin", ""), str(table[row, v])) for v in self._pictures)
        return Card(title, texts, self._standing_out(row), next(files, None))

    def _row(self, point: int) -> int:
        return int(self._dataset.point_rows[point])

    def _words(self, point: int) -> list[str]:
        cells = {v: str(self._dataset.table[self._row(point), v]) for v in self._texts}
        return [
            " ".join([variable.name] * is_key_name(variable.name) + cell.split())
            for variable, cell in cells.items()
            if cell not in ("", "?")
        ]

    def _standing_out(self, row: int) -> list[tuple[str, str]]:
        own, others = self._sheet[row : row + 1].dense(self._places)[0], self._others
        known = np.maximum(np.isfinite(others).sum(axis=0), 1)
        above, below = (side.sum(axis=0) / known for side in (others >= own, others <= own))
        share = np.where(self._is_category, above + below - 1, np.minimum(above, below))
        words = np.where(above < below, " (high)", " (low)")
        words[self._is_category | (share > _FAR_OUT)] = ""
        if self._are_counts:  # a word that it uses once is rare by chance, so go by tf-idf
            share = own * np.log(np.maximum((others > 0).sum(axis=0), 1) / len(others))
        rarest = [at for at in share.argsort(kind="stable") if not np.isnan(own[at])][:_VALUES]
        return [
            (self._features[at].name, self._features[at].str_val(own[at]) + words[at])
            for at in rarest
        ]

"""Save a cluster as marks of some of its rows, and find the cluster that holds most of them now."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.labels import NOISE
from ...profiles.contrasts import Membership
from ..row_marks import Recognizer, RowMarks, some_of

_ROWS_IN_ALL, _ROWS_EACH = 1_000, (16, 64)
_WHOLE = 65_535  # the tag of a row whose copies are all in its cluster


class ClusterMark(NamedTuple):
    """Saved workflows hold these fields in this order, as a plain tuple."""

    name: str
    typed: list[str]  # the analyst's names that it bore
    size: int
    rows: str


class Match(NamedTuple):
    home: int | None = None  # the cluster that holds most of the rows
    is_same: bool = False  # they are also most of that cluster


def marked_rows(recognizer: Recognizer, members: Membership) -> list[str]:
    """A row's tag is the share of its copies in its cluster, as a column may part equal rows."""
    count = int(np.clip(_ROWS_IN_ALL // members.n_clusters, *_ROWS_EACH))
    samples = [some_of(rows, count) for rows in members.rows[:-1]]
    rows = np.concatenate(samples)
    marks = recognizer.mark(rows, rows)
    shares = _shares(recognizer.find(marks) or [], members)
    tags = np.ceil(_WHOLE * shares[np.arange(len(rows)), members.labels[rows]]).astype(int)
    parts = np.split(np.arange(len(rows)), np.cumsum(list(map(len, samples)))[:-1])
    return [marks._replace(keys=marks.keys[part], tags=tags[part]).text for part in parts]


def match(
    mark: ClusterMark, recognizer: Recognizer, members: Membership, names: list[str]
) -> Match:
    marks = RowMarks.read(mark.rows)
    if (found := recognizer.find(marks)) is None:
        return Match()
    shares = _shares(found, members)
    is_found = shares.any(axis=1)
    held = np.minimum(shares * _WHOLE / marks.tags[:, None], 1)[is_found].mean(axis=0)[:NOISE]
    # Rows that were added since say nothing against a cluster.
    known = min(is_found.mean() * marks.n_rows / recognizer.n_rows, 1)
    filled = held * is_found.mean() * mark.size / (known * members.sizes[:NOISE])
    merits = held * np.minimum(filled, 1 / np.maximum(filled, 1)) * (held > 0.5)
    is_namesake = [name == mark.name for name in names]
    best = int(np.lexsort(np.array([is_namesake, held, merits.round(2)]))[-1])
    return Match(best, bool(filled[best] > 0.5)) if held[best] > 0.5 else Match()


def _shares(found: list[Ints], members: Membership) -> Floats:
    """For each marked row, the share of its copies in each cluster, and last in none."""
    shares = {
        key: np.bincount(members.places[rows], minlength=len(members.sizes)) / max(1, len(rows))
        for key, rows in {id(rows): rows for rows in found}.items()
    }
    return np.array([shares[id(rows)] for rows in found])

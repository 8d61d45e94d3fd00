"""Label rows that were not clustered: by what lies nearest, unless that is far."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from .arrays import Floats, Ints
from .distances import Minkowski
from .gaps import fill_from, fill_gaps
from .graph.subgraph import join_groups
from .labels import NOISE
from .points import Points, make_search
from .progress import tracked

_SPACING_NEIGHBORS = 5
_SPACINGS = 3  # a row is far once it lies this many spacings from everything
_SPARSE = 0.99  # the quantile of the spacing that holds everywhere
_POINTS_SAMPLED = 2_000
COMMON_ROW = 10  # copies
LEAST_GROUP = 3  # different rows; from the mean of two, one row would give the other away
_POINTS_PER_CLUSTER = 20_000
_SIMILAR_ROWS = 10
_DONORS = 1_500


def far_limits(points: Points, near: Ints) -> Floats:
    """Return the distance from each of the `near` points at which a new row is far."""
    sample = np.arange(0, len(points), 1 + len(points) // _POINTS_SAMPLED)
    asked, where = np.unique(np.append(sample, near), return_inverse=True)
    spacing = points.nearest(asked, _SPACING_NEIGHBORS + 1).distances[where, -1]
    return _SPACINGS * np.maximum(
        spacing[len(sample) :], np.quantile(spacing[: len(sample)], _SPARSE)
    )


def label_by_nearest_point(points: Points, labels: Ints, rows: Floats) -> Ints:
    nearest, distances = points.locate(rows)
    return np.where(distances <= far_limits(points, nearest), labels[nearest], NOISE)


def agreement_nearby(
    known: Floats, known_labels: Ints, rows: Floats, labels: Ints, metric: str
) -> Floats:
    """Return the share of each row's most similar known rows that have its label; 0 if it is far.

    Both may have gaps.
    """
    usable, asked = (~np.isnan(part).all(axis=1) for part in (known, rows))
    agreement = np.zeros(len(rows))
    if not usable.any() or not asked.any():
        return agreement
    known = fill_gaps(known[usable])
    points, own = Points.from_rows(known, metric), labels[asked, None]
    filled = fill_from(known[:: 1 + len(known) // _DONORS], rows[asked])
    nearest, distances = points.locate(filled)
    # Around the nearest row, and with repeats counted, so that a small cluster is not outvoted.
    anchors, where = np.unique(nearest, return_inverse=True)
    around = points.nearest(anchors, _SIMILAR_ROWS).indices[where]
    point_labels, copies = known_labels[usable][points.first_row], points.counts[around]
    room = np.minimum(
        np.bincount(known_labels + 1, minlength=own.max() + 2)[own + 1], _SIMILAR_ROWS
    )
    votes = np.diff(np.minimum(copies.cumsum(axis=1), room), axis=1, prepend=0)
    shares = (votes * (point_labels[around] == own)).sum(axis=1) / votes.sum(axis=1).clip(min=1)
    agreement[asked] = shares * (distances <= far_limits(points, nearest))
    return agreement


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Places that stand for the clusters, each with a label and the distance at which it ends."""

    places: Floats
    labels: Ints
    limits: Floats
    metric: str

    @classmethod
    def of(cls, points: Points, labels: Ints, metric: str) -> Self:
        """Take the means of small groups within each cluster, which give no row away."""
        points, order = replace(points), np.argsort(labels, kind="stable")
        clusters = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
        found: list[tuple[Floats, Ints]] = [(points.values[:0], order[:0])]
        for members in tracked(clusters, len(clusters), 0.05):
            members = members[:: 1 + len(members) // _POINTS_PER_CLUSTER]
            if len(members) >= LEAST_GROUP:
                means, first = _group_means(points.values[members])
                found.append((means, members[first]))
        prototypes = cls._at(found, points, labels, metric)
        # Means blur a table of a few much repeated rows, which describe no one in particular.
        common = np.flatnonzero(points.counts >= COMMON_ROW)
        missed = common[prototypes.label(points.as_rows(points.values[common])) != labels[common]]
        if not len(missed):
            return prototypes
        return cls._at([(points.values[missed], missed), *found], points, labels, metric)

    @classmethod
    def _at(
        cls, found: list[tuple[Floats, Ints]], points: Points, labels: Ints, metric: str
    ) -> Self:
        """`found` has places, and for each a point of its group."""
        places, anchors = map(np.concatenate, zip(*found, strict=True))
        offsets = points.metric.to_chosen(places, points.values, anchors[:, None])[:, 0]
        limits = np.ldexp(far_limits(points, anchors) + offsets, points.exponent)
        return cls(points.as_rows(places), labels[anchors], limits, metric)

    @cached_property
    def _points(self) -> Points:
        return Points.from_rows(self.places, self.metric)

    def label(self, rows: Floats) -> Ints:
        if not len(self.places) or not len(rows):
            return np.full(len(rows), NOISE)
        nearest, distances = self._points.locate(rows)
        nearest = self._points.first_row[nearest]
        distances = np.ldexp(distances, self._points.exponent)
        return np.where(distances <= self.limits[nearest], self.labels[nearest], NOISE)


def _group_means(values: Floats) -> tuple[Floats, Ints]:
    """Join each too small group to its nearest. Return the means, and a member of each."""
    groups, means, sizes = np.arange(len(values)), values, np.ones(len(values), dtype=np.intp)
    while len(small := np.flatnonzero(sizes < LEAST_GROUP)):
        pairs = make_search(Minkowski(2), means).nearest(means[small], 2).indices
        groups = join_groups(
            groups, small, np.where(pairs[:, 0] == small, pairs[:, 1], pairs[:, 0])
        )
        sizes = np.bincount(groups)
        means = csr_array((1 / sizes[groups], (groups, np.arange(len(groups))))) @ values
    return means, np.unique(groups, return_index=True)[1]

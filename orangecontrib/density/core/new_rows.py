"""Label rows that were not clustered: by what lies nearest, unless that is far."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from .arrays import Bools, Floats, Ints, by_label, has_values, marked
from .corrections import Corrections
from .distances import Minkowski
from .gaps import fill_from, fill_gaps
from .graph.subgraph import join_groups
from .labels import NOISE
from .neighbors import Neighbors
from .points import MAX_TREE_COLUMNS, Points, make_search
from .progress import tracked

_SPACING_NEIGHBORS = 5
_SPACINGS = 3  # a row is far once it lies this many spacings from everything
_SPARSE = 0.99  # the quantile of the spacing that holds everywhere
_POINTS_SAMPLED = 2_000
COMMON_ROW = 10  # copies
LEAST_GROUP = 3  # different rows; from the mean of two, one row would give the other away
_POINTS_PER_CLUSTER = 20_000
# In many columns a search compares all pairs, so new rows are compared with fewer points.
_WIDE_POINTS, _WIDE_VOTERS, _KEPT_OF_CLUSTER = 8_000, 1_300, 60
_SIMILAR_ROWS = 10
_DONORS = 1_500
_MOST_STRETCH = 10
_RIVALS = 6  # the nearest places, among which another label is looked for


def _thinned(labels: Ints, count: int) -> Ints:
    """Return about `count` evenly spread places, and some of even the smallest cluster."""
    clusters, step = by_label(labels), -(-len(labels) // count)
    kept = (own[:: min(step, 1 + len(own) // _KEPT_OF_CLUSTER)] for own in clusters)
    return np.sort(np.concatenate(list(kept)))


def far_limits(points: Points, near: Ints, among: Ints | None = None) -> Floats:
    """Return the distance from each of the `near` points at which a new row is far."""
    sample = np.arange(0, len(points), 1 + len(points) // _POINTS_SAMPLED)
    asked, where = np.unique(np.append(sample, near), return_inverse=True)
    spacing = points.nearest(asked, _SPACING_NEIGHBORS + 1, among).distances[where, -1]
    return _SPACINGS * np.maximum(
        spacing[len(sample) :], np.quantile(spacing[: len(sample)], _SPARSE)
    )


def label_by_nearest(points: Points, labels: Ints, rows: Floats) -> Ints:
    """Give each row the label of its nearest point, unless it lies beyond that point's limit."""
    nearest, distances = points.locate(rows)
    return np.where(distances <= far_limits(points, nearest), labels[nearest], NOISE)


def agreement_nearby(
    known: Floats, known_labels: Ints, rows: Floats, labels: Ints, metric: str
) -> Floats:
    """Return the share of each row's most similar known rows that have its label; 0 if it is far.

    Both may have gaps.
    """
    usable, asked = np.flatnonzero(has_values(known)), has_values(rows)
    agreement = np.zeros(len(rows))
    if not len(usable) or not asked.any():
        return agreement
    if known.shape[1] > MAX_TREE_COLUMNS:
        by_value = usable[np.nansum(known[usable], axis=1).argsort()]
        usable = by_value[_thinned(known_labels[by_value], _WIDE_VOTERS)]
    known = fill_gaps(known[usable])
    points, own = Points.from_rows(known, metric), labels[asked, None]
    filled = fill_from(known[:: 1 + len(known) // _DONORS], marked(rows, asked))
    nearest, distances = points.locate(filled)
    # Around the nearest row, and with repeats counted, so that a small cluster is not outvoted.
    anchors, where = np.unique(nearest, return_inverse=True)
    around = points.nearest(anchors, _SIMILAR_ROWS).indices[where]
    point_labels, copies = known_labels[usable][points.first_row], points.counts[around]
    room = np.minimum(
        np.bincount(known_labels[usable] + 1, minlength=own.max() + 2)[own + 1], _SIMILAR_ROWS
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
    stretch: Floats | float = 1.0  # of each axis, before anything is measured
    corrections: Corrections | None = None

    @classmethod
    def of(cls, points: Points, labels: Ints, metric: str) -> Self:
        """Take the means of small groups within each cluster, which give no row away."""
        points = replace(points)
        kept = _thinned(labels, len(points) if points.has_few_columns else _WIDE_POINTS)
        clusters = [kept[own] for own in by_label(labels[kept])]
        found: list[tuple[Floats, Ints]] = [(points.values[:0], kept[:0])]
        for members in tracked(clusters, len(clusters), 0.05):
            members = members[:: 1 + len(members) // _POINTS_PER_CLUSTER]
            if len(members) >= LEAST_GROUP:
                means, first = _group_means(points.values[members])
                found.append((_blurred(means, points.values[members[first]]), members[first]))
            else:  # much repeated rows describe no one in particular
                common = members[points.counts[members] >= COMMON_ROW]
                found.append((points.values[common], common))
        places, anchors = map(np.concatenate, zip(*found, strict=True))
        plain = cls(points.as_rows(places), labels[anchors], np.full(len(places), np.inf), metric)
        best = plain._sharpened(points, labels)
        points, places = replace(points, values=points.values * best.stretch), places * best.stretch
        offsets = points.metric.to_chosen(places, points.values, anchors[:, None])[:, 0]
        return replace(
            best, limits=np.ldexp(far_limits(points, anchors, kept) + offsets, points.exponent)
        )

    def _sharpened(self, points: Points, labels: Ints) -> Self:
        """Stretch the axes along which the clusters lie apart, if that places more rows right."""
        some = slice(None, None, 1 + len(points) // _POINTS_SAMPLED)
        values, own = points.values[some], labels[some]
        rows = points.as_rows(values)
        if points.is_angular or not (n_wrong := np.count_nonzero(self.label(rows) != own)):
            return self
        members = (own == np.unique(own)[:, None]).astype(float)
        within = values - members.T @ (members @ values / members.sum(axis=1)[:, None])
        ratio = (within.std(axis=0) + 1e-300) / (values.std(axis=0) + 1e-300)
        other = replace(self, stretch=(1 / ratio.clip(1 / _MOST_STRETCH)).round(1))
        return other if np.count_nonzero(other.label(rows) != own) < n_wrong else self

    def corrected(self, rows: Floats, labels: Ints) -> Self:
        """Return prototypes that give these rows their labels, also where clusters touch."""
        near, limits = self._around(rows, _RIVALS), self.limits.copy()
        nearest = self._points.first_row[near.indices[:, 0]]
        reach = np.ldexp(near.distances[:, 0], self._points.exponent + 1)
        np.maximum.at(limits, nearest, _roughly(reach) * (labels != NOISE))
        guesses = np.where(self._is_within(limits, near), self.labels[nearest], NOISE)
        corrections = Corrections.of(self._clues(rows, near), guesses, labels, n_guarded=3)
        return replace(self, limits=limits, corrections=corrections)

    @cached_property
    def _points(self) -> Points:
        return Points.from_rows(self.places * self.stretch, self.metric)

    def label(self, rows: Floats) -> Ints:
        if not len(self.places) or not len(rows):
            return np.full(len(rows), NOISE)
        near = self._around(rows, _RIVALS if self.corrections else 1)
        labels = self.labels[self._points.first_row[near.indices[:, 0]]]
        if self.corrections:
            labels = self.corrections.apply(self._clues(rows, near), labels)
        return np.where(self._is_within(self.limits, near), labels, NOISE)

    def _is_within(self, limits: Floats, near: Neighbors) -> Bools:
        nearest = self._points.first_row[near.indices[:, 0]]
        return near.distances[:, 0] <= np.ldexp(limits, -self._points.exponent)[nearest]

    def _around(self, rows: Floats, count: int) -> Neighbors:
        stretched = rows if np.all(self.stretch == 1) else rows * self.stretch
        return self._points.around(stretched, min(count, len(self._points)))

    def _clues(self, rows: Floats, near: Neighbors) -> Floats:
        """Return a row's nearest label, the next other one, how close a call it is, and the row."""
        labels = self.labels[self._points.first_row[near.indices]]
        rival = np.arange(len(rows)), (labels != labels[:, :1]).argmax(axis=1)
        closeness = near.distances[:, 0] / near.distances[rival].clip(1e-300) * (rival[1] > 0)
        size = np.abs(self.places).max(axis=0)
        with np.errstate(over="ignore"):
            values = rows / np.where(size > 0, size, 1)
        return np.column_stack([labels[:, 0], labels[rival], closeness, values])


def _roughly(sizes: Floats) -> Floats:
    """Round down to a power of two."""
    return np.ldexp(0.5 * (sizes > 0), np.frexp(sizes)[1])


def _blurred(means: Floats, members: Floats) -> Floats:
    """Round off the means. Taken from the table's mean, exact ones would leave a lone row over."""
    steps = _roughly(np.abs(means - members).mean(axis=0) / 2)
    return np.where(steps > 0, (means / np.where(steps > 0, steps, 1)).round() * steps, means)


def _group_means(values: Floats) -> tuple[Floats, Ints]:
    """Join each too small group to its nearest. Return the means, and a member of each."""
    groups: Ints = np.arange(len(values))
    means, sizes = values, np.ones(len(values), dtype=np.intp)
    while len(small := np.flatnonzero(sizes < LEAST_GROUP)):
        pairs = make_search(Minkowski(2), means).nearest(means[small], 2).indices
        groups = join_groups(
            groups, small, np.where(pairs[:, 0] == small, pairs[:, 1], pairs[:, 0])
        )
        sizes = np.bincount(groups)
        means = csr_array((1 / sizes[groups], (groups, np.arange(len(groups))))) @ values
    return means, np.unique(groups, return_index=True)[1]

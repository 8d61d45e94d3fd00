"""Label the remaining points by their neighbors' votes, the surest points first."""

from collections import defaultdict

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Ints
from ..graph.spreading import spread_unopposed
from ..labels import NOISE, attach_to_nearest
from ..neighbors import arc_matrix
from ..points import Points
from ..progress import checkpoint

# A group of u points that sees no label needs lists of u neighbors each. That is affordable
# for a few points, or while all lists together stay short.
MAX_STRANDED = 3_000
_MAX_WIDENED_ARCS = 1_000_000
_CHECK_EVERY = 4096


def assign_by_votes(
    points: Points, labels: Ints, width: int, timed: bool = False
) -> tuple[Ints, Ints]:
    """Return complete labels, and the round in which each point got its own (0: it had one).

    A round labels the points with the most votes for one cluster among their `width` nearest
    points, themselves included; a tie goes to the highest label. When nobody has a vote, the
    width grows. If that gets too costly, the rest join their nearest labelled point.
    Unless the rounds must be `timed`, points whose label is certain skip them.
    """
    labels, rounds = labels.copy(), np.zeros(len(points), dtype=np.intp)
    waiting = np.flatnonzero(labels == NOISE)
    lists = points.neighbors(width, include_self=True).indices[waiting]
    while len(waiting):
        visible = (labels.take(lists) != NOISE).any(axis=0)
        if visible.any():
            width = max(width, int(visible.argmax()) + 1)
            voters = np.ones(len(waiting), dtype=bool)
            if not timed:
                labels[waiting], voters = _foregone(waiting, lists[:, :width], labels)
            elected, elected_in = _elect(waiting[voters], lists[voters, :width], labels)
            labels[waiting[voters]], rounds[waiting[voters]] = elected, rounds.max() + elected_in
            left = labels[waiting] == NOISE
            waiting, lists = waiting[left], lists[left]
            rounds[waiting] = 0
            continue
        wider = min(4 * lists.shape[1], len(waiting) + 1)
        if len(waiting) > MAX_STRANDED and len(waiting) * wider > _MAX_WIDENED_ARCS:
            rounds[waiting] = rounds.max() + 1
            return attach_to_nearest(points, labels), rounds
        lists = points.nearest(waiting, wider).indices
    return labels, rounds


def _listeners(waiting: Ints, lists: Ints, labels: Ints) -> tuple[Ints, csr_array]:
    """Return the labels in the lists, and arcs from each waiting point to those that list it."""
    seen = labels.take(lists)
    position = np.zeros(len(labels), dtype=np.int32)
    position[waiting] = np.arange(len(waiting))
    return seen, arc_matrix(position.take(lists), seen == NOISE).tocsc().T


def _foregone(waiting: Ints, lists: Ints, labels: Ints) -> tuple[Ints, Bools]:
    """Label the regions that only one label can enter, and mark the points of the others."""
    seen, listeners = _listeners(waiting, lists, labels)
    voters, slots = np.nonzero(seen != NOISE)
    return spread_unopposed(listeners, voters, seen[voters, slots])


def _elect(waiting: Ints, lists: Ints, labels: Ints) -> tuple[list[int], Ints]:
    """Hold rounds until no waiting point has a vote. Points go by their position in `waiting`."""
    n_labels = int(labels.max()) + 1
    seen, listed_by = _listeners(waiting, lists, labels)
    starts, listeners = listed_by.indptr.tolist(), listed_by.indices.data

    voted = np.flatnonzero(seen != NOISE)
    keys, counts = np.unique(
        voted // lists.shape[1] * n_labels + seen.take(voted), return_counts=True
    )
    # A standing is votes * n_labels + label, so that the highest also settles ties.
    standings = np.zeros(len(waiting), dtype=np.intp)
    np.maximum.at(standings, keys // n_labels, counts * n_labels + keys % n_labels)
    tally = defaultdict(int, zip(keys.tolist(), counts.tolist(), strict=True))
    standing = standings.tolist()
    by_votes: list[list[int]] = [[] for _ in range(lists.shape[1] + 1)]
    for point, votes in enumerate((standings // n_labels).tolist()):
        by_votes[votes].append(point)

    elected, elected_in = [NOISE] * len(waiting), [0] * len(waiting)
    most, n_rounds = lists.shape[1], 0
    while most:
        winners, by_votes[most] = by_votes[most], []
        winners = [point for point in winners if elected[point] == NOISE]
        if not winners:
            most -= 1
            continue
        n_rounds += 1
        for point in winners:
            elected[point], elected_in[point] = standing[point] % n_labels, n_rounds
        for point in winners:
            if not point % _CHECK_EVERY:
                checkpoint()
            label = elected[point]
            for listener in listeners[starts[point] : starts[point + 1]]:
                if elected[listener] == NOISE:
                    key = listener * n_labels + label
                    tally[key] = votes = tally[key] + 1
                    before, now = standing[listener], votes * n_labels + label
                    if now > before:
                        standing[listener] = now
                        if votes > before // n_labels:
                            by_votes[votes].append(listener)
                            if votes > most:
                                most = votes
    return elected, np.array(elected_in, dtype=np.intp)

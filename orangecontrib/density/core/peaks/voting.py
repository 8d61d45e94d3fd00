"""Label the remaining points by their neighbors' votes, the surest points first."""

from collections import defaultdict

import numpy as np

from ..arrays import Ints
from ..labels import NOISE, attach_to_nearest
from ..neighbors import arc_matrix
from ..points import Points
from ..progress import checkpoint

# Points are stranded if none of their neighbors has a label. A group of u such points needs lists
# of u neighbors each, which is affordable for a few points, or while the lists stay short.
MAX_STRANDED = 3_000
_MAX_WIDENED_ARCS = 1_000_000
_CHECK_EVERY = 4096


def assign_by_votes(points: Points, labels: Ints, width: int) -> tuple[Ints, Ints]:
    """Return complete labels, and the round in which each point got its own (0: it had one).

    A round labels the points with the most votes for one cluster among their `width` nearest
    points, themselves included; a tie goes to the highest label. When nobody has a vote, the
    width grows. If that gets too costly, the rest join their nearest labelled point.
    """
    labels, rounds = labels.copy(), np.zeros(len(points), dtype=np.intp)
    waiting = np.flatnonzero(labels == NOISE)
    lists = points.neighbors(width, include_self=True).indices[waiting]
    while len(waiting):
        visible = (labels.take(lists) != NOISE).any(axis=0)
        if visible.any():
            width = max(width, int(visible.argmax()) + 1)
            elected, elected_in = _elect(waiting, lists[:, :width], labels)
            labels[waiting], rounds[waiting] = elected, rounds.max() + elected_in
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


def _elect(waiting: Ints, lists: Ints, labels: Ints) -> tuple[list[int], Ints]:
    """Hold rounds until no waiting point has a vote. Points go by their position in `waiting`."""
    n_labels = int(labels.max()) + 1
    seen = labels.take(lists)
    position = np.zeros(len(labels), dtype=np.int32)
    position[waiting] = np.arange(len(waiting))
    # Once a point has a label, it votes for that label at each waiting point that lists it.
    listed_by = arc_matrix(position.take(lists), seen == NOISE).tocsc()
    starts, listers = listed_by.indptr.tolist(), listed_by.indices.data

    voted = np.flatnonzero(seen != NOISE)
    keys, counts = np.unique(
        voted // lists.shape[1] * n_labels + seen.take(voted), return_counts=True
    )
    # A point's standing holds its leading label and that label's votes in one number,
    # votes * n_labels + label. More votes compare higher, and so does a higher label in a tie.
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
            for lister in listers[starts[point] : starts[point + 1]]:
                if elected[lister] == NOISE:
                    key = lister * n_labels + label
                    tally[key] = votes = tally[key] + 1
                    before, now = standing[lister], votes * n_labels + label
                    if now > before:
                        standing[lister] = now
                        if votes > before // n_labels:
                            by_votes[votes].append(lister)
                            if votes > most:
                                most = votes
    return elected, np.array(elected_in, dtype=np.intp)

"""Retell a fitted method step by step. Everything shown is read from its fitted stages."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.labels import NOISE
from ..core.limits import InputError
from ..wording import counted
from .base import DensityClusterer
from .border_peeling import PeelingClusterer
from .cpdd_id import CPDDID
from .density_peaks import DensityPeakClusterer
from .dpc import DPC
from .merge_clusterer import MergeClusterer

_MOST_LINKS = 6_000
_WAVES_SHOWN = 12
_LAST_MERGES_SHOWN = 10
_EARLIER_MERGES_SHOWN = 8
BLUE, RED = 0, 1


@dataclass(frozen=True, eq=False)
class Frame:
    """What to draw, per point: a cluster label, a role, or a shade from 0 to 1. -1 is gray."""

    labels: Ints | None = None
    roles: Ints | None = None  # BLUE or RED
    shades: Floats | None = None
    links: Ints = field(default_factory=lambda: np.empty((0, 2), dtype=np.intp))
    marked: Ints | None = None


@dataclass(frozen=True)
class Step:
    title: str
    caption: str
    frame: Callable[[], Frame]  # built when it is shown


def steps_of(estimator: DensityClusterer) -> list[Step]:
    if isinstance(estimator, DensityPeakClusterer):
        story = _peak_steps(estimator)
    elif isinstance(estimator, MergeClusterer):
        story = _merge_steps(estimator)
    elif isinstance(estimator, PeelingClusterer):
        story = _peeling_steps(estimator)
    else:
        raise InputError(
            "This method weighs many clusterings at once and has no single sequence of steps. "
            "Connect another algorithm, such as SNN-DPC."
        )
    labels, centers = estimator.point_labels_, getattr(estimator, "center_points_", None)
    noise = ", and the gray points belong to none" if (labels == NOISE).any() else ""
    caption = f"The result is {counted(estimator.n_clusters_, 'cluster')}{noise}."
    return [*story, Step("Clusters", caption, partial(Frame, labels, marked=centers))]


def _links(heads: Ints, wanted: Bools | None = None) -> Ints:
    """Pair points with their one or several heads; of too many, an even sample."""
    heads = heads.reshape(len(heads), -1)
    tails = np.arange(len(heads)) if wanted is None else np.flatnonzero(wanted)
    tails = tails[:: 1 + len(tails) * heads.shape[1] // _MOST_LINKS]
    return np.column_stack([tails.repeat(heads.shape[1]), heads[tails].ravel()])


def _peak_steps(estimator: DensityPeakClusterer) -> Iterator[Step]:
    points, peaks, labels = estimator.points_, estimator.peaks_, estimator.point_labels_
    centers, blue = estimator.center_points_, np.full(len(points), BLUE)
    if isinstance(estimator, DPC):
        top = peaks.order[:1]
        near = points.distances(top, np.arange(len(points))[None])[0] < estimator.cutoff_
        caption = (
            f"A point's neighbors lie within the cutoff distance, {estimator.cutoff_:.3g}; "
            "these are the neighbors of the densest point."
        )
        spokes = _links(top.repeat(len(points)), near)
        yield Step(
            "Neighbors",
            caption,
            partial(Frame, roles=np.where(near, BLUE, NOISE), links=spokes, marked=top),
        )
    else:
        heads = estimator.neighbor_table().indices
        caption = f"Each point looks at its {counted(heads.shape[1], 'nearest neighbor')}"
        caption += " and itself." if heads.shape[1] < estimator.n_neighbors_ else "."
        yield Step("Neighbors", caption, lambda: Frame(roles=blue, links=_links(heads)))

    shades = np.empty(len(points))
    shades[peaks.order] = np.linspace(1, 0, len(points))
    caption = "Each point gets a density, shown from yellow (sparsest) to blue (densest)."
    yield Step("Density", caption, partial(Frame, shades=shades))
    caption = "Each point links to its closest denser point, so only local peaks have long links."
    yield Step("Links", caption, lambda: Frame(shades=shades, links=_links(peaks.parents)))
    if not len(centers):
        return

    waves = estimator.assignment_waves()

    def labelled_by(wave: int) -> Frame:
        return Frame(np.where(waves <= wave, labels, NOISE), marked=centers)

    caption = "The centers are points that are both dense and far from any denser point."
    if estimator.centers is not None:
        caption = "These centers were chosen by hand."
    yield Step("Centers", caption, partial(labelled_by, 0))
    shares = np.linspace(0, 1, _WAVES_SHOWN + 1)[1:-1]
    for wave in np.unique(np.quantile(waves, shares, method="lower")):
        if 0 < wave < waves.max():
            share = np.average(waves <= wave, weights=points.counts)
            caption = (
                f"Labels spread out from the centers and have reached {share:.0%} of the rows."
            )
            yield Step(f"Assignment, {share:.0%}", caption, partial(labelled_by, wave))


def _merge_steps(estimator: MergeClusterer) -> Iterator[Step]:
    points, tree, leaves = estimator.points_, estimator.tree_, estimator.point_leaves_
    attached = estimator.attached_[points.first_row]

    def groups(count: int) -> Frame:
        return Frame(np.where(attached, NOISE, _lasting_colors(estimator, tree.cut(count))[leaves]))

    found = counted(tree.n_leaves, "sub-cluster")
    if isinstance(estimator, CPDDID):
        caption = f"Cuts between the density peaks of each feature divide the rows into {found}."
        rule = "the two groups whose neighbors interact most"
        by_distance = estimator.merge_stage_ == 3
    else:
        is_center = estimator.center_[points.first_row]
        caption = "A blue point is a center: each of its nearest neighbors lists it in return."
        yield Step("Centers", caption, partial(Frame, roles=np.where(is_center, BLUE, NOISE)))
        caption = f"Centers join their neighbors and each other, which gives {found}."
        rule = "the two groups whose neighborhoods overlap most"
        by_distance = estimator.merge_overlap_ == 0
    yield Step("Sub-clusters", caption, partial(groups, tree.n_leaves))

    last = estimator.n_clusters_
    one_by_one = min(tree.n_leaves - 1, last + _LAST_MERGES_SHOWN - 1)
    earlier = np.geomspace(tree.n_leaves, one_by_one + 1, _EARLIER_MERGES_SHOWN + 1)[1:].round()
    before = tree.n_leaves
    for count in [*earlier.astype(int).tolist(), *range(one_by_one, last - 1, -1)]:
        if count < before:
            pair = "the two nearest groups" if by_distance[tree.n_leaves - count - 1] else rule
            first = f"After {counted(before - count - 1, 'merge')} not shown, the next"
            subject = first if before - count > 1 else "The next merge"
            caption = f"{subject} joins {pair}, leaving {counted(count, 'group')}."
            yield Step(f"Merging to {count:,}", caption, partial(groups, count))
            before = count
    if attached.any():
        caption = "The gray points were in no sub-cluster; each now joins the nearest one."
        yield Step("Leftovers", caption, partial(groups, last))


def _lasting_colors(estimator: MergeClusterer, group_of_leaf: Ints) -> Ints:
    """Color each group as its largest leaf, so that a merge changes only one color.

    The largest leaf of each final cluster has that cluster's color.
    """
    leaves = estimator.point_leaves_
    sizes = np.bincount(leaves, estimator.points_.counts)
    cluster = np.empty(len(sizes), dtype=np.intp)
    cluster[leaves] = estimator.point_labels_
    by_size = np.argsort(-sizes, kind="stable")
    leaders = by_size[np.unique(cluster[by_size], return_index=True)[1]]
    in_color_order = np.concatenate([leaders, by_size[~np.isin(by_size, leaders)]])
    return np.unique(group_of_leaf[in_color_order], return_index=True)[1][group_of_leaf]


def _peeling_steps(estimator: PeelingClusterer) -> Iterator[Step]:
    peeling, labels = estimator.peeling_, estimator.point_labels_
    layer, is_core = peeling.layer, peeling.layer == 0

    def peel(number: int) -> Frame:
        outer = np.where(layer == number, RED, NOISE)
        return Frame(roles=np.where(is_core | (layer > number), BLUE, outer))

    def linked_back(number: int) -> Frame:
        shown = is_core | (layer >= number)
        return Frame(
            np.where(shown, labels, NOISE), links=_links(peeling.parents, shown & ~is_core)
        )

    sizes = np.bincount(layer)
    for number in range(1, estimator.n_peels_ + 1):
        caption = (
            f"Peel {number} removes the {counted(sizes[number], 'red point')} "
            "with the fewest votes from remaining neighbors."
        )
        yield Step(f"Peel {number}", caption, partial(peel, number))
    caption = f"Peeling stopped because {estimator.stop_reason_}; cores within reach now join."
    yield Step("Cores", caption, lambda: Frame(np.where(is_core, labels, NOISE)))
    for number in range(estimator.n_peels_, 0, -1):
        caption = f"The points of peel {number} follow their links inward, if one was in reach."
        yield Step(f"Linking back peel {number}", caption, partial(linked_back, number))

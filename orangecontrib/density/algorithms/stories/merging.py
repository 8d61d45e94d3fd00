"""The stories of the methods that build sub-clusters and merge them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ...core.arrays import Bools, Ints
from ...core.graph.subgraph import Crossings, crossings, neighbors_among
from ...core.labels import NOISE
from ...core.merging.neighborhoods import neighborhoods
from ...wording import counted
from ..steps import BLUE, RED, Chart, Focus, Frame, Step, Working, figure, figures
from .neighbors import mutual_working, search_steps

if TYPE_CHECKING:
    from ..cpdd_id import CPDDID  # noqa: F401
    from ..mc_mnn import MCMNN  # noqa: F401
    from ..merge_clusterer import MergeClusterer


_LAST_MERGES_SHOWN = 6
_EARLIER_MERGES_SHOWN = 4


@dataclass(frozen=True, eq=False)
class Contact:
    """How strongly two groups touch, with the formula and the arcs that count in it."""

    score: float
    counts: dict[str, int]
    formula: str
    links: Ints


@dataclass
class MergeStory[Method: "MergeClusterer"]:
    """A `count` is the number of groups that a merge leaves."""

    method: Method

    chart: ClassVar[Chart]
    best_pair: ClassVar[str]
    meaning: ClassVar[str]

    def __post_init__(self) -> None:
        self.points, self.tree = self.method.points_, self.method.tree_
        self.attached = self.method.attached_[self.points.first_row]
        self.leaves = np.where(self.attached, NOISE, self.method.point_leaves_)

    def first_steps(self) -> Iterator[Step]:
        raise NotImplementedError

    def own_stop(self) -> str:
        """Say why the method's own rule stops where it does."""
        raise NotImplementedError

    def arcs(self, count: int) -> Ints:
        """Return as pairs the arcs between sub-clusters that count in a merge."""
        raise NotImplementedError

    def contact(self, forth: Ints, back: Ints, size: int, other_size: int) -> Contact:
        """Score two groups from the arcs that lead from one to the other, and back."""
        raise NotImplementedError

    def steps(self) -> Iterator[Step]:
        yield from self.first_steps()
        n_leaves, last = self.tree.n_leaves, self.method.n_clusters_
        one_by_one = min(n_leaves - 1, last + _LAST_MERGES_SHOWN - 1)
        earlier = np.geomspace(n_leaves, one_by_one + 1, _EARLIER_MERGES_SHOWN + 1)[1:].round()
        before = n_leaves
        for count in [*earlier.astype(int).tolist(), *range(one_by_one, last - 1, -1)]:
            if count < before:
                skipped = before - count - 1
                caption = f"We skip {counted(skipped, 'merge')}. " * bool(skipped)
                pair = self.best_pair if self.is_linked(count) else "are nearest"
                caption += f"The two groups that {pair} merge next. They are in full color. "
                caption += self.meaning * self.is_linked(count)
                yield self.merge_step(f"Merging to {count:,}", caption, count)
                before = count
        if last > 1:
            is_own = last == self.method.suggested_n_clusters_
            reason = (
                self.own_stop() if is_own else "This number was typed, or has the best support."
            )
            caption = f"Merging stops at {last:,} groups, so these two stay apart. {reason}"
            yield self.merge_step("Where to stop", caption, last - 1)
        if self.attached.any():
            caption = "The gray points were in no sub-cluster. Each now joins the nearest one."
            frame = partial(self.frame, last)
            yield Step("Leftovers", caption, frame, self.membership, self.attached.argmax)
        working = partial(self.merging, last - 1)
        yield Step(*self.method.result_step(), working, self.any_member, self.chart, last)

    def merge_step(self, title: str, caption: str, count: int) -> Step:
        def frame() -> Frame:
            return replace(self.frame(count + 1), stressed=self.merged(count))

        def on_the_border() -> int:
            groups, arcs, merged = self.groups(count + 1), self.arcs(count), self.merged(count)
            across = merged[arcs].all(axis=1) & (groups[arcs[:, 0]] != groups[arcs[:, 1]])
            if across.any():
                return int(arcs[across, 0][0])
            one = groups == groups[merged.argmax()]
            gaps = self.points.nearest(np.flatnonzero(one), among=np.flatnonzero(merged & ~one))
            return int(gaps.indices[gaps.distances.argmin(), 0])

        working = partial(self.merging, count)
        return Step(title, caption, frame, working, on_the_border, self.chart, count + 1)

    def sub_cluster_step(self, idea: str, chart: Chart) -> Step:
        caption = f"{idea} This gives {counted(self.tree.n_leaves, 'sub-cluster')}."
        frame = partial(self.frame, self.tree.n_leaves)
        return Step("Sub-clusters", caption, frame, self.membership, self.any_member, chart)

    def is_linked(self, count: int) -> bool:
        """Whether a merge went by the method's score, and not by distance alone."""
        raise NotImplementedError

    def remark(self, count: int) -> str:
        return "Each arrow leads to a neighbor in the other group."

    def any_member(self) -> int:
        members = np.flatnonzero(~self.attached)
        return int(members[len(members) // 2])

    def groups(self, count: int) -> Ints:
        return np.append(self.tree.cut(count), NOISE)[self.leaves]

    def merged(self, count: int) -> Bools:
        return self.groups(count) == count - 1  # the newest group has the last number

    def frame(self, count: int) -> Frame:
        """Color each group as its largest leaf, so that a merge changes only one color.

        The largest leaf of each final cluster has that cluster's color.
        """
        leaves, group_of_leaf = self.method.point_leaves_, self.tree.cut(count)
        sizes = np.bincount(leaves, self.points.weights)
        cluster = np.empty(len(sizes), dtype=np.intp)
        cluster[leaves] = self.method.point_labels_
        by_size = np.argsort(-sizes, kind="stable")
        leaders = by_size[np.unique(cluster[by_size], return_index=True)[1]]
        in_color_order = np.concatenate([leaders, by_size[~np.isin(by_size, leaders)]])
        colors = np.unique(group_of_leaf[in_color_order], return_index=True)[1][group_of_leaf]
        return Frame(np.append(colors, NOISE)[self.leaves], gray="In no sub-cluster")

    def nearest(self, point: int, among: Bools, text: str) -> Working:
        found = self.points.nearest(np.array([point]), among=np.flatnonzero(among))
        other, distance = int(found.indices[0, 0]), figure(found.distances[0, 0])
        result = f"The nearest is row #{other}, {distance} away."
        return Working(Focus(point, parent=other), text, result=result)

    def membership(self, point: int) -> Working:
        if self.attached[point]:
            text = f"Row #{point} is in no sub-cluster, and will follow a point that is in one."
            return self.nearest(point, ~self.attached, text)
        members = np.flatnonzero(self.leaves == self.leaves[point])
        text = f"Row #{point} is in a sub-cluster of {counted(len(members), 'point')}."
        return Working(Focus(point, members), text)

    def merging(self, count: int, point: int) -> Working:
        """Work out the merge for a point of the pair, and for any other its group's best offer."""
        if self.attached[point]:
            return self.membership(point)
        groups, merged, arcs = self.groups(count + 1), self.merged(count), self.arcs(count)
        own, sizes = groups[point], np.bincount(groups[~self.attached])
        arcs = arcs[(groups[arcs] == own).sum(axis=1) == 1]
        tails, heads = groups[arcs].T
        rivals = groups[merged] if merged[point] else groups[arcs]
        contacts = {
            other: self.contact(arcs[heads == other], arcs[tails == other], *sizes[[own, other]])
            for other in np.setdiff1d(rivals, own)
        }
        other = max(contacts, key=lambda group: contacts[group].score, default=NOISE)
        text = f"Row #{point} is in group A, which has {counted(sizes[own], 'point')}."
        if other == NOISE or not contacts[other].score:
            others = (groups != own) & ~self.attached
            if not others.any():
                return Working(Focus(point), text)
            text += " Its score with all other groups is 0, so only the distance to them counts."
            return self.nearest(point, others, text)
        contact = contacts[other]
        partner = "The other group of the pair" if merged[point] else "Its best partner for now"
        roles = np.select([groups == own, groups == other], [BLUE, RED], NOISE)
        return Working(
            Focus(point, links=contact.links),
            f"{text} {partner}, B, has {sizes[other]:,}. {self.remark(count)}",
            {name: [f"{number:,}"] for name, number in contact.counts.items()},
            contact.formula,
            Frame(roles=roles, names=["A", "B"]),
        )


class OverlapStory(MergeStory["MCMNN"]):
    chart, best_pair = Chart.DIFFICULTY, "overlap most"
    meaning = "Groups overlap where points of one have neighbors in the other."

    def own_stop(self) -> str:
        if self.method.n_clusters_ == self.tree.n_leaves:
            return "The sub-clusters are too few to compare merges, or none of them overlap."
        after = 1 - self.method.n_clusters_
        before, now = figures(self.method.merge_difficulty_[[after - 1, after]])
        return (
            "A merge is difficult if the overlap is small and the distance is long. "
            f"The difficulty rises most here: from {before} to {now}."
        )

    def first_steps(self) -> Iterator[Step]:
        k, is_center = self.method.n_neighbors_, self.method.center_[self.points.first_row]
        counts = self.method.lonely_counts_
        yield from search_steps(self.points, counts, "mutual neighbor")
        caption = f"A point is a center if all its {counted(k, 'nearest neighbor')} list it too."
        if len(counts):
            reason = "hardly any more points find a partner" if counts[-1] else "no point is alone"
            caption = f"The search ends at round {k}, as {reason}. {caption}"

        def verdict(n_mutual: int) -> str:
            return "So it is a center." if n_mutual == k else f"A center needs all {k}."

        yield Step(
            "Centers",
            caption,
            partial(
                Frame, roles=np.where(is_center, BLUE, NOISE), names=["Centers"], gray="Others"
            ),
            partial(mutual_working, self.points, k, verdict),
            is_center.argmax,
            Chart.SEARCH,
            k,
        )
        idea = "Each center takes its neighbors. Centers that share a point join."
        yield self.sub_cluster_step(idea, self.chart)

    @cached_property
    def _arcs(self) -> Ints:
        k = self.method.n_neighbors_
        return np.column_stack(neighborhoods(self.points).arcs_between(self.leaves, k))

    def arcs(self, count: int) -> Ints:
        return self._arcs

    def is_linked(self, count: int) -> bool:
        return bool(self.method.merge_overlap_[-count])

    def contact(self, forth: Ints, back: Ints, size: int, other_size: int) -> Contact:
        own, theirs = (len(np.unique(arcs[:, 0])) for arcs in (forth, back))
        score = self.method.overlap(own, theirs, size, other_size)
        return Contact(
            score,
            {"Points of A with a neighbor in B": own, "Points of B with a neighbor in A": theirs},
            f"Overlap = both counts / the smaller size = ({own} + {theirs}) / "
            f"{min(size, other_size)} = {figure(score)}",
            np.vstack([forth, back]),
        )


class InteractionStory(MergeStory["CPDDID"]):
    chart, best_pair = Chart.SIMILARITY, "interact most"
    meaning = "Groups interact where their points list each other as neighbors."

    def own_stop(self) -> str:
        if self.method.merge_stage_[1 - self.method.n_clusters_] > 1:
            return "No mutual neighbors lie between them."
        return "The similarity falls most here."

    def first_steps(self) -> Iterator[Step]:
        cuts = [curve.cuts for curve in self.method.curves_]
        caption = (
            "Each feature has a density curve, high where its values crowd. A cut goes halfway "
            f"between each two peaks. This makes {counted(sum(map(len, cuts)), 'cut')}."
        )
        roles = np.where(self.is_outlier, RED, BLUE)
        frame = partial(Frame, roles=roles, cuts=cuts, names=["Usual values", "Outliers"])
        yield Step("Curves and cuts", caption, frame, self.cell, self.any_member, Chart.CURVES)
        idea = "The cuts make boxes, and the points in one box stay together."
        yield self.sub_cluster_step(idea, Chart.CURVES)

    @cached_property
    def is_outlier(self) -> Bools:
        return self.method.outlier_[self.points.first_row]

    def cell(self, point: int) -> Working:
        if self.is_outlier[point]:
            text = (
                f"Row #{point} is an outlier: one of its values lies far from the middle half "
                "of that feature. It takes no part in the curves."
            )
            return Working(Focus(point), text)
        curves, values = self.method.curves_, self.points.as_rows(self.points.values[[point]])[0]
        peaks = [curve.nearest_peak(value) + 1 for curve, value in zip(curves, values, strict=True)]
        own = self.membership(point)
        return Working(
            own.focus,
            f"In each feature, row #{point} takes the nearest peak, counted from the left. "
            "Points with the same peaks share a box.",
            {
                "Feature": [f"@{axis}" for axis in range(len(curves))],
                "Its peak": [str(peak) for peak in peaks],
                "Peaks in all": [str(len(curve.peaks)) for curve in curves],
            },
            own.text,
        )

    @cached_property
    def _arcs(self) -> list[Ints]:
        """Those of the first stage, and of the second, which has twice the neighbors."""
        k = self.method.n_neighbors_
        active = ~self.is_outlier | (self.method.outliers == "merge")

        def pairs(arcs: Crossings) -> Ints:
            ends = np.column_stack([arcs.tails, arcs.heads])
            return ends[~self.attached[ends].any(axis=1)]

        return [
            pairs(crossings(self.leaves, neighbors_among(self.points, among, size, 2 * k)))
            for among, size in ((active, k), (~self.attached, 2 * k))
        ]

    def arcs(self, count: int) -> Ints:
        return self._arcs[bool(count and self.method.merge_stage_[-count] > 1)]

    def is_linked(self, count: int) -> bool:
        return bool(self.method.merge_stage_[-count] < 3)

    def remark(self, count: int) -> str:
        if self.arcs(count) is self._arcs[0]:
            return super().remark(count)
        return "No groups interact any more, so the points now list twice as many neighbors."

    def contact(self, forth: Ints, back: Ints, size: int, other_size: int) -> Contact:
        codes = np.array([1 << 32, 1])
        n_mutual = len(np.intersect1d(forth @ codes, back[:, ::-1] @ codes))
        theirs, own = (len(np.unique(arcs[:, 1])) for arcs in (forth, back))
        score = self.method.similarity(n_mutual, own, theirs, int(size), int(other_size))
        return Contact(
            score,
            {
                "Pairs of mutual neighbors between A and B": n_mutual,
                "Points of A that B lists": own,
                "Points of B that A lists": theirs,
            },
            "Similarity = (2 × pairs / smaller size) × (listed share of A) × (listed share of B) = "
            f"(2 × {n_mutual} / {min(size, other_size)}) × ({own} / {size}) × "
            f"({theirs} / {other_size}) = {figure(score)}",
            np.vstack([forth, back]),
        )

"""What the merging estimators share: sub-clusters, then a merge tree, then a cut."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from ..core.arrays import Ints
from ..core.labels import NOISE, attach_to_nearest
from ..core.merging.merge_tree import MergeTree
from ..core.points import Points
from ..wording import counted
from .base import DensityClusterer, at_least
from .steps import Frame, Step

_LAST_MERGES_SHOWN = 10
_EARLIER_MERGES_SHOWN = 8


class MergeClusterer(DensityClusterer):
    """A method supplies `_grow_tree` and `_suggest_count`. A new count only cuts the tree again.

    Arrays with one value per merge are in the order of merging, and entry i belongs to the
    merge that leaves `tree_.clusters_after[i]` clusters.

    Attributes
    ----------
    point_leaves_ : the leaf of each point. Leaves are the sub-clusters.
    """

    n_clusters: int | None
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **DensityClusterer._parameter_constraints,
        "n_clusters": [at_least(1), None],
    }
    #: What the user can change to get more sub-clusters.
    _finer_advice: ClassVar[str] = "Try fewer neighbors."

    @abstractmethod
    def _grow_tree(self, points: Points) -> tuple[Ints, MergeTree]:
        """Return the leaf of each point, NOISE for none, and the finished tree."""

    @abstractmethod
    def _suggest_count(self) -> int: ...

    @abstractmethod
    def _sub_cluster_caption(self) -> str: ...

    @abstractmethod
    def _merge_reason(self, merge: int) -> str | None:
        """Say which two groups a merge joins; None if it went by distance alone."""

    def facts(self) -> dict[str, str]:
        return super().facts() | {"Sub-clusters": f"{self.tree_.n_leaves:,}"}

    def row_results(self) -> dict[str, np.ndarray]:
        return {"Sub-cluster": self.sub_cluster_, "Attached": self.attached_}

    def _analyze(self, points: Points) -> None:
        leaves, self.tree_ = self._grow_tree(points)
        self.point_leaves_ = attach_to_nearest(points, leaves)
        self.sub_cluster_ = self.point_leaves_[points.of_row]
        self.attached_ = (leaves == NOISE)[points.of_row]
        self.suggested_n_clusters_ = self._suggest_count()

    def _label(self, points: Points) -> Ints:
        count = self.n_clusters or self.suggested_n_clusters_
        if count > self.tree_.n_leaves:
            self.notes_.append(
                f"There are too few sub-clusters for {count} clusters; "
                f"using {self.tree_.n_leaves}. {self._finer_advice}"
            )
        return self.tree_.cut(count)[self.point_leaves_]

    def _steps(self) -> Iterator[Step]:
        points, tree, leaves = self.points_, self.tree_, self.point_leaves_
        attached = self.attached_[points.first_row]

        def groups(count: int) -> Frame:
            labels = np.where(attached, NOISE, self._lasting_colors(tree.cut(count))[leaves])
            return Frame(labels, gray="In no sub-cluster")

        def about_to_merge(count: int) -> Frame:
            is_newest = tree.cut(count) == count - 1
            return replace(groups(count + 1), stressed=is_newest[leaves] & ~attached)

        yield Step("Sub-clusters", self._sub_cluster_caption(), partial(groups, tree.n_leaves))

        last = self.n_clusters_
        one_by_one = min(tree.n_leaves - 1, last + _LAST_MERGES_SHOWN - 1)
        earlier = np.geomspace(tree.n_leaves, one_by_one + 1, _EARLIER_MERGES_SHOWN + 1)[1:].round()
        before = tree.n_leaves
        for count in [*earlier.astype(int).tolist(), *range(one_by_one, last - 1, -1)]:
            if count < before:
                pair = self._merge_reason(tree.n_leaves - count - 1) or "the two nearest groups"
                first = f"After {counted(before - count - 1, 'merge')} not shown, the next"
                subject = first if before - count > 1 else "The next merge"
                left = counted(count, "group")
                caption = f"{subject} joins {pair}, shown in full color, leaving {left}."
                yield Step(f"Merging to {count:,}", caption, partial(about_to_merge, count))
                before = count
        if attached.any():
            caption = "The gray points were in no sub-cluster; each now joins the nearest one."
            yield Step("Leftovers", caption, partial(groups, last))

    def _lasting_colors(self, group_of_leaf: Ints) -> Ints:
        """Color each group as its largest leaf, so that a merge changes only one color.

        The largest leaf of each final cluster has that cluster's color.
        """
        leaves = self.point_leaves_
        sizes = np.bincount(leaves, self.points_.weights)
        cluster = np.empty(len(sizes), dtype=np.intp)
        cluster[leaves] = self.point_labels_
        by_size = np.argsort(-sizes, kind="stable")
        leaders = by_size[np.unique(cluster[by_size], return_index=True)[1]]
        in_color_order = np.concatenate([leaders, by_size[~np.isin(by_size, leaders)]])
        return np.unique(group_of_leaf[in_color_order], return_index=True)[1][group_of_leaf]

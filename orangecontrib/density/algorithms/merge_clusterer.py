"""What the merging estimators share: sub-clusters, then a merge tree, then a cut."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from ..core.arrays import Ints
from ..core.labels import NOISE, attach_to_nearest
from ..core.merging.merge_tree import MergeTree
from ..core.points import Points
from .base import DensityClusterer, at_least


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

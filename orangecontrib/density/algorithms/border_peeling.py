"""Border Peeling (Averbuch-Elor, Bar and Cohen-Or, 2020), and what SANBP shares with it."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from ..core.arrays import Ints
from ..core.labels import NOISE, attach_to_nearest
from ..core.peeling.layers import peel
from ..core.peeling.linking import link
from ..core.points import Points
from ..wording import rows_where
from .base import DensityClusterer, WeightedClusterer, at_least
from .docstrings import with_shared_entries
from .steps import Step
from .stories.peeling import PeelingStory

_FEW_POINTS = 10


class PeelingClusterer(WeightedClusterer):
    """Peels the borders, joins the cores, and links the peeled points back to them."""

    n_peels: int | None
    min_cluster_size: int | None
    assign_noise: bool
    lonely_counts_: Ints = np.empty(0, dtype=np.intp)  # of the search for neighbors, if any
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **DensityClusterer._parameter_constraints,
        "n_peels": [at_least(1), None],
        "min_cluster_size": [at_least(1), None],
        "assign_noise": ["boolean"],
    }
    last_stage_params = frozenset({"min_cluster_size", "assign_noise"})

    @abstractmethod
    def _neighborhoods(self, points: Points) -> tuple[int, Ints]:
        """Return the number of neighbors, and for how many of them each point votes."""

    def _analyze(self, points: Points) -> None:
        self.n_neighbors_, self.n_votes_ = self._neighborhoods(points)
        layers = self.layers_ = peel(points, self.n_neighbors_, self.n_votes_, self.n_peels)
        self.peeling_ = link(points, layers, self.n_neighbors_)
        self.n_peels_, self.stop_reason_ = layers.n_peels, layers.stop_reason
        self.layer_ = layers.layer[points.of_row]
        if self.n_peels is not None and self.n_peels_ < self.n_peels:
            self.notes_.append(
                f"Peeling stopped after {self.n_peels_} of {self.n_peels} peels "
                f"because {self.stop_reason_}."
            )
        if 1 < len(points) < _FEW_POINTS:
            self.notes_.append(f"Peeling is unreliable with only {len(points)} distinct rows.")

    def _label(self, points: Points) -> Ints:
        self.min_cluster_size_ = self.min_cluster_size or (
            10 if points.weights.sum() < 1000 else 30
        )
        components = self.peeling_.components
        too_small = (np.bincount(components, points.weights) < self.min_cluster_size_)[components]
        self.noise_ = too_small[points.of_row]
        if too_small.all():
            self.notes_.append(
                f"All rows are noise: no group has {self.min_cluster_size_:,} rows. "
                "Allow smaller clusters."
            )
        labels = np.where(too_small, NOISE, components)
        return attach_to_nearest(points, labels) if self.assign_noise else labels

    def facts(self) -> dict[str, str]:
        assigned = self.noise_ & (self.labels_ != NOISE)
        return {
            **super().facts(),
            "Peels": f"{self.n_peels_}, because {self.stop_reason_}",
            "Smallest cluster": f"{self.min_cluster_size_:,}",
            **({"Noise assigned": rows_where(assigned)} if self.assign_noise else {}),
        }

    def row_results(self) -> dict[str, np.ndarray]:
        return {"Peel Layer": self.layer_, "Noise": self.noise_}

    def _steps(self) -> Iterator[Step]:
        return PeelingStory(self).steps()


@with_shared_entries
class BorderPeeling(PeelingClusterer):
    """Border peeling with one fixed number of neighbors. It finds the number of clusters itself.

    Time is about n log n in a few dimensions; memory is n times n_neighbors.

    Parameters
    ----------
    n_neighbors : int or None, default=20
        Neighbors per point, without itself. None picks the best supported.
    {peeling_parameters}
    {metric}

    Attributes
    ----------
    {results}
    {n_neighbors_}
    {peeling_results}

    References
    ----------
    Averbuch-Elor, Bar and Cohen-Or (2020), IEEE TPAMI, arXiv:1612.04869.
    """

    title = "Border Peeling"
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **PeelingClusterer._parameter_constraints,
        "n_neighbors": [at_least(1), None],
    }

    def __init__(
        self,
        *,
        n_neighbors: int | None = 20,
        n_peels: int | None = None,
        min_cluster_size: int | None = None,
        assign_noise: bool = False,
        metric: str = "euclidean",
    ) -> None:
        self.n_neighbors = n_neighbors
        self.n_peels = n_peels
        self.min_cluster_size = min_cluster_size
        self.assign_noise = assign_noise
        self.metric = metric

    def _neighborhoods(self, points: Points) -> tuple[int, Ints]:
        k = self._neighbor_count(self.n_neighbors, len(points) - 1)
        return k, np.full(len(points), k)

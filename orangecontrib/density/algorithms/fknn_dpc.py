"""FKNN-DPC: density peaks assigned by fuzzy weighted nearest neighbors (Xie et al., 2016)."""

import numpy as np

from ..core.arrays import Ints
from ..core.graph.spreading import spread_in_turn
from ..core.labels import NOISE, depths, roots
from ..core.neighbors import arc_matrix
from ..core.peaks.decision import Peaks, center_labels, parents_toward
from ..core.peaks.fuzzy_votes import FuzzyVotes
from ..core.peaks.separation import find_peaks
from ..core.points import Points
from ..core.progress import checkpoint
from .docstrings import with_shared_entries
from .dpc_knn import NeighborPeakClusterer
from .stories.fuzzy import FuzzyStory


@with_shared_entries
class FKNNDPC(NeighborPeakClusterer):
    """Density peaks that grow a core around each center in turn; weighted votes assign the rest.

    The density and the votes depend on the unit of distance, so scale the columns first.

    Parameters
    ----------
    {count_or_centers}
    {n_neighbors}
    {metric}

    Attributes
    ----------
    {results}
    {n_neighbors_}
    {peak_results}
    outlier_ : ndarray of shape (n_samples,)
        Whether a row's farthest neighbor is farther than is average. Cores do not grow into
        outliers, but outliers do get a cluster.

    References
    ----------
    Xie et al. (2016), as described in Diao et al. (2020), https://doi.org/10.1155/2020/1731075
    """

    title = "FKNN-DPC"
    _story = FuzzyStory

    def _find_peaks(self, points: Points) -> Peaks:
        graph = self._graph = self._neighbors(points)
        distances = graph.distances

        radius = distances.max(axis=1, initial=0)
        outlier = radius > radius.mean()
        self.outlier_ = outlier[points.of_row]
        # A core takes in a neighbor that is no outlier and lies within its own mean distance.
        limit = np.where(outlier, -1, self._mean(distances))
        self._core_arcs = distances <= limit.take(graph.indices)

        similarity = 1 / (1 + distances)
        weights = similarity**2 / similarity.sum(axis=1, keepdims=True)
        self._votes = FuzzyVotes(graph.indices, weights)
        checkpoint()

        # The density is the sum of exp(-d). Taking out its largest term avoids underflow.
        nearest = distances.min(axis=1, initial=np.inf)
        with np.errstate(divide="ignore"):
            log_density = np.log(np.exp(nearest[:, None] - distances).sum(axis=1)) - nearest
        return find_peaks(points, graph, np.exp(log_density), log_density=log_density)

    def _assign(self, points: Points, centers: Ints) -> Ints:
        labels = self._votes.assign(self._cores(centers)[0])
        return labels[roots(self._leftover_links(labels))]

    def assignment_waves(self) -> Ints:
        """Number the cores by steps from the center, then each vote in turn, then the rest."""
        waves, steps, links = self.assignment_stages()
        for later in steps, depths(links):
            waves = np.where(later > 0, waves.max() + later, waves)
        return waves

    def assignment_stages(self) -> tuple[Ints, Ints, Ints]:
        """Return each point's step in a core, its turn in the voting, and whom it follows after.

        Steps and turns count from 1, and are 0 for a point that the stage does not label.
        """
        cores, steps = self._cores(self.center_points_)
        labels, turns = self._votes.replay(cores)
        return steps, turns, self._leftover_links(labels)

    def _seeds(self, centers: Ints) -> Ints:
        """Label the centers and their neighbors. The nearer center wins a shared neighbor."""
        near = self._graph[centers]
        by_distance = np.argsort(near.distances, axis=None, kind="stable")
        members, first = np.unique(near.indices.take(by_distance), return_index=True)
        labels = center_labels(len(self._graph), centers)
        free = labels[members] == NOISE
        labels[members[free]] = by_distance[first[free]] // near.k
        return labels

    def _cores(self, centers: Ints) -> tuple[Ints, Ints]:
        """Grow one cluster after another. Return the labels and the steps from each center."""
        seeds, heads = self._seeds(centers), self._graph.indices
        open_arcs = arc_matrix(heads, self._core_arcs & (seeds == NOISE).take(heads))
        labels, steps = spread_in_turn(open_arcs, seeds)
        steps += labels != NOISE
        steps[centers] = 0
        return labels, steps

    def _leftover_links(self, labels: Ints) -> Ints:
        """From the densest down, a point without votes follows its nearest labelled neighbor.

        If it has none, it follows its parent.
        """
        order, links = self.peaks_.order, np.arange(len(labels))
        left = order[labels[order] == NOISE]
        turn = np.full(len(labels), -1)
        turn[left] = np.arange(len(left))
        parents = parents_toward(self.points_, self.peaks_, self.center_points_)
        choices = np.column_stack([self._graph.indices[left], parents[left]])
        ready = turn.take(choices) < turn[left, None]
        links[left] = choices[turn[left], ready.argmax(axis=1)]
        return links

    def row_results(self) -> dict[str, np.ndarray]:
        return super().row_results() | {"Outlier": self.outlier_}

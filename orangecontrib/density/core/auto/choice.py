"""Choose between clusters of any shape, compact clusters, and no clusters at all."""

from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..scores.contingency import agreement
from .clouds import are_plain_clouds
from .mixtures import MAX_CENTERS, Axes
from .proposals import CompactView, Proposal, ShapeView, evenness, leak
from .sample import Sample

CLEAR_SUPPORT = 0.5
_CHANCE_SUPPORT = 0.125  # single clouds seldom reach it
_RIVAL = 1 / 3  # of the best support; with less, a cut only splits a large cluster by chance
_SHAPE_AXES = 3  # up to here the rows are dense enough for a missing valley to mean something
_FLAT_VARIANCE = 0.001  # what further axes hold when their columns only repeat others
_MOST_COMPACT = 10  # clusters; more than that are found only by their bottlenecks
_SUBSTANTIAL = 0.25  # an evenness: more than a few stray rows are split off
_ALIKE = 0.5  # an ARI: still the same clusters, though they may overlap widely
_POLISH_ROUNDS = 10  # the start is close already
_EXTRA_LEAK = 1.25  # bottlenecks follow chance gaps, so the true boundary leaks a little more


class Choice:
    """The slow stages for a sample of at least two points, and the decisions among them."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.whole = np.zeros(len(sample.mass), dtype=np.intp)
        axes = Axes.of(sample.points.values, sample.mass) if sample.points.has_coordinates else None
        self.shapes = ShapeView(sample, axes)
        self.compact = CompactView(axes, self.shapes.landscape.graph) if axes else None

    def ranked(self) -> list[Proposal]:
        """Return the proposals, the chosen one first."""
        cuts = self.shapes.proposals()
        best = self._most_telling(cuts)
        view = self._compact_view_for(best)
        # The long tails of one cloud in many columns fall apart by chance, though never clearly.
        if view and best.support < CLEAR_SUPPORT and are_plain_clouds(self.sample, self.whole):
            return [Proposal(self.whole, 1 - best.support), *cuts]
        counts = range(2, min(_MOST_COMPACT, len(self.whole) // 3) + 1)
        if view and counts and not are_plain_clouds(self.sample, best.labels):
            winner, *others = view.proposals([*map(view.axes.k_means, counts), best.labels])
            if agreement(winner.labels, best.labels) >= _ALIKE:
                winner = replace(winner, support=max(winner.support, best.support))
            if winner.support >= _CHANCE_SUPPORT:
                return [winner, *others]
        return [replace(best, labels=self._polished(best.labels)), *cuts]

    def with_count(self, n_clusters: int) -> Ints:
        """Return labels with that many clusters, or with one per patch if those are too few."""
        if n_clusters == 1:
            return self.whole
        cut = self.shapes.with_count(n_clusters)
        if n_clusters <= _MOST_COMPACT and (view := self._compact_view_for(cut)):
            starts = [cut.labels, view.axes.k_means(n_clusters)]
            if starts := [labels for labels in starts if labels.max() + 1 == n_clusters]:
                return view.proposals(starts)[0].labels
        return self._polished(cut.labels)

    def _most_telling(self, cuts: list[Proposal]) -> Proposal:
        """Return the cut that parts the most pairs of rows for good reason, or one cluster.

        By support alone, the widest gap would hide all the structure on either side of it.
        """
        strongest = max((cut.support for cut in cuts), default=0)
        least = max(_CHANCE_SUPPORT, _RIVAL * strongest)
        if sound := [cut for cut in cuts if cut.support >= least]:
            return max(sound, key=lambda cut: cut.support * evenness(cut.labels, self.sample.mass))
        return Proposal(self.whole, 1 - strongest)

    def _compact_view_for(self, cut: Proposal) -> CompactView | None:
        """Return the compact view if it may overrule this cut."""
        view, labels = self.compact, cut.labels
        if not view or cut.n_clusters > MAX_CENTERS:
            return None
        if view.axes.variances[_SHAPE_AXES:].sum() <= _FLAT_VARIANCE:
            return None
        # A mixture would cut up clear clusters that do not gather around their centers.
        has_shapes = (
            cut.support >= CLEAR_SUPPORT
            and evenness(labels, self.sample.mass) > _SUBSTANTIAL
            and agreement(labels, view.axes.distances(labels).argmin(axis=0)) < _ALIKE
        )
        return None if has_shapes else view

    def _polished(self, labels: Ints) -> Ints:
        """Straighten the boundaries of touching clusters, if Gaussians fit them."""
        near, mass = self.shapes.near, self.sample.mass
        if not self.compact or not (before := leak(labels, near, mass)):
            return labels
        refined = self.compact.axes.refine(labels, _POLISH_ROUNDS)
        fits = agreement(labels, refined) >= _ALIKE
        return refined if fits and leak(refined, near, mass) <= _EXTRA_LEAK * before else labels

"""Choose between clusters of any shape, compact clusters, and no clusters at all."""

from dataclasses import replace

import numpy as np
from sklearn.metrics import adjusted_rand_score

from ..arrays import Ints
from .proposals import CHANCE_SUPPORT, CompactView, Proposal, ShapeView, evenness
from .sample import Sample

CLEAR_SUPPORT = 0.5
_SOUND_SUPPORT = 0.35  # more than chance gaps along one ring or bar usually get
_SHAPE_AXES = 3  # up to here the rows are dense enough for a missing valley to mean something
_FLAT_VARIANCE = 0.001  # what further axes hold when their columns only repeat others
_MOST_SEARCHED = 12  # compact clusters; more than that are found only by their bottlenecks
_MOST_COMPACT = 50  # k-means seldom places more centers well
_FAR_APART = 0.7  # a silhouette: the next cluster is over three times as far as a row's own
_SUBSTANTIAL = 0.25  # an evenness: more than a few stray rows are split off
_SAME = 0.8  # an ARI: only the boundaries differ
_ALIKE = 0.5  # an ARI: still the same clusters, though they may overlap widely
_POLISH_ROUNDS = 10  # the start is close already
_EXTRA_LEAK = 1.25  # bottlenecks follow chance gaps, so the true boundary leaks a little more


class Choice:
    """The slow stages for a sample of at least two points, and the decisions among them."""

    def __init__(self, sample: Sample) -> None:
        self.shapes = ShapeView(sample)
        self.mass = sample.mass
        self.whole = np.zeros(len(sample.mass), dtype=np.intp)
        self.compact = None
        if sample.points.has_coordinates:
            self.compact = CompactView(sample, self.shapes.near)

    def ranked(self) -> list[Proposal]:
        """Return the proposals, the chosen one first."""
        cuts = self._beyond_strays(self.shapes.proposals())
        strongest = cuts[0].support if cuts else 0.0
        found = (
            cuts if strongest >= CHANCE_SUPPORT else [Proposal(self.whole, 1 - strongest), *cuts]
        )
        best = found[0]
        view = self._compact_view_for(best)
        if not view or view.axes.are_plain_clouds(best.labels):
            return [replace(best, labels=self._polished(best.labels)), *found[1:]]
        counts = range(2, min(_MOST_SEARCHED, len(self.whole) // 3) + 1)
        starts = [view.axes.k_means(count) for count in counts]
        starts += [cut.labels for cut in cuts[:3] if cut.n_clusters <= _MOST_COMPACT]
        if not starts:
            return found
        winner, *others = view.proposals(starts)
        if adjusted_rand_score(winner.labels, best.labels) >= _SAME:
            winner = replace(winner, support=max(winner.support, best.support))
        return [winner, *others]

    def with_count(self, n_clusters: int) -> Ints:
        """Return labels with that many clusters, or with one per patch if those are too few."""
        if n_clusters == 1:
            return self.whole
        cut = self.shapes.with_count(n_clusters)
        view = self._compact_view_for(cut)
        if view and n_clusters <= min(_MOST_COMPACT, len(self.whole)):
            starts = [cut.labels, view.axes.k_means(n_clusters)]
            if starts := [labels for labels in starts if labels.max() + 1 == n_clusters]:
                return view.proposals(starts)[0].labels
        return self._polished(cut.labels)

    def _is_substantial(self, cut: Proposal) -> bool:
        return evenness(cut.labels, self.mass) > _SUBSTANTIAL

    def _beyond_strays(self, cuts: list[Proposal]) -> list[Proposal]:
        """A small, distant group has the best cut of all, but must not hide the others."""
        for cut in cuts:
            if cut.support >= _SOUND_SUPPORT and self._is_substantial(cut):
                others = (other for other in cuts if other is not cut)
                return [cut, *(replace(o, support=min(o.support, cut.support)) for o in others)]
        return cuts

    def _compact_view_for(self, cut: Proposal) -> CompactView | None:
        """Return the compact view if it may overrule this cut."""
        view, labels = self.compact, cut.labels
        if not view or cut.n_clusters > _MOST_COMPACT:
            return None
        if view.axes.variances[_SHAPE_AXES:].sum() <= _FLAT_VARIANCE:
            return None
        if cut.support < CLEAR_SUPPORT or cut.n_clusters == 1:
            return view
        if view.axes.silhouette(labels) > _FAR_APART:
            return None
        # Clear clusters that Gaussians cannot trace have shapes, which a mixture would cut up.
        has_shapes = (
            self._is_substantial(cut)
            and adjusted_rand_score(labels, view.axes.refine(labels)) < _SAME
        )
        return None if has_shapes else view

    def _polished(self, labels: Ints) -> Ints:
        """Straighten the boundaries of touching clusters, if Gaussians fit them."""
        if not self.compact or not (leak := self.compact.leak(labels)):
            return labels
        refined = self.compact.axes.refine(labels, _POLISH_ROUNDS)
        fits = adjusted_rand_score(labels, refined) >= _ALIKE
        return refined if fits and self.compact.leak(refined) <= _EXTRA_LEAK * leak else labels

"""From the judge's pool, the best clustering and a few others that differ from it in substance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.labels import roots
from ..core.peaks.decision import falling_order
from ..core.scores.contingency import agreement
from .judge import CLEAR_SUPPORT, POOR_SUPPORT, Evidence, Judge
from .mixtures import MAX_CENTERS, cluster_sizes
from .redrawing import redrawn
from .sample import Sample

MAX_ALTERNATIVES = 5
SEGMENT_COUNTS = range(3, 7)
SEGMENT_SHARE = 0.05  # the least of any segment
_SUBSTANCE = 0.02  # of the rows; a smaller cluster must be one of the best clustering's own
_LEAST_SHARE = 0.25  # of the best support
_RIVAL = 4.0  # in merit, which is a log of odds
_ALIKE = 0.85  # an ARI: the same clusters but for details


@dataclass(frozen=True, eq=False)
class Partition:
    sampled: Ints  # per point of `sample`, from 0 up without gaps
    sample: Sample  # one that shows these clusters
    is_segments: bool = False
    exact: Ints | None = None  # per point of the whole table, where that was clustered too

    @cached_property
    def labels(self) -> Ints:
        """Per point of the whole table."""
        return self.sampled[self.sample.nearest] if self.exact is None else self.exact

    def on_all_rows(self, may_split: bool) -> "Partition":
        if self.is_segments or (exact := redrawn(self.sample, self.sampled, may_split)) is None:
            return self
        return Partition(exact[self.sample.chosen], self.sample, exact=exact)

    @property
    def n_clusters(self) -> int:
        return int(self.sampled.max()) + 1

    def is_like(self, other: "Partition") -> bool:
        return self.sample is other.sample and agreement(self.sampled, other.sampled) >= _ALIKE

    def support(self, judge: Judge) -> float:
        if judge.islands is None and self.sample is judge.sample:
            return judge.sample_support(self.sampled)
        return judge.support(self.labels)


def good_clusterings(judge: Judge, min_share: float | None = None) -> list[tuple[Partition, float]]:
    """Return clusterings with different counts and their support, the best supported first."""
    sample, evidence = judge.sample, judge.evidence
    found = []
    if judge.islands is not None and not min_share:
        found.append(Partition(judge.islands, Sample.of(judge.points, len(judge.points))))
    listed = (
        _varied(evidence, min_share) if evidence and not evidence.belief.finds_one_group else []
    )
    if evidence and listed:
        found += [Partition(evidence.pool.labelings[at], sample) for at in listed]
    else:
        found.append(Partition(np.zeros(len(sample), dtype=np.intp), sample))
    supported = [(each, each.support(judge)) for each in found[:MAX_ALTERNATIVES]]
    return sorted(supported, key=lambda entry: -entry[1])


def shortlist(judge: Judge, min_share: float | None) -> list[tuple[Partition, float]]:
    """Return the good clusterings and, unless the best is clear, segments."""
    supported = good_clusterings(judge, min_share)
    if not min_share and (best := supported[0][0].on_all_rows(may_split=True)).exact is not None:
        others = [each for each in supported[1:] if each[0].n_clusters != best.n_clusters]
        supported = [(best, best.support(judge)), *others]
    best, support = supported[0]
    if best.n_clusters > 1 and support >= CLEAR_SUPPORT:
        return supported
    offered = usual_segments(judge, min_share)
    if best.n_clusters > 1 and offered:
        offered = [next((each for each in offered if not each.is_like(best)), offered[0])]
        supported[1:] = [entry for entry in supported[1:] if not entry[0].is_like(offered[0])]
    return supported + [(each, each.support(judge)) for each in offered]


def usual_segments(judge: Judge, min_share: float | None) -> list[Partition]:
    """Return segments at each usual count that the rows allow, the most compact first."""
    least = max(min_share or 0, SEGMENT_SHARE)
    found = [segments(judge, count, least) for count in SEGMENT_COUNTS]
    found = [e for e, count in zip(found, SEGMENT_COUNTS, strict=True) if e.n_clusters == count]
    if (evidence := judge.evidence) is None:
        return []
    return sorted(found, key=lambda each: -round(evidence.gauge.silhouette(each.sampled), 9))


def segments(judge: Judge, count: int, min_share: float | None) -> Partition:
    """Return compact parts. They are fewer than `count` only if no more can be so large."""
    labels: Ints = np.zeros(len(judge.sample), dtype=np.intp)
    if judge.evidence and count > 1:
        least = min(SEGMENT_SHARE, 0.5 / count) if min_share is None else min_share
        if (n_rows := judge.sample.rows.sum()) >= 3 * count:  # a single row is no segment
            least = max(least, 1.5 / n_rows)
        labels = judge.evidence.proposers.segmenter.cut(count, least + _margin(judge.sample, least))
    return Partition(labels, judge.sample, is_segments=True)


def _margin(sample: Sample, share: float) -> float:
    """A share of the sample may be less of all rows."""
    return 0 if sample.points is sample.whole else 4 * (share / len(sample)) ** 0.5


def _has_substance(evidence: Evidence, min_share: float | None) -> Bools:
    """Mark the clusterings in which no cluster is tiny, but for those that truly lie apart."""
    pool, sample = evidence.pool, evidence.proposers.sample
    best, n_rows = pool.labelings[evidence.supports.argmax()], sample.rows.sum()
    best_sizes = cluster_sizes(best, pool.shares)
    is_sure = not evidence.belief.finds_one_group and evidence.supports.max() >= POOR_SUPPORT

    def has_substance(labels: Ints) -> bool:
        sizes = cluster_sizes(labels, pool.shares)
        if min_share is not None:
            return bool(sizes.min() >= min_share + _margin(sample, min_share))
        is_tiny = sizes < max(min(_SUBSTANCE, 0.25 / len(sizes)), 1.5 / n_rows)
        if not is_tiny.any() or not is_sure:
            return not is_tiny.any()
        inside = np.flatnonzero(is_tiny[labels])
        cells, where = np.unique([labels[inside], best[inside]], axis=1, return_inverse=True)
        shared = np.bincount(where.ravel(), pool.shares[inside])
        is_same = shared > _ALIKE * (sizes[cells[0]] + best_sizes[cells[1]] - shared)
        return bool(np.count_nonzero(is_same) == np.count_nonzero(is_tiny))

    return np.array(list(map(has_substance, pool.labelings)))


def _varied(evidence: Evidence, min_share: float | None) -> list[int]:
    """Return the best of the pool, a coarser and a finer one, and then any close rivals.

    These go by their own merit: support would favor mere variants of the best.
    """
    agreements, counts = evidence.pool.agreements, evidence.pool.counts
    merit, supports, allowed = (
        evidence.belief.merit,
        evidence.supports,
        _has_substance(evidence, min_share),
    )
    if not allowed.any():
        return []
    listed = [best := int(np.where(allowed, supports, -1).argmax())]
    ranked = dict.fromkeys(counts[allowed][falling_order(merit[allowed])].tolist())
    others = np.array(
        [evidence.best_with(k, allowed) for k in ranked if k != counts[best]], dtype=int
    )
    others = others[supports[others] >= _LEAST_SHARE * supports[best]]
    rivals = merit >= merit.max() - _RIVAL
    for wanted in (counts < counts[best], counts > counts[best], *[rivals] * MAX_ALTERNATIVES):
        is_new = agreements[listed].max(axis=0) < _ALIKE
        listed += others[(wanted & is_new)[others]][:1].tolist()
    return listed


def with_count(judge: Judge, count: int, min_share: float | None = None) -> Partition:
    """Return the best clustering with this count, which must not exceed the number of points."""
    sample = judge.sample
    if count == 1 or not judge.evidence:
        return Partition(np.zeros(len(sample), dtype=np.intp), sample)
    evidence = judge.evidence.with_count(count)
    if (best := evidence.best_with(count, _has_substance(evidence, min_share))) is not None:
        found = Partition(evidence.pool.labelings[best], sample)
        return found if min_share else found.on_all_rows(may_split=False)
    if count <= MAX_CENTERS:
        even = segments(judge, count, min_share)
        if even.n_clusters == count or min_share:
            return Partition(even.sampled, sample)
    if (best := evidence.best_with(count, evidence.pool.counts > 0)) is not None:
        return Partition(evidence.pool.labelings[best], sample)
    # No proposer gets this far, so break the longest links on the way to the density peaks.
    peaks = evidence.proposers.basins.peaks
    parents, lengths = sample.chosen[sample.nearest], sample.distance.copy()
    parents[sample.chosen] = sample.chosen[peaks.parents]
    lengths[sample.chosen] = peaks.separation
    lengths[parents == np.arange(len(parents))] = np.inf
    broken = falling_order(lengths)[:count]
    parents[broken] = broken
    labels = np.unique(roots(parents), return_inverse=True)[1]
    return Partition(labels, Sample.of(judge.points, len(judge.points)))

"""From the judge's pool, the best clustering and a few others that differ from it in substance."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Ints
from ..core.labels import roots
from ..core.peaks.decision import falling_order
from .judge import Evidence, Judge
from .pool import Family, Pool
from .sample import Sample

MAX_ALTERNATIVES = 5
_LEAST_SHARE = 0.25  # of the best support
_RIVAL = 4.0  # in merit, which is a log of odds
_ALIKE = 0.85  # an ARI: the same clusters but for details


@dataclass(frozen=True, eq=False)
class Choice:
    labels: Ints  # per point of the whole table, from 0 up without gaps
    sample: Sample  # one that shows these clusters

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1


def shortlist(judge: Judge) -> list[tuple[Choice, float]]:
    """Return clusterings with different counts, and their support, the best supported first."""
    sample, evidence = judge.sample, judge.evidence
    found = []
    if judge.islands is not None:
        found.append(Choice(judge.islands, Sample.of(judge.points, len(judge.points))))
    if not evidence or evidence.belief.finds_one_group:
        found.append(Choice(np.zeros_like(sample.nearest), sample))
    if evidence:
        listed = _segments(evidence.pool) if evidence.belief.finds_one_group else _varied(evidence)
        found += [Choice(evidence.pool.labelings[at][sample.nearest], sample) for at in listed]
    supported = [(choice, judge.support(choice.labels)) for choice in found[:MAX_ALTERNATIVES]]
    return sorted(supported, key=lambda entry: -entry[1])


def _segments(pool: Pool) -> list[int]:
    """Return k-means at rising counts. Without groups, its even and compact parts serve best."""
    own = np.flatnonzero(pool.proposed_by[:, Family.K_MEANS])
    return own[np.unique(pool.counts[own], return_index=True)[1]].tolist()


def _varied(evidence: Evidence) -> list[int]:
    """Return the best of the pool, a coarser and a finer one, and then any close rivals.

    These go by their own merit: support would favor mere variants of the best.
    """
    agreements, counts = evidence.pool.agreements, evidence.pool.counts
    merit, supports = evidence.belief.merit, evidence.supports
    listed = [best := int(supports.argmax())]
    ranked = dict.fromkeys(counts[falling_order(merit)].tolist())
    others = np.array([evidence.best_with(k) for k in ranked if k != counts[best]], dtype=int)
    others = others[supports[others] >= _LEAST_SHARE * supports[best]]
    rivals = merit >= merit.max() - _RIVAL
    for wanted in (counts < counts[best], counts > counts[best], *[rivals] * MAX_ALTERNATIVES):
        is_new = agreements[listed].max(axis=0) < _ALIKE
        listed += others[(wanted & is_new)[others]][:1].tolist()
    return listed


def with_count(judge: Judge, count: int) -> Choice:
    """Return the best clustering with this count, which must not exceed the number of points."""
    sample = judge.sample
    if count == 1 or not judge.evidence:
        return Choice(np.zeros_like(sample.nearest), sample)
    evidence = judge.evidence.with_count(count)
    if (best := evidence.best_with(count)) is not None:
        return Choice(evidence.pool.labelings[best][sample.nearest], sample)
    # No proposer gets this far, so break the longest links on the way to the density peaks.
    peaks = evidence.proposers.basins.peaks
    parents, lengths = sample.chosen[sample.nearest], sample.distance.copy()
    parents[sample.chosen] = sample.chosen[peaks.parents]
    lengths[sample.chosen] = peaks.separation
    lengths[parents == np.arange(len(parents))] = np.inf
    broken = falling_order(lengths)[:count]
    parents[broken] = broken
    return Choice(np.unique(roots(parents), return_inverse=True)[1], sample)

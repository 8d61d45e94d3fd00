"""The judge: how well any clustering can be expected to agree with the true groups."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from scipy.special import softmax

from ..core.arrays import Bools, Floats, Ints
from ..core.parallel import serial_blas
from ..core.peaks.decision import falling_order
from ..core.points import Points
from ..core.progress import portion
from ..core.scores.contingency import agreement
from .islands import close_up, find_islands
from .measures import Gauge, Measures, among_others, measure_each
from .mixtures import cluster_sizes
from .network import Belief, fitted_network, inputs
from .pool import Pool, Proposal, Proposers
from .sample import Sample, subset

SAMPLE_SIZE = 10_000  # a group of 0.5% keeps 50 points
_IN_MANY_COLUMNS = 0.4  # of that size, as each point then costs more
CLEAR_SUPPORT, POOR_SUPPORT = 0.8, 0.5
_CLOSE_UP_ISLANDS = 40
_POOL_SAY = 0.5  # at a given count, against the say of the clusterings with that count


def sample_to_judge(points: Points) -> Sample:
    return Sample.of(points, int(SAMPLE_SIZE * (1 if points.has_few_columns else _IN_MANY_COLUMNS)))


@dataclass(frozen=True, eq=False)
class Evidence:
    """The measured pool of a sample of at least two points."""

    proposers: Proposers
    gauge: Gauge
    proposals: list[Proposal]
    pool: Pool
    measures: list[Measures]

    @classmethod
    def of(cls, sample: Sample) -> Self:
        proposers = Proposers(sample)
        gauge, proposals = Gauge(proposers), proposers.survey()
        pool = Pool.of(proposals, sample.shares)
        return cls(proposers, gauge, proposals, pool, measure_each(gauge, pool.labelings))

    def with_count(self, count: int) -> Self:
        """Add each proposer's attempt at a count."""
        pool = Pool.of(chain(self.proposals, self.proposers.with_count(count)), self.pool.shares)
        if len(pool) == len(self.pool):
            return self
        added = measure_each(self.gauge, pool.labelings[len(self.pool) :])
        return replace(self, pool=pool, measures=self.measures + added)

    @property
    def inputs(self) -> dict[str, Floats]:
        return inputs(among_others(self.pool, self.measures), self.gauge.of_data())

    @cached_property
    def belief(self) -> Belief:
        return fitted_network()(self.inputs)

    @property
    def supports(self) -> Floats:
        return self.pool.agreements @ self.belief.credit

    def best_with(self, count: int, allowed: Bools) -> int | None:
        """Return the allowed clustering with this count that is likely to be nearest the best such.

        The whole pool has a say too, since other counts also tell which boundaries are real.
        """
        rivals = np.flatnonzero((self.pool.counts == count) & allowed)
        if not len(rivals):
            return None
        chances = _POOL_SAY * self.belief.chances
        chances[rivals] += softmax(self.belief.merit[rivals])
        return int(rivals[(self.pool.agreements[rivals] @ chances).argmax()])


@dataclass(frozen=True, eq=False)
class Judge:
    """Holds what is believed about the true groups of some points."""

    points: Points
    sample: Sample
    evidence: Evidence | None  # None for a single point
    islands: Ints | None = None  # per point
    island_support: float = 0.0

    @classmethod
    @serial_blas()
    def of(cls, points: Points) -> Self:
        sample = sample_to_judge(points)
        with portion(0.9):
            judge = cls(points, sample, Evidence.of(sample) if len(sample) > 1 else None)
        if (islands := find_islands(points)) is None:
            return judge
        shown = close_up(points, islands, _CLOSE_UP_ISLANDS)
        support = cls.of(subset(points, shown)).support(islands[shown])
        return replace(judge, islands=islands, island_support=support) if support > 0.5 else judge

    def support(self, point_labels: Ints) -> float:
        """Return the expected ARI with the true groups, from 0 to 1. Noise is one more cluster."""
        support = self.sample_support(point_labels[self.sample.chosen])
        if self.islands is None:
            return support
        return support + self.island_support * max(agreement(point_labels + 1, self.islands), 0)

    def sample_support(self, labels: Ints) -> float:
        """The same for labels of `sample.points`, which cannot show the islands."""
        if not self.evidence:
            return 1.0
        if labels.min() == labels.max():
            support = 1 - self.evidence.belief.chance_of_groups
        else:
            support = float(
                self.evidence.pool.agreement_with(labels + 1) @ self.evidence.belief.credit
            )
        return support * (1 - self.island_support)

    def likely_counts(self) -> list[int]:
        """Return numbers of clusters, each at least 2, the most believed first."""
        counts = [] if self.islands is None else [int(self.islands.max()) + 1]
        if self.evidence:
            credit = cluster_sizes(self.evidence.pool.counts, self.evidence.belief.credit)
            counts += falling_order(credit)[: np.count_nonzero(credit)].tolist()
        return list(dict.fromkeys(counts))

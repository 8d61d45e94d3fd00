"""Each clustering of the judge's pools is a guess at the user's groups, and answers weigh them.

But for _FEW_ANSWERS, the constants were chosen on generated scenes alone.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import gammaln, log_softmax, softmax

from ..core.arrays import Bools, Floats, Ints
from ..core.peaks.decision import falling_order

_MIXING = 0.7  # how readily a cluster holds several groups, as a Dirichlet concentration
_TRUST = 0.8  # in the answers, which are not independent and may be wrong
_SPLIT_COST = 5  # against a guess in which several clusters are one group
_RIDGE, _MOST_LANDMARKS = 0.6, 300
_GUESSES_HEARD, _CANDIDATES = 24, 200
_CLEAR_QUESTIONS = 4  # the first ones
_FEW_ANSWERS = 6
_UNREACHED = 0.3  # the weight of the guesses in which a point's cluster has no answer
_SHARPNESS = np.geomspace(1, 12, 12)  # turns scores into chances; the answers choose among these
_USUAL_SHARPNESS = 6
_DOUBT = 0.7  # the lead in score that another group must have


@dataclass(frozen=True, eq=False)
class Guesses:
    """Clusterings of some points. The first is the one to start from."""

    labelings: Ints  # guesses x points
    log_priors: Floats
    views: list[Floats]  # the points' coordinates in each, with a total variance of 1
    shares: Floats  # of the points

    @cached_property
    def owners(self) -> Ints:
        """The guess of each cluster, with the clusters numbered through."""
        return np.repeat(np.arange(len(self.labelings)), self.labelings.max(axis=1) + 1)

    @cached_property
    def clusters(self) -> Ints:
        firsts = self.owners.searchsorted(np.arange(len(self.labelings)))
        return self.labelings + firsts[:, None].astype(np.int32)

    def likeness(self, landmarks: Ints) -> Floats:
        """A kernel of all points with a few: half for flat borders, and half for winding ones."""
        parts = (x @ x[landmarks].T + np.exp(-cdist(x, x[landmarks])) for x in self.views)
        return np.asarray(sum(parts)) / (2 * len(self.views)) + 0.1


class Opinion:
    """What follows from some answers. The groups are numbered from 0, and none is empty."""

    def __init__(self, guesses: Guesses, points: Ints, groups: Ints) -> None:
        self._guesses, self._points, self._groups = guesses, points, groups
        self.n_groups = n_groups = int(groups.max(initial=-1)) + 1
        owners, width = guesses.owners, n_groups + 1  # the last group is one that is yet unseen
        cells = guesses.clusters[:, points].astype(np.intp) * width + groups
        counts = np.bincount(cells.ravel(), minlength=len(owners) * width).reshape(-1, width)
        base = np.append(np.ones(n_groups), 0.5 if n_groups > 1 else 1)
        base *= _MIXING / base.sum()
        self._counts, self._totals = counts + base, counts.sum(axis=1) + _MIXING
        self._is_reached = reached = counts.sum(axis=1) > 0

        evidence = (gammaln(self._counts[reached]) - gammaln(base)).sum(axis=1)
        evidence -= gammaln(self._totals[reached]) - gammaln(_MIXING)
        pairs, parts = np.unique(
            owners[reached] * width + counts[reached].argmax(axis=1), return_counts=True
        )
        n_guesses = len(guesses.labelings)
        fit = _TRUST * np.bincount(owners[reached], evidence, n_guesses)
        splitting = _SPLIT_COST * np.bincount(pairs // width, np.log(parts), n_guesses)
        merits: Floats = guesses.log_priors + fit - splitting
        heard = falling_order(merits.round(9))[:_GUESSES_HEARD]
        self._weights, self._clusters = softmax(merits[heard]), guesses.clusters[heard]

    def _expected(self, of_clusters: np.ndarray) -> Floats:
        """Return for each point the mean over its clusters, by the weights of their guesses."""
        pairs = zip(self._weights, self._clusters, strict=True)
        return np.asarray(sum(weight * of_clusters.take(own, axis=0) for weight, own in pairs))

    @cached_property
    def _scores(self) -> tuple[Floats, Floats]:
        """Per group, of every point, and of each answer as the others alone would have it.

        The guesses vote, and kernel ridge regression mends what they get wrong of the answers.
        """
        points, truth = self._points, np.eye(self.n_groups)[self._groups]
        votes = _as_shares(self._expected(self._counts[:, :-1] / self._totals[:, None]))
        landmarks = np.unique(points)
        landmarks = landmarks[:: 1 + len(landmarks) // _MOST_LANDMARKS]
        kernel = self._guesses.likeness(landmarks)
        own = kernel[points]
        solver = np.linalg.pinv(own.T @ own + _RIDGE * kernel[landmarks], hermitian=True) @ own.T
        errors, leverage = truth - votes[points], (own * solver.T).sum(axis=1)[:, None]
        mending = kernel @ (solver @ errors)

        clusters = self._clusters[:, points]
        chances = (self._counts[clusters, :-1] - truth) / (self._totals[clusters, None] - 1)
        weights = self._weights[:, None] / (chances * truth).sum(axis=2) ** _TRUST
        without = _as_shares(np.einsum("ga,gak->ak", weights, chances))
        without += (mending[points] - leverage * errors) / (1 - leverage)
        return votes + mending, without

    @cached_property
    def likeliest(self) -> Ints:
        """The group of each point."""
        if self.n_groups < 2:
            return np.zeros(len(self._guesses.shares), dtype=np.intp)
        return self._scores[0].argmax(axis=1)

    @cached_property
    def confidence(self) -> Floats:
        """The chance of that group, as bold as the answers bear out. It needs two groups."""
        scores, without = self._scores
        checks = np.flatnonzero(np.bincount(self._groups)[self._groups] > 1)
        tried = log_softmax(_SHARPNESS[:, None, None] * without, axis=2)
        sharpness = softmax(tried[:, checks, self._groups[checks]].sum(axis=1)) @ _SHARPNESS
        return softmax(sharpness * scores, axis=1).max(axis=1)

    @cached_property
    def is_doubted(self) -> Bools:
        """Marks the answers that the others contradict. That takes two others in their group."""
        if self.n_groups < 2:
            return np.zeros(len(self._points), dtype=bool)
        without = self._scores[1]
        lead = without.max(axis=1) - without[np.arange(len(without)), self._groups]
        return (lead > _DOUBT) & (np.bincount(self._groups)[self._groups] > 2)

    @cached_property
    def is_unreached(self) -> Bools:
        """Marks the clusters of the first guess on which the answers say too little."""
        start, shares = self._guesses.labelings[0], self._guesses.shares
        sizes = np.bincount(start, shares)
        far = np.bincount(start, shares * self._expected(~self._is_reached))
        answers = self._counts[: len(sizes), :-1]
        unreached = far >= _UNREACHED * sizes
        if self.n_groups < 2 or len(self._points) < _FEW_ANSWERS:
            unreached |= answers.sum(axis=1) < 2  # one odd row must not merge two clusters
        unreached[answers.argmax(axis=0)] = False
        return unreached

    def question(self, is_open: Bools) -> int | None:
        """Return the open point whose answer would move the others' chances most."""
        order = np.random.default_rng(0).permutation(len(is_open))
        if not len(some := order[is_open[order]][:_CANDIDATES]):
            return None
        clusters, weights = self._clusters[:, some], self._weights[:, None]
        together = (clusters.T[:, :, None] == clusters).astype(float)  # point, guess, point
        totals, gain = self._totals[clusters], np.zeros(len(some))
        for counts in self._counts.T:
            chances = counts[clusters] / totals
            mean = self._weights @ chances
            # Two points' groups go together through the true guess, and within its clusters.
            between = (weights * (chances - mean)).T @ (chances - mean)
            within = (weights * chances * (1 - chances) / (totals + 1)).T[:, None] @ together
            moved = (between + within[:, 0]) ** 2 @ self._guesses.shares[some]
            gain += moved / (mean * (1 - mean) + 1e-3)
        if len(self._points) < _CLEAR_QUESTIONS:  # a row on a border would misname its cluster
            gain *= _are_central(self._weights @ together, self._guesses.labelings[0, some])
        elif self.n_groups > 1:
            gain *= 1.02 - softmax(_USUAL_SHARPNESS * self._scores[0][some], axis=1).max(axis=1)
        return int(some[np.argmax(gain >= gain.max() * (1 - 1e-6))])  # rounding parts no tie


def _are_central(together: Floats, labels: Ints) -> Bools:
    """Mark the half of each cluster that the guesses keep most with it, and least with others."""
    mates = labels[:, None] == labels
    closeness = np.where(mates, together, -together).sum(axis=1).round(6)
    return 2 * (mates & (closeness > closeness[:, None])).sum(axis=1) <= mates.sum(axis=1)


def _as_shares(table: Floats) -> Floats:
    return table / table.sum(axis=1, keepdims=True)

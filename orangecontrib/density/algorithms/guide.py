"""From Auto Cluster's views of a table and some answers to the clusters of all its points."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.special import log_softmax

from ..core.arrays import Floats, Ints
from ..core.labels import NOISE
from ..core.limits import InputError
from ..preprocess.options import OUTCOME
from ..preprocess.prepared import Prepared
from ..wording import counted
from .guesses import Guesses, Opinion
from .survey import Fit, Survey

MOST_GROUPS = 100
_MOST_LEARNED = 2_000  # answers; the others only keep their own group
_JUDGE_SAY, _VIEW_COST = 0.5, 1
_RECENT, _SETTLED = 8, 0.01  # so many answers have moved less than this share of the rows


class Guide:
    """Guesses on a sample of the points of `fit`. Every other point follows its nearest there."""

    def __init__(self, prepared: Prepared) -> None:
        """`prepared` has all columns."""
        survey = Survey(prepared)
        first, whole = survey.automatic, survey.usual[0]
        views = dict.fromkeys(fit.view for fit in (first, *survey.usual, *survey.previews))
        fits = [survey.fit(view) for view in views if view.kind != OUTCOME]
        # Rows that one view cannot tell apart may still belong to different groups.
        sees_all = len(first.rows) == len(whole.rows) and _n_points(first) == _n_points(whole)
        self.fit = first if sees_all else whole
        self.sample, rows = self.fit.model.judge_.sample, self.fit.rows
        rows = rows[self.fit.prepared.points.first_row]
        self.start = _of_rows(first, first.model.labels_, rows, first.model.n_clusters_)
        self.start_confidence = _of_rows(first, first.model.confidence_, rows, 0)
        self.guesses = self._guesses(fits, rows[self.sample.chosen])

    def _guesses(self, fits: list[Fit], rows: Ints) -> Guesses:
        labelings, merits, views = [self.start[self.sample.chosen]], [], []
        for fit in fits:
            sample, evidence = fit.model.judge_.sample, fit.model.judge_.evidence
            if evidence:
                # Rows without a value in this view are a cluster in the middle.
                places = _of_rows(fit, sample.nearest[sample.whole.of_row], rows, -1)
                pool, cost = evidence.pool, _VIEW_COST * (fit is not fits[0])
                labelings.extend(np.column_stack([pool.labelings, pool.counts])[:, places])
                merits.extend(_JUDGE_SAY * log_softmax(evidence.belief.merit) - cost)
                views.append(np.pad(sample.axes, ((0, 1), (0, 0)))[places])
        # The start is as likely as all other guesses together.
        log_priors = np.append(0, log_softmax(merits) if merits else [])
        return Guesses(np.array(labelings, np.int32), log_priors, views, self.sample.shares)


class Guidance:
    """The clusters after some answers: first the answered groups, then the `unnamed` clusters."""

    def __init__(self, guide: Guide, answers: Mapping[int, int], n_known: int = 0) -> None:
        """`answers` has a group by point. The first `n_known` came at once, the others in turn."""
        self._guide, self._answers, self._n_known = guide, answers, n_known
        self.points = np.fromiter(answers, np.intp)
        self.groups, self._of_answer = np.unique(
            np.fromiter(answers.values(), np.intp), return_inverse=True
        )
        if len(self.groups) > MOST_GROUPS:
            raise InputError(
                f"The answers name {len(self.groups):,} groups, and at most {MOST_GROUPS} can be "
                "learned. Give fewer groups, or another column."
            )
        self._learned = _some_of_each(self._of_answer, n_known)
        sampled = guide.sample.nearest[self.points[self._learned]]
        self._opinion = Opinion(guide.guesses, sampled, self._of_answer[self._learned])

    @cached_property
    def _unpacked(self) -> Ints:
        """A point's group, or the number of groups plus its cluster at the start."""
        guide, opinion = self._guide, self._opinion
        unreached = np.append(opinion.is_unreached, True).take(guide.start, mode="clip")
        labels = opinion.likeliest[guide.sample.nearest]
        labels[unreached] = len(self.groups) + guide.start[unreached]
        labels[self.points] = self._of_answer
        return labels

    @cached_property
    def unnamed(self) -> Ints:
        """Those of Auto Cluster's clusters that no answer has reached."""
        return np.flatnonzero(np.bincount(self._unpacked)[len(self.groups) :])

    @cached_property
    def labels(self) -> Ints:
        return (np.cumsum(np.bincount(self._unpacked) > 0) - 1)[self._unpacked]

    @cached_property
    def confidence(self) -> Floats:
        """Per point. It is Auto Cluster's own where the answers do not decide."""
        confidence = self._guide.start_confidence.astype(float)
        if len(self.groups) > 1:
            named = self.labels < len(self.groups)
            confidence[named] = self._opinion.confidence[self._guide.sample.nearest[named]]
        confidence[self.points] = 1
        return confidence

    @cached_property
    def doubted(self) -> list[int]:
        """The answered points that the other answers contradict."""
        return list(self.points[self._learned[self._opinion.is_doubted]].tolist())

    def question(self, skipped: Sequence[int] = ()) -> int | None:
        chosen = self._guide.sample.chosen
        place = self._opinion.question(~np.isin(chosen, np.append(self.points, skipped)))
        return None if place is None else int(chosen[place])

    @cached_property
    def sureness(self) -> float | None:
        """The share of the named groups' unanswered rows that is expected to be right."""
        weights = self._guide.sample.whole.weights * (self.labels < len(self.groups))
        weights[self.points] = 0
        if len(self.groups) < 2 or len(self.points) < _RECENT or not weights.any():
            return None
        return float(np.average(self.confidence, weights=weights))

    @cached_property
    def is_settled(self) -> bool:
        """Whether the latest answers have changed next to nothing."""
        if (count := len(self.points) - _RECENT) < max(self._n_known, len(self.groups)):
            return False
        earlier = Guidance(self._guide, dict(islice(self._answers.items(), count)), self._n_known)
        moved = earlier._unpacked != self._unpacked
        moved[self.points] = False
        share = np.average(moved, weights=self._guide.sample.whole.weights)
        return len(earlier.groups) == len(self.groups) and bool(share < _SETTLED)

    @cached_property
    def explanation(self) -> str:
        if not len(self.points):
            return "These are Auto Cluster's clusters. Start a group with the row in question."
        parts = [f"{counted(len(self.points), 'answer')} in {counted(len(self.groups), 'group')}."]
        if len(self.unnamed):
            parts.append(f"Not reached yet: {counted(len(self.unnamed), 'cluster')}.")
        if self.sureness is not None:
            share = min(round(self.sureness * 20) / 20, 0.95)
            rough = "Over" if self.sureness > 0.975 else "Roughly"
            parts.append(f"{rough} {share:.0%} of the groups' other rows should be right.")
        elif len(self.points) < _RECENT:
            parts.append("It is too early to say how many rows are right.")
        if self.is_settled:
            parts.append(
                f"The last {_RECENT} answers moved under {_SETTLED:.0%} of the rows, "
                "so more are unlikely to help."
            )
        return " ".join(parts)


def answers_by_point(point_of_row: Ints, groups: Ints) -> dict[int, int]:
    """Identical rows share a cluster, so each point takes the commonest answer of its rows."""
    known = groups != NOISE
    pairs, counts = np.unique([point_of_row[known], groups[known]], axis=1, return_counts=True)
    return dict(pairs.T[np.lexsort((counts, pairs[0]))].tolist())


def _some_of_each(groups: Ints, n_known: int) -> Ints:
    """Return the answers to learn from: some known ones, all later ones, and one of each group."""
    known = np.random.default_rng(0).permutation(n_known)[:_MOST_LEARNED]
    firsts = np.unique(groups, return_index=True)[1]
    return np.unique(np.concatenate([known, firsts, np.arange(n_known, len(groups))]))


def _n_points(fit: Fit) -> int:
    return len(fit.prepared.points)


def _of_rows(fit: Fit, values: np.ndarray, rows: Ints, other: int) -> np.ndarray:
    """From a value for each row of the fit, take those for some rows of the table."""
    places = fit.rows.searchsorted(rows).clip(max=len(fit.rows) - 1)
    return np.where(fit.rows[places] == rows, values[places], other)

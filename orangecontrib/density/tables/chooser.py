"""Cluster a dataset with the settings that the user left to Automatic."""

from typing import Any

from sklearn.base import clone

from ..algorithms.choosing import Trial, choose, judged
from ..judge.alternatives import shortlist
from ..judge.judge import Judge
from ..wording import counted
from .clustering import Clustering, Method, clustering_of, refit, set_metric
from .dataset import Dataset

POOR_SUPPORT = 0.5
_WORTH_TRYING = 0.1  # more support


class Chooser:
    """Remembers its last fit and choice, so that a new count repeats only the last stage."""

    def __init__(self, needs_judge: bool) -> None:
        self._needs_judge = needs_judge
        self._fitted: Any = None
        self._choice: tuple[Any, Trial] | None = None

    def cluster(
        self, dataset: Dataset, estimator: Method, method: str, chooses: bool, judges_count: bool
    ) -> Clustering[Method]:
        """With `chooses`, pick the method's open setting; a typed count plays no part in that.

        With `judges_count`, an automatic count is the best supported one and not the method's own.
        """
        set_metric(estimator, dataset)
        params = estimator.get_params()
        if chooses:
            self._fitted = self._chosen(dataset, estimator.before_last_stage(), judges_count)
            typed = {k: params[k] for k in estimator.last_stage_params if params[k] is not None}
            estimator = clone(self._fitted).set_params(**typed)
        fitted = self._fitted = refit(estimator, dataset, self._fitted)
        if not (self._needs_judge and (chooses or params.get("n_clusters") is None)):
            return clustering_of(dataset, fitted, method)
        trial = judged(fitted, dataset.judge, judges_count and not chooses)
        advice = _advice(trial, dataset.judge) if trial.support < POOR_SUPPORT else ""
        return clustering_of(dataset, trial.estimator, method, trial.support, advice)

    def _chosen(self, dataset: Dataset, estimator: Method, judges_count: bool) -> Method:
        key = dataset, type(estimator), estimator.get_params(), judges_count
        if self._choice is None or self._choice[0] != key:
            self._choice = key, choose(estimator, dataset.judge, judges_count)
        return self._choice[1].estimator


def _advice(trial: Trial, judge: Judge) -> str:
    estimator = trial.estimator
    if judge.support(0 * estimator.point_labels_) >= POOR_SUPPORT:
        return "The rows look like one group, which this method divides anyway"
    if shortlist(judge)[0][1] < trial.support + _WORTH_TRYING:
        return "Other methods find no clearer groups here"
    count = judge.likely_counts()[0]
    is_untried = estimator.takes("n_clusters") and not estimator.leaves_count_open
    is_untried &= count != estimator.n_clusters_
    if is_untried and estimator.relabel(n_clusters=count).n_clusters_ == count:
        return f"Try {counted(count, 'cluster')}, or Auto Cluster"
    return "Try Auto Cluster, or another method"

"""Cluster a dataset with the settings that the user left to Automatic."""

from ..algorithms.selection import Selector, Trial
from ..judge.alternatives import shortlist
from ..judge.judge import Judge
from ..wording import counted
from .clustering import Clustering, Method, clustering_of, set_metric
from .dataset import Dataset

POOR_SUPPORT = 0.5
_WORTH_TRYING = 0.1  # more support


class Chooser:
    def __init__(self, needs_judge: bool) -> None:
        self._needs_judge, self._selector = needs_judge, Selector()

    def cluster(
        self, dataset: Dataset, estimator: Method, method: str, chooses: bool, judges_count: bool
    ) -> Clustering[Method]:
        """See `Selector.fit`. With every setting typed, no judge is asked."""
        set_metric(estimator, dataset)
        if not (
            self._needs_judge and (chooses or estimator.get_params().get("n_clusters") is None)
        ):
            return clustering_of(dataset, self._selector.refit(estimator, dataset.points), method)
        trial = self._selector.fit(estimator, dataset.judge, chooses, judges_count)
        advice = _advice(trial, dataset.judge) if trial.support < POOR_SUPPORT else ""
        return clustering_of(dataset, trial.estimator, method, trial.support, advice)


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

"""Cluster a dataset with the settings that the user left to Automatic."""

from typing import Any

from ..algorithms.choosing import Trial, choose, judged
from ..wording import counted
from .clustering import Clustering, Method, clustering_of, refit
from .dataset import Dataset

POOR_SUPPORT = 0.5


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
        is_count_open = estimator.get_params().get("n_clusters") is None
        if chooses:
            self._fitted = chosen = self._chosen(dataset, estimator, judges_count).estimator
            taken = [chosen.open_setting, *["n_clusters"] * (is_count_open and judges_count)]
            estimator.set_params(**{k: v for k, v in chosen.get_params().items() if k in taken})
        fitted = self._fitted = refit(estimator, dataset, self._fitted)
        if not (self._needs_judge and (chooses or is_count_open)):
            return clustering_of(dataset, fitted, method)
        trial = judged(fitted, dataset.judge, judges_count and not chooses)
        return clustering_of(dataset, trial.estimator, method, trial.support)

    def _chosen(self, dataset: Dataset, estimator: Method, judges_count: bool) -> Trial:
        plain = estimator.before_last_stage()
        if plain.takes("metric"):
            plain.set_params(metric=dataset.options.metric)
        key = dataset, type(plain), plain.get_params(), judges_count
        if self._choice is None or self._choice[0] != key:
            self._choice = key, choose(plain, dataset.judge, judges_count)
        return self._choice[1]


def advice(clustering: Clustering) -> str | None:
    """Say what to try if a judged result is poorly supported."""
    if clustering.support is None or clustering.support >= POOR_SUPPORT:
        return None
    judge = clustering.dataset.judge
    if judge.support(0 * clustering.labels) >= POOR_SUPPORT:
        return "The rows look like one group, which this method divides anyway"
    counts = [count for count in judge.likely_counts()[:1] if count != len(clustering.names)]
    estimator = clustering.estimator
    if counts and estimator.takes("n_clusters") and not estimator.leaves_count_open:  # so untried
        return f"Try {counted(counts[0], 'cluster')}, or Auto Cluster"
    return "Try Auto Cluster, or another method"

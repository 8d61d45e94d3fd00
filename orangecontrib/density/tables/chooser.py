"""Cluster a dataset with the settings that the user left to Automatic."""

from ..algorithms.advice import advise
from ..algorithms.selection import Selector, judged, suggested_centers, with_centers
from .clustering import Clustering, Method, clustering_of, set_metric
from .dataset import Dataset

SUGGESTED = " with suggested centers"  # after the name of a method


class Chooser:
    def __init__(self, needs_judge: bool) -> None:
        self._needs_judge, self._selector = needs_judge, Selector()

    def cluster(
        self,
        dataset: Dataset,
        estimator: Method,
        method: str,
        chooses: bool,
        judges_count: bool,
        suggests_centers: bool = False,
    ) -> Clustering[Method]:
        """See `Selector.fit`. With every setting typed, no judge is asked."""
        set_metric(estimator, dataset)
        if not (
            self._needs_judge and (chooses or estimator.get_params().get("n_clusters") is None)
        ):
            return clustering_of(dataset, self._selector.refit(estimator, dataset.points), method)
        judge = dataset.judge
        trial = self._selector.fit(estimator, judge, chooses, judges_count)
        if suggests_centers:
            picked = with_centers(trial.estimator, suggested_centers(trial.estimator, judge))
            trial, method = judged(picked, judge, False), method + SUGGESTED
        return clustering_of(dataset, trial.estimator, method, trial.support, advise(trial, judge))

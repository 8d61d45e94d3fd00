"""Cluster a dataset with the settings that the user left to Automatic, and advise on the result."""

from collections.abc import Container

from ..algorithms.advice import Advice, advise
from ..algorithms.base import DensityClusterer
from ..algorithms.selection import Selector, judged, suggested_centers, with_centers
from .clustering import Clustering, clustering_of, set_metric
from .dataset import Dataset

SUGGESTED = " with suggested centers"  # after the name of a method


class Chooser:
    def __init__(self) -> None:
        self._selector = Selector()
        self._last: tuple[Clustering, DensityClusterer, bool] | None = None

    def cluster[Method: DensityClusterer](
        self,
        dataset: Dataset,
        estimator: Method,
        method: str,
        chooses: bool,
        judges_count: bool,
        suggests_centers: bool = False,
    ) -> Clustering[Method]:
        """See `Selector.fit`. With every setting typed, the result does not wait for the judge."""
        set_metric(estimator, dataset)
        if chooses or estimator.get_params().get("n_clusters") is None:
            judge = dataset.judge
            trial = self._selector.fit(estimator, judge, chooses, judges_count)
            if suggests_centers:
                picked = with_centers(trial.estimator, suggested_centers(trial.estimator, judge))
                trial, method = judged(picked, judge, False), method + SUGGESTED
            found = clustering_of(dataset, trial.estimator, method, trial.support)
        else:
            found = clustering_of(dataset, self._selector.refit(estimator, dataset.points), method)
        self._last = found, estimator, judges_count
        return found

    def advice(self, adjustable: Container[str]) -> Advice | None:
        """Advise on the last result, trying only the parameters that are `adjustable`."""
        if self._last is None:
            return None
        found, asked, judges_count = self._last
        return advise(found.estimator, found.dataset.judge, asked, judges_count, adjustable)

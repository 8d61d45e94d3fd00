"""Auto Cluster's result in the view that was asked for, and the answers to list beside it."""

from typing import NamedTuple

from ..algorithms.answers import Answer, answers_of, with_shown
from ..algorithms.auto_cluster import AutoCluster
from ..algorithms.selection import Selector
from ..algorithms.survey import Survey
from ..preprocess.options import View
from ..preprocess.prepared import Prepared
from .clustering import Clustering, clustering_of, set_metric
from .dataset import Dataset


class Listing(NamedTuple):
    clustering: Clustering[AutoCluster]
    answers: list[Answer]
    shown: int  # its place among them


class AutoChooser:
    """Serves one dataset, and keeps its fits."""

    def __init__(self) -> None:
        self._survey: Survey | None = None
        self._datasets: dict[Prepared, Dataset] = {}
        self._selector = Selector()

    def cluster(
        self,
        dataset: Dataset,
        view: View | None,
        estimator: AutoCluster,
    ) -> Listing:
        """`dataset` has all columns. Without a `view`, the automatic one is taken."""
        set_metric(estimator, dataset)
        if dataset.prepared is None:
            model = self._selector.refit(estimator, dataset.points)
            answers = answers_of(model, None)
        else:
            survey = self._survey = self._survey or Survey(dataset.prepared)
            prepared, model, _ = survey.result(view, **estimator.get_params())
            dataset = self._datasets.setdefault(prepared, dataset.in_view(prepared))
            answers = survey.answers(model.min_share)
        answers, place = with_shown(answers, model, dataset.prepared)
        _ = [(each.shares, each.difference) for each in answers], answers[place].explanation
        return Listing(clustering_of(dataset, model), answers, place)

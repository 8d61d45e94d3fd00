"""The manual's pages on common jobs say what their examples give."""

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.density import AutoCluster, DensityLevels
from orangecontrib.density.tables.auto_chooser import AutoChooser
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.tutorials import EXAMPLES, jobs


def dataset_of(name):
    return Dataset.from_table(Table(str(EXAMPLES[0].with_name(name))))


def clustering_of(name):
    return AutoChooser().cluster(dataset_of(name), view=None, estimator=AutoCluster()).clustering


@pytest.mark.parametrize("name", jobs.TABLES)
def test_the_shipped_table_is_the_generated_one(name):
    shipped = EXAMPLES[0].with_name(name).read_text("utf-8")
    assert shipped.splitlines() == jobs.TABLES[name]().to_csv(index=False).splitlines()


def test_the_survey_has_the_content_the_overworked_and_the_underpaid():
    labels, answers = clustering_of("survey.csv").row_labels, jobs.survey()
    agree = answers[["I have enough time", "My pay is fair"]].isin(["Agree", "Strongly agree"])
    mostly = agree.groupby(labels).mean() > 0.5
    assert mostly.to_numpy().tolist() == [[True, True], [False, True], [True, False]]


def test_the_shops_are_grouped_by_their_season():
    found = clustering_of("shops.csv")
    assert found.dataset.options.view.kind == "pattern"
    assert np.bincount(found.row_labels).tolist() == [110, 80, 60]


@pytest.mark.parametrize(("share", "n_spots"), [(0.1, 1), (0.35, 3), (0.8, 1)])
def test_the_calls_have_three_hot_spots(share, n_spots):
    levels = DensityLevels(share, min_samples=10, min_cluster_size=20)
    assert len(fit_clustering(dataset_of("calls.csv"), levels).names) == n_spots

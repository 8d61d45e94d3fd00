"""The parts of the quality benchmark that ask whether Auto Cluster is honest, stable and useful."""

from collections.abc import Iterator
from itertools import product
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from Orange.data import Table
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density import AutoCluster, TableCluster
from orangecontrib.density.core.scores.contingency import count_pairs
from orangecontrib.density.preprocess.options import FeatureOptions, Override
from orangecontrib.density.tables.dataset import Dataset

from .labelled import FOLDER, as_the_widget, labels_in, load_folder, table_of

Tables = Iterator[tuple[str, pd.DataFrame]]

SUPPORT_BANDS = (0, 0.4, 0.6, 0.75, 0.9, 1)
CONFIDENCE_BANDS = (0, 0.5, 0.8, 0.95, 1)
GENERATED = ("shapes", "synthetic", "large")
OUTCOMES = {"churn": "churn", "attrition": "Attrition"}
#: What the user would have to declare.
ROLES = {
    "cases/counts-per-row": (Override("count", "weight"),),
    "cases/periodic": (Override("angle1", "wraps"), Override("angle2", "wraps")),
}


def clustered(data: pd.DataFrame | Table, *roles: Override) -> tuple[AutoCluster, np.ndarray]:
    table = table_of(data) if isinstance(data, pd.DataFrame) else data
    found = next(as_the_widget(Dataset.from_table(table, FeatureOptions(overrides=roles))))
    return found.estimator, labels_in(found)


def support_tables(folders: list[str]) -> Tables:
    """Set support against the ARI, and each row's confidence against its being wrong."""
    results, rows = [], []
    for folder in folders:
        source = "generated" if folder in GENERATED else "real"
        for data in load_folder(folder):
            model, found = clustered(data.features)
            results.append(
                (data.name, source, model.result_.verdict, model.support_, data.score(found))
            )
            truth = max(data.labelings, key=lambda labels: adjusted_rand_score(labels, found))
            truth, found = truth[found >= 0], found[found >= 0]
            known = truth >= 0
            commonest = count_pairs(found[known], truth[known]).argmax(axis=1)
            wrong = commonest[found[known]] != truth[known]
            confidence = model.confidence_[known]
            rows.append(pd.DataFrame({"source": source, "confidence": confidence, "wrong": wrong}))
    table = pd.DataFrame(results, columns=["set", "source", "verdict", "support", "ARI"])
    table["band"], table["good"] = pd.cut(table.support, SUPPORT_BANDS), table.ARI >= 0.5
    whole = table.verdict == "one group"
    for by in ("band", "verdict"):
        summary = (
            table[~whole]
            .groupby(["source", by], observed=True)
            .agg({"set": "count", "support": "mean", "ARI": "mean", "good": "mean"})
        )
        summary.index = [f"{source}, {value}" for source, value in summary.index]
        names = {"set": "sets", "good": "share with ARI of 0.5 or more"}
        yield f"Support by {by}", summary.rename(columns=names)
    yield "Called one group", table[whole].set_index("set")[["support"]]
    every = pd.concat(rows, ignore_index=True)
    every["band"] = pd.cut(every.confidence, CONFIDENCE_BANDS, include_lowest=True)
    yield "Error rate by confidence", every.pivot_table("wrong", "band", "source", observed=True)


def stability(frame: pd.DataFrame) -> dict[str, object]:
    """Return the mean ARI between the result and those without a random tenth of the rows."""
    model, labels = clustered(frame)
    draws = np.random.default_rng(0).random((5, len(frame))) > 0.1
    agreements = [adjusted_rand_score(labels[kept], clustered(frame[kept])[1]) for kept in draws]
    return {"verdict": model.result_.verdict, "stability": float(np.mean(agreements))}


def stability_tables() -> Tables:
    table = pd.DataFrame(stability(data.features) for data in load_folder("tables"))
    summary = table.groupby("verdict").stability.agg(["count", "mean"])
    every = pd.DataFrame({"count": len(table), "mean": table.stability.mean()}, ["all"])
    yield "Stability on tables", pd.concat([summary, every])


def case_tables() -> Tables:
    found = {}
    for data in load_folder("cases"):
        frame, truth = data.features, data.labels
        if "part" in frame:  # the others are new rows
            frame, truth = (
                frame[frame.part == "train"].drop(columns="part"),
                truth[frame.part == "train"],
            )
        with TemporaryDirectory() as folder:  # Orange tells dates and texts from categories
            frame.to_csv(path := f"{folder}/case.csv", index=False)
            model, labels = clustered(Table(path), *ROLES.get(data.name, ()))
        score = adjusted_rand_score(truth[truth >= 0], labels[truth >= 0])
        found[data.name] = len(np.unique(truth[truth >= 0])), model.n_clusters_, score
    columns = ["groups", "clusters", "ARI"]
    yield "Cases", pd.DataFrame(found.values(), list(found), columns)
    columns = ["table", "clusters", "verdict", "support", "check"]
    rows = [
        (name, m.n_clusters_, m.result_.verdict, m.support_, check)
        for name, m, check in _business()
    ]
    yield "Business tables", pd.DataFrame(rows, columns=columns).set_index("table")


def outcome_tables() -> Tables:
    """Make five segments of half of the rows, and see what they explain in the other half."""
    found = []
    for (name, target), seed in product(OUTCOMES.items(), range(5)):
        frame = pd.read_csv(FOLDER / "business" / f"{name}.csv")
        outcome, is_held = frame.pop(target), np.random.default_rng(seed).random(len(frame)) < 0.5
        known, held = frame[~is_held], frame[is_held]
        aimed = TableCluster(5, view="outcome").fit(known, outcome[~is_held]).predict(held)
        rows = pd.get_dummies(frame).astype(float)
        rows = (rows - rows.mean()) / rows.std().replace(0, 1).where(rows.nunique() > 2, 1)
        plain = KMeans(5, n_init=10, random_state=0).fit(rows[~is_held]).predict(rows[is_held])
        flag = pd.Series(pd.factorize(outcome[is_held])[0], dtype=float)
        shares = (
            flag.groupby(each).transform("mean").var() / flag.var() for each in (aimed, plain)
        )
        found.append((name, *shares))
    table = pd.DataFrame(found, columns=["table", "By the target", "k-means"])
    yield "Share of the outcome's variance, on held-out rows", table.groupby("table").mean()


def _business() -> Iterator[tuple[str, AutoCluster, str]]:
    def read(name: str) -> pd.DataFrame:
        return pd.read_csv(next(FOLDER.glob(f"business/{name}.csv*")))

    mall = read("mall_customers")
    model, labels = clustered(mall)
    yield "mall_customers", model, f"ARI with gender {adjusted_rand_score(mall.Genre, labels):.2f}"
    yield "its income and score", clustered(mall[["Annual_Income", "Spending_Score"]])[0], ""
    wholesale = read("wholesale")
    model, labels = clustered(wholesale.loc[:, "Fresh":])
    score = adjusted_rand_score(wholesale.Channel, labels)
    yield "wholesale's spending", model, f"ARI with Channel {score:.2f}"
    marketing = read("marketing_campaign").drop(columns="Dt_Customer")
    model, labels = clustered(marketing)
    spent = marketing.filter(regex="^Mnt").sum(axis=1)
    share = spent.groupby(labels).transform("mean").var() / spent.var()
    yield "marketing_campaign", model, f"explains {share:.0%} of the variance in spending"
    model, labels = clustered(read("earthquakes_23k")[["Latitude", "Longitude"]])
    yield "earthquakes", model, f"the largest zone has {np.mean(labels == 0):.0%} of them"
    cards = read("cc_general").drop(columns="customer_id")
    yield "cc_general", clustered(cards)[0], f"stability {stability(cards)['stability']:.2f}"

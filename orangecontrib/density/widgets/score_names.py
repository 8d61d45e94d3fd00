"""What each score is called, what it means, and how it is written."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from ..tables.scoring import ScoredClustering
from ..wording import inert


@dataclass(frozen=True)
class ScoreName:
    key: str  # in core.scores.Scores.values
    title: str
    meaning: str
    better: int = 1  # 1 if higher is better, -1 if lower is, 0 if neither
    format: str = "z.3f"


COUNTS = (
    ScoreName("clusters", "Clusters", "The number of clusters, without the noise.", 0, ",.0f"),
    ScoreName("noise", "Noise", "The share of rows that have no cluster.", 0, ".1%"),
)
COMPARED = (
    ScoreName(
        "compared", "Rows Compared", "The share of rows that the agreement counts.", 0, ".1%"
    ),
)
EXTERNAL = (
    ScoreName(
        "ari",
        "ARI",
        "Adjusted Rand index: agreement on which pairs of rows belong together; "
        "1 is perfect and 0 is chance.",
    ),
    ScoreName(
        "ami",
        "AMI",
        "Adjusted mutual information: how much the clusters tell about the classes; "
        "1 is perfect and 0 is chance.",
    ),
    ScoreName(
        "nmi",
        "NMI",
        "Normalized mutual information: like AMI but not corrected for chance, "
        "so it favors many clusters.",
    ),
    ScoreName(
        "fmi",
        "FMI",
        "Fowlkes-Mallows index: the geometric mean of precision and recall over pairs of rows; "
        "1 is perfect.",
    ),
    ScoreName(
        "f_measure",
        "F-measure",
        "The F1 of each class with its best cluster, weighted by class size; 1 is perfect.",
    ),
    ScoreName(
        "accuracy",
        "Accuracy",
        "The share of rows placed correctly when clusters and classes are matched one to one.",
    ),
    ScoreName(
        "purity",
        "Purity",
        "The share of rows that have their cluster's commonest class, which favors many clusters.",
    ),
    ScoreName(
        "recall",
        "Macro recall",
        "The share of a class found in its matched cluster, averaged with equal weight per class.",
    ),
)
INTERNAL = (
    ScoreName(
        "support",
        "Support",
        "The ARI to expect against the true groups, judged without knowing them. "
        "Unlike the next three, it does not favor round clusters.",
        format=".0%",
    ),
    ScoreName(
        "silhouette",
        "Silhouette",
        "How much closer rows are to their own cluster than to the next, from -1 to 1; "
        "higher is better.",
    ),
    ScoreName(
        "davies_bouldin",
        "Davies-Bouldin",
        "The width of clusters relative to the distance between them; lower is better.",
        -1,
    ),
    ScoreName(
        "calinski_harabasz",
        "Calinski-Harabasz",
        "The variance between clusters relative to that within them; higher is better.",
        format=",.1f",
    ),
)


def scores_shown(scored: Sequence[ScoredClustering]) -> tuple[ScoreName, ...]:
    has_reference = any(entry.reference is not None for entry in scored)
    compared = COMPARED if any(entry.left_out for entry in scored) else ()
    return COUNTS + compared + (EXTERNAL if has_reference else ()) + INTERNAL


def scores_table(scored: Sequence[ScoredClustering]) -> Table:
    shown = scores_shown(scored)
    domain = Domain(
        [ContinuousVariable(score.title) for score in shown],
        metas=[StringVariable(name) for name in ("Clustering", "Reference", "Space", "Notes")],
    )
    values = [[entry.values.get(score.key, np.nan) for score in shown] for entry in scored]
    texts = [
        [entry.name, getattr(entry.reference, "name", ""), entry.space, " ".join(entry.notes)]
        for entry in scored
    ]
    texts = [list(map(inert, line)) for line in texts]
    table = Table.from_numpy(domain, np.array(values), metas=np.array(texts, dtype=object))
    table.name = "Cluster scores"
    return table

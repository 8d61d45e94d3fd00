"""Find the clusterings in a table, whichever widget made them, and name them."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from Orange.clustering.kmeans import KMeansModel
from Orange.data import DiscreteVariable, Domain, Table, Variable
from Orange.preprocess.transformation import Identity, Lookup

from ..core.arrays import Bools, Ints
from ..core.labels import NOISE
from .edited_labeler import EditedLabeler
from .labeler import Labeler

ADDED_BY = "added_by"  # the attribute that marks a method's columns beside its Cluster
GUIDED = "Guided Cluster"
_NAME = re.compile(r"cluster(\b|_)", re.IGNORECASE)
_VALUE = re.compile(r"C\d+")
# Such columns of Orange's own widgets and of older tables, which have no mark.
_UNMARKED = re.compile(
    r"(Attached|Background|Center|Confidence|DBSCAN Core|Density|Depth|Halo|Noise|Outlier"
    r"|Peel Layer|Reached No Center|Separation|Silhouette|Sub-cluster)( \(.*\))?"
)
_SELECTED = re.compile(r"Selected( \(\d+\))?")
_UNSELECTED = "Other"  # Hierarchical Clustering's value for rows outside the selected branches


def categorical_columns(domain: Domain) -> list[DiscreteVariable]:
    columns = (*domain.class_vars, *domain.metas, *domain.attributes)
    return [variable for variable in columns if variable.is_discrete]


def cluster_columns(domain: Domain) -> list[DiscreteVariable]:
    """Return the columns that are or were called Cluster, and metas with values C1, C2, ..."""
    return [
        variable
        for variable in categorical_columns(domain)
        if _is_clustering(variable) or (variable in domain.metas and _is_numbered(variable))
    ]


def known_classes(domain: Domain) -> DiscreteVariable | None:
    """Return the categorical class, unless it is a clustering or only marks a selection."""
    if not domain.has_discrete_class or domain.class_var.name == "Selected":
        return None
    return None if _is_clustering(domain.class_var) else domain.class_var


def read_labels(table: Table, variable: DiscreteVariable) -> Ints:
    """Return a column's value numbers, with NOISE where it has none."""
    labels = np.nan_to_num(table.get_column(variable), nan=NOISE).astype(np.intp)
    if _is_hierarchical(variable):
        labels[labels == len(variable.values) - 1] = NOISE
    return labels


def answered_rows(table: Table) -> Bools:
    """Mark the rows whose group Guided Cluster was told."""
    own = (v for v in categorical_columns(table.domain) if v.attributes.get(ADDED_BY) == GUIDED)
    return np.any([np.zeros(len(table)), *(table.get_column(v) == 1 for v in own)], axis=0)


def method_of(variable: DiscreteVariable, domain: Domain) -> str:
    """Name what made a column. Orange's own widgets are known by the traces they leave."""
    if "method" in variable.attributes:
        return str(variable.attributes["method"])
    if variable not in domain.metas or not variable.name.startswith("Cluster"):
        return str(variable.name)
    following = domain.metas[domain.metas.index(variable) + 1 :]
    companion = re.sub(r" \(\d+\)$", "", following[0].name) if following else ""
    if isinstance(variable.compute_value, KMeansModel) or companion == "Silhouette":
        return f"k-Means, k = {len(variable.values)}"
    if companion == "DBSCAN Core":
        return "DBSCAN"
    if _is_hierarchical(variable):
        return "Hierarchical"
    # Louvain's output and Hierarchical's Selected Data look alike.
    return "Louvain or Hierarchical" if _is_numbered(variable) else str(variable.name)


def distinct_names(names: Sequence[str], details: Sequence[Sequence[str]]) -> list[str]:
    """Add to equal names the details, tried in order, in which their owners differ."""
    names = list(names)
    for detail in zip(*details, strict=True):
        n_variants = Counter(name for name, _ in set(zip(names, detail, strict=True)))
        names = [
            f"{name} ({text})" if n_variants[name] > 1 else name
            for name, text in zip(names, detail, strict=True)
        ]
    return names


def labeler_of(column: DiscreteVariable) -> Labeler | None:
    """Return the labeler of the clustering of ours that a column stems from, despite any edits.

    Its `recipe` has the method, the settings and the FeatureOptions.
    """
    found = _first_form(column).compute_value
    if isinstance(found, EditedLabeler):
        return labeler_of(found.source)
    return found if isinstance(found, Labeler) else None


def clustered_on(features: Sequence[Variable], column: DiscreteVariable, domain: Domain) -> Bools:
    """Mark those that a clustering used. Of others' clusterings, assume that all were used."""
    labeler = labeler_of(column)
    used = set(map(_first_form, (labeler.domain if labeler else domain).attributes))
    return np.array([_first_form(feature) in used for feature in features], dtype=bool)


def by_products(domain: Domain) -> list[Variable]:
    """Return the clusterings, and the columns that widgets add beside them."""
    found = cluster_columns(domain)
    first = next((i for i, meta in enumerate(domain.metas) if meta in found), len(domain.metas))
    later = [meta for meta in domain.metas[first:] if _UNMARKED.fullmatch(meta.name)]
    columns = (*domain.variables, *domain.metas)
    marked = [
        v
        for v in columns
        if ADDED_BY in v.attributes or (v.is_discrete and _SELECTED.fullmatch(v.name))
    ]
    return [*found, *later, *marked]


def _first_form(variable: Variable) -> Variable:
    """Undo Edit Domain's renaming of a column or of its values."""
    while isinstance(variable.compute_value, Identity | Lookup):
        variable = variable.compute_value.variable
    return variable


def _is_clustering(variable: Variable) -> bool:
    names = variable.name, _first_form(variable).name
    return "method" in variable.attributes or any(map(_NAME.match, names))


def _is_numbered(variable: DiscreteVariable) -> bool:
    values = [value for value in variable.values[:100] if value != _UNSELECTED]
    return bool(values) and all(map(_VALUE.fullmatch, values))


def _is_hierarchical(variable: DiscreteVariable) -> bool:
    ends_unselected = variable.values[-1:] == (_UNSELECTED,)
    return ends_unselected and (_is_numbered(variable) or bool(_NAME.match(variable.name)))

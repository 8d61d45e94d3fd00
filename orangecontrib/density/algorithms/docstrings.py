"""The docstring entries that several estimators share."""

from inspect import cleandoc

_ENTRIES = {
    "count_or_centers": """
        n_clusters : int or None, default=None
            The number of centers. None takes `suggested_n_clusters_`.
        centers : sequence of int or None, default=None
            Rows to use as centers, instead of `n_clusters`. Their order can matter.""",
    "n_neighbors": """
        n_neighbors : int or None, default=8
            Neighbors per point, without itself. Try 4 to 40. None picks the best supported.""",
    "peeling_parameters": """
        n_peels : int or None, default=None
            How often to peel. None stops by itself. Fewer peels give larger clusters.
        min_cluster_size : int or None, default=None
            Groups with fewer rows are noise. None is 10, or 30 from 1,000 rows on.
        assign_noise : bool, default=False
            Whether each noise row takes the cluster of the nearest clustered row.""",
    "metric": """
        metric : {"euclidean", "manhattan", "cosine", "precomputed"}, default="euclidean"
            The distance. With "precomputed", X is a square matrix of distances.""",
    "results": """
        labels_ : ndarray of shape (n_samples,)
            The cluster of each row, numbered from the largest down. -1 is noise.
        n_clusters_ : int
            The number of clusters found.
        notes_ : list of str
            What to know about this result. `fit` also issues them as warnings.""",
    "peak_results": """
        suggested_n_clusters_ : int
            The number of clusters that the decision graph suggests.
        density_, separation_ : ndarray of shape (n_samples,)
            The decision graph: each row's density, and the cost of its step to a denser row.
        center_indices_ : ndarray of shape (n_clusters_,)
            The row at the center of each cluster.""",
    "merge_results": """
        suggested_n_clusters_ : int
            The number of clusters that the merges suggest.
        sub_cluster_ : ndarray of shape (n_samples,)
            The sub-cluster of each row, which is a leaf of `tree_`.
        attached_ : ndarray of shape (n_samples,)
            Whether a row was in no sub-cluster, and took that of the nearest member.
        tree_ : MergeTree
            The merges in their order. Merge i leaves `tree_.clusters_after[i]` clusters.""",
    "peeling_results": """
        n_peels_, min_cluster_size_ : int
            The values used.
        stop_reason_ : str
            Why peeling stopped. It completes "Peeling stopped because ...".
        layer_ : ndarray of shape (n_samples,)
            The peel that removed each row, from 1; 0 for the cores.
        noise_ : ndarray of shape (n_samples,)
            Whether a row is noise, or was before `assign_noise` gave it a cluster.
        peeling_ : Peeling
            The `layer`, `parents`, `reach` and `components` of the distinct rows.""",
    "n_neighbors_": """
        n_neighbors_ : int
            The number of neighbors used.""",
}


def with_shared_entries[T: type](estimator: T) -> T:
    """Replace each {name} in the docstring with those entries. Other braces must be doubled."""
    entries = {name: cleandoc(text) for name, text in _ENTRIES.items()}
    estimator.__doc__ = cleandoc(estimator.__doc__ or "").format(**entries)
    return estimator

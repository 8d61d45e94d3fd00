"""Where to draw the points of a dataset."""

from dataclasses import dataclass, replace
from itertools import compress
from weakref import WeakKeyDictionary

import numpy as np
from Orange.data import Table, Variable

from ..core.arrays import Floats, Ints
from ..core.discriminant import discriminant_directions, neighbor_agreement, sample_of_clusters
from ..core.distinct import rank_rows
from ..core.points import Points
from ..core.progress import checkpoint
from ..core.projection import landmark_scaling, principal_components
from ..preprocess.transformers import Categories, Globe, Mixed
from ..tables.clustering import Clustering
from ..tables.dataset import Dataset

_MOST_STRETCH = 3.0  # of a map near a pole
_EXTREME_UNIT = 1e30  # a plot cannot keep the proportions of axes beyond this
_JITTER = 0.2
_SPREAD = 0.04  # of the picture
_FEW_POINTS = 10_000  # more cover each other anyway
_TSNE_POINTS = 3_000
_PERPLEXITY = 30
_PRINCIPAL = ("Principal component 1", "Principal component 2")
_NEARLY_ALL = 0.95  # of the variance
_AS_WELL = 0.05  # of the neighbors in a dot's own cluster
_FLATTERING = "These axes were chosen to set the clusters apart, so they flatter them."


@dataclass(frozen=True, eq=False)
class Projection:
    """Where to draw each point, what the two axes show, and what the picture distorts."""

    positions: Floats  # NaN hides a point
    titles: tuple[str, str]
    variables: tuple[Variable | None, Variable | None] = (None, None)
    aspect: float | None = None  # the drawn length of 1 along x over that along y; None is free
    units: Floats | None = None  # how far a distance of 1 reaches along each axis, if evenly
    is_map: bool = False
    caveat: str = ""

    @property
    def is_principal(self) -> bool:
        return self.titles is _PRINCIPAL


_of_dataset: WeakKeyDictionary[Dataset, Projection] = WeakKeyDictionary()
_of_clustering: WeakKeyDictionary[Clustering, Projection] = WeakKeyDictionary()


def projection_of(dataset: Dataset) -> Projection:
    """Keep the distances between points as well as two axes can. It is computed once."""
    if dataset not in _of_dataset:
        _of_dataset[dataset] = _truest(dataset)
    return _of_dataset[dataset]


def projection_showing(clustering: Clustering, previous: Clustering | None = None) -> Projection:
    """Set the clusters apart, unless the truest or the previous axes do so about as well."""
    if clustering not in _of_clustering:
        shown, points = [projection_of(clustering.dataset)], clustering.dataset.points
        if shown[0].is_principal and len(clustering.names) > 1 and points.values.shape[1] > 2:
            if previous and previous.dataset is clustering.dataset:
                shown.append(projection_showing(previous))
            sample = sample_of_clusters(clustering.labels, points.values.shape[1])
            labels = clustering.labels[sample]
            shown.append(_discriminants(points, sample, labels))
            merits = np.array([neighbor_agreement(p.positions[sample], labels) for p in shown])
            shown = list(compress(shown, merits >= merits.max() - _AS_WELL))
        _of_clustering[clustering] = shown[0]
    return _of_clustering[clustering]


def _discriminants(points: Points, sample: Ints, labels: Ints) -> Projection:
    positions = points.values @ discriminant_directions(points.values[sample], labels)
    drawn = positions[sample]
    units = 1 / np.maximum(drawn.std(axis=0), 1e-6 * drawn.std())
    positions, titles = (
        (positions - drawn.mean(axis=0)) * units,
        ("Separating axis 1", "Separating axis 2"),
    )
    return _uncovered(Projection(positions, titles, units=units, caveat=_FLATTERING))


def _truest(dataset: Dataset) -> Projection:
    table, points, preparation = dataset.table, dataset.points, dataset.preparation
    if preparation is None:
        caveat = "The distances are flattened to two axes, so some look shorter than they are."
        titles = ("MDS axis 1", "MDS axis 2")
        return Projection(
            landmark_scaling(points), titles, aspect=1, units=np.ones(2), caveat=caveat
        )
    values, n_features = points.as_rows(points.values), len(preparation.headers)
    placed = {each.headers[0].name: axes for each, axes in preparation.placed()}
    for globe in preparation.of_type(Globe) if preparation.reduction is None else ():
        latitude, longitude = (header.name for header in globe.headers)
        return _map(values[:, placed[latitude]], latitude, longitude, is_all=n_features == 2)
    is_one_hot = any(len(each.typical) > 1 for each in preparation.of_type(Categories))
    is_derived = any(header.choice for header in preparation.headers) or preparation.of_type(Mixed)
    if n_features > 2 or is_one_hot or is_derived:
        positions, share = principal_components(points.values)
        caveat = f"These two axes show {share:.0%} of the variance"
        caveat += "." if share >= _NEARLY_ALL else ", so clusters that overlap here may lie apart."
        return _uncovered(
            Projection(positions, _PRINCIPAL, aspect=1, units=np.ones(2), caveat=caveat)
        )

    names = {header.name for header in preparation.headers}
    features = tuple(variable for variable in table.domain.attributes if variable.name in names)
    axes = {axis.name: (at, axis) for at, axis in preparation.number_axes.items()}

    def column(side: int) -> Floats:
        """In the user's own unit; a missing value or an outlier is drawn where it was filled in."""
        own = table.get_column(features[side])[dataset.point_rows]
        known = np.isfinite(own)
        if features[side].name not in axes or points.is_angular:
            return np.where(known, own, (own[known] / known.sum()).sum())
        at, axis = axes[features[side].name]
        return np.where(known & axis.trusts(own), own, axis.restore(values[:, at]))

    if len(features) == 1:
        spread = np.random.default_rng(0).random(len(points))
        titles = (features[0].name, "Random spread")
        return Projection(np.column_stack([column(0), spread]), titles, (features[0], None))
    positions = np.column_stack([column(0), column(1)])
    titles = (features[0].name, features[1].name)
    units = np.array([axes[v.name][1].unit if v.name in axes else np.nan for v in features])
    is_even = np.all((units > 1 / _EXTREME_UNIT) & (units < _EXTREME_UNIT))
    if not is_even or points.is_angular or points.exponent:
        caveat = "Distances in this picture are not those that the method measures."
        return Projection(positions, titles, features, caveat=caveat)
    aspect = float(units[1] / units[0])
    caveat = "The axes are scaled as the method sees them." * (not 0.95 < aspect < 1.05)
    return Projection(positions, titles, features, aspect, units, caveat=caveat)


def _uncovered(projection: Projection) -> Projection:
    """In a table of categories, whole clusters may hide beneath one dot."""
    if len(positions := projection.positions) > _FEW_POINTS:
        return projection
    places = rank_rows((positions / (np.ptp(positions) or 1)).round(9))
    if not (is_covered := np.bincount(places)[places] > 1).any():
        return projection
    spread = np.random.default_rng(0).uniform(-_SPREAD, _SPREAD, positions.shape)
    return replace(
        projection,
        positions=positions + spread * np.ptp(positions) * is_covered[:, None],
        caveat=f"{projection.caveat} Different rows on one spot are spread a little.",
    )


def _map(places: Floats, latitude: str, longitude: str, is_all: bool) -> Projection:
    x, y, z = places.T
    east, north = np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y)))
    # Cut the globe where it is emptiest, so that the date line parts no cluster.
    ordered = np.sort(east)
    west_edge = ordered[np.diff(ordered, prepend=ordered[-1] - 360).argmax()]
    east = np.where(east < west_edge, east + 360, east)
    return Projection(
        np.column_stack([east, north]),
        (longitude, latitude),
        aspect=max(float(np.cos(np.radians(np.median(north)))), 1 / _MOST_STRETCH),
        is_map=True,
        caveat="" if is_all else "The map shows only the place; the other features count too.",
    )


def column_projection(table: Table, rows: Ints, x: Variable, y: Variable) -> Projection:
    """Two columns as they are. Categories are jittered, and rows with a gap are hidden."""
    positions = np.column_stack([table.get_column(variable)[rows] for variable in (x, y)])
    jitter = np.random.default_rng(0).uniform(-_JITTER, _JITTER, positions.shape)
    positions = positions + jitter * np.array([x.is_discrete, y.is_discrete])
    hidden = ~np.isfinite(positions).all(axis=1)
    positions[hidden] = np.nan
    caveat = "Each axis fills the plot, so distances are not those that the method measures."
    caveat += " Rows with a missing value are not drawn." * bool(hidden.any())
    return Projection(positions, (x.name, y.name), (x, y), caveat=caveat)


def tsne_projection(points: Points) -> Projection:
    """Lay out a sample by t-SNE, and draw each other point beside its nearest sampled one."""
    from openTSNE import TSNE, affinity, nearest_neighbors  # kept out of Orange's start-up

    rng, everyone = np.random.default_rng(0), np.arange(len(points))
    sample = np.sort(rng.permutation(len(points))[:_TSNE_POINTS])
    placed = landmark_scaling(points, sample)
    if len(sample) > 3:
        graph = points.neighbors_of(sample, min(3 * _PERPLEXITY, len(sample) - 1), sample)
        lists = sample.searchsorted(graph.indices), graph.distances / graph.distances.max()
        affinities = affinity.PerplexityBasedNN(
            knn_index=nearest_neighbors.PrecomputedNeighbors(*lists), perplexity=graph.k / 3
        )
        start = 1e-4 * (placed / (placed.std() or 1) + rng.normal(0, 0.01, placed.shape))
        tsne = TSNE(n_iter=300, callbacks=lambda *_: checkpoint(), callbacks_every_iters=25)
        placed = np.array(tsne.fit(affinities=affinities, initialization=start))
    caveat = "t-SNE keeps neighbors together, but sizes, gaps and densities mean little."
    if len(sample) < len(points):
        placed = placed[sample.searchsorted(points.nearest(everyone, among=sample).indices[:, 0])]
        placed += rng.normal(0, 0.005 * np.ptp(placed), placed.shape)
        caveat += f" It placed {len(sample):,} rows; the others lie beside their nearest."
    return Projection(placed, ("t-SNE 1", "t-SNE 2"), aspect=1, caveat=caveat)

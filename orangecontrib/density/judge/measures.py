"""What can be measured of a clustering without knowing the true groups."""

import numpy as np
from scipy.special import entr

from ..core.arrays import Floats, Ints
from ..core.progress import tracked
from .axes import most_variable, normal_scores, principal_axes
from .bottlenecks import flow
from .gaussians import Gaussians
from .latent import NO_CLASSES, NOTHING_TOLD
from .mixtures import MAX_CENTERS, cluster_means, cluster_sizes, cluster_sums
from .pool import Family, Pool, Proposers
from .sample import FEW_POINTS

Measures = dict[str, float]

_FAR = 48  # neighbors
_DEEPEST = 5.0  # a deeper valley, as a log ratio, proves nothing more
_LIKELIHOOD_AXES = 10
_ENOUGH_ROWS = 30


class Gauge:
    """Measures the clusterings of one sample."""

    def __init__(self, proposers: Proposers) -> None:
        self.sample = sample = proposers.sample
        self.shares = sample.shares
        self.landscape = sample.landscape
        self.near = near = sample.landscape.graph
        self.tree, self.classes = proposers.plain_tree, proposers.classes
        self.class_likelihoods = [likelihood for _, likelihood in proposers.class_fits]
        self.heads = near.indices.astype(np.intp)
        self.far_heads = sample.neighbors(_FAR).indices[:, ::-6][:, :4].astype(np.intp)
        arcs = self.shares[:, None] * self.shares[self.heads]
        flows = flow(near, sample.mass)
        self.arcs, self.flows = arcs / arcs.sum(), flows / flows.sum()
        self.volumes, self.flow_volumes = self.arcs.sum(axis=1), self.flows.sum(axis=1)
        self.columns = most_variable(sample.columns)
        self.ranks = principal_axes(normal_scores(self.columns, self.shares), self.shares)
        self.gaussians = {
            name: Gaussians.of(axes, self.shares, _LIKELIHOOD_AXES)
            for name, axes in {"likelihood": sample.axes, "rank likelihood": self.ranks}.items()
        }
        self.squares = (sample.axes**2).sum(axis=1)

    def of_data(self) -> Measures:
        variances = self.shares @ self.sample.axes**2
        two_valued = (self.columns == self.columns.min(axis=0)) | (
            self.columns == self.columns.max(axis=0)
        )
        density = self.landscape.log_density / self.landscape.dimension
        return {
            "points": np.log(len(self.sample)),
            "axes": np.log(len(variances)),
            "effective axes": -np.log(variances @ variances + 1e-3),
            "dimension": np.log(self.landscape.dimension),
            "spacing spread": np.log(density.std() + 0.01),
            "yes or no columns": two_valued.all(axis=0).mean(),
            "uneven mass": np.log(len(self.sample) * self.shares @ self.shares),
            "repeats": np.log(np.clip(self.sample.points.weights.mean(), 1, 20))
            * (len(self.sample) <= FEW_POINTS),
            **self._oddities(),
            **(self.classes.of_data(self.class_likelihoods) if self.classes else NO_CLASSES),
        }

    def _oddities(self) -> Measures:
        """How far the normal scores are from one Gaussian, against what chance would give."""
        shares, variances = self.shares, self.shares @ self.ranks**2 + 1e-12
        white = (self.ranks / np.sqrt(variances))[:, :5]
        lengths, n_axes, n_columns = (white**2).sum(axis=1), white.shape[1], self.columns.shape[1]
        moments = np.einsum("i,ia,ib,ic->abc", shares, white, white, white)
        # Mardia's skewness, against its mean if points were mirrored through the center at random.
        skewness = (moments**2).sum() / (shares**2 @ lengths**3 + 1e-12)
        kurtosis = shares @ lengths**2 / (n_axes * (n_axes + 2))
        by_chance = (1 + np.sqrt(n_columns / len(shares))) ** 2 / n_columns
        return {
            "skewness": np.log(skewness + 0.2),
            "kurtosis": np.log(kurtosis + 0.2),
            "correlation": np.log(variances[0] / by_chance + 0.2),
        }

    def of_clustering(self, labels: Ints) -> Measures:
        labels = labels.astype(np.intp)
        sizes = cluster_sizes(labels, self.shares)
        # Whatever needs a center per cluster looks at the largest ones, and lumps the others.
        lumped = labels
        if len(sizes) > MAX_CENTERS:
            lumped = np.argsort(np.argsort(-sizes, kind="stable"))[labels].clip(0, MAX_CENTERS)
        return {
            "count": np.log(len(sizes)),
            "gini": float(1 - sizes @ sizes),
            "balance": entr(sizes).sum() / np.log(len(sizes)),
            "smallest": np.log(sizes.min() * len(labels) + 1),
            "fewest rows": np.log(min(sizes.min() * self.sample.rows.sum(), _ENOUGH_ROWS)),
            **self._cuts(labels, sizes),
            **self._gaps(labels, sizes),
            **self._centers(lumped),
            **self._likelihoods(lumped),
            **(self.classes.of_clustering(lumped) if self.classes else NOTHING_TOLD),
        }

    def silhouette(self, labels: Ints) -> float:
        return float(self._centers(labels.astype(np.intp))["silhouette"])

    def _cuts(self, labels: Ints, sizes: Floats) -> Measures:
        """How much of the neighbor graph the boundaries cut, and how deep the valleys there are."""
        count, gini = len(sizes), 1 - sizes @ sizes + 1e-9
        crossing = np.flatnonzero(labels.take(self.heads) != labels[:, None])
        tails, heads = labels.take(crossing // self.near.k), labels.take(self.heads.take(crossing))
        arcs, flows = self.arcs.take(crossing), self.flows.take(crossing)
        volumes = np.bincount(labels, self.volumes)
        conductance = np.bincount(tails, arcs, count) / volumes
        flow_conductance = np.bincount(tails, flows, count) / np.bincount(labels, self.flow_volumes)
        far_cut = (self.shares @ (labels.take(self.far_heads) != labels[:, None])).mean()
        density, heights = self.landscape.log_density, self.landscape.arc_heights.take(crossing)
        peaks, passes = np.full((2, count), -np.inf)
        np.maximum.at(peaks, labels, density)
        np.maximum.at(passes, tails, heights)
        np.maximum.at(passes, heads, heights)
        valleys = (peaks - passes).clip(0, _DEEPEST)
        typical = np.bincount(labels, self.shares * density) / sizes
        rims = (typical - passes).clip(-_DEEPEST, _DEEPEST)
        return {
            "cut": np.log(arcs.sum() / gini + 1e-3),
            "far cut": np.log(far_cut / gini + 1e-3),
            "flow cut": np.log(flows.sum() / gini + 1e-4),
            "modularity": 1 - volumes @ volumes - arcs.sum(),
            "least isolation": -np.log(conductance.max() + 1e-3),
            "least flow isolation": -np.log(flow_conductance.max() + 1e-4),
            "valley": valleys.mean(),
            "least valley": valleys.min(),
            "rim": rims @ sizes,
            "least rim": rims.min(),
            "sparsest": max((typical.min() - sizes @ typical) / self.landscape.dimension, -3),
            "density contrast": sizes @ (typical - sizes @ typical) ** 2 / (density.var() + 1e-9),
        }

    def _gaps(self, labels: Ints, sizes: Floats) -> Measures:
        """Each cluster's shortest spanning-tree edge to another, against its mean edge within."""
        count, lengths = len(sizes), self.tree.lengths
        tails, heads = labels.take(self.tree.tails), labels.take(self.tree.heads)
        within = tails == heads
        between, shortest = np.flatnonzero(~within), np.full(count, np.inf)
        for ends in (tails, heads):
            np.minimum.at(shortest, ends[between], lengths[between])
        # A single point has no edge within, so every cluster gets the median edge too.
        total = np.bincount(tails, lengths * within, count) + lengths[len(lengths) // 2]
        gaps = np.log(shortest * (np.bincount(tails, within, count) + 1) / total).clip(-1, 3)
        return {"gap": gaps @ sizes, "least gap": gaps.min()}

    def _centers(self, labels: Ints) -> Measures:
        """How well the clusters gather around centers, and whether the rows thin out between."""
        axes, shares, each = self.sample.axes, self.shares, np.arange(len(labels))
        sizes = np.bincount(labels, shares)
        centers = cluster_means(labels, shares, axes)
        lengths = (centers**2).sum(axis=1)
        scatter = (np.bincount(labels, shares * self.squares) / sizes - lengths).clip(0)
        products = centers @ axes.T
        # The silhouette of root-mean-square distances needs no pairs of points.
        squared = (lengths + scatter)[:, None] - 2 * products
        own = squared[labels, each]
        squared[labels, each] = np.inf
        own, other = np.sqrt((np.stack([own, squared.min(axis=0)]) + self.squares).clip(1e-12))
        silhouettes = (other - own) / np.maximum(own, other)
        return {
            "silhouette": shares @ silhouettes,
            "least silhouette": (np.bincount(labels, shares * silhouettes) / sizes).min(),
            "explained": 1 - sizes @ scatter,
            **self._dips(labels, centers, products),
        }

    def _dips(self, labels: Ints, centers: Floats, products: Floats) -> Measures:
        """Count the rows of each cluster and its nearest one, along the line between them.

        This finds valleys that neighborhoods are too small to show.
        """
        count, gram = len(centers), centers @ centers.T
        apart = gram.diagonal() + gram.diagonal()[:, None] - 2 * gram
        np.fill_diagonal(apart, np.inf)
        partners, each = apart.argmin(axis=1), np.arange(count)
        on_line = np.eye(count, dtype=bool)
        on_line[each, partners] = True
        lines, members = np.divmod(np.flatnonzero(on_line.take(labels, axis=1)), len(labels))
        along = products[partners[lines], members] - products[lines, members]
        along -= (gram[each, partners] - gram.diagonal())[lines]
        along /= apart[each, partners][lines] + 1e-12
        weights = self.shares[members] * len(labels)
        # Windows a third of the line wide, each overlapping the next by half.
        slots = (6 * along + 2).clip(0, 9).astype(np.intp)
        counts = np.bincount(10 * lines + slots, weights, 10 * count).reshape(count, 10)
        windows = counts[:, 1:-2] + counts[:, 2:-1] + 1
        peaks = np.minimum(windows[:, :2].max(axis=1), windows[:, -2:].max(axis=1))
        passes = windows[:, 2:-2].min(axis=1)
        dips = np.log(peaks / passes)
        sureness = np.arcsinh(2 * (np.sqrt(peaks) - np.sqrt(passes)))
        sides = labels[members] != lines
        halves = 2 * lines + sides
        spreads = np.bincount(halves, weights * (along - sides) ** 2) / np.bincount(halves, weights)
        separation = -np.log(np.sqrt(spreads).reshape(count, 2).sum(axis=1) + 0.05)
        return {
            "dip": dips.mean(),
            "least dip": dips.min(),
            "sure dip": sureness.mean(),
            "least sure dip": sureness.min(),
            "separation": separation.mean(),
            "least separation": separation.min(),
        }

    def _likelihoods(self, labels: Ints) -> Measures:
        """The gain per row of a Gaussian for each cluster over one for all."""
        found, n_points = {}, len(labels)
        for name, gaussians in self.gaussians.items():
            n_axes = gaussians.n_axes
            sums = cluster_sums(labels, self.shares, gaussians.products)
            sizes, _, scatter = gaussians.moments(np.vstack([sums, sums.sum(axis=0)]))
            floor, prior = 1e-6 * np.eye(n_axes), (n_axes + 2) / n_points
            shared, total = scatter[:-1].sum(axis=0) + floor, scatter[-1] + floor
            own = (scatter[:-1] + prior * shared) / (sizes[:-1] + prior)
            volumes = np.linalg.slogdet(np.concatenate([own, [shared, total]]))[1] / 2
            shares = sizes[:-1].ravel()
            gain = volumes[-1] - entr(shares).sum()
            cost = (len(shares) - 1) / n_points  # Akaike's, per parameter of a cluster
            found[name] = np.arcsinh(
                5 * (gain - shares @ volumes[:-2] - cost * n_axes * (n_axes + 3) / 2)
            )
            found[f"tied {name}"] = np.arcsinh(5 * (gain - volumes[-2] - cost * n_axes))
        return found


def measure_each(gauge: Gauge, labelings: Ints) -> list[Measures]:
    return [gauge.of_clustering(labels) for labels in tracked(labelings, len(labelings), 0.7)]


def among_others(pool: Pool, measures: list[Measures]) -> dict[str, Floats]:
    """Return the measures by name, with those that compare a clustering to the rest of the pool."""
    found = {name: np.array([each[name] for each in measures]) for name in measures[0]}
    agreements, together = pool.agreements, pool.overlaps.diagonal()
    for family in Family:
        like = agreements[:, pool.proposed_by[:, family]].max(axis=1, initial=0)
        found[f"like {family.name.lower()}"] = like
    # finer[i, j]: j only splits clusters of i, but for a few pairs.
    parted = together[:, None] - together
    finer = (pool.overlaps > 0.93 * together) & (parted > 0.03 * together[:, None])
    for name in ("least valley", "least sure dip", "least flow isolation", "least gap"):
        found[f"next {name}"] = np.where(finer, found[name], found[name].min()).max(axis=1)
    # The arcs that a split cuts, per pair of rows that it parts.
    cut = np.exp(found["cut"]) * (1 - together)
    price = (cut - cut[:, None]).clip(0) * together[:, None] / parted.clip(1e-9)
    dearest = np.maximum(np.where(finer, price, 0).max(axis=0), np.exp(found["cut"]))
    found["cheapest split"] = np.log(np.where(finer, price, 1).min(axis=1).clip(0, 1) + 1e-3)
    found["dearest split"] = np.log(dearest + 1e-3)
    return found

"""Divide a sample into compact parts, none of them small, whether or not it has groups."""

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.projection import principal_directions
from .mixtures import Ward, cluster_means, cluster_sizes, nearest_center
from .sample import Sample

_USUAL = 0.9  # of the rows; the others are drawn in, so that no center is spent on them


class Segmenter:
    def __init__(self, sample: Sample) -> None:
        self.shares, lengths = sample.shares, np.linalg.norm(sample.axes, axis=1)
        reach = np.quantile(lengths, _USUAL, weights=self.shares, method="inverted_cdf")
        self.values = sample.axes * np.minimum(1, reach / lengths.clip(1e-30))[:, None]
        self._ward = Ward.of(self.values, self.shares)

    def cut(self, count: int, least: float) -> Ints:
        """Return k-means, mended until no part has under `least` of the rows. They may be fewer."""
        labels: Ints = np.unique(self._ward.cut(count), return_inverse=True)[1]
        least -= 1e-9
        while (sizes := cluster_sizes(labels, self.shares)).min() < least and len(sizes) > 1:
            labels = self._without(labels, int(sizes.round(9).argmin()))
        while len(sizes) < count:
            if (halved := self._with_largest_halved(labels, sizes, least)) is None:
                break
            labels, sizes = halved, cluster_sizes(halved, self.shares)
        return labels

    def _without(self, labels: Ints, gone: int) -> Ints:
        centers = np.delete(cluster_means(labels, self.shares, self.values), gone, axis=0)
        rest = labels - (labels > gone)
        rest[labels == gone] = nearest_center(self.values[labels == gone], centers)
        return rest

    def _with_largest_halved(self, labels: Ints, sizes: Floats, least: float) -> Ints | None:
        """Cut across its longest axis. A part that is mostly one repeated row cannot be halved."""
        for cluster in np.argsort(-sizes.round(9), kind="stable"):
            members = np.flatnonzero(labels == cluster)
            values, shares = self.values[members], self.shares[members]
            centered = values - shares @ values / sizes[cluster]
            order = np.argsort(centered @ principal_directions(centered, 1)[1][:, 0], kind="stable")
            before = shares[order].cumsum()[:-1]
            lesser = np.minimum(before, sizes[cluster] - before).round(9)
            if len(lesser) and lesser.max() >= least:
                halved = labels.copy()
                halved[members[order[: lesser.argmax() + 1]]] = len(sizes)
                return halved
        return None

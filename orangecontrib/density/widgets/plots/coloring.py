"""The colors of a plot's dots, and what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from Orange.data import Variable

from ...core.arrays import Floats, Ints
from ...tables.clustering import Clustering, usual_colors

_NO_COLORS = np.empty((0, 3))
_GRAY = (160, 160, 160)
_SHADES = ((45, 95, 205), (70, 180, 130), (245, 205, 40))  # all show on light and on dark
_N_SHADES = 48
_DISTINCT_COLORS = 17  # the most that Orange's default palette has


def dot_colors(clusters: np.ndarray = _NO_COLORS, n_labels: int = 0) -> np.ndarray:
    """Return the clusters' RGB rows, then varied ones for more labels, and last the gray."""
    varied = usual_colors(_DISTINCT_COLORS)
    others = varied[np.arange(len(clusters), n_labels) % len(varied)]
    return np.vstack([clusters, others, _GRAY]).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Coloring:
    """A label per dot and a color per label. Label -1 is gray, and `gray` is its name."""

    labels: Ints
    colors: np.ndarray = field(default_factory=dot_colors)
    title: str = ""
    names: Sequence[str] = ()
    gray: str = ""
    ends: tuple[str, str] | None = None  # of the color bar, if the labels are shades
    counts: Ints | None = None  # rows per dot


def by_cluster(clustering: Clustering) -> Coloring:
    colors, counts = dot_colors(clustering.colors), clustering.dataset.points.counts
    return Coloring(clustering.labels, colors, "", clustering.names, "Noise", counts=counts)


def by_shade(shades: Floats, title: str, ends: tuple[str, str]) -> Coloring:
    """From blue at 0, like water, to yellow at 1, as in Orange. NaN is gray."""
    along = np.linspace(0, len(_SHADES) - 1, _N_SHADES)
    channels = [np.interp(along, range(len(_SHADES)), stops) for stops in np.transpose(_SHADES)]
    labels = np.nan_to_num((shades * (_N_SHADES - 1)).round(), nan=-1).astype(np.intp)
    return Coloring(labels, dot_colors(np.column_stack(channels)), title, ends=ends)


def by_column(variable: Variable, values: Floats, counts: Ints) -> Coloring:
    values = np.where(np.isfinite(values), values, np.nan)
    if variable.is_discrete:
        labels = np.nan_to_num(values, nan=-1).astype(np.intp)
        colors = dot_colors(variable.palette.palette[: len(variable.values)], len(variable.values))
        return Coloring(labels, colors, variable.name, variable.values, "Missing", counts=counts)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    shades = (values / 2 - low / 2) / (high / 2 - low / 2 or 1)
    text = variable.str_val if variable.is_time else "{:,.6g}".format
    return by_shade(shades, variable.name, (text(low), text(high)))

"""Label new rows through Orange's Apply Domain.

Pickled tables hold NearestCluster and the Points in it, so their fields are a stored format.
"""

from dataclasses import dataclass, field
from uuid import uuid4

import numpy as np
from Orange.data import Table

from ..core.arrays import Floats, Ints
from ..core.labels import NOISE
from ..core.points import Points
from .encoding import Encoding


@dataclass(frozen=True)
class NearestCluster:
    """The `compute_value` of a Cluster column: the label of the nearest training row."""

    encoding: Encoding = field(compare=False)
    points: Points = field(compare=False)
    labels: Ints = field(compare=False)
    identity: str = field(default_factory=lambda: uuid4().hex)  # cheap equality, kept by pickles

    def __call__(self, table: Table) -> Floats:
        values, known = self.encoding.apply(table)
        labels = np.full(len(table), NOISE)
        labels[known] = self.labels[self.points.locate(values[known])]
        return np.where(labels == NOISE, np.nan, labels)

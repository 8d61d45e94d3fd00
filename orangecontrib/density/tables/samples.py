"""A generated sample as a table."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from ..core.arrays import Floats, Ints
from ..core.labels import NOISE


def sample_table(name: str, rows: Floats, labels: Ints) -> Table:
    """Return features x and y and the class Group, which is missing for background rows."""
    groups = DiscreteVariable("Group", [f"G{number + 1}" for number in range(labels.max() + 1)])
    domain = Domain([ContinuousVariable("x"), ContinuousVariable("y")], groups)
    table = Table.from_numpy(domain, rows, np.where(labels == NOISE, np.nan, labels))
    table.name = name
    return table

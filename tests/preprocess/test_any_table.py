"""Whatever the columns and the choices, the promises hold or a clear message says why not."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.density import DPCKNN
from orangecontrib.density.core.limits import InputError
from orangecontrib.density.preprocess.options import (
    ROLES,
    SCALINGS,
    FeatureOptions,
    Override,
)
from orangecontrib.density.tables.clustering import fit_clustering
from orangecontrib.density.tables.dataset import Dataset
from orangecontrib.density.widgets.projection import projection_of
from tests.widgets.driver import clusters_of

COLUMNS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "amount": lambda rng, n: rng.lognormal(0, 2, n) * rng.choice([0, 1, 1, -1], n),
    "huge": lambda rng, n: rng.normal(size=n) * 1e300,
    "tiny": lambda rng, n: rng.lognormal(size=n) * 1e-300,
    "level": lambda rng, n: rng.integers(3, size=n),
    "rare": lambda rng, n: rng.random(n) < 0.05,
    "same": lambda rng, n: np.full(n, 7),
    "coded": lambda rng, n: np.where(rng.random(n) < 0.2, -999, rng.random(n)),
    "id": lambda rng, n: np.arange(n),
    "lat": lambda rng, n: rng.uniform(-91, 91, n),
    "lon": lambda rng, n: rng.uniform(-180, 180, n),
    "kind": lambda rng, n: rng.integers(4, size=n),
    "flag": lambda rng, n: rng.integers(2, size=n),
}
CATEGORIES = {"kind": list("abcde"), "flag": ["0", "1"]}


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n_rows = draw(st.sampled_from([60, 1, 2, 5, 14]))
    kinds = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=5, unique=True))
    kinds += draw(st.sampled_from([[], [], [], ["rare"] * 110, ["normal"] * 110]))
    rows = np.column_stack([COLUMNS[kind](rng, n_rows) for kind in kinds]).astype(float)
    rows[rng.random(rows.shape) < draw(st.sampled_from([0, 0.1, 0.6]))] = np.nan
    names = [f"{kind} {i}" for i, kind in enumerate(kinds)]
    variables = [
        DiscreteVariable(name, CATEGORIES[kind]) if kind in CATEGORIES else ContinuousVariable(name)
        for name, kind in zip(names, kinds, strict=True)
    ]
    roles = draw(
        st.dictionaries(st.sampled_from(names[:5]), st.sampled_from(list(ROLES)), max_size=2)
    )
    options = FeatureOptions(
        draw(st.sampled_from(["auto", *SCALINGS])),
        draw(st.sampled_from(["euclidean", "manhattan", "cosine"])),
        tuple(Override(*pair) for pair in roles.items()),
    )
    return Table.from_numpy(Domain(variables), rows), options


@settings(max_examples=150)
@given(tables())
@pytest.mark.filterwarnings("error::RuntimeWarning:orangecontrib")
def test_any_table_is_prepared_drawn_labelled_and_saved_in_any_order(case):
    table, options = case
    try:
        dataset = Dataset.from_table(table, options)
    except InputError as refusal:
        assert "no usable features" in str(refusal) or "weights" in str(refusal)
        return
    assert np.isfinite(dataset.points.values).all()
    assert np.isfinite(projection_of(dataset).positions).all()
    assert (
        len(dataset.preparation.axis_names)
        == dataset.points.as_rows(dataset.points.values).shape[1]
    )
    assert np.allclose(
        Dataset.from_table(table[::-1], options).points.values, dataset.points.values
    )

    output = fit_clustering(dataset, DPCKNN(2)).table
    if dataset.points.given_weights is None:  # or equal rows may differ in weight
        assert np.array_equal(clusters_of(table.transform(output.domain)), clusters_of(output))
    assert clusters_of(table.transform(pickle.loads(pickle.dumps(output.domain)))).max() < 2

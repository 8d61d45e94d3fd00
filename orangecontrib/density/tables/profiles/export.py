"""The profiles as a table with a row for each cluster."""

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table, TimeVariable
from Orange.data.util import get_unique_names_duplicates

from ...preprocess.sheet import Header
from ...profiles import summary
from ...profiles.stability import N_RESAMPLES
from ...wording import inert
from .result import ProfileResult


def profiles_table(result: ProfileResult) -> Table:
    """Texts are metas."""
    segments, profiles = result.segments, result.profiles
    texts = {"Cluster": segments.names, **summary.texts(profiles)}
    figures = summary.sizes_and_rules(profiles)
    if any(stabilities := list(map(segments.stability, range(len(segments.names))))):
        returns = [each.n_returns / N_RESAMPLES if each else np.nan for each in stabilities]
        figures.append((Header("Came Back"), returns))
    if new := result.new_rows:
        figures += [(Header("New Rows"), new.sizes[:-1]), (Header("New Share"), new.shares[:-1])]
    headers, columns = zip(*figures, *summary.column_figures(profiles), strict=True)
    names = get_unique_names_duplicates([inert(header.name) for header in headers])
    variables = [
        TimeVariable(name, have_date=header.has_date, have_time=header.has_clock)
        if header.is_time
        else ContinuousVariable(name)
        for name, header in zip(names, headers, strict=True)
    ]
    table = Table.from_numpy(
        Domain(variables, metas=list(map(StringVariable, texts))),
        np.column_stack(columns).astype(float),
        metas=np.array([list(map(inert, each)) for each in texts.values()], dtype=object).T.copy(),
    )
    table.name = f"{result.source.table.name} profiles"
    return table

"""The profiles as a table with a row for each cluster."""

from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table, TimeVariable
from Orange.data.util import get_unique_names_duplicates

from ...wording import inert
from .study import Study
from .trust import N_RESAMPLES


def profiles_table(study: Study) -> Table:
    """Texts are metas. Shares run from 0 to 1."""
    segments, profiles = study.segments, study.profiles
    clusters, sizes = range(len(segments.names)), segments.members.sizes
    rules, trusts = [each.rule for each in profiles.clusters], list(map(segments.trust, clusters))
    texts = {
        "Cluster": segments.names,
        "Description": [each.sentence for each in profiles.clusters],
        "Rule": [each.conditions for each in profiles.clusters],
    }
    numbers: list[tuple[str, Any]] = [
        ("Rows", sizes[:-1]),
        ("Share", segments.members.shares[:-1]),
        ("Rule Covers", [rule.coverage if rule else np.nan for rule in rules]),
        ("Rule Is Right", [rule.precision if rule else np.nan for rule in rules]),
    ]
    if any(trusts):
        numbers.append(("Came Back", [t.n_returns / N_RESAMPLES if t else np.nan for t in trusts]))
    if new := study.new_rows:
        numbers += [("New Rows", new.sizes[:-1]), ("New Share", new.shares[:-1])]
    dates = {}
    shown = slice(profiles.n_shown)
    for describer, contrast in zip(profiles.describers[shown], profiles.contrasts, strict=False):
        column, known = describer.column, contrast.known[:-1]
        where = " where known" * bool((known < 1).any())
        name = f"{describer.name} ({describer.measure}{where * (not column.is_numeric)})"
        if describer.variable.is_time:
            dates[len(numbers)] = describer.variable
        shares = np.where(contrast.counts.any(axis=1, keepdims=True), contrast.shares, np.nan)[:-1]
        if column.is_numeric:
            numbers.append((name, list(map(column.typical, contrast.spreads[:-1]))))
        elif describer.marked is not None:
            numbers.append((name, shares[:, describer.marked]))
        else:
            numbers += [
                (f"{describer.name} (share of {describer.quoted(level)}{where})", shares[:, level])
                for level in np.flatnonzero(contrast.overall)
            ]
        if where:
            numbers.append((f"{describer.name} (share known)", known))
    names = get_unique_names_duplicates([inert(name) for name, _ in numbers])
    variables = [
        TimeVariable(name, have_date=dates[i].have_date, have_time=dates[i].have_time)
        if i in dates
        else ContinuousVariable(name)
        for i, name in enumerate(names)
    ]
    table = Table.from_numpy(
        Domain(variables, metas=list(map(StringVariable, texts))),
        np.column_stack([values for _, values in numbers]).astype(float),
        metas=np.array([list(map(inert, each)) for each in texts.values()], dtype=object).T.copy(),
    )
    table.name = f"{study.source.table.name} profiles"
    return table

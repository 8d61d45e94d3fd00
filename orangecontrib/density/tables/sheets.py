"""Between Orange's tables and the sheets that preparation and profiles read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, Domain, Table, Variable
from scipy.sparse import csr_matrix, hstack, issparse

from ..core.arrays import Floats
from ..preprocess.reading import selected, with_numbers_read
from ..preprocess.sheet import Header, Sheet


def header_of(variable: Variable) -> Header:
    if variable.is_discrete:
        return Header(variable.name, tuple(variable.values))
    if variable.is_time:
        has_clock = bool(variable.have_time)
        return Header(variable.name, None, bool(variable.have_date) or not has_clock, has_clock)
    return Header(variable.name)


def sheet_of(table: Table) -> Sheet:
    """Return the features, with the metas of free text beside them."""
    texts = {v.name: table.get_column(v) for v in table.domain.metas if v.is_string}
    weights = table.W if table.has_weights() else None
    targets = (v for v in table.domain.class_vars if v.name != "Selected")
    outcome = next((Sheet((header_of(v),), table.get_column(v)[:, None]) for v in targets), None)
    return Sheet(tuple(map(header_of, table.domain.attributes)), table.X, texts, weights, outcome)


def sheet_for(table: Table, wanted: Domain) -> Sheet:
    """Return the table's own copies of the wanted columns, and derive those that Orange can."""
    own = {v.name: v for v in (*table.domain.variables, *table.domain.metas)}
    found, derived = [], []
    for variable in (*wanted.attributes, *wanted.metas):
        if variable.name in own and own[variable.name].compute_value == variable.compute_value:
            found.append(own[variable.name])
        elif variable.compute_value is not None:
            derived.append(variable)
    if derived and not issparse(values := table.transform(Domain(derived)).X):
        derived = [v for v, gaps in zip(derived, np.isnan(values).T, strict=True) if not gaps.all()]
    found += derived
    features = with_features(table, Domain([v for v in found if v.is_primitive()]))
    texts = {v.name: table.get_column(v) for v in found if v.is_string}
    return Sheet(tuple(map(header_of, features.domain.attributes)), features.X, texts)


def absent_columns(features: Sequence[Variable], table: Table) -> list[str]:
    """Name the features that a table lacks, or has as another type."""
    return selected(sheet_for(table, Domain(features)), list(map(header_of, features)))[1]


def with_features(table: Table, domain: Domain) -> Table:
    """Return a table with the domain's features. Orange's own way makes a sparse table dense."""
    own, wanted = table.domain.attributes, domain.attributes
    if len(own) == len(wanted) and all(map(_is_same, own, wanted)):
        return table
    position = {variable.name: index for index, variable in enumerate(own)}
    if not all(v.name in position and _is_same(own[position[v.name]], v) for v in wanted):
        return table.transform(domain)
    values = table.X[:, [position[variable.name] for variable in wanted]]
    rest = table.transform(Domain([], domain.class_vars, domain.metas))
    return Table.from_numpy(domain, values, rest.Y, rest.metas, table.W)


def _is_same(own: Variable, wanted: Variable) -> bool:
    # Equal variables may still list their categories in another order.
    return own is wanted or (own == wanted and (not own.is_discrete or own.values == wanted.values))


def with_numbers(table: Table, sheet: Sheet, names: Sequence[str]) -> Table:
    """Return the table with the sheet's features, of which those named were read as numbers."""
    if not names:
        return table
    domain = table.domain
    features = [ContinuousVariable(n) if n in names else domain[n] for n in sheet.position]
    kept = [place for place, meta in enumerate(domain.metas) if meta.name not in names]
    read = Domain(features, domain.class_vars, [domain.metas[place] for place in kept])
    return rebuilt(table, read, X=sheet.values, metas=table.metas.take(kept, axis=1))


def with_numbers_of(table: Table, domain: Domain) -> Table:
    """Read as numbers what the domain has as numbers: a batch may hold only 0 and 1, or "n/a"."""
    sheet = sheet_of(table)
    stored = [*(header.name for header in sheet.headers if header.is_category), *sheet.texts]
    numeric = {header.name for header in map(header_of, domain.attributes) if header.is_number}
    return with_numbers(table, *with_numbers_read(sheet, [n for n in stored if n in numeric]))


def with_metas(source: Table, variables: list[Variable], values: Floats) -> Table:
    """Add numeric metas. Orange's own way would compute each value again, and lose sparse ones."""
    if issparse(source.metas):
        metas = hstack([source.metas, csr_matrix(values)], format="csr")
    else:
        metas = np.hstack([source.metas, values])
    domain = source.domain
    wider = Domain(domain.attributes, domain.class_vars, (*domain.metas, *variables))
    return rebuilt(source, wider, metas=metas)


def without_column(source: Table, name: str) -> Table:
    """Drop the column of that name, if any. Orange's own way makes a sparse table dense."""
    if name not in (domain := source.domain):
        return source
    parts = {"X": domain.attributes, "Y": domain.class_vars, "metas": domain.metas}
    part = next(key for key, variables in parts.items() if domain[name] in variables)
    kept = [place for place, variable in enumerate(parts[part]) if variable.name != name]
    parts[part], matrix = [parts[part][place] for place in kept], getattr(source, part)
    if issparse(matrix):
        matrix = matrix.tocsr()[:, kept]
    else:
        matrix = matrix.reshape(len(source), -1).take(kept, axis=1)
    return rebuilt(source, Domain(*parts.values()), **{part: matrix})


def rebuilt(source: Table, domain: Domain, **parts: Any) -> Table:
    """Return the same rows with a new X, Y or metas, and whatever a subclass of Table carries."""
    carried = source.domain
    if source.is_sparse():  # Orange would make it dense
        carried = Domain([], metas=[meta for meta in carried.metas if meta.is_string])
    table = source.from_table(carried, source)
    with table.unlocked_reference():
        for name, values in ({"X": source.X, "Y": source.Y, "metas": source.metas} | parts).items():
            setattr(table, name, values)
    table.domain = domain
    return table

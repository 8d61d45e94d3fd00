"""Make numbers again of columns that Orange read as text or as categories."""

import re
from collections.abc import Iterable

import numpy as np
from Orange.data import ContinuousVariable, Domain, Table, Variable
from Orange.data.variable import MISSING_VALUES
from scipy.sparse import issparse

from ...core.arrays import Floats
from .keys import is_key_name

# What people and spreadsheets write for no value. "None" may as well mean 0.
_NO_VALUE = re.compile(r"(?i)#?n\.?/?a\.?|null|missing|unknown|#[a-z/0]+[!?]|[-–—]+")
_LEAST_NUMBERS = 3  # different ones; Orange would read fewer as categories anyway


def with_gaps_read(table: Table) -> tuple[Table, list[str]]:
    """Make features of the columns that only an "n/a" kept from being numeric, and name them."""
    texts = [v for v in table.domain.metas if v.is_string and not is_key_name(v.name)]
    found = {}
    for variable in (*(v for v in table.domain.attributes if v.is_discrete), *texts):
        numbers = _numbers(table, variable, needs_gap=True)
        if numbers is not None and len(np.unique(numbers[~np.isnan(numbers)])) >= _LEAST_NUMBERS:
            found[variable] = numbers
    return _with_numeric(table, found), [variable.name for variable in found]


def with_numbers_restored(table: Table, domain: Domain) -> Table:
    """Read as numbers what the domain has as numbers: a batch may hold only 0 and 1, or "n/a"."""
    numeric = {v.name for v in domain.attributes if v.is_continuous and not v.is_time}
    found = {}
    for own in (*table.domain.attributes, *table.domain.metas):
        is_misread = own.name in numeric and not own.is_continuous
        if is_misread and (numbers := _numbers(table, own)) is not None:
            found[own] = numbers
    return _with_numeric(table, found)


def _numbers(table: Table, variable: Variable, needs_gap: bool = False) -> Floats | None:
    """Return None if the column holds any other text."""
    if issparse(table.X) or issparse(table.metas):
        return None
    texts = variable.values if variable.is_discrete else table.get_column(variable)
    try:
        numbers = np.array([*map(_number, _stripped(texts)), np.nan])
    except ValueError:
        return None
    if needs_gap and not any(map(_NO_VALUE.fullmatch, _stripped(texts))):
        return None
    if variable.is_discrete:
        return numbers[np.nan_to_num(table.get_column(variable), nan=-1).astype(np.intp)]
    return numbers[:-1]


def _stripped(texts: Iterable[object]) -> Iterable[str]:
    return (str(text).strip() for text in texts)


def _number(text: str) -> float:
    return np.nan if text in MISSING_VALUES or _NO_VALUE.fullmatch(text) else float(text)


def _with_numeric(table: Table, columns: dict[Variable, Floats]) -> Table:
    """A feature keeps its place, and a meta becomes the last feature."""
    if not columns:
        return table
    domain = table.domain
    features = [*domain.attributes, *(meta for meta in domain.metas if meta in columns)]
    values = np.empty((len(table), len(features)))
    values[:, : len(domain.attributes)] = table.X
    for place, variable in enumerate(features):
        if variable in columns:
            features[place], values[:, place] = ContinuousVariable(variable.name), columns[variable]
    kept = [place for place, meta in enumerate(domain.metas) if meta not in columns]
    domain = Domain(features, domain.class_vars, [domain.metas[place] for place in kept])
    parts = values, table.Y, table.metas.take(kept, axis=1), table.W, table.attributes, table.ids
    numeric = Table.from_numpy(domain, *parts)
    numeric.name = table.name
    return numeric

"""The profiles as columns with a value for each cluster."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..preprocess.sheet import Header
from .contrasts import Contrast, share_in
from .describer import Describer
from .profiles import Profiles

Figures = tuple[Header, Any]


def texts(profiles: Profiles) -> dict[str, list[str]]:
    return {
        "Description": [each.sentence for each in profiles.clusters],
        "Rule": [each.conditions for each in profiles.clusters],
        **({"Typical": profiles.examples} if profiles.identity.labels else {}),
    }


def sizes_and_rules(profiles: Profiles) -> list[Figures]:
    """Shares run from 0 to 1."""
    rules = [each.rule for each in profiles.clusters]
    return [
        (Header("Rows"), profiles.members.sizes[:-1]),
        (Header("Share"), profiles.members.shares[:-1]),
        (Header("Rule Covers"), [rule.coverage if rule else np.nan for rule in rules]),
        (Header("Rule Is Right"), [rule.precision if rule else np.nan for rule in rules]),
    ]


def column_figures(profiles: Profiles) -> Iterator[Figures]:
    for index in profiles.shown:
        yield from _figures(*profiles.pairs[index])


def _figures(describer: Describer, contrast: Contrast) -> Iterator[Figures]:
    name, column, known = describer.name, describer.column, contrast.known[:-1]
    where = " where known" * bool((known < 1).any())
    shares = np.where(contrast.counts.any(axis=1, keepdims=True), contrast.shares, np.nan)[:-1]
    if describer.marked is not None:
        yield Header(f"{name} ({describer.measure}{where})"), share_in(shares, describer.marked)
    elif not describer.header.is_category:
        header = describer.header._replace(name=f"{name} ({describer.measure})")
        yield header, list(map(column.typical, contrast.spreads[:-1]))
    else:
        for level in np.flatnonzero(contrast.overall).tolist():
            yield Header(f"{name} (share of {describer.quoted(level)}{where})"), shares[:, level]
    if where:
        yield Header(f"{name} (share known)"), known

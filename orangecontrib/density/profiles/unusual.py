"""The rows that stand out, each with its reason."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from .cells import usual_range
from .columns import UNKNOWN
from .combinations import Finding, odd_combinations
from .contrasts import Contrast, Membership
from .describer import Describer
from .describers import Describers
from .phrases import with_value
from .rows import UnusualRow, unusual_rows

_MOST_ROWS, _MOST_OF_A_KIND = 100, 25


def unusual(
    found: Describers, pairs: Sequence[tuple[Describer, Contrast]], members: Membership
) -> list[Finding]:
    """Typos come first, then one answer to everything, odd combinations and rare values."""
    pairs = [pair for pair in pairs if pair[0].typed]  # a rare word is nothing unusual
    typos, rare = list[Finding](), list[Finding]()
    for each in unusual_rows([contrast for _, contrast in pairs], members, _MOST_ROWS):
        describer, contrast = pairs[each.column]
        is_typo = describer.column.levels[each.row] == UNKNOWN
        (typos if is_typo else rare).append((each.row, _reason(each, describer, contrast)))
    others = _straight_liners(found, members), odd_combinations([pair[0] for pair in pairs])
    reasons = dict[int, str]()
    for row, reason in chain(typos, *(islice(kind, _MOST_OF_A_KIND) for kind in others), rare):
        reasons.setdefault(row, reason)
    return list(reasons.items())[:_MOST_ROWS]


def _straight_liners(found: Describers, members: Membership) -> Iterator[Finding]:
    """In a cluster that is mostly theirs, they are described instead."""
    if not found.straight_lining:
        return
    levels, questions = found.straight_lining.column.levels, found.questions
    others, own = members.count(levels, 2, by_weight=False).T
    is_rare = np.append((own <= others)[:-1], True)
    for row in np.flatnonzero(levels & is_rare[members.places]).tolist():
        given = [each for each in questions if each.column.levels[row] != UNKNOWN]
        answer = given[0].quoted(given[0].column.values[row])
        answered = " answered" * (len(given) < len(questions))
        yield row, f"Gives one answer, {answer}, to all {len(given)} questions{answered}."


def _reason(unusual: UnusualRow, describer: Describer, contrast: Contrast) -> str:
    column, row = describer.column, unusual.row
    fact = f"{describer.name} is {describer.quoted(column.values[row])}"
    if column.levels[row] == UNKNOWN:
        return f"{fact}, which looks mistyped (usually {usual_range(describer, contrast, None)})."
    cluster = None if unusual.among_all else contrast.members.labels[row]
    peers = "all rows" if cluster is None else "its cluster"
    if column.is_numeric:
        return f"{fact} (in {peers} usually {usual_range(describer, contrast, cluster)})."
    counts = column.counts if cluster is None else contrast.row_counts[cluster]
    known = " with a value" * bool(with_value(contrast, cluster))
    return (
        f"{fact}, as in only {counts[column.levels[row]]:,} of {counts.sum():,}{known} in {peers}."
    )

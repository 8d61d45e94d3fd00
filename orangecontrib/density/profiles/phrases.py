"""Put what sets a cluster apart into words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Ints
from ..wording import counted, listed
from .contrasts import EXTREME, HIGH, LOW, MEDIUM, Contrast, share_in
from .describer import BLANK, Describer
from .rules import Condition, Rule

_MOST_ROWS = 0.8
_NAMING = 0.65  # of a cluster's rows must have what it is named after
WELL_KNOWN = 0.9  # of the rows; a figure of fewer says so even where room is short
_IN_TIME = {LOW: "early", MEDIUM: "mid-period", HIGH: "late", EXTREME: "early or late"}
_ANSWERS = {"yes": "with", "true": "with", "no": "no", "false": "no", BLANK: "no"}
_FLAGS = {"1": "with", "0": "no", BLANK: "no"}
_SAYS_NOTHING = re.compile(r"(?i)none|other|low|medium|high|.|[\W\d]+")


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def with_value(contrast: Contrast, cluster: int | None) -> str:
    """Say which rows a figure is of, unless it is of all."""
    rows = slice(None) if cluster is None else cluster
    count = int(contrast.row_counts[rows].sum())
    is_whole = count == contrast.members.sizes[rows].sum()
    return "" if is_whole else f"the {counted(count, 'row')} with a value"


@dataclass(frozen=True, eq=False)
class Trait:
    """One way in which a cluster differs from the other rows."""

    describer: Describer
    contrast: Contrast
    cluster: int

    @property
    def level(self) -> int:
        """The commonest of the levels in which the cluster exceeds the other rows."""
        return int((self.contrast.shares * self.contrast.favored)[self.cluster].argmax())

    @property
    def is_one_value(self) -> bool:
        """Whether to name a value: a category, or one of a few numbers that most rows share."""
        column = self.describer.column
        return not column.is_numeric or (column.few_values is not None and self.share > _MOST_ROWS)

    @property
    def value(self) -> float:
        few_values = self.describer.column.few_values
        return self.level if few_values is None else few_values[self.level]

    @property
    def share(self) -> float:
        return float(self.contrast.shares[self.cluster, self.level])

    @property
    def _is_flag(self) -> bool:
        return self.describer.marked is not None and self.describer.marked_text == '"1"'

    @property
    def can_name(self) -> bool:
        """A topic goes by its words, although few texts have each."""
        share = self.contrast.known[self.cluster] * (self.share if self.is_one_value else 1)
        return self.describer.is_word or share >= _NAMING

    def rows(self, among: Ints) -> Bools:
        """Mark the rows that have this trait, in any cluster."""
        favored = np.append(self.contrast.favored[self.cluster], False)
        return favored[self.describer.column.levels[among]]

    @property
    def typical(self) -> float:
        return self.describer.column.typical(self.contrast.spreads[self.cluster])

    @property
    def label(self) -> str:
        """The fewest words, for a name."""
        describer, name = self.describer, self.describer.name
        if describer.is_word:
            return name
        if self.is_one_value:
            value = describer.exact(self.value)
            if word := (_FLAGS if self._is_flag else _ANSWERS).get(value.lower()):
                return f"{word} {name}"
            needs_name = describer.header.is_ordered or _SAYS_NOTHING.fullmatch(value)
            return f"{name} {value}" if needs_name else value
        if describer.compass:
            degrees = (self.typical + 180) % 360 - 180
            return f"{describer.rounded(abs(degrees))}°{describer.compass[int(degrees < 0)]}"
        if describer.column.period:  # nothing on a circle is high or low
            return f"{name} around {describer.rounded(self.typical)}"
        side = self.contrast.side(self.cluster)
        return f"{_IN_TIME[side] if describer.header.is_time else side} {name}"

    @property
    def phrase(self) -> str:
        describer, column = self.describer, self.describer.column
        if describer.is_word:
            return f"{describer.name} ({percent(self.share)})"
        rows = with_value(self.contrast, self.cluster)
        if self.is_one_value:
            name, value = describer.date or describer.name, describer.predicate(self.value)
            if rows:
                return f"{name} is {value} in {percent(self.share)} of {rows}"
            if self._is_flag and self.share > 0.5:
                answer = "yes" if describer.exact(self.value) == "1" else "no"
                return f"{name}: {answer} ({percent(self.share)})"
            if self.share == 1:
                return f"{name} is always {value}"
            often = "mostly" if self.share > 0.5 else "more often"
            return f"{name} is {often} {value} ({percent(self.share)})"
        among = f" in {rows}" if self.contrast.known[self.cluster] < WELL_KNOWN else ""
        if describer.marked is not None:  # a scale
            share = share_in(self.contrast.shares[self.cluster], describer.marked)
            return f"{self.label} ({percent(share)} {describer.claim}{among})"
        if describer.compass:
            return f"{describer.name} around {self.label}{among}"
        if column.period or self.contrast.side(self.cluster) == EXTREME:
            return self.label + among  # no figure is typical of both ends
        return f"{self.label} ({describer.rounded(self.typical)}{among})"


@dataclass(frozen=True, eq=False)
class CurveTrait(Trait):
    """A range or the peak of a curve. Without a label, it makes no name."""

    label: str = ""
    phrase: str = ""
    is_one_value = False

    @property
    def can_name(self) -> bool:
        return bool(self.label)


def _opened(text: str, first: Trait) -> str:
    """Capitalize our own first word, but never the user's."""
    header, name = first.describer.header, first.describer.date or first.describer.name
    is_users = text.startswith(name) or first.label in (header.categories or ())
    return text if is_users else text[:1].upper() + text[1:]


def _in_order(traits: Sequence[Trait]) -> list[Trait]:
    """A longitude is said after its latitude."""
    return sorted(traits, key=lambda trait: trait.describer.compass == "EW")


def sentence(traits: Sequence[Trait]) -> str:
    if not traits:
        return "No single column sets it apart from the other rows."
    words = [trait for trait in traits if trait.describer.is_word]
    numbers = _in_order([trait for trait in traits if not trait.is_one_value])
    others = [trait for trait in traits if trait not in words and trait not in numbers]
    parts = [listed([trait.phrase for trait in kind]) for kind in (numbers, others) if kind]
    text = _opened("; ".join(parts), (numbers or traits)[0])
    if words:
        marks = f"by {listed([trait.phrase for trait in words])}"
        text = f"{text}; marked {marks}" if text else f"Marked {marks}"
    return f"{text}."


def suggested_names(traits: Sequence[Sequence[Trait]], present: Sequence[str]) -> list[str]:
    """Name each cluster by two traits, or by as many as tell it from the others."""
    traits = [[trait for trait in own if trait.can_name] for own in traits]

    def name(cluster: int, count: int) -> str:
        own = _in_order(traits[cluster][:count])
        return _opened(", ".join(t.label for t in own), own[0]) if own else present[cluster]

    counts = [2 + bool(own and own[0].describer.is_word) for own in traits]
    names = [name(cluster, count) for cluster, count in enumerate(counts)]
    for more in (1, 2):
        names = [
            name(cluster, counts[cluster] + more) if names.count(text) > 1 else text
            for cluster, text in enumerate(names)
        ]
    return names


def rule_text(rule: Rule, describers: Sequence[Describer]) -> str:
    if rule.is_any:
        return "has " + " or ".join(describers[each.column].name for each in rule.conditions)
    return listed([_condition_text(each, describers[each.column]) for each in rule.conditions])


def _condition_text(condition: Condition, describer: Describer) -> str:
    name, column, (low, high) = describer.name, describer.column, condition.limits(describer.column)
    if describer.is_word:
        return f"has {name}" if bool(low) != condition.negated else f"lacks {name}"
    if not column.is_numeric:
        other = "known and not " if np.isnan(column.values).any() else "not "
        return f"{name} is {other * condition.negated}{describer.quoted(low)}"
    if column.few_values is not None and not len(column.outliers):
        values = column.few_values[condition.first : condition.last + 1]
        if len(values) <= 2:
            return f"{name} is {' or '.join(map(describer.quoted, values))}"
        if describer.header.is_ordered:
            first, last = map(describer.quoted, values[[0, -1]])
            if np.isfinite(high):
                return (
                    f"{name} is {f'{first} to {last}' if condition.first else f'{last} or lower'}"
                )
            return f"{name} is {first} or higher"
    if np.isfinite(high - low) and column.is_whole and not describer.header.is_time:
        return f"{name} is {' to '.join(dict.fromkeys(map(describer.exact, (low, high - 1))))}"
    least, under = ("from", "before") if describer.header.is_time else ("at least", "under")
    limits = [
        f"{word} {describer.exact(limit)}"
        for word, limit in ((least, low), (under, high))
        if np.isfinite(limit)
    ]
    return f"{name} is {' but '.join(limits)}"

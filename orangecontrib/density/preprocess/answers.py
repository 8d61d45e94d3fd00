"""Recognize answers in words: ordered scales, and cells that list several choices."""

import re
from collections.abc import Iterable, Mapping, Sequence

from .categories import MAX_CATEGORIES

_LADDERS = ("never rarely sometimes often always", "low medium high", "poor fair good excellent")
_STRENGTHS = {"strongly": 3, "very": 3, "slightly": 1, "somewhat": 1}
_NEGATION, _MIDDLE = re.compile("^(dis|un|not )"), re.compile("neutral|neither.*")
_NUMBERED = re.compile(r"(\d+)\W+[^\W\d].*")  # "1 - Poor"


def scale_order(categories: Sequence[str]) -> tuple[str, ...] | None:
    """Return the categories from low to high if they form a scale. One "Don't know" is left out."""
    texts = {
        category: " ".join(category.lower().replace("_", " ").split()) for category in categories
    }
    numbered = {
        c: int(found[1]) for c, text in texts.items() if (found := _NUMBERED.fullmatch(text))
    }
    readings: list[Mapping[str, float]] = [
        numbered if _is_run(numbered.values()) else {},
        _two_sided(texts),
    ]
    readings += [_on_ladder(texts, ladder.split()) for ladder in _LADDERS]
    ranks = max(readings, key=len)
    if len(set(ranks.values())) == len(ranks) >= max(3, len(texts) - 1):
        return tuple(sorted(ranks, key=ranks.__getitem__))
    return None


def _is_run(numbers: Iterable[int]) -> bool:
    ordered = sorted(numbers)
    return (
        len(ordered) > 3 and ordered == list(range(ordered[0], ordered[-1] + 1)) and ordered[0] < 2
    )


def _strength(text: str) -> tuple[int, str]:
    first, _, rest = text.partition(" ")
    return (_STRENGTHS[first], rest) if first in _STRENGTHS else (2, text)


def _two_sided(texts: dict[str, str]) -> dict[str, float]:
    """Such as agree and disagree, or likely and unlikely, each more or less strongly."""
    parts = {category: _strength(text) for category, text in texts.items()}
    negative = (word for _, word in parts.values() if _NEGATION.match(word))
    stems = {_NEGATION.sub("", word) for word in negative} & {word for _, word in parts.values()}
    words = [word for _, word in parts.values()]
    if any(map(_MIDDLE.fullmatch, words)):  # everyone may have kept to one side of it
        stems |= {_NEGATION.sub("", word) for word in words if words.count(word) > 1}
    return {
        category: 0 if _MIDDLE.fullmatch(word) else strength if word in stems else -strength
        for category, (strength, word) in parts.items()
        if stems and (_MIDDLE.fullmatch(word) or {word, _NEGATION.sub("", word)} & stems)
    }


def _on_ladder(texts: dict[str, str], rungs: list[str]) -> dict[str, float]:
    """A strong word lies further from the middle than its plain one."""
    parts, middle = {c: _strength(text) for c, text in texts.items()}, (len(rungs) - 1) / 2
    return {
        category: (rungs.index(word) - middle) * (1 + (strength - 2) / 10)
        for category, (strength, word) in parts.items()
        if word in rungs
    }


def choices_in(cell: str, separator: str) -> set[str]:
    return {choice for part in cell.split(separator) if (choice := part.strip())}


def listed_choices(cells: Sequence[str]) -> tuple[str, list[str]] | None:
    """Return the separator and the choices, if different cells combine a few of them."""
    for separator in ";|,":
        if 2 * sum(separator in cell for cell in cells) <= len(cells):
            continue
        lists = [choices_in(cell, separator) for cell in cells]
        choices = sorted(set().union(*lists))
        # "Paris, France" always has two parts, and "3,5" is a number.
        is_list = len(set(map(len, lists))) > 1 and (separator != "," or max(choices)[:1].isalpha())
        if is_list and len(choices) < min(len(cells), MAX_CATEGORIES // 2):
            return separator, choices
    return None

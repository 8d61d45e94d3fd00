"""Describers that are no column of the table: parts of dates, words of texts, answer styles."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer

from ..core.progress import tracked
from ..preprocess.kinds import Kind
from ..preprocess.sheet import DAY, Header
from .columns import UNKNOWN, Column
from .describer import SEASONS, Describer

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_THURSDAY = 3  # the first day of 1970
_WORD = r"(?u)\b[^\W\d_]{2,}\b"
_LEAST_TEXTS = 3  # that have a word
_STEPS, _LEAST_ITEMS = range(4, 8), 5  # of a scale in numbers
_LEAST_QUESTIONS = 8  # with fewer, one answer to all may well be meant


def _category(
    name: str, categories: tuple[str, ...], codes: np.ndarray, date: str = ""
) -> Describer:
    column = Column.of_categories(codes.astype(np.float32), len(categories))
    return Describer(Header(name, categories), column, Kind.CATEGORY, is_used=False, date=date)


def calendar(date: Describer) -> tuple[Describer, Describer, Describer]:
    """Return the weekday, the weekend and the season."""
    days = np.floor(date.column.usable / DAY)
    weekdays = (days + _THURSDAY) % 7
    months = np.nan_to_num(days).clip(-1e9, 1e9).astype("M8[D]").astype("M8[M]").astype(int)
    return (
        _category(f"{date.name}: day", _WEEKDAYS, weekdays, date.name),
        _category(f"{date.name}: day", ("weekday", "weekend"), weekdays // 5, date.name),
        _category(f"{date.name}: season", SEASONS, (months + 1) % 12 // 3 + 0 * days, date.name),
    )


def word_counts(texts: Sequence[str]) -> tuple[list[Header], csr_array]:
    counter = CountVectorizer(token_pattern=_WORD, stop_words="english", min_df=_LEAST_TEXTS)
    try:
        counts = counter.fit_transform(tracked(texts, len(texts), 0.3))
    except ValueError:  # no word is left
        return [], csr_array((len(texts), 0))
    return list(map(Header, counter.get_feature_names_out())), csr_array(counts)


def with_scales(describers: Sequence[Describer]) -> list[Describer]:
    """Take several columns of the whole numbers from 1 to 5, or the like, as ordered answers."""
    steps = list(map(_n_steps, describers))
    count = max(_STEPS, key=steps.count)
    if steps.count(count) < _LEAST_ITEMS:
        return list(describers)
    return [
        Describer(
            each.header, Column.of_scale(each.column.usable, count, 1), Kind.SCALE, each.typed
        )
        if n_steps == count
        else each
        for each, n_steps in zip(describers, steps, strict=True)
    ]


def _n_steps(describer: Describer) -> int:
    column = describer.column
    is_plain = describer.kind is Kind.NUMBER and not (describer.curve and describer.curve.is_timed)
    if not is_plain or column.n_levels not in _STEPS or not column.is_whole:
        return 0
    low, high = np.nanmin(column.usable), np.nanmax(column.usable)
    return int(high) if low >= 1 and high in _STEPS else 0


def questionnaire(describers: Sequence[Describer]) -> list[Describer]:
    """Return the largest set of questions with one scale, if it is long enough."""
    sets = defaultdict(list)
    for each in describers:
        if each.kind is Kind.SCALE:
            sets[each.header.categories, each.column.n_levels].append(each)
    longest = max(sets.values(), key=len, default=[])
    return longest if len(longest) >= _LEAST_QUESTIONS else []


def straight_lining(questions: Sequence[Describer]) -> Describer:
    """Mark the people who give one answer to everything."""
    answers = np.array([question.column.levels for question in questions], dtype=np.int16)
    is_known = answers != UNKNOWN
    is_same = ((answers == answers.max(axis=0)) | ~is_known).all(axis=0)
    is_straight = is_same & (is_known.sum(axis=0) >= _LEAST_QUESTIONS)
    return _category("One answer to everything", ("no", "yes"), is_straight)

"""Recognize the columns that number rows, or place them on the globe. A name only suggests."""

import re

import numpy as np

from ..core.arrays import Bools, Floats
from .sheet import FEW_LEVELS

# As the last word of a name. "Phone calls" and "key accounts" are measurements.
_KEY_WORD = re.compile(
    r"(|g?u|[a-z]{4,})id|(|[a-z]{5,})no|[a-z]*(code|number)|key|zip|sku|phone|nr|num"
)
# These may well rise by one from row to row.
_STEPPING_WORDS = {"age", "year", "month", "week", "day", "hour", "time", "price"}
_NEARLY_ALL = 0.9
# Whole numbers that never repeat were handed out, if chance would give this many equal pairs.
_EXPECTED_REPEATS = 9
_UNEVEN = 0.15  # the Kolmogorov distance from an even spread; a bell curve has more
_LATITUDE, _LONGITUDE = (
    re.compile("lat(itude?)?|breitengrad"),
    re.compile("lo?ng?(itude?)?|längengrad"),
)
_OPEN_SEA = 10  # degrees; little but water lies so near 0, 0, where accelerations and errors do


def _words(name: str) -> list[str]:
    """Split "CustomerID" and "customer_id" alike. A name without letters gives one empty word."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def is_key_name(name: str) -> bool:
    words = _words(name)
    return words[0] == "id" or bool(_KEY_WORD.fullmatch(words[-1]))


def is_key(name: str, values: Floats, repeated: bool) -> bool:
    """Whether the values only identify things. In `repeated` rows, unique ones prove nothing."""
    known = values[~np.isnan(values)]
    if len(known) < 3 or not np.array_equal(known, known.round()):
        return False
    distinct, repeats = np.unique(known, return_counts=True)
    half_span = distinct[-1] / 2 - distinct[0] / 2
    if is_key_name(name) and len(distinct) > 2 and distinct[0] >= 0:
        # Measurements pile up somewhere. Keys are spread evenly, used equally, or equally long.
        unevenness = np.abs(
            repeats.cumsum() / len(known) - (distinct - distinct[0]) / 2 / half_span
        )
        n_digits = {len(f"{end:.0f}") for end in distinct[[0, -1]]}
        is_long = len(n_digits) == 1 and max(n_digits) > 3
        is_code = len(distinct) <= FEW_LEVELS < half_span
        return bool(unevenness.max() < _UNEVEN or not np.ptp(repeats) or is_long or is_code)
    is_unique = len(distinct) == len(known) >= FEW_LEVELS and not repeated
    is_dense = len(distinct) ** 2 / 4 > _EXPECTED_REPEATS * half_span
    is_counting = len(distinct) == 2 * half_span + 1 and distinct[0] in (0, 1)
    return bool(is_unique and (is_dense or is_counting)) and not set(_words(name)) & _STEPPING_WORDS


def is_latitude(name: str) -> bool:
    return any(map(_LATITUDE.fullmatch, _words(name)))


def is_longitude(name: str) -> bool:
    return any(map(_LONGITUDE.fullmatch, _words(name)))


def are_a_place(names: tuple[str, str], latitudes: Floats, longitudes: Floats) -> bool:
    """Whether a latitude and a longitude by name belong together, and lie somewhere."""
    rests = [
        [word for word in _words(name) if not pattern.fullmatch(word)]
        for name, pattern in zip(names, (_LATITUDE, _LONGITUDE), strict=True)
    ]
    is_plain = not rests[0] or "latitude" in _words(names[0])
    reach = np.fmax.reduce(np.fmax(np.abs(latitudes), np.abs(longitudes)))
    return rests[0] == rests[1] and bool(is_plain or reach > _OPEN_SEA)


def are_degrees(latitudes: Floats, longitudes: Floats) -> bool:
    """Whether nearly all values are possible on the globe; the others are mistyped."""
    known = np.abs(latitudes) + np.abs(longitudes) > 0
    return bool(on_globe(latitudes, longitudes).sum() > _NEARLY_ALL * known.sum())


def on_globe(latitudes: Floats, longitudes: Floats) -> Bools:
    """A device without a signal reports 0, 0."""
    is_possible = (np.abs(latitudes) <= 90) & (np.abs(longitudes) <= 360)
    return is_possible & ((latitudes != 0) | (longitudes != 0))

"""Recognize by name and values the columns that number rows, or place them on the globe."""

import re

import numpy as np

from ..core.arrays import Floats

# As the last word of a name. "Phone calls" and "key accounts" are measurements.
_KEY_WORDS = {"id", "uid", "guid", "key", "code", "zip", "zipcode", "postcode", "sku", "phone"}
_NUMBERED_THING = re.compile(
    "(user|customer|cust|client|member|patient|student|employee|account|order|invoice|ticket|store"
    "|shop|product|item|session|transaction|serial|phone|record|row)(id|no|nr|num|number)"
)
# These also end the names of measurements, as in "price index", so the values must agree.
_NUMBER_WORDS = {"no", "nr", "num", "number", "index", "row", "unnamed"}
_MEASURE_WORDS = {
    *("age", "year", "month", "week", "day", "date", "hour", "minute", "second", "time"),
    *("price", "amount", "cost", "income", "size", "length", "height", "depth", "weight", "of"),
}
_NEARLY_ALL = 0.9
_FEW_ROWS = 10
# Whole numbers that never repeat were handed out, if chance would give this many equal pairs.
_EXPECTED_REPEATS = 9
_LATITUDE_WORDS = {"lat", "latitude", "breitengrad", "latitud"}
_LONGITUDE_WORDS = {"lon", "lng", "longitude", "längengrad", "longitud"}


def _words(name: str) -> list[str]:
    """Split "CustomerID" and "customer_id" alike. A name without letters gives one empty word."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def is_key_name(name: str) -> bool:
    words = _words(name)
    is_numbered = any(_NUMBERED_THING.fullmatch("".join(words[-n:])) for n in (1, 2))
    return words[0] == "id" or words[-1] in _KEY_WORDS or is_numbered


def why_key(name: str, values: Floats, repeated: bool) -> str | None:
    """Say why a column with these values only identifies rows; None if it does not.

    If rows are `repeated` by their weights, unique values prove nothing.
    """
    known = values[~np.isnan(values)]
    if len(known) < 3 or not np.array_equal(known, known.round()):
        return None
    ordered = np.sort(known)
    words, n_distinct = _words(name), 1 + np.count_nonzero(ordered[1:] != ordered[:-1])
    if is_key_name(name) and n_distinct > 2:
        return "its name and whole numbers mark it as a key"
    if n_distinct < max(_FEW_ROWS, _NEARLY_ALL * len(ordered)) or set(words) & _MEASURE_WORDS:
        return None
    if words[-1] in _NUMBER_WORDS:
        return "it gives each row its own number"
    half_span = ordered[-1] / 2 - ordered[0] / 2
    is_unique = n_distinct == len(ordered) and not repeated
    if is_unique and n_distinct**2 / 4 > _EXPECTED_REPEATS * half_span:
        return "it numbers the rows"
    return None


def is_latitude(name: str) -> bool:
    return bool(set(_words(name)) & _LATITUDE_WORDS)


def is_longitude(name: str) -> bool:
    words = _words(name)
    return bool(set(words) & _LONGITUDE_WORDS) or words[-1] == "long"


def are_degrees(latitudes: Floats, longitudes: Floats) -> bool:
    """Whether nearly all values are possible on the globe; the others are mistyped."""
    known = np.abs(latitudes) + np.abs(longitudes) > 0
    return bool(on_globe(latitudes, longitudes).sum() > _NEARLY_ALL * known.sum())


def on_globe(latitudes: Floats, longitudes: Floats) -> np.ndarray:
    """A device without a signal reports 0, 0."""
    is_possible = (np.abs(latitudes) <= 90) & (np.abs(longitudes) <= 360)
    return is_possible & ((latitudes != 0) | (longitudes != 0))

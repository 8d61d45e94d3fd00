"""Recognize by name and values the columns that number rows, or place them on the globe."""

import re

import numpy as np

from ...core.arrays import Floats

_KEY_WORDS = {"id", "uid", "guid", "key", "zip", "zipcode", "postcode", "sku", "phone", "rowid"}
# These also name measurements, as in "price index", so the values must agree.
_NUMBER_WORDS = {"no", "nr", "num", "number", "code", "index", "row", "account", "unnamed"}
_MEASURE_WORDS = {
    *("age", "year", "month", "week", "day", "date", "hour", "minute", "second", "time"),
    *("price", "amount", "cost", "income", "size", "length", "height", "depth", "weight", "of"),
}
_NEARLY_ALL = 0.9
_FEW_ROWS = 10
# Whole numbers that never repeat were handed out, if chance would give this many equal pairs.
_EXPECTED_REPEATS = 9
_LATITUDE_WORDS = {"lat", "latitude", "breitengrad", "latitud"}
_LONGITUDE_WORDS = {"lon", "lng", "long", "longitude", "längengrad", "longitud"}


def _words(name: str) -> list[str]:
    """Split "CustomerID" and "customer_id" alike. A name without letters gives one empty word."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def is_key_name(name: str) -> bool:
    words = _words(name)
    return bool({words[0], words[-1]} & _KEY_WORDS)


def why_key(name: str, ordered: Floats, repeated: bool) -> str | None:
    """Say why a column with these sorted values only identifies rows; None if it does not.

    If rows are `repeated` by their weights, unique values prove nothing.
    """
    if len(ordered) < 3 or not np.array_equal(ordered, ordered.round()):
        return None
    words, n_distinct = _words(name), 1 + np.count_nonzero(ordered[1:] != ordered[:-1])
    if is_key_name(name) and n_distinct > 2:
        return "its name and whole numbers mark it as a key"
    if n_distinct < max(_FEW_ROWS, _NEARLY_ALL * len(ordered)) or set(words) & _MEASURE_WORDS:
        return None
    if words[-1] in _NUMBER_WORDS or words[-1].endswith("id") or not words[-1]:
        return "it gives each row its own number"
    half_span = ordered[-1] / 2 - ordered[0] / 2
    is_unique = n_distinct == len(ordered) and not repeated
    if is_unique and n_distinct**2 / 4 > _EXPECTED_REPEATS * half_span:
        return "it numbers the rows"
    return None


def is_latitude(name: str) -> bool:
    return bool(set(_words(name)) & _LATITUDE_WORDS)


def is_longitude(name: str) -> bool:
    return bool(set(_words(name)) & _LONGITUDE_WORDS)


def are_degrees(latitudes: Floats, longitudes: Floats) -> bool:
    """Whether nearly all values are possible on the globe; the others are mistyped."""
    known = ~np.isnan(latitudes) & ~np.isnan(longitudes)
    return bool(on_globe(latitudes, longitudes).sum() > _NEARLY_ALL * known.sum())


def on_globe(latitudes: Floats, longitudes: Floats) -> np.ndarray:
    return (np.abs(latitudes) <= 90) & (np.abs(longitudes) <= 360)

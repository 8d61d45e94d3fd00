"""Find values that are no measurements: mistyped ones, codes for "unknown", and totals."""

import re

import numpy as np

from ..core.arrays import Bools, Floats

_MOST_TYPOS = 0.02  # share of the values
_LEAST_VALUES = 12
_LEAST_GAP = 0.6  # times the range of the values on the near side
_LEAST_STEPS = 6  # on a scale of few values, a gap is also this many of its steps
_TAIL = 20  # at least so many values tell how long the tail is
_CHANCE = 0.01  # that even a power law leaves so wide a gap in some column of the table
_GROUP = 5  # this many far values that lie close together are a cluster
_CODE = re.compile(r"-?(9+[6-9]|7{2,}|8{2,})(\.9+)?|-[1-9]|-9\.9+")
_CODE_GAP = 3  # times the range of the other values; 999 is also an ordinary price
_TOTAL_ROUNDING = 1e-3


def fences(ordered: Floats, n_columns: int) -> tuple[float, float]:
    """Return the limits beyond which these sorted values are outliers; infinite if none is."""
    scale = max(-ordered[0], ordered[-1]) or 1  # against overflow
    nines = 10 ** np.arange(3, 7) - 1
    plain = ordered[~np.isin(ordered, nines)]  # which would hide a typo beyond them
    n_typos = _n_typos(plain, scale, n_columns)
    kept = ordered[: ordered.searchsorted(plain[-n_typos - 1], "right")] if n_typos else ordered
    for _ in range(2):  # one outlier widens the range, and may hide another
        kept = kept[_n_codes(kept) :]
        kept = kept[: len(kept) - _n_codes(kept[::-1])]
        kept = kept[: len(kept) - _n_typos(kept, scale, n_columns)]
        kept = kept[_n_typos(kept[::-1], -scale, n_columns) :]
    below, above = ordered.searchsorted(kept[0]), ordered.searchsorted(kept[-1], "right")
    half_span = kept[-1] / 2 - kept[0] / 2
    return (
        kept[0] - min(kept[0] / 2 - ordered[below - 1] / 2, half_span) if below else -np.inf,
        kept[-1] + min(ordered[above] / 2 - kept[-1] / 2, half_span)
        if ordered[above:].size
        else np.inf,
    )


def is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.12g}"))


def are_extreme(values: Floats, rows: Bools) -> bool:
    """Whether these rows lie well beyond all others, as they would if a far value were true."""
    own, others = values[rows], values[~rows]
    low, high = np.fmin.reduce(others), np.fmax.reduce(others)
    margin = _LEAST_GAP * (high / 2 - low / 2)
    return bool(((own > high + margin) | (own < low - margin)).all() and not any(map(is_code, own)))


def _n_codes(inward: Floats) -> int:
    """Count the first values if they are codes such as 998 and 999, which may fill many rows."""
    count = found = 0
    while len(inward) - count > _LEAST_VALUES and is_code(code := inward[count]):
        count += int(np.count_nonzero(inward == code))
        rest = inward[count:]
        if len(rest) < _LEAST_VALUES or rest[0] == rest[-1]:
            break
        gap, span = abs(rest[0] - code), abs(rest[-1] - rest[0])
        step = span / np.count_nonzero(rest[1:] != rest[:-1])
        is_lone_negative = code < 0 <= rest[0] and (code <= -9 or gap > _LEAST_STEPS * step)
        # A value that many rows share is a group, such as a flat price, unless it is out of scale.
        is_group = count * _GROUP * 2 > len(inward) and 0 < code < _CODE_GAP**2 * abs(rest[0])
        if (gap > _CODE_GAP * span and not is_group) or is_lone_negative:
            found = count
    return found


def _n_typos(ordered: Floats, scale: float, n_columns: int) -> int:
    """Count the last values if a gap parts them that no long tail would leave."""
    if len(ordered) < _LEAST_VALUES:
        return 0
    most = max(2, int(_MOST_TYPOS * len(ordered)))
    n_tail = min(max(_TAIL, len(ordered) // 20), len(ordered) // 3)
    top = ordered[: -most - n_tail - 2 : -1] / scale - ordered[0] / scale  # from the largest down
    gaps, spans = top[:most] - top[1 : most + 1], top[1 : most + 1]
    for count in np.flatnonzero((gaps > _LEAST_GAP * spans) & (spans > 0))[::-1] + 1:
        gap, span = gaps[count - 1], spans[count - 1]
        n_steps = np.count_nonzero(ordered[1:-count] != ordered[: -count - 1])
        is_group = count >= _GROUP and top[0] - top[count - 1] < span
        tail = top[count : count + n_tail]
        tail = np.log(tail[tail > 0])
        spacing = (tail[:-1] - tail[-1]).mean() if len(tail) > 1 else np.inf  # Hill's estimate
        is_far = gap * n_steps > _LEAST_STEPS * span
        if is_far and not is_group and np.log1p(gap / span) > np.log(n_columns / _CHANCE) * spacing:
            return int(count)
    return 0


def totals_rows(values: Floats) -> Bools:
    """Mark the rows in which most values are the sum of all the others in their column."""
    if len(values) < 8:  # in a few rows it happens by chance
        return np.zeros(len(values), dtype=bool)
    n_sums, n_known = np.zeros((2, len(values)), dtype=np.int32)
    with np.errstate(over="ignore", invalid="ignore"):
        for column in values.T:
            total, present = np.nansum(column), ~np.isnan(column) & (column != 0)
            if np.count_nonzero(present) > 3:
                n_sums += np.abs(2 * column - total) < _TOTAL_ROUNDING * abs(total)
            n_known += present
    return (2 * n_sums > n_known) & (n_sums > 1)

"""Find the 0/1 columns that exclude each other, and so are one category."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats


def dummy_blocks(names: Sequence[str], flags: Floats) -> list[list[int]]:
    """Return the columns of each block: those that cover all rows, or share a name's stem."""
    known = flags[~np.isnan(flags).any(axis=1)]
    together, stems = known.T @ known, defaultdict(list)
    for place, name in enumerate(names):
        stems[name.partition("=")[0] if "=" in name else re.sub(r"[_. ][^_. ]*$", "", name)].append(
            place
        )
    sizes = together.diagonal()
    blocks = [
        block
        for block in stems.values()
        if len(block) > 1 and 0 < together[np.ix_(block, block)].sum() == sizes[block].sum()
    ]
    free = sorted(set(range(len(names))).difference(*blocks), key=lambda i: (-sizes[i], names[i]))
    while free:
        block = [free.pop(0)]
        for other in free:
            block += [other] * int(sizes[other] > 0 and not together[other, block].any())
        if len(block) > 1 and sizes[block].sum() == len(known):
            blocks.append(block)
            free = [place for place in free if place not in block]
    return [sorted(block, key=lambda i: (-sizes[i], names[i])) for block in blocks]


def dummy_codes(flags: Floats) -> Floats:
    """Return the place of each row's 1, or the number of columns if it has none."""
    codes = np.where((flags == 1).any(axis=1), (flags == 1).argmax(axis=1), flags.shape[1])
    return np.where((codes == flags.shape[1]) & (flags != 0).any(axis=1), np.nan, codes)

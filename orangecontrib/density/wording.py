"""Small phrases for messages, summaries and captions."""

import re
from collections.abc import Sequence

from .core.arrays import Bools

_ACTIVE = re.compile(r"[=+@-]|\{=|(ftp|http)s?://|file://|mailto:|(in|ex)ternal:")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str], most: int = 30) -> str:
    """Join words as a sentence does: "a, b and c"."""
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def inert(text: str) -> str:
    """Put a space before a text that a spreadsheet would take for a formula or a link."""
    return f" {text}" if _ACTIVE.match(text) else text


def rows_where(flags: Bools) -> str:
    """Say how many rows have a flag: "12 rows (8.0%)"."""
    return f"{counted(int(flags.sum()), 'row')} ({flags.mean():.1%})" if flags.any() else "none"

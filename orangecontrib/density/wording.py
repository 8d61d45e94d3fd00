"""Small phrases for messages, summaries and captions."""

from collections.abc import Sequence

from .core.arrays import Bools


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str], most: int = 30) -> str:
    """Join words as a sentence does: "a, b and c"."""
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def rows_where(flags: Bools) -> str:
    """Say how many rows have a flag: "12 rows (8.0%)"."""
    return f"{counted(int(flags.sum()), 'row')} ({flags.mean():.1%})" if flags.any() else "none"

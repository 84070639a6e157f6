"""Times, lists and film names as the messages and the page spell them."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path


def clock(seconds: float) -> str:
    """A time as a player shows it: 3:07, or 1:03:07."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def listed(things: Sequence[object], most: int = 6) -> str:
    words = [str(thing) for thing in things]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def tracks_named(tracks: Sequence[int]) -> str:
    return f"track{'s' if tracks[1:] else ''} {listed(tracks)}"


def distinct_parts(names: Sequence[str]) -> dict[str, str]:
    """Each file name without the words that all begin or end with.

    >>> list(distinct_parts(["A.Tale.S01E01.720p.mp4", "A.Tale.S01E02.720p.mkv"]).values())
    ['S01E01', 'S01E02']
    """
    split = {name: re.split(r"([\W_]+)", Path(name).stem) for name in names}
    start = _shared(split.values())
    end = _shared(parts[start:][::-1] for parts in split.values())
    return {name: "".join(parts[start : len(parts) - end]) or name for name, parts in split.items()}


def _shared(lists: Iterable[list[str]]) -> int:
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*lists, strict=False))))

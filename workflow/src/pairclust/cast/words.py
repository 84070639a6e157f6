"""Times, counts and lists as the messages and the page spell them."""

from collections.abc import Sequence


def clock(seconds: float) -> str:
    """A time as a player shows it: 3:07, or 1:03:07."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(things: Sequence[object], most: int = 6) -> str:
    words = [str(thing) for thing in things]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def tracks_named(tracks: Sequence[int]) -> str:
    return f"track{'s' if tracks[1:] else ''} {listed(tracks)}"

"""What a paper leaves open, and a balanced set of ways to read it. The Snakefile imports this."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

DEFAULT, LITERAL, DEPARTURE = "default", "literal", "departure"
_SWAPS = 4000


class Choice(NamedTuple):
    name: str
    values: tuple[str, ...]
    """Labels of the plausible values. The first is the one that the workflow ships with."""
    literal: str | None = None
    """The value that follows the paper's words, if that is not the first."""
    departures: tuple[str, ...] = ()
    """Values that contradict the paper. They are shown, and have no vote."""


class Reading(NamedTuple):
    name: str
    values: Mapping[str, str]
    marks: tuple[str, ...]
    votes: bool


def design(
    choices: Sequence[Choice], size: int, default: Mapping[str, str] | None = None
) -> list[Reading]:
    """``size`` voting readings, in which a choice's values are equally frequent; then the rest.

    ``default`` has the configured values. It moves a mark, or adds a reading, but never a vote.
    """
    first = {choice.name: choice.values[0] for choice in choices}
    literal = {choice.name: choice.literal or choice.values[0] for choice in choices}
    default = {**first, **(default or {})}
    rows = _balanced(choices, size, [first] if literal == first else [first, literal])
    rows += [first | {choice.name: value} for choice in choices for value in choice.departures]
    rows += [] if default in rows else [default]
    readings = []
    for index, row in enumerate(rows):
        marks = {
            DEFAULT: index == rows.index(default),
            LITERAL: index == rows.index(literal),
            DEPARTURE: any(row[choice.name] in choice.departures for choice in choices),
        }
        marked = tuple(mark for mark, applies in marks.items() if applies)
        readings.append(Reading(f"r{index + 1:02}", row, marked, votes=index < size))
    return readings


def _balanced(
    choices: Sequence[Choice], size: int, fixed: list[dict[str, str]]
) -> list[dict[str, str]]:
    """Swap values within a choice for as long as that leaves the choices no more entangled."""
    rng = random.Random(0)  # Only its `random` method is the same in every version of Python.
    rows = [dict(row) for row in fixed] + [{} for _ in range(size - len(fixed))]
    for name, values, *_ in choices:
        left = Counter(values * (size // len(values))) - Counter(row[name] for row in fixed)
        if size % len(values) or left.total() != size - len(fixed):
            raise ValueError(f"{size} readings cannot hold each value of {name!r} equally often")
        shuffled = sorted(left.elements(), key=lambda _: rng.random())
        for row, value in zip(rows[len(fixed) :], shuffled, strict=True):
            row[name] = value
    free = rows[len(fixed) :]
    for step in range(_SWAPS if free else 0):
        name = choices[step % len(choices)].name
        a, b = (free[int(rng.random() * len(free))] for _ in range(2))
        if a[name] != b[name]:
            before = _entanglement(rows, name)
            a[name], b[name] = b[name], a[name]
            if _entanglement(rows, name) > before:
                a[name], b[name] = b[name], a[name]
    return rows


def _entanglement(rows: list[dict[str, str]], name: str) -> tuple[int, int]:
    """Repeated readings; then a sum that is least when each pair of values is equally frequent."""
    repeats = len(rows) - len({tuple(row.values()) for row in rows})
    pairs = Counter((row[name], item) for row in rows for item in row.items() if item[0] != name)
    return repeats, sum(count**2 for count in pairs.values())

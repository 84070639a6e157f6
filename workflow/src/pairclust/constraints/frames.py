"""Pairs from a table's columns. A links file and a data frame are understood alike."""

import math
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from pairclust.core.names import name_key
from pairclust.core.types import BoolArray, FloatArray, IntArray

_MUST = {"must", "mustlink", "ml", "same"}
_CANNOT = {"cannot", "cannotlink", "cantlink", "cl", "different", "diff"}
_YES, _NO = {"1", "true", "yes", "y"}, {"-1", "0", "false", "no", "n"}
_NO_VALUE = {"", "nan", "na", "none", "null", "nat"}

_RELATION = re.compile(
    "(link|constraint|relation|pair)?(relation(ship)?|type|kind|link|constraint|label|answer|sign)"
)
_ASKS_SAME = re.compile("(is|are)?(must(link)?|ml|same[a-z]*|match|duplicate|together)")
_ASKS_DIFFERENT = re.compile("(is|are)?(cannot(link)?|cl|different[a-z]*)")
_SAVED_INDEX = re.compile(r"(unnamed\d+|index|level0)?")
_ENDS = (
    *(("a", "b"), ("1", "2"), ("0", "1"), ("i", "j"), ("u", "v"), ("x", "y"), ("l", "r")),
    *(("left", "right"), ("first", "second"), ("from", "to"), ("source", "target"), ("src", "dst")),
)


class LinkColumns(NamedTuple):
    """Positions among a table's columns."""

    a: int
    b: int
    relation: int
    confidence: int | None = None
    who: int | None = None


def frame_pairs(
    frame: Any, ids: Iterable[Any] | None
) -> tuple[IntArray, BoolArray, FloatArray, list[Any]]:
    """A frame's pairs as row numbers, whether each is a must-link, its confidence, and its person.

    ``frame`` is a data frame or a dict of columns. Without ``ids`` it holds row numbers.
    """
    names = list(getattr(frame, "columns", frame))
    if len(set(names)) < len(names):
        raise ValueError(f"the pairs' columns need different names, but have {names}")
    columns = [list(frame[name]) for name in names]
    found = link_columns(names, columns)
    if found is None:
        raise ValueError(f"the pairs need the columns a, b and relation, but have {names}")
    warn_of_unused(names, found, "the pairs")
    rows = list(frame.index) if hasattr(frame, "loc") else range(len(columns[0]))

    def place(row: int) -> str:
        return f"the pairs, row {rows[row]}"

    row_of = _row_finder(ids)
    ends = zip(columns[found.a], columns[found.b], strict=True)
    pairs = [[row_of(item, place(row)) for item in pair] for row, pair in enumerate(ends)]
    given, who = ([None] * len(pairs) if i is None else columns[i] for i in found[3:])
    return (
        np.array(pairs, dtype=np.int64).reshape(-1, 2),
        relations(names[found.relation], columns[found.relation], place),
        confidences(given, place),
        people(who),
    )


def link_columns(names: Sequence[Any], columns: Sequence[Sequence[Any]]) -> LinkColumns | None:
    """Which columns are the two items, the relation and the optional ones; None if unclear."""
    words = [_word(name) for name in names]
    optional = [words.index(name) if name in words else None for name in LinkColumns._fields[3:]]
    free = [i for i, w in enumerate(words) if i not in optional and not _SAVED_INDEX.fullmatch(w)]
    named = [i for i in free if names_relation(names[i])]
    filled = [i for i in free if _holds_relations(columns[i], i in named or free[2:] == [i])]
    exact = [i for i in named if words[i] == "relation"]
    choices = exact or [i for i in filled if i in named] or filled or named
    if len(choices) != 1:
        return None
    others = {i: words[i] for i in free if i not in choices}
    ends = _ends(others) or (list(others) if len(others) == 2 and named else None)
    return LinkColumns(ends[0], ends[1], choices[0], *optional) if ends else None


def names_relation(name: Any) -> bool:
    return asks_yes_or_no(name) or _RELATION.fullmatch(_word(name)) is not None


def asks_yes_or_no(name: Any) -> bool:
    return any(question.fullmatch(_word(name)) for question in (_ASKS_SAME, _ASKS_DIFFERENT))


def is_relation(cell: Any) -> bool:
    """Whether a cell means must or cannot under any header."""
    return _word(cell) in _MUST | _CANNOT | {"1", "-1"}


def is_yes_or_no(cell: Any) -> bool:
    return _word(cell) in _YES | _NO


def relations(name: Any, cells: Iterable[Any], place: Callable[[int], str]) -> BoolArray:
    """True for a must-link. Yes and no, or 1 and 0, count only under a header that asks."""
    cells = list(cells)
    words = [_word(cell) for cell in cells]
    meanings = dict.fromkeys(_MUST, True) | dict.fromkeys(_CANNOT, False)
    yes = not _ASKS_DIFFERENT.fullmatch(_word(name))
    if asks_yes_or_no(name) and "-1" not in words:  # Beside -1, a 0 may stand for "unknown".
        meanings |= dict.fromkeys(_YES, yes) | dict.fromkeys(_NO, not yes)
    elif yes:
        meanings |= {"1": True, "-1": False}
    for row, word in enumerate(words):
        if word not in meanings:
            unclear = word in _YES | _NO and not asks_yes_or_no(name)
            raise ValueError(
                f"{place(row)}: the relation must be 'must' or 'cannot' (or ML/CL, same/different, "
                f"1/-1), not {cells[row]!r}"
                + ("; for yes/no or 1/0, call the column 'same'" if unclear else "")
            )
    return np.array([meanings[word] for word in words], dtype=bool)


def confidences(cells: Iterable[Any], place: Callable[[int], str]) -> FloatArray:
    """Each pair's chance of being right, or NaN where none is given."""
    values = []
    for row, cell in enumerate(cells):
        try:
            value = float(str(cell).replace(",", "."))
        except ValueError:
            value = math.nan
        if not 0.5 <= value <= 1 and _word(cell) not in _NO_VALUE:
            raise ValueError(
                f"{place(row)}: the confidence is the chance that the pair is right, from 0.5 to 1 "
                f"or empty, not {cell!r}"
            )
        values.append(value)
    return np.array(values, dtype=np.float64)


def people(cells: Iterable[Any]) -> list[Any]:
    """Who gave each pair, or None. Spellings of one name, such as Ann and ann, are one person."""
    first: dict[str, Any] = {"": None, "<na>": None}
    names = ("" if cell is None or str(cell == cell) == "False" else cell for cell in cells)
    return [first.setdefault(name_key(str(name)), name) for name in names]


def warn_of_unused(names: Sequence[Any], found: LinkColumns, source: object) -> None:
    unused = [
        repr(name)
        for i, name in enumerate(names)
        if i not in found and not _SAVED_INDEX.fullmatch(_word(name))
    ]
    if unused:
        hint = "; a pair's chance of being right goes in 'confidence', and its person in 'who'"
        warnings.warn(
            f"{source}: no use is made of the column{'s' * (len(unused) > 1)} {', '.join(unused)}"
            + hint * (None in found),
            stacklevel=4,
        )


def _holds_relations(cells: Sequence[Any], expected: bool) -> bool:
    """Ones alone could be weights or ids, so numbers count only where a relation is expected."""
    words = {_word(cell) for cell in cells}
    is_telling = bool(words & (_MUST | _CANNOT)) or (expected and "-1" in words)
    return is_telling and all(map(is_relation, words))


def _ends(words: dict[int, str]) -> list[int] | None:
    """The only two columns that are named as a couple, such as item1 and item2."""
    position = {word: i for i, word in words.items()}
    if len(position) < len(words) and any(list(words.values()).count(end) > 1 for end in "ab"):
        return None
    if {"a", "b"} <= position.keys():
        return [position["a"], position["b"]]
    couples = {
        (i, position[partner])
        for i, word in words.items()
        for first, second in _ENDS
        for partner in (re.sub(f"^{first}", second, word), re.sub(f"{first}$", second, word))
        if partner != word and partner in position
    }
    return list(couples.pop()) if len(couples) == 1 else None


def _row_finder(ids: Iterable[Any] | None) -> Callable[[Any, str], int]:
    rows: dict[Any, int] = {}
    for row, name in enumerate(() if ids is None else ids):
        if rows.setdefault(name, row) != row:
            raise ValueError(f"ids must name each item once, but {name!r} is repeated")

    def row_of(item: Any, place: str) -> int:
        if item in rows:
            return rows[item]
        if ids is not None:
            twin = next((name for name in rows if str(name) == str(item)), None)
            hint = "" if twin is None else f"; there is {twin!r}, of another type"
            raise ValueError(f"{place}: unknown id {item!r}{hint}")
        if isinstance(item, Real) and float(item).is_integer() and float(item) >= 0:
            return int(float(item))
        raise ValueError(f"{place}: {item!r} is no row number; pass ids= to name the items")

    return row_of


def _word(value: Any) -> str:
    return _simplified(str(value))


@lru_cache(maxsize=1024)
def _simplified(text: str) -> str:
    """Without case or the marks between words; a number in its shortest form."""
    text = normalize("NFKC", text).strip().casefold().replace("\N{MINUS SIGN}", "-")
    if re.search(r"[^\W\de]", text):
        return re.sub(r"[\s_\-.:/<>?'\N{RIGHT SINGLE QUOTATION MARK}]", "", text)
    try:
        return f"{float(text.replace(',', '.')):.15g}"
    except ValueError:
        return text

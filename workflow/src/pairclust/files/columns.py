"""A view's table, and what each of its columns is for."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from shlex import quote
from typing import NamedTuple

import numpy as np
import pandas as pd

from pairclust.core.names import find_name
from pairclust.files.number_cells import MISSING, is_number, is_word, plain_amounts
from pairclust.files.source import Source

NO_ID = "none"
ENOUGH_ROWS = 10
"""In fewer rows, a pattern may be chance."""
USED = ("numbers", "categories", "text", "lists")
"""The roles of features. Any other role says why a column is none."""
ENTRY = re.compile(r"[^][(){},;\s]+")
_FEW_VALUES = 100
_LIST = re.compile(r"[\[({][-+\d\s.,;eE]*\d[\s.,]*[])}]")
_DATE = re.compile(r"\d+[-/. ]+(\d\d?|\w{3,9})[-/. ]+\d+\b.*|\w{3,9}\.? \d\d?, \d{4}.*|\d+:\d\d.*")
_SAVED_INDEX = re.compile(r"unnamed: ?[\d.]+|\.\.\.\d+|level_\d|__index_level_\d__|row\.?names?")
_ID_NAME = re.compile(
    "(?=..|#)(row|item|sample|subject|patient|participant|respondent|customer|user|person|case|"
    "record|obs|serial|file|image|document|product|s)?(id|name|index|idx|number|num|no|nr|code|key|#)*"
)
_MEASURE = re.compile(
    "([xyzt]|time|step|epoch|year|month|week|day|hour|age|rank|position|depth|distance|dose|size|"
    "count|length|width|height|weight|score|value|price|income|amount)s?([^a-z].*)?"
)
_ID, _FIRST_TEXT, _CALLED_ID, _NAME, _INDEX, _COUNTER = range(6)
_CLASSES = {"label", "labels", "class", "target", "cluster", "category", "species"}


class Choices(NamedTuple):
    """What the user says about the columns. Each applies to the views that have the column."""

    id: str | None = None
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    text: Sequence[str] = ()
    show: Sequence[str] = ()
    header: bool | None = None
    model: str | None = None

    @property
    def named(self) -> list[str]:
        id_column = [] if self.id in (None, NO_ID) else [str(self.id)]
        return [*id_column, *self.ignore, *self.categorical, *self.text, *self.show]


@dataclass
class Sheet:
    source: Source
    names: list[str]
    values: pd.DataFrame
    """Indexed by line, with columns numbered from 0. A column of clean numbers is numeric."""
    read_text: Callable[[list[int]], pd.DataFrame]
    decimal_mark: str = "."
    skipped: dict[str, int] = field(default_factory=dict)

    def label(self, column: int) -> str:
        return self.names[column] or f"Unnamed: {column}"  # As pandas calls it.

    def find(self, *names: str) -> list[int]:
        labels = {column: self.label(column) for column in self.values}
        found = dict.fromkeys(find_name(name, labels.values()) for name in names)
        return [column for name in found for column, label in labels.items() if label == name]


def column_roles(sheet: Sheet, choices: Choices) -> dict[int, str]:
    """For each column: one of ``USED``, "id", or the reason to leave it out."""
    given = dict.fromkeys(sheet.find(*choices.categorical), "categories")
    given |= dict.fromkeys(sheet.find(*choices.text), "text")
    given |= dict.fromkeys(sheet.find(*choices.ignore), "ignored")
    given |= dict.fromkeys(sheet.find(choices.id or "")[:1], "id")
    roles = {j: _content(cells) for j, cells in sheet.values.items() if j not in given}
    shown = [j for j in sheet.find(*choices.show) if j in roles and roles[j] != "numbers"]
    roles |= dict.fromkeys(shown, "shown")
    ranks = _id_ranks(sheet, roles) if choices.id != NO_ID or "id" in given.values() else {}
    if not choices.text and not {"numbers", "lists"} & {roles[j] for j in roles if j not in ranks}:
        given |= {j: "text" for j in roles if roles[j] == "free text" and ranks.get(j) != _ID}
    roles |= dict.fromkeys(ranks, "names the rows")
    usable = [j for j in ranks if j not in given and (ranks[j] == _ID or _differ(sheet.values[j]))]
    if usable and "id" not in given.values():
        given[min(usable, key=ranks.__getitem__)] = "id"
    for j, role in roles.items() if len(roles | given) > 1 and choices.id != NO_ID else ():
        if role in USED and j not in given and sheet.label(j).lower() in _CLASSES:
            _doubt(sheet, j, "is a feature, but may hold the classes; if so, pass --ignore {0}")
    return dict(sorted((roles | given).items()))


def is_id_name(name: str) -> bool:
    return _name_rank(name) > 0


def _content(column: pd.Series) -> str:
    cells = column.dropna()
    if column.dtype.kind in "biuf" or cells.empty:
        return "numbers" if len(cells) else "empty"
    if isinstance(cells.iloc[0], np.ndarray):
        return "lists"
    cells = cells.astype(str).str.strip()
    cells = cells[~cells.str.lower().isin(MISSING)]
    sample, distinct = cells.iloc[:: 1 + len(cells) // 1000], cells.nunique()
    words = list(filter(is_word, amounts := plain_amounts(sample)))
    few_words = max(0.1 * len(sample), 1) if any(map(is_number, amounts)) else 0
    if len(words) <= few_words:
        return "numbers" if len(sample) else "empty"  # The few words are errors, and will be named.
    lists = Counter(len(ENTRY.findall(cell)) for cell in sample if _LIST.fullmatch(cell))
    if 2 * max(lists.values(), default=0) >= len(sample):
        return "lists"
    if 2 * sum(bool(_DATE.fullmatch(cell)) for cell in words) > len(sample):
        return "dates"
    length = np.median([len(cell.split()) for cell in sample])
    if distinct <= min(_FEW_VALUES, len(cells) / 2) and length < 6:
        return "categories" if distinct > 1 or len(cells) < len(column) else "one value"
    return "free text" if length >= 3 else "text of many values"


def _id_ranks(sheet: Sheet, roles: dict[int, str]) -> dict[int, int]:
    """The columns that name or number the rows. The lowest rank gives the ids."""
    ranks, is_leading = {}, True
    for j, role in roles.items() if len(sheet.values.columns) > 1 else ():
        name, cells = sheet.names[j], sheet.values[j]
        is_text = role not in ("numbers", "lists", "empty")
        is_whole = cells.dtype.kind in "iuf" and role == "numbers" and not (cells % 1).any()
        is_distinct = (is_text or is_whole) and _differ(cells)
        in_rows = is_whole and is_distinct and len(cells) >= ENOUGH_ROWS
        counts = in_rows and cells.min() in (0, 1) and np.ptp(cells) < len(cells)
        is_measure = name != "X" and _MEASURE.fullmatch(name.lower())  # X is R's saved index.
        named = _name_rank(name) if is_text or is_whole or _name_rank(name) > 1 else 0
        if name.lower() == "id":
            ranks[j] = _ID
        elif is_leading and is_text and is_distinct:
            ranks[j] = _NAME if ranks else _FIRST_TEXT
        elif (is_leading and not name) or (is_whole and _SAVED_INDEX.fullmatch(name.lower())):
            ranks[j] = _INDEX
        elif named > 1 or (named and is_distinct and (is_leading or is_text or counts)):
            ranks[j] = _CALLED_ID if named > 1 else _INDEX if name.lower() == "index" else _NAME
        elif is_leading and counts and not is_measure:
            ranks[j] = _COUNTER
            _doubt(sheet, j, "counts the rows, so it is no feature; if it is one, pass --id none")
        elif in_rows and not is_measure and (is_leading or named or cells.is_monotonic_increasing):
            _doubt(sheet, j, "is a feature, but may hold ids; if so, pass --id {0} or --ignore {0}")
        is_leading &= ranks.get(j) in (_INDEX, _COUNTER)
    return ranks


def _differ(cells: pd.Series) -> bool:
    return cells.is_unique and not cells.hasnans


def _name_rank(name: str) -> int:
    """2 for a name that only ids have (sample_id, Patient No.), 1 for one they may have (key)."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", name)
    if {word.lower() for word in words[:1] + words[-1:]} & {"id", "uid", "uuid", "guid"}:
        return 2
    parts = _ID_NAME.fullmatch(re.sub(r"[^\w#]|_", "", name.lower()))
    return sum(map(bool, parts.groups())) if parts else 0


def _doubt(sheet: Sheet, column: int, problem: str) -> None:
    name = quote(sheet.label(column))
    warnings.warn(f"{sheet.source}: column {name} {problem.format(name)}", stacklevel=2)

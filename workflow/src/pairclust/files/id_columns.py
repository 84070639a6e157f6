"""Which columns of a view name or number the rows, and so are no features."""

import re
import warnings
from collections.abc import Sequence

import numpy as np

from pairclust.core.types import FloatArray
from pairclust.files.sheet import Sheet

NO_ID = "none"

ENOUGH_ROWS = 10
"""In fewer rows, a pattern may be chance."""
_SAVED_INDEX = re.compile(
    r"unnamed: ?\d+(\.\d+)*|\.\.\.\d+|level_\d|__index_level_\d__|row\.?names?"
)
_THING = (
    "row|item|sample|specimen|subject|patient|participant|respondent|customer|user|person|case|"
    "record|entry|obs|observation|instance|serial|file|image|document|doc|product|s|sr|sl"
)
_NAMES_ROWS = re.compile(f"(?=..|#)({_THING})?(id|name|index|idx|number|num|no|nr|code|key|#)*")
_MEASURE = re.compile(
    "[xyzt]\\d?|(time|step|epoch|year|month|week|day|hour|minute|second|age|rank|position|depth|"
    "distance|dose|level|size|count|length|width|height|weight|score|value|feature|f\\d|price|"
    "income|salary|population|amount|total|area|mass|volume).*"
)
_KINDS = ("id", "first name", "first text", "called id", "text", "name", "index", "counter")
"""Of columns that tell the rows apart. The earliest kind gives the ids."""
_ANSWERS = {"label", "labels", "class", "target", "cluster", "category", "species"}


def is_id_name(name: str) -> bool:
    return (
        _says_id(name) or _NAMES_ROWS.fullmatch(re.sub(r"[^\w#]|_", "", name.lower())) is not None
    )


def find_ids(
    sheet: Sheet, columns: Sequence[int], given: int | None
) -> tuple[int | None, list[int]]:
    """Among these columns, the ids and the others that only name or number the rows."""
    kinds, is_leading = {}, len(sheet.values.columns) > 1
    for j in columns:
        if kind := _kind(sheet, j, is_leading, j == columns[0]):
            kinds[j] = kind
        is_leading &= kind in ("index", "counter") and j != columns[-2:][0]

    def rank(j: int) -> tuple[bool, bool, int]:
        return kinds[j] != "id", not sheet.values[j].is_unique, _KINDS.index(kinds[j])

    for j in (j for j, kind in kinds.items() if kind == "counter" and j != given):
        warnings.warn(
            f"{sheet.source}: column {sheet.label(j)} counts the rows, so it is no feature; if it "
            f"is one, pass --id {NO_ID}",
            stacklevel=2,
        )
    chosen = min(kinds, key=rank, default=None) if given is None else given
    return chosen, [j for j, kind in kinds.items() if j != chosen and "text" not in kind]


def _kind(sheet: Sheet, j: int, is_leading: bool, is_first: bool) -> str | None:
    """One of ``_KINDS``, or None for a feature. A leading column has only indexes before it.

    A name alone decides nothing, except ``id``: an ``index`` may be a refractive one.
    """
    name = sheet.names[j]
    if name.lower() == "id":
        return "id"
    if _SAVED_INDEX.fullmatch(name.lower()) and _is_discrete(sheet, j):
        return "index"
    if is_leading and not name:
        return "first name" if is_first and sheet.is_text(j) else "index"
    if is_id_name(name) and len(sheet.values.columns) > 1 and _is_discrete(sheet, j):
        if is_first and sheet.is_text(j) and sheet.values[j].is_unique:
            return "first name"
        if _says_id(name):
            return "called id"
        if sheet.values[j].is_unique and (is_leading or sheet.is_text(j) or _counts(sheet, j)):
            return "index" if name.lower() in ("index", "idx") else "name"
    if is_leading and sheet.is_text(j):
        return "first text" if is_first else "text"
    if is_leading and _counts(sheet, j) and not _is_measure(sheet.names, j):
        return "counter"
    return None


def warn_of_doubtful(sheet: Sheet, features: Sequence[int], rows: FloatArray) -> None:
    """Name the features that may be ids or known classes, where nothing settles it."""
    if len(features) < 2 or len(sheet.values) < ENOUGH_ROWS:
        return
    first = sheet.values.columns[0]
    for place in np.flatnonzero((rows == np.floor(rows)).all(axis=0)).tolist():
        j, column = features[place], rows[:, place]
        name, is_unique = sheet.label(j), len(np.unique(column)) == len(column)
        in_order = (np.diff(column) > 0).all() or np.ptp(column) < len(column)
        is_code = re.search(r"(id|[^a-z](no|nr|number|code|key))\.?$", name.lower())
        if name.lower() in _ANSWERS:
            doubt = f"may hold the classes; if so, pass --ignore {name}"
        elif is_id_name(name) or (is_unique and (in_order or is_code or j == first)):
            doubt = f"may number the rows; if so, pass --id {name} or --ignore {name}"
        else:
            continue
        if not _is_measure(sheet.names, j):
            warnings.warn(f"{sheet.source}: column {name} is a feature, but {doubt}", stacklevel=2)


def _says_id(name: str) -> bool:
    """As in sample_id, PassengerId and ID_REF, but not in lipid."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)
    ends = {word.lower() for word in words[:1] + words[-1:]}
    return bool(ends & {"id", "uid", "uuid", "guid", "identifier"})


def _is_measure(names: Sequence[str], column: int) -> bool:
    if names[column] == "X":  # R's name for a saved index that was read again.
        return "Y" in names
    return _MEASURE.fullmatch(names[column].lower()) is not None


def _is_discrete(sheet: Sheet, column: int) -> bool:
    values = sheet.values[column]
    if not sheet.is_numeric(column):
        return sheet.is_text(column, 0.1) or _says_id(sheet.names[column])
    if values.dtype.kind == "b":
        return False
    numbers = values.dropna().to_numpy(dtype=float)
    return len(numbers) > 0 and bool((numbers == np.floor(numbers)).all())


def _counts(sheet: Sheet, column: int) -> bool:
    """Whether it runs 0, 1, 2... or 1, 2, 3..., in any order."""
    if not sheet.is_numeric(column) or len(sheet.values) < ENOUGH_ROWS:
        return False
    values = np.sort(sheet.values[column].to_numpy(dtype=float, na_value=np.nan))
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())

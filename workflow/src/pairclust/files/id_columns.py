"""Which columns of a view name or number the rows, and so are no features."""

import re
import warnings
from collections.abc import Sequence

import numpy as np

from pairclust.files.sheet import Sheet

NO_ID = "none"

_ENOUGH_ROWS = 10
"""Fewer rows may count up by chance."""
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
_ANSWERS = {"label", "labels", "class", "target", "cluster", "category", "species"}


def is_id_name(name: str) -> bool:
    return (
        _says_id(name) or _NAMES_ROWS.fullmatch(re.sub(r"[^\w#]|_", "", name.lower())) is not None
    )


def find_ids(
    sheet: Sheet, columns: Sequence[int], given: int | None
) -> tuple[int | None, list[int]]:
    """Among these columns, the ids and the others that only name or number the rows.

    A name alone decides nothing, except ``id``: an ``index`` may be a refractive one.
    """
    names = sheet.names
    exact = [j for j in columns if names[j].lower() == "id"]
    if len(sheet.values.columns) < 2:
        return next(iter(exact), given), []
    saved = [j for j in columns if _SAVED_INDEX.fullmatch(names[j].lower())]
    counting, rest = [], [j for j in columns if j not in saved]
    while rest[1:] and not is_id_name(names[rest[0]]):
        if not names[rest[0]]:
            saved.append(rest.pop(0))
        elif _counts(sheet, rest[0]) and not _is_measure(names, rest[0]) and not counting:
            counting.append(rest.pop(0))
        else:
            break
    labelled = [j for j in rest if is_id_name(names[j]) and _is_discrete(sheet, j)]
    said = [j for j in labelled if _says_id(names[j])]
    distinct = [j for j in labelled if sheet.values[j].is_unique]
    named = [j for j in distinct if not sheet.is_numeric(j) or j in rest[:1] or _counts(sheet, j)]
    text = [j for j in dict.fromkeys([*columns[:1], *rest[:1]]) if sheet.is_text(j)]
    candidates = [
        *([] if given is None else [given]),
        *exact,
        *(j for j in text[:1] if j == columns[0] and sheet.values[j].is_unique),
        *(j for j in said if j in distinct),
        *(j for j in text if sheet.values[j].is_unique),
        *named,
        *saved,
        *counting,
        *said,  # These two repeat, which is refused.
        *text,
    ]
    chosen = next(iter(candidates), None)
    if chosen in exact:  # Beside the ids, a first "number" or "code" is a feature.
        named = [j for j in named if not sheet.is_numeric(j) or _counts(sheet, j)]
    for j in counting:
        warnings.warn(
            f"{sheet.source}: column {sheet.label(j)} counts the rows, so it is no feature; if it "
            f"is one, pass --id {NO_ID}",
            stacklevel=2,
        )
    return chosen, sorted({*exact, *said, *named, *saved, *counting} - {chosen})


def warn_of_doubtful(sheet: Sheet, features: Sequence[int]) -> None:
    """Name the features that may be ids or known classes, where nothing settles it."""
    if len(features) < 2 or len(sheet.values) < _ENOUGH_ROWS:
        return
    for j in (j for j in features if sheet.is_numeric(j) and _is_discrete(sheet, j)):
        name, column = sheet.label(j), sheet.values[j]
        in_order = column.is_monotonic_increasing or column.max() - column.min() < len(column)
        is_code = re.search(r"(id|[^a-z](no|nr|number|code|key))\.?$", name.lower())
        if name.lower() in _ANSWERS:
            doubt = f"may hold the classes; if so, pass --ignore {name}"
        elif is_id_name(name) or (
            column.is_unique and (in_order or is_code or j == sheet.values.columns[0])
        ):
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
    if not sheet.is_numeric(column) or len(sheet.values) < _ENOUGH_ROWS:
        return False
    values = np.sort(sheet.values[column].to_numpy(dtype=float, na_value=np.nan))
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())

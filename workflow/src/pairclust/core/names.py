"""The one rule for whether two spellings are the same name. Items' ids are not names."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from unicodedata import normalize

_GAP = re.compile(r"(?<=[^\s_-])[\s_-]+(?=[^\s_-])")


def name_key(name: str) -> str:
    """Equal for names that differ only in case, Unicode form, or the kind of gap between words.

    >>> name_key(" Anna  SCOTT"), name_key("anna_scott"), name_key("B-")
    ('anna-scott', 'anna-scott', 'b-')
    """
    return _GAP.sub("-", normalize("NFKC", name).casefold().strip())


def find_name(text: str, known: Iterable[str]) -> str | None:
    """The known name that ``text`` spells. Gaps may be left out where only one name then fits.

    >>> find_name("csc ap", ["CSC", "CSCAP"])
    'CSCAP'
    """
    names, key = list(known), name_key(text)
    if text in names:
        return text
    fitting = [name for name in names if name_key(name) == key] or [
        name for name in names if _GAP.sub("", name_key(name)) == _GAP.sub("", key)
    ]
    return fitting[0] if len(set(map(name_key, fitting))) == 1 else None


def suggestion(text: str, known: Iterable[str]) -> str:
    """`` (did you mean X?)`` for the end of a message, or nothing if no known name is near."""
    spelling = {name_key(name): name for name in known}
    near = get_close_matches(name_key(text), spelling, n=1)
    return f" (did you mean {spelling[near[0]]}?)" if near else ""


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * int(number != 1)}"


def listed(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)

"""Finding items by the user's ids, which are text."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from pairclust.files.number_cells import without_decimals


class ItemIndex:
    def __init__(self, ids: Sequence[str]) -> None:
        self._rows = {str(name): row for row, name in enumerate(ids)}

    def find(self, name: str) -> int | None:
        if name in self._rows:
            return self._rows[name]
        return self._composed.get(normalize("NFC", without_decimals(name)))

    def row(self, name: str, path: str | Path, line: int) -> int:
        """The row of the item that a line of a file names."""
        if (row := self.find(name)) is not None:
            return row
        problem = f"unknown id {name!r}{self._hint(name)}" if name else "an id is missing"
        raise ValueError(f"{path}, line {line}: {problem}")

    @cached_property
    def _composed(self) -> dict[str, int]:
        """macOS file names spell accents in two characters, and keyboards in one."""
        return {normalize("NFC", name): row for name, row in self._rows.items()}

    def _hint(self, name: str) -> str:
        for known in self._rows:
            if _loosely(known) == _loosely(name):
                return f"; ids are compared as text, and there is one spelt {known!r}"
        names = list(self._rows)
        return f"; the {len(names):,} ids run from {names[0]!r} to {names[-1]!r}" if names else ""


def _loosely(name: str) -> str:
    """An id without what a spreadsheet or a typist is apt to change."""
    return name.casefold().removesuffix(".0").lstrip("0")

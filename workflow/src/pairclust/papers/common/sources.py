"""The pinned public files."""

import csv
from typing import NamedTuple

from pairclust.core.sources import workflow_root


class Source(NamedTuple):
    dataset: str
    file: str
    sha256: str
    url: str


def sources(table: str = "sources.csv") -> list[Source]:
    """The rows of a table in ``data/``; a film's chunks stand in playing order."""
    with (workflow_root() / "data" / table).open(encoding="utf-8", newline="") as file:
        return [Source(**row) for row in csv.DictReader(file)]

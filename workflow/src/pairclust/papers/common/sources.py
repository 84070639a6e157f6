"""The pinned public files."""

import csv
from typing import NamedTuple

from pairclust.core.locations import workflow_root


class Source(NamedTuple):
    dataset: str
    file: str
    sha256: str
    url: str


def sources() -> list[Source]:
    """The rows of ``data/sources.csv``; a film's chunks stand in playing order."""
    with (workflow_root() / "data" / "sources.csv").open(encoding="utf-8", newline="") as file:
        return [Source(**row) for row in csv.DictReader(file)]

"""A benchmark's one table, and the page that shows it."""

import platform
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd
import psutil

from pairclust.papers.common.markup import markdown_table


class Page(NamedTuple):
    title: str
    method: str
    table: pd.DataFrame
    """Also written as the page's CSV."""
    targets: Sequence[tuple[str, bool]] = ()
    """Each in words, and whether it is met."""
    readme: str = ""


def markdown(page: Page, full_size: bool = True) -> str:
    hardware = (
        f"Measured by `snakemake benchmark` on {psutil.cpu_count()} {platform.machine()} cores and "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, under {platform.system()} and "
        f"Python {platform.python_version()}."
    )
    parts = [f"# {page.title}", page.method, hardware]
    if not full_size:
        parts.append("This run was smaller than the full benchmark, so it tests no target.")
    elif page.targets:
        rows = [(text, "met" if met else "missed") for text, met in page.targets]
        parts.append(markdown_table(pd.DataFrame(rows, columns=["target", "outcome"])))
    parts.append(markdown_table(page.table.map(_shown)))
    return "\n\n".join(part.rstrip() for part in parts) + "\n"


def _shown(cell: Any) -> Any:
    if isinstance(cell, int):
        return f"{cell:,}"
    if not isinstance(cell, float) or pd.isna(cell):
        return cell
    decimals = 0 if abs(cell) >= 100 else 1 if abs(cell) >= 10 else 3
    return f"{cell:z,.{decimals}f}"

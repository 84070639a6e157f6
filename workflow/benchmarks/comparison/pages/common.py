"""A page's rows, and the means and wording that the pages share."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from benchmarks.comparison.datasets import HELD_OUT, MADE, SEEN, VIEWS
from benchmarks.comparison.plan import OURS, Case, Run
from benchmarks.measure import HARDWARE, shown_table, targets_table

GROUPS = (SEEN, HELD_OUT, VIEWS, MADE)
CASE = list(Case._fields)
LEVEL = 0.01
"""Scores this close count as level."""
Target = tuple[str, bool]


class Page(NamedTuple):
    title: str
    method: str
    table: pd.DataFrame
    """For the CSV file."""
    targets: list[Target]
    sections: list[str]


def read_rows(files: Iterable[str], runs: Sequence[Run]) -> pd.DataFrame:
    """The rows of these runs. Where a run of ours failed it scores 0; a peer's is left out."""
    # As text first, since the numbers that identify a run must come back to the last digit.
    texts = dict.fromkeys(["amount", "noise", "failure", "partition"], object)
    numbers = {"amount": float, "noise": float}
    stored = pd.concat(pd.read_csv(file, dtype=texts) for file in files).astype(numbers)
    rows = pd.DataFrame(runs).astype(numbers).merge(stored)
    rows.loc[rows["tool"].str.startswith(OURS) & rows["ari"].isna(), "ari"] = 0
    return rows.assign(pairs=[label(Case(*case)) for case in rows[CASE].to_numpy()])


def label(case: Case) -> str:
    kind, amount, noise = case
    wrong = f", {noise:.0%} wrong" if noise else ""
    return {
        "random": f"{amount:g}n{wrong}",
        "labelled": f"{amount:.0%} labelled",
        "look-alikes": f"{amount:g}n{wrong}, on look-alikes",
        "bridge": "a false bridge",
        "ask": f"{amount:g} answers{wrong}",
        "ask with k": f"{amount:g} answers{wrong}",
    }.get(kind, kind)


def of(rows: pd.DataFrame, tool: str, *cases: Case) -> pd.DataFrame:
    """One tool's rows in these cases."""
    return rows[(rows["tool"] == tool) & rows.set_index(CASE).index.isin(cases)]


def by_set(rows: pd.DataFrame, column: str = "ari") -> pd.Series:
    """The mean over draws."""
    return rows.groupby("dataset", sort=False)[column].mean()


def mean(rows: pd.DataFrame, column: str = "ari") -> float:
    """Over draws and then over data sets, so that each set counts once."""
    return float(by_set(rows, column).mean())


def by_group(rows: pd.DataFrame, groups: Sequence[str] = GROUPS) -> list[tuple[str, pd.DataFrame]]:
    return [(group, own) for group in groups if len(own := rows[rows["group"] == group])]


def best_settings(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of each tool's best setting, chosen anew for each data set and case."""
    cell = ["dataset", *CASE, "tool"]
    scores = rows.groupby([*cell, "setting"], sort=False)["ari"].mean().fillna(-1)
    best = scores.groupby(cell, sort=False).idxmax()
    return rows[rows.set_index([*cell, "setting"]).index.isin(best.tolist())]


def section(title: str, text: str, table: pd.DataFrame | list[dict[str, Any]]) -> str:
    """Empty, if the run had nothing for it."""
    frame = pd.DataFrame(table)
    return f"## {title}\n\n{text}\n\n{shown(frame)}" if len(frame) else ""


def shown(table: pd.DataFrame) -> str:
    return shown_table(table.rename(columns={"dataset": "data set"}), decimals=3)


def markdown(page: Page, rows: pd.DataFrame, left_out: Sequence[str]) -> str:
    sets = " ".join(
        f"**{group.capitalize()}:** {', '.join(own['dataset'].unique())}."
        for group, own in by_group(rows, (SEEN, HELD_OUT))
    )
    if left_out:
        sets += f" **Left out, as not fetched or installed:** {', '.join(left_out)}."
    failed = rows[rows["tool"].str.startswith(OURS) & rows["failure"].notna()]
    failures = failed[["dataset", "pairs", "draw", "tool", "setting", "failure"]]
    parts = [
        f"# {page.title}",
        f"{page.method} See [the protocols](../../benchmark.md).",
        sets,
        HARDWARE,
        targets_table(page.targets) if page.targets else "",
        *page.sections,
        section("Failures", "These runs of ours gave no labels, and score 0.", failures),
    ]
    return "\n\n".join(part.strip() for part in parts if part) + "\n"

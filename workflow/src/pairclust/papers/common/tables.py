"""Tidy results as tables to read."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from pairclust.papers.common.markup import latex_table, markdown_table, markdown_text, write_csv

DASH, DAGGER = "\N{EN DASH}", "\N{DAGGER}"


def write_table(stem: str, tidy: pd.DataFrame, cells: pd.DataFrame, caption: str) -> None:
    """``stem``.csv holds the numbers; .md and .tex hold the cells under the caption."""
    write_csv(tidy, f"{stem}.csv")
    markdown = f"{markdown_text(caption)}\n\n{markdown_table(cells)}"
    Path(f"{stem}.md").write_text(markdown, encoding="utf-8")
    Path(f"{stem}.tex").write_text(latex_table(cells, caption), encoding="utf-8")


def spread(mean: float, std: float) -> str:
    return f"{mean:.2f}" if pd.isna(std) else f"{mean:.2f} \N{PLUS-MINUS SIGN} {std:.2f}"


def condition_cells(
    tidy: pd.DataFrame, published: pd.DataFrame | None, conditions: Iterable[str]
) -> pd.DataFrame:
    """A column a condition. The paper's rows follow ours, and are marked as its."""
    ours = tidy[tidy["mean"].notna()]
    parts = [ours.assign(cell=list(map(spread, ours["mean"], ours["std"])))]
    if published is not None:
        marks = published["note"].notna().map({True: DAGGER, False: ""})
        figures = marks.radd(list(map(spread, published["mean"], published["std"])))
        parts.append(published.assign(dataset=published["dataset"] + " (published)", cell=figures))
    rows, keys = pd.concat(parts), ["dataset", "method", "metric"]
    wide = rows.pivot(index=keys, columns="condition", values="cell")
    order = pd.MultiIndex.from_frame(rows[keys].drop_duplicates())
    wide = wide.reindex(index=order, columns=list(conditions)).fillna(DASH).reset_index()
    return _without_repeats(wide, keys[:2])


def ablation_cells(tidy: pd.DataFrame) -> pd.DataFrame:
    keys = ["dataset", "method", "condition"]
    rows = []
    for names, own in tidy.groupby(keys, sort=False):
        row = dict(zip(["dataset", "method", "variant"], names, strict=True))
        for one in own.itertuples():
            row[one.metric] = spread(one.mean, one.std)
            change = f"{one.change:+.1f} [{one.low:+.1f}, {one.high:+.1f}]"
            row[f"change in {one.metric}"] = "" if pd.isna(one.change) else change
        rows.append(row)
    return _without_repeats(pd.DataFrame(rows), keys[:2])


def _without_repeats(cells: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    shown = cells.copy()
    for depth, column in enumerate(columns, start=1):
        shown.loc[cells.duplicated(list(columns[:depth])), column] = ""
    return shown.rename(columns={"dataset": "data set"}).rename_axis(columns=None)

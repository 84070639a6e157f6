"""Tidy results as tables to read."""

from pathlib import Path

import pandas as pd

from pairclust.papers.common.markup import latex_table, markdown_table, markdown_text, write_csv


def write_table(stem: str, tidy: pd.DataFrame, cells: pd.DataFrame, caption: str) -> None:
    """``stem``.csv holds the numbers; .md and .tex hold the cells under the caption."""
    write_csv(tidy, f"{stem}.csv")
    markdown = f"{markdown_text(caption)}\n\n{markdown_table(cells)}"
    Path(f"{stem}.md").write_text(markdown, encoding="utf-8")
    Path(f"{stem}.tex").write_text(latex_table(cells, caption), encoding="utf-8")

"""Data frames as CSV, Markdown and LaTeX, with users' text kept as text."""

import re
from pathlib import Path

import pandas as pd

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
    "\N{EN DASH}": "--",
    "\N{DAGGER}": r"\dag{}",
}


def markdown_text(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(str(text).split()))


def latex_text(text: object) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(str(text).split()))


def markdown_table(cells: pd.DataFrame) -> str:
    """A table of cells that are already formatted; missing ones stay empty."""
    header, *rows = ([markdown_text(cell) for cell in row] for row in _rows(cells))
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def latex_table(cells: pd.DataFrame, caption: str) -> str:
    """A ``table`` environment that needs the booktabs package."""
    header, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in _rows(cells))
    lines = [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{latex_text(caption)}}}",
        rf"\begin{{tabular}}{{{'l' * cells.shape[1]}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def write_csv(frame: pd.DataFrame, path: str | Path) -> None:
    """Write results; text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = frame.copy()
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map(_inert)
    safe.to_csv(path, index=False, float_format="%.10g", lineterminator="\n")


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def _rows(cells: pd.DataFrame) -> list[list[object]]:
    return [list(cells.columns), *cells.astype(object).where(cells.notna(), "").to_numpy().tolist()]


def write_table(stem: str, tidy: pd.DataFrame, cells: pd.DataFrame, caption: str) -> None:
    """``stem``.csv holds the numbers; .md and .tex hold the cells under the caption."""
    write_csv(tidy, f"{stem}.csv")
    markdown = f"{markdown_text(caption)}\n\n{markdown_table(cells)}"
    Path(f"{stem}.md").write_text(markdown, encoding="utf-8")
    Path(f"{stem}.tex").write_text(latex_table(cells, caption), encoding="utf-8")

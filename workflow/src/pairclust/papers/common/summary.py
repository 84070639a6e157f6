"""The results of both papers together: the verdicts, and one page of everything."""

import base64
import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from importlib.resources import files as package_files
from pathlib import Path

import pandas as pd
from markdown_it import MarkdownIt

from pairclust.papers.common.markup import markdown_table
from pairclust.papers.common.verdicts import RULE, curve_points, read_readings, verdicts

PAPERS = {"faces": "Cao et al. 2015", "propagation": "Voiron et al. 2015"}
"""By the name of the results' folder."""
VERDICT_COLUMNS = ["paper", "claim", "verdict", "readings", "readings_holding", "depends_on"]
_WIDTH, _HEIGHT = 104, 34


def all_verdicts(results: Path) -> pd.DataFrame:
    """``VERDICT_COLUMNS`` and the evidence, from each paper's ``readings.csv``."""
    return pd.concat(
        verdicts(read_readings(results / folder / "readings.csv")).assign(paper=paper)
        for folder, paper in PAPERS.items()
    )


def verdict_table(found: pd.DataFrame) -> str:
    cells = found.assign(
        paper=found["paper"].mask(found["paper"].duplicated(), ""),
        verdict=list(map(_worded, found["verdict"], found["depends_on"])),
    )
    return markdown_table(cells[["paper", "claim", "verdict", "evidence"]])


def joined_claims(results: Path) -> str:
    """The verdicts, their rule, the curves, and every test under the default reading."""
    parts = [
        "# What reproduced\n",
        verdict_table(all_verdicts(results)),
        f"## The rule\n\n{RULE}\n",
    ]
    for folder in PAPERS:
        title, body = _demoted(results / folder / "claims.md").split("\n", 1)
        parts += [title, f"\n![Each claim under each reading]({folder}/readings.png)", body]
    return "\n".join(parts)


def results_markdown(files: Iterable[Path], address: Callable[[Path], str]) -> str:
    """Tables (.md) and figures (.png), each under its name."""
    parts = []
    for file in files:
        name = re.sub(r"(\d+)$", r" \1", file.stem).capitalize()
        body = f"![{name}]({address(file)})\n" if file.suffix == ".png" else _text(file)
        parts.append(f"## {name}\n\n{body}")
    return "\n".join(parts)


def summary_page(results: Path, files: Sequence[Path]) -> str:
    """HTML that needs no other file. It opens with the verdicts."""
    parts = [f"# How a verdict is reached\n\n{RULE}\n"]
    parts += [
        f"## {paper}\n\n![Each claim under each reading]({_embedded(curve)})\n"
        for folder, paper in PAPERS.items()
        for curve in [results / folder / "readings.png"]
    ]
    parts += [
        f"# {paper}\n\n{results_markdown((f for f in files if f.parent.name == folder), _embedded)}"
        for folder, paper in PAPERS.items()
    ]
    parts += ["# Every test\n", *(_demoted(results / folder / "claims.md") for folder in PAPERS)]
    parts.append(provenance_markdown(results))
    opening = "".join(_verdict_cards(results / folder, paper) for folder, paper in PAPERS.items())
    page = (package_files("pairclust.papers.common") / "summary.html").read_text(encoding="utf-8")
    body = MarkdownIt("js-default").render("\n".join(parts))
    return page.replace(
        "<!-- results -->", f'<div class="papers">{opening}</div><main>{body}</main>'
    )


def provenance_markdown(results: Path) -> str:
    return f"# Versions and data\n\n{markdown_table(pd.read_csv(results / 'provenance.csv'))}"


def _verdict_cards(folder: Path, paper: str) -> str:
    table = read_readings(folder / "readings.csv")
    found, tested = verdicts(table), table.loc[table["runs"] > 0, "dataset"].unique()
    tally = ", ".join(f"{word}: {n}" for word, n in found["verdict"].value_counts().items())
    cards = [
        f'<li><b class="{row.verdict.split()[0]}">{row.verdict}</b><div>{escape(row.claim)}'
        f"<small>{escape(f'Depends on {row.depends_on}. ' if row.depends_on else '')}"
        f"{escape(row.evidence)}</small></div>"
        f"{_small_curve(table[table['claim'] == row.claim])}</li>"
        for row in found.itertuples()
    ]
    heading = f"<h2>{paper} <small>{tally}</small></h2>"
    data = f"<small>Tested on {escape('; '.join(tested))}.</small>"
    return f"<section>{heading}{data}<ul>{''.join(cards)}</ul></section>"


def _small_curve(rows: pd.DataFrame) -> str:
    points = curve_points(rows)
    if points.empty:
        return "<svg></svg>"
    low, high = min(points["margin"].min(), 0), max(points["margin"].max(), 0)

    def height(margin: float) -> str:
        return f"{_HEIGHT - 3 - (_HEIGHT - 6) * (margin - low) / (high - low or 1):.1f}"

    marks = [
        f'<circle class="{point.verdict}{"" if point.votes else " voteless"}" r="1.8" '
        f'cx="{_WIDTH * (x + 0.5) / len(points):.1f}" cy="{height(point.margin)}"/>'
        for x, point in enumerate(points.itertuples())
    ]
    line = f'<path d="M0 {height(0)}H{_WIDTH}"/>'
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}">{line}{"".join(marks)}</svg>'


def _worded(verdict: str, depends_on: str) -> str:
    return f"{verdict} on {depends_on}" if depends_on else verdict


def _embedded(file: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(file.read_bytes()).decode()


def _demoted(page: Path) -> str:
    return re.sub(r"^#", "##", _text(page), flags=re.MULTILINE)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")

"""The results of both papers together: the joined verdicts, and one page of everything."""

import base64
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import pandas as pd
from markdown_it import MarkdownIt

from pairclust.papers.common.markup import markdown_table

PAPERS = {"faces": "Cao et al. 2015", "propagation": "Voiron et al. 2015"}
_VERDICTS = ["holds", "inconclusive", "fails", "not testable"]
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pairclust results</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: auto; padding: 1rem; }}
img {{ max-width: 100%; }}
table {{ border-collapse: collapse; font-size: 13px; display: block; overflow-x: auto; }}
th, td {{ border-bottom: 1px solid #ddd; padding: .2rem .6rem; text-align: left; }}
</style>
{}
</html>
"""


def verdict_counts(tables: Iterable[Path]) -> str:
    """A row a claim, from each paper's ``claims.csv``."""
    claims = pd.concat(pd.read_csv(file).assign(paper=PAPERS[file.parent.name]) for file in tables)
    claims = claims[claims["verdict"].isin(_VERDICTS)]
    rows = [
        [paper, claim, *(int((own["verdict"] == verdict).sum()) or "" for verdict in _VERDICTS)]
        for (paper, claim), own in claims.groupby(["paper", "claim"], sort=False)
    ]
    cells = pd.DataFrame(rows, columns=["paper", "claim", *_VERDICTS])
    cells.loc[cells["paper"].duplicated(), "paper"] = ""
    return markdown_table(cells.loc[:, (cells != "").any()])


def joined_claims(pages: Sequence[Path]) -> str:
    counts = verdict_counts(page.with_suffix(".csv") for page in pages)
    lead = "A claim is tested on several data sets and measures. This counts its tests by verdict."
    return "\n".join([f"# What reproduced\n\n{lead}\n", counts, *map(demoted, pages)])


def results_markdown(files: Iterable[Path], address: Callable[[Path], str]) -> str:
    """Tables (.md) and figures (.png), each under its name."""
    parts = []
    for file in files:
        name = re.sub(r"(\d+)$", r" \1", file.stem).capitalize()
        body = f"![{name}]({address(file)})\n" if file.suffix == ".png" else _text(file)
        parts.append(f"## {name}\n\n{body}")
    return "\n".join(parts)


def summary_page(files: Sequence[Path], claims: Path, provenance: pd.DataFrame) -> str:
    """HTML that needs no other file."""

    def embedded(file: Path) -> str:
        return "data:image/png;base64," + base64.b64encode(file.read_bytes()).decode()

    parts = [
        f"# {title}\n\n{results_markdown((f for f in files if f.parent.name == paper), embedded)}"
        for paper, title in PAPERS.items()
    ]
    parts += [_text(claims), provenance_markdown(provenance)]
    return _PAGE.format(MarkdownIt("js-default").render("\n".join(parts)))


def provenance_markdown(provenance: pd.DataFrame) -> str:
    return f"# Versions and data\n\n{markdown_table(provenance)}"


def demoted(page: Path) -> str:
    return re.sub(r"^#", "##", _text(page), flags=re.MULTILINE)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")

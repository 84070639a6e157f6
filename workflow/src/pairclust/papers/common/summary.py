"""Both papers together: one page of everything, and the same as the pages under docs/results."""

import base64
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import pandas as pd
from jinja2 import Template
from markdown_it import MarkdownIt

from pairclust.papers.common.claims import RULE
from pairclust.papers.common.findings import Paper
from pairclust.papers.common.markup import markdown_table, markdown_text

Papers = Mapping[str, Paper]
"""By the name of their folder of results."""
_NOTICE = "<!-- Written by `snakemake docs`. -->\n"
_SHOWS_FACES = "figure3.md"


def opening(papers: Papers) -> str:
    return "\n".join(paper.opening() for paper in papers.values())


def claims_page(results: Path, papers: Papers) -> str:
    """The verdicts, their rule, and the evidence for each."""
    parts = [
        _heading(papers),
        opening(papers),
        f"![Effects](effects.png)\n\n{_text(results / 'effects.md')}",
    ]
    parts.append(f"## The rule\n\n{RULE}")
    parts += [re.sub(r"(?m)^#", "##", _text(results / folder / "claims.md")) for folder in papers]
    return "\n".join(parts)


def summary_page(results: Path, papers: Papers, captions: Sequence[Path]) -> str:
    """HTML that needs no other file. ``captions`` are the .md files of the tables and figures."""
    sections: dict[str, tuple[str, Iterable[tuple[str, str]]]] = {}
    for folder, paper in papers.items():
        own = [_exhibit(file) for file in captions if file.parent.name == folder]
        sections[f"{paper.name}: claims"] = markdown_text(paper.samples), paper.evidence()
        sections[f"{paper.name}: tables and figures"] = "", own
    sections["How a verdict is reached"] = RULE, []
    sections["Versions and data"] = "", [("Packages and checksums", _provenance(results))]
    return Template(_text(Path(__file__).with_suffix(".html")), autoescape=True).render(
        opening=f"{_heading(papers)}\n{opening(papers)}",
        effects=f"![Effects](effects.png)\n\n{_text(results / 'effects.md')}",
        sections=sections,
        html=lambda markdown: _html(markdown, results),
    )


def write_docs(
    root: Path, results: Path, papers: Papers, captions: Sequence[Path], benchmarks: Sequence[Path]
) -> None:
    """A benchmark that was not run keeps its page, and its block in the README."""
    pages = {"claims.md": _text(results / "claims.md")}
    for folder, paper in papers.items():
        own = (_exhibit(f) for f in captions if f.parent.name == folder and f.name != _SHOWS_FACES)
        parts = "".join(f"\n## {title}\n\n{text}" for title, text in own)
        pages[f"{folder}.md"] = f"# {paper.name}\n{parts}"
    pages["provenance.md"] = f"# Versions and data\n\n{_provenance(results)}"
    pages |= {f"benchmark/{page.name}": _text(page) for page in benchmarks}
    for name, text in pages.items():
        (page := root / "docs/results" / name).parent.mkdir(parents=True, exist_ok=True)
        page.write_text(_NOTICE + text, encoding="utf-8")
        for figure in re.findall(r"(?m)^!\[\w+\]\((.*)\)$", text):
            (page.parent / figure).parent.mkdir(exist_ok=True)
            shutil.copyfile((results / name).parent / figure, page.parent / figure)
    extracts = {page.stem: page.with_suffix(".readme.md") for page in benchmarks}
    blocks = {name: _text(file) for name, file in extracts.items() if file.exists()}
    if (readme := root / "README.md").exists():
        readme.write_text(_filled(_text(readme), blocks | {"verdicts": opening(papers)}), "utf-8")


def _filled(text: str, blocks: Mapping[str, str]) -> str:
    """With each block between ``<!-- name -->`` and ``<!-- /name -->``."""
    for name, block in blocks.items():
        marked = f"<!-- {name} -->\n\n{block}\n<!-- /{name} -->".replace("\\", "\\\\")
        text = re.sub(f"<!-- {name} -->.*?<!-- /{name} -->", marked, text, flags=re.DOTALL)
    return text


def _heading(papers: Papers) -> str:
    warnings = "".join(f"\n> {markdown_text(p.warning)}\n" for p in papers.values() if p.warning)
    return f"# A trial run\n{warnings}" if warnings else "# What reproduced\n"


def _exhibit(file: Path) -> tuple[str, str]:
    """A table's or figure's title, which is its caption's first sentence, and all that follows."""
    title, text = re.split(r"(?<=[^\dIV])\.\s", _text(file), maxsplit=1)
    if (figure := file.with_suffix(".png")).exists():
        text = f"![{file.stem}]({file.parent.name}/{figure.name})\n\n{text}"
    return title, text


def _html(markdown: str, results: Path) -> str:
    """Pictures are embedded. A cell carries its column's name, for screens too narrow for a row."""
    parser = MarkdownIt("js-default")
    header: list[str] = []
    tokens = parser.parse(markdown)
    for token, inner in pairwise(tokens):
        if token.type == "table_open":
            header = []
        elif token.type == "th_open":
            header.append("".join(child.content for child in inner.children or ()))
        elif token.type == "td_open":
            token.attrSet("data-column", header[0])
            header.append(header.pop(0))
        for image in (child for child in token.children or () if child.type == "image"):
            content = base64.b64encode((results / str(image.attrs["src"])).read_bytes()).decode()
            image.attrSet("src", f"data:image/png;base64,{content}")
    return parser.renderer.render(tokens, parser.options, {})


def _provenance(results: Path) -> str:
    return markdown_table(pd.read_csv(results / "provenance.csv", dtype=str))


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")

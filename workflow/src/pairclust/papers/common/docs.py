"""A run's results as the pages under ``docs/results``, and as the README's findings."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from pairclust.papers.common.summary import (
    PAPERS,
    all_verdicts,
    provenance_markdown,
    results_markdown,
    verdict_table,
)

_NOTICE = "<!-- Written by `snakemake docs`. -->\n"
_SHOWS_FACES = ("faces", "figure3.png")


def write_docs(
    root: Path, results: Path, files: Sequence[Path], benchmarks: Sequence[Path]
) -> None:
    """``files`` are the tables and figures. A benchmark that was not run keeps its page."""
    folder = root / "docs/results"
    for paper, title in PAPERS.items():
        own = [f for f in files if f.parent.name == paper and f.parts[-2:] != _SHOWS_FACES]
        body = results_markdown(own, lambda file: "/".join(file.parts[-2:]))
        _write(folder / f"{paper}.md", f"# {title}\n\n{body}")
        (folder / paper).mkdir(exist_ok=True)
        for figure in (results / paper / "readings.png", *(f for f in own if f.suffix == ".png")):
            shutil.copyfile(figure, folder / paper / figure.name)
    _write(folder / "claims.md", (results / "claims.md").read_text(encoding="utf-8"))
    _write(folder / "provenance.md", provenance_markdown(results))
    blocks = {"verdicts": verdict_table(all_verdicts(results))}
    for page in benchmarks:
        _write(folder / "benchmark" / page.name, page.read_text(encoding="utf-8"))
        for figure in page.parent.glob(f"{page.stem}-*.png"):
            shutil.copyfile(figure, folder / "benchmark" / figure.name)
        if (block := page.with_suffix(".readme.md")).exists():
            blocks[page.stem] = block.read_text(encoding="utf-8")
    if (root / "README.md").exists():
        _fill(root / "README.md", blocks)


def _fill(readme: Path, blocks: dict[str, str]) -> None:
    """Replace what stands between ``<!-- name -->`` and ``<!-- /name -->``."""

    def filled(match: re.Match[str]) -> str:
        name = match[1]
        return (
            f"<!-- {name} -->\n\n{blocks[name]}\n<!-- /{name} -->" if name in blocks else match[0]
        )

    text = readme.read_text(encoding="utf-8")
    text = re.sub(r"<!-- (\w+) -->.*?<!-- /\1 -->", filled, text, flags=re.DOTALL)
    readme.write_text(text, encoding="utf-8")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_NOTICE + text, encoding="utf-8")
